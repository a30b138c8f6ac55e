//! Reading and setting a game's values by path.

use super::{Game, GameAgent};
use crate::edit::{self, AgentField, Path};
use crate::{Agent, BrainEdit, Error, Frame, Kind, Label, Owner, unknown_name};
use serde_json::Value;

impl Game {
    /// Sets a parameter, a state field, a prop or a region, by a path such as
    /// `kinds/guard/monster.hunter/radius`. An agent can be named once it has been in a frame;
    /// before that, use [`GameAgent::set`].
    pub fn set(&mut self, path: &str, value: impl serde::Serialize) -> Result<(), Error> {
        let set = self.set_path(&path.parse()?, &edit::to_json(&value));
        set.map_err(|error| Error::new(error.message()).within(path))
    }

    /// The present value at a path, in the form that [`Game::set`] takes. An agent's pose and body
    /// are those of its last frame.
    pub fn get<T: serde::de::DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        let value = match &path.parse()? {
            Path::KindBody(kind, fields) => {
                self.kind(*kind).and_then(|kind| edit::body_field(&kind.body, fields))
            }
            Path::KindProps(kind, key) => {
                self.kind(*kind).and_then(|kind| kind.props.value_at(key))
            }
            other => self.frame_for(other).and_then(|frame| self.brain.value_at(other, &frame)),
        };
        let read = value.and_then(|value| edit::read(&value));
        read.map_err(|error| Error::new(error.message()).within(path))
    }

    /// Makes all the edits that a frame's agents ask for, or none.
    pub(super) fn make_edits(&mut self, agents: &[GameAgent]) -> Result<(), Error> {
        let mut edited = None;
        for described in agents {
            let Agent { id, name, kind, .. } = &described.agent;
            for (path, value) in described.edits() {
                let (path, brain) = (
                    format!("agents/{name}/{path}"),
                    edited.get_or_insert_with(|| self.brain.clone()),
                );
                let made = match path.parse() {
                    Ok(Path::Agent(_, AgentField::Layer(layer))) => {
                        brain.edit(BrainEdit::Set(Owner::Agent(*id, *kind), layer, value.clone()))
                    }
                    Ok(_) => Err(Error::new("only a layer's parameters and state can be set here")),
                    Err(error) => Err(error),
                };
                made.map_err(|error| Error::new(error.message()).within(&path))?;
            }
        }
        if let Some(brain) = edited {
            self.brain = brain;
        }
        Ok(())
    }

    pub(super) fn set_path(&mut self, path: &Path, value: &Value) -> Result<(), Error> {
        match path {
            Path::Agent(name, AgentField::Props(key)) => {
                let mut agent = self.named(name)?.clone();
                agent.props = agent.props.edited(key, value)?;
                self.roster.update(agent);
            }
            Path::KindProps(name, key) => {
                let mut kind = self.kind(*name)?.clone();
                kind.props = kind.props.edited(key, value)?;
                let lay = |agent: &Agent| {
                    let mut agent = agent.clone();
                    agent.props = agent.props_over(&kind.props)?;
                    Ok(agent)
                };
                let members = self.known_agents().filter(|agent| agent.kind == *name);
                let members = members.map(lay).collect::<Result<Vec<_>, Error>>()?;
                members.into_iter().for_each(|agent| self.roster.update(agent));
                self.setup.kinds.insert(*name, kind);
            }
            Path::Region(..) | Path::Level(_) => {
                let kinds: Vec<Label> = self.setup.kinds.keys().copied().collect();
                self.setup.level = self.setup.level.edited(path, value, &kinds)?.into();
            }
            _ => self.brain.edit(BrainEdit::at(path, value, &self.frame_for(path)?)?)?,
        }
        Ok(())
    }

    /// A frame with just the agents that reading `path` needs, suspended or not.
    fn frame_for(&self, path: &Path) -> Result<Frame, Error> {
        let mut frame = Frame::new(self.setup.level.clone(), 0.0);
        if let Path::Agent(name, _) = path {
            let agent = self.named(name)?;
            let target =
                agent.target.filter(|&id| id != agent.id).and_then(|id| self.known_agent(id));
            frame.agents = target.into_iter().chain([agent]).cloned().collect();
            frame.agents.sort_by_key(|agent| agent.id);
        }
        Ok(frame)
    }

    /// The name of a suspended agent may have been taken since, and then means the newcomer.
    fn named(&self, name: &str) -> Result<&Agent, Error> {
        let present = self.last.as_ref().and_then(|last| last.frame.named(name));
        let found = present.and_then(|agent| self.known_agent(agent.id));
        let found = found.or_else(|| self.known_agents().find(|agent| &*agent.name == name));
        found.ok_or_else(|| unknown_name("agent", name, self.known_agents().map(|it| &it.name)))
    }

    fn kind(&self, name: Label) -> Result<&Kind, Error> {
        let known = self.setup.kinds.keys().map(|kind| kind.as_str());
        self.setup.kinds.get(&name).ok_or_else(|| unknown_name("kind", &name, known))
    }
}
