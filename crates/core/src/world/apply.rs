//! Carrying out commands, and reading back what they can set.

use super::World;
use crate::brain::layer::{Holder, Layer};
use crate::edit::{self, AgentField, Path};
use crate::fields::within_limit;
use crate::{
    Agent, AgentId, Applied, Body, BrainEdit, Command, Error, Label, Origin, Owner, Props,
    Stimulus, math,
};
use glam::{Vec2, Vec3};
use serde_json::Value;
use std::sync::Arc;

/// A body is under a wall that is nearer to its centre than this share of its radius.
const BURIED: f32 = 0.5;

impl World {
    /// Carries out a person's command before the coming frame. A refused command changes nothing.
    pub fn apply(&mut self, command: Command) -> Result<(), Error> {
        self.carry_out(&command)?;
        self.landed.push(Applied { command, origin: Origin::User, refused: None });
        Ok(())
    }

    /// The present value at a path, in the form that [`Command::Set`] takes.
    pub fn get(&self, path: &Path) -> Result<Value, Error> {
        match path {
            Path::KindBody(kind, fields) => edit::body_field(self.body_of(*kind)?, fields),
            Path::KindProps(kind, key) => self.props_of(*kind)?.value_at(key),
            Path::Rule(path) => {
                self.rules[Layer::position(&self.rules, path.layer)?].get(Holder::CoachOrRule, path)
            }
            _ => self.brain.value_at(path, &self.frame),
        }
    }

    pub(super) fn carry_out(&mut self, command: &Command) -> Result<(), Error> {
        match command {
            Command::Set { path, value } => {
                self.set(path, value).map_err(|error| Error::new(error.message()).within(path))?;
            }
            Command::Input(input) => {
                if !input.stick.abs().cmple(Vec2::ONE).all() {
                    return Err(Error::new("each axis must be from -1 to 1").within("stick"));
                }
                self.frame.input = *input;
            }
            Command::Spawn(spec) => {
                self.spawn(std::slice::from_ref(spec)).map_err(|(_, error)| error)?
            }
            Command::Remove(name) => {
                let id = self.frame.find(name)?.id;
                self.frame.agents.retain(|agent| agent.id != id);
                self.naming.retire(name);
                if self.restaged_agent(name).is_some_and(|it| it.returns) {
                    self.brain.edit(BrainEdit::Suspend(id))?;
                }
            }
            Command::Paint { tiles, cost } => {
                self.change_level(self.frame.level.painted(tiles, *cost)?);
            }
            &Command::Place { agent, at, heading } => {
                let (index, at) = (self.index_of(agent)?, self.frame.level.wrap(within_limit(at)?));
                within_limit(Vec2::splat(heading))?;
                let agent = &mut self.frame.agents[index];
                agent.pos = at.extend(self.physics.0.rest_height(&agent.body));
                (agent.vel, agent.heading, agent.chassis) =
                    (Vec3::ZERO, math::wrap_angle(heading), None);
                (agent.course, agent.move_status) = (None, None);
            }
            &Command::Launch { agent, velocity } => {
                let index = self.index_of(agent)?;
                self.frame.agents[index].vel = within_limit(velocity)?.extend(0.0);
            }
            Command::Emit { what, at, range, source } => {
                let mut stimulus = Stimulus::new(what.clone(), *at, *range);
                stimulus.check(self.commanded_stimuli)?;
                if let Some(name) = source {
                    stimulus.source =
                        Some(self.frame.find(name).map_err(|it| it.within("source"))?.id);
                }
                self.frame.stimuli.push(stimulus);
                self.commanded_stimuli += 1;
            }
        }
        Ok(())
    }

    /// Puts each body that is now under a new wall on the nearest floor. Physics frees one that only
    /// overlaps a wall a little, unless it is wedged.
    fn change_level(&mut self, level: crate::Level) {
        let old = std::mem::replace(&mut self.frame.level, Arc::new(level));
        let crate::Frame { level, agents, .. } = &mut self.frame;
        for agent in agents {
            let (at, radius, level) = (agent.at(), agent.radius(), level.for_kind(agent.kind));
            // A car may stand as near as that to a wall that was there before.
            let was = || {
                old.for_kind(agent.kind).nearest_wall(at, radius).map_or(radius, |it| it.distance)
            };
            let is_under =
                level.nearest_wall(at, BURIED * radius).is_some_and(|it| it.distance < was());
            if is_under && let Some(floor) = level.nearest_floor(at, radius) {
                agent.pos = floor.extend(agent.pos.z);
            }
        }
    }

    fn set(&mut self, path: &Path, value: &Value) -> Result<(), Error> {
        match path {
            Path::Agent(name, field) => self.set_on_agent(self.frame.find(name)?.id, field, value),
            Path::KindBody(kind, fields) => {
                let body = edit::patched_body(self.body_of(*kind)?, fields, value)?;
                let old = self.bodies.insert(*kind, body);
                for agent in self.frame.agents.iter_mut().filter(|agent| agent.kind == *kind) {
                    // An agent whose body was edited by itself keeps its other fields.
                    let own = if Some(agent.body) == old {
                        Ok(body)
                    } else {
                        edit::patched_body(&agent.body, fields, value)
                    };
                    reshape(agent, own.unwrap_or(body), &*self.physics.0);
                }
                Ok(())
            }
            Path::KindProps(kind, key) => {
                let props = self.props_of(*kind)?.edited(key, value)?;
                let members = self.frame.agents.iter().filter(|agent| agent.kind == *kind);
                let laid = members.map(|agent| agent.props_over(&props));
                let laid = laid.collect::<Result<Vec<_>, _>>()?;
                let members = self.frame.agents.iter_mut().filter(|agent| agent.kind == *kind);
                members.zip(laid).for_each(|(agent, laid)| agent.props = laid);
                self.kind_props.insert(*kind, props);
                Ok(())
            }
            Path::Rule(path) => {
                let kinds: Vec<Label> = self.bodies.keys().copied().collect();
                let index = Layer::position(&self.rules, path.layer)?;
                self.rules[index].set(Holder::CoachOrRule, path, value, &kinds)?;
                self.announce();
                Ok(())
            }
            Path::Region(..) | Path::Level(_) => {
                let kinds: Vec<Label> = self.bodies.keys().copied().collect();
                self.change_level(self.frame.level.edited(path, value, &kinds)?);
                Ok(())
            }
            Path::Fact(name) => {
                let refusal = |_| Error::new("a fact is a number, true, false, text or None");
                match edit::read::<Option<crate::Fact>>(value).map_err(refusal)? {
                    Some(fact) => self.frame.facts.set(name, fact),
                    None => self.frame.facts.remove(name),
                }
                Ok(())
            }
            Path::KindLayer(..) | Path::Coach(..) | Path::Plugin(_) => {
                self.brain.edit(BrainEdit::at(path, value, &self.frame)?)
            }
        }
    }

    fn set_on_agent(
        &mut self,
        id: AgentId,
        field: &AgentField,
        value: &Value,
    ) -> Result<(), Error> {
        let index = self.index_of(id)?;
        let mut agent = self.frame.agents[index].clone();
        match field {
            AgentField::Body(fields) => {
                let body = edit::patched_body(&agent.body, fields, value)?;
                reshape(&mut agent, body, &*self.physics.0);
            }
            AgentField::Props(key) => agent.props = agent.props.edited(key, value)?,
            AgentField::Layer(path) => {
                self.brain.edit(BrainEdit::Set(
                    Owner::Agent(id, agent.kind),
                    path.clone(),
                    value.clone(),
                ))?;
            }
            other => {
                if let Some(field) = other.in_table() {
                    field.edit(&mut agent, value, &self.frame)?;
                }
                if *other == AgentField::At {
                    agent.pos = self.frame.level.wrap(agent.at()).extend(agent.pos.z);
                }
            }
        }
        self.frame.agents[index] = agent;
        Ok(())
    }

    fn index_of(&self, id: AgentId) -> Result<usize, Error> {
        self.frame.index_of(id).ok_or_else(|| Error::new(format!("there is no agent #{}", id.0)))
    }

    fn props_of(&self, kind: Label) -> Result<&Props, Error> {
        self.brain.group_index(kind).map(|_| &self.kind_props[&kind])
    }

    fn body_of(&self, kind: Label) -> Result<&Body, Error> {
        self.brain.group_index(kind).map(|_| &self.bodies[&kind])
    }
}

/// Swaps the body, and keeps it as far above the ground as it was.
fn reshape(agent: &mut Agent, body: Body, physics: &dyn crate::Physics) {
    let (old_rest, new_rest) = (physics.rest_height(&agent.body), physics.rest_height(&body));
    if old_rest != new_rest {
        agent.pos.z = new_rest + (agent.pos.z - old_rest);
    }
    agent.body = body;
}
