//! Widgets for any struct, made from its JSON schema.

mod blank;
mod fields;
mod number;
mod query_field;

pub(crate) use blank::blank;
pub(crate) use query_field::{QueryField, Typing};

use crate::look::widgets;
use crate::session::Session;
use egui::{Id, Ui};
use fields::Fields;
use serde_json::Value;
use tickscope_core::edit::{self, Schema, SchemaType};
use tickscope_core::{Setup, Tick};

/// What a field can name: kinds, agents, props and so on.
pub(crate) struct Names<'a> {
    setup: &'a Setup,
    tick: &'a Tick,
    /// The options, states or steps beside the one that is being edited.
    pub(crate) options: Vec<&'a str>,
}

impl<'a> Names<'a> {
    pub(crate) fn of(session: &'a Session) -> Self {
        Self { setup: session.setup(), tick: session.tick(), options: Vec::new() }
    }
}

/// A new value for one field.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    /// The names that lead to it, outermost first.
    pub(crate) fields: Vec<String>,
    pub(crate) value: Value,
    /// False while the mouse button is still down, or a condition is being typed. One drag gives one finished change.
    pub(crate) finished: bool,
    /// The field, under which a refusal is shown.
    pub(crate) from: Id,
}

/// A value with its schema.
pub(crate) struct Form<'a> {
    pub(crate) value: &'a Value,
    pub(crate) schema: Schema<'a>,
    /// Fields that differ from this are picked out.
    pub(crate) original: Option<&'a Value>,
    pub(crate) names: &'a Names<'a>,
}

/// The value under the mouse during a drag.
#[derive(Clone)]
struct Draft {
    change: Change,
    frame: u64,
}

impl Form<'_> {
    /// Whether a value of this schema has anything to edit.
    pub(crate) fn has_fields(schema: &Value) -> bool {
        Schema::new(schema).describes() != SchemaType::Opaque
    }

    /// Draws a line for each field. `end` is given the way to the field, to add a button for it.
    pub(crate) fn show(
        &self,
        ui: &mut Ui,
        id: Id,
        mut end: impl FnMut(&mut Ui, &[String]),
    ) -> Option<Change> {
        let frame = ui.ctx().cumulative_frame_nr();
        let draft = ui.data(|data| data.get_temp::<Draft>(id));
        let draft = draft.filter(|draft| draft.frame + 1 >= frame).map(|draft| draft.change);
        let mut value = self.value.clone();
        if let Some(draft) = &draft
            && let Ok(field) = edit::field(&mut value, &draft.fields)
        {
            field.clone_from(&draft.value);
        }
        let before = value.clone();
        let is_typing = ui.push_id(id, |ui| self.lines(ui, id, &mut value, &mut end)).inner;

        let is_struct = self.schema.describes() == SchemaType::Struct;
        let change = difference(&before, &value, is_struct).map(|(fields, value)| {
            let from =
                id.with(fields.first().filter(|_| is_struct).map_or("value", String::as_str));
            Change { fields, value, finished: false, from }
        });
        let mut change = change.or(draft)?;
        if is_typing {
            return Some(change);
        }
        change.finished = !ui.input(|input| input.pointer.primary_down());
        if change.finished {
            ui.data_mut(|data| data.remove::<Draft>(id));
        } else {
            ui.data_mut(|data| data.insert_temp(id, Draft { change: change.clone(), frame }));
        }
        Some(change)
    }

    /// Says whether a condition is being typed.
    fn lines(
        &self,
        ui: &mut Ui,
        id: Id,
        value: &mut Value,
        end: &mut impl FnMut(&mut Ui, &[String]),
    ) -> bool {
        let fields = Fields::new(ui, self.names);
        match (self.schema.describes(), value) {
            (SchemaType::Struct, Value::Object(values)) => {
                for (name, value) in values {
                    let Some(schema) = self.schema.field(name) else { continue };
                    let marked = self.original.is_some_and(|original| original[name] != *value);
                    let end = |ui: &mut Ui| end(ui, std::slice::from_ref(name));
                    fields.field(ui, (name, marked), value, schema, end);
                    widgets::refusal(ui, id.with(name.as_str()));
                }
            }
            (_, value) => {
                fields.field(ui, ("value", false), value, self.schema, |ui| end(ui, &[]));
                widgets::refusal(ui, id.with("value"));
            }
        }
        fields.is_typing.get()
    }
}

/// The smallest change that turns `old` into `new`, and the way to it. A variant is replaced whole, and so is a
/// list unless it holds structs. Unless it `is_struct` for sure, an object with a capitalised key is taken for a variant.
fn difference(old: &Value, new: &Value, is_struct: bool) -> Option<(Vec<String>, Value)> {
    let inner = match (old, new) {
        _ if old == new => return None,
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            let name = old.keys().find(|name| old[*name] != new[*name]);
            name.filter(|name| is_struct || !name.starts_with(char::is_uppercase))
                .map(|name| (name.clone(), &old[name], &new[name]))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let index = old.iter().zip(new).position(|(old, new)| old != new);
            index
                .filter(|&index| old[index].is_object())
                .map(|index| (index.to_string(), &old[index], &new[index]))
        }
        _ => None,
    };
    let Some((name, old, new)) = inner else { return Some((Vec::new(), new.clone())) };
    difference(old, new, false).map(|(fields, value)| ([vec![name], fields].concat(), value))
}

/// A doc comment as running text: its lines joined, and its code marks dropped.
pub(crate) fn prose(doc: &str) -> String {
    let paragraphs = doc.split("\n\n").map(|paragraph| paragraph.replace('\n', " "));
    paragraphs.collect::<Vec<_>>().join("\n\n").replace("[`", "").replace("`]", "").replace('`', "")
}
