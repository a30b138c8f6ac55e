//! Whom to hit, and the way round the walls to them.

use super::ghost::{Ghost, Ghosts, MOST_OTHERS};
use tickscope_core::prelude::*;
use tickscope_core::{Car, Neighbour};
use tickscope_nav::{Berth, Planner, Search, has_room, in_sight};

/// Turning by one radian counts as driving this many car lengths.
const TURN_LENGTHS: f32 = 1.5;
/// The present target counts as this share of its distance, and one behind a wall as this many times.
const LOYALTY: f32 = 0.6;
const HIDDEN: f32 = 2.0;
/// Each agent within so many radii of a rival puts it this many car lengths further off, because
/// a car that joins a scrum gets pinned in it.
const SCRUM_RADII: f32 = 3.0;
const SCRUM_LENGTHS: f32 = 3.0;
/// A wreck counts as this many metres further off, so it is hit only when nothing else is left.
const WRECK: f32 = 1e5;
/// What harm is worth to a rival who is not the target.
const BYSTANDER_WORTH: f32 = 0.6;
/// It minds agents that are up to this many of its radii further off than the target.
const SURROUNDINGS: f32 = 10.0;
/// It keeps so many corners of its route.
const MOST_CORNERS: usize = 8;

fn is_rival(me: &Agent, other: &Agent) -> bool {
    other.id != me.id && other.body.car().is_some() && (me.team.is_none() || other.team != me.team)
}

fn is_wreck(agent: &Agent) -> bool {
    agent.body.max_speed() == 0.0
}

/// The rival that is quickest to reach.
pub(super) fn choose(present: Option<AgentId>, car: &Car, cx: &Cx<'_>) -> Option<AgentId> {
    let remoteness = |other: &Agent| {
        let offset = cx.offset_to(other.at());
        let turn = math::angle_between(cx.me.forward(), offset).abs();
        let loyalty = if present == Some(other.id) { LOYALTY } else { 1.0 };
        let hidden = if in_sight(cx.senses.level(), cx.me.at(), other.at()) { 1.0 } else { HIDDEN };
        let near = cx.senses.nearest_solid(other, SCRUM_RADII * other.radius(), usize::MAX);
        let scrum = near.iter().filter(|near| near.agent.id != cx.me.id).count() as f32;
        let wreck = if is_wreck(other) { WRECK } else { 0.0 };
        (offset.length() + turn * TURN_LENGTHS * car.length) * loyalty * hidden
            + wreck
            + scrum * SCRUM_LENGTHS * car.length
    };
    let rivals = cx.senses.agents.iter().filter(|other| is_rival(cx.me, other));
    let scored = rivals.map(|other| (other.id, remoteness(other)));
    scored.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
}

/// The target and the agents nearest to the car. With a `given` target, the rest are only in the way.
pub(super) fn ghosts<'a>(target: &Neighbour<'a>, given: bool, cx: &Cx<'a>) -> Ghosts<'a> {
    let reach = target.distance + SURROUNDINGS * cx.me.radius();
    let near = cx.senses.nearest_solid(cx.me, reach, MOST_OTHERS + 1);
    let mut others = near.iter().filter(|seen| seen.agent.id != target.agent.id).map(|seen| {
        let fair_game = !given && is_rival(cx.me, seen.agent) && !is_wreck(seen.agent);
        Ghost::new(cx.me, seen, if fair_game { BYSTANDER_WORTH } else { 0.0 })
    });
    Ghosts {
        target: Ghost::new(cx.me, target, 1.0),
        others: std::array::from_fn(|_| others.next()),
    }
}

/// The corners to go round on the way to `to`; none if there is a straight run.
/// `None` if the car cannot get there at all.
pub(super) fn route(level: &Level, from: Vec2, to: Vec2, car: &Car) -> Option<Vec<Vec2>> {
    let radius = car.width / 2.0;
    let short =
        from + (to - from).clamp_length_max((from.distance(to) - car.length / 2.0).max(0.0));
    if !level.has_inner_walls()
        || (tickscope_nav::no_wall_between(level, from, to) && has_room(level, from, short, radius))
    {
        return Some(Vec::new());
    }
    let berth = Berth::new(level, radius, car.length / 2.0);
    let plan = Planner::new(level, berth).plan(from, to, Search::Alone);
    let bends = plan.points.len().saturating_sub(2);
    let corners = plan.points.iter().skip(1).take(bends.min(MOST_CORNERS)).copied();
    (plan.end.distance(to) < car.length).then(|| corners.collect())
}
