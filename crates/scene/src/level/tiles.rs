//! A grid level in pieces that are cheap to draw: chunks of merged rectangles, or one bitmap.

use crate::camera::corners;
use crate::canvas::Canvas;
use crate::lens::Lens;
use crate::raster::{LONGEST_IMAGE_SIDE, indexed_png};
use crate::theme::Palette;
use crate::{Area, Mark, Rgba};
use std::sync::{Arc, OnceLock};
use tickscope_core::{Grid, IVec2, Level, Rect, Vec2};

/// The side of a chunk, in tiles.
const CHUNK: i32 = 32;
/// Far from the camera, one tile stands for a square of so many.
const STEPS: [i32; 4] = [1, 2, 8, 32];
/// The fewest pixels that a drawn square should cover.
const SMALLEST_SQUARE: f32 = 2.0;
/// From above, a map of more tiles than this is a bitmap while a tile is under so many pixels.
const BITMAP: (usize, f32) = (128 * 128, 5.0);
/// The longest side, in tiles. Short ones sort by depth more reliably.
const LONGEST_SIDE: i32 = 8;

/// An upright face of a wall. The floor is to its left.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
}

/// A square of tiles. Its parts are worked out when first seen.
#[derive(Default)]
struct Chunk {
    /// For each of [`STEPS`], the rectangles that are not plain floor, with their costs.
    rects: [OnceLock<Vec<(u8, Rect)>>; STEPS.len()],
    sides: OnceLock<Vec<Side>>,
}

struct Chunks(Vec<Chunk>);

/// A chunk that is in the picture.
pub(super) struct Seen<'a> {
    grid: &'a Grid,
    chunk: &'a Chunk,
    low: IVec2,
    high: IVec2,
    /// The size of one of its tiles on the screen.
    pub(super) tile_pixels: f32,
}

/// Visits each chunk in the picture, whose walls are `height` high.
pub(super) fn each_seen(
    lens: &Lens,
    level: &Level,
    grid: &Grid,
    height: f32,
    mut visit: impl FnMut(Seen<'_>),
) {
    let count = (grid.size() + CHUNK - 1) / CHUNK;
    let fresh = || Chunks((0..count.element_product()).map(|_| Chunk::default()).collect());
    let chunks = level.cached_for_terrain([0; 2], fresh);
    // A wall's top can be in the picture when its foot is not, so this looks one chunk further.
    let ground = lens.visible_ground();
    let first = (grid.tile_at(ground.min) / CHUNK - 1).max(IVec2::ZERO);
    let last = (grid.tile_at(ground.max) / CHUNK + 1).min(count - 1);
    for place in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    {
        let (low, high) = (place * CHUNK, ((place + 1) * CHUNK).min(grid.size()));
        let rect = Rect { min: grid.rect(low).min, max: grid.rect(high).min };
        if lens
            .may_show(corners(rect).into_iter().flat_map(|at| [at.extend(0.0), at.extend(height)]))
        {
            let middle = ((rect.min + rect.max) / 2.0).extend(0.0);
            let scale = lens.locate(middle).map_or(f32::MAX, |(_, scale)| scale);
            let chunk = &chunks.0[(place.y * count.x + place.x) as usize];
            visit(Seen { grid, chunk, low, high, tile_pixels: scale * grid.cell() });
        }
    }
}

impl Seen<'_> {
    /// The rectangles whose cost is `wanted`, as fine as the zoom can show.
    pub(super) fn rects(&self, wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = (u8, Rect)> {
        let fine_enough = |step: &i32| *step as f32 * self.tile_pixels >= SMALLEST_SQUARE;
        let detail = STEPS.iter().position(fine_enough).unwrap_or(STEPS.len() - 1);
        let rects = self.chunk.rects[detail].get_or_init(|| self.merge(STEPS[detail]));
        rects.iter().copied().filter(move |(cost, _)| wanted(*cost))
    }

    fn merge(&self, step: i32) -> Vec<(u8, Rect)> {
        let size = (self.high - self.low + step - 1) / step;
        let sample = |square: IVec2| (self.low + square * step + step / 2).min(self.high - 1);
        let Ok(squares) = Grid::from_fn(size, 1.0, |square| self.grid.cost(sample(square))) else {
            return Vec::new();
        };
        // Corners come from whole tile numbers, so neighbouring rectangles meet exactly.
        let corner =
            |at: Vec2| self.grid.rect((self.low + at.as_ivec2() * step).min(self.high)).min;
        let mut present = [false; 256];
        squares.costs().iter().for_each(|cost| present[usize::from(*cost)] = true);
        let costs =
            (0..=u8::MAX).filter(|cost| *cost != Grid::FLOOR && present[usize::from(*cost)]);
        let rects =
            costs.flat_map(|cost| squares.rects_of(cost).into_iter().map(move |r| (cost, r)));
        rects
            .map(|(cost, rect)| (cost, Rect { min: corner(rect.min), max: corner(rect.max) }))
            .collect()
    }

    /// The faces between this chunk's floor and any wall.
    pub(super) fn sides(&self) -> &[Side] {
        self.chunk.sides.get_or_init(|| {
            let (low, high) = (self.low, self.high);
            let tiles =
                (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| IVec2::new(x, y)));
            let ways = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
            tiles.flat_map(|tile| ways.map(|along| self.side_from(tile, along))).flatten().collect()
        })
    }

    /// The side that starts at this floor tile and runs `along`, with the wall on its right.
    fn side_from(&self, tile: IVec2, along: IVec2) -> Option<Side> {
        let stretch = |tile: IVec2| tile.div_euclid(IVec2::splat(LONGEST_SIDE));
        let faces = |other: IVec2| {
            stretch(other) == stretch(tile)
                && !self.grid.is_wall(other)
                && self.grid.is_wall(other - along.perp())
        };
        if !faces(tile) || faces(tile - along) {
            return None;
        }
        let length = (1..).find(|steps| !faces(tile + along * *steps))?;
        let start = tile + (IVec2::ONE - along - along.perp()) / 2;
        Some(Side {
            from: self.grid.rect(start).min,
            to: self.grid.rect(start + along * length).min,
        })
    }
}

fn colour_of(palette: &Palette, cost: u8) -> Rgba {
    match cost {
        Grid::WALL => palette.wall,
        Grid::FLOOR => palette.floor,
        _ => palette.floor.mix(palette.costly, 0.1 + 0.1 * f32::from(cost.min(9))),
    }
}

/// Tints the floor that costs more to cross.
pub(super) fn draw_costs(canvas: &mut Canvas, level: &Level, grid: &Grid) {
    if is_bitmap(&canvas.lens, grid) {
        return;
    }
    let mut by_cost: [Vec<Rect>; 10] = Default::default();
    each_seen(&canvas.lens, level, grid, 0.0, |chunk| {
        for (cost, rect) in chunk.rects(|cost| cost != Grid::WALL) {
            by_cost[usize::from(cost.min(9))].push(rect);
        }
    });
    for (cost, rects) in (0..).zip(by_cost) {
        canvas.rects(rects, 0.0, colour_of(canvas.palette, cost));
    }
}

pub(super) fn is_bitmap(lens: &Lens, grid: &Grid) -> bool {
    lens.eye.is_none() && grid.costs().len() > BITMAP.0 && grid.cell() * lens.scale < BITMAP.1
}

/// Draws the whole map as one image, in which plain floor is clear.
pub(super) fn draw_bitmap(canvas: &mut Canvas, level: &Level, grid: &Grid) {
    struct Png(Option<Arc<[u8]>>);
    let (lens, palette) = (canvas.lens, canvas.palette);
    let png = level
        .cached_for_terrain([canvas.theme as u64, 0], || Png(png_of(grid, palette).map(Arc::from)));
    let (low, high) = (grid.origin(), grid.rect(grid.size()).min);
    let corner = |at: Vec2| lens.project(at.extend(0.0));
    if let (Some(png), Some(min), Some(max)) =
        (png.0.clone(), corner(high.with_x(low.x)), corner(high.with_y(low.y)))
    {
        let smooth = grid.cell() * lens.scale < SMALLEST_SQUARE;
        canvas.marks.push(Mark::Image { png, area: Area { min, max }, smooth });
    }
}

/// One pixel for each tile, or for each few tiles of a map that is too large for that.
fn png_of(grid: &Grid, palette: &Palette) -> Option<Vec<u8>> {
    let step = (grid.size().max_element() as usize).div_ceil(LONGEST_IMAGE_SIDE);
    let size = (grid.size() + step as i32 - 1) / step as i32;
    let mut pixels = Vec::with_capacity(size.element_product() as usize);
    for row in grid.costs().chunks(grid.size().x as usize).step_by(step).rev() {
        match step {
            1 => pixels.extend_from_slice(row),
            _ => pixels.extend(row.iter().step_by(step)),
        }
    }
    let mut colours = std::array::from_fn(|cost| colour_of(palette, cost as u8));
    colours[usize::from(Grid::FLOOR)] = palette.floor.faded(0.0);
    indexed_png(size, &pixels, &colours)
}
