//! The panel on the selected agent, coach or rule.

use super::edit::Editor;
use super::tree::TreeView;
use super::{compare, decision};
use crate::action::Actions;
use crate::look::{Palette, widgets};
use crate::session::Session;
use egui::{Align, RichText, ScrollArea, Ui};
use tickscope_analysis::Explanation;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Decision,
    Edit,
    Compare,
}

#[derive(Default)]
pub(super) struct Selection {
    tab: Tab,
    editor: Editor,
    tree: TreeView,
    /// The layer that a finding names is to be scrolled to, once the playhead is at the finding.
    seeks_layer: bool,
}

impl Selection {
    pub(super) fn is_editing(&self) -> bool {
        self.tab == Tab::Edit
    }

    pub(super) fn open_layer_at_fault(&mut self) {
        (self.tab, self.seeks_layer) = (Tab::Decision, true);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let why = session.subject().and(session.view.explanation.as_ref());
        header(ui, session, why);
        let tabs = [
            (Tab::Decision, "Decision", 0),
            (Tab::Edit, "Values", 0),
            (Tab::Compare, "Compare", 0),
        ];
        widgets::tabs(ui, &mut self.tab, &tabs);
        ui.add_space(2.0);
        let area = ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
        area.show(ui, |ui| match (self.tab, why, session.subject()) {
            (Tab::Compare, ..) => compare::show(ui, session, actions),
            (Tab::Decision, Some(why), _) => {
                self.tree.show(ui, session, why, actions);
                let card = decision::show(ui, session, why, actions);
                if session.heading_for.is_none() && std::mem::take(&mut self.seeks_layer) {
                    card.inspect(|card| ui.scroll_to_rect(*card, Some(Align::TOP)));
                }
            }
            (Tab::Edit, Some(why), _) => self.editor.show(ui, session, why, actions),
            (_, None, Some(subject)) if subject.source(&session.tick().frame).is_none() => {
                widgets::hint(ui, &format!("{subject} does not exist at this tick."));
            }
            (_, None, Some(_)) => {}
            (_, None, None) => widgets::hint(
                ui,
                "Click an agent in the viewport, or an agent, coach or rule in the list, to see why it \
                    does what it does and to change it.",
            ),
        });
    }
}

fn header(ui: &mut Ui, session: &Session, why: Option<&Explanation>) {
    ui.add_space(2.0);
    let title = match session.subject() {
        Some(subject) => RichText::new(subject.name()).heading().strong(),
        None => RichText::new("Nothing selected").heading().weak(),
    };
    let about =
        |ui: &mut Ui| drop(why.map(|why| widgets::badge(ui, &why.about, Palette::of(ui).weak)));
    widgets::sides(ui, about, |ui| drop(ui.add(egui::Label::new(title).truncate())));
    let pose = why.and_then(|why| why.agent.as_ref()).map(|agent| {
        let (at, heading) = (agent.at(), agent.heading.to_degrees());
        format!("at ({:.2}, {:.2}) · {:.2} m/s · heading {heading:.0}°", at.x, at.y, agent.speed())
    });
    // The line is there even when it is empty, so that the tabs stay where they are.
    ui.add(egui::Label::new(RichText::new(pose.unwrap_or_default()).weak()).truncate());
}
