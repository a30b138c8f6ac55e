//! The match from one team's end, and what a place on the pitch is worth to it.

use super::race::{Meeting, Runner};
use crate::game::Game;
use crate::pitch::Pitch;
use crate::roll::Roll;
use tickscope_core::prelude::*;

/// The worth, in goals, of having the ball at all,
const POSSESSION: f32 = 0.03;
/// of having carried it the length of the pitch,
const PROGRESS: f32 = 0.2;
/// and of each radian of goal in sight,
const PER_RADIAN: f32 = 0.35;
/// up to this many radians.
const WIDE_OPEN: f32 = 1.2;

/// Both teams and the ball, in one team's coordinates.
pub(super) struct View<'a> {
    pub game: Game<'a>,
    pub mates: Vec<Runner<'a>>,
    pub opponents: Vec<Runner<'a>>,
    pub ball: Roll,
}

impl<'a> View<'a> {
    pub(super) fn new(game: Game<'a>) -> Self {
        let (mates, opponents) = game
            .players()
            .map(|agent| Runner::new(&game, agent))
            .partition(|runner| runner.agent.team == Some(game.team));
        Self { game, mates, opponents, ball: game.roll() }
    }

    /// Whether the team is one player who has a match to play, and so must do everything.
    pub(super) fn is_one_a_side(&self) -> bool {
        self.mates.len() == 1 && !self.opponents.is_empty()
    }

    pub(super) fn mate(&self, id: AgentId) -> Option<&Runner<'a>> {
        self.mates.iter().find(|mate| mate.agent.id == id)
    }

    /// The opponent who is first to a ball that follows `path`.
    pub(super) fn first_opponent(&self, path: &[Roll]) -> Option<(&Runner<'a>, Meeting)> {
        let meetings = self.opponents.iter().map(|opponent| (opponent, opponent.meet(path)));
        meetings.min_by(|a, b| a.1.time.total_cmp(&b.1.time))
    }

    /// A point of the team's, in the world.
    pub(super) fn world(&self, local: Vec2) -> Vec2 {
        self.game.side.world(local)
    }
}

/// Roughly the chance of scoring from having the ball at `point`.
pub(super) fn worth(pitch: &Pitch, point: Vec2) -> f32 {
    let to_goal = pitch.far_goal() - point;
    let in_sight = math::angle_between(to_goal - pitch.post(), to_goal + pitch.post()).abs();
    let progress = 1.0 - to_goal.length() / pitch.length;
    POSSESSION + PROGRESS * progress.max(0.0) + PER_RADIAN * in_sight.min(WIDE_OPEN)
}

/// The worth of `point` to the opponents.
pub(super) fn danger(pitch: &Pitch, point: Vec2) -> f32 {
    worth(pitch, pitch.far_goal() - point)
}

/// The item with the highest score; the first of equals.
pub(super) fn best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, item)| item)
}
