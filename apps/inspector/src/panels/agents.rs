//! Everyone who decides, the facts, and the plugins' switches.

use crate::action::{Action, Actions};
use crate::engine::Subject;
use crate::look::widgets::{self, ListRow, ROW};
use crate::session::Session;
use crate::viewport;
use egui::{Checkbox, Frame, Panel, ScrollArea, TextEdit, Ui};
use tickscope_core::edit::Path;
use tickscope_core::{Agent, Command, Source};

/// A list longer than this gets a field to narrow it down.
const SHORT_LIST: usize = 12;
/// The most that the facts take of the panel, in points.
const FACTS_HEIGHT: f32 = 96.0;

#[derive(Default)]
pub(super) struct Agents {
    filter: String,
}

impl Agents {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let below = Panel::bottom("plugins").frame(Frame::NONE).resizable(false);
        below.show(ui, |ui| {
            facts(ui, session);
            plugins(ui, session, actions);
            ui.add_space(4.0);
        });
        let agents = &session.tick().frame.agents;
        if agents.len() > SHORT_LIST || !self.filter.is_empty() {
            let hint = format!("Filter {}", widgets::count(agents.len(), "agent"));
            let field = TextEdit::singleline(&mut self.filter).hint_text(hint);
            ui.add(field.desired_width(f32::INFINITY)).accessible_name("Filter agents");
        }
        self.list(ui, session, actions);
    }

    fn list(&self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let (tick, filter) = (session.tick(), self.filter.trim());
        let fits = |agent: &&Agent| {
            filter.is_empty()
                || agent.name.contains(filter)
                || agent.kind.contains(filter)
                || agent.team.is_some_and(|team| team.contains(filter))
        };
        let officials = tick.decisions.reports.iter().map(|report| report.source);
        let sources: Vec<Source> = (officials.filter(|it| it.name(&tick.frame).contains(filter)))
            .chain(tick.frame.agents.iter().filter(fits).map(|agent| Source::Agent(agent.id)))
            .collect();
        if sources.is_empty() {
            widgets::hint(
                ui,
                if filter.is_empty() { "Nobody is here." } else { "Nobody matches." },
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
    let selected = session.subject() == Some(&subject);
    let row = ListRow { title: subject.name(), aside, below: None, dot, selected };
    if widgets::row(ui, row).clicked() {
        actions.push(Action::Reveal(subject));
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
    widgets::section(ui, "Plugins");
    for pair in session.view.plugins.chunks(2) {
        ui.columns(2, |columns| {
            for (ui, &(name, mut enabled)) in columns.iter_mut().zip(pair) {
                let response = ui.add(Checkbox::new(&mut enabled, name.as_str()));
                let help = "While a plugin is off, its layers pass the intent through.";
                if response.on_hover_text(help).changed() {
                    let (path, value) = (Path::Plugin(name), enabled.into());
                    actions.push(Action::Edit(Command::Set { path, value }));
                }
            }
        });
    }
}
