//! The widget for each shape of value. Each edits its value in place.

use super::blank::{blank, blank_variant};
use super::number::Bounds;
use super::{Names, QueryField, Typing, number};
use crate::look::{Icon, widgets};
use egui::{Align, Checkbox, ComboBox, Label, Layout, RichText, ScrollArea, Ui, vec2};
use serde_json::{Value, json};
use std::cell::Cell;
use tickscope_core::edit::{Schema, SchemaType, Variant};

/// The share of a form's width that the names take.
const NAME_SHARE: f32 = 0.38;
/// A list this long starts folded, and shows so many items at a time.
const SHORT_LIST: usize = 6;
const LIST_PAGE: usize = 50;

/// Draws one field: a line with its name, then a line for each of its parts.
pub(super) struct Fields<'a> {
    pub(super) names: &'a Names<'a>,
    /// Where the widgets of every line begin, however deeply it is indented.
    column: f32,
    /// A value holds a condition that is still being typed.
    pub(super) is_typing: Cell<bool>,
}

impl<'a> Fields<'a> {
    pub(super) fn new(ui: &Ui, names: &'a Names<'a>) -> Self {
        Self {
            names,
            column: ui.cursor().left() + ui.available_width() * NAME_SHARE,
            is_typing: Cell::new(false),
        }
    }

    /// `end` adds the button at the end of the line. `marked` picks the name out.
    pub(super) fn field(
        &self,
        ui: &mut Ui,
        (name, marked): (&str, bool),
        value: &mut Value,
        schema: Schema<'_>,
        end: impl FnOnce(&mut Ui),
    ) {
        ui.push_id(name, |ui| {
            // A condition needs the whole width.
            if ["condition", "score"].contains(&schema.format()) {
                widgets::sides(ui, end, |ui| self.name(ui, name, marked, schema));
                return self.condition(ui, name, value, schema);
            }
            widgets::sides(ui, end, |ui| {
                self.name(ui, name, marked, schema);
                self.line(ui, name, value, schema);
            });
            self.parts(ui, name, value, schema);
        });
    }

    fn part(&self, ui: &mut Ui, name: &str, value: &mut Value, schema: Schema<'_>) {
        self.field(ui, (name, false), value, schema, |ui| ui.add_space(24.0));
    }

    fn name(&self, ui: &mut Ui, name: &str, marked: bool, schema: Schema<'_>) {
        let size = vec2((self.column - ui.cursor().left()).max(20.0), ui.available_height());
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            let text = RichText::new(name);
            let text = if marked { text.color(ui.visuals().warn_fg_color) } else { text };
            ui.add(Label::new(text).truncate().show_tooltip_when_elided(false))
                .on_hover_ui(|ui| tooltip(ui, name, marked, schema));
        });
    }

    /// One that may be left out is left out by emptying its field.
    fn condition(&self, ui: &mut Ui, name: &str, value: &mut Value, schema: Schema<'_>) {
        let id = ui.make_persistent_id("condition");
        let written = match &*value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            number => number.to_string(),
        };
        let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| written.clone());
        let hint = if schema.format() == "score" {
            "such as 1.0 - agent.speed"
        } else {
            "such as has(agent.target)"
        };
        let typing = QueryField { id, name, hint, wraps: true, is_wrong: false, names: self.names }
            .show(ui, &mut text);
        if typing == Typing::GoesOn {
            ui.data_mut(|data| data.insert_temp(id, text.clone()));
        }
        if matches!(typing, Typing::GoesOn | Typing::Ended) && text != written {
            self.is_typing.set(typing == Typing::GoesOn);
            let is_left_out =
                text.trim().is_empty() && matches!(schema.describes(), SchemaType::Optional(_));
            *value = if is_left_out { Value::Null } else { json!(text.trim()) };
        }
    }

    /// The widgets beside the name.
    fn line(&self, ui: &mut Ui, name: &str, value: &mut Value, schema: Schema<'_>) {
        match schema.describes() {
            SchemaType::Optional(inner) => {
                let mut present = !value.is_null();
                let switch = ui.add(Checkbox::without_text(&mut present));
                if switch.accessible_name(format!("Set {name}")).changed() {
                    *value = if present { blank(inner, self.names) } else { Value::Null };
                }
                if present {
                    self.line(ui, name, value, inner);
                } else {
                    ui.weak("none");
                }
            }
            SchemaType::Flag => {
                let mut flag = *value == true;
                if ui.add(Checkbox::without_text(&mut flag)).accessible_name(name).changed() {
                    *value = json!(flag);
                }
            }
            SchemaType::Number => number::number(ui, name, value, schema),
            SchemaType::Point(schemas) => {
                if let Some(values) = value.as_array_mut() {
                    number::point(ui, name, values, &schemas);
                }
            }
            SchemaType::Text if schema.format() == "option" && !self.names.options.is_empty() => {
                let (options, shown) = (&self.names.options, value.as_str().unwrap_or_default());
                if let Some(index) = choose(ui, name, shown, options.len(), |at| (options[at], ""))
                {
                    *value = json!(options[index]);
                }
            }
            SchemaType::Text => {
                let (id, text) = (ui.make_persistent_id("text"), value.as_str().unwrap_or(""));
                if let Some(text) = widgets::text_on_enter(ui, id, name, text) {
                    *value = json!(text);
                }
            }
            shape @ (SchemaType::Agent | SchemaType::AgentName) => {
                self.agent(ui, name, value, &shape)
            }
            SchemaType::Kind => {
                let kinds = Vec::from_iter(self.names.setup.kinds.keys());
                let shown = value.as_str().unwrap_or_default();
                if let Some(index) =
                    choose(ui, name, shown, kinds.len(), |at| (kinds[at].as_str(), ""))
                {
                    *value = json!(kinds[index]);
                }
            }
            SchemaType::Enum(variants) => self.variant(ui, name, value, &variants),
            SchemaType::List(item) => self.list_line(ui, name, value, item, schema),
            SchemaType::Stack => {
                drop(ui.weak(widgets::count(value.as_array().map_or(0, Vec::len), "layer")))
            }
            SchemaType::Opaque => drop(ui.weak(value.to_string())),
            SchemaType::Map(item) if item.describes() != SchemaType::Opaque => {
                ui.weak("new key");
                let key = widgets::text_on_enter(
                    ui,
                    ui.make_persistent_id("key"),
                    &format!("Add to {name}"),
                    "",
                );
                if let Some((key, entries)) = key.zip(value.as_object_mut()) {
                    entries.entry(key.trim()).or_insert_with(|| blank(item, self.names));
                }
            }
            SchemaType::Tuple(_) | SchemaType::Struct | SchemaType::Map(_) => {}
        }
    }

    /// The indented lines below the name.
    fn parts(&self, ui: &mut Ui, name: &str, value: &mut Value, schema: Schema<'_>) {
        let mut indented = |add: &mut dyn FnMut(&mut Ui)| drop(ui.indent("parts", add));
        match (schema.describes(), value) {
            (SchemaType::Optional(inner), value) => self.parts(ui, name, value, inner),
            (SchemaType::Struct, Value::Object(values)) => indented(&mut |ui| {
                for (name, value) in values.iter_mut() {
                    self.part(ui, name, value, schema.field(name).unwrap_or(Schema::ANY));
                }
            }),
            (SchemaType::Map(schema), Value::Object(values)) => indented(&mut |ui| {
                values.retain(|name, value| {
                    let mut stays = true;
                    self.field(ui, (name, false), value, schema, |ui| {
                        stays = !Icon::Close
                            .quiet_button(ui, &format!("Remove {name}"), false)
                            .clicked();
                    });
                    stays
                });
            }),
            (SchemaType::Tuple(schemas), Value::Array(values)) => indented(&mut |ui| {
                for (index, (value, schema)) in values.iter_mut().zip(schemas.clone()).enumerate() {
                    self.part(ui, &format!("{name} {index}"), value, schema);
                }
            }),
            (SchemaType::List(item), Value::Array(items)) => self.items(ui, name, items, item),
            (SchemaType::Enum(variants), Value::Object(chosen)) => {
                for Variant { name, data, .. } in variants {
                    match (chosen.get_mut(name), data) {
                        (Some(value), Some(data)) if data.describes() == SchemaType::Struct => {
                            self.parts(ui, name, value, data);
                        }
                        (Some(value), Some(data)) => {
                            ui.indent("parts", |ui| self.part(ui, name, value, data));
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn agent(&self, ui: &mut Ui, name: &str, value: &mut Value, shape: &SchemaType<'_>) {
        let agents = &self.names.tick.frame.agents;
        let by_id = value.as_u64().and_then(|id| agents.iter().find(|agent| agent.id.0 == id));
        let shown = value.as_str().or(by_id.map(|agent| &*agent.name)).unwrap_or("(gone)");
        if let Some(index) = choose(ui, name, shown, agents.len(), |at| (&agents[at].name, "")) {
            let agent = &agents[index];
            *value = if *shape == SchemaType::Agent { json!(agent.id) } else { json!(agent.name) };
        }
    }

    fn variant(&self, ui: &mut Ui, name: &str, value: &mut Value, variants: &[Variant<'_>]) {
        let with_data = || value.as_object()?.keys().next().map(String::as_str);
        let shown = value.as_str().or_else(with_data).unwrap_or_default();
        let option = |at: usize| (variants[at].name, variants[at].doc);
        if let Some(index) = choose(ui, name, shown, variants.len(), option) {
            *value = blank_variant(&variants[index], self.names);
        }
    }

    fn list_line(
        &self,
        ui: &mut Ui,
        name: &str,
        value: &mut Value,
        item: Schema<'_>,
        list: Schema<'_>,
    ) {
        let Some(items) = value.as_array_mut() else { return };
        let has_room = (items.len() as u64) < list.lengths().1;
        if has_room && Icon::Add.quiet_button(ui, &format!("Add to {name}"), false).clicked() {
            items.push(items.last().cloned().unwrap_or_else(|| blank(item, self.names)));
        }
        ui.weak(widgets::count(items.len(), "item"));
    }

    fn items(&self, ui: &mut Ui, name: &str, items: &mut Vec<Value>, schema: Schema<'_>) {
        if items.is_empty() {
            return;
        }
        let id = ui.make_persistent_id("shown");
        let usual = if items.len() > SHORT_LIST { 0 } else { SHORT_LIST };
        let shown = ui.data(|data| data.get_temp(id)).unwrap_or(usual);
        let mut removed = None;
        ui.indent("parts", |ui| {
            for (index, item) in items.iter_mut().enumerate().take(shown) {
                let name = format!("{name} {index}");
                self.field(ui, (&name, false), item, schema, |ui| {
                    if Icon::Close.quiet_button(ui, &format!("Remove {name}"), false).clicked() {
                        removed = Some(index);
                    }
                });
            }
            if items.len() > shown {
                let more = (items.len() - shown).min(LIST_PAGE);
                if ui.link(format!("Show {}", widgets::count(more, "item"))).clicked() {
                    ui.data_mut(|data| data.insert_temp(id, shown + LIST_PAGE));
                }
            }
        });
        if let Some(index) = removed {
            items.remove(index);
        }
    }
}

/// A drop-down list of `count` options, each a name and a tooltip. Gives a new choice.
fn choose<'a>(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    count: usize,
    option: impl Fn(usize) -> (&'a str, &'a str),
) -> Option<usize> {
    let mut chosen = None;
    let list = ComboBox::from_id_salt("choice").selected_text(shown).truncate();
    let list = list.width(ui.available_width()).height(f32::INFINITY).show_ui(ui, |ui| {
        let height = ui.spacing().interact_size.y;
        ScrollArea::vertical().max_height(12.0 * height).show_rows(
            ui,
            height,
            count,
            |ui, rows| {
                for index in rows {
                    let (text, doc) = option(index);
                    let response = ui.selectable_label(text == shown, text);
                    let response =
                        if doc.is_empty() { response } else { response.on_hover_text(doc) };
                    if response.clicked() && text != shown {
                        chosen = Some(index);
                    }
                }
            },
        );
    });
    list.response.accessible_name(name);
    chosen
}

fn tooltip(ui: &mut Ui, name: &str, marked: bool, schema: Schema<'_>) {
    ui.strong(name);
    if !schema.doc().is_empty() {
        ui.label(super::prose(schema.doc()));
    }
    if let Bounds { min: Some(min), max: Some(max), .. } = Bounds::of(schema) {
        ui.weak(format!("From {min} to {max}"));
    }
    if let Some(default) = schema.default_value().filter(|default| !default.is_null()) {
        ui.weak(format!("Default: {default}"));
    }
    if marked {
        ui.colored_label(ui.visuals().warn_fg_color, "Changed since the start of the run");
    }
}
