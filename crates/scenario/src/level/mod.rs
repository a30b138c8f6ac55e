//! Importing levels from other programs' files.

mod cells;
mod movingai;
mod track;
mod walls;

pub use movingai::{PathQuery, load_queries};
pub(crate) use track::track_point;
pub use walls::Walls;

use crate::files::Reader;
use crate::text::Text;
use crate::{Folder, ScenarioError};
use std::path::Path;
use tickscope_core::{IVec2, Level, Terrain};

/// How to read a level file. The default suits most files.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LevelOptions {
    /// The side of a tile in metres; 1 if left out.
    pub cell: Option<f32>,
    /// What counts as wall in a Tiled or LDtk map; guessed from names if left out.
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
    read(path.as_ref(), options, &Reader::new(&Folder::default()))
}

pub(crate) fn read(
    path: &Path,
    options: &LevelOptions,
    reader: &Reader<'_>,
) -> Result<Level, ScenarioError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let text = |usable| {
        reader.text(path).and_then(|text| options.allow_only(usable, &text).map(|()| text))
    };
    let terrain = match &*extension {
        "map" => Terrain::Grid(movingai::read_map(&text(&["cell"])?, options.cell())?),
        "csv" => {
            let text = Text::decode_loosely(path, reader.bytes(path)?)?;
            options.allow_only(&[], &text)?;
            Terrain::Track(track::read(&text)?)
        }
        _ => {
            let message = "this is not a level; use a .map, .tmx, .tmj, .json, .ldtk or .csv file";
            return Err(ScenarioError::in_file(path, message));
        }
    };
    Level::new(terrain).map_err(|error| ScenarioError::in_file(path, error))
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
