use crate::registry;
use std::f32::consts::FRAC_1_SQRT_2;
use tickscope_core::{Vec2, math};
use tickscope_testkit::{Run, assert_transcript};

/// What `layer` makes of a slow walk along `direction`, with the target `distance` to the east.
fn bend(layer: &str, direction: Vec2, distance: f32) -> Vec2 {
    let Vec2 { x, y } = direction * 0.5;
    let text = format!(
        r#"Scenario(ticks: 1,
        kinds: {{
            "still": (body: Disc()),
            "bent": (body: Disc(max_speed: 1), stack: [("script.cruise", (velocity: ({x}, {y}))), ("{layer}", ())]),
        }},
        agents: [
            (name: "hero", kind: "still", at: ({distance}, 0)),
            (name: "it", kind: "bent", at: (0, 0), target: "hero"),
        ])"#
    );
    Run::text(&registry(), &text).agent("it").velocity()
}

#[test]
fn keep_away_pushes_only_within_its_range() {
    let at = |distance| bend("steering.classic_keep_away", Vec2::Y, distance);
    assert!(at(2.5).abs_diff_eq(Vec2::new(-0.447214, 0.894427), 1e-4));
    assert_eq!(at(6.0), Vec2::Y);
}

#[test]
fn orbit_cuts_in_from_outside_its_ring_and_out_from_inside() {
    let at = |distance| bend("steering.classic_orbit", Vec2::X, distance);
    assert!(at(5.0).abs_diff_eq(Vec2::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2), 1e-4));
    assert!(at(2.0).abs_diff_eq(Vec2::splat(-FRAC_1_SQRT_2), 1e-4));
}

#[test]
fn the_coward_walks_into_the_hero_and_the_circler_zigzags_round_it() {
    let run = Run::fixture(&registry(), "steering/classic.ron");
    assert!(run.distance("coward", "hero") < 0.2);
    assert!((2.4..3.6).contains(&run.distance("circler", "hero")));
    let steps: Vec<Vec2> = run.path("circler").windows(2).map(|pair| pair[1] - pair[0]).collect();
    let turns = steps.windows(2).map(|pair| math::angle_between(pair[0], pair[1]).abs());
    let degrees_a_second = turns.sum::<f32>().to_degrees() / run.end().time as f32;
    assert!(degrees_a_second > 2000.0, "{degrees_a_second}");
    assert_transcript!(run);
}
