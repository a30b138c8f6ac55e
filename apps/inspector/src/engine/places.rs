//! The parameters that are places, and so can be dragged in the viewport.

use super::Block;
use serde_json::Value;
use tickscope_core::edit::{self, Found, Path, Schema, SchemaType, to_json};
use tickscope_core::{Command, Vec2};

/// An unmarked pair of numbers is a place unless a word of its name is one of these.
const NOT_PLACES: [&str; 12] = [
    "velocity",
    "speed",
    "direction",
    "offset",
    "offsets",
    "size",
    "scale",
    "range",
    "force",
    "acceleration",
    "gravity",
    "wind",
];

/// One place, which may be unset, or a list of them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Places {
    /// The parameter's name.
    pub(crate) name: String,
    pub(crate) path: Path,
    pub(crate) points: Vec<Vec2>,
    pub(crate) is_list: bool,
}

impl Places {
    /// The command that gives it these points.
    pub(crate) fn set(&self, points: &[Vec2]) -> Command {
        Command::Set {
            path: self.path.clone(),
            value: if self.is_list { to_json(&points) } else { to_json(&points.first()) },
        }
    }
}

impl Block {
    pub(crate) fn places(&self) -> Vec<Places> {
        let (mut found, mut list) = (Vec::new(), None);
        edit::walk(
            &mut self.value.clone(),
            Schema::new(&self.schema),
            &mut |Found { fields, value, schema }| {
                let Some(name) = fields.iter().rfind(|name| name.parse::<usize>().is_err()) else {
                    return;
                };
                let is_list = match without_none(schema).describes() {
                    _ if list
                        .as_ref()
                        .is_some_and(|list: &Vec<String>| fields.starts_with(list)) =>
                    {
                        return;
                    }
                    SchemaType::List(item) if is_place(name, item, schema) => true,
                    _ if is_place(name, without_none(schema), schema) => false,
                    _ => return,
                };
                let items = if is_list {
                    value.as_array().map_or(&[][..], Vec::as_slice)
                } else {
                    std::slice::from_ref(&*value)
                };
                let points =
                    items.iter().filter_map(|item: &Value| edit::read(item).ok()).collect();
                list = is_list.then(|| fields.to_vec());
                found.push(Places { name: name.clone(), path: self.path(fields), points, is_list });
            },
        );
        found
    }
}

fn without_none(schema: Schema<'_>) -> Schema<'_> {
    if let SchemaType::Optional(inner) = schema.describes() { inner } else { schema }
}

/// `field` is the schema that carries the mark, if there is one.
fn is_place(name: &str, pair: Schema<'_>, field: Schema<'_>) -> bool {
    let is_named_so = !name.split('_').any(|word| NOT_PLACES.contains(&word));
    matches!(pair.describes(), SchemaType::Point(axes) if axes.len() == 2 && !axes[0].is_whole())
        && (field.format() == "place" || (field.format() != "vector" && is_named_so))
}
