//! The rule that makes a match of some discs and a ball.

mod kick_off;
mod kicks;
mod markings;

use crate::game::{Announcement, KickLimits, Phase, find_ball};
use crate::pitch::{End, Pitch};
use kicks::LastKick;
use tickscope_core::prelude::*;

/// A ball this many metres from the end wall is touching it.
const TOUCHING: f32 = 1e-3;

/// Carries out kicks, keeps the score and the clock, and lines the teams up after a goal.
///
/// The pitch is the level, which needs walls. A goal is the ball touching an end wall between the posts.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Referee {
    /// The team that defends x = 0.
    west: Label,
    /// The team that defends the other end.
    east: Label,
    /// From post to post, in metres.
    #[schemars(range(min = 0.5, max = 100.0))]
    goal_width: f32,
    /// The length of the match in seconds.
    #[schemars(range(min = 1.0, max = 86_400.0))]
    duration: f32,
    /// Seconds for which the ball lies in the goal.
    #[schemars(range(min = 0.0, max = 10.0))]
    goal_pause: f32,
    /// Seconds for which the teams stand before a kick-off.
    #[schemars(range(min = 0.0, max = 10.0))]
    kick_off_pause: f32,
    /// What any player can do to the ball.
    kick: KickLimits,
}

impl Default for Referee {
    fn default() -> Self {
        Self {
            west: Label::new("blue"),
            east: Label::new("red"),
            goal_width: 8.0,
            duration: 180.0,
            goal_pause: 1.0,
            kick_off_pause: 0.5,
            kick: KickLimits::default(),
        }
    }
}

/// The state of the match.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Scorebook {
    /// The stage that it is at.
    mode: Phase,
    /// The goals of the west team and of the east team.
    score: [u32; 2],
    /// The time at which a pause ends.
    resume_at: f64,
    /// The end at which the last goal went in.
    conceded: Option<End>,
    /// The last kick since the kick-off.
    last_kick: Option<LastKick>,
}

impl Rule for Referee {
    const NAME: &'static str = "soccer.referee";
    type State = Scorebook;

    fn judge(&self, book: &mut Scorebook, cx: &mut RuleCx<'_>) {
        let Some(pitch) = Pitch::of(&cx.after.level, self.goal_width) else {
            cx.trace.why("no match: the level needs walls round it");
            return;
        };
        markings::draw(&pitch, &mut cx.trace);
        match (find_ball(cx.after), book.mode) {
            (None, _) => _ = cx.trace.why("no match: there is no ball"),
            (Some(ball), Phase::Play) => self.watch_play(book, &pitch, ball, cx),
            (Some(ball), _) => self.wait(book, &pitch, ball, cx),
        }
        let clock = ("clock", cx.after.time as f32);
        if cx.trace.at_least(clock, ("duration", self.duration)) && book.mode != Phase::FullTime {
            book.mode = Phase::FullTime;
            cx.trace.why("full time").event("full time", None);
        }
    }

    fn announce(&self, book: &Scorebook, frame: &Frame, facts: &mut Facts) {
        let Some(pitch) = Pitch::of(&frame.level, self.goal_width) else { return };
        for end in End::BOTH {
            facts.set(&["score_", &self.team(end)].concat(), book.score[end as usize]);
        }
        facts.set("clock", frame.time.min(self.duration.into()) as i64);
        let last_kick = book.last_kick.map(|last| (frame.agent(last.player), last.tick));
        Announcement { phase: book.mode, west_team: self.west, pitch, kick: self.kick, last_kick }
            .write(facts);
    }

    fn check(&self) -> Result<(), String> {
        if self.west == self.east {
            return Err(format!("`{}` cannot defend both ends; name two teams", self.west));
        }
        Ok(())
    }
}

impl Referee {
    fn team(&self, end: End) -> Label {
        if end == End::West { self.west } else { self.east }
    }

    fn watch_play(&self, book: &mut Scorebook, pitch: &Pitch, ball: &Agent, cx: &mut RuleCx<'_>) {
        let Some((end, at)) = find_goal(pitch, ball, cx) else {
            cx.trace.why("play on");
            let kick = kicks::carry_out(&self.kick, book.last_kick, ball.id, cx);
            book.last_kick = kick.or(book.last_kick);
            return;
        };
        let tally = &mut book.score[end.other() as usize];
        *tally = tally.saturating_add(1);
        (book.mode, book.conceded) = (Phase::Goal, Some(end));
        book.resume_at = cx.after.time + f64::from(self.goal_pause);
        cx.commands.push(Command::Place { agent: ball.id, at, heading: ball.heading });

        let (scorers, [west, east]) = (self.team(end.other()), book.score);
        cx.trace.event("goal", book.last_kick.map(|last| last.player));
        cx.trace.why("goal").detail(format_args!("goal for {scorers}: {west} to {east}"));
    }

    fn wait(&self, book: &mut Scorebook, pitch: &Pitch, ball: &Agent, cx: &mut RuleCx<'_>) {
        let now = cx.after.time;
        match book.mode {
            // Only a `duration` raised during the run gets past this.
            Phase::FullTime if now >= self.duration.into() => _ = cx.trace.why("full time"),
            Phase::Goal if now < book.resume_at => _ = cx.trace.why("the ball is in the goal"),
            Phase::KickOff if now < book.resume_at => _ = cx.trace.why("waiting for the kick-off"),
            Phase::Goal | Phase::FullTime => {
                let taking = book.conceded.unwrap_or(End::West);
                for end in End::BOTH {
                    kick_off::line_up(pitch, end, self.team(end), end == taking, ball, cx);
                }
                (book.mode, book.last_kick) = (Phase::KickOff, None);
                book.resume_at = now + f64::from(self.kick_off_pause);
                cx.trace.why("waiting for the kick-off");
            }
            Phase::KickOff | Phase::Play => {
                book.mode = Phase::Play;
                cx.trace.why("play on").event("kick-off", None);
            }
        }
    }
}

/// The end at which the ball went in during this move, and where.
///
/// A fast ball is back on the pitch by the next frame, so this reads the contacts too.
fn find_goal(pitch: &Pitch, ball: &Agent, cx: &RuleCx<'_>) -> Option<(End, Vec2)> {
    let hits = cx.contacts.iter().filter(|hit| hit.agent == ball.id && hit.other.is_none());
    let rebounds = hits.map(|hit| (hit.point - hit.normal * ball.radius()).truncate());
    rebounds.chain([ball.at()]).find_map(|at| {
        let is_in = |end: &End| {
            let local = pitch.side(*end).local(at);
            local.x <= ball.radius() + TOUCHING && local.y.abs() < pitch.goal_width / 2.0
        };
        Some((End::BOTH.into_iter().find(is_in)?, at))
    })
}
