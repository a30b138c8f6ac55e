//! The example games' own collision code, which is nothing like Tickscope's.

use tickscope::{Grid, IVec2, Vec2};

/// Moves a disc out of the wall tiles that it overlaps, one tile after another.
pub(crate) fn out_of_walls(grid: &Grid, mut at: Vec2, radius: f32) -> Vec2 {
    let (low, high) = (grid.tile_at(at - radius), grid.tile_at(at + radius));
    let tiles = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
    for wall in tiles.filter(|&tile| grid.is_wall(tile)).map(|tile| grid.rect(tile)) {
        at += away(at - at.clamp(wall.min, wall.max), radius);
    }
    at
}

/// The push that makes `offset` at least `gap` long.
pub(crate) fn away(offset: Vec2, gap: f32) -> Vec2 {
    offset.normalize_or_zero() * (gap - offset.length()).max(0.0)
}
