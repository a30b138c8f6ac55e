//! Finding the floor from inside a wall.

use super::{Grid, Level};
use glam::{IVec2, Vec2};

/// Past the nearest floor, it looks so many widths of the body further for floor that it fits on.
const FURTHER: f32 = 2.0;

impl Level {
    /// The nearest place where a body of `radius` is clear of every wall, or failing that where its
    /// centre is. `None` if the level has no tiles or no floor.
    #[doc(hidden)]
    pub fn nearest_floor(&self, place: Vec2, radius: f32) -> Option<Vec2> {
        let grid = self.grid()?;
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
                any = nearer(any, grid.centre(tile));
                if let Some(clear) = self.clear_place(grid, tile, place, radius) {
                    fitting = nearer(fitting, clear);
                }
            }
        }
        fitting.or(any)
    }

    /// A place clear of walls, found from the part of a floor tile that is nearest to `place`.
    fn clear_place(&self, grid: &Grid, tile: IVec2, place: Vec2, radius: f32) -> Option<Vec2> {
        /// Two pushes settle a corner; the rest are for rounding.
        const PUSHES: usize = 4;
        let (rect, inset) = (grid.rect(tile), 0.01 * grid.cell().min(radius));
        let mut at = place.max(rect.min + inset).min(rect.max - inset);
        for _ in 0..=PUSHES {
            let Some(wall) = self.nearest_wall(at, 0.999 * radius) else { return Some(at) };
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
