//! Widgets for any struct, made from its JSON schema.

mod blank;
mod fields;
mod number;

use egui::{Id, Ui};
use fields::Fields;
use serde_json::Value;
use tickscope_core::edit::{self, Schema, SchemaType};
use tickscope_core::{Agent, Label};

/// What a field that names a kind or an agent can be set to.
pub(crate) struct Names<'a> {
    pub(crate) kinds: &'a [Label],
    pub(crate) agents: &'a [Agent],
}

/// A new value for one field.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    /// The names that lead to it, outermost first.
    pub(crate) fields: Vec<String>,
    pub(crate) value: Value,
    /// False while the mouse button is still down. One drag gives one finished change.
    pub(crate) finished: bool,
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
        ui.push_id(id, |ui| self.lines(ui, &mut value, &mut end));

        let mut change =
            difference(&before, &value, self.schema.describes() == SchemaType::Struct).or(draft)?;
        change.finished = !ui.input(|input| input.pointer.primary_down());
        if change.finished {
            ui.data_mut(|data| data.remove::<Draft>(id));
        } else {
            ui.data_mut(|data| data.insert_temp(id, Draft { change: change.clone(), frame }));
        }
        Some(change)
    }

    fn lines(&self, ui: &mut Ui, value: &mut Value, end: &mut impl FnMut(&mut Ui, &[String])) {
        let fields = Fields::new(ui, self.names);
        match (self.schema.describes(), value) {
            (SchemaType::Struct, Value::Object(values)) => {
                for (name, value) in values {
                    let Some(schema) = self.schema.field(name) else { continue };
                    let marked = self.original.is_some_and(|original| original[name] != *value);
                    let end = |ui: &mut Ui| end(ui, std::slice::from_ref(name));
                    fields.field(ui, (name, marked), value, schema, end);
                }
            }
            (_, value) => fields.field(ui, ("value", false), value, self.schema, |ui| end(ui, &[])),
        }
    }
}

/// The smallest change that turns `old` into `new`. A list or a variant is replaced whole.
/// Unless it `is_struct` for sure, an object with a capitalised key is taken for a variant.
fn difference(old: &Value, new: &Value, is_struct: bool) -> Option<Change> {
    if old == new {
        return None;
    }
    if let (Value::Object(old), Value::Object(new)) = (old, new)
        && old.keys().eq(new.keys())
        && let Some(name) = old.keys().find(|name| old[*name] != new[*name])
        && (is_struct || !name.starts_with(char::is_uppercase))
    {
        let mut change = difference(&old[name], &new[name], false)?;
        change.fields.insert(0, name.clone());
        return Some(change);
    }
    Some(Change { fields: Vec::new(), value: new.clone(), finished: true })
}

/// A doc comment as running text: its lines joined, and its code marks dropped.
pub(crate) fn prose(doc: &str) -> String {
    let paragraphs = doc.split("\n\n").map(|paragraph| paragraph.replace('\n', " "));
    paragraphs.collect::<Vec<_>>().join("\n\n").replace("[`", "").replace("`]", "").replace('`', "")
}
