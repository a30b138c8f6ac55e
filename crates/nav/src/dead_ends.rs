//! A level as someone who is being chased should see it.

use crate::mesh::Mesh;
use crate::tiles::{like, route_tiles};
use std::collections::VecDeque;
use std::sync::Arc;
use tickscope_core::{Grid, IVec2, Level, Walls};

/// Bounds the work on a level of very small tiles.
const WIDEST: f32 = 64.0;

struct WithoutDeadEnds(Option<Arc<Level>>);

/// The level with its blind alleys and small rooms with one door walled up, as far as they are at
/// most `width` across. `None` if it has none. The level's cache keeps the result.
pub fn without_dead_ends(level: &Level, width: f32) -> Option<Arc<Level>> {
    let peeled = match level.walls() {
        Walls::None | Walls::Room(_) if level.overlays().solid.is_empty() => return None,
        Walls::None => return None,
        Walls::Tiles(grid) => {
            let most = (width / grid.cell()).clamp(1.0, WIDEST) as i32;
            let make = || WithoutDeadEnds(peel(&route_tiles(level, grid), most));
            level.cached_for_routes([most as u64, 0], make)
        }
        Walls::Room(_) | Walls::Round(_) => {
            level.cached_for_routes([width.to_bits().into(), 0], || {
                let floor = Mesh::of(level, &[]).without_dead_ends(width);
                WithoutDeadEnds(floor.map(|floor| Arc::new(floor.into())))
            })
        }
    };
    peeled.0.clone()
}

/// Fills in the last row of each dead end, again and again.
fn peel(grid: &Grid, most: i32) -> Option<Arc<Level>> {
    let size = grid.size();
    let mut filled = vec![false; grid.costs().len()];
    let all = (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
    let mut queue = VecDeque::new();
    for start in all {
        queue.push_back(start);
        while let Some(tile) = queue.pop_front() {
            let is_wall =
                |tile| grid.is_wall(tile) || grid.index_of(tile).is_some_and(|it| filled[it]);
            let row =
                IVec2::AXES.into_iter().find_map(|along| last_row(tile, along, most, &is_wall));
            let Some((first, along, length)) = row else { continue };
            for tile in (0..length).map(|step| first + along * step) {
                filled[grid.index_of(tile)?] = true;
                queue.extend([tile + along.perp(), tile - along.perp()]);
            }
        }
    }
    let cost = |tile| {
        if grid.index_of(tile).is_some_and(|it| filled[it]) { Grid::WALL } else { grid.cost(tile) }
    };
    filled.contains(&true).then(|| Arc::new(like(grid, cost).into()))
}

/// The first tile, direction and length of the row through `tile`, if it has walls at both ends and
/// all along one side, and joins nothing on the other.
fn last_row(
    tile: IVec2,
    along: IVec2,
    most: i32,
    is_wall: &impl Fn(IVec2) -> bool,
) -> Option<(IVec2, IVec2, i32)> {
    if is_wall(tile) || !(is_wall(tile + along.perp()) || is_wall(tile - along.perp())) {
        return None;
    }
    let first = tile - along * (0..most).find(|&back| is_wall(tile - along * (back + 1)))?;
    let length = (1..=most).find(|&length| is_wall(first + along * length))?;
    let openings = |side: IVec2| {
        let is_open = |step: i32| step >= 0 && !is_wall(first + along * step + side);
        (0..length).filter(|&step| is_open(step) && !is_open(step - 1)).count()
    };
    (openings(along.perp()) + openings(-along.perp()) <= 1).then_some((first, along, length))
}
