//! Bodies that stand in the way.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tickscope_core::{Agent, Vec2, math};

/// The share of a distance that must be kept, so that grazing is not hitting.
const SNUG: f32 = 0.999;
/// Slower than this many of its radii a second, a body is standing still.
const STILL: f32 = 0.1;

/// The floor that a body takes up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Circle {
    /// Its centre.
    #[schemars(with = "[f32; 2]")]
    pub at: Vec2,
    /// In metres.
    pub radius: f32,
}

impl Circle {
    /// Whether a body of `radius` runs into it on a straight walk. One that starts too close may leave.
    #[inline]
    pub fn blocks(self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let apart = self.radius + radius;
        let least = (apart * apart).min(self.at.distance_squared(from)) * SNUG * SNUG;
        math::nearest_on_segment(self.at, from, to).distance_squared(self.at) < least
    }

    /// Whether a body of `radius` would overlap it at `place`.
    #[inline]
    pub fn covers(self, place: Vec2, radius: f32) -> bool {
        let apart = (self.radius + radius) * SNUG;
        self.at.distance_squared(place) < apart * apart
    }
}

/// Whether an agent is as good as standing still.
#[inline]
pub fn is_still(agent: &Agent) -> bool {
    agent.velocity().length_squared() <= (STILL * agent.radius()) * (STILL * agent.radius())
}

/// Whether an agent stands still and has nowhere to go, as a crate does.
#[inline]
pub fn stays_put(agent: &Agent) -> bool {
    (agent.move_status.is_none() || agent.suspended) && is_still(agent)
}
