//! Everyone who decides, the facts, and the plugins' switches.

use crate::action::{Action, Actions};
use crate::engine::Subject;
use crate::form::{Names, QueryField};
use crate::look::widgets::{self, ListRow, ROW};
use crate::session::Session;
use crate::viewport;
use egui::{Checkbox, ComboBox, Frame, Id, Label as Text, Panel, RichText, ScrollArea, Ui};
use std::collections::BTreeSet;
use tickscope_core::edit::Path;
use tickscope_core::{Agent, Command, Label, Source};

/// The most that the facts take of the panel, in points.
const FACTS_HEIGHT: f32 = 96.0;

#[derive(Default)]
pub(super) struct Agents {
    /// Part of a name, kind or team, or else a query.
    filter: String,
    only_faults: bool,
    mode: Option<Label>,
}

impl Agents {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let below = Panel::bottom("plugins").frame(Frame::NONE).resizable(false);
        below.show(ui, |ui| {
            facts(ui, session);
            plugins(ui, session, actions);
            ui.add_space(4.0);
        });
        let is_wrong = matches!(session.view.filtered, Some(Err(_)));
        let hint = "A name, or agent.speed < 0.1";
        QueryField {
            id: Id::unique("filter"),
            name: "Filter agents",
            hint,
            wraps: false,
            is_wrong,
            names: &Names::of(session),
        }
        .show(ui, &mut self.filter);
        if let Some(Err(cause)) = &session.view.filtered {
            ui.add(Text::new(RichText::new(cause).color(ui.visuals().error_fg_color)).wrap());
        }
        let sources = self.sources(session);
        self.switches(ui, session, &sources, actions);
        self.list(ui, session, &sources, actions);
    }

    /// The filter, if it is a query.
    pub(super) fn query(&self) -> Option<&str> {
        let is_query = ["agent.", "agent,", "agent)"].iter().any(|sign| self.filter.contains(sign));
        is_query.then_some(self.filter.trim())
    }

    fn is_narrowed(&self) -> bool {
        self.only_faults || self.mode.is_some() || !self.filter.trim().is_empty()
    }

    fn sources(&self, session: &Session) -> Vec<Source> {
        let (tick, part, is_query) =
            (session.tick(), self.filter.trim().to_lowercase(), self.query().is_some());
        let faults = session.findings.faults.found.iter().filter(|_| self.only_faults);
        let at_fault: BTreeSet<&str> = faults.map(|fault| &*fault.agent).collect();
        let has = |text: &str| widgets::contains_in_any_case(text, &part);
        let has_text = |agent: &Agent| match &session.view.filtered {
            _ if !is_query => {
                part.is_empty()
                    || has(&agent.name)
                    || has(&agent.kind)
                    || agent.team.is_some_and(|team| has(&team))
            }
            Some(Ok(names)) => names.contains(&agent.name),
            _ => false,
        };
        let fits = |(index, agent): &(usize, &Agent)| {
            has_text(agent)
                && (!self.only_faults || at_fault.contains(&*agent.name))
                && (self.mode.is_none()
                    || tick.decisions.notes(*index).iter().any(|note| note.mode == self.mode))
        };
        let officials = tick.decisions.reports.iter().map(|report| report.source);
        (officials
            .filter(|it| !self.only_faults && self.mode.is_none() && has(&it.name(&tick.frame))))
        .chain(
            tick.frame
                .agents
                .iter()
                .enumerate()
                .filter(fits)
                .map(|(_, agent)| Source::Agent(agent.id)),
        )
        .collect()
    }

    fn switches(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        sources: &[Source],
        actions: &mut Actions,
    ) {
        let tick = session.tick();
        let listed = sources.iter().filter(|source| matches!(source, Source::Agent(_)));
        let is_narrowed = self.is_narrowed();
        let count = |ui: &mut Ui| {
            let (count, all) = (listed.clone().count(), tick.frame.agents.len());
            if !is_narrowed {
                ui.weak(all.to_string());
            } else if ui.link(format!("{count} of {all}")).on_hover_text("Select these.").clicked()
            {
                actions.push(Action::Select(
                    listed.filter_map(|&source| Subject::of(source, &tick.frame)).collect(),
                ));
            }
        };
        widgets::sides(ui, count, |ui| {
            let faults = ui
                .toggle_value(&mut self.only_faults, "Faults")
                .on_hover_text("Only those in which a detector has found a fault.");
            faults.accessible_name("Only with a fault");
            let menu = ComboBox::from_id_salt("mode")
                .width(96.0)
                .truncate()
                .selected_text(self.mode.map_or("any mode", Label::as_str));
            let menu = menu.show_ui(ui, |ui| {
                let notes =
                    (0..tick.frame.agents.len()).flat_map(|index| tick.decisions.notes(index));
                let modes: BTreeSet<_> =
                    notes.map(|note| note.mode).chain([None, self.mode]).collect();
                for mode in modes {
                    let name = mode.map_or("any mode", Label::as_str);
                    ui.selectable_value(&mut self.mode, mode, name)
                        .accessible_name(format!("In {name}"));
                }
            });
            menu.response.accessible_name("Only in a mode");
        });
    }

    fn list(&self, ui: &mut Ui, session: &Session, sources: &[Source], actions: &mut Actions) {
        if sources.is_empty() {
            widgets::hint(
                ui,
                if self.is_narrowed() { "Nobody matches." } else { "Nobody is here." },
            );
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, sources.len(), |ui, rows| {
            for &source in &sources[rows] {
                line(ui, session, source, actions);
            }
        });
    }
}

fn line(ui: &mut Ui, session: &Session, source: Source, actions: &mut Actions) {
    let (tick, theme) = (session.tick(), viewport::theme(ui));
    let Some(subject) = Subject::of(source, &tick.frame) else { return };
    let (aside, dot) = match source {
        Source::Agent(id) => {
            let Some(agent) = tick.frame.agent(id) else { return };
            let mode = tick.layers(source).find_map(|(note, _)| note.mode);
            (mode.unwrap_or(agent.kind).as_str(), Some(theme.agent(session.setup(), agent)))
        }
        Source::Coach(team) => ("coach", Some(theme.team(session.setup(), &team))),
        Source::Rule(_) => ("rule", None),
        _ => return,
    };
    let dot = Some(dot.map_or(ui.visuals().weak_text_color(), viewport::colour));
    let selected =
        session.subject() == Some(&subject) || session.also_selected.contains(subject.name());
    let row = ListRow { title: subject.name(), aside, below: None, dot, selected };
    if widgets::row(ui, row).clicked() {
        actions.push(match subject {
            Subject::Agent(name)
                if ui.input(|input| input.modifiers.shift || input.modifiers.command) =>
            {
                Action::ToggleSelected(name)
            }
            subject => Action::Reveal(subject),
        });
    }
}

fn facts(ui: &mut Ui, session: &Session) {
    let facts: Vec<_> = session.tick().frame.facts.iter().collect();
    if facts.is_empty() {
        return;
    }
    widgets::fold(ui, "Facts", false, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 18.0;
        let area =
            ScrollArea::vertical().max_height(FACTS_HEIGHT).min_scrolled_height(FACTS_HEIGHT);
        area.id_salt("facts").show_rows(ui, 18.0, facts.len(), |ui, rows| {
            for (name, fact) in &facts[rows] {
                let value = |ui: &mut Ui| drop(ui.monospace(fact.to_string()));
                widgets::sides(ui, value, |ui| drop(ui.label(*name)));
            }
        });
    });
}

fn plugins(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    if session.view.plugins.is_empty() {
        return;
    }
    widgets::fold(ui, "Plugins", true, |ui| plugin_switches(ui, session, actions));
}

fn plugin_switches(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    for pair in session.view.plugins.chunks(2) {
        ui.columns(2, |columns| {
            for (ui, &(name, mut enabled)) in columns.iter_mut().zip(pair) {
                let response = ui.add(Checkbox::new(&mut enabled, name.as_str()));
                let help = "While a plugin is off, its layers pass the intent through.";
                if response.on_hover_text(help).changed() {
                    let (path, value) = (Path::Plugin(name), enabled.into());
                    actions.push(Action::Edit(Command::Set { path, value }, None));
                }
            }
        });
    }
}
