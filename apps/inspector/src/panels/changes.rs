//! All that differs from the file, to save or take back.

use crate::action::{Action, Actions};
use crate::engine::{Change, Listed, Order};
use crate::look::{Icon, Palette, widgets};
use crate::session::{Session, describe};
use egui::text::LayoutJob;
use egui::{Align, Checkbox, Label, RichText, Ui};
use std::collections::BTreeSet;
use tickscope_analysis::hash_text;
use tickscope_scenario::Difference;

/// So many are listed. The rest are saved with them.
const MOST_SHOWN: usize = 200;

pub(super) struct Changes {
    /// The labels and new values of those that are not to be saved. Input is left out by its label alone.
    left_out: BTreeSet<(String, Option<String>)>,
}

impl Default for Changes {
    /// A scene that plays its own keys is seldom what is wanted.
    fn default() -> Self {
        Self { left_out: [(Difference::INPUT.to_owned(), None)].into() }
    }
}

fn key(Change { difference, .. }: &Change) -> (String, Option<String>) {
    (
        difference.label.clone(),
        difference.new.clone().filter(|_| difference.label != Difference::INPUT),
    )
}

impl Changes {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let Listed { changes, skipped } = match &session.view.changes {
            _ if session.view.scene.is_none() => {
                return widgets::hint(
                    ui,
                    "A recording has no scenario file to save changes to. Restage a moment of it, from the File menu.",
                );
            }
            Some(Ok(listed)) => &**listed,
            Some(Err(cause)) => {
                return widgets::hint(ui, &format!("The changes cannot be listed: {cause}"));
            }
            None => return,
        };
        for due in skipped.iter().take(MOST_SHOWN) {
            let text = format!(
                "Tick {}: {} no longer fits the scene. It is skipped, and cannot be saved.",
                due.tick,
                describe(&due.command)
            );
            ui.add(Label::new(RichText::new(text).color(Palette::of(ui).bad)).wrap());
        }
        let chosen = || changes.iter().filter(|it| !self.left_out.contains(&key(it)));
        let name = session.place().path().file_name().unwrap_or_default().to_string_lossy();
        if changes.is_empty() {
            widgets::hint(ui, &format!("Nothing differs from {name}."));
            let hash = format!(
                "Tick {} has the hash {}, as in tickscope dump.",
                session.now(),
                hash_text(session.tick().hash)
            );
            return drop(ui.add(Label::new(RichText::new(hash).small().weak()).selectable(true)));
        }
        let save = |ui: &mut Ui| {
            let count = chosen().count();
            let text = if count == changes.len() {
                "Save all".to_owned()
            } else {
                format!("Save {count} of {}", changes.len())
            };
            if ui.add_enabled_ui(count > 0, |ui| widgets::main_button(ui, &text)).inner.clicked() {
                actions.push(Action::SaveChanges(chosen().cloned().collect()));
            }
        };
        widgets::sides(ui, save, |ui| drop(ui.weak(format!("Against {name}"))));
        for (title, in_run) in [("Changes to the start", false), ("Edits in this branch", true)] {
            let listed: Vec<_> = changes.iter().filter(|it| it.tick.is_some() == in_run).collect();
            if !listed.is_empty() {
                widgets::section(ui, title);
            }
            for (index, change) in listed.iter().enumerate().take(MOST_SHOWN) {
                ui.push_id((in_run, index), |ui| {
                    widgets::card(ui, |ui| self.line(ui, change, actions))
                });
            }
            if listed.len() > MOST_SHOWN {
                ui.weak(format!("and {} more", listed.len() - MOST_SHOWN));
            }
            if in_run && !listed.is_empty() {
                widgets::hint(
                    ui,
                    "Once saved, a value holds from the start, on every branch. Whatever else happened stays at its tick, as a command.",
                );
            }
        }
    }

    fn line(&mut self, ui: &mut Ui, change: &Change, actions: &mut Actions) {
        let (palette, Change { difference, tick }) = (Palette::of(ui), change);
        ui.spacing_mut().item_spacing.y = 1.0;
        let revert = |ui: &mut Ui| {
            if Icon::Undo
                .quiet_button(ui, &format!("Take back {}", difference.label), false)
                .clicked()
            {
                actions.push(Action::Order(Order::Revert(change.clone())));
            }
        };
        widgets::sides(ui, revert, |ui| {
            let mut is_chosen = !self.left_out.contains(&key(change));
            if ui
                .add(Checkbox::without_text(&mut is_chosen))
                .accessible_name(format!("Save {}", difference.label))
                .changed()
            {
                _ = if is_chosen {
                    self.left_out.remove(&key(change))
                } else {
                    self.left_out.insert(key(change))
                };
            }
            ui.add(Label::new(RichText::new(&difference.label).monospace()).wrap());
        });
        let strong = |text: &str| RichText::new(text).color(palette.warning);
        let mut parts = match (&difference.old, &difference.new) {
            (Some(old), Some(new)) => {
                vec![strong(new), RichText::new(format!(", was {old}")).weak()]
            }
            (None, new) => {
                vec![RichText::new("added: ").weak(), strong(new.as_deref().unwrap_or_default())]
            }
            (Some(old), None) => {
                vec![strong("removed"), RichText::new(format!(", was {old}")).weak()]
            }
        };
        parts.extend(tick.map(|tick| RichText::new(format!(" (tick {tick})")).weak()));
        let mut text = LayoutJob::default();
        parts.into_iter().for_each(|part| {
            part.append_to(&mut text, ui.style(), Default::default(), Align::Center)
        });
        ui.add(Label::new(text).wrap());
    }
}
