//! How an agent's last move went.

use crate::{Agent, Body, Frame, Intent, Motion, Purpose};
use serde::{Deserialize, Serialize};

/// A body that makes less than this share of the speed that it asked for is held up...
const HELD_SHARE: f32 = 0.1;
/// ...and so is a car, or one that asks for none, below this share of its top speed...
const STILL_SHARE: f32 = 0.002;
/// ...unless it is gaining speed so fast that it would be at its top in this many seconds.
const SLOWEST_START: f32 = 30.0;
/// A gap to a target of this share of its radius is touching.
const TOUCHING: f32 = 0.05;
/// A distance keeps 13 significant bits. The rest would be most of its cost in a recording.
const DROPPED_BITS: u32 = (1 << 11) - 1;

/// How an agent is getting on towards its goal or target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub enum MoveStatus {
    /// It is there, or as near as it means to go.
    Arrived,
    /// It is moving.
    OnItsWay {
        /// In metres: along its route if the mover has one, or else in a straight line.
        to_go: f32,
    },
    /// It wants to go on, but a wall or another body is stopping it.
    HeldUp {
        /// As for [`MoveStatus::OnItsWay`].
        to_go: f32,
    },
    /// The mover has found that it cannot get there. It may still be going as near as it can.
    NoRoute,
    /// The mover is still searching for its way, and may be standing meanwhile.
    AwaitingRoute {
        /// In metres, in a straight line.
        to_go: f32,
    },
}

impl MoveStatus {
    /// The metres that are left, unless it has arrived or has no route.
    #[inline]
    pub fn to_go(self) -> Option<f32> {
        match self {
            Self::OnItsWay { to_go } | Self::HeldUp { to_go } | Self::AwaitingRoute { to_go } => {
                Some(to_go)
            }
            Self::Arrived | Self::NoRoute => None,
        }
    }

    /// The status of `now`, which was `before` in `frame` and has since followed `intent`. What the
    /// layers `reported` is checked against how the body really moved.
    #[inline(always)]
    pub(crate) fn after_move(
        reported: Option<Self>,
        intent: &Intent,
        (before, now): (&Agent, &Agent),
        frame: &Frame,
    ) -> Option<Self> {
        let rounded = |metres: f32| f32::from_bits(metres.max(0.0).to_bits() & !DROPPED_BITS);
        let step = frame.level.offset(before.at(), now.at());
        let to_go = match reported {
            Some(Self::HeldUp { to_go }) => return Some(Self::HeldUp { to_go: rounded(to_go) }),
            Some(Self::AwaitingRoute { to_go }) => {
                return Some(Self::AwaitingRoute { to_go: rounded(to_go) });
            }
            Some(Self::OnItsWay { to_go }) => to_go - step.length(),
            Some(ended) => return Some(ended),
            None => match by_distance(intent, now, frame)? {
                Self::OnItsWay { to_go } => to_go,
                ended => return Some(ended),
            },
        };
        // Most agents are plainly moving, which takes no root to see.
        let free_step = HELD_SHARE * before.body.max_speed() * frame.dt;
        let is_free = step.length_squared() > free_step * free_step;
        let to_go = rounded(to_go);
        Some(match !is_free && is_held_up(step.length() / frame.dt, intent, before, frame.dt) {
            true => Self::HeldUp { to_go },
            false => Self::OnItsWay { to_go },
        })
    }
}

/// For a stack that reports nothing. One that is not heading for a place has no status.
#[inline(always)]
fn by_distance(intent: &Intent, me: &Agent, frame: &Frame) -> Option<MoveStatus> {
    let is_travelling = intent.purpose == Purpose::Travel;
    let distance = |place| frame.level.offset(me.at(), place).length();
    let (to_go, near_enough) = match intent.goal {
        Some(goal) => (distance(goal), me.radius()),
        // Otherwise the target may be someone to flee from or to circle.
        None if is_travelling => {
            let target = frame.agent(intent.target?)?;
            (distance(target.at()) - me.contact_distance(target), TOUCHING * me.radius())
        }
        None => return None,
    };
    if to_go <= near_enough {
        return Some(MoveStatus::Arrived);
    }
    (is_travelling && intent.motion != Motion::Hold).then_some(MoveStatus::OnItsWay { to_go })
}

#[inline(never)]
fn is_held_up(speed: f32, intent: &Intent, before: &Agent, dt: f32) -> bool {
    let top_speed = before.body.max_speed();
    let asked = match before.body {
        Body::Disc(disc) => disc.next_velocity(before.velocity(), intent.motion, dt).length(),
        _ => 0.0,
    };
    let least = if asked > 0.0 { HELD_SHARE * asked } else { STILL_SHARE * top_speed };
    speed <= least && speed - before.speed() <= top_speed * dt / SLOWEST_START
}
