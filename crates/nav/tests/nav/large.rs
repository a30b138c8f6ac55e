//! Levels that are searched by portals, and repaired as they change.

use crate::{oracle, random_point, seeded};
use proptest::prelude::*;
use std::sync::Arc;
use tickscope_core::{Grid, IVec2, Level, Rng, Vec2};
use tickscope_nav::{Berth, Job, Plan, Planner, Search, has_room};

/// Blocks of wall and of mud, with loose tiles of wall between them.
fn large_level(rng: &mut Rng, clutter: f32, dearest: usize) -> Level {
    let size = IVec2::new(97 + rng.below(40) as i32, 97 + rng.below(40) as i32);
    let (blocks, side) = (rng.keyed(1), 3 + rng.below(9) as i32);
    let cost = |tile: IVec2| {
        let mut block = blocks.keyed((tile.x / side) as u64).keyed((tile.y / side) as u64);
        match (block.chance(0.22) || rng.chance(clutter), block.chance(0.3)) {
            (true, _) => Grid::WALL,
            (_, true) => 1 + block.below(dearest) as u8,
            _ => Grid::FLOOR,
        }
    };
    Grid::from_fn(size, 1.0, cost).unwrap().into()
}

fn plan(level: &Level, radius: f32, [from, goal]: [Vec2; 2], search: Search<'_>) -> Plan {
    Planner::new(level, Berth::new(level, radius, 0.0)).plan(from, goal, search)
}

/// All the parts of a route, if it gets to the goal.
fn whole_route(
    level: &Level,
    radius: f32,
    [from, goal]: [Vec2; 2],
    shared: bool,
) -> Option<Vec<Vec2>> {
    let mut route = vec![from];
    for _ in 0..100 {
        let search = if shared { Search::Shared } else { Search::Alone };
        let plan = plan(level, radius, [route[route.len() - 1], goal], search);
        route.extend(plan.points);
        if plan.beyond == 0.0 {
            return plan.obstacle.is_none().then_some(route);
        }
    }
    panic!("the route from {from} to {goal} never ends");
}

fn places(rng: &mut Rng, level: &Level, radius: f32) -> Option<[Vec2; 2]> {
    let mut free = (0..400)
        .map(|_| random_point(rng, level))
        .filter(|&at| has_room(level, at, at, 1.01 * radius));
    Some([free.next()?, free.next()?])
}

#[test]
fn a_route_is_found_if_there_is_one_and_costs_about_the_least() {
    let mut ratios = Vec::new();
    for seed in 0..40 {
        let rng = &mut Rng::new(seed, "portals");
        let level =
            large_level(rng, [0.0, 0.05, 0.2][seed as usize % 3], [1, 9][seed as usize % 2]);
        let grid = level.grid().unwrap();
        for query in 0..20 {
            let [from, to] = places(rng, &level, 0.01).unwrap().map(|at| grid.tile_at(at));
            let route =
                whole_route(&level, 0.3, [from, to].map(|it| grid.centre(it)), query % 4 == 0);
            let best = oracle::cheapest(grid, from, to);
            assert_eq!(route.is_some(), best.is_some(), "seed {seed}: {from} to {to}");
            ratios.extend(
                route
                    .zip(best)
                    .filter(|it| it.1 > 0.0)
                    .map(|(route, best)| crate::plan::cost(grid, &route) / best as f32),
            );
        }
    }
    ratios.sort_by(f32::total_cmp);
    let (count, mean) = (ratios.len(), ratios.iter().sum::<f32>() / ratios.len() as f32);
    let (most, worst) = (ratios[count * 95 / 100], ratios[count - 1]);
    println!("{count} routes: mean {mean}, 95% {most}, worst {worst}");
    assert!(mean < 1.0 && most < 1.02 && worst < 1.1);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_wide_body_keeps_clear_of_walls_and_gets_where_it_does_on_a_small_level(seed: u64, radius in 0.5f32..2.2) {
        let rng = &mut Rng::new(seed, "wide");
        let clutter = 0.05 / (radius * radius);
        let costs = Grid::from_fn(IVec2::splat(60), 1.0, |_| u8::from(!rng.chance(clutter))).unwrap();
        // The same floor, in the corner of a level that is too large to search node by node.
        let [small, large] = [60, 120].map(|side| Level::from(Grid::from_fn(IVec2::splat(side), 1.0, |tile| costs.cost(tile)).unwrap()));
        for _ in 0..10 {
            let Some(ends) = places(rng, &small, radius) else { break };
            let route = whole_route(&large, radius, ends, rng.chance(0.3));
            prop_assert_eq!(route.is_some(), whole_route(&small, radius, ends, false).is_some());
            for leg in route.unwrap_or_default().windows(2).skip(1) {
                prop_assert!(has_room(&large, leg[0], leg[1], 0.995 * radius), "{leg:?}");
            }
        }
    }

    #[test]
    fn a_repaired_level_gives_the_plans_of_a_new_one(seed: u64, radius in 0.3f32..1.8) {
        let rng = &mut Rng::new(seed, "repairs");
        let mut level = large_level(rng, 0.01, 3);
        for _ in 0..4 {
            let Some(ends) = places(rng, &level, radius) else { break };
            let old = plan(&level, radius, ends, Search::Alone);
            let on_route = level.grid().unwrap().tile_at(old.points[rng.below(old.points.len())]);
            let tiles = (0..6).map(|_| on_route + rng.in_circle(3.0).as_ivec2()).filter(|&it| level.grid().unwrap().index_of(it).is_some());
            level = level.painted(&Vec::from_iter(tiles), [0, 0, 1, 5][rng.below(4)]).unwrap();
            let fresh = Level::from(level.grid().unwrap().clone());
            prop_assert_eq!(plan(&level, radius, ends, Search::Alone), plan(&fresh, radius, ends, Search::Alone));
        }
    }
}

#[test]
fn a_search_in_parts_gives_the_same_plan_after_the_same_work_however_that_is_split() {
    let level = Arc::new(large_level(&mut Rng::new(3, "parts"), 0.05, 4));
    let rng = &mut Rng::new(3, "ends");
    let is_long = |ends: &[Vec2; 2]| {
        ends[0].distance(ends[1]) > 70.0 && whole_route(&level, 0.4, *ends, false).is_some()
    };
    let ends = std::iter::from_fn(|| places(rng, &level, 0.4)).find(is_long).unwrap();
    let results = [50, 1000, usize::MAX].map(|step| {
        let level = level.clone();
        let mut job = Job::new(async move |meter| {
            Planner::new(&level, Berth::new(&level, 0.4, 0.0))
                .plan_in_parts(ends, Search::Alone, &meter)
                .await
        });
        let (turns, (plan, work)) = (1..)
            .find_map(|turn: usize| Some((turn, job.run_until(turn.saturating_mul(step))?)))
            .unwrap();
        assert_eq!(turns, work.div_ceil(step));
        (plan, work)
    });
    assert!(results[0].1 > 2000 && results.iter().all(|it| *it == results[0]));
    assert_eq!(results[0].0, plan(&level, 0.4, ends, Search::Alone));
}
