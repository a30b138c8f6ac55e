//! Scripted agents go where they are told.

use tickscope_core::{Motion, Pedals, PhysicsKind, Registry, Vec2};
use tickscope_script::ScriptPlugin;
use tickscope_testkit::{Run, assert_transcript};

fn registry() -> Registry {
    let cars = tickscope_physics3d::Rapier3d::default();
    Registry::new().with(ScriptPlugin).with_physics(PhysicsKind::Rapier3d, cars)
}

/// Runs one agent, `it`, from the origin for five seconds.
fn run(body: &str, stack: &str, rest: &str) -> Run {
    let text = format!(
        r#"Scenario(ticks: 300, kinds: {{"it": (body: {body}, stack: [{stack}])}},
        agents: [(name: "it", kind: "it", at: (0, 0))], {rest})"#
    );
    Run::text(&registry(), &text)
}

#[test]
fn the_scripted_walks_end_where_they_should() {
    let run = Run::fixture(&registry(), "script/walks.ron");
    assert!(run.agent("courier").at().distance(Vec2::new(21.0, 11.0)) <= 0.01);
    assert!(run.agent("drifter").at().distance(Vec2::new(15.5, 13.5)) < 0.01);
    assert_eq!(run.agent("hero").at(), Vec2::splat(6.5));
    let off_the_square = |at: &Vec2| ((at - 6.5).abs().max_element() - 3.5).abs() > 0.1;
    assert!(!run.path("sentry").iter().any(off_the_square));
    assert!(run.agent("sentry").speed() > 0.0);
    assert_transcript!(run);
}

#[test]
fn waypoints_stop_on_the_last_point_at_any_tick_rate_and_acceleration() {
    for (rate, accel) in [(30, "None"), (60, "4"), (240, "40")] {
        let body = format!("Disc(max_speed: 5, max_accel: {accel})");
        let stack = r#"("script.waypoints", (points: [(0.1, 0), (1, 0)], repeat: false))"#;
        let run = run(&body, stack, &format!("tick_rate: {rate}"));
        assert!(run.path("it").iter().all(|at| at.x <= 1.001), "overshot at {rate}");
        assert!(run.agent("it").at().distance(Vec2::X) <= 0.01);
        assert_eq!(run.agent("it").speed(), 0.0);
    }
}

#[test]
fn a_round_of_no_points_or_of_one_stands_still() {
    for points in ["[]", "[(0, 0)]"] {
        let run = run("Disc()", &format!(r#"("script.waypoints", (points: {points}))"#), "");
        assert_eq!(run.agent("it").at(), Vec2::ZERO);
    }
}

#[test]
fn the_keys_take_over_from_the_autopilot_and_are_no_faster_on_a_diagonal() {
    let run = run(
        "Disc(max_speed: 2)",
        r#"("script.cruise", (velocity: (-1, 0))), ("script.player", ())"#,
        "commands: [(tick: 60, input: (stick: (1, 1))), (tick: 120, input: ())]",
    );
    let expected = Vec2::NEG_X + Vec2::ONE.normalize() * 2.0;
    assert!(run.agent("it").at().distance(expected) < 1e-3);
}

#[test]
fn the_keys_drive_a_car_forwards_and_right_and_then_brake_it() {
    let run = run(
        "Car()",
        r#"("script.player", ())"#,
        "physics: Rapier3d,
        commands: [(tick: 0, input: (stick: (0.5, 1))), (tick: 120, input: (stick: (0, -1)))]",
    );
    let (car, intent) = run.history("it")[120];
    assert!(car.at().x > 3.0 && car.at().y < -0.5, "{}", car.at());
    assert_eq!(intent.motion, Motion::Drive(Pedals { brake: 1.0, ..Pedals::default() }));
    let car = run.agent("it");
    assert!(car.velocity().dot(car.forward()) < -1.0, "it goes on to reverse");
}
