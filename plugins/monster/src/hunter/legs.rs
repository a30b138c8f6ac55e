//! The two things that it does without a target: walk to a place, and stop to look about.

use super::Hunter;
use std::f32::consts::TAU;
use tickscope_core::prelude::*;
use tickscope_nav::sweep_circle;

/// It is at a place when it is within this share of its radius.
const THERE: f32 = 0.5;
/// It gives up a walk on which it has moved less than this share of its radius...
const HEADWAY: f32 = 0.25;
/// ...in so many seconds.
const PATIENCE: f32 = 1.5;
/// In a queue it gives up after so many seconds instead.
const QUEUE_PATIENCE: f32 = 10.0;
/// How many places it considers for a walk.
const TRIES: usize = 12;

/// A walk to `goal`, or a stop if there is none.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Leg {
    #[schemars(with = "Option<[f32; 2]>")]
    pub(super) goal: Option<Vec2>,
    /// Where it last made headway.
    #[schemars(with = "[f32; 2]")]
    mark: Vec2,
    /// Seconds since it made headway, or since it stopped.
    seconds: f32,
    /// The heading from which it began to look about, in radians.
    looked_from: Option<f32>,
}

impl Leg {
    pub(super) fn to(goal: Option<Vec2>) -> Self {
        Self { goal, ..Self::default() }
    }

    pub(super) fn restart(&mut self, goal: Option<Vec2>) {
        *self = Self::to(goal);
    }

    /// Whether this is a walk that is over. One that gets nowhere is, as the goal may be out of reach.
    pub(super) fn has_arrived(&self, cx: &mut Cx<'_>) -> bool {
        let is_queueing = self.seconds > PATIENCE
            && matches!(cx.me.move_status, Some(MoveStatus::HeldUp { .. }))
            && super::sight::is_in_company(cx);
        let patience = if is_queueing { QUEUE_PATIENCE } else { PATIENCE };
        self.goal.is_some_and(|goal| {
            is_at(goal, cx) || cx.trace.above(("held up for", self.seconds), ("patience", patience))
        })
    }

    /// Whether this is a stop that is over: a pause, and then one full turn at `rate`.
    pub(super) fn has_looked_round(&self, rate: f32, pause: f32, cx: &mut Cx<'_>) -> bool {
        let length = if rate > 0.0 { pause + TAU / rate } else { pause };
        self.goal.is_none() && cx.trace.at_least(("stopped for", self.seconds), ("stop", length))
    }

    /// Puts this tick of the walk or the stop into the intent.
    pub(super) fn carry_on(&mut self, rate: f32, pause: f32, intent: &mut Intent, cx: &Cx<'_>) {
        // Until its mover has found a way, the walk has not begun.
        if !matches!(cx.me.move_status, Some(MoveStatus::AwaitingRoute { .. })) {
            self.seconds += cx.senses.dt;
        }
        intent.goal = self.goal;
        if self.goal.is_some() {
            face_if_rooted(self.goal, intent, cx);
            if cx.offset_to(self.mark).length() > HEADWAY * cx.me.radius() {
                (self.mark, self.seconds) = (cx.me.at(), 0.0);
            }
            return;
        }
        intent.purpose = Purpose::Wait;
        let turned = (self.seconds - pause) * rate;
        if turned > 0.0 {
            let from = *self.looked_from.get_or_insert(cx.me.heading);
            intent.face = Some(math::wrap_angle(from + turned.min(TAU)));
        }
    }
}

impl Hunter {
    /// In radians a second. It turns by at most its view in a tick, so that it skips nothing.
    pub(super) fn look_rate(&self, cx: &Cx<'_>) -> f32 {
        let of_body = if let Body::Disc(disc) = cx.me.body { disc.turn_rate_deg } else { None };
        let most = of_body.unwrap_or(f32::INFINITY).min(self.view_deg / cx.senses.dt);
        self.look_rate_deg.min(most).to_radians()
    }
}

/// A body that cannot walk to a place, such as a turret, turns to it.
pub(super) fn face_if_rooted(place: Option<Vec2>, intent: &mut Intent, cx: &Cx<'_>) {
    if let Some(place) = place.filter(|_| intent.paced(cx.me.body.max_speed()) == 0.0) {
        intent.face = Some(math::angle_of(cx.offset_to(place)));
    }
}

pub(super) fn is_at(place: Vec2, cx: &Cx<'_>) -> bool {
    cx.offset_to(place).length() <= THERE * cx.me.radius()
}

/// Where a straight walk by `travel` ends, short of any wall. None if that is hardly a step.
pub(super) fn straight_walk(travel: Vec2, cx: &Cx<'_>) -> Option<Vec2> {
    let (level, at, radius) = (cx.senses.level(), cx.me.at(), cx.me.radius());
    let hit = sweep_circle(level, at, travel, radius);
    let length = hit.map_or(travel.length(), |hit| hit.distance - radius);
    (length > 2.0 * radius).then(|| level.wrap(at + travel.clamp_length_max(length)))
}

/// A random place within `range` of `centre` that it can walk straight to, so any mover will do.
pub(super) fn place_near(centre: Vec2, range: f32, cx: &mut Cx<'_>) -> Option<Vec2> {
    // In a corridor few directions are open, so two tries in three go along an axis.
    [Vec2::ONE, Vec2::X, Vec2::Y].into_iter().cycle().take(TRIES).find_map(|axes| {
        let travel = (cx.offset_to(centre) + cx.rng.in_circle(range)) * axes;
        straight_walk(travel, cx).filter(|&place| cx.senses.offset(centre, place).length() <= range)
    })
}
