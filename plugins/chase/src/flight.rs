//! The geometry of a missile's flight: where it aims, and how tightly it can turn.

use crate::quarry::Quarry;
use std::f32::consts::{PI, TAU};
use tickscope_core::prelude::*;

/// A turn is tried out in so many steps to the lap.
const LAP_STEPS: u8 = 48;
/// Keeps the radius finite for a body that cannot accelerate at all, in m/s².
const LEAST_ACCEL: f32 = 1e-3;

/// The geometry of one tick.
pub(crate) struct Flight<'a> {
    pub(crate) quarry: Quarry<'a>,
    pub(crate) speed: f32,
    pub(crate) heading: Vec2,
    pub(crate) turn: Turn,
    /// From the missile to the meeting point, or to the quarry if there is none.
    pub(crate) aim: Vec2,
    /// The angle from `heading` to `aim`.
    pub(crate) off_course: f32,
    pub(crate) can_meet: bool,
}

impl<'a> Flight<'a> {
    pub(crate) fn new(quarry: Quarry<'a>, speed: f32, cx: &mut Cx<'_>) -> Self {
        let meeting = quarry.meeting(speed, cx.senses.level());
        let can_meet = cx.trace.check("a meeting is possible", meeting.is_some());
        cx.trace.value("distance", quarry.offset.length());
        if let Some(meeting) = meeting {
            meeting.trace(cx);
        }
        let (quarry, aim) = meeting.map_or((quarry, quarry.offset), |it| (it.quarry, it.offset()));
        let heading = cx.me.velocity().normalize_or(cx.me.forward());
        let off_course = if aim == Vec2::ZERO { 0.0 } else { math::angle_between(heading, aim) };
        let turn = Turn::tightest(&cx.me.body, speed, cx.senses.dt);
        Self { quarry, speed, heading, turn, aim, off_course, can_meet }
    }

    /// Flies the hard turn about `centre` in thought, while the quarry moves on, and gives the aim
    /// at the moment that it comes on course. There is none if a whole lap does not bring it there.
    pub(crate) fn aim_after_turn(&self, centre: Vec2) -> Option<Vec2> {
        if self.turn.radius == 0.0 {
            return Some(self.aim);
        }
        let step = TAU / f32::from(LAP_STEPS);
        let side = self.heading.perp_dot(centre).signum();
        (0..LAP_STEPS).find_map(|count| {
            let angle = step * f32::from(count);
            let turned = math::direction(side * angle);
            let at = centre - turned.rotate(centre);
            let offset = self.quarry.after(angle * self.turn.radius / self.speed) - at;
            let quarry = Quarry { offset, ..self.quarry };
            let aim = quarry.after(quarry.seconds_to_meet(self.speed).unwrap_or(0.0));
            let off_course = math::angle_between(turned.rotate(self.heading), aim);
            (off_course.abs() <= step).then_some(at + aim)
        })
    }
}

/// The tightest turn at one speed.
pub(crate) struct Turn {
    /// In metres; 0 if the body has no limit on its acceleration.
    pub(crate) radius: f32,
    /// In radians.
    pub(crate) per_tick: f32,
}

impl Turn {
    fn tightest(body: &Body, speed: f32, dt: f32) -> Self {
        let Some(accel) = body.max_accel().map(|accel| accel.max(LEAST_ACCEL)) else {
            return Self { radius: 0.0, per_tick: PI };
        };
        // One tick's change of velocity is a chord of the circle of constant speed.
        Self {
            radius: speed * speed / accel,
            per_tick: 2.0 * math::asin(accel * dt / (2.0 * speed)),
        }
    }

    /// From the body to the centre of a turn towards `aim`.
    pub(crate) fn centre(&self, heading: Vec2, aim: Vec2) -> Vec2 {
        heading.perp() * self.radius.copysign(heading.perp_dot(aim))
    }
}
