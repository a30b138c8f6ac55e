//! Dropping walls, and the parts of a level where nothing happens.

use super::{Likeness, Shrinker};
use std::collections::BTreeSet;
use tickscope_core::{Command, Grid, IVec2, Level, Polygons, Rect, Setup, Terrain, Vec2};

/// A grid is cut down to where agents went and so many tiles more, with the least tried first.
const MARGINS: [i32; 4] = [1, 4, 12, 40];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piece {
    Tile(i32, i32),
    Floor(usize),
    Wall(usize),
}

/// What could be taken from a terrain, each with a point of it. A grid's rim stays, as outside is wall anyway.
pub(super) fn pieces(level: &Level) -> Vec<(Piece, Vec2)> {
    let mut pieces = Vec::new();
    if let Some(grid) = level.grid() {
        let inner = (1..grid.size().y - 1)
            .flat_map(|y| (1..grid.size().x - 1).map(move |x| IVec2::new(x, y)));
        let marked = inner.filter(|&tile| grid.cost(tile) != Grid::FLOOR);
        pieces.extend(marked.map(|tile| (Piece::Tile(tile.x, tile.y), grid.centre(tile))));
    }
    if let Some(polygons) = level.polygons() {
        let corner = |polygon: &Vec<Vec2>| polygon.first().copied().unwrap_or_default();
        pieces.extend((0..).map(Piece::Wall).zip(polygons.walls().iter().map(corner)));
        pieces.extend(
            (0..)
                .map(Piece::Floor)
                .zip(polygons.floors().iter().map(corner))
                .filter(|_| polygons.floors().len() > 1),
        );
    }
    pieces
}

impl Shrinker<'_> {
    pub(super) fn drop_walls(&mut self) {
        let (setup, travelled) = (self.best.clone(), self.witness.travelled);
        if *setup.level.terrain() == Terrain::Plane {
            return;
        }
        self.take_first(&[Terrain::Plane], Likeness::Close, |plane| {
            with_terrain(&setup, plane.clone())
        });
        if self.best.level.grid().is_some() {
            self.take_first(&MARGINS, Likeness::Close, |&margin| {
                cropped(&setup, travelled, margin)
            });
        }
        let (mut pieces, at) =
            (pieces(&self.best.level), self.witness.fault.at.unwrap_or_default());
        pieces.sort_by(|a, b| b.1.distance(at).total_cmp(&a.1.distance(at)));
        self.reduce(&pieces, Likeness::Close, |setup, dropped| {
            with_terrain(setup, without(&setup.level, &dropped.iter().map(|it| it.0).collect())?)
        });
    }
}

fn without(level: &Level, dropped: &BTreeSet<Piece>) -> Option<Terrain> {
    if let Some(grid) = level.grid() {
        let cost = |tile: IVec2| {
            if dropped.contains(&Piece::Tile(tile.x, tile.y)) {
                Grid::FLOOR
            } else {
                grid.cost(tile)
            }
        };
        return Grid::from_fn(grid.size(), grid.cell(), cost)
            .ok()?
            .with_origin(grid.origin())
            .ok()
            .map(Terrain::Grid);
    }
    let kept = |all: &[Vec<Vec2>], piece: fn(usize) -> Piece| {
        Vec::from_iter(
            all.iter()
                .enumerate()
                .filter(|it| !dropped.contains(&piece(it.0)))
                .map(|it| it.1.clone()),
        )
    };
    let polygons = level.polygons()?;
    Polygons::new(kept(polygons.floors(), Piece::Floor), kept(polygons.walls(), Piece::Wall))
        .ok()
        .map(Terrain::Polygons)
}

/// With a rim of wall round it. Gives nothing if that is hardly smaller.
fn cropped(setup: &Setup, travelled: Rect, margin: i32) -> Option<Setup> {
    let grid = setup.level.grid()?;
    let wanted =
        travelled.grown(setup.kinds.values().map(|kind| kind.body.radius()).fold(0.0, f32::max));
    let within = |tile: IVec2| tile.clamp(IVec2::ZERO, grid.size() - 1);
    let [first, last] = [(wanted.min, -1), (wanted.max, 1)]
        .map(|(at, way)| within(within(grid.tile_at(at)) + way * (margin + 1)));
    let size = last - first + 1;
    if 4 * size.element_product() > 3 * grid.size().element_product() {
        return None;
    }
    let is_inside = |tile: IVec2| tile.cmpgt(IVec2::ZERO).all() && tile.cmplt(size - 1).all();
    let cost = |tile: IVec2| if is_inside(tile) { grid.cost(first + tile) } else { Grid::WALL };
    let smaller =
        Grid::from_fn(size, grid.cell(), cost).ok()?.with_origin(grid.rect(first).min).ok()?;
    let mut setup = with_terrain(setup, Terrain::Grid(smaller))?;
    for due in &mut setup.commands {
        if let Command::Paint { tiles, .. } = &mut due.command {
            *tiles =
                tiles.iter().map(|&tile| tile - first).filter(|&tile| is_inside(tile)).collect();
        }
    }
    Some(setup)
}

fn with_terrain(setup: &Setup, terrain: Terrain) -> Option<Setup> {
    let regions = setup.level.regions().map(|(name, region)| (name, Some(region.clone())));
    Some(setup.clone().with_level(Level::new(terrain).ok()?.with_regions(regions).ok()?))
}
