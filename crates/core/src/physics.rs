//! The seam between the world and whatever moves its bodies.

use crate::{Agent, AgentId, Body, Intent, Level, Threads};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Which backend moves a scenario's bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PhysicsKind {
    /// Slides discs along walls and lets them pass through each other.
    #[default]
    Kinematic,
    /// Collides discs and balls.
    Rapier2d,
    /// Collides discs and cars in three dimensions.
    Rapier3d,
}

/// Moves bodies as their intents ask, within their limits.
///
/// The agents are the truth. Between steps, commands add, remove, move and reshape them and paint
/// the level; a backend notices by comparing them with what it last wrote.
pub trait Physics: Send + Sync {
    /// Whether it can move this body.
    fn carries(&self, body: &Body) -> bool;

    /// The z of the centre of this body when it rests on the ground.
    fn rest_height(&self, _body: &Body) -> f32 {
        0.0
    }

    /// Does before the first tick what that would have to, such as building the walls.
    fn prepare(&mut self, _level: &Level) {}

    /// Moves every agent on by one tick.
    fn step(&mut self, movement: Movement<'_>);

    /// A copy that goes on with exactly the same bits.
    fn fork(&self) -> Box<dyn Physics>;

    /// Roughly the memory that a copy takes.
    fn bytes(&self) -> usize {
        0
    }
}

/// Carries every body, and moves none.
pub(crate) struct Still;

impl Physics for Still {
    fn carries(&self, _: &Body) -> bool {
        true
    }

    fn step(&mut self, _: Movement<'_>) {}

    fn fork(&self) -> Box<dyn Physics> {
        Box::new(Self)
    }
}

/// One tick's work for a physics backend.
#[non_exhaustive]
pub struct Movement<'a> {
    /// The agents, sorted by id. The backend writes their poses and velocities. A backend that
    /// collides bodies is given only the solid ones.
    pub agents: &'a mut [Agent],
    /// Their intents, in the same order. All are finite.
    pub intents: &'a [Intent],
    /// The walls. The world wraps positions afterwards, if the edges wrap.
    pub level: &'a Level,
    /// The length of the tick in seconds.
    pub dt: f32,
    /// The backend adds what touched what, in an order that is always the same.
    pub contacts: &'a mut Vec<Contact>,
    pub(crate) threads: &'a Threads,
}

/// Two bodies, or a body and a wall, that pushed on each other during a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// One of them.
    pub agent: AgentId,
    /// The other; `None` for a wall.
    pub other: Option<AgentId>,
    /// Where they touched.
    pub point: Vec3,
    /// The unit vector from `agent` into the other.
    pub normal: Vec3,
    /// How hard, in newton seconds.
    pub impulse: f32,
}

impl Contact {
    /// A contact as a backend reports it. The fields say what each part means.
    pub fn new(
        agent: AgentId,
        other: Option<AgentId>,
        point: Vec3,
        normal: Vec3,
        impulse: f32,
    ) -> Self {
        Self { agent, other, point, normal, impulse }
    }
}
