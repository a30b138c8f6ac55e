//! Finding the floor from inside a wall.

use super::{Grid, Level, Rect};
use crate::math;
use glam::{IVec2, Vec2};

/// Past the nearest floor, it looks so many widths of the body further for floor that it fits on.
const FURTHER: f32 = 2.0;
/// The share of its radius that a body must have clear, which forgives rounding.
const SNUG: f32 = 0.999;

impl Level {
    /// The nearest place where a body of `radius` is clear of every wall, or failing that where its
    /// centre is. `None` if the level has no inner walls or no floor.
    #[doc(hidden)]
    pub fn nearest_floor(&self, place: Vec2, radius: f32) -> Option<Vec2> {
        let on_tile = self.grid().and_then(|grid| self.nearest_tile(grid, place, radius));
        let rank =
            |at: &Vec2| (self.nearest_wall(*at, SNUG * radius).is_some(), at.distance(place));
        let found = on_tile.into_iter().chain(self.beside_edges(place, radius));
        let found = found.filter(|&at| !self.is_wall(at));
        found.min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
    }

    /// Places on the open side of the nearest edges that have floor beside them.
    fn beside_edges(&self, place: Vec2, radius: f32) -> Vec<Vec2> {
        let (mut found, mut reach) = (Vec::new(), FURTHER * 2.0 * radius.max(0.01));
        let mut enough = 4.0 * crate::limits::COORDINATE;
        while reach <= enough {
            for (area, is_solid) in self.wall_contours() {
                area.each_edge_in(Rect::around([place]).grown(reach), |[from, to]| {
                    let left = (to - from).perp().normalize_or_zero();
                    let out = if is_solid { -left } else { left };
                    let inset = radius.min(from.distance(to) / 2.0);
                    let ends = (from.move_towards(to, inset), to.move_towards(from, inset));
                    let face = math::nearest_on_segment(place, ends.0, ends.1);
                    let at = face + out * (0.01 * radius).max(area.snap().weld());
                    if !self.is_wall(at) {
                        found.push(self.pushed_clear(at, radius).unwrap_or(at));
                    }
                });
            }
            if !found.is_empty() {
                enough = enough.min(2.0 * reach);
            }
            reach *= 2.0;
        }
        found
    }

    fn nearest_tile(&self, grid: &Grid, place: Vec2, radius: f32) -> Option<Vec2> {
        let middle = grid.tile_at(place).clamp(IVec2::ZERO, grid.size() - 1);
        let nearer = |best: Option<Vec2>, other: Vec2| {
            Some(best.filter(|best| best.distance(place) <= other.distance(place)).unwrap_or(other))
        };
        let (mut fitting, mut any) = (None::<Vec2>, None::<Vec2>);
        for ring in 0..grid.size().max_element() {
            let least = (ring - 1) as f32 * grid.cell();
            let is_past = |found: Vec2, more: f32| least > found.distance(place) + more;
            if fitting.is_some_and(|it| is_past(it, 0.0))
                || any.is_some_and(|it| is_past(it, FURTHER * 2.0 * radius))
            {
                break;
            }
            for tile in tiles_of_ring(middle, ring).filter(|&tile| !grid.is_wall(tile)) {
                if !self.is_wall(grid.centre(tile)) {
                    any = nearer(any, grid.centre(tile));
                }
                if let Some(clear) = self.clear_place(grid, tile, place, radius) {
                    fitting = nearer(fitting, clear);
                }
            }
        }
        fitting.or(any)
    }

    /// A place clear of walls, found from the part of a floor tile that is nearest to `place`.
    fn clear_place(&self, grid: &Grid, tile: IVec2, place: Vec2, radius: f32) -> Option<Vec2> {
        let (rect, inset) = (grid.rect(tile), 0.01 * grid.cell().min(radius));
        self.pushed_clear(place.max(rect.min + inset).min(rect.max - inset), radius)
    }

    fn pushed_clear(&self, mut at: Vec2, radius: f32) -> Option<Vec2> {
        /// Two pushes settle a corner; the rest are for rounding.
        const PUSHES: usize = 4;
        for _ in 0..=PUSHES {
            let Some(wall) = self.nearest_wall(at, SNUG * radius) else { return Some(at) };
            at = wall.point + wall.normal * radius;
        }
        None
    }
}

/// The tiles on the outline of a square that reaches `ring` tiles from `middle`.
fn tiles_of_ring(middle: IVec2, ring: i32) -> impl Iterator<Item = IVec2> {
    (-ring..=ring).flat_map(move |y| {
        let step = if y.abs() == ring { 1 } else { 2 * ring as usize };
        (-ring..=ring).step_by(step).map(move |x| middle + IVec2::new(x, y))
    })
}
