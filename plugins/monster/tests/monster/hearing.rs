//! The hunter and stimuli.

use crate::registry;
use tickscope_core::Vec2;
use tickscope_testkit::{Run, assert_deterministic, assert_transcript};

/// The far side of the wall is 4 m off as the crow flies, and over 30 m on foot.
const BEHIND_THE_WALL: Vec2 = Vec2::new(1.5, 4.5);

fn run(physics: &str, params: &str, more_agents: &str, commands: &str) -> Run {
    let wall = "#".repeat(16);
    let text = format!(
        r#"(ticks: 3600, physics: {physics},
        level: Rows(rows: ["..................", "..................", "{wall}..", "..................", ".................."]),
        kinds: {{"player": (), "grunt": (body: Disc(radius: 0.4, max_speed: 2), stack: [
            ("monster.hunter", (notices: ["player"], wander: 0, {params})), ("pathing.follow", ()), ("steering.avoid", ()),
        ])}},
        agents: [(name: "grunt", kind: "grunt", at: (1.5, 0.5)), {more_agents}], commands: [{commands}])"#
    );
    Run::text(&registry(), &text)
}

fn emit(tick: u32, what: &str, at: Vec2, range: f32) -> String {
    format!(r#"(tick: {tick}, emit: (what: "{what}", at: ({}, {}), range: {range})),"#, at.x, at.y)
}

fn nearest(run: &Run, place: Vec2) -> f32 {
    run.path("grunt").iter().map(|at| at.distance(place)).fold(f32::MAX, f32::min)
}

#[test]
fn it_goes_to_what_it_hears_through_a_wall_though_the_walk_outlasts_its_memory_and_then_home() {
    for physics in ["Kinematic", "Rapier2d", "Rapier3d"] {
        let run = run(physics, r#"hears: ["stone"]"#, "", &emit(30, "stone", BEHIND_THE_WALL, 4.0));
        assert!(nearest(&run, BEHIND_THE_WALL) < 0.25, "{physics}");
        assert_eq!(run.modes("grunt", "monster.hunter"), ["Idle", "Search", "Return", "Idle"]);
        assert!(run.agent("grunt").at().distance(Vec2::new(1.5, 0.5)) < 0.25);
        assert_eq!(run.faults(), []);
    }
}

#[test]
fn it_stays_put_for_what_is_out_of_range_or_not_listed_and_by_default() {
    for (params, what, range) in [
        (r#"hears: ["stone"]"#, "stone", 3.9),
        (r#"hears: ["stone"]"#, "rain", 9.0),
        ("", "stone", 9.0),
    ] {
        let run = run("Kinematic", params, "", &emit(30, what, BEHIND_THE_WALL, range));
        assert!(run.path("grunt").iter().all(|at| *at == Vec2::new(1.5, 0.5)), "{params} {what}");
    }
}

#[test]
fn a_noise_does_not_draw_it_off_someone_that_it_sees() {
    let player = r#"(name: "p", kind: "player", at: (8, 0.5))"#;
    let run =
        run("Kinematic", r#"hears: ["stone"]"#, player, &emit(30, "stone", BEHIND_THE_WALL, 9.0));
    assert_eq!(run.modes("grunt", "monster.hunter"), ["Chase", "Attack"]);
}

#[test]
fn a_noise_that_goes_on_inside_a_wall_is_looked_for_and_then_given_up() {
    let place = Vec2::new(6.5, 2.4);
    let noises: String = (30..630).map(|tick| emit(tick, "drip", place, 9.0)).collect();
    let run = run("Kinematic", r#"hears: ["drip"]"#, "", &noises);
    assert!(nearest(&run, place) < 1.0);
    assert_eq!(run.events("heard something").len(), 1);
    assert!(run.agent("grunt").at().distance(Vec2::new(1.5, 0.5)) < 0.25);
}

#[test]
fn the_thrown_stone_of_the_gallery_lets_the_thief_by_and_without_it_the_thief_is_caught() {
    let run = Run::fixture(&registry(), "monster/distraction.ron");
    run.assert_expectations();
    assert_eq!(run.faults(), []);
    assert_deterministic(&registry(), run.setup());
    assert_transcript!(run.transcript().layers(&["monster.hunter"]));

    let mut deaf = run.setup().clone();
    deaf.set("kinds/sentry/monster.hunter/hears", Vec::<String>::new().into()).unwrap();
    assert!(!Run::new(&registry(), deaf).events("attacked").is_empty());
}
