//! What the referee announces, and how a team reads it. Both sides learn the rules only here.

use crate::pitch::{End, Pitch, Side};
use crate::roll::Roll;
use tickscope_core::prelude::*;

const PHASE: &str = "phase";
const WEST_TEAM: &str = "west_team";
const GOAL_WIDTH: &str = "pitch_goal_width";
const KICK_SPEED: &str = "rule_kick_speed";
const KICK_REACH: &str = "rule_kick_reach";
const KICK_ERROR: &str = "rule_kick_error_deg";
const KICK_COOLDOWN: &str = "rule_kick_cooldown";
const LAST_KICKER: &str = "last_kicker";
const LAST_KICK_TICK: &str = "last_kick_tick";

/// The stage that a match is at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum Phase {
    /// The ball may be kicked.
    #[default]
    Play,
    /// The ball lies in a goal.
    Goal,
    /// The teams are lined up and wait for the whistle.
    KickOff,
    /// The match is over.
    FullTime,
}

/// What any player can do to the ball.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct KickLimits {
    /// The fastest kick, in m/s.
    #[schemars(range(min = 1.0, max = 200.0))]
    pub speed: f32,
    /// The widest gap between a body and a ball that it can kick, in metres.
    #[schemars(range(min = 0.05, max = 5.0))]
    pub reach: f32,
    /// The standard deviation of a kick's direction, in degrees.
    #[schemars(range(min = 0.0, max = 45.0))]
    pub error_deg: f32,
    /// Seconds from one player's kick to its next. Anyone else must wait half as long.
    #[schemars(range(min = 0.0, max = 5.0))]
    pub cooldown: f32,
}

impl Default for KickLimits {
    fn default() -> Self {
        Self { speed: 26.0, reach: 0.4, error_deg: 2.0, cooldown: 0.25 }
    }
}

/// The referee's word on one frame.
pub(crate) struct Announcement<'a> {
    pub phase: Phase,
    pub west_team: Label,
    pub pitch: Pitch,
    pub kick: KickLimits,
    /// The kicker, unless it has left, and the tick.
    pub last_kick: Option<(Option<&'a Agent>, u64)>,
}

impl Announcement<'_> {
    pub(crate) fn write(&self, facts: &mut Facts) {
        facts.set(PHASE, self.phase.name());
        facts.set(WEST_TEAM, self.west_team.as_str());
        let numbers = [
            ("pitch_length", self.pitch.length),
            ("pitch_width", self.pitch.width),
            (GOAL_WIDTH, self.pitch.goal_width),
            (KICK_SPEED, self.kick.speed),
            (KICK_REACH, self.kick.reach),
            (KICK_ERROR, self.kick.error_deg),
            (KICK_COOLDOWN, self.kick.cooldown),
        ];
        for (name, value) in numbers {
            // Turning an `f32` into a fact is slow, and these rarely change.
            if number(facts, name) != Some(value) {
                facts.set(name, value);
            }
        }
        facts.set(
            LAST_KICKER,
            self.last_kick.and_then(|(kicker, _)| kicker).map_or("", |it| &*it.name),
        );
        facts.set(LAST_KICK_TICK, self.last_kick.map_or(-1, |(_, tick)| tick as i64));
    }
}

impl Phase {
    fn name(self) -> &'static str {
        match self {
            Self::Play => "play",
            Self::Goal => "goal",
            Self::KickOff => "kick_off",
            Self::FullTime => "full_time",
        }
    }
}

/// A match in play, as one team sees it.
#[derive(Clone, Copy)]
pub(crate) struct Game<'a> {
    pub frame: &'a Frame,
    pub team: Label,
    pub pitch: Pitch,
    pub side: Side,
    pub kick: KickLimits,
    pub ball: &'a Agent,
    /// Who kicked last, and how many ticks ago.
    pub last_kick: Option<(&'a str, u64)>,
}

impl<'a> Game<'a> {
    /// The match, if `team` has one to play now. Otherwise it traces why not.
    pub(crate) fn read(frame: &'a Frame, team: Option<Label>, trace: &mut Trace) -> Option<Self> {
        let game = Self::try_read(frame, team);
        game.map_err(|why| _ = trace.why(why)).ok()
    }

    fn try_read(frame: &'a Frame, team: Option<Label>) -> Result<Self, &'static str> {
        const NO_REFEREE: &str = "no match: it needs the rule soccer.referee and a walled level";
        let facts = &frame.facts;
        let number = |name| number(facts, name).ok_or(NO_REFEREE);
        if facts.text(PHASE).ok_or(NO_REFEREE)? != Phase::Play.name() {
            return Err("play is stopped");
        }
        let team = team.ok_or("it is in no team")?;
        let pitch = Pitch::of(&frame.level, number(GOAL_WIDTH)?).ok_or(NO_REFEREE)?;
        let end = if facts.text(WEST_TEAM) == Some(&team) { End::West } else { End::East };
        let kick = KickLimits {
            speed: number(KICK_SPEED)?,
            reach: number(KICK_REACH)?,
            error_deg: number(KICK_ERROR)?,
            cooldown: number(KICK_COOLDOWN)?,
        };
        let ball = find_ball(frame).ok_or("there is no ball")?;
        let kicked_on = facts.number(LAST_KICK_TICK).filter(|&tick| tick >= 0.0);
        let ticks_ago = kicked_on.map(|tick| frame.tick.saturating_sub(tick as u64));
        let last_kick = facts.text(LAST_KICKER).zip(ticks_ago);
        Ok(Self { frame, team, pitch, side: pitch.side(end), kick, ball, last_kick })
    }

    /// The match, if `me` can kick the ball on this tick. Otherwise it traces why not.
    pub(crate) fn at_the_ball(frame: &'a Frame, me: &Agent, trace: &mut Trace) -> Option<Self> {
        // Most players on most ticks are far from the ball, so look at that first.
        if let (Some(ball), Some(reach)) = (find_ball(frame), number(&frame.facts, KICK_REACH)) {
            let offset = ball.at() - me.at();
            let next = offset + (ball.velocity() - me.velocity()) * frame.dt;
            let gap = offset.length().min(next.length()) - me.radius() - ball.radius();
            if !trace.at_most(("gap to the ball", gap), ("reach", reach)) {
                trace.why("the ball is out of reach");
                return None;
            }
        }
        let game = Self::read(frame, me.team, trace)?;
        let wait = game.cooldown_left(me);
        if wait > 0.0 {
            trace
                .why("the ball has just been kicked")
                .detail(format_args!("it can kick again in {wait:.2} s"));
            return None;
        }
        Some(game)
    }

    /// Seconds until this player may kick.
    pub(crate) fn cooldown_left(&self, player: &Agent) -> f32 {
        let wait = |(kicker, ticks)| self.kick.wait(kicker == &*player.name, ticks, self.frame.dt);
        self.last_kick.map_or(0.0, wait)
    }

    /// Where an agent is, in the team's coordinates.
    pub(crate) fn at(&self, agent: &Agent) -> Vec2 {
        self.side.local(agent.at())
    }

    /// The ball as it rolls now, in the team's coordinates.
    pub(crate) fn roll(&self) -> Roll {
        let body = self.ball.body.ball().copied().unwrap_or_default();
        Roll::new(self.pitch, body, self.at(self.ball), self.side.turn(self.ball.velocity()))
    }

    /// The players of both teams.
    pub(crate) fn players(&self) -> impl Iterator<Item = &'a Agent> + use<'a> {
        self.frame.agents.iter().filter(|agent| is_player(agent))
    }

    /// A kick with this velocity in the team's coordinates.
    pub(crate) fn action(&self, velocity: Vec2) -> Action {
        Action::Kick { ball: self.ball.id, velocity: self.side.turn(velocity) }
    }
}

impl KickLimits {
    /// Seconds that a player must still wait, `ticks` after a kick that was or was not its own.
    pub(crate) fn wait(&self, was_own: bool, ticks: u64, dt: f32) -> f32 {
        let own = (self.cooldown / dt).round();
        let whole = if was_own { own } else { (own / 2.0).ceil() };
        (whole - ticks as f32).max(0.0) * dt
    }
}

fn number(facts: &Facts, name: &str) -> Option<f32> {
    facts.number(name).map(|number| number as f32)
}

/// The match ball is the first agent with a ball's body.
pub(crate) fn find_ball(frame: &Frame) -> Option<&Agent> {
    frame.agents.iter().find(|agent| agent.body.ball().is_some())
}

pub(crate) fn is_player(agent: &Agent) -> bool {
    agent.team.is_some() && matches!(agent.body, Body::Disc(_))
}

/// A keeper is a player whose kind's name ends in "keeper".
pub(crate) fn is_keeper(agent: &Agent) -> bool {
    agent.kind.ends_with("keeper")
}
