//! A line with the speeds at which one car can take it, and how to steer along it.

use super::line::Line;
use crate::handling::{Demand, Pose, curvature_for, full_lock, grip_left, speed_for};
use std::sync::Arc;
use tickscope_core::Car;
use tickscope_core::prelude::*;

/// The seconds in which the pedals close a gap in speed.
const PEDAL_TIME: f32 = 0.15;
/// The seconds in which the steering closes a gap in direction.
const STEERING_TIME: f32 = 0.22;
/// It looks at least this many seconds, and this many car lengths, along the lane.
const LOOK_TIME: f32 = 0.7;
const LOOK_LENGTHS: f32 = 1.3;
/// The share of its grip that it plans to spend on getting back to the lane, and the most it will.
const MERGE_GRIP: f32 = 0.25;
const MOST_MERGE_GRIP: f32 = 0.4;
/// It plans a merge for at least the speed that it would reach from rest in this many merges.
const PULLING_AWAY: f32 = 1.5;
/// It slows until straightening up would take it no further sideways than it goes forwards in
/// this many seconds, plus so many metres.
const SWING_TIME: f32 = 0.15;
const SWING: f32 = 0.5;
/// It plans to brake with this share of the grip that it corners with, so it can correct both.
const BRAKING_SHARE: f32 = 0.9;

pub(super) struct Lane {
    pub(super) line: Arc<Line>,
    pub(super) speeds: Vec<Speeds>,
}

/// The speeds at one point of a lane.
#[derive(Clone, Copy)]
pub(super) struct Speeds {
    /// The fastest from which it can still make every corner ahead.
    pub(super) limit: f32,
    /// What it does on a flying lap, when the engine has had its say too.
    pub(super) flying: f32,
    /// The index of the point whose bend sets the limit.
    pub(super) corner: usize,
}

/// How to follow a lane from one pose.
pub(super) struct Guidance {
    /// The point that it steers towards.
    pub(super) aim: Vec2,
    /// How far the car is to the left of the lane.
    pub(super) offset: f32,
    pub(super) curvature: f32,
    pub(super) speed: f32,
}

impl Lane {
    /// Plans the speeds for a car that uses `grip` m/s² of what its tyres have.
    pub(super) fn new(line: Arc<Line>, car: &Car, grip: f32) -> Self {
        let (points, lock) = (&line.points, full_lock(car));
        let alone = |(corner, curvature): (usize, f32)| {
            let limit = speed_for(grip, curvature.abs().min(lock)).min(car.max_speed);
            Speeds { limit, flying: limit, corner }
        };
        let mut speeds: Vec<_> =
            points.iter().map(|p| p.curvature).enumerate().map(alone).collect();
        let spare =
            |index: usize, speed: f32| grip_left(grip, points[index].curvature * speed * speed);
        let reach = |index: usize, speed: f32, accel: f32| {
            (speed * speed + 2.0 * accel * points[index].step).sqrt()
        };
        // Twice round, so that the passes carry over the start line.
        let count = points.len();
        let pairs = (0..2 * count).map(|index| (index % count, (index + 1) % count));
        for (here, next) in pairs.clone().rev() {
            let Speeds { limit, corner, .. } = speeds[next];
            let limit = reach(here, limit, BRAKING_SHARE * spare(next, limit));
            if limit < speeds[here].limit {
                speeds[here] = Speeds { limit, flying: limit, corner };
            }
        }
        for (here, next) in pairs {
            let speed = speeds[here].flying;
            let reached = reach(here, speed, spare(here, speed).min(car.engine_accel));
            speeds[next].flying = speeds[next].flying.min(reached);
        }
        Self { line, speeds }
    }

    pub(super) fn speeds_at(&self, station: f32) -> Speeds {
        let (index, next, share) = self.line.split(station);
        let (from, to) = (self.speeds[index], self.speeds[next]);
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Speeds { limit: mix(from.limit, to.limit), flying: mix(from.flying, to.flying), ..from }
    }

    /// Steers by the lane's own bend, plus a correction towards a point further along it.
    pub(super) fn guide(&self, station: f32, pose: &Pose, car: &Car, dt: f32) -> Guidance {
        let (here, speed) = (self.line.at(station), pose.speed.max(0.0));
        let offset = here.offset(pose.axle);
        let merge_time = (offset.abs() / (2.0 * MERGE_GRIP * car.grip)).sqrt();
        // From a slow start it will be going much faster by the time that it gets there.
        let pace = speed.max(PULLING_AWAY * car.engine_accel.min(car.grip) * merge_time);
        let look = (pace * merge_time.max(LOOK_TIME)).max(LOOK_LENGTHS * car.length);

        let wanted = here.forward * look - here.forward.perp() * offset;
        let turn = math::angle_between(pose.forward, wanted);
        let within = (speed * STEERING_TIME.max(dt)).max(car.wheelbase() / 2.0);
        let most = curvature_for(MOST_MERGE_GRIP * car.grip, speed);
        let bend = self.line.at(self.line.ahead(station, speed * dt / 2.0)).curvature;

        let limit = self.speeds_at(self.line.ahead(station, speed * PEDAL_TIME.max(dt))).limit;
        let swing = ((1.0 - math::cos(turn)) / (SWING + SWING_TIME * speed)).min(full_lock(car));
        Guidance {
            aim: self.line.at(self.line.ahead(station, look)).at,
            offset,
            curvature: bend + (turn / within).clamp(-most, most),
            speed: limit.min(speed_for(MOST_MERGE_GRIP * car.grip, swing)),
        }
    }
}

impl Guidance {
    pub(super) fn demand(&self, pose: &Pose, car: &Car, dt: f32) -> Demand {
        Demand::new(self.curvature, self.speed, PEDAL_TIME.max(dt), pose, car)
    }
}
