//! Moves Tickscope's discs and cars in three dimensions, with rapier.
//!
//! The ground is endless and z is up. Rapier collides the bodies; a car's springs and tyres are
//! worked out here, over ray casts, so that its limits are exactly those of its [`Car`].
//!
//! [`Car`]: tickscope_core::Car

mod car;
mod contacts;
mod disc;
mod space;
mod steps;

use contacts::Touches;
use rapier3d::prelude::RigidBodyHandle;
use space::Space;
use std::collections::BTreeMap;
use steps::Steps;
use tickscope_core::{Agent, AgentId, Body, Intent, Level, Movement, Physics};

/// Roughly what rapier keeps for each collider, with its body and contacts.
const BYTES_PER_COLLIDER: usize = 2048;

/// The backend for `physics: Rapier3d`. It carries discs and cars.
#[derive(Clone, Default)]
pub struct Rapier3d {
    space: Space,
    bodies: BTreeMap<AgentId, (RigidBodyHandle, Body)>,
}

impl Physics for Rapier3d {
    fn carries(&self, body: &Body) -> bool {
        matches!(body, Body::Disc(_) | Body::Car(_))
    }

    fn rest_height(&self, body: &Body) -> f32 {
        body.car().map_or(body.radius(), car::rest_height)
    }

    fn step(&mut self, Movement { agents, intents, level, dt, contacts, .. }: Movement<'_>) {
        self.space.match_walls(level);
        let handles = self.match_bodies(agents);
        let steps = Steps::for_tick(agents, intents, level, dt);
        let mut touches = Touches::default();
        for _ in 0..steps.count {
            self.advance(agents, intents, &handles, level, steps);
            touches.gather(&self.space);
        }
        contacts.extend(touches.into_contacts());
    }

    fn fork(&self) -> Box<dyn Physics> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> usize {
        self.space.world.colliders.len() * BYTES_PER_COLLIDER
    }
}

impl Rapier3d {
    /// Gives each agent a rigid body of its shape, drops the rest, and returns their handles.
    fn match_bodies(&mut self, agents: &[Agent]) -> Vec<RigidBodyHandle> {
        let Self { space, bodies } = self;
        bodies.retain(|id, (handle, body)| {
            let index = agents.binary_search_by_key(id, |agent| agent.id);
            let keep = index.is_ok_and(|index| agents[index].body == *body);
            if !keep {
                space.world.remove_body(*handle);
            }
            keep
        });
        let handle_of = |agent: &Agent| {
            let insert = || {
                let (body, collider) = match &agent.body {
                    Body::Car(car) => car::build(car),
                    other => disc::build(other.radius()),
                };
                (space.insert(agent.id, body, collider), agent.body)
            };
            bodies.entry(agent.id).or_insert_with(insert).0
        };
        agents.iter().map(handle_of).collect()
    }

    /// One step of rapier. The agents are the truth before it and take the result after it.
    fn advance(
        &mut self,
        agents: &mut [Agent],
        intents: &[Intent],
        handles: &[RigidBodyHandle],
        level: &Level,
        steps: Steps,
    ) {
        let dt = steps.dt;
        for ((agent, intent), &handle) in agents.iter_mut().zip(intents).zip(handles) {
            match agent.body {
                Body::Car(car) => {
                    car::drive(&mut self.space, handle, agent, &car, intent.motion, dt)
                }
                Body::Disc(disc) => {
                    let velocity = disc.next_velocity(agent.velocity(), intent.motion, dt);
                    let velocity = steps.limit(velocity, disc.radius);
                    disc::walk(&mut self.space.world.bodies[handle], agent, velocity);
                }
                // `carries` refuses every other body.
                _ => {}
            }
        }
        self.space.step(steps);
        for (agent, &handle) in agents.iter_mut().zip(handles) {
            let (body, from) = (&self.space.world.bodies[handle], agent.at());
            (agent.pos, agent.vel) = (body.translation(), body.linvel());
            match agent.body {
                Body::Car(_) => car::read_pose(body, agent),
                _ => {
                    disc::keep_out(agent, from, level);
                    disc::settle(agent);
                }
            }
        }
    }
}
