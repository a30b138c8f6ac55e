//! The race to the ball, which the rest of the coach's plan follows from.

use super::Tactics;
use crate::game::is_keeper;
use crate::roll::Roll;
use crate::team::race::{Meeting, Runner};
use crate::team::role::Role;
use crate::team::view::{View, best};
use tickscope_core::prelude::*;

const PATH: Pen = Pen::new("ball prediction", Meaning::Guide);
/// A lead of this many seconds is as good as any greater one.
const RUNAWAY: f32 = 10.0;
/// A chaser who is this many seconds late presses the opponent instead.
const BEATEN: f32 = 0.2;
/// A presser cuts in on the goal side by this share of its distance from the ball,
const CUT_IN: f32 = 0.4;
/// and by at most this many metres.
const MOST_CUT_IN: f32 = 5.0;

pub(super) struct Contest<'a> {
    /// Ours who goes for the ball.
    pub chaser: Option<(Runner<'a>, Meeting)>,
    /// Theirs who is first to it.
    pub rival: Option<(Runner<'a>, Meeting)>,
    /// By how many seconds ours is sooner.
    pub lead: f32,
    /// Where the ball will next be played.
    pub focus: Vec2,
}

impl<'a> Contest<'a> {
    pub(super) fn run(
        tactics: &Tactics,
        view: &View<'a>,
        chasing: Option<AgentId>,
        trace: &mut Trace,
    ) -> Self {
        let path = Vec::from_iter(view.ball.path());
        let rival = view.first_opponent(&path).map(|(&rival, meeting)| (rival, meeting));
        let their_time = rival.map_or(f32::MAX, |(_, meeting)| meeting.time);
        let entrants: Vec<_> = view
            .mates
            .iter()
            .map(|&mate| (mate, mate.meet(&path)))
            .filter(|(mate, meeting)| {
                let is_out = chasing == Some(mate.agent.id);
                !is_keeper(mate.agent) || keeper_may_go(tactics, view, meeting, their_time, is_out)
            })
            .collect();
        let score = |(mate, meeting): &(Runner<'_>, Meeting)| {
            let head_start = if chasing == Some(mate.agent.id) { tactics.swap_margin } else { 0.0 };
            head_start - meeting.time
        };
        let chaser = best(entrants.iter().copied(), score);
        let our_time = chaser.map_or(f32::MAX, |(_, meeting)| meeting.time);
        let lead = (their_time - our_time).clamp(-RUNAWAY, RUNAWAY);
        let winner = if lead > 0.0 { chaser } else { rival };
        let focus = winner.map_or(view.ball.at, |(_, meeting)| meeting.at);

        trace.value("lead", lead);
        trace.path(PATH, corners(&path, our_time.min(their_time)).map(|at| view.world(at)));
        for entrant @ (mate, meeting) in &entrants {
            let is_chosen = chaser.is_some_and(|(chaser, _)| chaser.agent.id == mate.agent.id);
            let (name, time) = (&mate.agent.name, meeting.time);
            trace.choice(format_args!("{name} chases: {time:.2} s"), score(entrant), is_chosen);
        }
        Self { chaser, rival, lead, focus }
    }

    /// The chaser's role and station.
    pub(super) fn order(
        &self,
        tactics: &Tactics,
        view: &View<'_>,
        intent: &mut Intent,
    ) -> (Role, Vec2) {
        let Some((chaser, meeting)) = self.chaser else { return (Role::Hold, self.focus) };
        let Some((rival, _)) =
            self.rival.filter(|_| self.lead < -BEATEN && !is_keeper(chaser.agent))
        else {
            intent.target = Some(view.game.ball.id);
            return (Role::Chase, meeting.at);
        };
        intent.target = Some(rival.agent.id);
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
    if view.mates.len() == 1 {
        // With nobody else to send, it must also go for an even ball.
        return meeting.in_time && meeting.time <= their_time + tactics.swap_margin;
    }
    let margin = if is_out { 0.0 } else { tactics.keeper_margin };
    meeting.in_time
        && meeting.at.length() <= tactics.keeper_range
        && meeting.time + margin < their_time
}

/// The ball's path up to `time`, without the points along its straight runs.
fn corners(path: &[Roll], time: f32) -> impl Iterator<Item = Vec2> {
    let path = &path[..path.partition_point(|ball| ball.time <= time)];
    let runs = path.chunk_by(|a, b| a.velocity.signum() == b.velocity.signum());
    runs.flat_map(|run| [run[0].at, run[run.len() - 1].at])
}
