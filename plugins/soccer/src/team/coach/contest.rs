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
/// A ball is left alone if the opponents are this many seconds from it and not coming.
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
    player: AgentId,
    /// The tick on which it was sent.
    since: u64,
    /// Whether it is beaten to the ball, and closes down the opponent instead.
    presses: bool,
}

/// A player, and where it would meet the ball.
type Entrant<'a> = (Runner<'a>, Meeting);

pub(super) struct Contest<'a> {
    /// Ours who goes for the ball.
    pub chaser: Option<Entrant<'a>>,
    /// Theirs who is first to it.
    pub rival: Option<Entrant<'a>>,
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

    fn renewed(old: Option<Self>, chaser: &Agent, lead: f32, now: u64) -> Self {
        let old = old.filter(|old| old.player == chaser.id);
        let late = if old.is_some_and(|old| old.presses) { 0.0 } else { BEATEN };
        let presses = lead < -late && !is_keeper(chaser);
        Self { player: chaser.id, since: old.map_or(now, |old| old.since), presses }
    }
}

impl<'a> Contest<'a> {
    pub(super) fn run(
        tactics: &Tactics,
        view: &View<'a>,
        pursuit: &mut Option<Pursuit>,
        trace: &mut Trace,
    ) -> Self {
        let path = Vec::from_iter(view.ball.path());
        let time = |entrant: Option<Entrant<'_>>| entrant.map_or(f32::MAX, |it| it.1.time);
        let rival = view.first_opponent(&path).map(|(&rival, meeting)| (rival, meeting));
        let chaser = choose_chaser(tactics, view, &path, time(rival), *pursuit, trace);
        let lead = (time(rival) - time(chaser)).clamp(-RUNAWAY, RUNAWAY);
        let winner = if lead > 0.0 { chaser } else { rival };
        let focus = winner.map_or(view.ball.at, |(_, meeting)| meeting.at);
        trace.value("lead", lead);
        trace.path(PATH, corners(&path, time(winner)).map(|at| view.world(at)));

        let now = view.game.frame.tick;
        *pursuit = chaser.map(|(chaser, _)| Pursuit::renewed(*pursuit, chaser.agent, lead, now));
        let presses = pursuit.is_some_and(|it| it.presses);
        let line = ("pressing line", tactics.press_height * view.game.pitch.length);
        let stands_off = presses && trace.above(("ball x", focus.x), line);
        Self { chaser: chaser.filter(|_| !stands_off), rival, lead, focus, presses }
    }

    pub(super) fn is_chaser(&self, player: &Agent) -> bool {
        self.chaser.is_some_and(|(chaser, _)| chaser.agent.id == player.id)
    }

    /// The role and station of this player, if it is the chaser.
    pub(super) fn order(&self, player: &Agent) -> Option<(Role, Vec2)> {
        let (chaser, meeting) = self.chaser.filter(|_| self.is_chaser(player))?;
        if !self.presses {
            return Some((Role::Chase, meeting.at));
        }
        let cut_in = (CUT_IN * chaser.at.distance(self.focus)).min(MOST_CUT_IN);
        Some((Role::Press, self.focus.move_towards(Vec2::ZERO, cut_in)))
    }
}

/// The soonest to the ball, with a head start for whoever is already on its way.
fn choose_chaser<'a>(
    tactics: &Tactics,
    view: &View<'a>,
    path: &[Roll],
    their_time: f32,
    pursuit: Option<Pursuit>,
    trace: &mut Trace,
) -> Option<Entrant<'a>> {
    let is_on_its_way = |mate: &Runner<'_>| pursuit.is_some_and(|it| it.player == mate.agent.id);
    let is_committed = pursuit.is_some_and(|it| it.is_fresh(&view.game));
    let may_go = |(mate, meeting): &Entrant<'_>| {
        let is_out = is_on_its_way(mate);
        !is_keeper(mate.agent)
            || (is_out && is_committed)
            || keeper_may_go(tactics, view, meeting, their_time, is_out)
    };
    let score = |(mate, meeting): &Entrant<'_>| {
        f32::from(is_on_its_way(mate)) * tactics.swap_margin - meeting.time
    };
    let entrants = Vec::from_iter(view.mates.iter().map(|&it| (it, it.meet(path))).filter(may_go));
    let eligible = entrants.iter().filter(|(mate, _)| !is_committed || is_on_its_way(mate));
    let chaser = best(eligible.copied(), score);
    for entrant @ (mate, meeting) in &entrants {
        let is_chosen = chaser.is_some_and(|(chaser, _)| chaser.agent.id == mate.agent.id);
        let (name, time) = (&mate.agent.name, meeting.time);
        trace.choice(
            format_args!("{name} chases ({time:.2} s to the ball)"),
            score(entrant),
            is_chosen,
        );
    }
    chaser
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
        let stays_away = |other: &Runner<'_>| other.velocity.dot(meeting.at - other.at) <= 0.0;
        let is_idle = (is_out && view.ball.speed == 0.0)
            || (their_time > LEFT_ALONE && view.opponents.iter().all(stays_away));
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
