//! The eight steps between tiles, and what they cost in whole numbers.

use tickscope_core::{Grid, IVec2};

/// The cost of a straight step. `DIAGONAL / STRAIGHT` is within 1e-7 of √2.
pub(crate) const STRAIGHT: u64 = 2378;
pub(crate) const DIAGONAL: u64 = 3363;

/// East, north, west and south. Step `4 + n` is the diagonal to the left of step `n`.
pub(crate) const STEPS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(0, 1),
    IVec2::new(-1, 0),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
];

/// The cost of covering `offset` with no wall in the way.
#[inline]
pub(crate) fn octile(offset: IVec2) -> u64 {
    let (x, y) = (u64::from(offset.x.unsigned_abs()), u64::from(offset.y.unsigned_abs()));
    STRAIGHT * x.max(y) + (DIAGONAL - STRAIGHT) * x.min(y)
}

/// Whether `step` from `tile` lands on floor and cuts the corner of no wall or dearer floor.
#[inline]
pub(crate) fn can_step(grid: &Grid, tile: IVec2, step: IVec2) -> bool {
    let allowed = Grid::FLOOR..=grid.cost(tile).max(grid.cost(tile + step));
    [step, step.with_x(0), step.with_y(0)]
        .iter()
        .all(|&part| allowed.contains(&grid.cost(tile + part)))
}
