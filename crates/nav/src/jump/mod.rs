//! Shortest routes over tiles that all cost the same, by jump point search.

mod regions;
mod search;
mod table;

use regions::Regions;
use search::{Scratch, Search};
use std::cell::RefCell;
use std::f64::consts::SQRT_2;
use table::Table;
use tickscope_core::{Grid, IVec2};

/// A grid prepared for fast, shortest routes with eight neighbours and no corner cutting.
///
/// It takes every floor tile to cost the same. Prepare it once, and query it from any thread.
///
/// ```
/// use tickscope_core::{Grid, IVec2};
/// use tickscope_nav::JumpMap;
///
/// let map = JumpMap::new(&Grid::from_rows(&["...", ".#."], 1.0)?);
/// let route = map.route(IVec2::new(0, 0), IVec2::new(2, 0)).expect("there is a way round");
/// assert_eq!(route.length(), 4.0);
/// # Ok::<(), tickscope_core::Error>(())
/// ```
#[derive(Debug)]
pub struct JumpMap {
    table: Table,
    regions: Regions,
}

/// A route from tile to neighbouring tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileRoute {
    pub(crate) tiles: Vec<IVec2>,
    diagonal_steps: usize,
}

impl JumpMap {
    /// Prepares a grid, in time and memory proportional to its area.
    pub fn new(grid: &Grid) -> Self {
        Self { table: Table::new(grid), regions: Regions::new(grid) }
    }

    /// A shortest route, or `None` if there is none or either end is not floor.
    pub fn route(&self, from: IVec2, to: IVec2) -> Option<TileRoute> {
        self.search(from, to, |_| ())
    }

    /// The same, telling `seen` of each tile that the search goes on from.
    pub(crate) fn search(
        &self,
        from: IVec2,
        to: IVec2,
        seen: impl FnMut(IVec2),
    ) -> Option<TileRoute> {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        if !self.regions.connect(from, to) {
            return None;
        }
        let points = SCRATCH
            .with_borrow_mut(|scratch| Search::new(&self.table, scratch, to).run(from, seen));
        points.map(|points| TileRoute::through(&points))
    }
}

impl TileRoute {
    /// Every tile, from the start to the goal.
    pub fn tiles(&self) -> &[IVec2] {
        &self.tiles
    }

    /// In tiles: 1 for each straight step, and √2 for each diagonal one.
    pub fn length(&self) -> f64 {
        let straight_steps = self.tiles.len() - 1 - self.diagonal_steps;
        straight_steps as f64 + self.diagonal_steps as f64 * SQRT_2
    }

    /// From each point to the next it goes diagonally first, and then straight.
    fn through(points: &[IVec2]) -> Self {
        let legs = || points.windows(2).map(|pair| (pair[0], pair[1] - pair[0]));
        let steps: i32 = legs().map(|(_, offset)| offset.abs().max_element()).sum();
        let mut route = Self { tiles: Vec::with_capacity(steps as usize + 1), diagonal_steps: 0 };
        route.tiles.push(points[0]);
        for (from, offset) in legs() {
            let (span, sign) = (offset.abs(), offset.signum());
            let tiles = (1..=span.max_element()).map(|n| from + span.min(IVec2::splat(n)) * sign);
            route.tiles.extend(tiles);
            route.diagonal_steps += span.min_element() as usize;
        }
        route
    }
}
