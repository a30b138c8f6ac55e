//! Veering round whoever is ahead.

use super::{Avoid, Course, gap};
use tickscope_core::{Neighbour, prelude::*};

const THREAT: Pen = Pen::new("avoidance", Meaning::Threat);
/// A smaller veer than this is straight on, in radians.
const STRAIGHT: f32 = 0.005;
/// It passes on its unusual side of someone who is this share of the way out of its path.
const OTHER_SIDE: f32 = 0.3;
/// At its most frustrated it veers this far, in radians. Only backing out breaks an arch of agents that lean on each other.
const BACKING_OUT: f32 = 2.5;
/// With this many others near, it is in a crowd.
const CROWD: f32 = 3.0;

impl Avoid {
    /// Eases the veer towards what those ahead call for, and gives the one that calls for most.
    pub(super) fn steer<'a, 'n>(
        &self,
        course: &mut Course,
        wanted: Vec2,
        to_go: f32,
        near: &'n [Neighbour<'a>],
        cx: &Cx<'_>,
    ) -> Option<&'n Neighbour<'a>> {
        let (me, speed) = (cx.me, wanted.length());
        // Among a few it reads their courses and takes the shorter way round. In a crowd that
        // makes everyone dither, so there it goes by where they are and keeps to its side.
        let freedom = 1.0 - (near.len().saturating_sub(1) as f32 / CROWD).min(1.0);
        let (mut worst, mut ahead, mut lean) = (0.0, None, 0.0);
        let (per_speed, per_reach) = (speed.recip(), (speed * self.look_ahead).recip());
        for other in if speed > 0.0 { near } else { &[] } {
            let touching = me.radius() + other.agent.radius();
            let closing = wanted - other.agent.velocity() * freedom;
            let closing_speed = closing.length().max(f32::EPSILON);
            // How far to its left the other will pass, where 1 is clear, and how soon they would touch.
            let miss = closing.perp_dot(other.offset)
                / (closing_speed * touching * (1.0 + self.personal_space));
            let soon = 1.0 - (other.distance - touching).max(0.0) * per_reach;
            // In a crowd these are coin tosses, and `&` spares the processor guessing at each.
            let matters = (other.offset.dot(wanted) > 0.0)
                & (other.offset.dot(closing) > 0.0)
                & (other.distance <= to_go + me.radius() * self.personal_space);
            let urgency = f32::from(matters)
                * soon.max(0.0)
                * (1.0 - miss * miss).max(0.0)
                * (closing_speed * per_speed).min(1.0);
            lean += urgency * miss;
            (worst, ahead) = std::hint::select_unpredictable(
                urgency > worst,
                (urgency, Some(other)),
                (worst, ahead),
            );
        }
        let usual = if self.keep_left { 1.0 } else { -1.0 };
        let side = if lean * usual * freedom > OTHER_SIDE * worst && course.frustration == 0.0 {
            -usual
        } else {
            usual
        };
        let size = worst * self.veer_deg.to_radians();
        let veer = side * (size + (BACKING_OUT - size) * course.frustration);
        course.veer += (veer - course.veer) * (cx.senses.dt / self.reaction).min(1.0);
        if veer == 0.0 && course.veer.abs() < STRAIGHT {
            course.veer = 0.0;
        }
        ahead
    }
}

pub(super) fn explain(
    ahead: Option<&Neighbour<'_>>,
    touching: Option<&Neighbour<'_>>,
    veer: f32,
    cx: &mut Cx<'_>,
) {
    let (side, degrees) = (if veer > 0.0 { "left" } else { "right" }, veer.abs().to_degrees());
    let Some(other) = ahead.or(touching) else {
        cx.trace.why("nobody in the way");
        if veer != 0.0 {
            cx.trace.detail(format_args!(
                "nobody in the way; straightening from {degrees:.1} degrees {side}"
            ));
        }
        return;
    };
    let (name, gap) = (&other.agent.name, gap(other, cx.me));
    cx.trace.value("gap", gap);
    cx.trace.value("veer_deg", veer.to_degrees());
    cx.trace.line(THREAT, cx.me.at(), cx.me.at() + other.offset);
    if ahead.is_some() {
        cx.trace.why("veering round someone").detail(format_args!(
            "veering {degrees:.0} degrees {side} round {name}, {gap:.2} m off"
        ));
    } else {
        cx.trace.why("making room").detail(format_args!("making room for {name}, {gap:.2} m off"));
    }
}
