//! Drawing the solid parts of Tiled layers as walls.

use super::layers::Sheet;
use super::library::Library;
use super::model::{Object, Tileset};
use super::shapes::{self, ID_BITS, TileLook};
use crate::ScenarioError;
use crate::level::canvas::{Canvas, Outline};
use crate::text::Text;
use std::collections::BTreeSet;
use tickscope_core::Vec2;

/// What on a layer is wall.
pub(super) enum Solid {
    Everything,
    Tiles(BTreeSet<u32>),
    Shapes,
}

pub(super) struct Painter<'a> {
    pub(super) text: &'a Text,
    pub(super) canvas: Canvas,
    pub(super) library: Library<'a>,
    pub(super) solid: Solid,
    /// The map's tile that is the canvas's north-west one.
    pub(super) origin: [i64; 2],
    pub(super) tile_size: Vec2,
    pub(super) is_isometric: bool,
}

impl Painter<'_> {
    pub(super) fn paint(&mut self, sheet: &Sheet) -> Result<(), ScenarioError> {
        let (text, tile_size, [west, north]) = (self.text, self.tile_size, self.origin);
        let refuse = |cause| sheet.error(text, cause);
        sheet
            .for_each_tile(tile_size, |x, y, id| self.paint_tile(x - west, y - north, id))
            .map_err(refuse)?;

        let to_tiles =
            |pixel| (pixel + sheet.shift) / tile_size - Vec2::new(west as f32, north as f32);
        for object in &sheet.objects {
            for outline in self.outlines(object)? {
                self.canvas.draw(&outline.map(to_tiles)).map_err(refuse)?;
            }
        }
        Ok(())
    }

    fn paint_tile(&mut self, column: i64, row: i64, id: u32) -> Result<(), String> {
        let is_wall = match &self.solid {
            Solid::Everything => id & ID_BITS != 0,
            Solid::Tiles(ids) => ids.contains(&(id & ID_BITS)),
            Solid::Shapes => match self.library.tile(id).filter(|tile| !tile.shapes.is_empty()) {
                None => false,
                Some(_) if self.is_isometric => true,
                Some(tile) if tile.size == self.tile_size && tile.offset == Vec2::ZERO => true,
                // Such as a tree that is several tiles tall, and solid only at its trunk.
                Some(tile) => {
                    let corner = Vec2::new(column as f32, row as f32 + 1.0);
                    for shape in tile.shapes_on_layer(id) {
                        self.canvas.draw(&shape.map(|pixel| corner + pixel / self.tile_size))?;
                    }
                    false
                }
            },
        };
        if is_wall {
            self.canvas.wall(column, row);
        }
        Ok(())
    }

    /// The solid parts of an object, in pixels.
    fn outlines(&mut self, object: &Object) -> Result<Vec<Outline>, ScenarioError> {
        let object = self.library.complete(object, &self.text.file)?;
        let id = match (&self.solid, object.gid) {
            (Solid::Everything, None) => return Ok(Vec::from_iter(shapes::outline(&object))),
            (Solid::Tiles(ids), Some(id)) if !ids.contains(&(id & ID_BITS)) => None,
            (_, id) => id,
        };
        let Some(id) = id else { return Ok(Vec::new()) };
        self.library.read_tilesets()?;
        let unknown = TileLook::plain(&Tileset::default());
        let tile = self.library.tile(id).unwrap_or(&unknown);
        Ok(match self.solid {
            Solid::Shapes if tile.shapes.is_empty() => Vec::new(),
            // Its picture stands upright, on the one tile behind its foot.
            _ if self.is_isometric => {
                vec![Outline::rectangle(Vec2::new(object.x, object.y), -self.tile_size)]
            }
            Solid::Shapes => tile.shapes_of(&object),
            Solid::Everything | Solid::Tiles(_) => vec![tile.frame_of(&object)],
        })
    }
}
