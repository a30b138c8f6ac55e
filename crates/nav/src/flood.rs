//! Finding the nearest place on foot that passes a test.

use crate::Spots;
use std::collections::{BTreeMap, VecDeque};
use tickscope_core::{IVec2, Level, Vec2, Walls};

/// Bounds the search on a level of very small tiles.
const MOST_PLACES: usize = 2048;

/// The way to the nearest place that is `wanted`, for a body that walks at most `reach` metres.
/// That place comes first. Only levels with inner walls are searched.
#[doc(hidden)]
pub fn nearest_on_foot(
    level: &Level,
    from: Vec2,
    radius: f32,
    reach: f32,
    wanted: impl Fn(Vec2) -> bool,
) -> Option<Vec<Vec2>> {
    match level.walls() {
        Walls::None | Walls::Room(_) => None,
        Walls::Tiles(grid) => {
            let fits = |tile, side| {
                !grid.is_wall(tile + side)
                    && level.nearest_wall(grid.centre(tile + side), radius).is_none()
            };
            let place = |tile| grid.centre(tile);
            flood(grid.tile_at(from), (grid.cell(), reach), place, fits, wanted)
        }
    }
}

fn flood(
    start: IVec2,
    (spacing, reach): (f32, f32),
    place: impl Fn(IVec2) -> Vec2,
    can_step: impl Fn(IVec2, IVec2) -> bool,
    wanted: impl Fn(Vec2) -> bool,
) -> Option<Vec<Vec2>> {
    let mut came_from = BTreeMap::from([(start.to_array(), None)]);
    let mut open = VecDeque::from([(start, 0.0)]);
    while let Some((spot, walked)) = open.pop_front().filter(|_| came_from.len() < MOST_PLACES) {
        if wanted(place(spot)) {
            let spots = std::iter::successors(Some(spot), |spot| came_from[&spot.to_array()]);
            return Some(spots.map(place).collect());
        }
        for side in Spots::SIDES.into_iter().filter(|_| walked < reach) {
            let next = spot + side;
            if !came_from.contains_key(&next.to_array()) && can_step(spot, side) {
                came_from.insert(next.to_array(), Some(spot));
                open.push_back((next, walked + spacing));
            }
        }
    }
    None
}
