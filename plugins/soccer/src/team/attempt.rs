//! What a player remembers of its kicks.

use super::options::{Candidate, Play};
use crate::game::Game;
use tickscope_core::prelude::*;

/// A ball that stays within this many metres is going nowhere.
const NOWHERE: f32 = 2.5;
/// A spell on the ball ends after this many seconds without it.
const SPELL_GAP: f64 = 1.5;
/// A player who makes room backs off for this many seconds,
const BACK_OFF: f64 = 0.25;
/// at up to this many radians from straight back, so that it returns from a new side.
const ASKEW: f32 = 0.8;

/// What a player remembers of its kicks.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Attempt {
    /// What it asked the referee for on the last tick.
    asked: Option<Play>,
    /// Its latest spell on the ball.
    spell: Option<Possession>,
    /// Its latest step back from a boxed-in ball.
    retreat: Option<Retreat>,
}

/// A run of touches in one small place.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
struct Possession {
    /// Where the ball was at the first.
    #[schemars(with = "[f32; 2]")]
    at: Vec2,
    /// The time of the first.
    since: f64,
    /// The time of the latest.
    latest: f64,
}

/// A step back that opens a way out for the ball.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
struct Retreat {
    /// Its direction.
    #[schemars(with = "[f32; 2]")]
    way: Vec2,
    /// The time at which it ends.
    until: f64,
}

impl Attempt {
    pub(super) fn make(&mut self, kick: Candidate, game: &Game<'_>, intent: &mut Intent) {
        self.asked = Some(kick.play);
        intent.action = Some(game.action(kick.velocity));
    }

    /// Makes an event of the last tick's kick, if the referee let it happen.
    pub(super) fn report(&mut self, cx: &mut Cx<'_>) {
        let Some(play) = self.asked.take() else { return };
        let game = Game::read(cx.senses, cx.me.team, &mut Trace::off());
        if game.and_then(|game| game.last_kick) != Some((&cx.me.name, 1)) {
            return;
        }
        match play {
            Play::Shoot => cx.trace.event("shot", None),
            Play::PassToFeet(to) | Play::PassIntoSpace(to) => cx.trace.event("pass", Some(to)),
            Play::Clear => cx.trace.event("clearance", None),
            Play::Dribble => {}
        }
    }

    /// Notes that the ball is in reach, and returns how many seconds it has gone nowhere.
    pub(super) fn prolong_spell(&mut self, game: &Game<'_>) -> f32 {
        let (at, now) = (game.ball.at(), game.frame.time);
        let goes_on =
            |spell: &Possession| spell.at.distance(at) < NOWHERE && now < spell.latest + SPELL_GAP;
        let spell =
            self.spell.filter(goes_on).unwrap_or(Possession { at, since: now, latest: now });
        self.spell = Some(Possession { latest: now, ..spell });
        (now - spell.since) as f32
    }

    pub(super) fn start_retreat(&mut self, ball: Vec2, cx: &mut Cx<'_>) {
        let back = (cx.me.at() - ball).normalize_or_zero();
        let way = math::rotate(back, cx.rng.range(-ASKEW, ASKEW));
        self.retreat = Some(Retreat { way, until: cx.senses.time + BACK_OFF });
    }

    /// The way to back off, while a retreat lasts.
    pub(super) fn retreat(&self, now: f64) -> Option<Vec2> {
        self.retreat.filter(|retreat| now < retreat.until).map(|retreat| retreat.way)
    }
}
