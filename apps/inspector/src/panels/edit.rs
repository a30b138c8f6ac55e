//! The parameters, states, props, body and pose of the selection, as widgets.

use super::decision;
use crate::action::{Action, Actions};
use crate::engine::{Block, Editables, Order, Scoped};
use crate::form::{self, Form, Names};
use crate::look::{Icon, Palette, widgets};
use crate::session::Session;
use egui::{Button, Id, Popup, RichText, Ui};
use serde_json::Value;
use tickscope_analysis::Explanation;
use tickscope_core::edit::Schema;
use tickscope_core::{Command, Label};
use tickscope_open::RunSource;

#[derive(Default)]
pub(super) struct Editor {
    /// Parameters are set for every agent of the kind, and not for this one alone.
    whole_kind: bool,
}

/// What every form on the tab needs.
struct Forms<'a> {
    session: &'a Session,
    names: Names<'a>,
    whole_kind: bool,
    actions: &'a mut Actions,
}

impl Editor {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        why: &Explanation,
        actions: &mut Actions,
    ) {
        let editables = match &session.view.editables {
            Some(Ok(editables)) if editables.subject.name() == why.name => editables,
            Some(Err(cause)) => {
                return widgets::hint(ui, &format!("The values cannot be worked out: {cause}"));
            }
            _ => return,
        };
        if let Some(agent) = &why.agent {
            ui.horizontal(|ui| {
                ui.weak("Set for");
                ui.selectable_value(&mut self.whole_kind, false, "this agent");
                ui.selectable_value(&mut self.whole_kind, true, format!("every {}", agent.kind));
            });
        }
        if !session.has_world() {
            widgets::hint(
                ui,
                "A game moved these agents. A change shows what the brain would have decided on its frames.",
            );
        }
        let kinds: Vec<Label> = session.setup().kinds.keys().copied().collect();
        let names = Names { kinds: &kinds, agents: &session.tick().frame.agents };
        Forms { session, names, whole_kind: self.whole_kind, actions }
            .editables(ui, editables, why);
    }
}

impl Forms<'_> {
    fn editables(&mut self, ui: &mut Ui, editables: &Editables, why: &Explanation) {
        for (layer, number) in editables.layers.iter().zip(1..) {
            let card = |ui: &mut Ui| {
                let said = why.layers.iter().find(|said| said.layer == layer.name);
                let doc = form::prose(Schema::new(&layer.params.own.schema).doc());
                let doc = Some(&*doc).filter(|doc| !doc.is_empty());
                decision::name_and_mode(ui, number, layer.name, said, doc);
                self.scoped(ui, &layer.params);
                if let Some(state) = layer.state.as_ref().filter(|it| Form::has_fields(&it.schema))
                {
                    widgets::fold(ui, "State before deciding", false, |ui| {
                        self.block(ui, state, false)
                    });
                }
            };
            ui.push_id(layer.name, |ui| widgets::card(ui, card));
        }
        let titled = |ui: &mut Ui, title: &str| drop(ui.label(RichText::new(title).strong()));
        if let Some(props) = &editables.props {
            widgets::card(ui, |ui| {
                titled(ui, "Props");
                self.scoped(ui, props);
            });
        }
        if let Some(body) = &editables.body {
            widgets::card(ui, |ui| {
                titled(ui, "Body");
                self.scoped(ui, body);
            });
        }
        if let Some(pose) = &editables.pose {
            widgets::card(ui, |ui| {
                titled(ui, "Pose and starting intent");
                self.block(ui, pose, false);
            });
        }
        if editables.layers.is_empty() && editables.body.is_none() {
            widgets::hint(ui, "The game logged this, so there is nothing here to change.");
        }
    }

    fn scoped(&mut self, ui: &mut Ui, scoped: &Scoped) {
        let kind = scoped.kind.as_ref().filter(|_| self.whole_kind);
        let block = kind.unwrap_or(&scoped.own);
        if !Form::has_fields(&block.schema) {
            return drop(ui.weak("No parameters"));
        }
        self.block(ui, block, true);
        if block.value != scoped.own.value {
            ui.colored_label(Palette::of(ui).warning, "This agent has values of its own.");
        }
    }

    /// `lasting` values are those that a scenario can hold.
    fn block(&mut self, ui: &mut Ui, block: &Block, lasting: bool) {
        let Block { value, original, schema, .. } = block;
        let form = Form {
            value,
            schema: Schema::new(schema),
            original: original.as_ref(),
            names: &self.names,
        };
        let id = Id::unique(block.path(&[]).to_string());
        let change = form.show(ui, id, |ui, fields| {
            let name = format!("More for {}", fields.last().map_or("value", String::as_str));
            let button = Icon::More.quiet_button(ui, &name, false);
            Popup::menu(&button)
                .show(|ui| menu(ui, self.session, (block, fields), lasting, self.actions));
        });
        self.actions.extend(change.map(|change| {
            let command = Command::Set { path: block.path(&change.fields), value: change.value };
            if change.finished { Action::Edit(command) } else { Action::Preview(command) }
        }));
    }
}

fn menu(
    ui: &mut Ui,
    session: &Session,
    (block, fields): (&Block, &[String]),
    lasting: bool,
    actions: &mut Actions,
) {
    let path = block.path(fields);
    let field = |whole: &Value| fields.first().map_or(whole, |name| &whole[name]).clone();
    let value = field(&block.value);
    if lasting {
        let schema = fields.first().and_then(|name| Schema::new(&block.schema).field(name));
        let default = schema.and_then(Schema::default_value).cloned();
        let original = block.original.as_ref().map(field);
        for (text, other) in
            [("Back to the scenario's value", original), ("Back to the default", default)]
        {
            let other = other.filter(|other| *other != value);
            if ui.add_enabled(other.is_some(), Button::new(text)).clicked() {
                actions.extend(
                    other.map(|value| Action::Edit(Command::Set { path: path.clone(), value })),
                );
            }
        }
        let has_file = matches!(session.place, RunSource::File(_)) && !session.view.is_recording;
        let save = ui.add_enabled(has_file, Button::new("Save to the scenario file"));
        let save =
            save.on_hover_text("Changes this one value in the file, and keeps its comments.");
        if save.on_disabled_hover_text("This run does not come from a scenario on disk.").clicked()
        {
            actions.push(Action::Order(Order::SaveValue(path.clone(), value)));
        }
    }
    if ui.button("Copy the path").on_hover_text(format!("{path}\nFor --set and --edit.")).clicked()
    {
        ui.copy_text(path.to_string());
    }
}
