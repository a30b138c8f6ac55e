//! A kind's stack as a tree to edit. Every change sets the whole stack, by its path.

mod layers;
mod picker;
mod rows;

use crate::action::{Action, Actions};
use crate::engine::{Refusal, stack_path};
use crate::look::{Palette, widgets};
use crate::session::Session;
use egui::{Id, Ui};
use picker::Picker;
use rows::Rows;
use serde_json::Value;
use std::collections::BTreeMap;
use tickscope_core::{Command, Label};

/// The fields and indices that lead from the kind's stack to a part of it.
type Place = Vec<String>;

#[derive(Default)]
pub(super) struct StackEditor {
    /// The layer or option whose fields are shown.
    open: Option<Place>,
    picker: Option<(Picker, Slot)>,
    copied: Option<Value>,
    attempts: BTreeMap<Label, Attempt>,
}

/// Where a behaviour that is picked goes.
struct Slot {
    stack: Place,
    index: usize,
    replaces: bool,
}

/// A stack that has been asked for. While it is refused it stays on show, so that it can be mended.
struct Attempt {
    instead_of: Value,
    stack: Value,
    field: Id,
    refusal: Option<Refusal>,
}

impl StackEditor {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        (kind, actual): &(Label, Value),
        actions: &mut Actions,
    ) {
        self.settle(session, *kind, actual);
        widgets::hint(ui, &format!("For every {kind}. Layers decide from the top."));
        if let Some(refusal) = self.attempts.get(kind).and_then(|attempt| attempt.refusal.clone()) {
            let discard = |ui: &mut Ui| {
                if ui.button("Discard").clicked() {
                    self.attempts.remove(kind);
                    actions.push(Action::DismissRefusal);
                }
            };
            widgets::sides(ui, discard, |ui| {
                ui.colored_label(Palette::of(ui).bad, "Not applied until it is mended.")
                    .on_hover_text(&refusal.cause);
            });
            if session.focus.preview.is_none() {
                widgets::set_refusal(ui.ctx(), Some((refusal.field, refusal.cause)));
            }
        }
        let stack = self.attempts.get(kind).map_or(actual, |it| &it.stack).clone();
        let mut rows = Rows::new(self, session, &stack);
        widgets::card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            rows.stack(ui, &[], &stack, kind);
        });
        rows.picker(ui);
        let Some((value, field, is_finished)) = rows.finish().filter(|(value, ..)| *value != stack)
        else {
            return;
        };
        let command = Command::Set { path: stack_path(*kind), value: value.clone() };
        if !is_finished {
            return actions.push(Action::Preview(command, field));
        }
        actions.push(if value == *actual {
            Action::DismissRefusal
        } else {
            Action::Edit(command, Some(field))
        });
        self.attempts.insert(
            *kind,
            Attempt { instead_of: actual.clone(), stack: value, field, refusal: None },
        );
    }

    /// Notes that the kind's attempt has been refused, or drops it once the stack is another.
    fn settle(&mut self, session: &Session, kind: Label, actual: &Value) {
        let Some(attempt) = self.attempts.get_mut(&kind) else { return };
        attempt.refusal = attempt
            .refusal
            .take()
            .or_else(|| session.refusal.clone().filter(|it| it.field == attempt.field));
        if attempt.instead_of != *actual || (attempt.refusal.is_none() && !session.is_busy()) {
            self.attempts.remove(&kind);
        }
    }
}
