//! The rectangle of ground that a body covers, and how two of them meet.

use crate::handling::Pose;
use tickscope_core::Car;
use tickscope_core::prelude::*;

/// The ground that a body covers at one moment of a forecast.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub(crate) at: Vec2,
    pub(crate) forward: Vec2,
    /// Half of its length and of its width.
    pub(crate) half: Vec2,
    pub(crate) velocity: Vec2,
    /// How far it has driven since the forecast began.
    pub(crate) gone: f32,
}

impl Footprint {
    pub(crate) fn of(agent: &Agent) -> Self {
        let half = agent.body.car().map_or(Vec2::splat(agent.radius()), half_size);
        Self {
            at: agent.at(),
            forward: agent.forward(),
            half,
            velocity: agent.velocity(),
            gone: 0.0,
        }
    }

    pub(crate) fn posed(pose: &Pose, car: &Car, gone: f32) -> Self {
        let (at, velocity) = (pose.centre(car), pose.forward * pose.speed);
        Self { at, forward: pose.forward, half: half_size(car), velocity, gone }
    }

    /// A direction in its own axes: x ahead and y to the left.
    pub(crate) fn own(&self, direction: Vec2) -> Vec2 {
        Vec2::new(self.forward.dot(direction), self.forward.perp_dot(direction))
    }

    /// The gap between the two along a unit axis; negative where they overlap.
    pub(crate) fn gap_along(&self, other: &Self, axis: Vec2) -> f32 {
        let reach = |body: &Self| body.own(axis).abs().dot(body.half);
        (other.at - self.at).dot(axis).abs() - reach(self) - reach(other)
    }

    /// The gap between the two, negative if they overlap, and the direction across it to `other`.
    pub(crate) fn gap(&self, other: &Self) -> (f32, Vec2) {
        let mut widest = (f32::MIN, Vec2::X);
        for axis in [self.forward, self.forward.perp(), other.forward, other.forward.perp()] {
            let gap = self.gap_along(other, axis);
            if gap > widest.0 {
                widest = (gap, axis * axis.dot(other.at - self.at).signum());
            }
        }
        widest
    }

    /// About where two that touch do so.
    pub(crate) fn touch_point(&self, other: &Self) -> Vec2 {
        (0..3).fold(self.at.midpoint(other.at), |point, _| self.nearest(other.nearest(point)))
    }

    fn nearest(&self, point: Vec2) -> Vec2 {
        self.at + self.forward.rotate(self.own(point - self.at).clamp(-self.half, self.half))
    }

    /// Whether a corner or the middle of a side is in a wall, with the body grown by `margin`.
    pub(crate) fn touches_wall(&self, level: &Level, margin: f32) -> bool {
        let ahead = self.forward * (self.half.x + margin);
        let left = self.forward.perp() * (self.half.y + margin);
        let either_way = |arm: Vec2| level.is_wall(self.at + arm) || level.is_wall(self.at - arm);
        [ahead + left, ahead - left, ahead, left].into_iter().any(either_way)
    }
}

fn half_size(car: &Car) -> Vec2 {
    Vec2::new(car.length, car.width) / 2.0
}
