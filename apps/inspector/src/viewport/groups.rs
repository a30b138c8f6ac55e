//! The checkboxes for what the viewport draws.

use super::{Viewport, colour, theme};
use crate::look::widgets;
use egui::{Button, Popup, PopupCloseBehavior, ScrollArea, Sense, Ui, vec2};
use tickscope_core::Tick;
use tickscope_scene::{Group, Scope};

const MENU_WIDTH: f32 = 190.0;
/// Between a long menu and the bottom of the window.
const MENU_MARGIN: f32 = 24.0;

impl Viewport {
    /// A button that drops [`Self::gizmo_list`] down.
    pub(super) fn gizmo_menu(&mut self, ui: &mut Ui) {
        let button = ui.add(Button::new("Gizmos")).on_hover_text("Choose what is drawn.");
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(MENU_WIDTH);
            let room = ui.ctx().content_rect().bottom() - button.rect.bottom() - MENU_MARGIN;
            ScrollArea::vertical()
                .max_height(room)
                .min_scrolled_height(room)
                .show(ui, |ui| self.gizmo_list(ui));
        });
    }

    /// A checkbox for each gizmo group seen in this run, then the other view options.
    pub(crate) fn gizmo_list(&mut self, ui: &mut Ui) {
        let scope = &mut self.options.scope;
        ui.radio_value(scope, Scope::UnlessCrowded, "Everyone, unless crowded");
        ui.radio_value(scope, Scope::Everyone, "Everyone");
        ui.radio_value(scope, Scope::Selected, "Selected agent only");
        ui.separator();

        if self.groups.is_empty() {
            widgets::hint(ui, "Nothing has drawn a gizmo yet.");
        }
        for &Group { name, meaning, .. } in &self.groups {
            let mut on = !self.options.hidden.contains(&name);
            let swatch = |ui: &mut Ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(16.0, 3.0), Sense::hover());
                ui.painter().rect_filled(rect, 1.5, colour(theme(ui).meaning(meaning)));
            };
            widgets::sides(ui, swatch, |ui| {
                ui.checkbox(&mut on, name.as_str());
            });
            if on {
                self.options.hidden.remove(&name);
            } else {
                self.options.hidden.insert(name);
            }
        }

        widgets::section(ui, "Also show");
        ui.checkbox(&mut self.options.labels, "Names");
        ui.checkbox(&mut self.options.trails, "Trails");
        ui.checkbox(&mut self.options.grid, "Grid");
        ui.checkbox(&mut self.options.facts, "Score and facts");
        ui.add_enabled(
            self.options.facts,
            egui::Checkbox::new(&mut self.options.all_facts, "Every fact"),
        );
    }

    /// A group stays listed once seen, so that the list holds still while the run plays.
    pub(super) fn note_groups(&mut self, tick: &Tick) {
        for group in tickscope_scene::groups(tick) {
            if let Err(place) = self.groups.binary_search_by_key(&group.name, |seen| seen.name) {
                self.groups.insert(place, group);
            }
        }
    }
}
