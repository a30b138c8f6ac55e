//! Importing levels from other programs' files.

mod canvas;
mod cells;
mod json;
mod ldtk;
mod mesh;
mod movingai;
mod names;
mod obj;
mod objects;
mod tiled;
mod track;
mod track_header;
mod walls;
mod xml;

pub use movingai::{LineQuery, PathQuery, load_line_queries, load_queries};
pub(crate) use objects::{ObjectRule, Placed, agent_specs};
pub(crate) use track::track_point;
pub use walls::Walls;

use crate::files::Reader;
use crate::text::Text;
use crate::{Folder, ScenarioError, limits};
use canvas::Canvas;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;
use tickscope_core::{IVec2, Level, Terrain, Vec2};

/// How to read a level file. The default suits most files.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LevelOptions {
    /// The side of a tile in metres, or the length of a mesh's unit; 1 if left out.
    pub cell: Option<f32>,
    /// What counts as wall in a Tiled or LDtk map; guessed if left out.
    pub walls: Option<Walls>,
    /// The name of a level in an LDtk project; the first if left out.
    pub level: Option<String>,
    /// Where the south-west corner of a map goes, or the origin of a mesh.
    pub origin: Vec2,
    /// Whether a Tiled or LDtk map becomes polygons, with its shapes as they are drawn.
    pub polygons: bool,
    /// Whether an `.obj` has z up, and not y; guessed if left out.
    pub z_up: Option<bool>,
    /// What the map's objects become, by class. Only a scenario gives these, since they name its kinds.
    pub(crate) objects: BTreeMap<String, ObjectRule>,
}

impl LevelOptions {
    fn cell(&self) -> f32 {
        self.cell.unwrap_or(1.0)
    }

    /// Refuses an option that would silently do nothing.
    fn allow_only(&self, usable: &[&str], text: &Text) -> Result<(), ScenarioError> {
        let options = [
            ("cell", self.cell.is_some_and(|cell| cell != 1.0)),
            ("walls", self.walls.is_some()),
            ("level", self.level.is_some()),
            ("origin", self.origin != Vec2::ZERO),
            ("polygons", self.polygons),
            ("z_up", self.z_up.is_some()),
            ("objects", !self.objects.is_empty()),
        ];
        match options.into_iter().find(|(name, given)| *given && !usable.contains(name)) {
            Some((name, _)) => {
                Err(text
                    .error(format!("`{name}` means nothing to this kind of file; leave it out")))
            }
            None => Ok(()),
        }
    }
}

/// Reads a level by its extension: Moving AI `.map`, Tiled `.tmx`, `.tmj` or `.json`, `.ldtk`, a
/// Wavefront `.obj`, a Polyanya `.mesh`, or a race track `.csv`.
pub fn load_level(path: impl AsRef<Path>, options: &LevelOptions) -> Result<Level, ScenarioError> {
    load_level_with_notes(path, options).map(|(level, _)| level)
}

/// Like [`load_level`], with a note for the user if the walls were guessed.
pub fn load_level_with_notes(
    path: impl AsRef<Path>,
    options: &LevelOptions,
) -> Result<(Level, Vec<String>), ScenarioError> {
    load_level_with_objects(path, options).map(|(level, notes, _)| (level, notes))
}

/// The same, and a line for each class of the map's objects.
pub fn load_level_with_objects(
    path: impl AsRef<Path>,
    options: &LevelOptions,
) -> Result<(Level, Vec<String>, Vec<String>), ScenarioError> {
    let disk = Folder::default();
    let reader = Reader::new(&disk);
    Ok((read(path.as_ref(), options, &reader)?.0, reader.take_notes(), reader.objects.take()))
}

pub(crate) fn read(
    path: &Path,
    options: &LevelOptions,
    reader: &Reader<'_>,
) -> Result<(Level, Vec<Placed>), ScenarioError> {
    let refuse = |message: &dyn Display| ScenarioError::in_file(path, message);
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let terrain = match &*extension {
        "map" => {
            let text = reader.text(path)?;
            options.allow_only(&["cell", "origin"], &text)?;
            let grid = movingai::read_map(&text, options.cell())?;
            Terrain::Grid(grid.with_origin(options.origin).map_err(|error| refuse(&error))?)
        }
        "obj" | "mesh" => {
            let text = Text::decode_loosely(path, reader.bytes(path)?)?;
            let usable = ["cell", "origin", "polygons", "z_up"];
            options.allow_only(&usable[..if extension == "obj" { 4 } else { 3 }], &text)?;
            if options.cell() <= 0.0 {
                return Err(refuse(
                    &"`cell` is the length of the file's unit, and must be above 0",
                ));
            }
            Terrain::Polygons(match &*extension {
                "obj" => obj::read(&text, options, reader)?,
                _ => mesh::read(&text, options)?,
            })
        }
        "csv" => {
            let text = Text::decode_loosely(path, reader.bytes(path)?)?;
            options.allow_only(&[], &text)?;
            Terrain::Track(track::read(&text)?)
        }
        "tmx" | "tmj" | "json" | "ldtk" | "ldtkl" => {
            let canvas = read_editor_map(&reader.text(path)?, &extension, options, reader)?;
            let level = Level::new(canvas.terrain(options).map_err(|error| refuse(&error))?);
            let level = level.map_err(|error| refuse(&error))?;
            return objects::place(level, canvas, options, (path, reader));
        }
        "tsx" | "tsj" => return Err(refuse(&"this is a tileset; name a map that uses it")),
        "tx" | "tj" => return Err(refuse(&"this is a template; name a map that uses it")),
        "scen" => return Err(refuse(&"this is a query file; name the .map that it is for")),
        _ => {
            let message = "this is not a level; use a .map, .tmx, .tmj, .json, .ldtk, .obj, .mesh or .csv file";
            return Err(refuse(&message));
        }
    };
    Ok((Level::new(terrain).map_err(|error| refuse(&error))?, Vec::new()))
}

fn read_editor_map(
    text: &Text,
    extension: &str,
    options: &LevelOptions,
    reader: &Reader<'_>,
) -> Result<Canvas, ScenarioError> {
    if extension == "ldtk" || (extension == "json" && ldtk::is_project(text)) {
        return ldtk::read_project(text, options, reader);
    }
    options.allow_only(&["cell", "walls", "origin", "polygons", "objects"], text)?;
    match extension {
        "ldtkl" => ldtk::read_level(text, options, reader),
        _ => tiled::read(text, options, reader),
    }
}

/// Counts elements by the letter that opens each, before any takes memory. End tags do not count.
fn check_elements(text: &Text, opening: char) -> Result<(), ScenarioError> {
    let starts = text.body.match_indices(opening).map(|(offset, _)| offset);
    let most = limits::MAP_ELEMENTS;
    match starts.filter(|offset| !text.body[offset + 1..].starts_with('/')).nth(most) {
        Some(offset) => Err(text.error_at(
            offset,
            format!(
                "this is past the limit of {most} elements; store layers as CSV, or split the map"
            ),
        )),
        None => Ok(()),
    }
}

/// The size of a grid, if it is within the limit.
fn checked_size(width: u64, height: u64) -> Result<IVec2, String> {
    let most = tickscope_core::limits::GRID_CELLS as u64;
    if width == 0 || height == 0 {
        return Err("the map has no tiles; give it a width and a height".to_owned());
    }
    if width.saturating_mul(height) > most {
        return Err(format!("{width} by {height} tiles is past the limit of {most}; crop the map"));
    }
    Ok(IVec2::new(width as i32, height as i32))
}
