//! What the detectors have found. A click goes there, and opens the layer to look at first.

use crate::action::{self, Actions};
use crate::engine::Subject;
use crate::look::Palette;
use crate::look::widgets::{self, ListRow, ROW, TALL_ROW};
use crate::session::Session;
use egui::{Frame, Label, Panel, ScrollArea, Ui};
use tickscope_analysis::Finding;

/// The finding about the selection on this tick.
pub(super) fn at_playhead(session: &Session) -> Option<&Finding> {
    session.findings.faults.found.iter().find(|fault| is_shown(fault, session))
}

fn is_shown(fault: &Finding, session: &Session) -> bool {
    (fault.from..=fault.to).contains(&session.now())
        && session.subject().is_some_and(|subject| subject.name() == &*fault.agent)
}

/// The game's marks, above the findings.
fn marks(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    const MOST_HEIGHT: f32 = 130.0;
    let marks = &session.view.marks;
    if marks.is_empty() {
        return;
    }
    widgets::section(ui, "The game's marks");
    let area = ScrollArea::vertical().id_salt("marks").max_height(MOST_HEIGHT);
    area.show_rows(ui, ROW, marks.len(), |ui, rows| {
        for mark in &marks[rows] {
            let row = ListRow {
                title: &mark.text,
                aside: &mark.tick.to_string(),
                below: None,
                dot: Some(Palette::of(ui).accent),
                selected: mark.tick == session.now(),
            };
            if widgets::row(ui, row).on_hover_text(&mark.text).clicked() {
                action::visit(actions, mark.tick, None);
            }
        }
    });
    widgets::section(ui, "Faults");
}

/// Returns whether a finding was clicked.
pub(super) fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) -> bool {
    super::searches::show(ui, session, at_playhead(session), actions);
    marks(ui, session, actions);
    let faults = &session.findings.faults.found;
    if faults.is_empty() {
        ui.add_space(4.0);
        ui.label("No faults so far.");
        let text = "The detectors read every tick for agents that are stuck, jitter, flicker between \
            states, circle a target, deadlock, stand in a wall or have numbers that are not finite.";
        widgets::hint(ui, text);
        return false;
    }
    if let Some(fault) = at_playhead(session) {
        Panel::bottom("evidence").frame(Frame::NONE).resizable(false).show(ui, |ui| {
            widgets::section(ui, "Evidence");
            ui.add(Label::new(&fault.evidence).wrap());
            if let Some(layer) = fault.layer {
                ui.add(Label::new(format!("Look at {layer} first.")).wrap());
            }
            ui.add_space(4.0);
        });
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut is_clicked = false;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, TALL_ROW, faults.len(), |ui, rows| {
        for fault in &faults[rows] {
            let whom = Subject::named(&fault.agent, session.tick());
            let row = ListRow {
                title: &format!("{}: {}", fault.agent, fault.kind),
                aside: &format!("{} to {}", fault.from, fault.to),
                below: Some(&fault.evidence),
                dot: Some(Palette::of(ui).bad),
                selected: is_shown(fault, session),
            };
            if widgets::row(ui, row).on_hover_text(fault.to_string()).clicked() {
                action::visit(actions, fault.from, Some(whom));
                is_clicked = true;
            }
        }
    });
    is_clicked
}
