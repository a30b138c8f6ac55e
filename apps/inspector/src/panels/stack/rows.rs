//! The rows of a stack, and the change that one frame of them asks for.

use super::layers::{self, Held};
use super::picker::{Picked, Picker};
use super::{Place, Slot, StackEditor};
use crate::form::{self, Form, Names};
use crate::look::widgets::{self, ListRow};
use crate::look::{Icon, Palette};
use crate::session::Session;
use egui::{Button, Id, Label as Text, Popup, RichText, Ui};
use serde_json::{Value, json};
use tickscope_core::Role;
use tickscope_core::edit::{self, Schema};
use tickscope_scenario::json_entry;

/// A change to a list of layers, options, states or steps.
enum ListChange {
    Insert(usize, Value),
    Remove(usize),
    Replace(usize, Value),
    Swap(usize, usize),
}

/// One frame of the editor.
pub(super) struct Rows<'a> {
    editor: &'a mut StackEditor,
    session: &'a Session,
    stack: &'a Value,
    /// The new stack, the field that it comes from, and whether it is more than a preview.
    changed: Option<(Value, Id, bool)>,
    /// It comes after a field's change, since the click that asks for it also ends the typing.
    list_change: Option<(Place, ListChange)>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(editor: &'a mut StackEditor, session: &'a Session, stack: &'a Value) -> Self {
        Self { editor, session, stack, changed: None, list_change: None }
    }

    /// `owner` is the kind or the option whose stack it is.
    pub(super) fn stack(&mut self, ui: &mut Ui, place: &[String], stack: &Value, owner: &str) {
        let layers = stack.as_array().map_or(&[][..], Vec::as_slice);
        for (index, layer) in layers.iter().enumerate() {
            ui.push_id(index, |ui| self.layer(ui, place, (index, layers.len()), layer));
        }
        ui.horizontal(|ui| {
            if add_button(ui, "Layer", &format!("Add a layer to {owner}")) {
                self.editor.picker = Some((
                    Picker::new(format!("Add a layer to {owner}")),
                    Slot { stack: place.to_vec(), index: layers.len(), replaces: false },
                ));
            }
            if let Some(copied) = self.editor.copied.clone()
                && add_button(ui, "Paste", &format!("Paste into {owner}"))
            {
                self.change_list(place, ListChange::Insert(layers.len(), copied));
            }
        });
        widgets::refusal(ui, list_id(place));
    }

    fn layer(
        &mut self,
        ui: &mut Ui,
        stack: &[String],
        (index, count): (usize, usize),
        layer: &Value,
    ) {
        let (name, params, place) =
            (layer[0].as_str().unwrap_or_default(), &layer[1], within(stack, [&index.to_string()]));
        let is_open = self.row(ui, stack, (index, count), (name, ""), |rows, ui| {
            for (text, replaces) in [("Swap for…", true), ("Insert above…", false)] {
                if ui.button(text).clicked() {
                    let title = if replaces {
                        format!("Swap {name} for")
                    } else {
                        format!("Insert above {name}")
                    };
                    rows.editor.picker =
                        Some((Picker::new(title), Slot { stack: stack.to_vec(), index, replaces }));
                }
            }
            if ui.button("Copy").clicked() {
                rows.editor.copied = Some(layer.clone());
            }
        });
        let session = self.session;
        let Ok(definition) = session.registry.definition(Role::Behaviour, name) else { return };
        let (schema, place) = (Schema::new(&definition.schema), within(&place, ["1"]));
        if is_open {
            ui.indent("fields", |ui| {
                ui.add(Text::new(RichText::new(form::prose(schema.doc())).small().weak()).wrap());
                self.fields(ui, &place, params, schema);
            });
        }
        match Held::of(schema) {
            None => {}
            Some(Held::Stack) => drop(ui.indent("stack", |ui| {
                self.stack(ui, &within(&place, ["stack"]), &params["stack"], name)
            })),
            Some(Held::List(list, entry)) => drop(ui.indent("list", |ui| {
                self.entries(ui, &within(&place, [list]), &params[list], (name, entry))
            })),
        }
    }

    /// The options, states or steps of a choosing layer.
    fn entries(
        &mut self,
        ui: &mut Ui,
        list: &[String],
        entries: &Value,
        (layer, schema): (&str, Schema<'_>),
    ) {
        let noun = list.last().map_or("", |name| name.trim_end_matches('s'));
        let entries = entries.as_array().map_or(&[][..], Vec::as_slice);
        for (index, entry) in entries.iter().enumerate() {
            let (name, place) =
                (entry["name"].as_str().unwrap_or_default(), within(list, [&index.to_string()]));
            let test =
                ["when", "score", "until"].into_iter().find_map(|field| entry[field].as_str());
            ui.push_id(index, |ui| {
                let is_open = self.row(
                    ui,
                    list,
                    (index, entries.len()),
                    (name, test.unwrap_or(noun)),
                    |rows, ui| {
                        if ui.button("Duplicate").clicked() {
                            let mut copy = entry.clone();
                            copy["name"] = json!(layers::free_name(name, entries));
                            rows.change_list(list, ListChange::Insert(index + 1, copy));
                        }
                    },
                );
                ui.indent("entry", |ui| {
                    if is_open {
                        self.fields(ui, &place, entry, schema);
                    }
                    self.stack(ui, &within(&place, ["stack"]), &entry["stack"], name);
                });
            });
        }
        let article = if noun.starts_with('o') { "an" } else { "a" };
        if add_button(
            ui,
            &(noun[..1].to_uppercase() + &noun[1..]),
            &format!("Add {article} {noun} to {layer}"),
        ) {
            self.editor.open = Some(within(list, [&entries.len().to_string()]));
            self.change_list(
                list,
                ListChange::Insert(
                    entries.len(),
                    json!({"name": layers::free_name(noun, entries)}),
                ),
            );
        }
        widgets::refusal(ui, list_id(list));
    }

    /// The line of one item of a list, with its buttons. Says whether its fields are to be shown.
    fn row(
        &mut self,
        ui: &mut Ui,
        list: &[String],
        (index, count): (usize, usize),
        (title, aside): (&str, &str),
        more: impl FnOnce(&mut Self, &mut Ui),
    ) -> bool {
        let place = within(list, [&index.to_string()]);
        let (is_open, mut is_clicked) = (self.editor.open.as_ref() == Some(&place), false);
        let dot = (!aside.is_empty()).then(|| Palette::of(ui).accent);
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            Popup::menu(&Icon::More.quiet_button(ui, &format!("More for {title}"), false)).show(
                |ui| {
                    more(self, ui);
                    if ui.button("Remove").clicked() {
                        self.editor.open = None;
                        self.change_list(list, ListChange::Remove(index));
                    }
                },
            );
            for (icon, way, other) in [
                (Icon::Down, "down", Some(index + 1).filter(|&it| it < count)),
                (Icon::Up, "up", index.checked_sub(1)),
            ] {
                let button = ui.add_enabled_ui(other.is_some(), |ui| {
                    icon.quiet_button(ui, &format!("Move {title} {way}"), false)
                });
                if let Some(other) = other.filter(|_| button.inner.clicked()) {
                    self.editor.open = None;
                    self.change_list(list, ListChange::Swap(index, other));
                }
            }
        };
        widgets::sides(ui, buttons, |ui| {
            is_clicked =
                widgets::row(ui, ListRow { title, aside, dot, selected: is_open, below: None })
                    .clicked();
        });
        if is_clicked {
            self.editor.open = (!is_open).then_some(place);
        }
        is_open
    }

    /// The parameters of a layer, or the fields of an option. Only those that are changed get written.
    fn fields(&mut self, ui: &mut Ui, place: &[String], written: &Value, schema: Schema<'_>) {
        let mut names = Names::of(self.session);
        let list = place[..place.len() - 1].iter().fold(self.stack, |parent, part| {
            part.parse().map_or(&parent[part], |index: usize| &parent[index])
        });
        names.options = list
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|entry| entry["name"].as_str())
            .collect();
        let mut shown = layers::with_defaults(written, schema, &names);
        let form = Form { value: &shown, schema, original: None, names: &names };
        if shown.as_object().is_none_or(|fields| fields.is_empty()) {
            return;
        }
        let Some(change) =
            form.show(ui, Id::unique(("stack fields", place)), |ui, _| ui.add_space(14.0))
        else {
            return;
        };
        let (Some(name), Ok(field)) =
            (change.fields.first(), edit::field(&mut shown, &change.fields))
        else {
            return;
        };
        *field = change.value;
        let mut stack = self.stack.clone();
        if let ("name", [list @ .., _]) = (&**name, place) {
            layers::follow_renaming(json_entry(&mut stack, list), &written["name"], &shown["name"]);
        }
        let fields = json_entry(&mut stack, place);
        fields[name] = shown[name].take();
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|name, value| {
                !value.is_null()
                    || schema.field(name).and_then(Schema::default_value) != Some(&Value::Null)
            });
        }
        self.changed = Some((stack, change.from, change.finished));
    }

    fn change_list(&mut self, place: &[String], change: ListChange) {
        self.list_change = Some((place.to_vec(), change));
    }

    pub(super) fn finish(self) -> Option<(Value, Id, bool)> {
        let Some((place, change)) = self.list_change else { return self.changed };
        let mut stack = self.changed.map_or_else(|| self.stack.clone(), |(stack, ..)| stack);
        let list = json_entry(&mut stack, &place);
        let mut items = list.as_array().cloned().unwrap_or_default();
        match change {
            ListChange::Insert(index, item) => items.insert(index.min(items.len()), item),
            ListChange::Remove(index) => drop(items.remove(index)),
            ListChange::Replace(index, item) => items[index] = item,
            ListChange::Swap(one, other) => items.swap(one, other),
        }
        *list = items.into();
        Some((stack, list_id(&place), true))
    }

    pub(super) fn picker(&mut self, ui: &Ui) {
        let Some((picker, _)) = &mut self.editor.picker else { return };
        let Some(picked) = picker.show(ui.ctx(), &self.session.registry) else { return };
        let (Picked::Behaviour(definition), Some((_, Slot { stack, index, replaces }))) =
            (picked, self.editor.picker.take())
        else {
            return;
        };
        self.editor.open = Some(within(&stack, [&index.to_string()]));
        let old =
            json_entry(&mut self.stack.clone(), &stack).get(index).filter(|_| replaces).cloned();
        let params =
            layers::carried_over(old.as_ref().map(|old| &old[1]), Schema::new(&definition.schema));
        let change = if old.is_some() { ListChange::Replace } else { ListChange::Insert };
        self.change_list(&stack, change(index, json!([definition.name, params])));
    }
}

fn within<const N: usize>(place: &[String], more: [&str; N]) -> Place {
    place.iter().cloned().chain(more.map(str::to_owned)).collect()
}

fn list_id(place: &[String]) -> Id {
    Id::unique(("stack list", place))
}

fn add_button(ui: &mut Ui, text: &str, name: &str) -> bool {
    let text = RichText::new(format!("+ {text}")).small().color(Palette::of(ui).accent);
    ui.add(Button::selectable(false, text).small())
        .accessible_name(name)
        .on_hover_text(name)
        .clicked()
}
