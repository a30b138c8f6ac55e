//! The figures of `docs/pathing.md`. `--nocapture` prints them.

use crate::walk::{ROUNDING, Walk, body, free_place, level, maze, walker};
use std::sync::Arc;
use tickscope_core::{Disc, Grid, IVec2, Level, PhysicsKind, Rng, Terrain, Vec2};
use tickscope_nav::JumpMap;
use tickscope_scenario::{LevelOptions, PathQuery, load_level, load_queries};
use tickscope_testkit::{shared, turned};

/// A top speed, an acceleration and a tick rate.
const OTHER_BODIES: [(f32, Option<f32>, f64); 5] = [
    (3.0, Some(2.0), 60.0),
    (8.0, Some(10.0), 30.0),
    (4.0, Some(30.0), 10.0),
    (3.0, Some(8.0), 240.0),
    (6.0, None, 60.0),
];

/// Walks between random places of random mazes, which are never wider than the body needs.
/// Returns the least gap between the body and a wall.
fn walk_mazes(body: Disc, cell: f32, tick_rate: f64, seeds: u64) -> f32 {
    let width = (2.0 * body.radius / cell).ceil() as i32;
    let (mut gap, mut slowest, mut length, mut seconds) = (f32::MAX, f32::MAX, 0.0, 0.0);
    for seed in 0..seeds {
        let mut rng = Rng::new(seed, "maze");
        let level = maze(&mut rng, 7, width, cell);
        let [from, goal] = [(); 2].map(|()| free_place(&mut rng, &level, body.radius * 1.002));
        let mut setup = walker(&level, body, from, goal);
        setup.tick_rate = tick_rate;
        let walk = Walk::of(setup);
        walk.assert_ends_cleanly_at(goal, 0.01);
        assert!(walk.slowest_second() > body.radius / 2.0, "seed {seed} stalled: {body:?}");
        (gap, slowest) = (gap.min(walk.gap), slowest.min(walk.slowest_second()));
        (length, seconds) = (length + walk.length(), seconds + walk.seconds());
    }
    let speed = length / seconds;
    println!(
        "{body:?} at {tick_rate}: gap {gap:.4}, slowest second {slowest:.2}, speed {speed:.2}"
    );
    gap
}

#[test]
fn it_gets_through_one_tile_mazes_without_touching_a_wall_or_stalling() {
    for radius in [0.3, 0.45, 0.49] {
        assert!(walk_mazes(body(radius), 1.0, 60.0, 10) > 0.0);
    }
}

#[test]
#[ignore = "many long runs"]
fn it_gets_through_hundreds_of_mazes_at_any_acceleration_and_tick_rate() {
    for radius in [0.3, 0.45, 0.49] {
        assert!(walk_mazes(body(radius), 1.0, 60.0, 200) > 0.0);
        for (max_speed, max_accel, tick_rate) in OTHER_BODIES {
            walk_mazes(Disc::new(radius, max_speed, max_accel), 1.0, tick_rate, 20);
        }
    }
}

/// The same mazes as polygons, turned and moved. Returns the least gap, and the time against that on tiles.
fn walk_turned_mazes(body: Disc, tick_rate: f64, seeds: u64) -> (f32, f32) {
    let (mut gap, mut seconds) = (f32::MAX, [0.0; 2]);
    for seed in 0..seeds {
        let mut rng = Rng::new(seed, "maze");
        let level = maze(&mut rng, 7, 1, 1.0);
        let [from, goal] = [(); 2].map(|()| free_place(&mut rng, &level, body.radius * 1.002));
        let mut on_tiles = walker(&level, body, from, goal);
        on_tiles.tick_rate = tick_rate;
        on_tiles.physics = [PhysicsKind::Rapier2d, PhysicsKind::Kinematic][seed as usize % 2];
        let setup = turned(on_tiles.clone(), seed);
        let (goal, walk) = (setup.agents[0].goal.unwrap(), Walk::of(setup));
        assert!(walk.end().distance(goal) < 0.01, "seed {seed}, {body:?}: {}", walk.reason);
        assert!(walk.slowest_second() > body.radius / 2.0, "seed {seed} stalled: {body:?}");
        gap = gap.min(walk.gap);
        seconds = [seconds[0] + walk.seconds(), seconds[1] + Walk::of(on_tiles).seconds()];
    }
    println!(
        "turned, {body:?} at {tick_rate}: gap {gap:.4}, {:.3} of the time on tiles",
        seconds[0] / seconds[1]
    );
    (gap, seconds[0] / seconds[1])
}

#[test]
fn it_does_as_well_in_mazes_of_polygons_at_odd_angles() {
    for radius in [0.3, 0.48] {
        let (gap, time) = walk_turned_mazes(body(radius), 60.0, 10);
        assert!(gap > 0.0 && time < 1.03, "{radius}: {gap}, {time}");
    }
}

#[test]
#[ignore = "many long runs"]
fn so_it_does_in_hundreds_of_those_at_any_acceleration_and_tick_rate() {
    for radius in [0.3, 0.45, 0.48] {
        let (gap, time) = walk_turned_mazes(body(radius), 60.0, 200);
        assert!(gap > 0.0 && time < 1.03, "{radius}: {gap}, {time}");
        for (max_speed, max_accel, tick_rate) in OTHER_BODIES {
            let (gap, time) =
                walk_turned_mazes(Disc::new(radius, max_speed, max_accel), tick_rate, 20);
            assert!(gap > -1e-4 && time < 1.05, "{radius}: {gap}, {time}");
        }
    }
}

#[test]
fn wide_bodies_and_other_tile_sizes_get_through_too() {
    walk_mazes(body(0.5), 1.0, 60.0, 4);
    walk_mazes(body(0.95), 1.0, 60.0, 4);
    walk_mazes(body(0.36), 0.25, 60.0, 4);
    walk_mazes(Disc::new(15.0, 120.0, Some(600.0)), 32.0, 60.0, 4);
}

#[test]
fn bodies_of_any_size_come_to_rest_among_clutter_without_touching_it() {
    let mut arrivals = 0;
    for seed in 0..300 {
        let mut rng = Rng::new(seed, "clutter");
        let (radius, dearest) = (rng.range(0.1, 1.5), 1 + 8 * rng.below(2));
        let walls = 0.1 / radius.max(0.4);
        let cost = |_| if rng.chance(walls) { Grid::WALL } else { 1 + rng.below(dearest) as u8 };
        let level = level(Terrain::Grid(Grid::from_fn(IVec2::splat(20), 1.0, cost).unwrap()));
        let from = free_place(&mut rng, &level, radius * 1.002);
        let goal = free_place(&mut rng, &level, radius * 1.002);
        let walk = Walk::of(walker(&level, body(radius), from, goal));
        let arrived = walk.end().distance(goal) < 0.01;
        assert_eq!(arrived, walk.reason == "arrived", "seed {seed}: {}", walk.reason);
        let excuses = ["arrived", "narrow", "walled in", "does not fit"];
        assert!(excuses.iter().any(|word| walk.reason.contains(word)), "{seed}: {}", walk.reason);
        assert!(walk.gap > -ROUNDING, "seed {seed}: {}", walk.gap);
        arrivals += usize::from(arrived);
    }
    assert!(arrivals > 200, "{arrivals}");
}

fn published(name: &str) -> (Arc<Level>, Vec<PathQuery>) {
    let file = |end| shared(&format!("data/movingai/{name}.{end}"));
    let level = load_level(file("map"), &LevelOptions::default()).unwrap();
    let queries = load_queries(file("map.scen"), level.grid().unwrap()).unwrap();
    (Arc::new(level), queries)
}

#[test]
#[ignore = "needs ../shared"]
fn tight_and_wide_bodies_arrive_far_from_the_origin_where_positions_are_coarse() {
    for (name, radius) in [
        ("mazes/maze512-1-0", 0.49),
        ("random/random512-40-0", 0.5),
        ("dao/orz900d", 0.49),
        ("dao/orz900d", 0.7),
        ("sc1/Aftershock", 1.4),
    ] {
        let (level, queries) = published(name);
        let grid = level.grid().unwrap();
        let ends = |query: &PathQuery| [query.start, query.goal].map(|tile| grid.centre(tile));
        let fits = |&at: &Vec2| level.nearest_wall(at, radius).is_none();
        let trips = queries[300..].iter().map(ends).filter(|ends| ends.iter().all(fits));
        let mut arrivals = 0;
        for [from, goal] in trips.step_by(7).take(12) {
            let mut setup = walker(&level, body(radius), from, goal);
            setup.physics = PhysicsKind::Kinematic;
            let walk = Walk::of(setup);
            let arrived = walk.end().distance(goal) < 0.01;
            assert!(arrived || (radius > 0.5 && walk.reason.contains("narrow")), "{name} {from}");
            assert!(walk.slowest_second() > 0.5 && walk.gap > -0.001, "{name} from {from}");
            arrivals += usize::from(arrived);
        }
        assert!(arrivals >= 9, "{name}: {arrivals}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn on_game_maps_it_walks_less_than_the_published_grid_length() {
    const WALKS: usize = 20;
    for name in [
        "dao/arena",
        "dao/den312d",
        "dao/den520d",
        "dao/brc202d",
        "da2/ht_chantry",
        "bg512/AR0011SR",
        "sc1/Aftershock",
    ] {
        let (level, queries) = published(name);
        let grid = level.grid().unwrap();
        let mut ratios = Vec::new();
        for query in queries.iter().rev().step_by(queries.len() / WALKS).take(WALKS) {
            let (from, goal) = (grid.centre(query.start), grid.centre(query.goal));
            let mut setup = walker(&level, Disc::new(0.45, 5.0, Some(20.0)), from, goal);
            setup.physics = PhysicsKind::Kinematic;
            let walk = Walk::of(setup);
            walk.assert_ends_cleanly_at(goal, 0.01);
            ratios.push(walk.length() / query.length as f32);
        }
        let mean = ratios.iter().sum::<f32>() / WALKS as f32;
        println!("{name}: mean {mean:.3}, worst {:.3}", ratios.iter().copied().fold(0.0, f32::max));
        assert!(mean <= 1.0, "{name}: {mean}");
    }
}

#[test]
fn a_route_too_long_to_hold_is_walked_in_stretches() {
    let level = maze(&mut Rng::new(1, "long"), 30, 1, 1.0);
    let grid = level.grid().unwrap();
    let (from, goal) = (IVec2::ONE, IVec2::splat(59));
    let shortest = JumpMap::new(grid).route(from, goal).unwrap().length() as f32;
    let walk = Walk::of(walker(&level, body(0.4), grid.centre(from), grid.centre(goal)));
    walk.assert_ends_cleanly_at(grid.centre(goal), 0.01);
    assert!(shortest > 300.0 && walk.length() < shortest, "{} of {shortest}", walk.length());
    assert!(walk.slowest_second() > 0.5);
}
