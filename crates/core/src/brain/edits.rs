//! Reading and changing the brain's parameters and states.

use super::layer::{Holder, Layer};
use super::{Brain, is_shared};
use crate::edit::{self, AgentField, LayerPath, Part, Path};
use crate::outline::{Stacks, same_stacks};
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
    /// Lets stacks name more kinds and props. A new kind's stack is empty.
    #[doc(hidden)]
    Declare { kinds: Vec<Label>, props: Vec<String> },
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
            BrainEdit::Set(owner, path, value) => self.set(*owner, path, value)?,
            BrainEdit::Declare { kinds, props } => self.declare(kinds, props),
        }
        self.edits.push(edit);
        Ok(())
    }

    fn declare(&mut self, kinds: &[Label], props: &[String]) {
        let mut all = self.kinds.to_vec();
        for &kind in kinds {
            if let Err(index) = all.binary_search(&kind) {
                all.insert(index, kind);
                self.groups.insert(index, Default::default());
            }
        }
        Arc::make_mut(&mut self.stacks).declare(kinds);
        Arc::make_mut(&mut self.materials).names.declare(&all, props);
        self.kinds = all.into();
    }

    fn set(&mut self, owner: Owner, path: &LayerPath, value: &Value) -> Result<(), Error> {
        if let (Owner::Agent(id, kind), Part::State) = (owner, path.part) {
            self.admit(id, kind)?;
        }
        if let Some(kind) = self.whole_stack_at(owner, path) {
            let mut stacks = Stacks::clone(&self.stacks);
            stacks.set(&Stacks::whole_place(kind), &path.fields, value)?;
            return self.restack(stacks);
        }
        let (stack, holder) = self.stack_of(owner)?;
        let index = Layer::position(stack, path.layer)?;
        let layer = match owner {
            Owner::Team(team) => &mut self.coaches.get_mut(&team).expect("found above")[index],
            Owner::Kind(kind) | Owner::Agent(_, kind) => {
                let group = self.group_index(kind)?;
                if path.part == Part::Params {
                    let edited = self.try_params((group, index), holder, path, value)?;
                    if let Holder::Kind = holder {
                        let stacks = self.with_kind_params((group, index), &edited)?;
                        if self.groups[group].has_chooser() || is_shared(&self.groups, kind) {
                            return self.restack(stacks).map_err(|it| Error::new(it.message()));
                        }
                        self.stacks = Arc::new(stacks);
                        // So that building on the stacks again does not take it to be as it was.
                        Arc::make_mut(&mut self.groups[group].outline).layers[index].params =
                            edited;
                    }
                }
                &mut self.groups[group].layers[index]
            }
        };
        layer.set(holder, path, value, &self.kinds)
    }

    /// The kind, if the path is that of its whole stack.
    fn whole_stack_at(&self, owner: Owner, path: &LayerPath) -> Option<Label> {
        let (Owner::Kind(kind), Part::Params) = (owner, path.part) else { return None };
        let is_layer = || self.layers(owner).any(|(name, _)| name == path.layer);
        (path.layer == Stacks::WHOLE && !is_layer()).then_some(kind)
    }

    /// The parameters that a layer would have after a change, if it allows that.
    fn try_params(
        &self,
        (group, index): (usize, usize),
        holder: Holder,
        path: &LayerPath,
        value: &Value,
    ) -> Result<Value, Error> {
        let (kind, group) = (self.kinds[group], &self.groups[group]);
        let (agent, mut trial) = (holder.agent(), group.layers[index].trial(holder));
        let before = trial.store.params().json(agent);
        trial.set(holder, path, value, &self.kinds)?;
        let declared = group.declared(index, &self.materials.names, is_shared(&self.groups, kind));
        trial.store.params().check_names(agent, &declared)?;
        let after = trial.store.params().json(agent);
        let outline = &group.outline.layers[index];
        if (agent.is_some() || outline.override_place.is_some())
            && trial.definition.is_chooser()
            && !same_stacks(&before, &after)
        {
            return Err(Error::new(format!(
                "these stacks belong to the kind `{}`; change them there, or set a nested layer by its own name",
                outline.place[1]
            )));
        }
        Ok(after)
    }

    /// The stacks with what has changed written in. The layers above this one and the kinds that
    /// share it are built from them.
    fn with_kind_params(
        &self,
        (group, index): (usize, usize),
        edited: &Value,
    ) -> Result<Stacks, Error> {
        let (group, mut stacks) = (&self.groups[group], Stacks::clone(&self.stacks));
        let (before, place) = (
            group.layers[index].store.params().json(None),
            group.outline.layers[index].params_place(),
        );
        match edited
            .as_object()
            .filter(|fields| fields.keys().all(|name| before.get(name).is_some()))
        {
            Some(fields) => {
                for (name, value) in fields.iter().filter(|(name, value)| before[name] != **value) {
                    stacks.set(&place, std::slice::from_ref(name), value)?;
                }
            }
            None => stacks.set(&place, &[], edited)?,
        }
        Ok(stacks)
    }

    /// The present value of a parameter or a state field.
    pub fn get(&self, owner: Owner, path: &LayerPath) -> Result<Value, Error> {
        if let Some(kind) = self.whole_stack_at(owner, path) {
            return edit::field(&mut self.stacks.of(kind)?.clone(), &path.fields).map(Value::take);
        }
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
            Path::Region(..) | Path::Level(_) => frame.level.value_at(path),
            Path::Fact(name) => Ok(edit::to_json(&frame.facts.get(name))),
            Path::KindBody(..) | Path::KindProps(..) | Path::Rule(_) => Err(Error::new(
                "the game owns bodies, props and rules, so this cannot be read here",
            )),
        }
    }

    /// The name and definition of each layer of an owner, nested ones included, in reading order; none for an unknown owner.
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
            group.stores().for_each(|store| store.add_row(row, Some(id)));
        }
        Ok(())
    }

    /// Ends a suspension. Only the kind that the agent has a row in still knows it.
    pub(super) fn forget(&mut self, id: AgentId) {
        self.suspended.remove(&id);
        for group in self.groups.iter_mut().filter(|group| group.ids.binary_search(&id).is_err()) {
            group.stores().for_each(|store| store.forget(id));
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
