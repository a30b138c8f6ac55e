//! One agent, as every behaviour sees it.

use crate::{Body, Label, MoveStatus, Name, Props, math};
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
#[derive(Debug, PartialEq)]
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
    /// The facing with which its intent starts on every tick, in radians.
    pub face: Option<f32>,
    /// The pace with which its intent starts on every tick, in m/s.
    pub pace: Option<f32>,
    /// Its own props, over its kind's.
    pub props: Props,
    /// How its last tick went, if it was heading for a place. It tells an early layer what became
    /// of the goal or target that it chose.
    pub move_status: Option<MoveStatus>,
    /// While this is set its layers do not run, and keep their states. Others still sense it.
    pub suspended: bool,
    /// The way that it last moved, while its heading is turned apart from that.
    pub(crate) course: Option<f32>,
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

/// Every agent is copied on every tick, and the derived code would test each optional field.
impl Clone for Agent {
    #[inline]
    fn clone(&self) -> Self {
        let (name, chassis, props) = (self.name.clone(), self.chassis.clone(), self.props.clone());
        Self { name, chassis, props, ..*self }
    }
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
            face: None,
            pace: None,
            props: Props::default(),
            move_status: None,
            suspended: false,
            course: None,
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

    /// The way that it last moved, in radians. It is the heading, unless a facing or a turn rate
    /// has parted the two.
    #[inline]
    pub fn course(&self) -> f32 {
        self.course.unwrap_or(self.heading)
    }

    /// The distance between centres at which it has reached `other`: where they touch or, if either
    /// is not solid, where one covers the other's centre.
    #[inline]
    pub fn contact_distance(&self, other: &Self) -> f32 {
        match self.body.is_solid() && other.body.is_solid() {
            true => self.radius() + other.radius(),
            false => self.radius().max(other.radius()),
        }
    }

    /// The radius of the smallest circle that holds its body.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.body.radius()
    }

    /// Turns it to face the way it moves. At a crawl it keeps its heading.
    #[inline]
    pub fn face_velocity(&mut self) {
        self.heading = direction_of_travel(self.velocity()).unwrap_or(self.heading);
    }

    /// After a move that left it facing its velocity, applies the intent's facing and the turn rate.
    #[inline(always)]
    pub(crate) fn turn(&mut self, before: &Self, face: Option<f32>, dt: f32) {
        match self.body {
            Body::Disc(disc) if face.is_some() || disc.turn_rate_deg.is_some() => {
                self.course = Some(direction_of_travel(self.velocity()).unwrap_or(before.course()));
                self.heading = disc.next_heading(before.heading, self.velocity(), face, dt);
            }
            _ => self.course = None,
        }
    }
}

/// The angle of a velocity that is more than a crawl.
#[inline]
pub(crate) fn direction_of_travel(velocity: Vec2) -> Option<f32> {
    (velocity.length_squared() > 1e-4).then(|| math::angle_of(velocity))
}
