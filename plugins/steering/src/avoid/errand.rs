//! What an agent tells the others of where it is going.

use tickscope_core::prelude::*;

/// Without a mover's word, it looks this many of its widths ahead.
const AHEAD: f32 = 8.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Stage {
    /// It has nowhere to go.
    #[default]
    Idle,
    Going,
    /// It is at its destination, or as near as walls let it get.
    There,
    /// It has stopped short, because others fill the place.
    Settled,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Errand {
    /// How far it has got.
    pub(super) stage: Stage,
    /// Its destination.
    #[schemars(with = "[f32; 2]")]
    pub(super) end: Vec2,
    /// A place some way along its route, or where it will stop.
    #[schemars(with = "[f32; 2]")]
    pub(super) via: Vec2,
    /// The metres that are left.
    pub(super) to_go: f32,
    /// The agent that it is making for.
    pub(super) target: Option<AgentId>,
}

impl Errand {
    /// An agent that roams, circles or flees has none. Nobody can plan for it.
    pub(super) fn of(intent: &Intent, asked: Vec2, cx: &Cx<'_>) -> Option<Self> {
        let (me, at) = (cx.me, cx.me.at());
        if intent.paced(me.body.max_speed()) == 0.0 || !me.body.is_solid() {
            return None;
        }
        let is_led = intent.via.is_some();
        let is_moving = asked != Vec2::ZERO;
        let way = cx.destination(intent).map(|place| cx.offset_to(place));
        let is_bound = |way: &Vec2| match intent.purpose {
            Purpose::Travel => is_led || intent.goal.is_some() || asked.dot(*way) > 0.0,
            _ => !is_moving && (is_led || intent.goal.is_some()),
        };
        let Some(way) = way.filter(is_bound) else {
            return (!is_moving).then_some(Self { end: at, via: at, ..Self::default() });
        };
        let target = cx.target(intent).filter(|_| intent.goal.is_none()).map(|it| it.agent);
        let straight = (way.length() - target.map_or(0.0, |it| me.contact_distance(it))).max(0.0);
        let via = intent
            .via
            .unwrap_or_else(|| at + way.clamp_length_max(straight.min(AHEAD * 2.0 * me.radius())));
        let to_go = intent.progress.and_then(MoveStatus::to_go);
        let to_go = to_go.unwrap_or_else(|| if is_led { via.distance(at) } else { straight });
        let is_there = match intent.progress {
            Some(MoveStatus::Arrived) => true,
            Some(MoveStatus::NoRoute) | None => to_go < me.radius(),
            _ => false,
        };
        let stage = if is_there { Stage::There } else { Stage::Going };
        Some(Self { stage, end: at + way, via, to_go, target: target.map(|it| it.id) })
    }

    pub(super) fn is_resting(&self) -> bool {
        self.stage != Stage::Going
    }

    /// Whether the two want one place, so that both cannot have it. `apart` is their radii together.
    pub(super) fn is_shared_with(&self, other: &Self, apart: f32) -> bool {
        match (self.target, other.target) {
            _ if self.stage == Stage::Idle || other.stage == Stage::Idle => false,
            (Some(mine), Some(theirs)) => mine == theirs,
            _ => self.end.distance(other.end) < 0.999 * apart,
        }
    }
}

/// Whether the mover is on its way, and cannot yet say which way that is.
pub(super) fn awaits_a_route(intent: &Intent) -> bool {
    matches!(intent.progress, Some(MoveStatus::AwaitingRoute { .. }))
}
