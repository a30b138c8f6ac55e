use crate::registry;
use tickscope_core::{Play, Vec2};
use tickscope_testkit::{Run, assert_transcript, fixture_setup};

/// Where a chaser from (100, 100) is on each tick, with a still target on a wrapped screen.
fn chase(target: (f32, f32)) -> Vec<Vec2> {
    let text = format!(
        r#"Scenario(ticks: 100, level: Open(size: (800, 600), edges: Wrap),
        kinds: {{
            "still": (body: Disc()),
            "chaser": (body: Disc(max_speed: 260), stack: [("chase.classic", (speed: (180, 180)))]),
        }},
        agents: [
            (name: "ghost", kind: "still", at: {target:?}),
            (name: "mosquito", kind: "chaser", at: (100, 100), target: "ghost"),
        ])"#
    );
    Run::text(&registry(), &text).path("mosquito")
}

#[test]
fn it_shakes_on_its_target_for_ever() {
    let ends = [Vec2::new(100.0, 100.0), Vec2::new(103.0, 97.0)];
    for (tick, at) in chase((101.0, 99.0)).into_iter().enumerate() {
        assert!(at.abs_diff_eq(ends[tick % 2], 1e-4), "{at} on tick {tick}");
    }
}

#[test]
fn it_keeps_still_on_a_level_axis_and_goes_the_long_way_round() {
    assert!(chase((790.0, 100.0))[10].abs_diff_eq(Vec2::new(130.0, 100.0), 1e-4));
}

#[test]
fn flip_books_play_once_in_a_loop_or_back_and_forth() {
    let pages = |play: Play, count, from: u64| -> Vec<usize> {
        (from..from + 5).map(|step| play.frame(step, count)).collect()
    };
    for (play, of_three, late_of_twelve) in [
        (Play::Once, [0, 1, 2, 2, 2], [9, 10, 11, 11, 11]),
        (Play::Loop, [0, 1, 2, 0, 1], [9, 10, 11, 0, 1]),
        (Play::PingPong, [0, 1, 2, 1, 0], [9, 10, 11, 10, 9]),
    ] {
        assert_eq!(pages(play, 3, 0), of_three);
        assert_eq!(pages(play, 12, 9), late_of_twelve);
        assert_eq!(pages(play, 1, 0), [0; 5]);
    }
}

#[test]
fn the_mosquito_lands_on_the_ghost_and_loses_it_at_an_edge() {
    let setup = fixture_setup(&registry(), "chase/classic.ron");
    let pages = |kind: &str| setup.kinds[kind].sprite.as_ref().unwrap().frames.len();
    assert_eq!((pages("ghost"), pages("mosquito")), (4, 3));

    let run = Run::new(&registry(), setup);
    let (ghost, mosquito) = (run.path("ghost"), run.path("mosquito"));
    let gaps = ghost.iter().zip(&mosquito).map(|(ghost, mosquito)| ghost.distance(*mosquito));
    assert!(gaps.skip_while(|&gap| gap > 10.0).any(|gap| gap > 500.0));
    assert_transcript!(run);
}
