//! The list of scenarios to open.

use crate::Gallery;
use crate::action::{Action, Actions, Verb};
use crate::look::widgets::{self, ListRow};
use egui::{ScrollArea, Ui};
use std::path::Path;

pub(super) fn show(ui: &mut Ui, gallery: &Gallery, open: Option<&Path>, actions: &mut Actions) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            for (text, verb) in [("Start a new scene", Verb::NewScene), ("Open a file…", Verb::Open)] {
                actions.extend(ui.button(text).clicked().then_some(Action::Do(verb)));
            }
        });
        for family in gallery.examples.chunk_by(|a, b| a.family == b.family) {
            widgets::section(ui, &family[0].family);
            for example in family {
                let path = example.place.path();
                let row = ListRow { title: &example.name, selected: open == Some(path), ..ListRow::default() };
                let response = widgets::row(ui, row).on_hover_ui(|ui| {
                    ui.strong(&example.name);
                    if !example.about.is_empty() {
                        ui.label(&example.about);
                    }
                    ui.weak(path.display().to_string());
                });
                if response.clicked() {
                    actions.push(Action::Open(example.place.clone()));
                }
            }
        }
        if gallery.examples.is_empty() {
            widgets::hint(ui, "This program has no gallery. Scenarios in a folder called fixtures would be listed here.");
        }
    });
}
