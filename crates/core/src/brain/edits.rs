//! Reading and changing the brain's parameters and states.

use super::Brain;
use super::layer::{Holder, Layer};
use crate::edit::{self, AgentField, LayerPath, Part, Path};
use crate::{AgentId, Definition, Error, Frame, Label, unknown_name};
use serde_json::Value;
use std::sync::Arc;

/// Whose layer is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// Every agent of this kind.
    Kind(Label),
    /// One agent, and its kind.
    Agent(AgentId, Label),
    /// The coach of this team.
    Team(Label),
}

/// A change to a brain. With the frames, these are all that it takes to think a run through again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BrainEdit {
    /// Sets a parameter or a state field.
    Set(Owner, LayerPath, Value),
    /// Enables or disables a plugin.
    Plugin(Label, bool),
    /// Keeps an agent's states and parameters when it leaves the frame, until it is back.
    Suspend(AgentId),
    /// Takes back a `Suspend`, and drops what was kept.
    Forget(AgentId),
}

impl BrainEdit {
    /// The edit that sets `path`, with agents looked up in `frame`. A path to a pose, a body or a
    /// rule is refused, since those are not the brain's.
    pub fn at(path: &Path, value: &Value, frame: &Frame) -> Result<Self, Error> {
        let set = |owner, layer: &LayerPath| Ok(Self::Set(owner, layer.clone(), value.clone()));
        match path {
            Path::Agent(name, AgentField::Layer(layer)) => {
                let agent = frame.find(name)?;
                set(Owner::Agent(agent.id, agent.kind), layer)
            }
            Path::KindLayer(kind, layer) => set(Owner::Kind(*kind), layer),
            Path::Coach(team, layer) => set(Owner::Team(*team), layer),
            Path::Plugin(name) => Ok(Self::Plugin(*name, edit::read(value)?)),
            _ => Err(Error::new(
                "the game owns poses, bodies, props and rules; only parameters and states can be set here",
            )),
        }
    }
}

impl Brain {
    /// Makes a change, which the next [`crate::Decisions`] lists. A refused edit changes nothing.
    pub fn edit(&mut self, edit: BrainEdit) -> Result<(), Error> {
        match &edit {
            BrainEdit::Plugin(name, enabled) => {
                let index = self.plugin_index(name)?;
                self.plugins[index].1 = *enabled;
            }
            &BrainEdit::Suspend(id) => _ = self.suspended.insert(id),
            &BrainEdit::Forget(id) => self.forget(id),
            BrainEdit::Set(owner, path, value) => {
                if let (&Owner::Agent(id, kind), Part::State) = (owner, path.part) {
                    self.admit(id, kind)?;
                }
                let (stack, holder) = self.stack_of(*owner)?;
                let index = Layer::position(stack, path.layer)?;
                let layer = match *owner {
                    Owner::Team(team) => {
                        &mut self.coaches.get_mut(&team).expect("found above")[index]
                    }
                    Owner::Kind(kind) | Owner::Agent(_, kind) => {
                        let group = self.group_index(kind)?;
                        &mut self.groups[group].layers[index]
                    }
                };
                layer.set(holder, path, value, &self.kinds)?;
            }
        }
        self.edits.push(edit);
        Ok(())
    }

    /// The present value of a parameter or a state field.
    pub fn get(&self, owner: Owner, path: &LayerPath) -> Result<Value, Error> {
        let (stack, holder) = self.stack_of(owner)?;
        stack[Layer::position(stack, path.layer)?].get(holder, path)
    }

    /// The present value at a path, as far as this brain and a frame hold it.
    #[doc(hidden)]
    pub fn value_at(&self, path: &Path, frame: &Frame) -> Result<Value, Error> {
        match path {
            Path::Agent(name, field) => {
                let agent = frame.find(name)?;
                match field {
                    AgentField::Body(fields) => edit::body_field(&agent.body, fields),
                    AgentField::Props(key) => agent.props.value_at(key),
                    AgentField::Layer(path) => self.get(Owner::Agent(agent.id, agent.kind), path),
                    other => Ok(other.in_table().map(|it| it.read(agent, frame)).into()),
                }
            }
            Path::KindLayer(kind, path) => self.get(Owner::Kind(*kind), path),
            Path::Coach(team, path) => self.get(Owner::Team(*team), path),
            Path::Plugin(name) => Ok(self.plugins[self.plugin_index(name)?].1.into()),
            Path::KindBody(..) | Path::KindProps(..) | Path::Rule(_) => Err(Error::new(
                "the game owns bodies, props and rules, so this cannot be read here",
            )),
        }
    }

    /// The name and definition of each layer of an owner, in order; none for an unknown owner.
    pub fn layers(&self, owner: Owner) -> impl Iterator<Item = (Label, &Arc<Definition>)> {
        let stack = self.stack_of(owner).map_or(&[][..], |(stack, _)| stack);
        stack.iter().map(|layer| (layer.name, &layer.definition))
    }

    /// Each registered plugin, and whether it is enabled.
    pub fn plugins(&self) -> &[(Label, bool)] {
        &self.plugins
    }

    /// Gives an agent its states before its first frame.
    pub(crate) fn admit(&mut self, id: AgentId, kind: Label) -> Result<(), Error> {
        let group = self.group_index(kind)?;
        let group = &mut self.groups[group];
        if let Err(row) = group.ids.binary_search(&id) {
            group.ids.insert(row, id);
            group.layers.iter_mut().for_each(|layer| layer.store.add_row(row, Some(id)));
        }
        Ok(())
    }

    /// Ends a suspension. Only the kind that the agent has a row in still knows it.
    pub(super) fn forget(&mut self, id: AgentId) {
        self.suspended.remove(&id);
        for group in self.groups.iter_mut().filter(|group| group.ids.binary_search(&id).is_err()) {
            group.layers.iter_mut().for_each(|layer| layer.store.forget(id));
        }
    }

    pub(crate) fn plugin_index(&self, name: &str) -> Result<usize, Error> {
        let names = || self.plugins.iter().map(|(plugin, _)| plugin.as_str());
        names()
            .position(|plugin| plugin == name)
            .ok_or_else(|| unknown_name("plugin", name, names()))
    }

    pub(crate) fn group_index(&self, kind: Label) -> Result<usize, Error> {
        let names = self.kinds.iter().map(|kind| kind.as_str());
        self.kinds.binary_search(&kind).map_err(|_| unknown_name("kind", &kind, names))
    }

    fn stack_of(&self, owner: Owner) -> Result<(&[Layer], Holder), Error> {
        match owner {
            Owner::Kind(kind) => Ok((&self.groups[self.group_index(kind)?].layers, Holder::Kind)),
            Owner::Agent(id, kind) => {
                let group = &self.groups[self.group_index(kind)?];
                Ok((&group.layers, Holder::Agent(id, group.ids.binary_search(&id).ok())))
            }
            Owner::Team(team) => match self.coaches.get(&team) {
                Some(coach) => Ok((coach, Holder::CoachOrRule)),
                None => Err(unknown_name(
                    "coached team",
                    &team,
                    self.coaches.keys().map(|team| team.as_str()),
                )),
            },
        }
    }
}
