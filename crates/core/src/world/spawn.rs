//! Adding agents to a world, at the start or during the run.

use super::World;
use crate::edit::{LayerPath, Part};
use crate::{
    Agent, AgentId, AgentSpec, Body, BrainEdit, Error, Label, Name, Owner, Rng, limits, math,
    unknown_name,
};
use glam::Vec2;
use std::collections::BTreeMap;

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
        let mut total = self.frame.agents.len();
        for (index, spec) in specs.iter().enumerate() {
            total = total.saturating_add(spec.count);
            self.check_spec(spec, total).map_err(|error| (index, error))?;
        }
        let names = self.naming.name_all(specs, &self.frame.agents)?;
        let ids = (self.next_id..).map(AgentId);
        let present = self.frame.agents.iter().map(|agent| (&agent.name, agent.id));
        let id_of: BTreeMap<&Name, AgentId> =
            present.chain(names.iter().zip(ids.clone())).collect();

        let mut brain = self.brain.clone();
        let mut agents = Vec::with_capacity(names.len());
        let members = specs
            .iter()
            .enumerate()
            .flat_map(|(index, spec)| std::iter::repeat_n((index, spec), spec.count));
        for (((index, spec), name), id) in members.zip(&names).zip(ids) {
            let mut agent = self.build(spec, id, name.clone());
            if let Some(target) = &spec.target {
                let unknown =
                    || (index, unknown_name("agent", target, id_of.keys()).within("target"));
                agent.target = Some(*id_of.get(target).ok_or_else(unknown)?);
            }
            brain.admit(id, spec.kind).map_err(|error| (index, error))?;
            for (layer, params) in &spec.overrides {
                let path = LayerPath {
                    layer: Label::intern(layer),
                    part: Part::Params,
                    fields: Vec::new(),
                };
                let edited =
                    brain.edit(BrainEdit::Set(Owner::Agent(id, spec.kind), path, params.clone()));
                edited.map_err(|error| (index, error.within(layer).within("overrides")))?;
            }
            agents.push(agent);
        }
        self.brain = brain;
        self.next_id += agents.len() as u64;
        self.frame.agents.append(&mut agents);
        Ok(())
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
        let numbers = [
            ("at", spec.at),
            ("velocity", spec.velocity),
            ("goal", spec.goal.unwrap_or_default()),
            ("z", Vec2::splat(spec.z.unwrap_or_default())),
            ("heading_deg", Vec2::splat(spec.heading_deg.unwrap_or_default())),
            ("scatter", Vec2::splat(spec.scatter)),
        ];
        for (field, numbers) in numbers {
            within_limit(numbers).map_err(|error| error.within(field))?;
        }
        if spec.scatter < 0.0 {
            return Err(Error::new("a radius cannot be negative").within("scatter"));
        }
        self.frame.level.check_start(spec.at).map_err(|error| error.within("at"))?;
        spec.team.as_deref().map_or(Ok(()), usable_name).map_err(|error| error.within("team"))?;
        spec.name.as_deref().map_or(Ok(()), usable_name).map_err(|error| error.within("name"))
    }

    fn build(&self, spec: &AgentSpec, id: AgentId, name: Name) -> Agent {
        let (body, level) = (self.bodies[&spec.kind], &self.frame.level);
        let mut rng = Rng::new(self.setup.seed, "scatter").keyed(id.0);
        let tries = if spec.scatter > 0.0 { SCATTER_TRIES } else { 0 };
        let mut spots =
            std::iter::repeat_with(|| spec.at + rng.in_circle(spec.scatter)).take(tries);
        let at = spots
            .find(|&spot| level.nearest_wall(spot, body.radius()).is_none())
            .unwrap_or(spec.at);

        let mut agent = Agent::new(id, name, spec.kind, body, level.wrap(at));
        agent.pos.z = spec.z.unwrap_or_else(|| self.physics.0.rest_height(&body));
        agent.vel = spec.velocity.extend(0.0);
        (agent.team, agent.goal) = (spec.team, spec.goal);
        match spec.heading_deg {
            Some(degrees) => agent.heading = math::wrap_angle(degrees.to_radians()),
            None => agent.face_velocity(),
        }
        agent
    }
}

pub(super) fn within_limit(numbers: Vec2) -> Result<Vec2, Error> {
    if numbers.abs().cmple(Vec2::splat(limits::COORDINATE)).all() {
        return Ok(numbers);
    }
    Err(Error::new(format!("numbers here must be finite and within ±{}", limits::COORDINATE)))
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
