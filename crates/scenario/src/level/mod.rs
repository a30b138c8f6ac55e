//! Importing levels from other programs' files.

mod canvas;
mod cells;
mod json;
mod ldtk;
mod movingai;
mod names;
mod tiled;
mod track;
mod track_header;
mod walls;
mod xml;

pub use movingai::{PathQuery, load_queries};
pub(crate) use track::track_point;
pub use walls::Walls;

use crate::files::Reader;
use crate::text::Text;
use crate::{Folder, ScenarioError, limits};
use canvas::Canvas;
use std::fmt::Display;
use std::path::Path;
use tickscope_core::{IVec2, Level, Terrain};

/// How to read a level file. The default suits most files.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LevelOptions {
    /// The side of a tile in metres; 1 if left out.
    pub cell: Option<f32>,
    /// What counts as wall in a Tiled or LDtk map; guessed if left out.
    pub walls: Option<Walls>,
    /// The name of a level in an LDtk project; the first if left out.
    pub level: Option<String>,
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

/// Reads a level by its extension: Moving AI `.map`, Tiled `.tmx`, `.tmj` or `.json`, `.ldtk`, or
/// a race track `.csv`.
pub fn load_level(path: impl AsRef<Path>, options: &LevelOptions) -> Result<Level, ScenarioError> {
    load_level_with_notes(path, options).map(|(level, _)| level)
}

/// Like [`load_level`], with a note for the user if the walls were guessed.
pub fn load_level_with_notes(
    path: impl AsRef<Path>,
    options: &LevelOptions,
) -> Result<(Level, Vec<String>), ScenarioError> {
    let disk = Folder::default();
    let reader = Reader::new(&disk);
    Ok((read(path.as_ref(), options, &reader)?, reader.take_notes()))
}

pub(crate) fn read(
    path: &Path,
    options: &LevelOptions,
    reader: &Reader<'_>,
) -> Result<Level, ScenarioError> {
    let refuse = |message: &dyn Display| ScenarioError::in_file(path, message);
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let terrain = match &*extension {
        "map" => {
            let text = reader.text(path)?;
            options.allow_only(&["cell"], &text)?;
            Terrain::Grid(movingai::read_map(&text, options.cell())?)
        }
        "csv" => {
            let text = Text::decode_loosely(path, reader.bytes(path)?)?;
            options.allow_only(&[], &text)?;
            Terrain::Track(track::read(&text)?)
        }
        "tmx" | "tmj" | "json" | "ldtk" | "ldtkl" => {
            let canvas = read_editor_map(&reader.text(path)?, &extension, options, reader)?;
            Terrain::Grid(canvas.into_grid(options.cell()).map_err(|error| refuse(&error))?)
        }
        "tsx" | "tsj" => return Err(refuse(&"this is a tileset; name a map that uses it")),
        "tx" | "tj" => return Err(refuse(&"this is a template; name a map that uses it")),
        "scen" => return Err(refuse(&"this is a query file; name the .map that it is for")),
        _ => {
            let message = "this is not a level; use a .map, .tmx, .tmj, .json, .ldtk or .csv file";
            return Err(refuse(&message));
        }
    };
    Level::new(terrain).map_err(|error| refuse(&error))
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
    options.allow_only(&["cell", "walls"], text)?;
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
