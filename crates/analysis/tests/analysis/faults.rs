//! Each case runs at several tick rates, and must give exactly the faults named.

use crate::toy::{findings, run, setup, summary};
use tickscope_core::{Setup, Watch};

const WALKER: &str = "Disc(radius: 0.3, max_speed: 2)";
const ROOM: &str = "level: Open(size: (20, 20), edges: Walls),";
const CORRIDOR: &str = r#"physics: Rapier2d, level: Rows(cell: 0.7, rows: ["..............."]),"#;

/// Twenty seconds of agents of the kind `toy`, which has this body and habit.
fn scene(rate: u64, world: &str, (body, habit): (&str, &str), agents: &str) -> Setup {
    setup(&format!(
        r#"tick_rate: {rate}, ticks: {ticks}, {world}
        kinds: {{
            "toy": (body: {body}, stack: [("toy.act", (habit: {habit}))]),
            "post": (body: Disc(radius: 0.3, max_speed: 0)),
            "hare": (body: Disc(radius: 0.3, max_speed: 5), stack: [("toy.act", (habit: MeantOrbit))]),
        }},
        agents: [{agents}]"#,
        ticks = 20 * rate,
    ))
}

#[track_caller]
fn assert_faults(expected: &str, world: &str, toy: (&str, &str), agents: &str) {
    for rate in [10, 30, 60, 240] {
        let found = findings(run(scene(rate, world, toy, agents), Watch::NONE));
        assert_eq!(summary(&found), expected, "{toy:?} at {rate} ticks a second: {found:#?}");
    }
}

/// The agent `a` with these fields, and two posts.
fn a(fields: &str) -> String {
    format!(
        r#"(name: "a", kind: "toy", {fields}),
        (name: "post", kind: "post", at: (10, 10)), (kind: "post", at: (12, 18))"#
    )
}

#[test]
fn pushing_at_a_wall_is_stuck_at_any_scale() {
    assert_faults("stuck a", ROOM, (WALKER, "Seek"), &a("at: (3, 3), goal: (-5, 3)"));
    let screen = "level: Open(size: (800, 600), edges: Walls),";
    let sprite = ("Disc(radius: 4, max_speed: 260)", "Seek");
    assert_faults("stuck a", screen, sprite, &a("at: (300, 300), goal: (-50, 300)"));
}

#[test]
fn a_stuck_agent_gives_one_finding_from_about_when_it_stopped() {
    let scene = scene(60, ROOM, (WALKER, "Seek"), &a("at: (4.3, 3), goal: (-5, 3)"));
    let found = findings(run(scene, Watch::NONE));
    let [stuck] = &found[..] else { panic!("{found:#?}") };
    assert!((100..=122).contains(&stuck.from) && stuck.to == 1199, "{stuck}");
    assert!(stuck.evidence.contains("asking for 2.0 m/s; its goal (-5.0, 3.0) is 5.3 m off"));
}

#[test]
fn creeping_shaking_pacing_and_idling_short_of_a_goal_are_stuck() {
    assert_faults("stuck a", ROOM, (WALKER, "Seek"), &a("at: (0.3, 3), goal: (-100, 7)"));
    let far = a("at: (3, 3), goal: (9, 3)");
    assert_faults("jitter a, stuck a", ROOM, (WALKER, "Pace, period: 0.1"), &far);
    assert_faults("stuck a", ROOM, (WALKER, "Pace, period: 1"), &far);
    assert_faults("stuck a", ROOM, (WALKER, "Watch"), &far);
    let shuffler = ("Disc(radius: 0.4, max_speed: 0.2)", "Pace, period: 0.5");
    assert_faults("stuck a", ROOM, shuffler, &far);
}

#[test]
fn resting_arriving_crawling_and_leaning_on_a_caught_target_are_quiet() {
    let hunts = a(r#"at: (3, 10), target: "post""#);
    assert_faults("", ROOM, (WALKER, "Watch"), &hunts);
    assert_faults("", ROOM, (WALKER, "Seek"), &a("at: (3, 3), goal: (9, 3)"));
    assert_faults("", ROOM, ("Disc(radius: 2, max_speed: 0.1)", "Seek"), &hunts);
    assert_faults("", ROOM, ("Disc(radius: 0.3, max_speed: 9, max_accel: 0.03)", "Seek"), &hunts);
    let cornered = r#"(name: "a", kind: "toy", at: (5, 0.35), target: "post"),
        (name: "post", kind: "post", at: (0.3, 0.35))"#;
    assert_faults("", CORRIDOR, (WALKER, "Seek"), cornered);
}

#[test]
fn patrols_wanderers_laps_and_hopeless_chases_are_quiet() {
    for habit in ["Pace, period: 0.5", "Pace, period: 3", "Wander, period: 0.5"] {
        assert_faults("", "", (WALKER, habit), &a("at: (3, 3)"));
    }
    let short = ("Disc(radius: 0.5, max_speed: 0.5)", "Pace, period: 1");
    assert_faults("", "", short, &a("at: (3, 3)"));
    assert_faults("", "", ("Disc(radius: 2, max_speed: 100)", "Lap"), &a("at: (100, 0)"));
    let hare = r#"(name: "hare", kind: "hare", at: (14, 10), target: "post")"#;
    assert_faults(
        "",
        "",
        (WALKER, "Seek"),
        &format!("{}, {hare}", a(r#"at: (3, 3), target: "hare""#)),
    );
}

#[test]
fn crossing_wrapped_edges_is_quiet() {
    let screen = "level: Open(size: (800, 600), edges: Wrap),";
    assert_faults(
        "",
        screen,
        ("Disc(radius: 4, max_speed: 260)", "Pace, period: 99"),
        &a("at: (3, 3)"),
    );
}

#[test]
fn a_fast_zigzag_is_jitter_and_a_slalom_is_not() {
    assert_faults("jitter a", "", (WALKER, "Zigzag"), &a("at: (3, 3)"));
    assert_faults("jitter a", "", (WALKER, "Zigzag, period: 0.1"), &a("at: (3, 3)"));
    assert_faults("", "", (WALKER, "Zigzag, period: 0.6"), &a("at: (3, 3)"));
}

#[test]
fn fast_swaps_of_mode_target_or_role_are_flicker_and_slow_ones_are_not() {
    for habit in ["SwapMood", "SwapTarget", "SwapRole"] {
        assert_faults("flicker a", "", (WALKER, habit), &a("at: (3, 3)"));
        assert_faults(
            "flicker a",
            "",
            (WALKER, &format!("{habit}, period: 0.2")),
            &a("at: (3, 3)"),
        );
        assert_faults("", "", (WALKER, &format!("{habit}, period: 0.5")), &a("at: (3, 3)"));
    }
}

#[test]
fn an_orbit_is_circling_unless_it_is_meant() {
    for fields in [r#"at: (12, 10), target: "post""#, "at: (4.5, 3), goal: (3, 3)"] {
        assert_faults("circling a", "", (WALKER, "Orbit"), &a(fields));
        assert_faults("", "", (WALKER, "MeantOrbit"), &a(fields));
    }
    let missile = ("Disc(radius: 0.2, max_speed: 50)", "Orbit");
    assert_faults("circling a", "", missile, &a(r#"at: (70, 10), target: "post""#));
}

#[test]
fn two_that_meet_in_a_corridor_deadlock_whether_they_push_or_wait() {
    let pair = r#"(name: "a", kind: "toy", at: (0.5, 0.35), goal: (10, 0.35)),
        (name: "b", kind: "toy", at: (10, 0.35), goal: (0.5, 0.35))"#;
    for habit in ["Seek", "Polite"] {
        assert_faults("deadlock a, deadlock b", CORRIDOR, (WALKER, habit), pair);
    }
}

#[test]
fn a_crowd_round_one_goal_and_a_short_wait_in_it_are_quiet() {
    let crowd = r#"(kind: "toy", at: (10, 10), count: 12, scatter: 5, goal: (10, 10))"#;
    assert_faults("", "physics: Rapier2d,", (WALKER, "Seek"), crowd);
    for rate in [10, 60] {
        let gate = format!(r#"{CORRIDOR} commands: [(tick: {}, remove: "b")],"#, 6 * rate);
        let pair = r#"(name: "a", kind: "toy", at: (0.5, 0.35), goal: (10, 0.35)),
            (name: "b", kind: "toy", at: (10, 0.35), goal: (0.5, 0.35))"#;
        assert_eq!(findings(run(scene(rate, &gate, (WALKER, "Seek"), pair), Watch::NONE)), []);
    }
}

#[test]
fn a_car_is_stuck_with_its_throttle_on_or_idle_with_a_target() {
    let faults = |habit, fields: &str| {
        let world = "physics: Rapier3d, level: Open(size: (2000, 40), edges: Walls),";
        summary(&findings(run(scene(60, world, ("Car()", habit), &a(fields)), Watch::NONE)))
    };
    assert_eq!(faults("Throttle", "at: (2.2, 30), heading_deg: 180"), "stuck a");
    assert_eq!(faults("Coast", r#"at: (10, 30), target: "post""#), "stuck a");
    assert_eq!(faults("Coast", "at: (10, 30)"), "");
    assert_eq!(faults("Throttle", "at: (10, 30)"), "");
}

#[test]
fn being_dragged_about_by_commands_is_quiet() {
    let drag = |tick| {
        format!(
            r#"(tick: {tick}, set: "agents/a/at", to: ({}, 3)),"#,
            3.0 + 0.1 * (tick % 2) as f32
        )
    };
    let world = format!("commands: [{}],", (0..400).map(drag).collect::<String>());
    let scene = scene(60, &world, (WALKER, "Seek"), &a("at: (3, 3), goal: (9, 3)"));
    assert_eq!(findings(run(scene, Watch::NONE)), []);
}

#[test]
fn a_layer_that_gives_nan_is_not_finite_for_as_long_as_it_does() {
    let scene = scene(10, "", (WALKER, "NotANumber, period: 2"), &a("at: (3, 3)"));
    let lines: Vec<_> = findings(run(scene, Watch::NONE)).iter().map(ToString::to_string).collect();
    assert_eq!(
        lines,
        [
            "not_finite: a, ticks 20 to 39: layer toy.act gave a number that is not finite (see toy.act)"
        ]
    );
}

#[test]
fn a_steady_stroll_is_quiet_however_slow_for_the_body() {
    for (rate, radius, speed) in [(10, 2.0, 0.1), (60, 2.0, 0.1), (240, 0.4, 0.02)] {
        let stroll = setup(&format!(
            r#"tick_rate: {rate}, ticks: {ticks}, agents: [(kind: "cow", at: (0, 0))],
            kinds: {{"cow": (
                body: Disc(radius: {radius}),
                stack: [("script.waypoints", (points: [(50, 0)], speed: {speed}))],
            )}}"#,
            ticks = 10 * rate,
        ));
        assert_eq!(findings(run(stroll, Watch::NONE)), []);
    }
}

#[test]
fn a_target_just_behind_a_thin_wall_has_not_been_caught() {
    let row = format!(r#""{0}#{0}","#, ".".repeat(20));
    let fence = format!("level: Rows(cell: 0.1, rows: [{}]),", row.repeat(10));
    let pair = r#"(name: "a", kind: "toy", at: (0.5, 0.5), target: "post"),
        (name: "post", kind: "post", at: (2.41, 0.5))"#;
    assert_faults("stuck a", &fence, (WALKER, "Seek"), pair);
}
