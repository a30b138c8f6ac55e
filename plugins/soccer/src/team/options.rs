//! The kicks that are worth weighing.

use super::race::Runner;
use super::view::View;
use crate::game::is_keeper;
use std::f32::consts::TAU;
use std::fmt;
use tickscope_core::prelude::*;

/// Shots are aimed at these shares of the way from the middle of the goal to a post.
const SHOT_AIMS: [f32; 7] = [0.0, -0.45, 0.45, -0.7, 0.7, -0.88, 0.88];
/// A pass to feet arrives at these shares of the fastest kick.
const TO_FEET: [f32; 2] = [0.35, 0.65];
/// A pass into space arrives at this share of it,
const INTO_SPACE: f32 = 0.3;
/// as far from the receiver as it runs in these many seconds,
const LEADS: [f32; 2] = [0.9, 1.6];
/// at these angles in radians from its way to the goal.
const LEAD_ANGLES: [f32; 5] = [0.0, -0.7, 0.7, -1.5, 1.5];
/// A dribble pushes the ball at these shares of the player's top speed.
pub(super) const DRIBBLES: [f32; 2] = [0.75, 1.15];
/// Dribbles and clearances are tried in this many directions.
const COMPASS: usize = 16;

/// What a kick is meant to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Play {
    /// Score.
    Shoot,
    /// Reach this team-mate where it is.
    PassToFeet(AgentId),
    /// Reach this team-mate where it can run to.
    PassIntoSpace(AgentId),
    /// Keep the ball and move it on.
    Dribble,
    /// Get it away.
    Clear,
}

/// A kick, in the team's coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub play: Play,
    pub velocity: Vec2,
}

impl Play {
    pub(super) fn receiver(self) -> Option<AgentId> {
        match self {
            Self::PassToFeet(mate) | Self::PassIntoSpace(mate) => Some(mate),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Shoot => "shoot",
            Self::PassToFeet(_) => "pass to feet",
            Self::PassIntoSpace(_) => "pass into space",
            Self::Dribble => "dribble",
            Self::Clear => "clear",
        }
    }

    /// Such as "pass to feet for blue-2".
    pub(super) fn describe(self, frame: &Frame) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.receiver().and_then(|id| frame.agent(id)) {
            Some(mate) => write!(f, "{} for {}", self.name(), mate.name),
            None => f.write_str(self.name()),
        })
    }
}

pub(super) fn shots(view: &View<'_>) -> impl Iterator<Item = Candidate> {
    let (pitch, from, speed) = (view.game.pitch, view.ball.at, view.game.kick.speed);
    SHOT_AIMS.into_iter().map(move |aim| {
        let way = (pitch.far_goal() + pitch.post() * aim - from).normalize_or(Vec2::X);
        Candidate { play: Play::Shoot, velocity: way * speed }
    })
}

pub(super) fn passes_to_feet(view: &View<'_>, me: AgentId) -> impl Iterator<Item = Candidate> {
    receivers(view, me).flat_map(move |mate| {
        let (feet, _) = mate.range(LEADS[0]);
        TO_FEET.map(|pace| pass(view, Play::PassToFeet(mate.agent.id), feet, pace))
    })
}

pub(super) fn passes_into_space(view: &View<'_>, me: AgentId) -> impl Iterator<Item = Candidate> {
    receivers(view, me).flat_map(move |mate| {
        let to_goal = (view.game.pitch.far_goal() - mate.at).normalize_or(Vec2::X);
        let runs = LEADS.into_iter().flat_map(|lead| LEAD_ANGLES.map(|angle| (lead, angle)));
        runs.map(move |(lead, angle)| {
            let (centre, radius) = mate.range(lead);
            let space = centre + math::rotate(to_goal, angle) * radius;
            let space = view.game.pitch.inside(space, mate.reach);
            pass(view, Play::PassIntoSpace(mate.agent.id), space, INTO_SPACE)
        })
    })
}

/// Kicks in every direction at one speed.
pub(super) fn all_round(play: Play, speed: f32) -> impl Iterator<Item = Candidate> {
    let way = |step| math::direction(TAU * step as f32 / COMPASS as f32);
    (0..COMPASS).map(move |step| Candidate { play, velocity: way(step) * speed })
}

/// The team-mates who may be passed to. A pass to the keeper would be a kick at our own goal.
pub(super) fn receivers<'v, 'a>(
    view: &'v View<'a>,
    me: AgentId,
) -> impl Iterator<Item = &'v Runner<'a>> {
    view.mates.iter().filter(move |mate| mate.agent.id != me && !is_keeper(mate.agent))
}

/// The kick that reaches `to` at `pace`, a share of the fastest kick, or as near to it as can be.
fn pass(view: &View<'_>, play: Play, to: Vec2, pace: f32) -> Candidate {
    let (way, distance) = (to - view.ball.at).normalize_and_length();
    let (fastest, friction) = (view.game.kick.speed, view.ball.body.friction);
    let speed = (pace * fastest * pace * fastest + 2.0 * friction * distance).sqrt();
    Candidate { play, velocity: way * speed.min(fastest) }
}
