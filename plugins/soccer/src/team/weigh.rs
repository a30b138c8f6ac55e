//! Scores a kick by rolling the ball out and racing every player to it.
//!
//! A score is in goals: the chance that it works times what that is worth, less the chance that
//! it fails times what the opponents would gain.

use super::options::{Candidate, Play, receivers};
use super::race::Runner;
use super::view::{View, danger, worth};
use crate::game::{Game, is_keeper};
use crate::roll::{Net, Roll};
use tickscope_core::prelude::*;

/// The doubt in an opponent's shortfall, in metres: at first, and more for each second of the roll.
const DOUBT: f32 = 0.06;
const DOUBT_PER_SECOND: f32 = 0.2;
/// An opponent who has this many doubts to spare has the ball.
const CERTAIN: f32 = 3.0;
/// The logistic curve stands in for the normal one, whose deviation is this many of its steps.
const STEPS_PER_DEVIATION: f32 = 1.7;
/// A receiver must have this many metres to spare.
const TO_SPARE: f32 = 0.3;
/// A dribble is judged at least this many seconds ahead.
const DRIBBLE_AHEAD: f32 = 0.5;
/// A receiver with this many metres of room is free, and one with none keeps `CROWDED` of the worth.
const FREE: f32 = 4.0;
const CROWDED: f32 = 0.92;
/// The kicker's own body is in the way for this many seconds.
const FOLLOW_THROUGH: f32 = 0.15;
/// Within this many metres of a wall, that time is followed in so many steps.
const NEAR_A_WALL: f32 = 2.0;
const REBOUND_STEPS: u32 = 12;
/// A shorter pass than this, in metres, only draws two team-mates into a huddle.
pub(super) const SHORTEST_PASS: f32 = 4.0;
/// No kick may roll within this many metres of our own goal mouth.
const OWN_GOAL_MARGIN: f32 = 2.0;
/// A kick with this share of its speed up the pitch counts as forwards, however large the error.
const FORWARDS: f32 = 0.5;

/// A kick and what would come of it.
#[derive(Clone, Copy)]
pub(super) struct Weighed<'a> {
    pub kick: Candidate,
    pub score: f32,
    /// The chance that it does what it is meant to.
    pub chance: f32,
    /// Where it is next played, or goes in.
    pub end: Vec2,
    /// The opponent who comes nearest to cutting it out, and where.
    threat: Option<(&'a Agent, Vec2)>,
}

impl<'a> Weighed<'a> {
    pub(super) fn is_likely(&self) -> bool {
        self.chance >= 0.5
    }

    /// Who will probably cut it out, and where.
    pub(super) fn cut(&self) -> Option<(&'a Agent, Vec2)> {
        self.threat.filter(|_| !self.is_likely())
    }

    /// Where anyone will probably touch the ball next.
    pub(super) fn next_touch(&self) -> Vec2 {
        self.cut().map_or(self.end, |(_, at)| at)
    }
}

/// The pitch at the moment when a kick that is asked for now would leave the foot.
pub(super) struct Scales<'a> {
    pub view: View<'a>,
    pub me: Runner<'a>,
}

/// Why a kick is not to be thought of.
#[derive(Clone, Copy)]
pub(super) enum RuledOut {
    HitsOwnBody,
    ThreatensOwnGoal,
    MissesTheGoal,
    EndsInANet,
    /// It would roll only so many metres.
    TooShort(f32),
}

/// The nearest that any opponent has come to the ball.
struct Risk<'a> {
    /// Its shortfall in doubts.
    margin: f32,
    threat: Option<(&'a Agent, Vec2)>,
    /// The least shortfall at the latest moment, in metres.
    room: f32,
}

impl<'a> Scales<'a> {
    pub(super) fn new(game: Game<'a>, me: &'a Agent) -> Self {
        let (mut view, dt) = (View::new(game), game.frame.dt);
        let (was, kicker, mut me) = (view.ball.at, me.id, Runner::new(&game, me));
        view.ball = view.ball.after(dt);
        for runner in view.mates.iter_mut().chain(&mut view.opponents).chain([&mut me]) {
            runner.at += runner.velocity * dt;
            runner.ready = game.kick.wait(runner.agent.id == kicker, 1, dt);
        }
        // The ball cannot get inside the kicker in the meantime; it is stopped at the skin.
        if view.ball.at.distance(me.at) < me.touch {
            let skin = me.at + (was - me.at).normalize_or_zero() * me.touch;
            view.ball.at = game.pitch.inside(skin, game.ball.radius());
        }
        Self { view, me }
    }

    pub(super) fn weigh(&self, mut kick: Candidate) -> Result<Weighed<'a>, RuledOut> {
        let ball = self.view.ball.kicked(kick.velocity);
        if self.hits_own_body(kick.velocity) {
            return Err(RuledOut::HitsOwnBody);
        } else if self.threatens_own_goal(ball) {
            return Err(RuledOut::ThreatensOwnGoal);
        }
        let (end, risk) = self.race(kick.play, ball);
        let pitch = &self.view.game.pitch;
        let mut chance = logistic(risk.margin);
        let gain = match (kick.play, end.net) {
            (Play::Shoot, Some(Net::Theirs)) => {
                chance *= self.on_target(kick.velocity);
                1.0
            }
            (Play::Shoot, None) if risk.margin > -CERTAIN => return Err(RuledOut::MissesTheGoal),
            (_, Some(_)) => return Err(RuledOut::EndsInANet),
            (_, None) => {
                let freedom = (risk.room / FREE).clamp(0.0, 1.0);
                worth(pitch, end.at) * (CROWDED + (1.0 - CROWDED) * freedom)
            }
        };
        // A hard ball that a team-mate gets to first, perhaps off a wall, is a pass.
        if kick.play == Play::Clear
            && risk.margin > 0.0
            && let Some(mate) =
                receivers(&self.view, self.me.agent.id).find(|mate| mate.shortfall(&end) <= 0.0)
        {
            kick.play = Play::PassIntoSpace(mate.agent.id);
        }
        let length = end.at.distance(self.view.ball.at);
        if kick.play.receiver().is_some() && length < SHORTEST_PASS && risk.margin > 0.0 {
            return Err(RuledOut::TooShort(length));
        }
        let loss = danger(pitch, risk.threat.map_or(end.at, |(_, at)| at));
        let score = chance * gain - (1.0 - chance) * loss;
        Ok(Weighed { kick, score, chance, end: end.at, threat: risk.threat })
    }

    /// Rolls the ball until whoever it is meant for has it, or an opponent surely does.
    fn race(&self, play: Play, mut ball: Roll) -> (Roll, Risk<'a>) {
        let mut risk = Risk { margin: f32::INFINITY, threat: None, room: f32::INFINITY };
        let takers: Vec<&Runner<'_>> = match play {
            Play::Shoot => Vec::new(),
            Play::Dribble => vec![&self.me],
            Play::Clear => receivers(&self.view, self.me.agent.id).chain([&self.me]).collect(),
            Play::PassToFeet(id) | Play::PassIntoSpace(id) => Vec::from_iter(self.view.mate(id)),
        };
        let earliest = if play == Play::Dribble { DRIBBLE_AHEAD } else { 0.0 };
        for next in ball.path().skip(1) {
            ball = next;
            self.note_opponents(&ball, &mut risk);
            let has_it = |taker: &&Runner<'_>| taker.shortfall(&ball) <= -TO_SPARE;
            if risk.margin < -CERTAIN || (ball.time >= earliest && takers.iter().any(has_it)) {
                return (ball, risk);
            }
        }
        if let Some(fetched) = takers.iter().map(|taker| taker.time_to(ball.at)).reduce(f32::min) {
            ball.time = ball.time.max(fetched);
            self.note_opponents(&ball, &mut risk);
        }
        (ball, risk)
    }

    fn note_opponents(&self, ball: &Roll, risk: &mut Risk<'a>) {
        let stray =
            self.view.game.kick.error_deg.to_radians() * ball.at.distance(self.view.ball.at);
        let doubt = DOUBT + DOUBT_PER_SECOND * ball.time + stray / STEPS_PER_DEVIATION;
        risk.room = f32::INFINITY;
        for opponent in &self.view.opponents {
            let shortfall = opponent.shortfall(ball);
            risk.room = risk.room.min(shortfall);
            if shortfall / doubt < risk.margin {
                (risk.margin, risk.threat) = (shortfall / doubt, Some((opponent.agent, ball.at)));
            }
        }
    }

    /// The chance that the referee's error leaves a shot between the posts.
    fn on_target(&self, velocity: Vec2) -> f32 {
        let Game { pitch, kick, .. } = self.view.game;
        let step = (kick.error_deg.to_radians() / STEPS_PER_DEVIATION).max(f32::EPSILON);
        let to_goal = pitch.far_goal() - self.view.ball.at;
        let left_of = |post: Vec2| logistic(math::angle_between(to_goal + post, velocity) / step);
        (left_of(-pitch.post()) - left_of(pitch.post())).max(0.0)
    }

    /// Whether the ball would run into the kicker, straight away or off a wall.
    pub(super) fn hits_own_body(&self, velocity: Vec2) -> bool {
        let mut ball = self.view.ball.kicked(velocity);
        let pitch = &self.view.game.pitch;
        let is_near_a_wall = pitch.inside(ball.at, NEAR_A_WALL) != ball.at;
        let steps = if is_near_a_wall { REBOUND_STEPS } else { 1 };
        let offset = |ball: &Roll| ball.at - self.me.at - self.me.velocity * ball.time;
        (0..steps).any(|_| {
            let from = offset(&ball);
            ball = ball.after(FOLLOW_THROUGH / steps as f32);
            let nearest = math::nearest_on_segment(Vec2::ZERO, from, offset(&ball));
            nearest != from && nearest.length() < self.me.touch
        })
    }

    /// A keeper never kicks backwards at all, unless it is the whole team.
    fn threatens_own_goal(&self, ball: Roll) -> bool {
        let post = self.view.game.pitch.post();
        let from_mouth = |at: Vec2| math::nearest_on_segment(at, -post, post).distance(at);
        let margin = OWN_GOAL_MARGIN.min(from_mouth(ball.at));
        let stray = CERTAIN * self.view.game.kick.error_deg.to_radians();
        let may_go_back = ball.velocity.x < ball.speed * stray.min(FORWARDS);
        let too_near = |ball: Roll| ball.net == Some(Net::Ours) || from_mouth(ball.at) < margin;
        may_go_back && (self.is_in_goal() || ball.path().any(too_near))
    }

    /// Two team-mates who both swing at the ball would spoil each other's kick.
    pub(super) fn is_my_ball(&self) -> bool {
        let (game, me) = (&self.view.game, self.me.agent);
        let rank = |agent: &Agent| (agent.at().distance(game.ball.at()), agent.id);
        let mut mates = self.view.mates.iter().map(|mate| mate.agent);
        mates.all(|mate| rank(mate) >= rank(me) || game.cooldown_left(mate) > 0.0)
    }

    /// Whether the kicker is a keeper with a team in front of it.
    pub(super) fn is_in_goal(&self) -> bool {
        is_keeper(self.me.agent) && !self.view.is_one_a_side()
    }
}

/// Keeps the best way of making each play.
pub(super) fn best_of_each_play<'a>(
    options: impl Iterator<Item = Weighed<'a>>,
) -> Vec<Weighed<'a>> {
    let mut kept: Vec<Weighed<'a>> = Vec::new();
    for option in options {
        match kept.iter_mut().find(|other| other.kick.play == option.kick.play) {
            Some(other) if option.score > other.score => *other = option,
            Some(_) => {}
            None => kept.push(option),
        }
    }
    kept
}

fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + math::exp(-x))
}
