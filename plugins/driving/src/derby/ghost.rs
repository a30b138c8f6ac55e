//! Another agent, as a forecast imagines it.

use crate::footprint::Footprint;
use crate::handling::{self, curvature_for, full_lock};
use std::f32::consts::FRAC_PI_2;
use tickscope_core::prelude::*;
use tickscope_core::{Car, Neighbour};

/// Slower than this, in m/s, a car is taken to stay where it is.
const STILL: f32 = 0.5;
/// A car is coming for us if the cosine of the angle from its course to us is above this.
const AIMED: f32 = 0.7;
/// The seconds in which a car that is coming for us turns our way, and in which any other car
/// straightens up.
const HOMING_TIME: f32 = 0.3;
const STRAIGHTENING_TIME: f32 = 1.0;
/// The share of its grip that such a car has left to turn with, with its foot down.
const HOMING_GRIP: f32 = 0.85;

/// Besides the target, it minds this many of the nearest agents.
pub(super) const MOST_OTHERS: usize = 3;

/// Everyone whom a forecast includes.
#[derive(Clone, Copy)]
pub(super) struct Ghosts<'a> {
    pub(super) target: Ghost<'a>,
    pub(super) others: [Option<Ghost<'a>>; MOST_OTHERS],
}

impl<'a> Ghosts<'a> {
    pub(super) fn each(&mut self) -> impl Iterator<Item = &mut Ghost<'a>> {
        std::iter::once(&mut self.target).chain(self.others.iter_mut().flatten())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Ghost<'a> {
    pub(super) agent: &'a Agent,
    pub(super) body: Footprint,
    /// What harm to it is worth: 1 for the target, and 0 for something that is only in the way.
    pub(super) worth: f32,
    yaw_rate: f32,
    /// If it is coming for us, 1 for nose first and −1 for tail first.
    gear: Option<f32>,
}

impl<'a> Ghost<'a> {
    pub(super) fn new(me: &Agent, seen: &Neighbour<'a>, worth: f32) -> Self {
        let agent = seen.agent;
        let body = Footprint { at: me.at() + seen.offset, ..Footprint::of(agent) };
        let aims = |direction: Vec2| -direction.dot(seen.offset) > AIMED * seen.distance;
        let gear = match (aims(body.forward), aims(body.velocity.normalize_or_zero())) {
            _ if agent.speed() < STILL => None,
            (true, _) => Some(1.0),
            (false, true) => Some(body.velocity.dot(body.forward).signum()),
            (false, false) => None,
        };
        Self { agent, body, worth, yaw_rate: handling::yaw_rate(agent), gear }
    }

    pub(super) fn is_hunting(&self) -> bool {
        self.gear.is_some()
    }

    /// Moves on by `dt` seconds. If it is coming for us, it steers for where we then are.
    pub(super) fn advance(&mut self, us: Vec2, level: &Level, dt: f32) {
        if level.is_wall(self.body.at + self.body.velocity.normalize_or_zero() * self.body.half.x) {
            self.body.velocity = Vec2::ZERO;
        }
        self.yaw_rate *= 1.0 - (dt / STRAIGHTENING_TIME).min(1.0);
        match (self.agent.body.car(), self.gear) {
            (Some(car), Some(gear)) => self.hunt(us, car, gear, dt),
            _ if self.body.velocity.length() < STILL => return,
            _ => {}
        }
        let turn = math::direction(self.yaw_rate * dt);
        self.body.forward = turn.rotate(self.body.forward);
        self.body.velocity = turn.rotate(self.body.velocity);
        self.body.at += self.body.velocity * dt;
    }

    /// Speeds up towards us, and brakes once it has missed.
    fn hunt(&mut self, us: Vec2, car: &Car, gear: f32, dt: f32) {
        let course = self.body.forward * gear;
        let (speed, turn) =
            (self.body.velocity.dot(course), math::angle_between(course, us - self.body.at));
        let speed = match (speed < 0.0, turn.abs() < FRAC_PI_2) {
            (true, _) => speed + car.grip * dt,
            (false, true) => (speed + car.engine_accel * dt).min(car.max_speed),
            (false, false) => (speed - car.grip * dt).max(0.0),
        };
        let most =
            speed.max(0.0) * full_lock(car).min(curvature_for(HOMING_GRIP * car.grip, speed));
        self.yaw_rate = (turn / HOMING_TIME).clamp(-most, most);
        self.body.velocity = course * speed;
    }
}
