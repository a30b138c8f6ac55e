//! What only a scene's start can say of a kind: its sort of body, and its colour.

use crate::action::{Action, Actions};
use crate::look::widgets;
use crate::session::Session;
use egui::{Button, Color32, Id, Ui, vec2};
use serde_json::json;
use tickscope_core::Label;
use tickscope_scenario::Edit;

const COLOURS: [(&str, &str); 6] = [
    ("blue", "#4da3ff"),
    ("red", "#e5604d"),
    ("green", "#4cb782"),
    ("yellow", "#e6b843"),
    ("violet", "#a57ee8"),
    ("brown", "#b08d57"),
];

pub(super) fn show(ui: &mut Ui, session: &Session, kind: Label, actions: &mut Actions) {
    let (Some(written), id) = (session.setup().kinds.get(&kind), Id::unique("looks")) else {
        return;
    };
    let mut set = |field: &str, value| {
        let place = vec!["kinds".to_owned(), kind.to_string(), field.to_owned()];
        actions.push(Action::EditScene(vec![Edit::Field(place, Some(value))], Some(id)));
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for body in ["Disc", "Ball", "Car"] {
            let is_its_own = written.body.name() == body;
            if ui.selectable_label(is_its_own, body).clicked() && !is_its_own {
                set("body", json!({ body: {} }));
            }
        }
        ui.separator();
        for (name, hex) in COLOURS {
            let swatch = Button::new("")
                .fill(Color32::from_hex(hex).unwrap_or_default())
                .min_size(vec2(16.0, 16.0))
                .small();
            if ui
                .add(swatch)
                .accessible_name(format!("Colour it {name}"))
                .on_hover_text(format!("Colour it {name}"))
                .clicked()
            {
                set("colour", json!(hex));
            }
        }
    });
    widgets::refusal(ui, id);
}
