//! The eight steps between tiles, and what they cost in whole numbers.

use tickscope_core::IVec2;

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

/// The cost of one of [`STEPS`] between floors of these costs, which is the same both ways.
#[inline]
pub(crate) fn step_cost(direction: usize, from: u8, to: u8) -> u64 {
    (if direction < 4 { STRAIGHT } else { DIAGONAL }) * (u64::from(from) + u64::from(to))
}

#[inline]
pub(crate) fn opposite(direction: usize) -> usize {
    direction ^ 2
}
