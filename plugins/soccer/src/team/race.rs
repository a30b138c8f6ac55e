//! How soon a player can reach the ball.

use crate::game::Game;
use crate::roll::Roll;
use tickscope_core::prelude::*;

/// A runner aims to meet the ball this far from touching it, as a share of its reach.
const STAND_OFF: f32 = 0.3;
/// The time to get up to speed is searched in this many steps.
const RAMP_STEPS: u32 = 12;
/// Keeps the sums finite for a body that cannot move, or that turns at once.
const TINY: f32 = 1e-3;

/// A player and its limits, in a team's coordinates.
#[derive(Clone, Copy)]
pub(super) struct Runner<'a> {
    pub agent: &'a Agent,
    pub at: Vec2,
    pub velocity: Vec2,
    pub top_speed: f32,
    /// Seconds from rest to top speed.
    ramp: f32,
    /// The distance between centres at which it touches the ball,
    pub touch: f32,
    /// and at which it can kick it.
    pub reach: f32,
    /// Seconds until it may kick.
    pub ready: f32,
}

/// When and where a runner can first play the ball.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub time: f32,
    pub at: Vec2,
    /// False if the ball is in a goal by then.
    pub in_time: bool,
}

impl<'a> Runner<'a> {
    pub(super) fn new(game: &Game<'a>, agent: &'a Agent) -> Self {
        let (top_speed, touch) = (agent.body.max_speed(), agent.radius() + game.ball.radius());
        let ramp = agent.body.max_accel().map_or(0.0, |accel| top_speed / accel.max(TINY));
        Self {
            agent,
            at: game.at(agent),
            velocity: game.side.turn(agent.velocity()),
            top_speed: top_speed.max(TINY),
            ramp: ramp.max(TINY),
            touch,
            reach: touch + game.kick.reach,
            ready: game.cooldown_left(agent),
        }
    }

    /// The circle that it can be anywhere in after `time`. Its momentum carries the centre on.
    pub(super) fn range(&self, time: f32) -> (Vec2, f32) {
        let ramping = time.min(self.ramp);
        let drift = ramping - ramping * ramping / (2.0 * self.ramp);
        (self.at + self.velocity * drift, self.top_speed * (time - drift))
    }

    /// By how many metres it falls short of the ball at that moment; negative with some to spare.
    pub(super) fn shortfall(&self, ball: &Roll) -> f32 {
        let (centre, radius) = self.range(ball.time);
        let distance = centre.distance(ball.at);
        if ball.time < self.ready { distance - self.touch } else { distance - radius - self.reach }
    }

    /// Where it first meets a ball that follows `path`.
    pub(super) fn meet(&self, path: &[Roll]) -> Meeting {
        let can_play = |ball: &&Roll| ball.time >= self.ready && self.shortfall(ball) <= 0.0;
        if let Some(ball) = path.iter().find(can_play) {
            return Meeting { time: ball.time, at: ball.at, in_time: true };
        }
        let end = path[path.len() - 1];
        Meeting { time: self.time_to(end.at).max(end.time), at: end.at, in_time: end.net.is_none() }
    }

    /// Seconds until it could kick a ball that lay at `point`.
    pub(super) fn time_to(&self, point: Vec2) -> f32 {
        let (centre, radius) = self.range(self.ramp);
        let at_full_speed =
            self.ramp + (centre.distance(point) - radius - self.reach) / self.top_speed;
        // While it is still getting up to speed, the circle's centre moves, and there is no formula.
        let is_in_range = |&time: &f32| {
            let (centre, radius) = self.range(time);
            centre.distance(point) <= radius + self.reach
        };
        let early = (0..=RAMP_STEPS).map(|step| self.ramp * step as f32 / RAMP_STEPS as f32);
        let is_near = self.at.distance(point) <= self.top_speed * self.ramp + self.reach;
        early.take_while(|_| is_near).find(is_in_range).unwrap_or(at_full_speed).max(self.ready)
    }

    /// The velocity to ask for, to be beside `point` after `time` or as soon after as it can.
    pub(super) fn velocity_to(&self, point: Vec2, time: f32) -> Vec2 {
        let (centre, radius) = self.range(time);
        let (way, distance) = (point - centre).normalize_and_length();
        let to_go = distance - self.touch - (self.reach - self.touch) * STAND_OFF;
        way * self.top_speed * (to_go / radius.max(TINY)).clamp(0.0, 1.0)
    }
}
