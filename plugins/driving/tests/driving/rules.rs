//! The derby's referee and the race's timekeeper.

use crate::circuits::*;
use crate::rig::*;
use tickscope_core::prelude::*;
use tickscope_core::*;
use tickscope_testkit::Run;

/// A car coasts at `speed` into a parked one that faces `facing`.
fn crash(speed: f32, facing: Vec2) -> Setup {
    let mut setup =
        on(Level::default()).with_ticks(300).with_rule(LayerSpec::new("driving.damage"));
    add(&mut setup, Car::default(), "", Vec2::ZERO, Vec2::X).velocity = Vec2::X * speed;
    add(&mut setup, Car::default(), "", Vec2::X * (3.0 + 1.1 * facing.x.abs()), facing);
    setup
}

#[test]
fn a_hit_hurts_most_on_the_flank_and_least_on_the_nose() {
    let lost = |speed, facing| {
        let end = drive(crash(speed, facing), 1.0, |_| false);
        ["health_0", "health_1"].map(|fact| 100.0 - end.facts.number(fact).unwrap())
    };
    let [[own, flank], [_, tail], [_, nose]] =
        [Vec2::Y, Vec2::X, Vec2::NEG_X].map(|facing| lost(12.0, facing));
    assert!((25.0..35.0).contains(&flank) && (own - nose).abs() < 1.0, "{flank} {own} {nose}");
    assert!(
        (tail / flank - 0.6).abs() < 0.1 && (nose / flank - 0.25).abs() < 0.05,
        "{tail} {nose}"
    );
    assert_eq!(lost(2.0, Vec2::Y), [0.0, 0.0]);
}

#[test]
fn a_wreck_stops_and_is_towed_and_the_last_one_running_wins() {
    let run = Run::new(&registry(), crash(45.0, Vec2::Y));
    assert_eq!(run.ticks()[0].frame.facts.text("winner"), Some(""));
    assert_eq!(run.facts().text("winner"), Some("0"));
    assert_eq!(
        (run.facts().number("running"), run.facts().number("health_1")),
        (Some(1.0), Some(0.0))
    );
    assert_eq!(["wrecked", "won", "towed away"].map(|what| run.events(what).len()), [1; 3]);
    assert_eq!(run.history("1").last().unwrap().0.body.max_speed(), 0.0);
    assert!(run.end().named("1").is_none());
}

#[test]
fn a_car_that_cannot_get_its_wheels_down_is_put_back_on_them() {
    let mut setup = crash(0.0, Vec2::Y);
    // Dropped across the roof of the other, with its wheels hanging on either side.
    (setup.agents[0].at, setup.agents[0].z) = (setup.agents[1].at, Some(1.5));
    let run = Run::new(&registry(), setup);
    assert_eq!(run.events("put back on its wheels").len(), 1);
    assert!(run.agent("0").pos.z < 0.6 && gap(run.agent("0"), run.agent("1")) > 0.0);
}

#[test]
fn a_short_cut_or_a_lap_the_wrong_way_does_not_count() {
    let level = ring(100.0);
    let laps_after = |shares: &mut dyn Iterator<Item = u64>| {
        let mut setup = on(level.clone()).with_rule(LayerSpec::new("driving.laps"));
        add(&mut setup, Car::default(), "", spot(&level, 0.0, 0.0).0, Vec2::Y);
        for (tick, share) in (1..).zip(shares) {
            let at = spot(&level, length(&level) * share as f32 / 100.0, 0.0).0;
            setup.commands.push(Scheduled {
                tick,
                command: Command::Place { agent: AgentId(0), at, heading: 0.0 },
            });
        }
        drive(setup, 4.0, |_| false).facts.number("laps_0").unwrap()
    };
    assert_eq!(laps_after(&mut (1..=202)), 2.0);
    assert_eq!(laps_after(&mut (1..20).chain(80..=102)), 0.0);
    assert_eq!(laps_after(&mut (0..100).rev()), 0.0);
}

const YARD: &str = r##"Scenario(
    ticks: 2400,
    physics: Rapier3d,
    level: Rows(cell: 10, rows: ["..........", "..........", "..######..", "..######..", "..........", ".........."]),
    kinds: {"car": (body: Car(), stack: [("driving.race", (checkpoints: POINTS))])},
    agents: [(name: "a", kind: "car", at: (14, 14))],
    rules: [("driving.laps", (laps: 2, checkpoints: POINTS))],
)"##;

#[test]
fn a_scenario_can_give_its_own_checkpoints_among_walls() {
    let points = [(14.0, 14.0), (86.0, 14.0), (86.0, 46.0), (14.0, 46.0)];
    let run = Run::text(&registry(), &YARD.replace("POINTS", &format!("{points:?}")));
    assert_eq!((run.facts().text("winner"), run.facts().number("laps_a")), (Some("a"), Some(2.0)));
    let path = run.path("a");
    assert!(points.iter().all(|&point| path.iter().any(|at| at.distance(point.into()) < 10.0)));
    assert!(path.iter().all(|&at| run.end().level.nearest_wall(at, 1.1).is_none()));
}

#[test]
fn checkpoints_that_make_no_circuit_are_refused() {
    let square = "[(14, 14), (86, 14), (86, 46), (14, 46)]";
    let setup = tickscope_testkit::setup(&registry(), &YARD.replace("POINTS", square));
    for (points, complaint) in
        [(vec![[5, 5], [50, 5]], "at least three"), (vec![[5, 5], [50, 5], [5, 5]], "remove one")]
    {
        let mut setup = setup.clone();
        setup.set("agents/a/driving.race/checkpoints", points.into()).unwrap();
        let error = World::new(&registry(), setup).err().unwrap().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_driver_with_no_circuit_or_no_car_stays_put_and_says_why() {
    let run = Run::text(
        &registry(),
        r#"Scenario(
            ticks: 30,
            physics: Rapier3d,
            kinds: {
                "car": (body: Car(), stack: [("driving.race", ())]),
                "disc": (body: Disc(), stack: [("driving.derby", ())]),
            },
            agents: [(name: "car", kind: "car", at: (0, 0)), (name: "disc", kind: "disc", at: (9, 0))],
        )"#,
    );
    assert!(run.reasons("car", "driving.race")[0].starts_with("no circuit"));
    assert!(run.reasons("disc", "driving.derby")[0].starts_with("only a car"));
    assert!((run.distance("car", "disc") - 9.0).abs() < 1e-3);
}

#[test]
fn absurd_cars_circuits_and_tick_rates_break_nothing() {
    let stock = Car::default();
    let cars = [
        stock,
        tuned(stock, |car| car.max_speed = 0.0),
        tuned(stock, |car| car.engine_accel = 0.0),
        tuned(stock, |car| {
            (car.grip, car.max_steer_deg) = (0.5, 1.0);
        }),
    ];
    let tiny = track([Vec2::ZERO, Vec2::X, Vec2::Y], 0.1);
    let there_and_back = track([0.0, 50.0, 100.0].map(|x| Vec2::X * x), 5.0);
    for (level, tick_rate) in [(tiny, 60.0), (there_and_back, 20.0), (ring(30.0), 0.5)] {
        let mut setup = on(level).with_tick_rate(tick_rate).with_ticks(20);
        setup.rules = ["driving.laps", "driving.damage"].map(LayerSpec::new).into();
        for (car, driver) in
            cars.into_iter().flat_map(|car| [(car, "driving.race"), (car, "driving.derby")])
        {
            add(&mut setup, car, driver, Vec2::ZERO, Vec2::X);
        }
        let run = Run::new(&registry(), setup);
        assert!(run.ticks().iter().all(|tick| tick.decisions.failures.is_empty()));
        assert!(run.end().agents.iter().all(|car| car.pos.length() < 1000.0));
    }
}
