//! A closed line round a circuit, and where a car is along it.

use super::circuit::around;
use tickscope_core::prelude::*;

/// When a car is looked for anywhere, a road that runs against it counts as this many metres
/// further off. That picks the right road where a circuit crosses itself.
const WRONG_WAY: f32 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct LinePoint {
    pub(super) at: Vec2,
    pub(super) forward: Vec2,
    /// One over the radius; left is positive.
    pub(super) curvature: f32,
    /// The metres to the next point.
    pub(super) step: f32,
    /// How far the car's centre may stray to the left and to the right.
    pub(super) room: [f32; 2],
}

/// A place on a line is a *station*: the index of a point, plus the share of the way to the next.
pub(super) struct Line {
    pub(super) points: Vec<LinePoint>,
}

impl Line {
    pub(super) fn through(places: &[Vec2]) -> Self {
        let point = |index| {
            let [before, at, after] = around(places, index);
            let (inwards, onwards) = (at - before, after - at);
            let step = onwards.length().max(f32::EPSILON);
            let curvature = 2.0 * math::angle_between(inwards, onwards) / (inwards.length() + step);
            let forward = (inwards.normalize_or_zero() + onwards / step).normalize_or(Vec2::X);
            LinePoint { at, forward, curvature, step, room: [0.0; 2] }
        };
        Self { points: (0..places.len()).map(point).collect() }
    }

    /// The same line with its points evenly spaced, about `spacing` metres apart.
    pub(super) fn respaced(&self, spacing: f32) -> Self {
        let length: f32 = self.points.iter().map(|point| point.step).sum();
        let count = (length / spacing).round().max(3.0);
        let mut station = 0.0;
        let place = |_| {
            let at = self.at(station).at;
            station = self.ahead(station, length / count);
            at
        };
        Self::through(&(0..count as usize).map(place).collect::<Vec<_>>())
    }

    /// The line with each point moved so far to its left.
    pub(super) fn shifted(&self, offsets: &[f32]) -> Self {
        let moves = || self.points.iter().zip(offsets);
        let places: Vec<_> =
            moves().map(|(point, by)| point.at + point.forward.perp() * *by).collect();
        let mut line = Self::through(&places);
        for (point, (old, by)) in line.points.iter_mut().zip(moves()) {
            point.room = [old.room[0] - by, old.room[1] + by];
        }
        line
    }

    /// The indices on either side of a station, and the share of the way between them.
    pub(super) fn split(&self, station: f32) -> (usize, usize, f32) {
        let index = station as usize % self.points.len();
        (index, (index + 1) % self.points.len(), station.fract())
    }

    pub(super) fn at(&self, station: f32) -> LinePoint {
        let (index, next, share) = self.split(station);
        let (from, to) = (self.points[index], self.points[next]);
        let curvature = from.curvature + (to.curvature - from.curvature) * share;
        let forward = from.forward.lerp(to.forward, share).normalize_or(from.forward);
        // The arc bulges out from the chord. Without this, the steering ripples at each point.
        let bulge = curvature * from.step * from.step * share * (1.0 - share) / 2.0;
        let at = from.at.lerp(to.at, share) - forward.perp() * bulge;
        LinePoint { at, forward, curvature, ..from }
    }

    /// The station `distance` metres further on.
    pub(super) fn ahead(&self, station: f32, distance: f32) -> f32 {
        let (mut index, _, share) = self.split(station);
        let mut left = distance.max(0.0) + share * self.points[index].step;
        // Once round is the most that anyone needs, even on a circuit of no length.
        for _ in 0..self.points.len() {
            if left < self.points[index].step {
                break;
            }
            left -= self.points[index].step;
            index = (index + 1) % self.points.len();
        }
        index as f32 + (left / self.points[index].step).min(1.0)
    }

    /// The metres from one station on to another.
    pub(super) fn distance(&self, from: f32, to: usize) -> f32 {
        let (count, (first, _, share)) = (self.points.len(), self.split(from));
        let steps =
            (0..(to + count - first) % count).map(|on| self.points[(first + on) % count].step);
        (steps.sum::<f32>() - share * self.points[first].step).max(0.0)
    }

    /// The station beside `place`, found by sliding along the line from the station `near`.
    pub(super) fn locate(&self, place: Vec2, near: f32) -> f32 {
        let count = self.points.len();
        let past = |index: usize| (place - self.points[index].at).dot(self.points[index].forward);
        let mut index = self.split(near).0;
        for _ in 0..count {
            let next = (index + 1) % count;
            match (past(index), past(next)) {
                (here, _) if here < 0.0 => index = (index + count - 1) % count,
                (_, there) if there >= 0.0 => index = next,
                (here, there) => return index as f32 + here / (here - there),
            }
        }
        near
    }

    /// The station of a car that could be anywhere.
    pub(super) fn search(&self, place: Vec2, forward: Vec2) -> f32 {
        let remoteness = |point: &LinePoint| {
            point.at.distance(place) + WRONG_WAY * (1.0 - point.forward.dot(forward)).min(1.0)
        };
        let scored = self.points.iter().map(remoteness).enumerate();
        let nearest = scored.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        self.locate(place, nearest as f32)
    }
}

impl LinePoint {
    /// How far `place` is to the left of the line here.
    pub(super) fn offset(&self, place: Vec2) -> f32 {
        self.forward.perp_dot(place - self.at)
    }

    /// How far `place` is outside the room here; negative inside it.
    pub(super) fn outside(&self, place: Vec2) -> f32 {
        let offset = self.offset(place);
        (offset - self.room[0]).max(-offset - self.room[1])
    }
}
