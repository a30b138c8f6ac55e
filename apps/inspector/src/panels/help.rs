//! The page of keys and gestures.

use crate::keys::{self, Binding};
use crate::look::{Palette, widgets};
use egui::{Grid, RichText, Ui};

const PLAYER: &[(&str, &str)] = &[
    ("W A S D", "Walk, or drive"),
    ("J", "Shoot, or brake"),
    ("K", "Pass"),
    ("L", "Switch player"),
];

const MOUSE: &[(&str, &str)] = &[
    ("Click an agent", "Select it"),
    ("Shift+click or drag", "Select several"),
    ("Right click another", "Ask why not that one"),
    ("Drag an agent", "Move it; a handle, its point"),
    ("Drag the ground", "Pan, or orbit in 3D"),
    ("Wheel", "Zoom the view or the timeline"),
    ("Drag the timeline", "Scrub"),
    ("Click a plot", "Go to that tick"),
    ("Drop a file", "Open it"),
];

const QUERIES: &[&str] = &[
    "agent.speed < 0.1 && agent.target == 'hero'",
    "distance(agents.grunt, agents.hero) < 2.0",
    "facts.score_blue > facts.score_red",
];

pub(crate) fn show(ui: &mut Ui) {
    let bound = |ui: &Ui, bindings: &[Binding]| -> Vec<(String, &str)> {
        let listed = bindings.iter().filter(|binding| !binding.does.is_empty());
        listed.map(|binding| (binding.text(ui.ctx()), binding.does)).collect()
    };
    ui.columns_const(|[left, right]| {
        table(left, "Time", &bound(left, keys::TIME));
        table(left, "Mouse", MOUSE);
        table(right, "Work", &bound(right, keys::WORK));
        table(right, "A player agent, while playing", PLAYER);
    });
    widgets::section(ui, "Queries");
    for query in QUERIES {
        ui.add(egui::Label::new(RichText::new(*query).monospace()).selectable(true));
    }
}

fn table(ui: &mut Ui, title: &str, rows: &[(impl AsRef<str>, &str)]) {
    widgets::section(ui, title);
    Grid::new(title).min_col_width(112.0).min_row_height(16.0).show(ui, |ui| {
        for (keys, does) in rows {
            ui.colored_label(Palette::of(ui).accent, keys.as_ref());
            ui.label(*does);
            ui.end_row();
        }
    });
    ui.add_space(6.0);
}
