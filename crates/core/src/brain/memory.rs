//! Taking out all that a brain has come to know, and putting it into another.

use super::column::Saved;
use super::group::Group;
use super::layer::Layer;
use super::{Brain, BrainEdit, Owner};
use crate::edit::{self, LayerPath, Part};
use crate::outline::Stacks;
use crate::{AgentId, Body, Error, Label, LayerSpec, Restaged, Setup};
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};

/// A brain between two frames, as plain data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Memory {
    /// Each kind's whole stack.
    pub stacks: BTreeMap<Label, Value>,
    /// Its declared props, plugins, coaches' and agents' own parameters, and suspensions.
    pub edits: Vec<BrainEdit>,
    /// Each state is MessagePack, which unlike JSON holds infinity and maps with any key.
    pub agents: Vec<AgentMemory<Vec<u8>>>,
    /// The state of each team's coach.
    pub coaches: BTreeMap<Label, Vec<u8>>,
    /// Each kind's body and props, which are the host's to fill in.
    pub kinds: BTreeMap<Label, (Body, Value)>,
}

/// The states of one agent.
#[derive(Clone, Debug, PartialEq)]
pub struct AgentMemory<S> {
    /// Whose they are.
    pub id: AgentId,
    /// The kind whose layers they are for.
    pub kind: Label,
    /// Whether it is suspended and out of the frame.
    pub is_away: bool,
    /// By layer.
    pub states: BTreeMap<Label, S>,
    /// The nested stacks that it is in the middle of.
    pub running: Vec<Label>,
}

impl Brain {
    /// All that it takes for a brain of the same setup to go on as this one will.
    #[doc(hidden)]
    pub fn memory(&self) -> Memory {
        let params =
            |layer: &Layer, fields| LayerPath { layer: layer.name, part: Part::Params, fields };
        let mut edits =
            vec![BrainEdit::Declare { kinds: self.kinds.to_vec(), props: self.declared_props() }];
        edits.extend(self.plugins.iter().map(|&(name, is_on)| BrainEdit::Plugin(name, is_on)));
        edits.extend(self.coaches.iter().map(|(&team, [layer])| {
            BrainEdit::Set(
                Owner::Team(team),
                params(layer, Vec::new()),
                layer.store.params().json(None),
            )
        }));
        for (group, &kind) in self.groups.iter().zip(&*self.kinds) {
            for layer in &group.layers {
                edits.extend(layer.store.params().patches(None).into_iter().map(
                    |(id, fields, value)| {
                        BrainEdit::Set(Owner::Agent(id, kind), params(layer, fields), value)
                    },
                ));
            }
        }
        edits.extend(self.suspended.iter().map(|&id| BrainEdit::Suspend(id)));
        let coach = |(&team, [layer]): (_, &[Layer; 1])| Some((team, layer.store.packed_state(0)?));
        Memory {
            stacks: self.stacks.all().clone(),
            edits,
            agents: self.agent_memories(|layer, row| layer.store.packed_state(row)),
            coaches: self.coaches.iter().filter_map(coach).collect(),
            kinds: BTreeMap::new(),
        }
    }

    /// Takes in a memory, on a brain that has not thought yet. What today's code no longer
    /// takes starts afresh, and shows as a decision that differs from the recorded one.
    pub(super) fn remember(&mut self, memory: &Memory) -> Result<(), Error> {
        let (declarations, edits): (Vec<_>, Vec<_>) =
            memory.edits.iter().partition(|edit| matches!(edit, BrainEdit::Declare { .. }));
        declarations.into_iter().try_for_each(|edit| self.edit(edit.clone()))?;
        self.restack(Stacks::from_all(memory.stacks.clone()))?;
        edits.into_iter().for_each(|edit| drop(self.edit(edit.clone())));
        self.edits.clear();
        for AgentMemory { id, kind, states, running, .. } in &memory.agents {
            let states = states.iter().map(|(&layer, bytes)| (layer, Saved::Packed(bytes)));
            self.load_agent((*id, *kind), states, running);
        }
        for (team, bytes) in &memory.coaches {
            if let Some([coach]) = self.coaches.get_mut(team) {
                let _ = coach.store.load_state(0, Saved::Packed(bytes));
            }
        }
        let away = memory.agents.iter().filter(|agent| agent.is_away);
        self.set_aside(&away.map(|agent| agent.id).collect());
        Ok(())
    }

    /// Gives the agents and coaches of a restaged scenario their states, and says which it could not.
    pub(super) fn restage(&mut self, restaged: &Restaged) -> Vec<Error> {
        let mut lost = Vec::new();
        for (name, agent) in &restaged.agents {
            self.suspended.extend(agent.returns.then_some(agent.id));
            if !(agent.states.is_empty() && agent.running.is_empty()) {
                let states = agent.states.iter().map(|(&layer, json)| (layer, Saved::Json(json)));
                let refused = self.load_agent((agent.id, agent.kind), states, &agent.running);
                lost.extend(refused.into_iter().map(|it| it.within(name).within("agents")));
            }
        }
        for (team, json) in &restaged.coaches {
            let refused = self.coaches.get_mut(team).and_then(|[coach]| coach.restage(json).err());
            lost.extend(refused.map(|error| error.within(team).within("coaches")));
        }
        lost.into_iter().map(|error| error.within("restaged")).collect()
    }

    /// Gives the refusals. A state for a layer that the kind no longer has is not one.
    fn load_agent<'a>(
        &mut self,
        (id, kind): (AgentId, Label),
        states: impl Iterator<Item = (Label, Saved<'a>)>,
        running: &[Label],
    ) -> Vec<Error> {
        let Ok(group) = self.admit(id, kind).and_then(|()| self.group_index(kind)) else {
            return Vec::new();
        };
        let Group { ids, layers, outline, running: sets } = &mut self.groups[group];
        let row = ids.partition_point(|&other| other < id);
        if let Some(set) = sets.states.get_mut(row) {
            let stacks = outline.stacks.iter().enumerate();
            stacks.filter(|(_, it)| running.contains(&it.name)).for_each(|(at, _)| set.insert(at));
        }
        let refusals = states.filter_map(|(name, saved)| {
            let layer = layers.iter_mut().find(|layer| layer.name == name)?;
            let error = layer.store.load_state(row, saved).err()?;
            Some(Layer::starts_afresh(&error).within(name).within("states"))
        });
        refusals.collect()
    }

    fn set_aside(&mut self, away: &BTreeSet<AgentId>) {
        for group in &mut self.groups {
            let old_ids = std::mem::take(&mut group.ids);
            let ids = Vec::from_iter(old_ids.iter().copied().filter(|id| !away.contains(id)));
            group.stores().for_each(|store| store.set_aside(&old_ids, away));
            group.ids = ids;
        }
    }

    /// Every agent's states as a scenario writes them, but for those that are fresh.
    #[doc(hidden)]
    pub fn written_states(&self) -> Vec<AgentMemory<Value>> {
        self.agent_memories(Layer::written_state)
    }

    /// The same for each team's coach.
    #[doc(hidden)]
    pub fn written_coaches(&self) -> BTreeMap<Label, Value> {
        let state = |(&team, [layer]): (_, &[Layer; 1])| Some((team, layer.written_state(0)?));
        self.coaches.iter().filter_map(state).collect()
    }

    fn agent_memories<S>(&self, save: impl Fn(&Layer, usize) -> Option<S>) -> Vec<AgentMemory<S>> {
        let (mut whole, mut memories) = (self.clone(), Vec::new());
        for (index, &kind) in self.kinds.iter().enumerate() {
            let away: BTreeSet<_> =
                whole.groups[index].stores().flat_map(|store| store.ids_set_aside()).collect();
            away.iter().for_each(|&id| drop(whole.admit(id, kind)));
            let Group { ids, layers, outline, running } = &whole.groups[index];
            memories.extend(ids.iter().enumerate().map(|(row, &id)| {
                let state = |layer: &Layer| Some((layer.name, save(layer, row)?));
                let is_running = |&(stack, _): &(usize, _)| running.states[row].contains(stack);
                let running = outline.stacks.iter().enumerate().filter(is_running);
                AgentMemory {
                    id,
                    kind,
                    is_away: away.contains(&id),
                    states: layers.iter().filter_map(state).collect(),
                    running: running.map(|(_, stack)| stack.name).collect(),
                }
            }));
        }
        memories
    }

    /// An agent's own parameters, as its entry in a scenario gives them.
    #[doc(hidden)]
    pub fn overrides(&self, id: AgentId, kind: Label) -> BTreeMap<String, Value> {
        let layers = self.group_index(kind).map_or(&[][..], |index| &self.groups[index].layers);
        let own = |layer: &Layer| {
            let patches =
                Some(layer.store.params().patches(Some(id))).filter(|it| !it.is_empty())?;
            let params = layer.store.params().json(Some(id));
            let is_own = |name: &String| {
                let sets = |(_, fields, value): &(_, Vec<String>, Value)| {
                    fields.first().map_or(value.get(name).is_some(), |first| first == name)
                };
                patches.iter().any(sets)
            };
            let own = match params {
                Value::Object(all) => {
                    Map::from_iter(all.into_iter().filter(|it| is_own(&it.0))).into()
                }
                whole => whole,
            };
            Some((layer.name.to_string(), own))
        };
        layers.iter().filter_map(own).collect()
    }

    /// Whether it will remember this agent while that is out of the frame.
    #[doc(hidden)]
    pub fn is_suspended(&self, id: AgentId) -> bool {
        self.suspended.contains(&id)
    }

    /// The props that its conditions may name.
    #[doc(hidden)]
    pub fn declared_props(&self) -> Vec<String> {
        self.materials.names.props().map(str::to_owned).collect()
    }

    /// Gives a setup the stacks, coaches' parameters and plugins that this brain has now.
    #[doc(hidden)]
    pub fn describe(&self, setup: &mut Setup) {
        for (&kind, stack) in self.stacks.all() {
            let layers: Vec<(String, Value)> = edit::read(stack).unwrap_or_default();
            setup.kinds.entry(kind).or_default().stack =
                layers.into_iter().map(|(name, params)| LayerSpec { name, params }).collect();
        }
        for (team, [layer]) in &self.coaches {
            if let Some(coach) = setup.teams.get_mut(team).and_then(|it| it.coach.as_mut()) {
                coach.params = layer.written_params();
            }
        }
        if setup.plugins.is_some() || self.plugins.iter().any(|(_, is_on)| !is_on) {
            let enabled = self.plugins.iter().filter(|(_, is_on)| *is_on);
            setup.plugins = Some(enabled.map(|(name, _)| name.to_string()).collect());
        }
    }

    /// A brain of the same setup as this one, as it was when the memory was taken.
    #[doc(hidden)]
    pub fn remembering(
        registry: &crate::Registry,
        setup: &Setup,
        memory: &Memory,
    ) -> Result<Self, Error> {
        let mut brain = Self::blank(registry, setup)?;
        brain.remember(memory).map(|()| brain)
    }
}
