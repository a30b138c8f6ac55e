//! Plain A* from `pathfinding`, which every faster search must agree with.

use pathfinding::prelude::astar;
use tickscope_core::{Grid, IVec2};

const STRAIGHT: u32 = 2378;
const DIAGONAL: u32 = 3363;

/// The cost in tiles of the cheapest route with eight neighbours, which cuts the corner of no wall
/// or dearer floor. A step costs its length times the mean of its two tiles' costs.
pub(crate) fn cheapest(grid: &Grid, from: IVec2, to: IVec2) -> Option<f64> {
    let (costs, width) = (grid.costs(), grid.size().x);
    let index = |tile| grid.index_of(tile).filter(|_| !grid.is_wall(tile)).map(|i| i as u32);
    let tile = |index: u32| IVec2::new(index as i32 % width, index as i32 / width);
    let (start, goal) = (index(from)?, index(to)?);
    let successors = |&here: &u32| {
        let (mut steps, mut count) = ([(0, 0); 8], 0);
        let (at, own) = (tile(here), costs[here as usize]);
        // Returns the cost of the tile that it steps to.
        let mut offer = |step: IVec2, length: u32, corner: u8| {
            let next = index(at + step)?;
            let cost = costs[next as usize];
            if corner <= own.max(cost) {
                steps[count] = (next, length * u32::from(own + cost));
                count += 1;
            }
            Some(cost)
        };
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let beside = sides.map(|side| offer(side, STRAIGHT, 0));
        for (one, other) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            if let (Some(a), Some(b)) = (beside[one], beside[other]) {
                offer(sides[one] + sides[other], DIAGONAL, a.max(b));
            }
        }
        steps.into_iter().take(count)
    };
    let estimate = |&here: &u32| {
        let span = (to - tile(here)).abs().as_uvec2();
        2 * (STRAIGHT * span.max_element() + (DIAGONAL - STRAIGHT) * span.min_element())
    };
    let (_, cost) = astar(&start, successors, estimate, |&here| here == goal)?;
    Some(f64::from(cost) / f64::from(2 * STRAIGHT))
}
