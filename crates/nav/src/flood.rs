//! Finding the nearest place on foot that passes a test.

use crate::{Spots, no_wall_between};
use std::collections::{BTreeMap, VecDeque};
use tickscope_core::{IVec2, Level, Vec2, Walls};

/// Bounds the search on a level of very small tiles.
const MOST_PLACES: usize = 2048;

/// The way to the nearest place that is `wanted`, for a body that walks at most `reach` metres.
/// That place comes first.
#[doc(hidden)]
pub fn nearest_on_foot(
    level: &Level,
    from: Vec2,
    radius: f32,
    reach: f32,
    wanted: impl Fn(Vec2) -> bool,
) -> Option<Vec<Vec2>> {
    match level.walls() {
        Walls::None | Walls::Room(_) | Walls::Round(_) => {
            let spots = Spots::new(level, radius);
            let distance = |spot: &IVec2| spots.place(*spot).distance(from);
            let is_in_reach = |&spot: &IVec2| {
                spots.is_open(spot) && no_wall_between(level, from, spots.place(spot))
            };
            let around = spots.around(from).filter(is_in_reach);
            let start = around.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            let (place, can_step) = (|it| spots.place(it), |it, side| spots.can_step(it, side));
            flood(start, (spots.spacing(), reach), place, can_step, wanted)
        }
        Walls::Tiles(grid) => {
            let fits = |tile, side| {
                !grid.is_wall(tile + side)
                    && level.nearest_wall(grid.centre(tile + side), radius).is_none()
                    && no_wall_between(level, grid.centre(tile), grid.centre(tile + side))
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
