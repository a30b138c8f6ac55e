//! Running to a point.

use tickscope_core::prelude::*;

/// Within this many metres a player counts as there.
const ARRIVED: f32 = 0.1;
/// Braking is planned with this share of the body's limit, so that it does not overshoot.
const BRAKING: f32 = 0.7;

/// Runs at `goal` at top speed, and through it.
pub(crate) fn sprint_to(goal: Vec2, me: &Agent, intent: &mut Intent) {
    intent.goal = Some(goal);
    intent.motion = Motion::Velocity((goal - me.at()).normalize_or_zero() * me.body.max_speed());
}

/// Runs to `goal` and stops there.
pub(crate) fn arrive_at(goal: Vec2, me: &Agent, dt: f32, intent: &mut Intent) {
    intent.goal = Some(goal);
    let (way, distance) = (goal - me.at()).normalize_and_length();
    if distance <= ARRIVED {
        return stand(intent);
    }
    let accel = me.body.max_accel().unwrap_or(f32::INFINITY);
    let can_stop_from = (2.0 * BRAKING * accel * distance).sqrt().min(distance / dt);
    intent.motion = Motion::Velocity(way * can_stop_from.min(me.body.max_speed()));
}

/// Slows the run to the pace. The classics share the functions above, and leave this out.
pub(crate) fn keep_to_pace(intent: &mut Intent) {
    if let Some(velocity) = intent.motion.velocity() {
        intent.move_at(velocity);
    }
}

/// Stands still on purpose.
pub(crate) fn stand(intent: &mut Intent) {
    (intent.motion, intent.purpose) = (Motion::Hold, Purpose::Wait);
}
