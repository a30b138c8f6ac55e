//! Shares each tick's budget among the agents that wait for routes.

use super::Follow;
use super::request::{Cause, Query, Request, Sharing};
use tickscope_core::{Coordinated, Member, Rng, Senses, prelude::*};
use tickscope_nav::{Berth, Planner};

/// Those whose old routes will do for now get one part in so many of the budget.
const UNHURRIED: usize = 4;

struct Waiting<'a> {
    agent: &'a Agent,
    params: &'a Follow,
    berth: Berth,
    is_urgent: bool,
    request: &'a mut Request,
}

impl Coordinated for Follow {
    const EVERY_USE: bool = true;

    fn coordinate(members: &mut [Member<'_, Self>], senses: &Senses<'_>, _: &mut Rng) {
        let mut queue = Vec::new();
        for Member { agent, params, state, .. } in &mut *members {
            let is_lost = state.route.as_ref().is_none_or(|route| route.blocked.is_some());
            let Some(request) = &mut state.request else { continue };
            let level = senses.level().for_kind(agent.kind);
            let berth = params.berth(level, agent.radius());
            request.keep_up_with(level, berth);
            if request.answer.is_none() {
                request.waited += senses.dt;
                let is_urgent = is_lost
                    || !matches!(request.cause, Cause::Level | Cause::Opened | Cause::GoalMoved);
                queue.push(Waiting { agent, params, berth, is_urgent, request });
            }
        }
        // Those that can read a field come first, while it is still in the cache.
        queue.sort_by_key(|it| {
            (
                it.request.query.sharing == Sharing::Alone,
                !it.is_urgent,
                !it.request.waited.to_bits(),
            )
        });
        let owed = owed(&queue, senses.dt);
        let (mut spent, mut rest) = (repairs(&queue, senses), &mut queue[..]);
        for served in 0.. {
            let Some(first) = rest.split_off_first_mut() else { break };
            let budget =
                first.params.tiles_per_tick.div_ceil(if first.is_urgent { 1 } else { UNHURRIED });
            let work = if served < owed { usize::MAX } else { budget.saturating_sub(spent) };
            if work == 0 {
                break;
            }
            spent += first.serve(rest, work, senses);
        }
        // As they decide they cannot see each other's needs, so each must suppose that all the others search too.
        let count = members.len();
        members
            .iter_mut()
            .for_each(|it| it.state.share = it.params.tiles_per_tick.saturating_sub(spent) / count);
    }
}

/// The part of this tick's budget that goes on mending the tables, if a region has just changed.
/// Some is left, or a region that moved on every tick would stop all searches.
fn repairs(queue: &[Waiting<'_>], senses: &Senses<'_>) -> usize {
    let is_first = |it: &&Waiting<'_>| {
        it.request.waited <= senses.dt && matches!(it.request.cause, Cause::Shut | Cause::Opened)
    };
    queue.iter().find(is_first).map_or(0, |it| {
        let work = Planner::new(senses.level().for_kind(it.agent.kind), it.berth).work_to_repair();
        work.min(it.params.tiles_per_tick / 8 * 7)
    })
}

/// How many must get their routes on this tick for nobody to wait too long, if the rest go as quickly.
fn owed(queue: &[Waiting<'_>], dt: f32) -> usize {
    let ticks_left = |it: &Waiting<'_>| {
        ((it.params.longest_wait - it.request.waited) / dt).max(0.0) as usize + 1
    };
    (1..).zip(queue).map(|(place, it)| place / ticks_left(it)).max().unwrap_or(0)
}

impl Waiting<'_> {
    /// Searches for up to so much `work`, and returns how much it used. `others` are further back in the queue.
    fn serve(&mut self, others: &mut [Waiting<'_>], work: usize, senses: &Senses<'_>) -> usize {
        let planner = || Planner::new(senses.level().for_kind(self.agent.kind), self.berth);
        if self.request.work == 0
            && self.request.query.sharing == Sharing::Alone
            && others
                .iter()
                .filter(|other| self.is_joined_by(other))
                .nth(self.params.crowd - 2)
                .is_some()
            && planner().can_share()
        {
            self.request.query.sharing = Sharing::First;
        }
        let spent = self.request.search((&senses.level, self.agent.kind), self.berth, work);
        let Query { from, goal, sharing, .. } = self.request.query;
        if sharing == Sharing::First && self.request.answer.is_some() {
            let planner = planner();
            for other in others.iter_mut().filter(|other| self.is_joined_by(other)) {
                let query = &mut other.request.query;
                if planner.can_share_between([from, query.from]) {
                    (query.goal, query.sharing) = (goal, Sharing::Later);
                }
            }
        }
        spent
    }

    /// Whether the other could use a flow field to this one's goal. A target may have moved on a little.
    fn is_joined_by(&self, other: &Waiting<'_>) -> bool {
        let (own, its) = (&self.request.query, &other.request.query);
        let is_near = || {
            own.goal.distance(its.goal)
                <= other.params.replan_drift * its.from.distance(its.goal) / 2.0
        };
        (own.goal == its.goal || (own.quarry.is_some() && own.quarry == its.quarry && is_near()))
            && (its.sharing, other.request.work) == (Sharing::Alone, 0)
            && own.asked_for == its.asked_for
    }
}
