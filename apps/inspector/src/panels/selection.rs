//! The panel on the selected agent, coach, rule or kind.

use super::changes::Changes;
use super::edit::Editor;
use super::stack::StackEditor;
use super::tree::TreeView;
use super::{compare, decision, other};
use crate::action::{Action, Actions};
use crate::engine::{Editables, Places, Subject};
use crate::look::{Palette, widgets};
use crate::session::Session;
use egui::{Align, Id, RichText, ScrollArea, Ui};
use serde::{Deserialize, Serialize};
use tickscope_analysis::Explanation;
use tickscope_core::Label;
use tickscope_scenario::Edit;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Tab {
    #[default]
    Decision,
    Values,
    Stack,
    Changes,
    Compare,
}

#[derive(Default)]
pub(super) struct Selection {
    pub(super) tab: Tab,
    editor: Editor,
    stack: StackEditor,
    changes: Changes,
    tree: TreeView,
    /// The layer that a finding names is to be scrolled to, once the playhead is at the finding.
    seeks_layer: bool,
}

impl Selection {
    pub(super) fn open_layer_at_fault(&mut self) {
        (self.tab, self.seeks_layer) = (Tab::Decision, true);
    }

    /// Forgets what belonged to another run.
    pub(super) fn reset(&mut self) {
        (self.stack, self.changes) = Default::default();
    }

    /// The places that get handles: the agent's own or its kind's, as its values are set.
    pub(super) fn places<'a>(&self, session: &'a Session) -> &'a [Places] {
        editables(session)
            .and_then(Result::ok)
            .map_or(&[], |it| &it.places[usize::from(self.editor.whole_kind)])
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let why = session.subject().and(session.view.explanation.as_ref());
        header(ui, session, why, actions);
        let tabs = [
            (Tab::Decision, "Decision", 0),
            (Tab::Values, "Values", 0),
            (Tab::Stack, "Stack", 0),
            (Tab::Changes, "Changes", 0),
            (Tab::Compare, "Compare", 0),
        ];
        let tab = widgets::tabs(ui, &mut self.tab, &tabs);
        ui.add_space(2.0);
        let area = ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false);
        area.show(ui, |ui| match (tab, session.subject()) {
            (Tab::Compare, _) => compare::show(ui, session, actions),
            (Tab::Changes, _) => self.changes.show(ui, session, actions),
            (_, None) => widgets::hint(
                ui,
                "Click an agent in the viewport, or an agent, coach, rule or kind in the lists, to see why it \
                    does what it does and to change it.",
            ),
            (_, Some(Subject::Kind(kind))) if !session.setup().kinds.contains_key(kind) => widgets::hint(ui, &format!("There is no kind {kind}.")),
            (Tab::Decision, Some(Subject::Kind(_))) => widgets::hint(ui, "A kind decides nothing by itself. Select one of its agents."),
            (_, Some(subject)) if !matches!(subject, Subject::Kind(_)) && subject.source(&session.tick().frame).is_none() => {
                widgets::hint(ui, &format!("{subject} does not exist at this tick."));
            }
            (Tab::Decision, _) => why.into_iter().for_each(|why| self.decision(ui, session, why, actions)),
            _ => match (editables(session), tab) {
                (None, _) => {}
                (Some(Err(cause)), _) => widgets::hint(ui, &format!("The values cannot be worked out: {cause}")),
                (Some(Ok(editables)), Tab::Values) => self.editor.show(ui, session, editables, actions),
                (Some(Ok(Editables { stack: Some(stack), layers, subject, .. })), _) => {
                    self.stack.show(ui, session, stack, actions);
                    let own = layers.iter().filter(|it| it.params.kind.as_ref().is_some_and(|kind| kind.value != it.params.own.value));
                    for layer in own {
                        widgets::hint(ui, &format!("{subject} has values of its own for {}. They are in Values, and go if that layer does.", layer.name));
                    }
                }
                (Some(Ok(_)), _) => widgets::hint(ui, "Only a kind has a stack. Select one, or one of its agents."),
            },
        });
    }

    fn decision(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        why: &Explanation,
        actions: &mut Actions,
    ) {
        why.agent.iter().for_each(|me| other::show(ui, session, me, actions));
        self.tree.show(ui, session, why, actions);
        let card = decision::show(ui, session, why, actions);
        if session.heading_for.is_none() && std::mem::take(&mut self.seeks_layer) {
            card.inspect(|card| ui.scroll_to_rect(*card, Some(Align::TOP)));
        }
    }
}

/// The selection's, once they have arrived.
fn editables(session: &Session) -> Option<Result<&Editables, &String>> {
    let editables = session.view.editables.as_ref()?.as_ref();
    editables.map_or(true, |it| Some(&it.subject) == session.subject()).then_some(editables)
}

fn header(ui: &mut Ui, session: &Session, why: Option<&Explanation>, actions: &mut Actions) {
    ui.add_space(2.0);
    let (subject, id) = (session.subject(), Id::unique("name"));
    let is_kind = matches!(subject, Some(Subject::Kind(_)));
    let about = if is_kind { Some("kind") } else { why.map(|why| &*why.about) };
    let badge =
        |ui: &mut Ui| drop(about.map(|about| widgets::badge(ui, about, Palette::of(ui).weak)));
    widgets::sides(ui, badge, |ui| match subject {
        Some(subject @ (Subject::Kind(_) | Subject::Agent(_)))
            if session.at_start && about.is_some() =>
        {
            ui.style_mut().override_text_style = Some(egui::TextStyle::Heading);
            let name = widgets::text_on_enter(ui, id.with(subject), "Name", subject.name());
            let edit = name.map(|name| match subject {
                &Subject::Kind(old) => Edit::RenameKind(old, Label::intern(name.trim())),
                _ => Edit::RenameAgent(subject.name().into(), name.trim().into()),
            });
            actions.extend(edit.map(|edit| Action::EditScene(vec![edit], Some(id))));
        }
        Some(subject) => drop(
            ui.add(egui::Label::new(RichText::new(subject.name()).heading().strong()).truncate()),
        ),
        None => drop(ui.label(RichText::new("Nothing selected").heading().weak())),
    });
    widgets::refusal(ui, id);
    let pose = why.and_then(|why| why.agent.as_ref()).map(|agent| {
        let (at, heading) = (agent.at(), agent.heading.to_degrees());
        format!("at ({:.2}, {:.2}) · {:.2} m/s · heading {heading:.0}°", at.x, at.y, agent.speed())
    });
    let others = Some(session.also_selected.len())
        .filter(|&count| count > 0)
        .map(|count| format!("and {count} more selected"));
    // The line is there even when it is empty, so that the tabs stay where they are.
    ui.add(egui::Label::new(RichText::new(others.or(pose).unwrap_or_default()).weak()).truncate());
}
