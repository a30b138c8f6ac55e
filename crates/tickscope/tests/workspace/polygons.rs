//! Levels of polygons, and tiles off the origin, with every behaviour and physics.

use rayon::prelude::*;
use tickscope::nav::shortest_line;
use tickscope::scenario::{
    Folder, LevelOptions, Scenario, load_level, load_line_queries, write_scenario,
};
use tickscope::{Grid, Level, PhysicsKind, Polygons, Setup, Vec2, Watch, World, registry};
use tickscope_sweep::Headless;
use tickscope_testkit::{Run, assert_deterministic, fixture_setup, shared};

/// A room with a slanted north side, a round pillar and a thin fence.
const ROOM: &str =
    "Polygons(floors: [[(-10, -5), (10, -5), (10, 3), (-10, 8)]], walls: [[(4, -5), (4, 1)],
    [(0, 1), (-0.7, 0.7), (-1, 0), (-0.7, -0.7), (0, -1), (0.7, -0.7), (1, 0), (0.7, 0.7)]])";

#[test]
#[ignore = "needs the shared data"]
fn lines_on_the_benchmark_meshes_have_their_published_lengths() {
    for (mesh, queries) in [("arena", "arena"), ("aurora-merged", "aurora")] {
        let level =
            load_level(shared(&format!("meshes/{mesh}.mesh")), &LevelOptions::default()).unwrap();
        for query in load_line_queries(shared(&format!("meshes/{queries}.anyangle.scen"))).unwrap()
        {
            let line = shortest_line(&level, query.start, query.goal).unwrap();
            let length: f32 = line.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
            assert!(
                (f64::from(length) / query.length - 1.0).abs() < 1e-4,
                "{length} for {query:?}"
            );
        }
    }
}

/// The same walls as polygons.
fn as_polygons(level: &Level) -> Option<Level> {
    let floors = match level.grid() {
        Some(grid) => (1..=9).flat_map(|cost| grid.rects_of(cost)).collect(),
        None => vec![level.bounds().filter(|_| level.has_walls() && level.polygons().is_none())?],
    };
    Some(
        Polygons::new(floors.iter().map(|it| it.corners().into()).collect(), Vec::new())
            .unwrap()
            .into(),
    )
}

#[test]
#[ignore = "runs every fixture to its end"]
fn every_walled_fixture_meets_its_expectations_on_polygons_or_is_a_classic_that_needs_tiles() {
    let check = |fixture: &tickscope_fixtures::Fixture| {
        let loaded =
            Scenario::parse(fixture.text, fixture.path, &tickscope_fixtures::file, &registry());
        let setup = loaded.unwrap().into_setup();
        let level = as_polygons(&setup.level)?;
        let cause = match World::new(&registry(), setup.with_level(level)) {
            Err(error) if error.message().contains("`pathing.classic` searches tiles") => None,
            Err(error) => Some(error.to_string()),
            Ok(world) => {
                let summary = Headless::new(world, Watch::NONE).unwrap().finish().unwrap();
                let unmet =
                    summary.verdicts.iter().filter(|it| !it.passed()).map(ToString::to_string);
                summary.failures.iter().cloned().chain(unmet).next()
            }
        };
        Some(format!("{}: {}", fixture.path, cause?))
    };
    let failures: Vec<_> = tickscope_fixtures::all().par_iter().filter_map(check).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn the_tile_classic_is_refused_on_polygons_with_the_reason() {
    let text = format!(
        r#"(level: {ROOM}, kinds: {{"grunt": (stack: [("pathing.classic", ())])}}, agents: [])"#
    );
    let error = Scenario::parse(&text, "s.ron", &Folder::default(), &registry()).unwrap_err();
    assert!(error.message().contains("has none; use `pathing.follow`"), "{error}");
}

#[test]
fn no_physics_lets_a_body_into_a_slanted_wall_a_pillar_or_a_fence() {
    for physics in ["Kinematic", "Rapier2d", "Rapier3d"] {
        let text = format!(
            r#"(physics: {physics}, ticks: 600, level: {ROOM}, kinds: {{"ram": (body: Disc(radius: 0.3, max_speed: 12),
            stack: [("script.waypoints", (points: [(20, -3), (-20, 30), (0, 0)], within: 19))])}}, agents: [(kind: "ram", at: (-5, 0), count: 12, scatter: 4)])"#
        );
        let run = Run::text(&registry(), &text);
        for tick in run.ticks() {
            for agent in &tick.frame.agents {
                let wall = tick.frame.level.nearest_wall(agent.at(), 0.8 * agent.radius());
                assert_eq!(wall, None, "{physics}: {} on tick {}", agent.name, tick.frame.tick);
            }
        }
        assert_deterministic(&registry(), run.setup());
    }
}

#[test]
fn a_body_slides_along_a_slanted_wall_and_past_a_flush_door_without_catching() {
    for physics in ["Kinematic", "Rapier2d", "Rapier3d"] {
        let text = format!(
            r#"(physics: {physics}, ticks: 200, level: Polygons(floors: [[(0, 0), (40, 10), (40, 20), (0, 20)], [(8, 2), (12, 3), (12, -3), (8, -3)]]),
            regions: {{"door": (is: Door, shut: true, polygon: [(8, 2), (12, 3), (12, 2), (8, 1)])}},
            kinds: {{"ram": (body: Disc(radius: 0.5, max_speed: 5), stack: [("script.waypoints", (points: [(1000, 0)]))])}}, agents: [(name: "ram", kind: "ram", at: (2, 1.02))])"#
        );
        let path = Run::text(&registry(), &text).path("ram");
        let steps = path[20..].windows(2).map(|step| step[0].distance(step[1]) * 60.0);
        let slowest = steps.fold(f32::MAX, f32::min);
        assert!(slowest > 4.6 && path[199].x > 17.0, "{physics}: {slowest}, {}", path[199]);
    }
}

#[test]
fn a_car_is_stopped_by_a_polygon_wall() {
    let mut setup = fixture_setup(&registry(), "driving/derby.ron");
    (setup.ticks, setup.level) = (900, as_polygons(&setup.level).unwrap().into());
    assert_eq!(setup.physics, PhysicsKind::Rapier3d);
    let run = Run::new(&registry(), setup);
    let gaps = run.ticks().iter().flat_map(|tick| {
        tick.frame.agents.iter().filter_map(|car| tick.frame.level.nearest_wall(car.at(), 5.0))
    });
    let least = gaps.map(|wall| wall.distance).fold(f32::MAX, f32::min);
    assert!((0.5..5.0).contains(&least), "{least}");
}

#[test]
fn painting_adds_an_obstacle_and_erasing_takes_it_away() {
    let text = format!(
        r#"(ticks: 600, level: {ROOM}, kinds: {{"unit": (body: Disc(radius: 0.4), stack: [("pathing.follow", ())])}},
        agents: [(name: "ann", kind: "unit", at: (-8, -3.5), goal: (2, -3.5))],
        commands: [(tick: 1, paint: (tiles: [(-4, -4), (-4, -5)])), (tick: 500, paint: (tiles: [(-4, -4), (-4, -5)], cost: 1))])"#
    );
    let run = Run::text(&registry(), &text);
    assert!(run.path("ann").iter().any(|at| at.y > -2.6) && run.agent("ann").at().x > 1.99);
    assert_eq!(run.end().level, run.setup().level);
}

#[test]
fn a_scene_of_tiles_runs_alike_wherever_its_origin_is() {
    let shift = Vec2::new(-64.0, 32.0);
    for name in
        ["pathing/follow", "pathing/corner-cured", "steering/busy-door", "pathing/unreachable"]
    {
        let here = fixture_setup(&registry(), &format!("{name}.ron"));
        let grid: Grid = here.level.grid().unwrap().clone().with_origin(shift).unwrap();
        let mut there: Setup = here.clone().with_level(Level::from(grid));
        there.commands.retain(|due| matches!(due.command, tickscope::Command::Paint { .. }));
        let mut here = here;
        here.commands.clone_from(&there.commands);
        for scene in [&mut here, &mut there] {
            scene.agents.iter_mut().for_each(|agent| agent.overrides.clear());
            scene
                .kinds
                .values_mut()
                .for_each(|kind| kind.stack.retain(|it| it.name != "script.waypoints"));
        }
        for agent in &mut there.agents {
            (agent.at, agent.goal) = (agent.at + shift, agent.goal.map(|goal| goal + shift));
        }
        let folder = tempfile::tempdir().unwrap();
        write_scenario(&there, folder.path().join("there.ron")).unwrap();
        let [here, there] =
            [Run::new(&registry(), here), Run::file(&registry(), folder.path().join("there.ron"))];
        for (one, other) in here.end().agents.iter().zip(&there.end().agents) {
            assert!((one.at() + shift).distance(other.at()) < 0.5, "{name}: {}", one.name);
        }
    }
}

#[test]
fn an_agent_that_starts_on_an_edge_or_a_corner_walks_off_it() {
    for physics in ["Kinematic", "Rapier2d", "Rapier3d"] {
        for at in [
            "(-10, 0)",
            "(10, -5)",
            "(10, 3)",
            "(0, 5.5)",
            "(2, 5.0004)",
            "(1, 0)",
            "(-0.35, 0.85)",
        ] {
            let text = format!(
                r#"(physics: {physics}, ticks: 700, level: {ROOM}, kinds: {{"unit": (body: Disc(radius: 0.4), stack: [("pathing.follow", ())])}},
                agents: [(name: "ann", kind: "unit", at: {at}, goal: (-5, -3))])"#
            );
            let end = Run::text(&registry(), &text).agent("ann").at();
            assert!(end.distance(Vec2::new(-5.0, -3.0)) < 0.05, "{physics} from {at}: {end}");
        }
    }
}

#[test]
fn far_from_the_origin_a_walker_does_not_freeze_at_any_distance_from_a_wall() {
    for step in 0..24 {
        let text = format!(
            r#"(ticks: 300, level: Rows(origin: (2000, -2000), rows: ["......", "......", ".###..", "......", "......"]),
            kinds: {{"unit": (body: Disc(radius: 0.4), stack: [("pathing.follow", ())])}},
            agents: [(name: "ann", kind: "unit", at: (2001.8215, {}), goal: (2002.3, -1999))])"#,
            -1996.5815 + f64::from(step) * 1e-4
        );
        assert!(Run::text(&registry(), &text).agent("ann").at().y < -1998.9, "step {step}");
    }
}

#[test]
fn a_long_route_over_costly_ground_among_pillars_is_not_planned_on_every_tick() {
    let mut rng = tickscope::Rng::new(1, "pillars");
    let pillar = |_| {
        let middle = Vec2::new(rng.range(8.0, 192.0), rng.range(0.0, 40.0));
        Vec::from_iter(
            (0..16)
                .map(|step| {
                    middle + tickscope::math::direction(step as f32 * std::f32::consts::FRAC_PI_8)
                })
                .map(|it| (it.x, it.y)),
        )
    };
    let walls = Vec::from_iter((0..300).map(pillar));
    let text = format!(
        r#"(ticks: 300, level: Polygons(floors: [[(0, 0), (200, 0), (200, 40), (0, 40)]], walls: {walls:?}),
        regions: {{"river": (cost: 3, polygon: [(150, 0), (154, 0), (154, 40), (150, 40)])}},
        kinds: {{"unit": (body: Disc(radius: 0.4), stack: [("pathing.follow", ())])}}, agents: [(kind: "unit", at: (2, 20), goal: (198, 21))])"#
    );
    let run = Run::text(&registry(), &text);
    assert!(run.events("planned the next stretch").len() <= 1 && run.end().agents[0].at().x > 15.0);
}
