//! Adding agents to a world, at the start or during the run.

use super::World;
use crate::brain::check_agent_layers;
use crate::edit::{LayerPath, Part};
use crate::fields::{AGENT_FIELDS, within_limit};
use crate::outline::is_called;
use crate::{
    Agent, AgentId, AgentSpec, Body, Brain, BrainEdit, Error, Frame, Label, Name, Neighbour, Owner,
    PhysicsKind, Rng, Senses, limits, unknown_name,
};
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// How many random spots a scattered agent tries before it takes the group's centre.
const SCATTER_TRIES: usize = 64;

impl World {
    pub(super) fn populate(&mut self) -> Result<(), Error> {
        let setup = self.setup.clone();
        for (name, kind) in &setup.kinds {
            let checked = usable_name(name)
                .and_then(|()| self.check_body(&kind.body).map_err(|error| error.within("body")));
            checked.map_err(|error| error.within(name).within("kinds"))?;
            self.bodies.insert(*name, kind.body);
        }
        let placed = self.spawn(&setup.agents);
        placed.map_err(|(index, error)| error.within(index).within("agents"))?;
        self.announce();
        Ok(())
    }

    /// Adds all of the agents or none. An error comes with the index of its spec.
    pub(super) fn spawn(&mut self, specs: &[AgentSpec]) -> Result<(), (usize, Error)> {
        let (mut total, mut layers) = (self.frame.agents.len(), self.brain.agent_layers());
        for (index, spec) in specs.iter().enumerate() {
            total = total.saturating_add(spec.count);
            self.check_spec(spec, total).map_err(|error| (index, error))?;
            layers += spec.count * self.brain.layer_count(spec.kind);
            check_agent_layers(layers).map_err(|error| (index, error.within("count")))?;
        }
        let names = self.naming.name_all(specs, &self.frame.agents)?;
        let (ids, next_id) = self.ids_for(specs);
        let ids = ids.into_iter();
        let present = self.frame.agents.iter().map(|agent| (&*agent.name, agent.id));
        let id_of: BTreeMap<&str, AgentId> =
            present.chain(names.iter().map(|name| &**name).zip(ids.clone())).collect();

        let mut brain = self.brain.clone();
        let mut agents = Vec::with_capacity(names.len());
        let mut members = names.iter().zip(ids).peekable();
        for (index, spec) in specs.iter().enumerate() {
            let first_name = members.peek().map(|(name, _)| Name::clone(name)).unwrap_or_default();
            let model = self.model(spec, first_name, &id_of).map_err(|error| (index, error))?;
            for (name, id) in members.by_ref().take(spec.count) {
                let pos = self.frame.level.wrap(self.start_of(spec, id)).extend(model.pos.z);
                let mut agent = Agent { id, name: name.clone(), pos, ..model.clone() };
                self.restage_agent(&mut agent, spec);
                agents.push(agent);
                let is_restaged = self.restaged_agent(name).is_some();
                admit(&mut brain, spec, id, is_restaged).map_err(|error| (index, error))?;
            }
        }
        self.check_overlaps(&agents).map_err(|(agent, error)| {
            let mut ends = specs.iter().scan(0, |end, spec| {
                *end += spec.count;
                Some(*end)
            });
            (ends.position(|end| agent < end).unwrap_or(0), error)
        })?;
        self.brain = brain;
        self.next_id = next_id;
        self.frame.agents.append(&mut agents);
        if self.setup.restaged.is_some() {
            self.frame.agents.sort_by_key(|agent| agent.id);
        }
        Ok(())
    }

    /// A solver's work grows with the pairs that touch, and so with the square of a pile. An error
    /// comes with the index of an agent in it.
    fn check_overlaps(&self, agents: &[Agent]) -> Result<(), (usize, Error)> {
        let most = limits::OVERLAPS + 4 * agents.len();
        if self.setup.physics == PhysicsKind::Kinematic || agents.len() * agents.len() / 2 <= most {
            return Ok(());
        }
        let mut frame = Frame::new(self.frame.level.clone(), self.frame.dt);
        frame.agents = agents.to_vec();
        let (senses, mut pairs) = (Senses::new(&frame), 0);
        for (index, me) in agents.iter().enumerate().filter(|(_, me)| me.body.is_solid()) {
            // The larger of two counts the pair.
            let counts = |other: &&Neighbour<'_>| {
                (other.agent.radius(), other.agent.id) < (me.radius(), me.id)
                    && me.pos.distance(other.agent.pos) < me.contact_distance(other.agent)
            };
            pairs += senses
                .nearest_solid(me, 2.0 * me.radius(), usize::MAX)
                .iter()
                .filter(counts)
                .count();
            if pairs > most {
                let message = format!(
                    "over {most} pairs of bodies would start inside each other; give them a larger `scatter`"
                );
                return Err((index, Error::new(message)));
            }
        }
        Ok(())
    }

    /// An id for each new agent, and the next that is free. A restaged agent gets the one that it had.
    fn ids_for(&self, specs: &[AgentSpec]) -> (Vec<AgentId>, u64) {
        let (mut ids, mut next, mut given) = (Vec::new(), self.next_id, BTreeSet::new());
        for spec in specs {
            let kept = self
                .setup
                .restaged
                .as_ref()
                .and_then(|it| Some(it.agent_of(spec)?.id_at(self.frame.tick)));
            match kept.filter(|&id| self.frame.agent(id).is_none() && given.insert(id)) {
                Some(id) => ids.push(id),
                None => {
                    ids.extend((next..).take(spec.count).map(AgentId));
                    next += spec.count as u64;
                }
            }
        }
        (ids, next)
    }

    fn check_body(&self, body: &Body) -> Result<(), Error> {
        if self.physics.0.carries(body) {
            return Ok(());
        }
        let remedy = match body {
            Body::Disc(_) => "Kinematic",
            Body::Ball(_) => "Rapier2d",
            Body::Car(_) => "Rapier3d",
        };
        let name = body.name();
        Err(Error::new(format!(
            "{:?} physics cannot carry a {name}; use `physics: {remedy}`",
            self.setup.physics
        )))
    }

    fn check_spec(&self, spec: &AgentSpec, total: usize) -> Result<(), Error> {
        self.brain.group_index(spec.kind).map_err(|error| error.within("kind"))?;
        if total > limits::AGENTS {
            return Err(Error::new(format!("that is past the limit of {} agents", limits::AGENTS))
                .within("count"));
        }
        within_limit(spec.at).map_err(|error| error.within("at"))?;
        within_limit(Vec2::splat(spec.scatter)).map_err(|error| error.within("scatter"))?;
        if spec.scatter < 0.0 {
            return Err(Error::new("a radius cannot be negative").within("scatter"));
        }
        // A game may have had an agent anywhere.
        if self.setup.restaged.as_ref().is_none_or(|it| it.agent_of(spec).is_none()) {
            let level = self.frame.level.for_kind(spec.kind);
            level.check_start(spec.at).map_err(|error| error.within("at"))?;
        }
        spec.team.as_deref().map_or(Ok(()), usable_name).map_err(|error| error.within("team"))?;
        spec.name.as_deref().map_or(Ok(()), usable_name).map_err(|error| error.within("name"))
    }

    /// What all the agents of an entry have in common.
    fn model(
        &self,
        spec: &AgentSpec,
        name: Name,
        ids: &BTreeMap<&str, AgentId>,
    ) -> Result<Agent, Error> {
        let body = self.bodies[&spec.kind];
        let mut agent = Agent::new(AgentId::default(), name, spec.kind, body, spec.at);
        agent.pos.z = self.physics.0.rest_height(&body);
        let id_of = |name: &str| match ids.get(name) {
            Some(&id) => Ok(id),
            // An empty group aims at nobody.
            None if spec.count == 0 => Ok(AgentId::default()),
            None => Err(unknown_name("agent", name, ids.keys())),
        };
        for field in AGENT_FIELDS {
            if let Some(value) = field.start_value(spec) {
                field.write(&mut agent, value, id_of).map_err(|error| error.within(field.name))?;
            }
        }
        let props = agent.props_over(&self.kind_props[&spec.kind]);
        agent.props = props.map_err(|error| error.within("props"))?;
        if spec.heading_deg.is_none() {
            agent.face_velocity();
        }
        Ok(agent)
    }

    /// Where one agent of an entry starts: for a scattered one, a random spot clear of walls.
    fn start_of(&self, spec: &AgentSpec, id: AgentId) -> Vec2 {
        let radius = self.bodies[&spec.kind].radius();
        let mut rng = Rng::new(self.setup.seed, "scatter").keyed(id.0);
        let tries = if spec.scatter > 0.0 { SCATTER_TRIES } else { 0 };
        let mut spots =
            std::iter::repeat_with(|| spec.at + rng.in_circle(spec.scatter)).take(tries);
        let level = self.frame.level.for_kind(spec.kind);
        spots.find(|&spot| level.nearest_wall(spot, radius).is_none()).unwrap_or(spec.at)
    }
}

/// Gives a new agent its states, and the parameters of its own. A restaged one may have some for a
/// layer that has since been swapped for another.
fn admit(brain: &mut Brain, spec: &AgentSpec, id: AgentId, is_restaged: bool) -> Result<(), Error> {
    brain.admit(id, spec.kind)?;
    spec.overrides.iter().try_for_each(|(layer, params)| {
        if is_restaged
            && !brain.layers(Owner::Kind(spec.kind)).any(|(name, _)| is_called(&name, layer))
        {
            let message = format!(
                "a {} has no layer `{layer}`, so its own values for that are left out",
                spec.kind
            );
            let warning = Error::new(message).within("restaged");
            if !brain.left_out.contains(&warning) {
                Arc::make_mut(&mut brain.left_out).push(warning);
            }
            return Ok(());
        }
        let path =
            LayerPath { layer: Label::intern(layer), part: Part::Params, fields: Vec::new() };
        let edited = brain.edit(BrainEdit::Set(Owner::Agent(id, spec.kind), path, params.clone()));
        edited.map_err(|error| error.within(layer).within("overrides"))
    })
}

/// A name is one part of a path.
fn usable_name(name: &str) -> Result<(), Error> {
    if name.is_empty() || name.contains('/') {
        return Err(Error::new(format!(
            "`{name}` cannot be a name; it must not be empty or hold a `/`"
        )));
    }
    Ok(())
}
