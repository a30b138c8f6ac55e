//! The race to the ball, which the rest of the coach's plan follows from.

use super::Tactics;
use crate::game::{Game, is_keeper};
use crate::roll::Roll;
use crate::team::race::{Meeting, Runner};
use crate::team::role::Role;
use crate::team::view::{View, best};
use tickscope_core::prelude::*;

const PATH: Pen = Pen::new("ball prediction", Meaning::Guide);
/// A lead of this many seconds is as good as any greater one.
const RUNAWAY: f32 = 10.0;
/// A chaser who is this many seconds late presses the opponent instead.
const BEATEN: f32 = 0.25;
/// A new chaser keeps the job for this many seconds, unless the ball is kicked.
const COMMITMENT: f32 = 0.3;
/// A ball is left alone if the opponents stand still this many seconds from it.
const LEFT_ALONE: f32 = 0.75;
/// Each second by which a keeper wins the race lets it come this many metres further.
const ROAM: f32 = 4.0;
/// A presser cuts in on the goal side by this share of its distance from the ball,
const CUT_IN: f32 = 0.4;
/// and by at most this many metres.
const MOST_CUT_IN: f32 = 5.0;

/// Who goes for the ball, and how.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub(super) struct Pursuit {
    /// Who.
    pub player: AgentId,
    /// The tick on which it was sent.
    since: u64,
    /// Whether it is beaten to the ball, and closes down the opponent instead.
    presses: bool,
}

pub(super) struct Contest<'a> {
    /// Ours who goes for the ball.
    pub chaser: Option<(Runner<'a>, Meeting)>,
    /// Theirs who is first to it.
    pub rival: Option<(Runner<'a>, Meeting)>,
    /// By how many seconds ours is sooner.
    pub lead: f32,
    /// Where the ball will next be played.
    pub focus: Vec2,
    presses: bool,
}

impl Pursuit {
    fn is_fresh(&self, game: &Game<'_>) -> bool {
        let age = game.frame.tick.saturating_sub(self.since);
        age as f32 * game.frame.dt < COMMITMENT && game.last_kick.is_none_or(|(_, ago)| ago > age)
    }
}

impl<'a> Contest<'a> {
    pub(super) fn run(
        tactics: &Tactics,
        view: &View<'a>,
        pursuit: &mut Option<Pursuit>,
        trace: &mut Trace,
    ) -> Self {
        let (now, chasing) = (view.game.frame.tick, pursuit.map(|it| it.player));
        let is_committed = pursuit.is_some_and(|it| it.is_fresh(&view.game));
        let path = Vec::from_iter(view.ball.path());
        let rival = view.first_opponent(&path).map(|(&rival, meeting)| (rival, meeting));
        let their_time = rival.map_or(f32::MAX, |(_, meeting)| meeting.time);
        let entrants: Vec<_> = view
            .mates
            .iter()
            .map(|&mate| (mate, mate.meet(&path)))
            .filter(|(mate, meeting)| {
                let is_out = chasing == Some(mate.agent.id);
                !is_keeper(mate.agent)
                    || (is_out && is_committed)
                    || keeper_may_go(tactics, view, meeting, their_time, is_out)
            })
            .collect();
        let score = |(mate, meeting): &(Runner<'_>, Meeting)| {
            let head_start = if chasing == Some(mate.agent.id) { tactics.swap_margin } else { 0.0 };
            head_start - meeting.time
        };
        let may_take_over =
            |(mate, _): &(Runner<'_>, _)| !is_committed || chasing == Some(mate.agent.id);
        let chaser = best(entrants.iter().copied().filter(may_take_over), score);
        let our_time = chaser.map_or(f32::MAX, |(_, meeting)| meeting.time);
        let lead = (their_time - our_time).clamp(-RUNAWAY, RUNAWAY);
        *pursuit = chaser.map(|(chaser, _)| {
            let old = pursuit.filter(|old| old.player == chaser.agent.id);
            let late = if old.is_some_and(|old| old.presses) { 0.0 } else { BEATEN };
            let presses = lead < -late && !is_keeper(chaser.agent);
            Pursuit { player: chaser.agent.id, since: old.map_or(now, |old| old.since), presses }
        });
        let winner = if lead > 0.0 { chaser } else { rival };
        let focus = winner.map_or(view.ball.at, |(_, meeting)| meeting.at);

        trace.value("lead", lead);
        trace.path(PATH, corners(&path, our_time.min(their_time)).map(|at| view.world(at)));
        for entrant @ (mate, meeting) in &entrants {
            let is_chosen = chaser.is_some_and(|(chaser, _)| chaser.agent.id == mate.agent.id);
            let (name, time) = (&mate.agent.name, meeting.time);
            trace.choice(format_args!("{name} chases: {time:.2} s"), score(entrant), is_chosen);
        }
        Self { chaser, rival, lead, focus, presses: pursuit.is_some_and(|it| it.presses) }
    }

    pub(super) fn is_chaser(&self, player: &Agent) -> bool {
        self.chaser.is_some_and(|(chaser, _)| chaser.agent.id == player.id)
    }

    /// The chaser's role and station.
    pub(super) fn order(
        &self,
        tactics: &Tactics,
        view: &View<'_>,
        intent: &mut Intent,
    ) -> (Role, Vec2) {
        let Some((chaser, meeting)) = self.chaser else { return (Role::Hold, self.focus) };
        intent.target = Some(view.game.ball.id);
        if !self.presses {
            return (Role::Chase, meeting.at);
        }
        let line = tactics.press_height * view.game.pitch.length;
        if self.focus.x > line {
            return (Role::Block, self.focus * (line / self.focus.x));
        }
        let cut_in = (CUT_IN * chaser.at.distance(self.focus)).min(MOST_CUT_IN);
        (Role::Press, self.focus.move_towards(Vec2::ZERO, cut_in))
    }
}

/// A keeper comes out only when it wins the race. Once out, it needs no margin to keep going.
fn keeper_may_go(
    tactics: &Tactics,
    view: &View<'_>,
    meeting: &Meeting,
    their_time: f32,
    is_out: bool,
) -> bool {
    if view.is_one_a_side() {
        // With nobody else to send, it must also go for an even ball, and for one that lies idle.
        let is_even = meeting.time <= their_time + tactics.swap_margin;
        let stands_off =
            |other: &Runner<'_>| other.velocity == Vec2::ZERO && their_time > LEFT_ALONE;
        let is_idle = view.ball.speed == 0.0 && (is_out || view.opponents.iter().all(stands_off));
        return meeting.in_time && (is_even || is_idle);
    }
    let margin = if is_out { 0.0 } else { tactics.keeper_margin };
    let spare = their_time - meeting.time - margin;
    let further = if view.opponents.is_empty() { 0.0 } else { spare * ROAM };
    meeting.in_time && spare > 0.0 && meeting.at.length() <= tactics.keeper_range + further
}

/// The ball's path up to `time`, without the points along its straight runs.
fn corners(path: &[Roll], time: f32) -> impl Iterator<Item = Vec2> {
    let path = &path[..path.partition_point(|ball| ball.time <= time)];
    let runs = path.chunk_by(|a, b| a.velocity.signum() == b.velocity.signum());
    runs.flat_map(|run| [run[0].at, run[run.len() - 1].at])
}
