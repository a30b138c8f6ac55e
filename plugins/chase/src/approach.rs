//! What `chase.pursue` and `chase.intercept` share: full speed, and then a stop on the target.

use crate::quarry::Quarry;
use tickscope_core::prelude::*;
use tickscope_nav::stopping_speed;

const AIM: Pen = Pen::new("aim", Meaning::Route);
const STOP: Pen = Pen::new("stopping place", Meaning::Guide);
/// A gap below this many metres is rounding.
const NO_GAP: f32 = 0.001;
/// Rounding must not make a target of equal speed seem faster.
const EQUAL_SPEED: f32 = 1.0001;

/// The limits of a chase that ends at rest on the quarry.
pub(crate) struct Approach {
    pub(crate) speed: f32,
    pub(crate) stop_at: f32,
}

/// The speed asked for, as far as the body and the pace allow.
pub(crate) fn top_speed(asked: Option<f32>, intent: &Intent, me: &Agent) -> f32 {
    intent.paced(asked.unwrap_or(f32::INFINITY).min(me.body.max_speed()))
}

impl Approach {
    /// Heads straight for the quarry at full speed.
    pub(crate) fn pursue(&self, quarry: &Quarry<'_>, intent: &mut Intent, cx: &mut Cx<'_>) {
        // The velocity lasts a whole tick. Aiming at the start of it would always lag.
        let aim = quarry.after(cx.senses.dt / 2.0);
        cx.trace.line(AIM, cx.me.at(), cx.me.at() + aim);
        self.run(aim, intent);
    }

    /// Goes along `aim` at full speed.
    pub(crate) fn run(&self, aim: Vec2, intent: &mut Intent) {
        intent.motion = Motion::Velocity(aim.normalize_or_zero() * self.speed);
        intent.purpose = Purpose::Travel;
    }

    /// Takes over, and says so, once full speed would carry the agent past the quarry. It works in
    /// the quarry's frame, so to rest on a moving target is to travel with it.
    pub(crate) fn brake(&self, quarry: &Quarry<'_>, intent: &mut Intent, cx: &mut Cx<'_>) -> bool {
        let (sight, distance) = quarry.offset.normalize_and_length();
        let (gap, name) = (distance - self.stop_at, quarry.name());
        cx.trace.value("distance", distance);
        if self.stop_at > 0.0 {
            cx.trace.circle(STOP, cx.me.at() + quarry.offset, self.stop_at);
        }
        // Two that chase each other would swap velocities for ever, so each stops half way.
        let after_me = quarry.agent.is_some_and(|agent| agent.target == Some(cx.me.id));
        let mutual = after_me && quarry.velocity.dot(cx.me.velocity()) < 0.0;
        let (drift, share) = if mutual { (Vec2::ZERO, gap / 2.0) } else { (quarry.velocity, gap) };
        let limit = ("own speed", self.speed * EQUAL_SPEED);
        if !cx.trace.at_most(("target's speed", drift.length()), limit) {
            return false;
        }
        let closing = stopping_speed(share, cx.me.body.max_accel(), cx.senses.dt);
        let velocity = drift + sight * closing;
        if !cx.trace.at_most(("speed that can still stop", velocity.length()), limit) {
            return false;
        }
        let rests = gap <= NO_GAP && drift == Vec2::ZERO;
        if rests {
            intent.motion = Motion::Hold
        } else {
            intent.move_at(velocity)
        }
        if cx.trace.at_most(("gap", gap), ("own radius", cx.me.radius())) {
            (intent.purpose, intent.progress) = (Purpose::Wait, Some(MoveStatus::Arrived));
            cx.trace.why("on the target").detail(format_args!("staying on {name}"));
        } else {
            intent.purpose = Purpose::Travel;
            cx.trace.why("braking").detail(format_args!("braking for {name}, {gap:.1} away"));
        }
        true
    }
}
