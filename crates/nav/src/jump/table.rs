//! How far each tile can jump in each of the eight directions.

use crate::steps::STEPS;
use std::hint::select_unpredictable;
use tickscope_core::{Grid, IVec2};

/// A tile's place in the table, which has a border of wall so that no step leaves it.
pub(super) type Cell = usize;

/// Above 0, the steps to the next tile at which a shortest route may have to turn. Otherwise,
/// minus the steps that can be taken before a wall.
pub(super) type Jump = i16;

#[derive(Debug)]
pub(super) struct Table {
    stride: usize,
    floor: Vec<bool>,
    /// In the order of [`STEPS`].
    jumps: Vec<[Jump; 8]>,
}

impl Table {
    pub(super) fn new(grid: &Grid) -> Self {
        let width = grid.size().x as usize;
        let stride = width + 2;
        let mut floor = vec![false; stride + 1];
        for row in grid.costs().chunks(width) {
            floor.extend(row.iter().map(|&cost| cost != Grid::WALL));
            floor.extend([false; 2]);
        }
        floor.resize(floor.len() + stride - 1, false);
        let mut table = Self { stride, jumps: vec![[0; 8]; floor.len()], floor };

        // A jump extends that of the next tile, so each sweep runs against its directions.
        let cells = table.cell(IVec2::ZERO)..table.cell(grid.size() - 1) + 1;
        table.sweep(cells.clone(), [2, 3], [6]);
        table.sweep(cells.clone().rev(), [0, 1], [4, 5]);
        table.sweep(cells, [], [7]);
        table
    }

    pub(super) fn cells(&self) -> usize {
        self.floor.len()
    }

    #[inline]
    pub(super) fn cell(&self, tile: IVec2) -> Cell {
        (tile.y + 1) as usize * self.stride + (tile.x + 1) as usize
    }

    #[inline]
    pub(super) fn tile(&self, cell: Cell) -> IVec2 {
        let (cell, stride) = (cell as u32, self.stride as u32);
        IVec2::new((cell % stride) as i32, (cell / stride) as i32) - 1
    }

    #[inline]
    pub(super) fn jump(&self, cell: Cell, direction: usize) -> Jump {
        self.jumps[cell][direction]
    }

    /// The cell that is so many `steps` along `direction`.
    #[inline]
    pub(super) fn along(&self, cell: Cell, direction: usize, steps: i32) -> Cell {
        let step = STEPS[direction];
        let offset =
            (self.stride as isize).wrapping_mul(step.y as isize).wrapping_add(step.x as isize);
        cell.wrapping_add_signed(offset.wrapping_mul(steps as isize))
    }

    /// Whether a wall on `side` ends as a straight run along `direction` reaches `cell`.
    #[inline]
    pub(super) fn opens(&self, cell: Cell, direction: usize, side: usize) -> bool {
        let beside = self.along(cell, side, 1);
        self.floor[beside] & !self.floor[self.along(beside, direction, -1)]
    }

    /// Walls get jumps too, which are never read: on a cluttered map a branch costs more.
    #[inline(always)]
    fn sweep<const S: usize, const D: usize>(
        &mut self,
        cells: impl Iterator<Item = Cell>,
        straights: [usize; S],
        diagonals: [usize; D],
    ) {
        for cell in cells {
            for direction in straights {
                let next = self.along(cell, direction, 1);
                let [left, right] = sides(direction);
                let turns = self.opens(next, direction, left) | self.opens(next, direction, right);
                self.jumps[cell][direction] =
                    extend(self.jump(next, direction), self.floor[next], turns);
            }
            for direction in diagonals {
                let (next, [one, other]) = (self.along(cell, direction, 1), parts(direction));
                let free =
                    self.floor[next] & (self.jump(cell, one) != 0) & (self.jump(cell, other) != 0);
                let turns = (self.jump(next, one) > 0) | (self.jump(next, other) > 0);
                self.jumps[cell][direction] = extend(self.jump(next, direction), free, turns);
            }
        }
    }
}

/// The left and the right of a straight direction.
#[inline]
pub(super) fn sides(straight: usize) -> [usize; 2] {
    [(straight + 1) % 4, (straight + 3) % 4]
}

/// The two straight directions that make up a diagonal.
#[inline]
pub(super) fn parts(diagonal: usize) -> [usize; 2] {
    [diagonal % 4, (diagonal + 1) % 4]
}

/// The jump of a tile, from that of the `next` one, whether the step to it is `free`, and whether a
/// route `turns` there. A jump too long to store stops early, which is harmless.
#[inline]
fn extend(next: Jump, free: bool, turns: bool) -> Jump {
    let longer = next.wrapping_add(2 * Jump::from(next > 0) - 1);
    let stops = turns | (next.unsigned_abs() == Jump::MAX.unsigned_abs());
    select_unpredictable(free, select_unpredictable(stops, 1, longer), 0)
}
