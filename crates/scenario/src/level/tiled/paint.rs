//! Drawing the solid parts of Tiled layers as walls.

use super::layers::FlatLayer;
use super::library::Library;
use super::model::{Object, Tileset};
use super::properties::{Mark, Properties};
use super::shapes::{self, ID_BITS, TileLook};
use crate::ScenarioError;
use crate::level::canvas::{Canvas, Outline};
use crate::text::Text;
use std::collections::BTreeSet;
use tickscope_core::Vec2;

/// What on a layer is wall.
#[derive(Clone)]
pub(super) enum Solid<'a> {
    Everything,
    Tiles(BTreeSet<u32>),
    Shapes,
    /// What a property says is solid, and, if `by_default`, what none speaks of.
    Marked {
        mark: Mark<'a>,
        by_default: bool,
    },
}

/// How much of a tile or an object is wall.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Nothing,
    Shapes,
    Whole,
}

impl Solid<'_> {
    /// `own` are the properties of an object; `id` is 0 for one that is not a tile.
    fn part(&self, id: u32, tile: Option<&TileLook>, own: Option<&Properties>) -> Part {
        let whole_if = |is_wall| if is_wall { Part::Whole } else { Part::Nothing };
        let has_shapes = tile.is_some_and(|tile| !tile.shapes.is_empty());
        match self {
            Self::Everything => Part::Whole,
            Self::Tiles(ids) => whole_if(id != 0 && ids.contains(&(id & ID_BITS))),
            Self::Shapes if has_shapes => Part::Shapes,
            Self::Shapes => Part::Nothing,
            &Self::Marked { mark, by_default } => {
                let mut all = own.into_iter().chain(tile.map(|tile| &tile.properties));
                match all.find_map(|flags| flags.is_solid(mark)) {
                    Some(true) if has_shapes && !by_default => Part::Shapes,
                    said => whole_if(said.unwrap_or(by_default)),
                }
            }
        }
    }
}

pub(super) struct Painter<'a> {
    pub(super) text: &'a Text,
    pub(super) library: Library<'a>,
    /// The pixels along each side of a tile, as objects measure them.
    pub(super) tile_size: Vec2,
    /// For an isometric map, the size of a tile on the screen.
    pub(super) isometric: Option<Vec2>,
}

impl Painter<'_> {
    /// `origin` is the map's tile that is the canvas's north-west one.
    pub(super) fn paint_tiles(
        &self,
        (flat, solid): (&FlatLayer, &Solid<'_>),
        [west, north]: [i64; 2],
        canvas: &mut Canvas,
    ) -> Result<(), String> {
        flat.for_each_tile(self.tile_size, |x, y, id| match id & ID_BITS {
            0 => Ok(()),
            _ => self.paint_tile([x - west, y - north], id, solid, canvas),
        })
    }

    fn paint_tile(
        &self,
        [column, row]: [i64; 2],
        id: u32,
        solid: &Solid<'_>,
        canvas: &mut Canvas,
    ) -> Result<(), String> {
        let (grid, tile) = (self.tile_size, self.library.tile(id));
        let part = solid.part(id, tile, None);
        let is_odd = |tile: &&TileLook| match part {
            Part::Shapes if canvas.keeps_shapes() => true,
            Part::Shapes => tile.size_on_layer(id, grid) != grid || tile.offset != Vec2::ZERO,
            _ => tile.size_on_layer(id, grid).cmpgt(grid).any(),
        };
        let corner = Vec2::new(column as f32, row as f32 + 1.0);
        match (part, tile.filter(is_odd).filter(|_| self.isometric.is_none())) {
            (Part::Nothing, _) => {}
            (_, None) => canvas.wall(column, row),
            // Such as a tree that is several tiles tall, and solid only at its trunk.
            (Part::Shapes, Some(tile)) => {
                for shape in tile.shapes_on_layer(id, grid) {
                    canvas.draw(&shape.map(|pixel| corner + pixel / grid))?;
                }
            }
            // Tiled draws a large tile up and to the right from its place.
            (Part::Whole, Some(tile)) => {
                let size = tile.size_on_layer(id, grid) / grid * Vec2::new(1.0, -1.0);
                canvas.draw(&Outline::rectangle(corner + (tile.offset / grid).round(), size))?;
            }
        }
        Ok(())
    }

    /// The solid parts of a layer's objects, in tiles of the map.
    pub(super) fn object_outlines(
        &mut self,
        flat: &FlatLayer,
        solid: &Solid<'_>,
    ) -> Result<Vec<Outline>, ScenarioError> {
        let mut all = Vec::new();
        for object in &flat.objects {
            let object = match (self.library.complete(object, &self.text.file), solid) {
                (Err(_), Solid::Marked { mark: Mark::Usual, by_default: false }) => continue,
                (object, _) => object?,
            };
            let to_tiles = |pixel| (pixel + flat.shift) / self.tile_size;
            all.extend(self.outlines(&object, solid)?.iter().map(|it| it.map(to_tiles)));
        }
        Ok(all)
    }

    /// The solid parts of an object, in pixels.
    pub(super) fn outlines(
        &self,
        object: &Object,
        solid: &Solid<'_>,
    ) -> Result<Vec<Outline>, ScenarioError> {
        let id = object.gid.unwrap_or(0);
        let part = solid.part(id, self.library.tile(id), Some(&object.properties));
        if part == Part::Nothing {
            return Ok(Vec::new());
        }
        if object.gid.is_none() {
            return Ok(Vec::from_iter(shapes::outline(object)));
        }
        self.library.check_tilesets()?;
        let unknown = TileLook::plain(&Tileset::default());
        let tile = self.library.tile(id).unwrap_or(&unknown);
        Ok(match self.isometric {
            // Its picture stands upright, on the one tile behind its foot.
            Some(on_screen) => {
                let Vec2 { x: across, y: down } = tile.foot_of(object) / on_screen;
                let foot = Vec2::new(down + across, down - across) * self.tile_size;
                vec![Outline::rectangle(Vec2::new(object.x, object.y) + foot, -self.tile_size)]
            }
            None if part == Part::Shapes => tile.shapes_of(object),
            None => vec![tile.frame_of(object)],
        })
    }
}
