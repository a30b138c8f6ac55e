use crate::registry;
use crate::walk::{Walk, body, free_place, level, maze, rows, walker};
use tickscope_core::{
    AgentSpec, Command, Disc, Edges, Grid, IVec2, Kind, LayerSpec, PhysicsKind, Rng, Scheduled,
    Setup, Terrain, Vec2, Watch, World,
};
use tickscope_testkit::{Run, shared};

fn set(setup: &mut Setup, tick: u64, path: &str, to: Vec2) {
    let command = Command::set(path, to.to_array().to_vec()).unwrap();
    setup.commands.push(Scheduled { tick, command });
}

/// Makes the walker chase `hero`, who is smaller and has this stack.
fn chase(setup: &mut Setup, at: Vec2, stack: Vec<LayerSpec>) {
    let body = tickscope_core::Body::disc(0.2, 1.0);
    setup.kinds.insert("hero".into(), Kind::new(body, stack));
    setup.agents.push(AgentSpec::new("hero", at).named("hero"));
    (setup.agents[0].goal, setup.agents[0].target) = (None, Some("hero".into()));
}

#[test]
fn it_goes_straight_on_open_wrapped_and_endless_ground() {
    let open = |edges| Terrain::Open { size: Vec2::splat(20.0), edges };
    let tiles = Terrain::Grid(Grid::from_fn(IVec2::splat(20), 1.0, |_| 3).unwrap());
    let (from, goal) = (Vec2::new(2.0, 3.0), Vec2::new(18.0, 15.0));
    for (terrain, shortest) in [
        (Terrain::Plane, 20.0),
        (open(Edges::Walls), 20.0),
        (tiles, 20.0),
        (open(Edges::Wrap), Vec2::new(4.0, 8.0).length()),
    ] {
        let walk = Walk::of(walker(&level(terrain), body(0.4), from, goal));
        walk.assert_ends_cleanly_at(goal, 0.01);
        assert!((walk.seconds() - shortest / 3.0).abs() < 0.2, "{}", walk.seconds());
    }
}

#[test]
fn its_route_round_a_wall_is_within_two_percent_of_a_taut_string() {
    let level = rows(&[&["............."; 3][..], &["......#......"; 6][..]].concat(), 1.0);
    let walk = Walk::of(walker(&level, body(0.3), Vec2::new(2.0, 1.0), Vec2::new(11.0, 1.0)));
    // Two tangents of 6.396, two arcs of 0.283 and the top of the wall.
    assert!((14.35..14.35 * 1.02).contains(&walk.length()), "{}", walk.length());
}

#[test]
fn it_goes_round_costly_floor_only_where_that_is_cheaper() {
    let enters = |mud: &str| {
        let level = rows(&[&["........."][..], &[mud; 4][..]].concat(), 1.0);
        let walk = Walk::of(walker(&level, body(0.3), Vec2::new(0.5, 0.5), Vec2::new(8.5, 0.5)));
        walk.assert_ends_cleanly_at(Vec2::new(8.5, 0.5), 0.01);
        let grid = level.grid().unwrap();
        walk.path.iter().any(|&at| grid.cost(grid.tile_at(at)) > 1)
    };
    assert!(enters("....2...."));
    assert!(!enters("...333..."));
}

#[test]
fn a_goal_out_of_reach_is_named_and_it_rests_as_near_as_it_can() {
    let level =
        rows(&["......###", "......#.#", "......###", "...#.....", "...#..###", "...#..###"], 1.0);
    for (radius, goal, rest, reason) in [
        (0.45, (7.3, 4.5), (5.55, 4.5), "the goal is walled in"),
        (0.45, (3.8, 0.7), (4.45, 0.7), "the goal is inside a wall"),
        (0.45, (4.7, -3.0), (4.7, 0.45), "the goal is off the map"),
        (0.45, (900_000.0, 2.5), (8.55, 2.5), "the goal is off the map"),
        (0.45, (4.1, 0.1), (4.45, 0.45), "the goal is too close to a wall"),
        (0.6, (8.5, 2.5), (5.67, 2.5), "the way to the goal is too narrow"),
    ] {
        let walk = Walk::of(walker(&level, body(radius), Vec2::ONE, goal.into()));
        walk.assert_ends_cleanly_at(rest.into(), radius * 0.3);
        assert_eq!(walk.reason, reason);
    }
}

#[test]
fn on_walled_open_ground_it_stops_short_of_the_edge() {
    let level = level(Terrain::Open { size: Vec2::splat(10.0), edges: Edges::Walls });
    let walk = Walk::of(walker(&level, body(0.4), Vec2::ONE, Vec2::new(15.0, 6.0)));
    walk.assert_ends_cleanly_at(Vec2::new(9.6, 6.0), 0.1);
    assert_eq!(walk.reason, "the goal is off the map");
}

#[test]
fn it_replans_when_a_wall_is_painted_or_taken_away() {
    let level = rows(&[".........", ".#######.", ".#######.", "........."], 1.0);
    let goal = Vec2::new(8.5, 1.5);
    let mut setup = walker(&level, body(0.45), Vec2::splat(0.5), goal);
    let mut paint = |tick, tile: (i32, i32), cost| {
        let command = Command::Paint { tiles: vec![tile.into()], cost };
        setup.commands.push(Scheduled { tick, command });
    };
    paint(60, (6, 0), Grid::WALL);
    paint(200, (6, 3), Grid::WALL);
    paint(600, (6, 3), Grid::FLOOR);
    let walk = Walk::of(setup);
    assert!(walk.path[599].distance(Vec2::new(5.5, 0.5)) < 0.1, "{}", walk.path[599]);
    walk.assert_ends_cleanly_at(goal, 0.01);
}

#[test]
fn it_recovers_from_being_shoved_or_carried_off_its_route() {
    for seed in 0..30 {
        let mut rng = Rng::new(seed, "shoves");
        let level = maze(&mut rng, 5, 1, 1.0);
        let [from, elsewhere, goal] = [(); 3].map(|()| free_place(&mut rng, &level, 0.45));
        let mut setup = walker(&level, body(0.45), from, goal);
        for shove in 1..20 {
            set(&mut setup, shove * 15, "agents/walker/velocity", rng.direction() * 3.0);
        }
        set(&mut setup, 200, "agents/walker/at", elsewhere);
        let walk = Walk::of(setup);
        assert!(walk.end().distance(goal) < 0.01, "seed {seed}: {} {}", walk.reason, walk.end());
    }
}

#[test]
fn it_catches_a_target_that_moves_and_stops_beside_it_without_pushing() {
    for seed in 0..30 {
        let mut rng = Rng::new(seed, "hunt");
        let level = maze(&mut rng, 5, 1, 1.0);
        let from = free_place(&mut rng, &level, 0.45);
        let [first, last] = [(); 2].map(|()| free_place(&mut rng, &level, 0.2));
        let mut setup = walker(&level, body(0.45), from, from);
        (setup.physics, setup.ticks) = (PhysicsKind::Kinematic, 4000);
        chase(&mut setup, first, vec![LayerSpec::new("pathing.follow")]);
        setup.agents[1].goal = Some(last);
        let run = Run::new(&registry(), setup);
        assert!(run.agent("hero").at().distance(last) < 0.01);
        assert!(
            run.distance("walker", "hero") < 0.66,
            "{seed}: {}",
            run.distance("walker", "hero")
        );
        assert_eq!(run.agent("walker").speed(), 0.0);
        assert!(run.modes("walker", "pathing.follow").len() < 8, "seed {seed} flickers");
    }

    let mut setup = walker(&rows(&["......"; 3], 1.0), body(0.45), Vec2::ONE, Vec2::ONE);
    chase(&mut setup, Vec2::new(5.0, 0.25), Vec::new());
    let run = Run::new(&registry(), setup);
    assert!((run.distance("walker", "hero") - 0.65).abs() < 0.01);
    assert!(run.agent("hero").at().distance(Vec2::new(5.0, 0.25)) < 0.001);
}

#[test]
fn behind_a_slower_target_it_keeps_a_steady_pace() {
    for max_accel in [None, Some(10.0)] {
        let body = Disc::new(0.4, 3.0, max_accel);
        let mut setup = walker(&level(Terrain::Plane), body, Vec2::ZERO, Vec2::ZERO);
        chase(&mut setup, Vec2::new(3.0, 0.0), vec![LayerSpec::new("script.cruise")]);
        let run = Run::new(&registry(), setup);
        assert!(run.history("walker")[200..].iter().all(|(me, _)| (me.speed() - 1.0).abs() < 0.02));
    }
}

#[test]
fn a_crowd_takes_turns_to_search_and_all_arrive_with_or_without_a_flow_field() {
    let level = maze(&mut Rng::new(0, "crowd"), 5, 1, 1.0);
    let goal = Vec2::splat(9.5);
    for crowd in [2, 1000] {
        let mut setup = walker(&level, body(0.3), Vec2::splat(1.5), goal);
        setup.physics = PhysicsKind::Kinematic;
        (setup.agents[0].count, setup.agents[0].scatter) = (90, 5.0);
        setup.set("kinds/walker/pathing.follow/crowd", crowd.into()).unwrap();
        setup.set("kinds/walker/pathing.follow/tiles_per_tick", 1.into()).unwrap();
        setup.set("kinds/walker/pathing.follow/longest_wait", 0.5.into()).unwrap();
        let mut world = World::new(&registry(), setup).unwrap();
        let starts = world.frame().agents.clone();
        for tick in 1..=1800 {
            let searches = world.step(&Watch::NONE).decisions.events.len();
            assert!(searches <= 4, "{searches} searches on one tick");
            let mut pairs = world.frame().agents.iter().zip(&starts);
            assert!(tick != 33 || pairs.all(|(now, start)| now.at() != start.at()));
        }
        assert!(world.frame().agents.iter().all(|agent| agent.at().distance(goal) < 0.01));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_body_that_only_just_fits_arrives_and_one_that_does_not_stays_put() {
    let mut setup = Run::file(&registry(), shared("scenarios/tight-corner.ron")).setup().clone();
    Walk::of(setup.clone()).assert_ends_cleanly_at(Vec2::new(4.5, 1.5), 0.01);

    setup.set("kinds/walker/body/radius", 0.51.into()).unwrap();
    let run = Run::new(&registry(), setup);
    assert!(run.path("walker").iter().all(|at| at.distance(Vec2::new(1.5, 3.5)) < 0.02));
    assert_eq!(run.reasons("walker", "pathing.follow"), ["its body does not fit here"]);
}
