//! The rule that says which parts of a map are walls.

use crate::text::Text;
use crate::{ScenarioError, syntax};
use serde::Deserialize;
use std::path::Path;
use std::str::FromStr;

/// What counts as wall in a Tiled or LDtk map. It parses from RON, such as `Layer("Rocks")`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Walls {
    /// The tiles or objects of the layer, or of every layer in the group, of this name.
    Layer(String),
    /// Tiles with these global ids, on any layer.
    Tiles(Vec<u32>),
    /// The collision shapes of tiles.
    Shapes,
    /// LDtk cells with these IntGrid values.
    IntGrid(Vec<u32>),
}

impl FromStr for Walls {
    type Err = ScenarioError;

    fn from_str(rule: &str) -> Result<Self, ScenarioError> {
        let text = Text::new(Path::new(""), rule);
        syntax::parse(&text).and_then(|node| node.read(&text)).map_err(|error| {
            text.error(format!(
                "{error} (a rule is Layer(\"name\"), Tiles([id, ..]), Shapes or IntGrid([value, ..]))"
            ))
        })
    }
}
