//! The level's regions as they are on this tick, with their fields.

use crate::action::{Action, Actions};
use crate::form::{Form, Names};
use crate::look::widgets;
use crate::session::Session;
use egui::{Id, Ui};
use serde_json::{Value, json};
use tickscope_core::edit::{Path, Schema, to_json};
use tickscope_core::{Command, Region, RegionKind};

/// The rest are reached with the Shape and Delete tools.
const MOST_LISTED: usize = 100;

pub(super) fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let level = &session.tick().frame.level;
    let mut named = level.regions().filter(|(name, _)| !name.starts_with("paint ")).peekable();
    if named.peek().is_none() {
        widgets::hint(ui, "Draw a door, a window or an obstacle with the Shape tool.");
    }
    for (name, region) in named.by_ref().take(MOST_LISTED) {
        let is_open = region.is == RegionKind::Door;
        egui::CollapsingHeader::new(name)
            .default_open(is_open)
            .show_unindented(ui, |ui| fields(ui, session, (name, region), actions));
    }
    if named.peek().is_some() {
        widgets::hint(ui, &format!("And {} more.", named.count()));
    }
}

fn fields(ui: &mut Ui, session: &Session, (name, region): (&str, &Region), actions: &mut Actions) {
    let mut fields = json!({
        "is": {"enum": ["Zone", "Door", "Window", "Smoke", "Obstacle"], "description": "A window stops walking, smoke stops sight, and an obstacle or a shut door stops both."},
        "shut": {"type": "boolean"},
        "barred": {"type": "array", "items": {"type": "string", "format": "kind"}, "description": "Kinds for which it is a wall, even while it is open."},
        "cost": {"type": "integer", "minimum": 1, "maximum": 100, "description": "How many times more it costs to cross than plain floor."},
    });
    fields.as_object_mut().into_iter().for_each(|fields| {
        fields.retain(|field, _| field != "shut" || region.is == RegionKind::Door);
    });
    let mut value = to_json(region);
    value
        .as_object_mut()
        .into_iter()
        .for_each(|it| it.retain(|field, _| fields.get(field).is_some()));
    let (schema, names) = (json!({"type": "object", "properties": fields}), Names::of(session));
    let form = Form { value: &value, schema: Schema::new(&schema), original: None, names: &names };
    let set = |fields, value| Command::Set { path: Path::Region(name.into(), fields), value };
    let change = form.show(ui, Id::unique("region").with(name), |_, _| {});
    if let Some(change) = change.filter(|change| change.finished) {
        actions.push(Action::Edit(set(change.fields, change.value), Some(change.from)));
    }
    if ui.small_button("Remove").accessible_name(format!("Remove {name}")).clicked() {
        actions.push(Action::Edit(set(Vec::new(), Value::Null), None));
    }
}
