//! LDtk projects, with their levels inside them or in files of their own.

mod entities;
mod guess;
mod model;

use super::canvas::{Canvas, Outline};
use super::walls::{listed, not_found};
use super::{LevelOptions, Walls, json};
use crate::ScenarioError;
use crate::files::{Reader, beside};
use crate::text::Text;
use model::{Definitions, Entity, Layer, Level, Project, Tile};
use std::collections::BTreeSet;
use tickscope_core::Vec2;

/// What on a layer is wall.
enum Solid {
    Everything,
    Values(BTreeSet<u32>),
    Tiles(BTreeSet<u32>),
}

/// Whether a `.json` file is an LDtk project, which can be saved under that extension.
pub(super) fn is_project(text: &Text) -> bool {
    text.body.contains("\"jsonVersion\"") && text.body.contains("\"defs\"")
}

pub(super) fn read_project(
    text: &Text,
    options: &LevelOptions,
    reader: &Reader<'_>,
) -> Result<Canvas, ScenarioError> {
    let project: Project = json::parse(text, "an LDtk project")?;
    let level = find_level(&project, options.level.as_deref()).map_err(|why| text.error(why))?;
    let (None, Some(name)) = (&level.layer_instances, &level.external_rel_path) else {
        return paint(level, &project.defs, options, (text, reader));
    };
    let own_file = reader.text(&beside(&text.file, name));
    let painted =
        own_file.and_then(|own_file| read_with(&own_file, &project.defs, options, reader));
    painted.map_err(|error| error.named_by(&text.error("")))
}

/// Reads a `.ldtkl` file alone, in which IntGrid values have no names.
pub(super) fn read_level(
    text: &Text,
    options: &LevelOptions,
    reader: &Reader<'_>,
) -> Result<Canvas, ScenarioError> {
    read_with(text, &Definitions::default(), options, reader)
}

fn read_with(
    text: &Text,
    definitions: &Definitions,
    options: &LevelOptions,
    reader: &Reader<'_>,
) -> Result<Canvas, ScenarioError> {
    paint(&json::parse(text, "an LDtk level")?, definitions, options, (text, reader))
}

/// The level called `NAME` or `WORLD/NAME`, or else the first.
fn find_level<'a>(project: &'a Project, wanted: Option<&str>) -> Result<&'a Level, String> {
    let in_worlds = project.worlds.iter().flat_map(|world| {
        world
            .levels
            .iter()
            .map(|level| (format!("{}/{}", world.identifier, level.identifier), level))
    });
    let loose = project.levels.iter().map(|level| (level.identifier.clone(), level));
    let levels: Vec<(String, &Level)> = loose.chain(in_worlds).collect();
    let is_wanted = |(name, level): &&(String, &Level)| {
        wanted.is_none_or(|wanted| wanted == name || wanted == level.identifier)
    };
    let names: Vec<&str> = levels.iter().map(|(name, _)| name.as_str()).collect();
    levels.iter().find(is_wanted).map(|(_, level)| *level).ok_or_else(|| match wanted {
        Some(wanted) => not_found("level", wanted, &names),
        None => "this project has no levels; add one".to_owned(),
    })
}

fn paint(
    level: &Level,
    definitions: &Definitions,
    options: &LevelOptions,
    (text, reader): (&Text, &Reader<'_>),
) -> Result<Canvas, ScenarioError> {
    let layers = level.layer_instances.as_deref().unwrap_or_default();
    let tell = |note: &str| reader.note(&text.file, note);
    let chosen = choose(options.walls.as_ref(), layers, definitions, tell);
    chosen.and_then(|chosen| paint_chosen(level, chosen, options)).map_err(|why| text.error(why))
}

fn paint_chosen(
    level: &Level,
    chosen: Vec<(&Layer, Solid)>,
    options: &LevelOptions,
) -> Result<Canvas, String> {
    // Layers may differ in their grid, and the finest loses nothing.
    let pixels = chosen.iter().map(|(layer, _)| layer.grid_size.get()).min().unwrap_or(1);
    let tiles = |side: u32| side.div_ceil(pixels).into();
    let mut canvas = Canvas::new(tiles(level.px_wid), tiles(level.px_hei), options)?;
    for (layer, solid) in chosen {
        let painted = layer.paint(&solid, pixels, options, &mut canvas);
        painted.map_err(|cause| format!("layer {:?}: {cause}", layer.name))?;
    }
    for layer in level.layer_instances.iter().flatten() {
        canvas
            .objects
            .extend(layer.entity_instances.iter().map(|it| layer.object(it, pixels as f32)));
    }
    Ok(canvas)
}

/// What is solid, and on which layers. `tell` is given a note if that is a guess.
fn choose<'a>(
    rule: Option<&Walls>,
    layers: &'a [Layer],
    definitions: &Definitions,
    tell: impl Fn(&str),
) -> Result<Vec<(&'a Layer, Solid)>, String> {
    let each = |solid: &dyn Fn(&Layer) -> Option<Solid>| -> Vec<_> {
        layers.iter().filter_map(|layer| Some((layer, solid(layer)?))).collect()
    };
    let set = |numbers: &[u32]| numbers.iter().copied().collect();
    let names: Vec<&str> = layers.iter().map(|layer| layer.name.as_str()).collect();
    let (chosen, cause) = match rule {
        Some(Walls::Layer(name)) if !names.contains(&name.as_str()) => {
            return Err(not_found("layer", name, &names));
        }
        Some(Walls::Layer(name)) => {
            (each(&|it| (it.name == *name).then_some(Solid::Everything)), "")
        }
        Some(Walls::IntGrid(values)) => (
            each(&|layer| layer.is_int_grid().then(|| Solid::Values(set(values)))),
            "this level has no IntGrid layer",
        ),
        Some(Walls::Tiles(ids)) => (
            each(&|layer| layer.tiles().next().map(|_| Solid::Tiles(set(ids)))),
            "this level has no tiles",
        ),
        Some(Walls::Shapes) => (Vec::new(), "LDtk has no collision shapes"),
        Some(Walls::Property(_)) => (Vec::new(), "`Property` is for Tiled maps"),
        None => {
            let guess = guess::guess(layers, definitions).inspect(|(_, note)| tell(note));
            (
                guess.unwrap_or_default().0,
                "no layer or IntGrid value is named for walls or collision",
            )
        }
    };
    if !chosen.is_empty() {
        return Ok(chosen);
    }
    Err(format!(
        "{cause}; give `walls` as Layer(\"name\") or IntGrid([value, ..]). The layers are {}",
        listed(names)
    ))
}

impl Layer {
    fn is_int_grid(&self) -> bool {
        self.kind == "IntGrid"
    }

    fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.grid_tiles.iter().chain(&self.auto_layer_tiles)
    }

    /// Draws on a canvas whose tiles are `pixels` wide.
    fn paint(
        &self,
        solid: &Solid,
        pixels: u32,
        options: &LevelOptions,
        canvas: &mut Canvas,
    ) -> Result<(), String> {
        let (pixels, side) = (pixels as f32, self.grid_size.get() as f32);
        // Squares move by whole tiles, so that a small offset does not thicken every wall.
        let shift = (self.offset() / pixels).round();
        let mut square = |corner: Vec2| {
            let corner = corner / pixels + shift;
            if side != pixels {
                return canvas.draw(&Outline::rectangle(corner, Vec2::splat(side / pixels)));
            }
            canvas.wall(corner.x.round() as i64, corner.y.round() as i64);
            Ok(())
        };
        match solid {
            Solid::Values(values) => self.each_cell(|value| values.contains(&value), square),
            Solid::Everything if self.is_int_grid() => self.each_cell(|value| value != 0, square),
            Solid::Tiles(ids) => {
                self.tiles().filter(|tile| ids.contains(&tile.id)).try_for_each(|it| square(it.px))
            }
            Solid::Everything => {
                self.tiles().try_for_each(|tile| square(tile.px))?;
                let is_wall = |it: &&Entity| options.rule_for(&it.identifier, it.name()).is_none();
                let mut walls = self.entity_instances.iter().filter(is_wall);
                walls.try_for_each(|entity| canvas.draw(&self.outline(entity, pixels)))
            }
        }
    }

    /// Visits the north-west pixel of each IntGrid cell that has a wanted value.
    fn each_cell(
        &self,
        is_wanted: impl Fn(u32) -> bool,
        visit: impl FnMut(Vec2) -> Result<(), String>,
    ) -> Result<(), String> {
        let (width, height, found) = (self.width, self.height, self.int_grid_csv.len());
        if found as u64 != u64::from(width) * u64::from(height) {
            return Err(format!(
                "it should hold {width} by {height} values, but has {found}; save it again from LDtk"
            ));
        }
        let wanted = self.int_grid_csv.iter().zip(0..).filter(|(value, _)| is_wanted(**value));
        let cell = |(_, index): (_, u32)| Vec2::new((index % width) as f32, (index / width) as f32);
        wanted.map(cell).map(|cell| cell * self.grid_size.get() as f32).try_for_each(visit)
    }
}
