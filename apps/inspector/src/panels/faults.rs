//! What the detectors have found. A click goes there.

use crate::action::{self, Actions};
use crate::engine::Subject;
use crate::look::Palette;
use crate::look::widgets::{self, ListRow, TALL_ROW};
use crate::session::Session;
use egui::{Frame, Label, Panel, ScrollArea, Ui};
use tickscope_analysis::Finding;

pub(super) fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let faults = &session.findings.faults.found;
    if faults.is_empty() {
        ui.add_space(4.0);
        ui.label("No faults so far.");
        let text = "The detectors read every tick for agents that are stuck, jitter, flicker between \
            states, circle a target, deadlock, stand in a wall or have numbers that are not finite.";
        return widgets::hint(ui, text);
    }
    let is_shown = |fault: &&Finding| {
        (fault.from..=fault.to).contains(&session.now())
            && session.subject().is_some_and(|subject| subject.name() == &*fault.agent)
    };
    if let Some(fault) = faults.iter().find(is_shown) {
        Panel::bottom("evidence").frame(Frame::NONE).resizable(false).show(ui, |ui| {
            widgets::section(ui, "Evidence");
            ui.add(Label::new(&fault.evidence).wrap());
            ui.add_space(4.0);
        });
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, TALL_ROW, faults.len(), |ui, rows| {
        for fault in &faults[rows] {
            let whom = Subject::named(&fault.agent, session.tick());
            let row = ListRow {
                title: &format!("{}: {}", fault.agent, fault.kind),
                aside: &format!("{} to {}", fault.from, fault.to),
                below: Some(&fault.evidence),
                dot: Some(Palette::of(ui).bad),
                selected: is_shown(&fault),
            };
            if widgets::row(ui, row).on_hover_text(fault.to_string()).clicked() {
                action::visit(actions, fault.from, Some(whom));
            }
        }
    });
}
