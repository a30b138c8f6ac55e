//! Facing, pace, move status and bodies that are not solid, with every mover and every physics.

use std::collections::BTreeSet;
use tickscope::{Command, MoveStatus, Rng, Role, Setup, Vec2, Watch, World, math, registry};
use tickscope_testkit::{Run, assert_deterministic, fixture_setup};

const PHYSICS: [&str; 3] = ["Kinematic", "Rapier2d", "Rapier3d"];
const WALK: &str = r#"[("pathing.follow", ()), ("steering.avoid", ())]"#;
/// Two rooms with a door, and a cell with none.
const ROOMS: &str = r####"Rows(rows: [
    "......#......#..",
    "......#......#..",
    "......#......###",
    "................",
    "......#.........",
    "......#.........",
])"####;

fn rooms(physics: &str, kinds: &str, agents: &str) -> Run {
    let text = format!(
        "(ticks: 900, physics: {physics}, level: {ROOMS}, kinds: {{{kinds}}}, agents: [{agents}])"
    );
    Run::text(&registry(), &text)
}

/// The statuses in order, each once for each time that it was entered.
fn statuses(run: &Run, name: &str) -> Vec<&'static str> {
    let word = |status| match status {
        None => "none",
        Some(MoveStatus::Arrived) => "arrived",
        Some(MoveStatus::OnItsWay { .. }) => "on its way",
        Some(MoveStatus::HeldUp { .. }) => "held up",
        Some(_) => "no route",
    };
    let mut words: Vec<_> = run.history(name).iter().map(|(it, _)| word(it.move_status)).collect();
    words.dedup();
    words
}

#[test]
fn an_agent_strafes_and_one_that_cannot_move_turns_at_its_rate() {
    for physics in PHYSICS {
        let kinds = format!(
            r#""walker": (stack: {WALK}), "turret": (body: Disc(max_speed: 0, turn_rate_deg: 60))"#
        );
        let agents = |face| {
            format!(
                r#"(name: "w", kind: "walker", at: (1, 1), goal: (11, 5), {face}),
                (name: "t", kind: "turret", at: (1, 5), heading_deg: 170, face_deg: -130)"#
            )
        };
        let (run, plain) =
            (rooms(physics, &kinds, &agents("face_deg: 180")), rooms(physics, &kinds, &agents("")));
        assert_eq!(run.path("w"), plain.path("w"), "facing changes no route");
        assert!(run.history("w")[1..].iter().all(|(it, _)| it.forward().x == -1.0));
        let degrees = |tick: usize| run.history("t")[tick].0.heading.to_degrees().round();
        assert_eq!(
            [0, 30, 60, 800].map(degrees),
            [170.0, -160.0, -130.0, -130.0],
            "the short way round"
        );
        assert_deterministic(&registry(), run.setup());
    }
}

#[test]
fn where_an_agent_faces_does_not_steer_a_wanderer_or_wheel_its_formation() {
    let run = |body: &str, face: &str| {
        let text = format!(
            r#"(kinds: {{"leader": (body: Disc(max_speed: 1, {body}), stack: [("steering.wander", ())]), "escort": (stack: [("steering.formation", ())])}},
            agents: [(name: "l", kind: "leader", at: (0, 0), {face}), (name: "e", kind: "escort", at: (-2, 2), target: "l")])"#
        );
        Run::text(&registry(), &text).path("e")
    };
    assert_eq!(run("", "face_deg: 120"), run("", ""));
    assert_eq!(run("turn_rate_deg: 5", ""), run("", ""));
}

#[test]
fn every_mover_but_the_classics_keeps_to_the_pace() {
    let mut tried = BTreeSet::new();
    let gallery = tickscope_fixtures::all().iter().map(|it| fixture_setup(&registry(), it.path));
    let lone = |layer: &str| {
        let text = format!(
            r#"(level: {ROOMS}, kinds: {{"a": (stack: [("script.cruise", ()), ("{layer}", ())]), "b": ()}},
            agents: [(name: "b", kind: "b", at: (4, 2.5)), (kind: "b", at: (9, 2.5)), (kind: "a", at: (2, 2), target: "b", count: 3, scatter: 1)],
            commands: [(tick: 0, input: (stick: (1, 0)))])"#
        );
        tickscope_testkit::setup(&registry(), &text)
    };
    let registry = registry();
    let behaviours = || {
        let all = registry.definitions().filter(|it| it.role == Role::Behaviour);
        all.map(|it| it.name)
            .filter(|name| !name.contains("classic") && !name.starts_with("decide"))
    };
    let alone = behaviours().filter(|it| !it.starts_with("soccer") && !it.starts_with("driving"));
    for setup in gallery.chain(alone.map(|name| lone(&name))) {
        tried.extend(check_pace(setup));
    }
    assert_eq!(
        behaviours().filter(|name| !tried.contains(name.as_str())).collect::<Vec<_>>(),
        [""; 0]
    );
}

/// Gives every agent a quarter of its top speed as its pace, and gives the layers that kept to it.
fn check_pace(setup: Setup) -> Vec<String> {
    let is_bound = |kind: &tickscope::Kind| {
        !kind.stack.is_empty() && kind.stack.iter().all(|layer| !layer.name.contains("classic"))
    };
    let kinds = setup.kinds.clone();
    let mut world = World::new(&registry(), setup).unwrap();
    let mut bound = world.frame().agents.clone();
    bound.retain(|agent| is_bound(&kinds[&agent.kind]) && agent.speed() == 0.0);
    bound.truncate(40);
    let pace = |agent: &tickscope::Agent| agent.body.max_speed() / 4.0;
    for agent in &bound {
        world
            .apply(Command::set(&format!("agents/{}/pace", agent.name), pace(agent)).unwrap())
            .unwrap();
    }
    for _ in 0..if bound.is_empty() { 0 } else { 300 } {
        let tick = world.step(&Watch::NONE);
        for (agent, intent) in bound.iter().filter_map(|it| tick.named(&it.name)) {
            // A car asks for pedals, so it is judged by its speed.
            let (speed, slack) = match agent.body.car() {
                Some(_) => (agent.speed(), 1.05),
                None => (intent.motion.velocity().unwrap_or_default().length(), 1.001),
            };
            let most = agent.pace.unwrap() * slack;
            assert!(
                speed <= most,
                "{}: {} at {speed}, {:?}",
                world.setup().name,
                agent.name,
                kinds[&agent.kind].stack
            );
        }
    }
    bound
        .iter()
        .flat_map(|agent| &kinds[&agent.kind].stack)
        .map(|layer| layer.name.clone())
        .collect()
}

#[test]
fn a_file_at_a_slow_pace_is_not_taken_for_a_crowd_that_has_arrived() {
    let agents = [1.0, 2.1, 3.2]
        .map(|x| format!(r#"(kind: "w", at: ({x}, 2.5), goal: (11, 2.5), pace: 0.7),"#));
    let run = rooms(
        "Rapier2d",
        &format!(r#""w": (body: Disc(radius: 0.45, max_speed: 6), stack: {WALK})"#),
        &agents.concat(),
    );
    for name in ["w-1", "w-2", "w-3"] {
        let history = run.history(name);
        let mut far_off = history.iter().skip(30).filter(|(it, _)| it.at().x < 8.0);
        assert!(far_off.all(|(it, _)| it.speed() > 0.1), "{name} stopped on the way");
        assert!(run.agent(name).at().x > 9.0);
    }
}

#[test]
fn the_move_status_tells_how_each_walk_went() {
    for physics in PHYSICS {
        let walk = |stack: &str, goal: &str| {
            let kinds = format!(
                r#""w": (body: Disc(radius: 0.4, max_accel: 6), stack: {stack}), "post": ()"#
            );
            let agents = format!(
                r#"(name: "w", kind: "w", at: (1, 5), {goal}), (name: "post", kind: "post", at: (11, 0.5))"#
            );
            rooms(physics, &kinds, &agents)
        };
        let (arrive, flee) =
            (r#"[("steering.arrive", ())]"#, r#"[("steering.flee", (radius: 30))]"#);
        for (stack, goal, expected) in [
            (WALK, "goal: (11, 5)", &["none", "on its way", "arrived"][..]),
            (WALK, r#"target: "post""#, &["none", "on its way", "arrived"]),
            (WALK, "goal: (15, 5)", &["none", "no route"]),
            (WALK, "", &["none"]),
            (arrive, "goal: (11, 5)", &["none", "on its way", "held up"]),
            (r#"[("pathing.classic", ())]"#, "goal: (4, 1)", &["none", "on its way", "arrived"]),
            (flee, r#"target: "post""#, &["none"]),
        ] {
            let found = statuses(&walk(stack, goal), "w");
            assert_eq!(
                found[..expected.len().min(found.len())],
                *expected,
                "{physics} {stack} {goal}"
            );
            assert!(
                stack.contains("classic") || found.len() == expected.len(),
                "{physics} {found:?}"
            );
        }
        let run = walk(WALK, "goal: (11, 5)");
        let walked: f32 = run.path("w").windows(2).map(|step| step[0].distance(step[1])).sum();
        let to_go = run.history("w")[1].0.move_status.and_then(MoveStatus::to_go).unwrap();
        assert!(to_go > 10.5 && (to_go - walked).abs() < 0.3, "{to_go} along a route of {walked}");
    }
}

#[test]
fn someone_who_fills_the_door_holds_a_walker_up() {
    let kinds = format!(
        r#""w": (body: Disc(radius: 0.4), stack: {WALK}), "post": (body: Disc(max_speed: 0))"#
    );
    let run = rooms(
        "Kinematic",
        &kinds,
        r#"(name: "w", kind: "w", at: (1, 2.5), goal: (11, 2.5)), (kind: "post", at: (6.5, 2.5))"#,
    );
    let late = &run.history("w")[300..];
    let held = late
        .iter()
        .filter(|(it, _)| matches!(it.move_status, Some(MoveStatus::HeldUp { to_go: 4.0.. })));
    assert!(run.agent("w").at().x < 6.5 && held.count() > late.len() * 8 / 10);
}

#[test]
fn things_that_are_not_solid_change_nobodys_path() {
    for (seed, physics) in (0..9).zip(PHYSICS.into_iter().cycle()) {
        let mut rng = Rng::new(seed, "test");
        let mut place = |x: f32| Vec2::new(x, 3.0) + rng.in_circle(2.0);
        let walkers: String = [(3.0, 10.0), (10.0, 3.0), (3.0, 10.0), (10.0, 3.0)]
            .map(|(from, to)| {
                let (at, goal) = (place(from), place(to));
                format!(r#"(kind: "w", at: ({}, {}), goal: ({}, {})),"#, at.x, at.y, goal.x, goal.y)
            })
            .concat();
        let kinds = format!(
            r#""w": (body: Disc(radius: 0.3), stack: {WALK}), "coin": (body: Disc(radius: 0.1, solid: false)),
            "ghost": (body: Disc(radius: 0.45, solid: false), stack: [("script.cruise", ())])"#
        );
        let things = r#"(kind: "coin", at: (6.5, 2.5), count: 60, scatter: 3), (name: "ghost", kind: "ghost", at: (1, 2.5))"#;
        let (plain, littered) =
            (rooms(physics, &kinds, &walkers), rooms(physics, &kinds, &(walkers + things)));
        for name in ["w-1", "w-2", "w-3", "w-4"] {
            assert!(plain.path(name) == littered.path(name), "{physics} {seed} {name}");
        }
        assert_eq!(littered.path("coin-1")[0], littered.agent("coin-1").at());
        let ghost = littered.agent("ghost");
        assert!(ghost.at().distance(Vec2::new(15.55, 2.5)) < 0.01, "only a wall stops it");
        assert_eq!(math::angle_of(ghost.forward()), 0.0);
    }
}
