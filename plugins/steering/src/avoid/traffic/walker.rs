//! What an agent remembers while it is in a jam.

use super::guide::Guide;
use std::sync::Arc;
use tickscope_core::prelude::*;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Doing {
    /// Steering for itself, though it can be asked to make way.
    #[default]
    Steering,
    /// Stepping on its way.
    Stepping,
    /// Waiting for this agent to move.
    Waiting(AgentId),
    /// Keeping out of a passage until this agent has gone through or in.
    LettingBy(AgentId),
    /// Stepping out of this agent's way.
    MakingWay(AgentId),
    /// Leaving a passage, to change places with this agent.
    ComingOut(AgentId),
    /// Facing this agent, with nowhere to pass.
    Barred(AgentId),
}

/// A junction to go to before anything else.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct WayOut {
    /// Where it is.
    #[schemars(with = "[f32; 2]")]
    pub(super) to: Vec2,
    /// How many spots away it was.
    pub(super) spots: u8,
    /// Whom it will change places with there.
    pub(super) with: AgentId,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(in crate::avoid) struct Walker {
    /// What it is doing, and for whom.
    pub(super) doing: Doing,
    /// The place that it is stepping to or standing on. With none, it stands where it is.
    #[schemars(with = "Option<[f32; 2]>")]
    pub(super) spot: Option<Vec2>,
    /// The place on its route that it is making for.
    #[schemars(with = "[f32; 2]")]
    pub(super) via: Vec2,
    /// Its destination when it chose that place.
    #[schemars(with = "[f32; 2]")]
    pub(super) end: Vec2,
    /// Where it stood, if it had nowhere to go. It returns there.
    #[schemars(with = "Option<[f32; 2]>")]
    pub(super) home: Option<Vec2>,
    /// Where it must go first.
    pub(super) way_out: Option<WayOut>,
    /// Whether it has passed someone at the nearer junction in this jam. A second time could be a loop.
    pub(super) has_used_a_bay: bool,
    /// Whether it is where nobody can pass it.
    pub(super) is_inside: bool,
    /// Seconds since it last got well nearer to its destination. The longest goes first.
    pub(super) waited: f32,
    /// The metres that it then had to go.
    pub(super) to_go: f32,
    /// Seconds since it last stood in anyone's way, or anyone in its.
    pub(super) calm: f32,
    /// Seconds for which its body has not got on with a step.
    pub(super) late: f32,
    /// The tick on which it was given its step, and how many steps were given before it on that tick.
    pub(super) given: (u64, u32),
    /// Whose body it is easing off from, and for how many more seconds.
    pub(super) easing: Option<(AgentId, f32)>,
    /// Seconds for which it has found no step.
    pub(super) stuck: f32,
    /// The most speed that earlier layers have asked for, in m/s.
    pub(super) speed: f32,
    /// Kept only to save making it again. It follows from the frame and the fields above.
    #[serde(skip)]
    pub(super) guide: Option<Arc<Guide>>,
}

impl Walker {
    pub(super) fn turn_to(&mut self, doing: Doing) {
        self.doing = doing;
        match doing {
            Doing::Steering => self.spot = None,
            Doing::Stepping => {}
            _ => self.calm = 0.0,
        }
    }
}
