//! A stack as JSON: what a layer holds, and what it keeps when it is swapped.

use crate::form::{Names, blank};
use serde_json::{Value, json};
use tickscope_core::edit::{self, Found, Schema, SchemaType};

/// The stacks of a choosing layer.
pub(super) enum Held<'a> {
    /// One, in its field `stack`.
    Stack,
    /// One in each entry of this list, whose entries have this schema.
    List(&'a str, Schema<'a>),
}

impl<'a> Held<'a> {
    pub(super) fn of(params: Schema<'a>) -> Option<Self> {
        params.fields().find_map(|(name, field)| Self::in_field(name, field))
    }

    fn in_field(name: &'a str, field: Schema<'a>) -> Option<Self> {
        let is_stack = |schema: Schema<'_>| schema.describes() == SchemaType::Stack;
        match field.describes() {
            SchemaType::Stack => Some(Self::Stack),
            SchemaType::List(entry) if entry.field("stack").is_some_and(is_stack) => {
                Some(Self::List(name, entry))
            }
            _ => None,
        }
    }
}

/// Every field but those that hold stacks, which have rows of their own.
pub(super) fn with_defaults(written: &Value, schema: Schema<'_>, names: &Names<'_>) -> Value {
    let mut whole = if written.is_object() { written.clone() } else { json!({}) };
    edit::walk(&mut whole, schema, &mut |Found { value, schema, .. }| {
        if value.is_object() && schema.describes() == SchemaType::Struct {
            let own =
                schema.fields().filter(|&(name, field)| Held::in_field(name, field).is_none());
            let filled = own.map(|(name, field)| {
                (name, value.get(name).cloned().unwrap_or_else(|| blank(field, names)))
            });
            *value = filled.collect();
        }
    });
    whole
}

/// The parameters of an old layer that a new one has too. Options become steps or states, with their stacks.
pub(super) fn carried_over(old: Option<&Value>, new: Schema<'_>) -> Value {
    let fields = old.and_then(Value::as_object).into_iter().flatten();
    let has_names = |list: &Value| {
        list.as_array().is_some_and(|entries| entries.iter().any(|entry| entry["name"].is_string()))
    };
    let carried = fields.filter_map(|(name, value)| match Held::of(new) {
        Some(Held::List(list, entry)) if has_names(value) => Some((
            list,
            value.as_array()?.iter().map(|old| carried_over(Some(old), entry)).collect(),
        )),
        _ => new.field(name).filter(|&field| fits(value, field)).map(|_| (&**name, value.clone())),
    });
    carried.collect()
}

fn fits(value: &Value, schema: Schema<'_>) -> bool {
    match (schema.describes(), value) {
        (SchemaType::Optional(inner), _) => fits(value, inner),
        (SchemaType::Number, Value::Number(_)) | (SchemaType::Flag, Value::Bool(_)) => true,
        (SchemaType::Text | SchemaType::Kind, Value::String(_))
        | (SchemaType::Stack, Value::Array(_)) => true,
        (SchemaType::Point(axes), Value::Array(items)) => axes.len() == items.len(),
        (SchemaType::List(item), Value::Array(items)) => items.iter().all(|it| fits(it, item)),
        _ => false,
    }
}

/// `wanted`, with a number after it if an entry has that name.
pub(super) fn free_name(wanted: &str, entries: &[Value]) -> String {
    let mut names =
        std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted} {number}")));
    names.find(|name| entries.iter().all(|entry| entry["name"] != **name)).unwrap_or_default()
}

/// Makes the transitions to a state follow its new name.
pub(super) fn follow_renaming(entries: &mut Value, old: &Value, new: &Value) {
    let entries = entries.as_array_mut().into_iter().flatten();
    let transitions = entries.filter_map(|entry| entry.get_mut("go")?.as_array_mut()).flatten();
    transitions
        .filter_map(|go| go.get_mut("to"))
        .filter(|to| *to == old)
        .for_each(|to| to.clone_from(new));
}
