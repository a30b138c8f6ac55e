//! `circling`: going round and round a goal or target without closing in.

use super::{FaultKind, Log, Moment, Stamp};
use std::f32::consts::{PI, TAU};
use tickscope_core::{Motion, Purpose, Vec2, math};

/// So many half turns make a fault. Coming about for a second try takes up to two.
const HALF_TURNS: u32 = 3;
/// It is closing in if its nearest pass is below this share of the one a turn earlier.
const CLOSING: f32 = 0.8;
/// If the destination covers more than this share of the agent's path, it leads the agent round:
/// a lap or a chase, not an orbit.
const LED: f32 = 0.5;
/// A destination that leaps by this share of its distance in one tick is a new one.
const LEAP: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Circling {
    way: Option<Vec2>,
    since: Stamp,
    half_turns: u32,
    /// Which way the counted half turns went.
    anticlockwise: bool,
    /// The nearest pass in each of the last two half turns, the earlier first.
    passes: [f32; 2],
    arc: Arc,
}

/// The half turn that is under way.
#[derive(Clone, Debug, Default)]
struct Arc {
    since: Stamp,
    angle: f32,
    furthest: f32,
    nearest: f32,
    path: f32,
    destination_path: f32,
}

impl Arc {
    fn new(since: Stamp, distance: f32) -> Self {
        Self { since, nearest: distance, ..Self::default() }
    }
}

impl Circling {
    pub(super) fn is_under_way(&self) -> bool {
        self.half_turns >= 2
    }

    pub(super) fn push(&mut self, now: &Moment<'_>, log: &mut Log) {
        let travels = now.intent.purpose == Purpose::Travel && now.intent.motion != Motion::Hold;
        let way = now.way.filter(|_| travels && !now.has_arrived());
        let before = std::mem::replace(&mut self.way, way);
        let distance = way.map_or(0.0, Vec2::length);
        let shift = |(before, way): &(Vec2, Vec2)| (*way + now.moved - *before).length();
        let Some(ways) = before.zip(way).filter(|ways| shift(ways) < LEAP * distance) else {
            (self.half_turns, self.arc) = (0, Arc::new(now.stamp, distance));
            return;
        };
        let arc = &mut self.arc;
        arc.angle += math::angle_between(ways.0, ways.1);
        arc.nearest = arc.nearest.min(distance);
        arc.path += now.moved.length();
        arc.destination_path += shift(&ways);
        let goes_on = arc.angle.abs() > arc.furthest && (arc.angle > 0.0) == self.anticlockwise;
        arc.furthest = arc.furthest.max(arc.angle.abs());
        if arc.furthest >= PI {
            self.count_half_turn(now.stamp, distance);
        }
        if goes_on && self.half_turns >= HALF_TURNS {
            now.report(log, FaultKind::Circling, self.since, || {
                let (turns, seconds) = (self.half_turns as f32 * PI / TAU, now.stamp.since(self.since));
                let (what, nearest) = (now.destination(), self.passes[0].min(self.passes[1]));
                format!("went {turns:.1} times round {what} in {seconds:.1} s, {nearest:.1} m off at best")
            });
        }
    }

    fn count_half_turn(&mut self, now: Stamp, distance: f32) {
        let arc = std::mem::replace(&mut self.arc, Arc::new(now, distance));
        let closing = self.half_turns >= 2 && arc.nearest < CLOSING * self.passes[0];
        if self.half_turns == 0 || closing || (arc.angle > 0.0) != self.anticlockwise {
            (self.half_turns, self.since, self.anticlockwise) = (0, arc.since, arc.angle > 0.0);
        }
        let led = arc.destination_path > LED * arc.path;
        self.half_turns = if led { 0 } else { self.half_turns + 1 };
        self.passes = [self.passes[1], arc.nearest];
    }
}
