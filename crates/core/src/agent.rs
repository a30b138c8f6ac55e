//! One agent, as every behaviour sees it.

use crate::{Body, Label, Name, math};
use glam::{Quat, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Identifies an agent for as long as it exists. A game may use ids of its own.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(transparent)]
#[schemars(extend("format" = "agent"), description = "")]
pub struct AgentId(pub u64);

/// An agent at one tick. Metres and seconds; x is east, y north and z up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// Its id.
    pub id: AgentId,
    /// Its name.
    pub name: Name,
    /// Its kind, which chooses its stack.
    pub kind: Label,
    /// Its team, which chooses its coach.
    pub team: Option<Label>,
    /// Its shape and limits.
    pub body: Body,
    /// The centre of its body.
    pub pos: Vec3,
    /// Its velocity.
    pub vel: Vec3,
    /// Where it faces, in radians anticlockwise from +x.
    pub heading: f32,
    /// The goal with which its intent starts on every tick.
    pub goal: Option<Vec2>,
    /// The target with which its intent starts on every tick.
    pub target: Option<AgentId>,
    /// A car's full pose, where the physics knows it.
    pub chassis: Option<Box<Chassis>>,
}

/// The full pose of a car.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chassis {
    /// Turns the car's axes (x forward, y left, z up) into the world's.
    pub rotation: Quat,
    /// In radians a second about the world's axes.
    pub angular_velocity: Vec3,
    /// Front left, front right, rear left, rear right.
    pub wheels: [Wheel; 4],
}

/// One wheel of a car.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wheel {
    /// The hub in the car's axes. It moves in z with the suspension.
    pub hub: Vec3,
    /// In radians; left is positive.
    pub steer: f32,
    /// How far it has rolled forwards, in radians.
    pub spin: f32,
    /// How fast the tyre slides over the ground, in m/s.
    pub slip: f32,
    /// Whether it touches anything.
    pub grounded: bool,
}

impl Agent {
    /// An agent at rest at `at`, facing east.
    pub fn new(
        id: AgentId,
        name: impl Into<Name>,
        kind: impl Into<Label>,
        body: Body,
        at: Vec2,
    ) -> Self {
        Self {
            id,
            name: name.into(),
            kind: kind.into(),
            team: None,
            body,
            pos: at.extend(0.0),
            vel: Vec3::ZERO,
            heading: 0.0,
            goal: None,
            target: None,
            chassis: None,
        }
    }

    /// Its position on the ground plane.
    #[inline]
    pub fn at(&self) -> Vec2 {
        self.pos.truncate()
    }

    /// Its velocity on the ground plane.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.vel.truncate()
    }

    /// Its speed on the ground plane.
    #[inline]
    pub fn speed(&self) -> f32 {
        self.velocity().length()
    }

    /// The unit vector along its heading.
    pub fn forward(&self) -> Vec2 {
        math::direction(self.heading)
    }

    /// The radius of the smallest circle that holds its body.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.body.radius()
    }

    /// Turns it to face the way it moves. At a crawl it keeps its heading.
    #[inline]
    pub fn face_velocity(&mut self) {
        if self.velocity().length_squared() > 1e-4 {
            self.heading = math::angle_of(self.velocity());
        }
    }
}
