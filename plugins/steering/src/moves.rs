//! Small steps that several layers share.

use tickscope_core::{Neighbour, prelude::*};
use tickscope_nav::stopping_speed;

/// How long a body with no limit on its acceleration takes to ease to a stop, in seconds.
const EASE_TIME: f32 = 0.25;
/// Nearer than this to a point is on it, in metres.
pub(crate) const THERE: f32 = 1e-3;

/// The speed asked for, or else the body's, and never more than the body's or the pace.
pub(crate) fn top_speed(asked: Option<f32>, intent: &Intent, me: &Agent) -> f32 {
    intent.paced(asked.map_or(me.body.max_speed(), |asked| asked.min(me.body.max_speed())))
}

/// The speed at which to close a gap so as to stop at its end, up to twice the top speed.
#[inline]
pub(crate) fn closing_speed(gap: f32, me: &Agent, dt: f32) -> f32 {
    let gentle = me.body.max_speed() / EASE_TIME;
    let (accel, speed) =
        (me.body.max_accel().map_or(gentle, |accel| accel.min(gentle)), me.body.max_speed());
    // From this far off it could stop even from twice its top speed, which spares the roots.
    if accel * (gap - 2.0 * speed * dt) > 2.0 * speed * speed {
        return 2.0 * speed;
    }
    stopping_speed(gap, Some(accel), dt)
}

/// The velocity that comes to rest `offset` away, on a point that itself moves at `drift`.
#[inline]
pub(crate) fn arrival(offset: Vec2, drift: Vec2, speed: f32, cx: &Cx<'_>) -> Vec2 {
    let closing = closing_speed(offset.length(), cx.me, cx.senses.dt);
    (drift + offset.normalize_or_zero() * closing).clamp_length_max(speed)
}

/// The intent's target. If there is none it says so.
pub(crate) fn target<'a>(intent: &Intent, cx: &mut Cx<'a>) -> Option<Neighbour<'a>> {
    let target = cx.target(intent);
    match target {
        Some(target) => cx.trace.value("distance", target.distance),
        None => _ = cx.trace.why("no target"),
    }
    target
}

/// The way to the intent's goal, or else its target. If there is neither it says so.
#[inline]
pub(crate) fn way_to_go(intent: &Intent, cx: &mut Cx<'_>) -> Option<Vec2> {
    let offset = cx.destination(intent).map(|point| cx.offset_to(point));
    match offset {
        Some(offset) => cx.trace.value("distance", offset.length()),
        None => _ = cx.trace.why("nowhere to go"),
    }
    offset
}

/// The unit vector against `offset`; straight ahead for something on the very same spot.
pub(crate) fn away_from(offset: Vec2, me: &Agent) -> Vec2 {
    (-offset).try_normalize().unwrap_or_else(|| me.forward())
}

/// Whether an earlier layer is leading the way round a wall to this agent.
pub(crate) fn is_led_round_a_wall(target: &Neighbour<'_>, intent: &Intent, cx: &Cx<'_>) -> bool {
    let (level, at) = (cx.senses.level(), cx.me.at());
    intent.motion.velocity().is_some()
        && !tickscope_nav::no_wall_between(level, at, at + target.offset)
}
