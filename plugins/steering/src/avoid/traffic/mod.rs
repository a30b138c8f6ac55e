//! Untying jams among walls, which no amount of veering can.
//!
//! Agents in a jam leave their routes and step from spot to spot, taking turns. The one that has
//! waited longest chooses first. Whoever is in its way must choose next, and so on down the line:
//! this is priority inheritance with backtracking (PIBT; Okumura and others, 2019). A step is only
//! taken into room that is free or being left, so steps cannot wait on each other in a circle.

mod floor;
mod guide;
mod passage;
mod roll;
mod steps;
mod walker;
mod walking;

pub(super) use floor::is_in_passage;
pub(super) use walker::Walker;

use super::Avoid;
use super::errand::Errand;
use guide::Guide;
use std::sync::Arc;
use tickscope_core::{Member, Rng, prelude::*};
use tickscope_nav::Circle;
use walker::Doing;

/// How often turns are taken, in seconds.
pub(super) const ROUND: f32 = 0.05;
/// After so many seconds without getting nearer, an agent goes before anyone who has waited less.
const DESPERATE: f32 = 20.0;

/// What came of asking an agent to move.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Moved,
    /// Not yet, because of this agent.
    Later(AgentId),
    /// There is no room, because of this agent if any.
    Never(Option<AgentId>),
}

/// Where a member is in this round.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Open,
    /// It is asking others to clear its way to this place.
    Asking(Vec2),
    Done(Outcome),
}

/// One round of turns. Members are known by their index.
struct Round<'a, 'b> {
    members: &'a mut [Member<'b, Avoid>],
    senses: &'a Senses<'a>,
    rng: &'a mut Rng,
    /// Seconds since the last round.
    elapsed: f32,
    /// For each agent of the frame, its member if it has an errand.
    member_of: Vec<Option<usize>>,
    /// The bodies that stand still and take no part.
    fixtures: Vec<(AgentId, Circle)>,
    turns: Vec<Turn>,
    /// The walkers that are in a passage.
    inside: Vec<usize>,
    /// Those who found no room to make way for the step that is being tried.
    cornered: Vec<usize>,
    /// How many steps have been given.
    given: u32,
}

/// Finds who is in a jam, and gives each of them its next step.
pub(super) fn take_turns(
    members: &mut [Member<'_, Avoid>],
    senses: &Senses<'_>,
    elapsed: f32,
    rng: &mut Rng,
) {
    if !members.iter().any(|member| member.state.walker.is_some() || roll::is_stalled(member)) {
        return;
    }
    let mut round = Round::new(members, senses, elapsed, rng);
    let mut order = round.call_roll();
    round.inside = order.iter().copied().filter(|&who| round.walker(who).is_inside).collect();
    let rank = |who: usize| {
        let walker = round.walker(who);
        let is_desperate = walker.waited > DESPERATE;
        // Those in a passage go first, so that a file gets through before the other side has a turn.
        (walker.way_out.is_some(), is_desperate, walker.is_inside && !is_desperate, walker.waited)
    };
    order.sort_by(|&a, &b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
    for &who in &order {
        round.take_turn(who, 0);
    }
    for who in order {
        round.loosen(who);
        round.spread_or_leave(who);
    }
}

impl<'a, 'b> Round<'a, 'b> {
    fn new(
        members: &'a mut [Member<'b, Avoid>],
        senses: &'a Senses<'a>,
        elapsed: f32,
        rng: &'a mut Rng,
    ) -> Self {
        let mut member_of = vec![None; senses.agents.len()];
        for (who, member) in members.iter().enumerate().filter(|(_, it)| it.state.errand.is_some())
        {
            if let Some(index) = senses.index_of(member.agent.id) {
                member_of[index] = Some(who);
            }
        }
        let outsiders = senses.agents.iter().zip(&member_of).filter(|(_, who)| who.is_none());
        let fixtures = (outsiders.map(|(agent, _)| agent))
            .filter(|agent| agent.body.is_solid() && tickscope_nav::is_still(agent))
            .map(|agent| (agent.id, Circle { at: agent.at(), radius: agent.radius() }))
            .collect();
        let turns = vec![Turn::Open; members.len()];
        Self {
            members,
            senses,
            rng,
            elapsed,
            member_of,
            fixtures,
            turns,
            inside: Vec::new(),
            cornered: Vec::new(),
            given: 0,
        }
    }

    fn agent(&self, who: usize) -> &'b Agent {
        self.members[who].agent
    }

    /// The level as that member finds it.
    fn level(&self, who: usize) -> &'a Level {
        self.senses.level().for_kind(self.agent(who).kind)
    }

    fn member(&self, id: AgentId) -> Option<usize> {
        self.member_of[self.senses.index_of(id)?]
    }

    fn errand(&self, who: usize) -> Errand {
        self.members[who].state.errand.unwrap_or_default()
    }

    fn enlisted(&self, who: usize) -> Option<&Walker> {
        self.members[who].state.walker.as_deref()
    }

    fn walker(&self, who: usize) -> &Walker {
        self.enlisted(who).expect("only walkers take turns")
    }

    fn walker_mut(&mut self, who: usize) -> &mut Walker {
        self.members[who].state.walker.as_deref_mut().expect("only walkers take turns")
    }

    fn guide(&self, who: usize) -> Arc<Guide> {
        self.walker(who).guide.clone().expect("the roll call gives each walker a guide")
    }

    /// The place that others must keep clear of.
    fn claim(&self, who: usize) -> Vec2 {
        self.enlisted(who).and_then(|walker| walker.spot).unwrap_or(self.agent(who).at())
    }

    /// Whether two want the same place.
    fn are_rivals(&self, one: usize, other: usize) -> bool {
        let apart = self.agent(one).radius() + self.agent(other).radius();
        self.errand(one).is_shared_with(&self.errand(other), apart)
    }

    /// Whether `who` keeps clear of `other`. It does of its own target only if that takes turns too.
    fn minds(&self, who: usize, other: &Agent) -> bool {
        let takes_turns = || self.member(other.id).is_some_and(|it| self.enlisted(it).is_some());
        (self.errand(who).target != Some(other.id) || takes_turns())
            && !self.members[who].params.ignores.contains(&KindName(other.kind))
    }

    /// Ends a turn in which it does not step.
    fn stay(&mut self, who: usize, doing: Doing, outcome: Outcome) {
        self.turns[who] = Turn::Done(outcome);
        self.walker_mut(who).turn_to(doing);
    }
}
