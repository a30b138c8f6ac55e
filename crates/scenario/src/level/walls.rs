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
    /// Tiled's tiles, objects and layers whose custom property of this name is true.
    Property(String),
}

impl FromStr for Walls {
    type Err = ScenarioError;

    fn from_str(rule: &str) -> Result<Self, ScenarioError> {
        let text = Text::new(Path::new(""), rule);
        syntax::parse(&text).and_then(|node| node.read(&text)).map_err(|error| {
            text.error(format!(
                "{error} (a rule is Layer(\"name\"), Tiles([id, ..]), Shapes, Property(\"name\") or IntGrid([value, ..]))"
            ))
        })
    }
}

/// Tells the user what was taken for walls, and how to choose otherwise.
pub(super) fn guess_note(taken: &str, left_out: &[&str], rules: &str) -> String {
    let left_out = match left_out {
        [] => String::new(),
        names => format!(", and not {}", layers_named(names)),
    };
    format!("the walls were guessed to be {taken}{left_out}; to choose, give `walls` as {rules}")
}

pub(super) fn layers_named(names: &[&str]) -> String {
    format!(
        "the layer{} {}",
        if names.len() == 1 { "" } else { "s" },
        listed(names.iter().copied())
    )
}

/// Names for a message, each once.
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 40;
    let mut quoted: Vec<String> = Vec::new();
    for name in names.into_iter().map(syntax::quoted) {
        if quoted.len() < MOST && !quoted.contains(&name) {
            quoted.push(name);
        }
    }
    if quoted.is_empty() { "none".to_owned() } else { quoted.join(", ") }
}

/// Refuses a `what` that the map does not have, and lists those that it has.
pub(super) fn not_found(what: &str, name: &str, known: &[&str]) -> String {
    let error = tickscope_core::unknown_name(what, name, known);
    match known {
        [] => error.to_string(),
        _ => format!("{error} The {what}s are {}", listed(known.iter().copied())),
    }
}
