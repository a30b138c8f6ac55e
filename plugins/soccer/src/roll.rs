//! Where the ball will go if nobody touches it: friction, rebounds and goals.

use crate::pitch::Pitch;
use tickscope_core::Ball;
use tickscope_core::prelude::*;

/// Samples of a path are at most this many metres apart, so that none skips a player's reach,
const STEP_LENGTH: f32 = 0.7;
/// and at most this many seconds.
const STEP_TIME: f32 = 0.1;
/// A ball with no friction would roll for ever, so a path ends after this many seconds.
const HORIZON: f32 = 6.0;

/// One of the two goals, as a team sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Net {
    Ours,
    Theirs,
}

/// The ball at one moment of its future, in a team's coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Roll {
    /// Seconds from now.
    pub time: f32,
    pub at: Vec2,
    pub velocity: Vec2,
    pub speed: f32,
    /// The goal that it has entered, where it stays.
    pub net: Option<Net>,
    pub body: Ball,
    pitch: Pitch,
}

impl Roll {
    pub(crate) fn new(pitch: Pitch, body: Ball, at: Vec2, velocity: Vec2) -> Self {
        Self { time: 0.0, at, velocity, speed: 0.0, net: None, body, pitch }.kicked(velocity)
    }

    /// The same ball, sent off now with another velocity.
    pub(crate) fn kicked(self, velocity: Vec2) -> Self {
        let velocity = velocity.clamp_length_max(self.body.max_speed);
        // A ball that was put partly in a wall leaves from its face.
        let at = if velocity == Vec2::ZERO {
            self.at
        } else {
            self.pitch.inside(self.at, self.body.radius)
        };
        Self { time: 0.0, at, velocity, speed: velocity.length(), net: None, ..self }
    }

    /// The ball so many seconds on.
    pub(crate) fn after(mut self, seconds: f32) -> Self {
        let steps = (seconds / STEP_TIME).ceil();
        for _ in 0..steps as u32 {
            self.advance(seconds / steps);
        }
        self
    }

    /// The ball from now until it stops or enters a goal.
    pub(crate) fn path(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&(mut ball)| {
            (ball.speed > 0.0 && ball.time < HORIZON).then(|| {
                ball.advance((STEP_LENGTH / ball.speed).min(STEP_TIME));
                ball
            })
        })
    }

    fn advance(&mut self, dt: f32) {
        self.time += dt;
        if self.speed == 0.0 {
            return;
        }
        let friction = self.body.friction;
        let rolling = if friction * dt < self.speed { dt } else { self.speed / friction };
        let (way, from) = (self.velocity / self.speed, self.at);
        self.at += way * (self.speed - friction * rolling / 2.0) * rolling;
        self.speed = (self.speed - friction * dt).max(0.0);
        self.velocity = way * self.speed;
        let inside = self.pitch.inside(self.at, self.body.radius);
        if inside != self.at {
            self.meet_wall(from, inside);
        }
    }

    /// `inside` is the nearest place to `self.at` that the walls allow.
    fn meet_wall(&mut self, from: Vec2, inside: Vec2) {
        let beyond = self.at - inside;
        if beyond.x != 0.0 {
            let on_line = from.lerp(self.at, (inside.x - from.x) / (self.at.x - from.x));
            if on_line.y.abs() < self.pitch.goal_width / 2.0 {
                self.net = Some(if beyond.x < 0.0 { Net::Ours } else { Net::Theirs });
                (self.at, self.velocity, self.speed) = (on_line, Vec2::ZERO, 0.0);
                return;
            }
        }
        let hit = beyond.cmpne(Vec2::ZERO);
        self.at = self.pitch.inside(inside - beyond * self.body.bounce, self.body.radius);
        self.velocity = Vec2::select(hit, -self.velocity * self.body.bounce, self.velocity);
        self.speed = self.velocity.length();
    }
}
