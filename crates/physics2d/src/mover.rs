//! One body during one tick.

use std::f32::consts::PI;
use tickscope_core::{Agent, AgentId, Body, Motion, Vec2, math};

/// The share of its radius that a body may cross in one hop.
const STRIDE: f32 = 0.3;
/// In kg/m². A disc of radius 0.5 m weighs about as much as a person.
const DISC_DENSITY: f32 = 90.0;
/// Light enough to glance off a disc, and heavy enough that one cannot crush it against a wall.
const BALL_DENSITY: f32 = 15.0;

/// A round body, with the velocity that its intent and its limits give it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mover {
    pub id: AgentId,
    pub at: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub max_speed: f32,
    pub mass: f32,
    /// `None` for a disc.
    pub bounce: Option<f32>,
}

impl Mover {
    pub(crate) fn new(agent: &Agent, motion: Motion, dt: f32) -> Self {
        let (velocity, density) = match &agent.body {
            Body::Disc(disc) => (disc.next_velocity(agent.velocity(), motion, dt), DISC_DENSITY),
            Body::Ball(ball) => (ball.next_velocity(agent.velocity(), dt), BALL_DENSITY),
            // `carries` refuses every other body.
            _ => (Vec2::ZERO, DISC_DENSITY),
        };
        let radius = agent.radius();
        Self {
            id: agent.id,
            at: agent.at(),
            velocity,
            radius,
            max_speed: agent.body.max_speed(),
            mass: density * PI * radius * radius,
            bounce: agent.body.ball().map(|ball| ball.bounce),
        }
    }

    /// The furthest that it may go in one hop.
    pub(crate) fn stride(&self) -> f32 {
        STRIDE * self.radius
    }

    /// How many hops it needs for a tick of `dt` seconds.
    pub(crate) fn hops(&self, dt: f32) -> f32 {
        (self.velocity.length() * dt / self.stride()).ceil()
    }

    /// Gives up speed, when the hops cannot be made short enough, rather than skip a wall.
    pub(crate) fn slow_to_one_stride(&mut self, hop: f32) {
        self.velocity = self.velocity.clamp_length_max(self.stride() / hop);
    }

    /// Whether the two touch within `dt` seconds if neither turns.
    pub(crate) fn will_meet(&self, other: &Self, dt: f32) -> bool {
        let (offset, closing) = (other.at - self.at, (self.velocity - other.velocity) * dt);
        let (miss, touching) = (
            offset - math::nearest_on_segment(offset, Vec2::ZERO, closing),
            self.radius + other.radius,
        );
        miss.length_squared() < touching * touching
    }
}
