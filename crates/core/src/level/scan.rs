//! Finding the few tiles along a sweep that are not plain floor, eight at a time.

use super::{Grid, Sweep};
use glam::IVec2;

/// In tiles. Covers the rounding of a line that runs exactly along an edge.
pub(super) const SPARE: f32 = 0.01;
const LOW_BITS: u64 = u64::from_ne_bytes([0x7f; 8]);

/// Each marks the high bit of the bytes that it is after.
fn walls(costs: u64) -> u64 {
    !(((costs & LOW_BITS) + LOW_BITS) | costs | LOW_BITS)
}

fn costly(costs: u64) -> u64 {
    walls(costs & u64::from_ne_bytes([!Grid::FLOOR; 8])) ^ !LOW_BITS
}

impl Sweep {
    /// Visits each tile that costs more than plain floor and that the circle may touch.
    #[inline]
    pub fn each_costly_tile(self, grid: &Grid, mut visit: impl FnMut(IVec2)) {
        if grid.costly > 0 {
            self.scan(grid, costly, |tile| {
                visit(tile);
                self.length
            });
        }
    }

    /// The same for walls, up to one tile outside the grid. `visit` returns how much of the sweep is still of interest.
    #[inline]
    pub(super) fn each_wall_tile(self, grid: &Grid, visit: impl FnMut(IVec2) -> f32) {
        self.scan(grid, walls, visit);
    }

    /// Goes row by row, and along each row, the way that the circle goes.
    #[inline(always)]
    fn scan(self, grid: &Grid, mark: impl Fn(u64) -> u64, mut visit: impl FnMut(IVec2) -> f32) {
        const STEEPEST: f32 = 1e9;
        let (cell, size, direction) = (grid.cell(), grid.size(), self.direction);
        // Counted from the border outside the grid, so that truncating is rounding down.
        let (from, reach) = ((self.from - grid.origin()) / cell + 1.0, self.radius / cell + SPARE);
        let index = |at: f32, axis: usize| (at as i32).clamp(0, size[axis] + 1) - 1;
        let bounds = |length: f32| {
            let to = from + direction * (length / cell);
            [from.min(to) - reach, from.max(to) + reach]
                .map(|it| IVec2::new(index(it.x, 0), index(it.y, 1)))
        };
        let [mut low, mut high] = bounds(self.length);
        let slope = if direction.y == 0.0 {
            STEEPEST
        } else {
            (direction.x / direction.y).clamp(-STEEPEST, STEEPEST)
        };
        let half_width = slope.abs() * (0.5 + reach) + reach;
        let (mut y, step) = if direction.y < 0.0 { (high.y, -1) } else { (low.y, 1) };
        while (low.y..=high.y).contains(&y) {
            let middle = from.x + (y as f32 + 1.5 - from.y) * slope;
            let mut first = ((middle - half_width) as i32).max(low.x + 1) - 1;
            let mut last = ((middle + half_width) as i32).min(high.x + 1).max(-1) - 1;
            while first <= last {
                let count = (last - first + 1).min(8);
                let x = if direction.x < 0.0 { last + 1 - count } else { first };
                let mut marks = mark(eight_costs(grid, x, y)) & (u64::MAX >> (64 - 8 * count));
                (first, last) = if direction.x < 0.0 { (first, x - 1) } else { (x + count, last) };
                while marks != 0 {
                    let bit =
                        if direction.x < 0.0 { marks.ilog2() } else { marks.trailing_zeros() };
                    marks ^= 1 << bit;
                    let tile = IVec2::new(x + bit as i32 / 8, y);
                    if (low.x..=high.x).contains(&tile.x) {
                        let length = visit(tile);
                        if length < self.length {
                            [low, high] = bounds(length);
                            (first, last) = (first.max(low.x), last.min(high.x));
                        }
                    }
                }
            }
            y += step;
        }
    }
}

/// The costs of the tiles from this one eastwards, the first in the lowest byte.
#[inline(always)]
fn eight_costs(grid: &Grid, x: i32, y: i32) -> u64 {
    let within = grid.index_of(IVec2::new(x, y)).filter(|_| x + 8 <= grid.size().x);
    match within.and_then(|index| grid.costs()[index..].first_chunk()) {
        Some(&costs) => u64::from_le_bytes(costs),
        None => eight_costs_at_edge(grid, x, y),
    }
}

fn eight_costs_at_edge(grid: &Grid, x: i32, y: i32) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|step| grid.cost(IVec2::new(x + step as i32, y))))
}
