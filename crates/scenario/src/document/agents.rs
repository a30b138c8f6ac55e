//! The entries of `agents`.

use super::values::override_key;
use super::{Document, Draft, tree};
use crate::{limits, write};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::ops::Range;
use tickscope_core::edit::{AgentField, LayerPath, Path, to_json};
use tickscope_core::{Agent, AgentId, AgentSpec, Error, Label, Name, Restaged};

impl Document {
    /// The ids of the agents that each entry makes.
    fn ids(&self) -> impl Iterator<Item = Range<u64>> {
        let restaged = self.setup().restaged.as_deref();
        let first = restaged.map_or(0, Restaged::first_free_id);
        self.setup().agents.iter().scan(first, move |next, spec| {
            if let Some(kept) = restaged.and_then(|it| it.agent_of(spec)) {
                return Some(kept.id.0..kept.id.0.saturating_add(1));
            }
            *next += spec.count as u64;
            Some(*next - spec.count as u64..*next)
        })
    }

    /// The index of the entry that makes this agent.
    pub(super) fn entry_of(&self, name: &str) -> Option<usize> {
        let id = self.world.frame().named(name)?.id;
        self.ids().take(self.entry_count()).position(|ids| ids.contains(&id.0))
    }

    /// The setup's agents after so many are those that the level's editor placed.
    pub(super) fn entry_count(&self) -> usize {
        self.tree["agents"].as_array().map_or(0, Vec::len)
    }

    pub(super) fn is_from_map(&self, name: &str) -> bool {
        self.setup().agents[self.entry_count()..].iter().any(|it| it.name.as_deref() == Some(name))
    }

    /// An entry for each agent that `entry` makes, with its name and where it starts.
    fn written_out(&self, entry: &Value, ids: Range<u64>) -> Option<Vec<Value>> {
        let is_one = ids.end - ids.start == 1;
        let member = |id| {
            let (agent, mut own) = (self.world.frame().agent(AgentId(id))?, entry.clone());
            own["name"] = json!(agent.name);
            if !is_one {
                own["at"] = to_json(&agent.at());
                ["count", "scatter"].into_iter().for_each(|field| tree::remove(&mut own, &[field]));
            }
            Some(own)
        };
        ids.map(member).collect()
    }

    /// The first agent of each entry, unless a command at tick 0 removes it.
    pub(super) fn first_members(&self) -> impl Iterator<Item = Option<&Agent>> {
        self.ids().map(|mut ids| self.world.frame().agent(AgentId(ids.next()?)))
    }
}

impl Draft<'_> {
    pub(super) fn add_agent(&mut self, spec: &AgentSpec) -> Result<(), Error> {
        spec.name.as_ref().map_or(Ok(()), |name| self.check_name(name))?;
        tree::list(&mut self.tree, "agents").push(write::agent(spec));
        Ok(())
    }

    /// Loading would not refuse a name that is a numbered one; it would give that agent another.
    pub(super) fn check_name(&self, name: &str) -> Result<(), Error> {
        usable(name)?;
        match self.world.frame().named(name) {
            Some(_) => Err(Error::new(format!("there is already an agent named `{name}`"))),
            None => Ok(()),
        }
    }

    pub(super) fn remove_agent(&mut self, name: &Name) -> Result<(), Error> {
        let index = self.own_entry(name)?;
        self.tree["agents"][index] = Value::Null;
        self.freed.insert(name.clone());
        Ok(())
    }

    /// The index of an entry that makes this agent alone. A group is written out, with each member where it starts.
    pub(super) fn own_entry(&mut self, name: &Name) -> Result<usize, Error> {
        self.base.world.frame().find(name)?;
        if self.base.is_from_map(name) {
            return Err(Error::new(format!(
                "the level's file places {name}; change it in its editor, or copy the level into the scene"
            )));
        }
        let by_command =
            || Error::new(format!("a command adds {name}, so it has no start to change"));
        let index = self.base.entry_of(name).ok_or_else(by_command)?;
        let (count, most) = (self.base.setup().agents[index].count, limits::GROUP_WRITTEN_OUT);
        if count == 1 {
            return Ok(index);
        } else if count > most {
            return Err(Error::new(format!(
                "{name} is one of a group of {count}, and only a group of up to {most} is written out agent by agent; change the whole kind, or make this an edit in the run"
            )));
        }
        let ids = self.base.ids().nth(index).unwrap_or_default();
        let members = self.base.written_out(&self.tree["agents"][index], ids);
        let members = members.ok_or_else(|| Error::new("a command removes one of its group"))?;
        tree::list(&mut self.tree, "agents").splice(index..=index, members);
        self.read_again()?;
        self.own_entry(name)
    }

    /// The entries as they are to be written. Nobody aims at a name that has been freed, and the numbered
    /// names that would move down to take its place are written out, except in a large group.
    pub(super) fn entries(&self) -> Vec<Value> {
        let mut lowest = BTreeMap::<&str, u64>::new();
        for (stem, number) in self.freed.iter().filter_map(|name| numbered(name)) {
            lowest.entry(stem).and_modify(|old| *old = number.min(*old)).or_insert(number);
        }
        let would_move = |ids: &Range<u64>| {
            let last =
                ids.clone().next_back().and_then(|id| self.base.world.frame().agent(AgentId(id)));
            let last = last.and_then(|agent| numbered(&agent.name));
            last.is_some_and(|(stem, number)| lowest.get(stem).is_some_and(|&freed| freed < number))
        };
        let (mut entries, mut all_ids) = (Vec::new(), self.base.ids());
        for entry in self.tree["agents"].as_array().into_iter().flatten() {
            let ids = all_ids
                .next()
                .filter(|ids| would_move(ids) && ids.clone().count() <= limits::GROUP_WRITTEN_OUT);
            let is_numbered =
                entry.is_object() && (entry["name"].is_null() || entry.get("count").is_some());
            let members =
                ids.filter(|_| is_numbered).and_then(|ids| self.base.written_out(entry, ids));
            entries.extend(
                members.unwrap_or_else(|| vec![entry.clone()]).into_iter().filter(Value::is_object),
            );
        }
        let is_freed = |entry: &&mut Value| {
            entry["target"].as_str().is_some_and(|name| self.freed.contains(name))
        };
        entries.iter_mut().filter(is_freed).for_each(|entry| tree::remove(entry, &["target"]));
        entries
    }

    /// Writes down the names that agents get from this kind, so that they outlast its own.
    pub(super) fn pin_names(&mut self, kind: Label) {
        let entries = tree::list(&mut self.tree, "agents").iter_mut();
        for ((entry, spec), first) in
            entries.zip(&self.base.setup().agents).zip(self.base.first_members())
        {
            if spec.kind == kind && spec.name.is_none() {
                entry["name"] =
                    json!(first.filter(|_| spec.count == 1).map_or(&*kind, |agent| &agent.name));
            }
        }
    }

    /// Takes out the field that was just set if it says nothing: it is `None`, or the same as the kind's.
    pub(super) fn drop_needless(&mut self, index: usize, (name, field): (&Name, &AgentField)) {
        let (entry, kind) = (&mut self.tree["agents"][index], self.base.setup().agents[index].kind);
        if let Value::Object(fields) = entry {
            fields.retain(|_, value| !value.is_null());
        }
        if let AgentField::Layer(layer) = field
            && let Some(parameter) = layer.fields.first()
        {
            let layer = LayerPath { fields: vec![parameter.clone()], ..layer.clone() };
            let own = self.world.get(&Path::Agent(name.clone(), AgentField::Layer(layer.clone())));
            if own == self.world.get(&Path::KindLayer(kind, layer.clone())) {
                tree::remove(
                    entry,
                    &[
                        "overrides",
                        override_key(&self.base.setup().agents[index], &layer),
                        parameter,
                    ],
                );
            }
        }
    }
}

/// The two parts of a name such as `guard-3`.
fn numbered(name: &str) -> Option<(&str, u64)> {
    name.rsplit_once('-').and_then(|(stem, number)| Some((stem, number.parse().ok()?)))
}

pub(super) fn usable(name: &str) -> Result<(), Error> {
    if name.is_empty() || name.contains('/') {
        Err(Error::new("a name must not be empty or hold a `/`"))
    } else {
        Ok(())
    }
}
