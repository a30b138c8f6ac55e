//! The ground and the walls.

mod grid_lines;
mod regions;
mod tiles;
mod track;
mod walls;

pub(crate) use regions::draw_regions;
pub(crate) use walls::Walls;

use crate::Stroke;
use crate::camera::corners;
use crate::canvas::{Canvas, flat};
use tickscope_core::{Level, Terrain};

/// Draws everything that agents stand on.
pub(crate) fn draw_ground(canvas: &mut Canvas, level: &Level, grid_lines: bool) {
    let (palette, bounds) = (canvas.palette, level.bounds());
    let everywhere = canvas.lens.visible_ground();
    let (ground, colour) = match level.terrain() {
        Terrain::Track(_) => (everywhere, palette.grass),
        _ => (bounds.unwrap_or(everywhere), palette.floor),
    };
    canvas.rects([ground], 0.0, colour);
    if let Some(grid) = level.grid() {
        tiles::draw_costs(canvas, level, grid);
    }
    if grid_lines {
        grid_lines::draw(canvas, ground, level.grid());
    }
    if let Some(track) = level.track() {
        track::draw(canvas, track);
    }
    if level.wrap_size().is_some() {
        let edge: Vec<_> = flat(corners(ground)).collect();
        canvas.outline(&edge, Stroke::new(1.0, palette.marking).dashed());
    }
}
