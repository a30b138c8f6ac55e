//! The futures of the run: switch, name, compare and delete.

use crate::action::{Action, Actions, Verb};
use crate::engine::Order;
use crate::look::widgets::{self, ListRow, TALL_ROW};
use crate::look::{Icon, Palette};
use crate::session::Session;
use egui::{Frame, Panel, ScrollArea, Ui};
use tickscope_timeline::Branch;

pub(super) fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let branches = &session.view.branches;
    let below = Panel::bottom("current").frame(Frame::NONE).resizable(false);
    below.show(ui, |ui| current(ui, session, actions));
    ui.spacing_mut().item_spacing.y = 1.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, TALL_ROW, branches.len(), |ui, rows| {
        for branch in &branches[rows] {
            ui.push_id(branch.id, |ui| line(ui, session, branch, actions));
        }
        if branches.len() == 1 {
            widgets::hint(ui, "Go back in time and edit something. The edit forks a new branch, and this future is kept.");
        }
    });
}

fn line(ui: &mut Ui, session: &Session, branch: &Branch, actions: &mut Actions) {
    let (palette, view) = (Palette::of(ui), &session.view);
    let selected = branch.id == view.branch.id;
    let is_baseline =
        view.baseline.as_ref().is_some_and(|baseline| baseline.branch == Some(branch.id));
    let parent = view.branches.iter().find(|other| Some(other.id) == branch.parent);
    let ticks = widgets::count(branch.history.range().end as usize, "tick");
    let below = match parent {
        Some(parent) => format!("from {} at {}", parent.name, branch.forked_at),
        None if branch.recorded => format!("recorded, {ticks}"),
        None => ticks,
    };
    let dot = match () {
        () if selected => palette.warning,
        () if is_baseline => palette.other,
        () => palette.line,
    };
    let mut switch = false;
    let buttons = |ui: &mut Ui| {
        ui.set_height(TALL_ROW);
        ui.spacing_mut().item_spacing.x = 2.0;
        let name = &branch.name;
        if view.branches.len() > 1
            && Icon::Close.quiet_button(ui, &format!("Delete {name}"), false).clicked()
        {
            actions.push(Action::DeleteBranch(branch.id, name.clone()));
        }
        if !selected
            && Icon::Ghost.quiet_button(ui, &format!("Compare with {name}"), is_baseline).clicked()
        {
            actions.push(Action::Order(Order::Compare((!is_baseline).then_some(branch.id))));
        }
    };
    let row =
        ListRow { title: &branch.name, aside: "", below: Some(&below), dot: Some(dot), selected };
    ui.allocate_ui(egui::vec2(ui.available_width(), TALL_ROW), |ui| {
        ui.spacing_mut().interact_size.y = TALL_ROW;
        widgets::sides(ui, buttons, |ui| {
            switch = widgets::row(ui, row).on_hover_text(&branch.name).clicked()
        });
    });
    actions.extend(switch.then_some(Action::Order(Order::Switch(branch.id))));
}

fn current(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let branch = &session.view.branch;
    if session.view.branches.len() > 1 {
        ui.add_space(4.0);
        if ui
            .button("Side by side…")
            .on_hover_text("Every branch with its edits, faults and expectations.")
            .clicked()
        {
            actions.push(Action::Do(Verb::CompareBranches));
        }
    }
    widgets::section(ui, "This branch");
    let id = ui.make_persistent_id(("name", branch.id));
    if let Some(name) = widgets::text_on_enter(ui, id, "Branch name", &branch.name) {
        actions.push(Action::Order(Order::Rename(branch.id, name)));
    }
    ui.horizontal_wrapped(|ui| {
        let help = "Starts a new branch at this tick with no edit, as to play on past the end of a recording.";
        if ui.button("Fork here").on_hover_text(help).clicked() {
            actions.push(Action::Order(Order::Fork));
        }
        if ui.add_enabled(session.has_world(), egui::Button::new("Export as a test…")).clicked() {
            actions.push(Action::Do(Verb::ExportTest));
        }
    });
    ui.add_space(4.0);
}
