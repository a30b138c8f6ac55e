//! The parameters, states, props, body and pose of the selection, as widgets.

use super::{decision, looks};
use crate::action::{Action, Actions};
use crate::engine::{Block, Editables, Order, Scoped, Subject};
use crate::form::{self, Form, Names};
use crate::look::{Icon, Palette, widgets};
use crate::session::Session;
use egui::{Button, Id, Popup, RichText, Ui};
use serde_json::Value;
use tickscope_analysis::Explanation;
use tickscope_core::Command;
use tickscope_core::edit::{AgentField, Path, Schema};
use tickscope_scenario::Edit;

#[derive(Default)]
pub(super) struct Editor {
    /// Parameters are set for every agent of the kind, and not for this one alone.
    pub(super) whole_kind: bool,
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
        editables: &Editables,
        actions: &mut Actions,
    ) {
        if let Some(file) = session.view.kinds_file.as_ref().filter(|_| session.tunes_game()) {
            let name = file.file_name().unwrap_or_default().display();
            widgets::hint(
                ui,
                &format!(
                    "A change is saved to {name} for the whole kind, and the game takes it in."
                ),
            );
        } else if let (Subject::Agent(_), Some((kind, _))) = (&editables.subject, &editables.stack)
        {
            let count = 1 + session.also_selected.len();
            ui.horizontal(|ui| {
                ui.weak("Set for");
                let own = if count == 1 {
                    "this agent".to_owned()
                } else {
                    format!("these {count} agents")
                };
                ui.selectable_value(&mut self.whole_kind, false, own);
                ui.selectable_value(&mut self.whole_kind, true, format!("every {kind}"));
            });
        }
        if !session.has_world() && !session.tunes_game() {
            widgets::hint(
                ui,
                "A game moved these agents. A change shows what the brain would have decided on its frames.",
            );
        }
        let whole_kind = self.whole_kind || session.tunes_game();
        Forms { session, names: Names::of(session), whole_kind, actions }.editables(
            ui,
            editables,
            session.view.explanation.as_ref(),
        );
    }
}

impl Forms<'_> {
    fn editables(&mut self, ui: &mut Ui, editables: &Editables, why: Option<&Explanation>) {
        for (layer, number) in editables.layers.iter().zip(1..) {
            let card = |ui: &mut Ui| {
                let said = why
                    .into_iter()
                    .flat_map(|why| &why.layers)
                    .find(|said| said.layer == layer.name);
                let doc = form::prose(Schema::new(&layer.params.own.schema).doc());
                let doc = Some(&*doc).filter(|doc| !doc.is_empty());
                decision::name_and_mode(ui, number, layer.name, said, doc);
                self.scoped(ui, &layer.params);
                if let Some(state) = layer.state.as_ref().filter(|it| {
                    Form::has_fields(&it.schema)
                        && !self.session.at_start
                        && !self.session.tunes_game()
                }) {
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
                self.new_prop(
                    ui,
                    props.kind.as_ref().filter(|_| self.whole_kind).unwrap_or(&props.own),
                );
            });
        }
        if let Some(body) = &editables.body {
            widgets::card(ui, |ui| {
                let kind = editables
                    .stack
                    .as_ref()
                    .map(|(kind, _)| *kind)
                    .filter(|_| self.session.at_start);
                // A scenario gives bodies to kinds, and not to agents.
                match kind {
                    Some(kind) => {
                        titled(ui, &format!("Body of every {kind}"));
                        looks::show(ui, self.session, kind, self.actions);
                        self.block(ui, body.kind.as_ref().unwrap_or(&body.own), true);
                    }
                    None => {
                        titled(ui, "Body");
                        self.scoped(ui, body);
                    }
                }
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

    /// Its type is that of its first value.
    fn new_prop(&mut self, ui: &mut Ui, props: &Block) {
        let id = Id::unique("new prop");
        let mut key: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
        let mut first = None;
        let button = |ui: &mut Ui| {
            ui.add_enabled_ui(!key.trim().is_empty(), |ui| {
                Popup::menu(&ui.button("Add the prop")).show(|ui| {
                    for (text, value) in [
                        ("A number", Value::from(0)),
                        ("Yes or no", false.into()),
                        ("Text", "".into()),
                    ] {
                        first = ui.button(text).clicked().then_some(value).or(first.take());
                    }
                });
            });
        };
        let mut typed = key.clone();
        widgets::sides(ui, button, |ui| {
            ui.add(
                egui::TextEdit::singleline(&mut typed)
                    .hint_text("New prop")
                    .desired_width(f32::INFINITY),
            )
            .accessible_name("New prop");
        });
        key = typed;
        if let Some(value) = first {
            let key = std::mem::take(&mut key).trim().to_owned();
            let value = props.value.get(&key).cloned().unwrap_or(value);
            self.actions
                .push(Action::Edit(Command::Set { path: props.path(&[key]), value }, Some(id)));
        }
        ui.data_mut(|data| data.insert_temp(id, key));
        widgets::refusal(ui, id);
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
            if change.finished {
                Action::Edit(command, Some(change.from))
            } else {
                Action::Preview(command, change.from)
            }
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
    if session.at_start
        && let Some(place) = written_prop(session, &path)
        && ui.button("Remove this prop").clicked()
    {
        actions.push(Action::EditScene(vec![Edit::Field(place, None)], None));
    }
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
                    other.map(|value| {
                        Action::Edit(Command::Set { path: path.clone(), value }, None)
                    }),
                );
            }
        }
        let save =
            ui.add_enabled(session.has_scene_file(), Button::new("Save to the scenario file"));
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

/// Where the scene writes this prop: with the agent if that has its own, and else with its kind.
fn written_prop(session: &Session, path: &Path) -> Option<Vec<String>> {
    let (kind, key) = match path {
        Path::KindProps(kind, key) => (*kind, key.first()?),
        Path::Agent(name, AgentField::Props(key)) => {
            let (key, mut entries) = (key.first()?, session.setup().agents.iter());
            if let Some(index) =
                entries.position(|it| it.name.as_ref() == Some(name) && it.props.get(key).is_some())
            {
                return Some(vec!["agents".into(), index.to_string(), "props".into(), key.clone()]);
            }
            (session.tick().frame.named(name)?.kind, key)
        }
        _ => return None,
    };
    Some(vec!["kinds".into(), kind.to_string(), "props".into(), key.clone()])
}
