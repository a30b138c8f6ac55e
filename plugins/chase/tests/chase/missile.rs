//! `chase.missile`.

use crate::duel::{Duel, assert_at_most};
use crate::{registry, weave::Weave};
use tickscope_core::{Rng, Vec2, math};
use tickscope_testkit::Run;

/// A turning circle of radius 450.
fn limited(target_speed: f32) -> impl Iterator<Item = Duel> {
    let duels = Duel::all_aspects("missile", target_speed);
    duels.map(|duel| Duel { accel: Some(200.0), seconds: 60.0, ..duel })
}

fn time_over_intercept(duel: Duel) -> f32 {
    let Some(capture) = duel.capture(1.0) else { return f32::INFINITY };
    (capture.time + capture.rest.intercept_time()) / duel.intercept_time()
}

fn time_to_hit(duel: Duel) -> f32 {
    duel.capture(1.0).map_or(f32::INFINITY, |capture| capture.time)
}

#[test]
fn gain_four_takes_at_most_three_per_cent_longer_than_an_intercept() {
    let free = || limited(150.0).map(|duel| Duel { accel: None, ..duel });
    assert_at_most("missile, no limit", 1.03, free(), time_over_intercept);
    assert_at_most("missile, limited", 1.03, limited(150.0), time_over_intercept);
    let mut rng = Rng::new(6, "launches");
    let at_rest = free().map(|duel| Duel { launch: Vec2::ZERO, ..duel });
    let away = free().map(|duel| Duel { launch: -duel.launch, ..duel });
    let any = free().map(|duel| Duel { launch: rng.direction() * 300.0, ..duel });
    assert_at_most(
        "missile, any launch",
        1.03,
        at_rest.chain(away).chain(any),
        time_over_intercept,
    );
}

#[test]
fn more_gain_flies_a_shorter_course() {
    let duel = Duel::all("missile", 150.0, 90.0)[0];
    let [low, usual, high] = ["gain: 2", "gain: 4", "gain: 8"]
        .map(|parameters| time_to_hit(Duel { parameters, ..duel }));
    assert!(low > usual && usual > high, "{low}, {usual}, {high}");
}

#[test]
fn it_passes_within_five_metres_of_weaving_targets_at_the_first_try() {
    let mut rng = Rng::new(3, "weave");
    for (start, share_of_speed) in [("flying", 1.0), ("at rest", 0.0)] {
        let duels = (0..4).flat_map(|round| limited(150.0).map(move |duel| (round % 2 == 0, duel)));
        let duels = duels.map(|(square, duel)| Duel {
            weave: Weave { accel: 50.0, period: rng.range(0.5, 10.0), phase: rng.unit(), square },
            launch: duel.launch * share_of_speed,
            ..duel
        });
        let mut misses: Vec<f32> = duels.map(Duel::first_pass).collect();
        misses.sort_by(f32::total_cmp);
        let (near, all) = (misses.partition_point(|&miss| miss <= 5.0), misses.len());
        println!("weave, {start}: {near} of {all} within 5, at worst {}", misses[all - 1]);
        assert!(near * 100 >= all * 98, "{start}: {near} of {all}");
    }
}

#[test]
fn it_keeps_its_speed_through_turns_and_hits() {
    let duels = limited(150.0).map(|duel| Duel { launch: -duel.launch, seconds: 15.0, ..duel });
    assert_at_most("change of speed", 0.002, duels, |duel| {
        duel.steps().map(|step| (step.velocity.length() / 300.0 - 1.0).abs()).fold(0.0, f32::max)
    });
}

#[test]
fn it_hits_from_rest_and_facing_away() {
    for share_of_speed in [0.0, -0.5, -1.0] {
        let duels = limited(150.0).map(|it| Duel { launch: it.launch * share_of_speed, ..it });
        assert_at_most(&format!("seconds from {share_of_speed}"), 25.0, duels, time_to_hit);
    }
}

#[test]
fn it_hits_a_target_inside_its_turn_without_circling() {
    let mut rng = Rng::new(4, "inside");
    let lap = std::f32::consts::TAU * 450.0 / 300.0;
    for target_speed in [0.0, 30.0, 75.0, 150.0] {
        let duels = limited(target_speed).map(|duel| {
            let side = if rng.chance(0.5) { 450.0 } else { -450.0 };
            Duel { target: duel.launch.normalize().perp() * side + rng.in_circle(440.0), ..duel }
        });
        let what = format!("laps' time inside the turn, target at {target_speed}");
        assert_at_most(&what, 2.5, duels, |duel| time_to_hit(duel) / lap);
    }
}

#[test]
fn it_hits_through_wrapped_edges() {
    let mut rng = Rng::new(5, "wrapped");
    let size = Vec2::new(4000.0, 3000.0);
    let duels = limited(150.0).map(|duel| Duel {
        wrap: Some(size),
        target: (size + rng.direction() * 1200.0) % size,
        ..duel
    });
    assert_at_most("seconds on a wrapped level", 20.0, duels, time_to_hit);
}

#[test]
fn coming_round_again_and_again_is_no_fault() {
    for (target_speed, accel) in [(0.0, None), (150.0, None), (0.0, Some(200.0)), (75.0, Some(2e3))]
    {
        let duel = Duel { accel, seconds: 40.0, ..Duel::all("missile", target_speed, 60.0)[2] };
        let run = Run::new(&registry(), duel.setup());
        assert!(run.events("hit").len() >= 3, "{duel:?}");
        assert_eq!(run.faults(), [], "{duel:?}");
    }
}

#[test]
fn it_opens_the_distance_and_then_hits() {
    let run = Run::file(&registry(), "tests/scenarios/inside-the-turn.ron");
    let (path, target) = (run.path("missile"), run.agent("target").at());
    let miss = |step: &[Vec2]| math::nearest_on_segment(target, step[0], step[1]).distance(target);
    let hit = path.windows(2).position(|step| miss(step) < 0.05).expect("a hit");
    assert!(path[..hit].iter().any(|at| at.distance(target) > 15.0));
    assert!(hit < 480 && run.events("hit")[0].0.abs_diff(hit as u64) <= 1, "{hit}");
    assert_eq!(run.faults(), []);
}
