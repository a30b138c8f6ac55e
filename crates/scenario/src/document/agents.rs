//! The entries of `agents`.

use super::{Document, Draft, tree};
use crate::{limits, write};
use serde_json::{Value, json};
use std::ops::Range;
use tickscope_core::edit::{AgentField, LayerPath, Path, to_json};
use tickscope_core::{Agent, AgentId, AgentSpec, Error, Name};

impl Document {
    /// The ids of the agents that each entry makes.
    fn ids(&self) -> impl Iterator<Item = Range<u64>> {
        self.setup().agents.iter().scan(0, |next, spec| {
            *next += spec.count as u64;
            Some(*next - spec.count as u64..*next)
        })
    }

    /// The index of the entry that makes this agent.
    pub(super) fn entry_of(&self, name: &str) -> Option<usize> {
        let id = self.world.frame().named(name)?.id;
        self.ids().position(|ids| ids.contains(&id.0))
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
        match self.world.frame().named(name) {
            Some(_) => Err(Error::new(format!("there is already an agent named `{name}`"))),
            None => Ok(()),
        }
    }

    pub(super) fn remove_agent(&mut self, name: &Name) -> Result<(), Error> {
        let index = self.own_entry(name)?;
        self.pin_names(index);
        self.tree["agents"][index] = Value::Null;
        for entry in tree::list(&mut self.tree, "agents")
            .iter_mut()
            .filter(|entry| entry["target"] == **name)
        {
            tree::remove(entry, &["target"]);
        }
        Ok(())
    }

    /// The index of an entry that makes this agent alone. A group is written out, with each member where it starts.
    pub(super) fn own_entry(&mut self, name: &Name) -> Result<usize, Error> {
        self.base.world.frame().find(name)?;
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
        self.pin_names(index);
        let (group, frame) = (self.tree["agents"][index].clone(), self.base.world.frame());
        let members = self.base.ids().nth(index).into_iter().flatten().map(|id| {
            let agent = frame
                .agent(AgentId(id))
                .ok_or_else(|| Error::new("a command removes one of its group"))?;
            let mut entry = group.clone();
            (entry["name"], entry["at"]) = (json!(agent.name), to_json(&agent.at()));
            ["count", "scatter"].into_iter().for_each(|field| tree::remove(&mut entry, &[field]));
            Ok(entry)
        });
        let members = members.collect::<Result<Vec<_>, Error>>()?;
        tree::list(&mut self.tree, "agents").splice(index..=index, members);
        self.read_again()?;
        self.own_entry(name)
    }

    /// Writes down the numbered names that would shift if this entry had none.
    pub(super) fn pin_names(&mut self, index: usize) {
        let specs = &self.base.setup().agents;
        let kind = specs[index].kind;
        for (other, agent) in self.base.first_members().enumerate().skip(index + 1) {
            let (spec, entry) = (&specs[other], &mut self.tree["agents"][other]);
            if let Some(agent) = agent.filter(|_| {
                spec.kind == kind && spec.name.is_none() && spec.count == 1 && entry.is_object()
            }) {
                entry["name"] = json!(agent.name);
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
                tree::remove(entry, &["overrides", &layer.layer, parameter]);
            }
        }
    }
}
