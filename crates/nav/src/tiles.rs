//! The tiles of a level as routes find them, with its regions laid over them.

use std::borrow::Cow;
use std::ops::ControlFlow;
use tickscope_core::{Contours, Grid, IVec2, Level, Sweep, Vec2};

/// The level's `grid`, in which each tile that a solid region reaches into is wall, and each whose
/// centre is in a costly region costs so much more.
#[doc(hidden)]
pub fn route_tiles<'a>(level: &Level, grid: &'a Grid) -> Cow<'a, Grid> {
    let overlays = level.overlays();
    if overlays.routing == 0 {
        return Cow::Borrowed(grid);
    }
    Cow::Owned(grid.clone().with_costs(|costs| {
        let mut change = |tile, new: &dyn Fn(u8) -> u8| {
            if let Some(cost) = grid.index_of(tile).map(|index| &mut costs[index]) {
                *cost = if *cost == Grid::WALL { Grid::WALL } else { new(*cost) };
            }
        };
        for region in &overlays.costly {
            let dearer = |cost: u8| cost.saturating_add(region.cost - 1);
            centres_in(grid, &region.of.area).for_each(|tile| change(tile, &dearer));
        }
        for region in &overlays.solid {
            centres_in(grid, &region.of.area).for_each(|tile| change(tile, &|_| Grid::WALL));
            each_cut_tile(grid, &region.of.area, |tile| change(tile, &|_| Grid::WALL));
        }
    }))
}

/// Whether one of these areas covers only a part of some floor tile, so that a body may fit by it.
pub(crate) fn has_cut_tiles<'a>(
    grid: &Grid,
    mut areas: impl Iterator<Item = &'a Contours>,
) -> bool {
    areas.any(|area| {
        let mut is_cut = false;
        each_cut_tile(grid, area, |tile| is_cut |= !grid.is_wall(tile));
        is_cut
    })
}

/// Other costs on the same tiles.
pub(crate) fn like(grid: &Grid, cost: impl FnMut(IVec2) -> u8) -> Grid {
    let other = Grid::from_fn(grid.size(), grid.cell(), cost);
    other.and_then(|it| it.with_origin(grid.origin())).expect("it has the size of a valid grid")
}

fn centres_in(grid: &Grid, area: &Contours) -> impl Iterator<Item = IVec2> {
    let low = grid.tile_at(area.bounds().min).max(IVec2::ZERO);
    let high = grid.tile_at(area.bounds().max).min(grid.size() - 1);
    let tiles = (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
    tiles.filter(|&tile| area.contains(grid.centre(tile)))
}

/// Visits the tiles that the border of an area runs through, and not just along.
fn each_cut_tile(grid: &Grid, area: &Contours, mut visit: impl FnMut(IVec2)) {
    let hair = Vec2::splat((area.snap().weld() / 2.0).min(grid.cell() / 100.0));
    for &[from, to] in area.edges() {
        let (direction, length) = (to - from).normalize_and_length();
        let line = Sweep { from, direction, length, radius: 0.0 };
        line.each_tile(grid, |tile, _| {
            let rect = grid.rect(tile);
            if line.through_box(rect.min + hair - from, rect.max - hair - from).is_some() {
                visit(tile);
            }
            ControlFlow::Continue(())
        });
    }
}
