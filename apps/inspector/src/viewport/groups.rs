//! The checkboxes for what the viewport draws.

use super::{Viewport, colour, theme};
use crate::look::widgets;
use egui::{Sense, Ui, vec2};
use tickscope_core::Tick;
use tickscope_scene::{Group, Scope};

impl Viewport {
    /// The view options, then a checkbox for each gizmo group seen in this run, for a side panel.
    pub(crate) fn gizmo_list(&mut self, ui: &mut Ui, tick: &Tick) {
        widgets::section(ui, "Gizmos");
        let mut only_selected = self.options.scope == Scope::Selected;
        ui.checkbox(&mut only_selected, "Selected agent only");
        self.options.scope = if only_selected { Scope::Selected } else { Scope::Everyone };
        ui.separator();

        self.note_groups(tick);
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
    fn note_groups(&mut self, tick: &Tick) {
        for group in tickscope_scene::groups(tick) {
            if let Err(place) = self.groups.binary_search_by_key(&group.name, |seen| seen.name) {
                self.groups.insert(place, group);
            }
        }
    }
}
