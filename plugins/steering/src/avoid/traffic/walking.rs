//! Carrying out a walker's step, and saying why.

use super::walker::{Doing, Walker};
use crate::avoid::errand::Errand;
use crate::moves::arrival;
use tickscope_core::prelude::*;

const STEP: Pen = Pen::new("traffic", Meaning::Route);
const ASIDE: Pen = Pen::new("traffic", Meaning::Safe);
const WAITS_FOR: Pen = Pen::new("traffic", Meaning::Threat);
const SQUEEZE: f32 = 0.04;
/// One that was never asked to move makes way at this share of its top speed.
const IDLE_SPEED: f32 = 0.5;

impl Walker {
    /// Whether it should keep its personal space for now, in place of its spot.
    pub(in crate::avoid) fn is_easing(&self) -> bool {
        self.easing.is_some()
    }

    /// The share of two bodies' radii by which it may press into another, to get out of a wedge.
    pub(in crate::avoid) fn squeeze(&self) -> f32 {
        if self.late > 2.0 * super::roll::WEDGED && !self.is_easing() { SQUEEZE } else { 0.0 }
    }

    /// The velocity of its step, unless it is steering for itself.
    pub(in crate::avoid) fn walk(
        &mut self,
        errand: &Errand,
        asked: Vec2,
        intent: &mut Intent,
        cx: &mut Cx<'_>,
    ) -> Option<Vec2> {
        let me = cx.me;
        self.speed = self.speed.max(asked.length());
        let (reason, whom) = match self.doing {
            Doing::Steering => return None,
            Doing::Stepping if self.home.is_some() => ("going back to where it stood", None),
            Doing::Stepping => ("stepping through a jam", None),
            Doing::Waiting(other) => ("waiting its turn", Some(("waiting its turn behind", other))),
            Doing::LettingBy(other) => {
                ("letting someone by", Some(("keeping the passage clear for", other)))
            }
            Doing::MakingWay(other) => ("making way", Some(("making way for", other))),
            Doing::ComingOut(other) => {
                ("coming out to change places", Some(("coming out to change places with", other)))
            }
            Doing::Barred(other) => ("nowhere to pass", Some(("nowhere to pass", other))),
        };
        let easing =
            self.easing.map(|(other, _)| ("easing off", Some(("easing off to free", other))));
        let (reason, whom) = easing.unwrap_or((reason, whom));
        let offset = self.spot.map_or(Vec2::ZERO, |spot| cx.offset_to(spot));
        cx.trace.why(reason).value("waited", self.waited);
        if let Some((words, other)) =
            whom.and_then(|(words, id)| Some((words, cx.senses.agent(id)?)))
        {
            cx.trace.detail(format_args!("{words} {}; {:.1} m to go", other.name, errand.to_go));
            cx.trace.arrow(WAITS_FOR, me.at(), me.at() + cx.offset_to(other.at()));
        }
        let is_aside = matches!(self.doing, Doing::MakingWay(_) | Doing::ComingOut(_));
        if let Some(spot) = self.spot {
            let pen = if is_aside { ASIDE } else { STEP };
            cx.trace.circle(pen, spot, me.radius());
            cx.trace.line(pen, me.at(), spot);
        }
        if let Some(out) = self.way_out {
            cx.trace.cross(ASIDE, out.to);
        }

        if self.doing != Doing::Stepping {
            intent.purpose = if matches!(self.doing, Doing::Barred(_)) {
                Purpose::Travel
            } else {
                Purpose::Wait
            };
            if !errand.is_resting() && intent.progress != Some(MoveStatus::NoRoute) {
                intent.progress = Some(MoveStatus::HeldUp { to_go: errand.to_go });
            }
        }
        if easing.is_some() {
            return Some(Vec2::ZERO);
        }
        let top = intent.paced(me.body.max_speed());
        let is_idle = errand.is_resting() || self.speed == 0.0;
        let speed = if is_idle { self.speed.max(IDLE_SPEED * top) } else { self.speed };
        Some(arrival(offset, Vec2::ZERO, speed.min(top), cx))
    }
}
