//! What is being chased, and where it can be met.

use tickscope_core::prelude::*;

const MEETING: Pen = Pen::new("meeting point", Meaning::Route);
const TRACK: Pen = Pen::new("meeting point", Meaning::Guide);
/// Bounds the search when a target laps a wrapped level many times before it can be met.
const MOST_COPIES: usize = 256;

/// The goal or target, as seen from the chaser.
#[derive(Clone, Copy)]
pub(crate) struct Quarry<'a> {
    /// There is none for a plain goal.
    pub(crate) agent: Option<&'a Agent>,
    pub(crate) offset: Vec2,
    pub(crate) velocity: Vec2,
}

/// Where and when two straight courses end at the same point.
#[derive(Clone, Copy)]
pub(crate) struct Meeting<'a> {
    /// On a wrapped level, the copy that is met. It need not be the nearest.
    pub(crate) quarry: Quarry<'a>,
    pub(crate) seconds: f32,
}

impl<'a> Quarry<'a> {
    /// The intent's goal, or else its target. A goal that lies on the target moves with it.
    pub(crate) fn of(intent: &Intent, cx: &Cx<'a>) -> Option<Self> {
        let place = cx.destination(intent)?;
        let is_there = |agent: &&Agent| cx.senses.offset(agent.at(), place) == Vec2::ZERO;
        let agent = cx.target(intent).map(|seen| seen.agent).filter(is_there);
        let velocity = agent.map_or(Vec2::ZERO, Agent::velocity);
        Some(Self { agent, offset: cx.offset_to(place), velocity })
    }

    pub(crate) fn name(&self) -> &'a str {
        self.agent.map_or("the goal", |agent| &agent.name)
    }

    /// Where it will be, from where the chaser is now, if it keeps its velocity.
    pub(crate) fn after(&self, seconds: f32) -> Vec2 {
        self.offset + self.velocity * seconds
    }

    /// The earliest meeting for a chaser of this speed.
    ///
    /// The best copy on a wrapped level is the one that is nearest at the time of the meeting. So
    /// this follows the quarry, and changes copy whenever it gets half a level away.
    pub(crate) fn meeting(mut self, speed: f32, level: &Level) -> Option<Meeting<'a>> {
        let meet = |quarry: Self| Some(Meeting { quarry, seconds: quarry.seconds_to_meet(speed)? });
        let Some(size) = level.wrap_size().filter(|_| self.velocity != Vec2::ZERO) else {
            return meet(self);
        };
        let lap = size * self.velocity.signum();
        for _ in 0..MOST_COPIES {
            let leaves = (lap / 2.0 - self.offset) / self.velocity;
            let leaves = Vec2::select(self.velocity.cmpeq(Vec2::ZERO), Vec2::INFINITY, leaves);
            if let Some(meeting) = meet(self).filter(|it| it.seconds <= leaves.min_element()) {
                return Some(meeting);
            }
            self.offset -= lap * if leaves.x < leaves.y { Vec2::X } else { Vec2::Y };
        }
        None
    }

    /// The first root of |offset + velocity·t| = speed·t, in a form that holds at equal speeds.
    pub(crate) fn seconds_to_meet(&self, speed: f32) -> Option<f32> {
        let Some(sight) = self.offset.try_normalize() else { return Some(0.0) };
        // The chaser matches the speed across the line of sight, and closes with what is left.
        let across = sight.perp_dot(self.velocity);
        let left_squared = speed * speed - across * across;
        let closing = left_squared.max(0.0).sqrt() - sight.dot(self.velocity);
        (left_squared >= 0.0 && closing > 0.0).then(|| self.offset.length() / closing)
    }
}

impl Meeting<'_> {
    /// From the chaser to the meeting point.
    pub(crate) fn offset(&self) -> Vec2 {
        self.quarry.after(self.seconds)
    }

    /// Draws both courses and the point where they cross.
    pub(crate) fn trace(&self, cx: &mut Cx<'_>) {
        let (at, point) = (cx.me.at(), cx.me.at() + self.offset());
        cx.trace.value("seconds to meet", self.seconds);
        cx.trace.line(TRACK, at + self.quarry.offset, point);
        cx.trace.line(MEETING, at, point);
        cx.trace.cross(MEETING, cx.senses.level().wrap(point));
    }
}
