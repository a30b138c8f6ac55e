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

use contacts::Touches;
use rapier3d::prelude::RigidBodyHandle;
use space::Space;
use std::collections::BTreeMap;
use tickscope_core::{Agent, AgentId, Body, Intent, Movement, Physics};

/// The springs need steps at least this short, in seconds.
const LONGEST_STEP: f32 = 1.0 / 60.0;
/// The share of its height that a car may sink into something in one step. Much deeper, and the
/// shortest way out is over the roof.
const DEEPEST_BITE: f32 = 0.3;
/// Bounds the extra steps that a crash at an absurd speed asks for.
const MOST_CRASH_STEPS: f32 = 32.0;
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
        let steps = steps_for(agents, dt);
        let mut touches = Touches::default();
        for _ in 0..steps {
            self.advance(agents, intents, &handles, dt / steps as f32);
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
        dt: f32,
    ) {
        for ((agent, intent), &handle) in agents.iter_mut().zip(intents).zip(handles) {
            match agent.body {
                Body::Car(car) => {
                    car::drive(&mut self.space, handle, agent, &car, intent.motion, dt)
                }
                Body::Disc(disc) => {
                    let velocity = disc.next_velocity(agent.velocity(), intent.motion, dt);
                    disc::walk(&mut self.space.world.bodies[handle], agent, velocity);
                }
                // `carries` refuses every other body.
                _ => {}
            }
        }
        self.space.step(dt);
        for (agent, &handle) in agents.iter_mut().zip(handles) {
            let body = &self.space.world.bodies[handle];
            (agent.pos, agent.vel) = (body.translation(), body.linvel());
            match agent.body {
                Body::Car(_) => car::read_pose(body, agent),
                _ => disc::settle(agent),
            }
        }
    }
}

/// How many steps a tick takes: enough for the springs, and more if a car is about to crash.
fn steps_for(agents: &[Agent], dt: f32) -> u32 {
    const ROUNDING: f32 = 1e-3;
    let mut crash_steps = 1.0_f32;
    for (agent, car) in agents.iter().filter_map(|agent| Some((agent, agent.body.car()?))) {
        for other in agents {
            let closing = agent.vel.distance(other.vel) * dt;
            let steps = closing / (DEEPEST_BITE * car.height());
            if steps > crash_steps
                && agent.pos.distance(other.pos) < agent.radius() + other.radius() + closing
            {
                crash_steps = steps;
            }
        }
    }
    (dt / LONGEST_STEP - ROUNDING).max(crash_steps.min(MOST_CRASH_STEPS)).ceil() as u32
}
