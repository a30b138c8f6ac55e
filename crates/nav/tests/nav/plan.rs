use crate::{clearance, oracle, random_level, random_point, seeded};
use proptest::prelude::*;
use tickscope_core::{Grid, IVec2, Level, Rng, Vec2};
use tickscope_nav::{Berth, Obstacle, Plan, Planner, Search, has_room};

fn plan(level: &Level, radius: f32, from: Vec2, goal: Vec2, shared: bool) -> Plan {
    let search = if shared { Search::Shared } else { Search::Alone };
    Planner::new(level, Berth::new(level, radius, radius / 10.0)).plan(from, goal, search)
}

/// The cost of the floor under a route, summed in small steps.
pub(crate) fn cost(grid: &Grid, route: &[Vec2]) -> f32 {
    let of_leg = |leg: &[Vec2]| {
        let points = (0..200).map(|step| leg[0].lerp(leg[1], (step as f32 + 0.5) / 200.0));
        let costs = points.map(|point| f32::from(grid.cost(grid.tile_at(point))));
        costs.sum::<f32>() / 200.0 * leg[0].distance(leg[1])
    };
    route.windows(2).map(of_leg).sum()
}

/// Whether a circle gets from one place to the other by steps of an eighth of a tile.
fn flood_reaches(level: &Level, radius: f32, from: Vec2, to: Vec2) -> bool {
    let step = level.grid().unwrap().cell() / 8.0;
    let place = |node: IVec2| from + node.as_vec2() * step;
    let neighbours = |&node: &IVec2| {
        let around = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| node + step);
        around.into_iter().filter(|&next| level.nearest_wall(place(next), radius).is_none())
    };
    pathfinding::prelude::bfs(&IVec2::ZERO, neighbours, |&node| place(node).distance(to) < step)
        .is_some()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_plan_costs_no_more_than_the_cheapest_route_of_tiles(
        seed: u64,
        dearest in 1usize..=9,
        shared: bool,
    ) {
        let mut rng = Rng::new(seed, "costs");
        let level = random_level(&mut rng, 1.0, 0.3, dearest);
        let grid = level.grid().unwrap();
        let [from, to] = [(); 2].map(|()| grid.tile_at(random_point(&mut rng, &level)));
        let plan = plan(&level, 0.3, grid.centre(from), grid.centre(to), shared);
        let best = oracle::cheapest(grid, from, to);
        prop_assert_eq!(plan.obstacle.is_none(), best.is_some());
        if let Some(best) = best {
            let ours = cost(grid, &plan.points);
            prop_assert!(ours <= best as f32 * 1.01, "{ours} > {best}");
        }
    }

    #[test]
    fn a_plan_keeps_any_body_clear_of_walls_and_gets_through_where_a_flood_does(
        seed: u64,
        cell in 0.3f32..20.0,
        tiles in 0.1f32..1.6,
        shared: bool,
    ) {
        let (mut rng, radius) = (Rng::new(seed, "bodies"), tiles * cell);
        let level = random_level(&mut rng, cell, 0.12 / tiles.max(0.3), 1);
        let mut free = (0..200)
            .map(|_| random_point(&mut rng, &level))
            .filter(|&point| has_room(&level, point, point, radius * 1.002));
        let (Some(from), Some(goal)) = (free.next(), free.next()) else { return Ok(()) };
        let plan = plan(&level, radius, from, goal, shared);
        for leg in plan.points.windows(2) {
            prop_assert!(clearance(&level, leg[0], leg[1], radius) >= radius * 0.997, "{leg:?}");
        }
        match plan.obstacle {
            None => prop_assert_eq!(plan.end, goal),
            // Slanting gaps are found to within a few hundredths of their width.
            Some(why) => prop_assert!(!flood_reaches(&level, radius * 1.03, from, goal), "{why:?}"),
        }
    }
}

#[test]
fn a_round_body_passes_slantwise_between_corners_that_would_stop_a_square() {
    let level = crate::rows(&["....####", "....####", "........", "###.....", "###....."]);
    let through = |radius| plan(&level, radius, Vec2::new(1.5, 3.5), Vec2::new(6.5, 1.5), false);
    assert_eq!(through(0.7).obstacle, None);
    assert_eq!(through(0.72).obstacle, Some(Obstacle::TooNarrow));
}
