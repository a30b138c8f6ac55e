//! The row of tools and camera buttons above the picture.

use super::tools::Tool;
use super::{Shown, Viewport, has_height};
use crate::look::Palette;
use egui::{Button, ComboBox, Frame, Margin, Response, Stroke, Ui};
use std::collections::BTreeSet;
use tickscope_core::{Label, RegionKind};

const TOOLS: [(Tool, &str, &str); 7] = [
    (
        Tool::Select,
        "Select",
        "Click an agent to select it, with Shift for several. Drag it, or a handle, somewhere else.",
    ),
    (Tool::Add, "Add", "Click to add an agent."),
    (Tool::Delete, "Delete", "Click an agent, a handle or a shape to delete it."),
    (Tool::Wall, "Wall", "Drag to paint walls. The right button pans."),
    (Tool::Erase, "Erase", "Drag to turn walls into floor. The right button pans."),
    (
        Tool::Shape,
        "Shape",
        "Drag a polygon or one of its corners. Click corners to draw a region, and the first or last again to end it.",
    ),
    (
        Tool::Points,
        "Points",
        "Click to set a goal, or to add a point to a patrol or another list of places.",
    ),
];

impl Viewport {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, shown: Shown<'_>) {
        let (palette, spacing) = (Palette::of(ui), ui.spacing().item_spacing.y);
        // The picture starts right under the bar.
        ui.spacing_mut().item_spacing.y = 0.0;
        let bar = Frame::new().fill(palette.panel).inner_margin(Margin::symmetric(6, 4));
        let bar = bar.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing = egui::vec2(3.0, spacing);
            ui.horizontal_wrapped(|ui| {
                self.gizmo_menu(ui);
                self.camera_buttons(ui, shown);
                ui.separator();
                self.tool_buttons(ui, shown);
                match self.tools.tool {
                    Tool::Add => self.choose_newcomer(ui, shown),
                    Tool::Points => self.choose_places(ui, shown),
                    Tool::Shape => self.choose_region_kind(ui),
                    _ => {}
                }
            });
        });
        let bar = bar.response.rect;
        ui.painter().hline(bar.x_range(), bar.bottom() - 0.5, Stroke::new(1.0, palette.line));
    }

    fn tool_buttons(&mut self, ui: &mut Ui, shown: Shown<'_>) {
        for (tool, text, help) in TOOLS {
            let button = toggle(ui, text, self.tools.tool == tool, help, tool.obstacle(shown));
            if button.accessible_name(format!("{text} tool")).clicked() {
                self.tools.tool = tool;
            }
        }
    }

    fn choose_newcomer(&mut self, ui: &mut Ui, shown: Shown<'_>) {
        let kinds = shown.setup.kinds.keys().copied().map(Some);
        choose(ui, "Kind to add", &mut self.tools.kind, kinds);
        let joined = shown.setup.agents.iter().filter_map(|spec| spec.team);
        let teams: BTreeSet<Label> = shown.setup.teams.keys().copied().chain(joined).collect();
        if !teams.is_empty() {
            let teams = std::iter::once(None).chain(teams.into_iter().map(Some));
            choose(ui, "Team to join", &mut self.tools.team, teams);
        }
    }

    fn choose_region_kind(&mut self, ui: &mut Ui) {
        use RegionKind::{Door, Obstacle, Smoke, Window, Zone};
        let chosen = self.tools.region_kind.get_or_insert(Obstacle);
        let menu =
            ComboBox::from_id_salt("region").width(72.0).selected_text(format!("{chosen:?}"));
        let menu = menu.show_ui(ui, |ui| {
            for kind in [Obstacle, Door, Window, Smoke, Zone] {
                ui.selectable_value(chosen, kind, format!("{kind:?}"));
            }
        });
        menu.response.accessible_name("Region to draw").on_hover_text("Region to draw");
    }

    fn choose_places(&mut self, ui: &mut Ui, shown: Shown<'_>) {
        let name = |index: usize| shown.places.get(index).map_or("", |places| &places.name);
        let menu = ComboBox::from_id_salt("places")
            .width(72.0)
            .selected_text(name(self.tools.places))
            .show_ui(ui, |ui| {
                for (index, places) in shown.places.iter().enumerate() {
                    let choice = ui.selectable_value(&mut self.tools.places, index, name(index));
                    choice
                        .accessible_name(format!("Points of {}", places.name))
                        .on_hover_text(places.path.to_string());
                }
            });
        menu.response.accessible_name("Places to set").on_hover_text("Places to set");
    }

    fn camera_buttons(&mut self, ui: &mut Ui, shown: Shown<'_>) {
        if toggle(ui, "Fit", false, "Show the whole level.", None).clicked() {
            self.fit();
        }
        let follows = self.framing.follows();
        let nobody = (shown.selected.is_none() && !follows).then_some("Select an agent to follow.");
        if toggle(ui, "Follow", follows, "Keep the selected agent in the middle.", nobody).clicked()
        {
            self.toggle_follow();
        }
        let orbits = self.framing.camera.orbit.is_some();
        let help = "Look from the side. Drag to orbit; the right button or Shift pans.";
        if (orbits || has_height(shown.setup)) && toggle(ui, "3D", orbits, help, None).clicked() {
            self.framing.toggle_orbit();
        }
    }
}

/// A flat button that is lit while `on`, and disabled with a reason if there is an `obstacle`.
fn toggle(ui: &mut Ui, text: &str, on: bool, help: &str, obstacle: Option<&str>) -> Response {
    let button = ui.add_enabled(obstacle.is_none(), Button::selectable(on, text));
    button.on_hover_text(help).on_disabled_hover_text(obstacle.unwrap_or_default())
}

fn choose(
    ui: &mut Ui,
    name: &str,
    chosen: &mut Option<Label>,
    choices: impl Iterator<Item = Option<Label>>,
) {
    let text = |choice: Option<Label>| choice.map_or("no team", Label::as_str);
    let menu = ComboBox::from_id_salt(name).width(72.0).selected_text(text(*chosen));
    let menu = menu.show_ui(ui, |ui| {
        for choice in choices {
            ui.selectable_value(chosen, choice, text(choice));
        }
    });
    menu.response.accessible_name(name).on_hover_text(name);
}
