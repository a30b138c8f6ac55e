//! Who is selected, when it may be several.

use super::Session;
use crate::engine::Subject;
use tickscope_core::edit::{self, AgentField, Path};
use tickscope_core::{Agent, Command, Name, Vec2};

impl Session {
    /// The first is the one that the panels show.
    pub(crate) fn select(&mut self, subjects: Vec<Subject>) {
        let mut subjects = subjects.into_iter();
        let first = subjects.next();
        if first != self.focus.subject {
            (self.focus.subject, self.focus.other, self.refusal) = (first, None, None);
        }
        let agents =
            subjects.filter_map(|it| if let Subject::Agent(name) = it { Some(name) } else { None });
        self.also_selected = agents.collect();
    }

    /// Adds an agent to the selection, or takes it out.
    pub(crate) fn toggle_selected(&mut self, name: Name) {
        let mut names = self.selected_names();
        match names.iter().position(|other| *other == name) {
            Some(index) => drop(names.remove(index)),
            None => names.push(name),
        }
        self.select(names.into_iter().map(Subject::Agent).collect());
    }

    /// The selected agents that exist on this tick, the one that is shown first.
    pub(crate) fn selected_agents(&self) -> Vec<&Agent> {
        let frame = &self.tick().frame;
        let first = self.subject().and_then(|subject| frame.agent(subject.agent(frame)?));
        let others = if self.also_selected.is_empty() { &[][..] } else { &frame.agents };
        first
            .into_iter()
            .chain(others.iter().filter(|agent| self.also_selected.contains(&agent.name)))
            .collect()
    }

    pub(crate) fn selected_names(&self) -> Vec<Name> {
        self.selected_agents().into_iter().map(|agent| agent.name.clone()).collect()
    }

    /// A command for the agent that is shown, and the same for each other selected agent that has the field.
    /// A new place moves them all by as much.
    pub(crate) fn for_selection(&self, command: Command) -> Vec<Command> {
        let agents = self.selected_agents();
        let (Command::Set { path: Path::Agent(name, field), value }, [first, others @ ..]) =
            (&command, &agents[..])
        else {
            return vec![command];
        };
        let is_by_kind = matches!(field, AgentField::Layer(_) | AgentField::Body(_));
        let others = others
            .iter()
            .filter(|other| *name == first.name && (!is_by_kind || other.kind == first.kind));
        let same_for = |other: &&Agent| {
            let to = edit::read::<Vec2>(value).ok().filter(|_| *field == AgentField::At);
            let moved = to.map(|to| {
                edit::to_json(&(((other.at() + to - first.at()) * 1000.0).round() / 1000.0))
            });
            Command::Set {
                path: Path::Agent(other.name.clone(), field.clone()),
                value: moved.unwrap_or_else(|| value.clone()),
            }
        };
        std::iter::once(command.clone()).chain(others.map(same_for)).collect()
    }
}
