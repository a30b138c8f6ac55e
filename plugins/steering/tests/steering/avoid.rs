use crate::{distances, least, registry, run};
use tickscope_core::{Rng, Senses, Vec2, math};
use tickscope_testkit::Run;

fn all_arrived(run: &Run) -> bool {
    run.end()
        .agents
        .iter()
        .all(|agent| agent.goal.is_none_or(|goal| goal.distance(agent.at()) < 0.05))
}

#[test]
fn two_that_meet_head_on_pass_without_touching_and_arrive_within_eight_seconds() {
    let mut setup = tickscope_testkit::setup(&registry(), include_str!("../scenarios/head-on.ron"));
    for tick_rate in [10.0, 60.0, 240.0] {
        (setup.tick_rate, setup.ticks) = (tick_rate, 8 * tick_rate as u64);
        let run = Run::new(&registry(), setup.clone());
        assert!(least(distances(&run, "west", "east")) > 1.0);
        assert!(all_arrived(&run));
    }
}

#[test]
fn paths_that_cross_at_any_angle_are_walked_without_touching() {
    let mut rng = Rng::new(1, "crossings");
    for case in 0..60 {
        let (Vec2 { x, y }, shift) =
            (math::direction(rng.range(0.4, 5.9)) * 6.0, rng.range(-0.6, 0.6));
        let accel = ["None", "20", "4"][case % 3];
        let run = run(&format!(
            r#"(ticks: 720, kinds: {{"walker": (body: Disc(radius: 0.5, max_speed: 2, max_accel: {accel}),
                stack: [("steering.arrive", ()), ("steering.avoid", ())])}},
            agents: [(name: "a", kind: "walker", at: (6, {shift}), goal: (-6, {shift})),
                (name: "b", kind: "walker", at: ({x}, {y}), goal: ({}, {}))])"#,
            -x, -y
        ));
        assert!(least(distances(&run, "a", "b")) >= 0.999, "case {case}");
        assert!(all_arrived(&run), "case {case}");
    }
}

#[test]
fn it_walks_round_one_who_does_not_budge() {
    for (y, radius) in [(0.0, 0.5), (0.3, 0.5), (-0.3, 0.5), (0.0, 3.0), (-1.0, 3.0)] {
        let run = run(&format!(
            r#"(ticks: 900, kinds: {{"rock": (body: Disc(radius: {radius})),
                "walker": (body: Disc(radius: 0.5, max_speed: 2), stack: [("steering.arrive", ()), ("steering.avoid", ())])}},
            agents: [(name: "a", kind: "walker", at: (-7, 0), goal: (7, 0)), (name: "rock", kind: "rock", at: (0, {y}))])"#
        ));
        assert!(least(distances(&run, "a", "rock")) > 0.5 + radius);
        assert!(all_arrived(&run), "{y} {radius}");
    }
}

#[test]
fn a_crowd_with_one_goal_comes_to_rest_round_it() {
    for (seed, tick_rate, accel, speed) in [
        (0, 10, "None", 2),
        (1, 60, "None", 2),
        (2, 30, "10", 2),
        (3, 60, "20", 2),
        (4, 10, "None", 4),
        (5, 10, "None", 3),
        (6, 20, "None", 6),
    ] {
        let run = run(&format!(
            r#"(seed: {seed}, tick_rate: {tick_rate}, ticks: {}, kinds: {{"walker": (body: Disc(radius: 0.5, max_speed: {speed}, max_accel: {accel}),
                stack: [("steering.arrive", ()), ("steering.avoid", ())])}},
            agents: [(kind: "walker", count: 30, at: (15, 0), scatter: 8, goal: (0, 0))])"#,
            40 * tick_rate
        ));
        let (agents, senses) = (&run.end().agents, Senses::new(run.end()));
        let (fastest, farthest) = (
            -least(agents.iter().map(|it| -it.speed())),
            -least(agents.iter().map(|it| -it.at().length())),
        );
        assert!(fastest < 0.05 && farthest < 7.0, "seed {seed}: {fastest} {farthest}");
        assert!(agents.iter().all(|agent| senses.neighbours(agent, 1.0).is_empty()));
        assert_eq!(run.faults(), []);
    }
}

#[test]
fn twenty_on_one_spot_part_and_do_so_the_same_way_twice() {
    let [first, second] = [(); 2].map(|()| Run::file(&registry(), "tests/scenarios/same-spot.ron"));
    let senses = Senses::new(first.end());
    assert!(
        first
            .end()
            .agents
            .iter()
            .all(|agent| agent.pos.is_finite() && senses.neighbours(agent, 1.0).is_empty())
    );
    assert_eq!(first.ticks().last().unwrap().hash, second.ticks().last().unwrap().hash);
}

#[test]
fn one_of_two_in_a_corridor_steps_into_the_bay_and_both_arrive() {
    let run = Run::file(&registry(), "tests/scenarios/passing-bay.ron");
    assert!(all_arrived(&run));
    assert!(run.path("west").iter().any(|at| at.y > 2.2));
    assert!(least(distances(&run, "west", "east")) > 0.79);
    assert_eq!(run.faults(), []);
}

#[test]
fn with_the_bay_walled_up_a_deadlock_is_reported() {
    let run =
        run(&include_str!("../scenarios/passing-bay.ron").replace("###.#######", "###########"));
    assert!(
        run.faults().iter().any(|fault| fault.kind.to_string() == "deadlock"),
        "{:?}",
        run.faults()
    );
}

#[test]
fn the_bay_is_found_wherever_it_is_and_whatever_the_bodies() {
    let mut rng = Rng::new(1, "corridors");
    for case in 0..48 {
        let (length, physics) = (9 + rng.below(14), ["Kinematic", "Rapier2d"][case % 2]);
        let wall = "#".repeat(length + 2);
        let (mut side, bay) = (wall.clone(), 2 + rng.below(length - 2));
        side.replace_range(bay..=bay, ".");
        let corridor = format!("#{}#", ".".repeat(length));
        let rows = if rng.chance(0.5) {
            [&wall, &side, &corridor, &wall, &wall]
        } else {
            [&wall, &wall, &corridor, &side, &wall]
        };
        let (radius, speed, east) =
            (rng.range(0.28, 0.47), rng.range(1.5, 4.0), length as f32 + 0.5);
        let accel = ["None", "20", "8"][case % 3];
        let run = run(&format!(
            r#"(ticks: 1200, tick_rate: 30, physics: {physics}, level: Rows(rows: {rows:?}),
            kinds: {{"walker": (body: Disc(radius: {radius}, max_speed: {speed}, max_accel: {accel}),
                stack: [("pathing.follow", ()), ("steering.avoid", ())])}},
            agents: [(kind: "walker", at: (1.5, 2.5), goal: ({east}, 2.5)), (kind: "walker", at: ({east}, 2.5), goal: (1.5, 2.5))])"#
        ));
        assert!(
            all_arrived(&run),
            "case {case}: {rows:?} {radius} {speed}\n{}",
            run.transcript().layers(&["steering.avoid"])
        );
    }
}
