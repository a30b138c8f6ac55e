//! The layers of one kind, with a row in each for every agent of the kind.

use super::chunk::Chunk;
use super::column::{Column, Store};
use super::layer::{Builder, Layer};
use crate::declared::Names;
use crate::outline::{self, LayerOutline, Outline, StackOutline};
use crate::{AgentId, Declared, Error, Role, limits};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Row N of every layer belongs to the Nth id.
#[derive(Clone, Default)]
pub(super) struct Group {
    pub(super) ids: Vec<AgentId>,
    /// In step with the outline's.
    pub(super) layers: Vec<Layer>,
    pub(super) outline: Arc<Outline>,
    /// The nested stacks that each agent is in the middle of. It has rows only if there is a chooser.
    pub(super) running: Column<(), StackSet>,
}

/// Some of an outline's stacks.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct StackSet([u64; limits::TREE / 64]);

impl StackSet {
    #[inline]
    pub(super) fn contains(&self, stack: usize) -> bool {
        self.0[stack / 64] >> (stack % 64) & 1 == 1
    }

    /// Those among the first `count`.
    #[inline]
    pub(super) fn for_each(&self, count: usize, mut visit: impl FnMut(usize)) {
        for (index, &(mut word)) in self.0[..count.div_ceil(64)].iter().enumerate() {
            while word != 0 {
                visit(64 * index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    pub(super) fn insert(&mut self, stack: usize) {
        self.0[stack / 64] |= 1 << (stack % 64);
    }

    pub(super) fn remove(&mut self, stack: usize) {
        self.0[stack / 64] &= !(1 << (stack % 64));
    }
}

impl Group {
    pub(super) fn has_chooser(&self) -> bool {
        self.layers.iter().any(|layer| layer.definition.is_chooser())
    }

    /// The same agents with another outline. A layer whose name stays keeps its states.
    pub(super) fn restacked(&self, outline: Outline, builder: Builder<'_>) -> Result<Self, Error> {
        let layers = outline.layers.iter().map(|wanted| self.layer(wanted, &outline, builder));
        let layers = layers.collect::<Result<_, _>>()?;
        let (ids, running) = (self.ids.clone(), self.running.clone());
        let mut group = Self { ids, layers, outline: Arc::new(outline), running };
        let rows = if group.has_chooser() { group.ids.len() } else { 0 };
        group.running.states.resize(rows, StackSet::default());
        let old_places: Vec<_> = (group.outline.stacks.iter())
            .map(|new| self.outline.stacks.iter().position(|old| old.name == new.name))
            .collect();
        group.running.change_every_state(|set| {
            let old = std::mem::take(set);
            let stayed = |&new: &usize| old_places[new].is_some_and(|place| old.contains(place));
            (0..old_places.len()).filter(stayed).for_each(|stack| set.insert(stack));
        });
        Ok(group)
    }

    fn layer(
        &self,
        wanted: &LayerOutline,
        outline: &Outline,
        builder: Builder<'_>,
    ) -> Result<Layer, Error> {
        let old = self.outline.layers.iter().zip(&self.layers).find(|it| it.0.name == wanted.name);
        let mut layer = match old {
            Some((old, layer)) if old.params == wanted.params => return Ok(layer.clone()),
            Some((old, layer)) => {
                let names = |of: &Outline, layer: &LayerOutline| {
                    Vec::from_iter(of.stacks[layer.stacks.clone()].iter().map(|it| it.name))
                };
                let mut layer = layer.clone();
                // An agent's own values go by position, which means nothing among other stacks.
                layer.store.params_mut().clear(names(&self.outline, old) != names(outline, wanted));
                layer
            }
            None => {
                let blank = builder.blank(Role::Behaviour, &wanted.behaviour, wanted.name);
                let mut layer =
                    blank.map_err(|error| outline::at(&wanted.place, error.within(0)))?;
                (0..self.ids.len()).for_each(|row| layer.store.add_row(row, None));
                layer
            }
        };
        let given = builder.give_params(&mut layer, &wanted.params);
        given.map_err(|error| outline::at(&wanted.params_place(), error))?;
        Ok(layer)
    }

    /// What the layer at `index` may name.
    pub(super) fn declared<'a>(
        &'a self,
        index: usize,
        names: &'a Names,
        is_shared: bool,
    ) -> Declared<'a> {
        Declared { names, earlier: (!is_shared).then(|| (&*self.outline, &self.layers[..index])) }
    }

    pub(super) fn check_names(&self, names: &Names, is_shared: bool) -> Result<(), Error> {
        self.layers.iter().zip(&self.outline.layers).enumerate().try_for_each(
            |(index, (layer, at))| {
                let checked =
                    layer.store.params().check_names(None, &self.declared(index, names, is_shared));
                checked.map_err(|error| match at.override_place {
                    Some(_) => outline::at(&at.place, error.within(1)).of(at.name),
                    None => outline::at(&at.params_place(), error),
                })
            },
        )
    }

    /// Those of a shared stack are left to its own kind.
    pub(super) fn warnings(&self) -> impl Iterator<Item = Error> {
        let own =
            self.layers.iter().zip(&self.outline.layers).filter(|it| it.1.override_place.is_none());
        own.flat_map(|(layer, at)| {
            let can_fail = |stack: &StackOutline| {
                stack.layers.iter().any(|&it| self.layers[it].definition.can_fail)
            };
            let can_fail: Vec<_> =
                self.outline.stacks[at.stacks.clone()].iter().map(can_fail).collect();
            layer
                .store
                .params()
                .warnings(&can_fail)
                .into_iter()
                .map(|warning| outline::at(&at.params_place(), warning))
        })
    }

    /// Every column that has a row for each agent.
    pub(super) fn stores(&mut self) -> impl Iterator<Item = &mut dyn Store> {
        let running = self.has_chooser().then_some(&mut self.running as &mut dyn Store);
        self.layers.iter_mut().map(|layer| &mut *layer.store).chain(running)
    }

    /// Makes the rows match the agents that are in the frame now, and adds the suspended ones that
    /// are back to `returned`.
    pub(super) fn follow(
        &mut self,
        chunks: &[Chunk<'_>],
        suspended: &BTreeSet<AgentId>,
        returned: &mut Vec<AgentId>,
    ) {
        let mut rest = &self.ids[..];
        let is_same = chunks.iter().all(|Chunk { agents, .. }| {
            let ids = rest.split_off(..agents.len());
            ids.is_some_and(|ids| ids.iter().zip(*agents).all(|(id, agent)| *id == agent.id))
        });
        if is_same && rest.is_empty() {
            return;
        }
        let ids: Vec<_> = chunks.iter().flat_map(|chunk| chunk.agents).map(|it| it.id).collect();
        let old_ids = std::mem::take(&mut self.ids);
        let is_back = |id: &&AgentId| suspended.contains(id) && old_ids.binary_search(id).is_err();
        returned.extend(ids.iter().filter(is_back));
        self.stores().for_each(|store| store.rearrange(&old_ids, &ids, suspended));
        self.ids = ids;
    }
}
