//! A* over jump points. Only the ends of straight jumps enter the queue; the tiles at which a
//! route leaves a diagonal are passed through.

use super::table::{Cell, Table, parts, sides};
use crate::steps::{DIAGONAL, STEPS, STRAIGHT, octile};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use tickscope_core::IVec2;

/// A queue entry is an estimate above a cell, so that entries compare as plain numbers.
const CELL_BITS: u32 = 28;

/// Memory that one search leaves for the next, which need not clear it.
#[derive(Default)]
pub(super) struct Scratch {
    visits: Vec<Visit>,
    queue: BinaryHeap<Reverse<u64>>,
    search: u16,
}

/// The best way to a cell so far.
#[derive(Clone, Copy, Default)]
struct Visit {
    cost: u64,
    parent: u32,
    /// It means nothing unless this is the current search.
    search: u16,
    /// The straight direction in which it arrived.
    direction: u8,
}

/// A tile on the way, with the cost of getting there.
#[derive(Clone, Copy)]
struct JumpPoint {
    cell: Cell,
    tile: IVec2,
    cost: u64,
}

pub(super) struct Search<'a> {
    table: &'a Table,
    scratch: &'a mut Scratch,
    goal: IVec2,
    /// The jump point that is being expanded.
    parent: Cell,
}

impl<'a> Search<'a> {
    pub(super) fn new(table: &'a Table, scratch: &'a mut Scratch, goal: IVec2) -> Self {
        if scratch.search == u16::MAX {
            *scratch = Scratch::default();
        }
        if scratch.visits.len() < table.cells() {
            scratch.visits.resize(table.cells(), Visit::default());
        }
        scratch.search += 1;
        scratch.queue.clear();
        Self { table, scratch, goal, parent: 0 }
    }

    /// The jump points from `start` to the goal, both included. Both must be floor.
    pub(super) fn run(mut self, start: IVec2, mut seen: impl FnMut(IVec2)) -> Option<Vec<IVec2>> {
        let first = JumpPoint { cell: self.table.cell(start), tile: start, cost: 0 };
        self.parent = first.cell;
        self.offer(first, 0);
        while let Some(Reverse(entry)) = self.scratch.queue.pop() {
            let cell = (entry & ((1 << CELL_BITS) - 1)) as Cell;
            let (tile, visit) = (self.table.tile(cell), self.scratch.visits[cell]);
            if tile == self.goal {
                return Some(self.trace_back(cell, first.cell));
            }
            if entry >> CELL_BITS != visit.cost + octile(self.goal - tile) {
                // It has since been queued at a lower cost.
                continue;
            }
            seen(tile);
            self.parent = cell;
            if cell == first.cell {
                for direction in 0..4 {
                    self.straight(first, direction);
                    self.diagonal(first, direction + 4);
                }
            } else {
                self.expand(
                    JumpPoint { cell, tile, cost: visit.cost },
                    usize::from(visit.direction),
                );
            }
        }
        None
    }

    /// A shortest route goes straight on, or turns round the end of a wall.
    #[inline]
    fn expand(&mut self, point: JumpPoint, direction: usize) {
        self.straight(point, direction);
        let [left, right] = sides(direction);
        for (side, between) in [(left, direction + 4), (right, right + 4)] {
            if self.table.opens(point.cell, direction, side) {
                self.straight(point, side);
                self.diagonal(point, between);
            }
        }
    }

    #[inline(always)]
    fn straight(&mut self, from: JumpPoint, direction: usize) {
        let jump = i32::from(self.table.jump(from.cell, direction));
        let (step, to_goal) = (STEPS[direction], self.goal - from.tile);
        let steps = if step.perp_dot(to_goal) == 0 && (1..=jump.abs()).contains(&step.dot(to_goal))
        {
            step.dot(to_goal)
        } else {
            jump
        };
        if steps > 0 {
            self.offer(self.after(from, direction, steps, STRAIGHT), direction);
        }
    }

    #[inline]
    fn diagonal(&mut self, mut from: JumpPoint, direction: usize) {
        // After so many steps it is level with the goal, and must stop to look along the row.
        let mut to_level = ((self.goal - from.tile) * STEPS[direction]).min_element();
        loop {
            let jump = i32::from(self.table.jump(from.cell, direction));
            let steps = if to_level > 0 && to_level <= jump.abs() { to_level } else { jump };
            if steps <= 0 {
                return;
            }
            to_level -= steps;
            from = self.after(from, direction, steps, DIAGONAL);
            if from.tile == self.goal {
                return self.offer(from, 0);
            }
            for part in parts(direction) {
                self.straight(from, part);
            }
        }
    }

    #[inline(always)]
    fn after(&self, from: JumpPoint, direction: usize, steps: i32, step_cost: u64) -> JumpPoint {
        JumpPoint {
            cell: self.table.along(from.cell, direction, steps),
            tile: from.tile + STEPS[direction] * steps,
            cost: from.cost + step_cost * steps as u64,
        }
    }

    #[inline(always)]
    fn offer(&mut self, JumpPoint { cell, tile, cost }: JumpPoint, direction: usize) {
        let Scratch { visits, queue, search } = self.scratch;
        let visit = &mut visits[cell];
        if visit.search != *search || cost < visit.cost {
            let (parent, direction) = (self.parent as u32, direction as u8);
            *visit = Visit { cost, parent, search: *search, direction };
            queue.push(Reverse((cost + octile(self.goal - tile)) << CELL_BITS | cell as u64));
        }
    }

    fn trace_back(&self, goal: Cell, start: Cell) -> Vec<IVec2> {
        let parent =
            |&cell: &Cell| (cell != start).then(|| self.scratch.visits[cell].parent as Cell);
        let mut points: Vec<_> =
            std::iter::successors(Some(goal), parent).map(|cell| self.table.tile(cell)).collect();
        points.reverse();
        points
    }
}
