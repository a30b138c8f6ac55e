//! What an agent means to do on this tick.

use crate::{AgentId, Label, MoveStatus};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What an agent means to do. Each layer of its stack edits the same intent in turn.
///
/// It is built anew on every tick; what must last belongs in a layer's state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Intent {
    /// The part that a coach has given it.
    pub role: Option<Label>,
    /// The agent that it is concerned with.
    pub target: Option<AgentId>,
    /// The place that it wants to be.
    pub goal: Option<Vec2>,
    /// How it wants to move, before the body's limits.
    pub motion: Motion,
    /// Something that it does besides moving. A rule, or the game, carries it out.
    pub action: Option<Action>,
    /// What the movement is for.
    pub purpose: Purpose,
    /// The way that a disc wants to face, in radians anticlockwise from +x, wherever it moves.
    /// With none, it faces the way that it moves.
    pub face: Option<f32>,
    /// The most speed that later layers should ask for, in m/s. The classics ignore it.
    pub pace: Option<f32>,
    /// What a mover knows of the way, for later layers to read. It leaves the intent after the last
    /// layer, and comes back as the next frame's [`crate::Agent::move_status`].
    pub progress: Option<MoveStatus>,
    /// A place some way along the mover's route, or where it will stop if that is nearer. By it a
    /// later layer can leave the route and find it again. It leaves the intent after the last layer.
    pub via: Option<Vec2>,
}

/// How an agent wants to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// A disc stops, a car brakes and a ball rolls on.
    #[default]
    Hold,
    /// In m/s.
    Velocity(Vec2),
    /// For a car.
    Drive(Pedals),
}

/// The controls of a car.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pedals {
    /// From −1 (full reverse) to 1.
    pub throttle: f32,
    /// Left is positive.
    pub steer_deg: f32,
    /// From 0 to 1.
    pub brake: f32,
}

/// Something that an agent does besides moving.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Sends a ball off, if the rules allow it.
    Kick {
        /// The ball.
        ball: AgentId,
        /// The velocity that it should leave with.
        velocity: Vec2,
    },
    /// Anything that a game or a rule knows by name. Make one with [`Action::named`].
    #[non_exhaustive]
    Use {
        /// Such as `"fire"`.
        name: Label,
        /// Whom it is used on.
        target: Option<AgentId>,
    },
}

impl Action {
    /// The action of this name.
    pub fn named(name: impl Into<Label>, target: Option<AgentId>) -> Self {
        Self::Use { name: name.into(), target }
    }
}

/// What a movement is for. By it a fault detector tells a meant orbit or halt from a fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Purpose {
    /// Getting somewhere.
    #[default]
    Travel,
    /// Staying put or keeping station on purpose.
    Wait,
    /// Going round something on purpose.
    Circle,
}

impl Motion {
    /// The velocity asked for, if the motion is one.
    #[inline]
    pub fn velocity(self) -> Option<Vec2> {
        match self {
            Self::Velocity(velocity) => Some(velocity),
            _ => None,
        }
    }
}

impl Intent {
    /// `speed`, or the pace if that is slower.
    #[inline]
    pub fn paced(&self, speed: f32) -> f32 {
        self.pace.map_or(speed, |pace| speed.min(pace.max(0.0)))
    }

    /// Asks for this velocity, slowed to the pace if there is one.
    #[inline]
    pub fn move_at(&mut self, velocity: Vec2) {
        let paced = self.pace.map_or(velocity, |pace| velocity.clamp_length_max(pace.max(0.0)));
        self.motion = Motion::Velocity(paced);
    }

    /// Without what lives only while the stack runs.
    pub(crate) fn as_traced(&self) -> Self {
        Self { progress: None, via: None, ..*self }
    }

    /// Whether it holds no NaN and no infinity.
    #[inline]
    pub fn is_finite(&self) -> bool {
        let motion = match self.motion {
            Motion::Hold => true,
            Motion::Velocity(velocity) => velocity.is_finite(),
            Motion::Drive(Pedals { throttle, steer_deg, brake }) => {
                throttle.is_finite() && steer_deg.is_finite() && brake.is_finite()
            }
        };
        motion
            && self.goal.is_none_or(Vec2::is_finite)
            && !matches!(self.action, Some(Action::Kick { velocity, .. }) if !velocity.is_finite())
            && self.via.is_none_or(Vec2::is_finite)
            && self.face.is_none_or(f32::is_finite)
            && self.pace.is_none_or(f32::is_finite)
    }
}
