//! What the derby and the race both need from a rule: who takes part, and help for overturned cars.

use std::collections::BTreeMap;
use tickscope_core::prelude::*;

/// A car that is slower than this, in m/s, has come to rest.
const AT_REST: f32 = 1.0;
/// How many places it tries for a car, each a little further out along a spiral.
const PLACES: usize = 64;
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Whether a rule that is for `kinds` covers this agent. No kinds means every car.
pub(crate) fn takes_part(kinds: &[KindName], agent: &Agent) -> bool {
    agent.body.car().is_some() && (kinds.is_empty() || kinds.contains(&KindName(agent.kind)))
}

/// What a rule remembers of each car that takes part, by its id.
pub(crate) type Records<T> = BTreeMap<AgentId, T>;

/// Counts the `seconds` that a car has lain helpless, and after `limit` puts it back on its wheels.
pub(crate) fn right_if_overturned(
    agent: &Agent,
    seconds: &mut f32,
    limit: f32,
    cx: &mut RuleCx<'_>,
) {
    let helpless = agent
        .chassis
        .as_ref()
        .is_some_and(|chassis| chassis.wheels.iter().filter(|wheel| wheel.grounded).count() < 3);
    let lying = helpless && agent.vel.length() < AT_REST;
    *seconds = if lying { *seconds + cx.after.dt } else { 0.0 };
    if *seconds > limit {
        *seconds = 0.0;
        cx.trace.event("put back on its wheels", Some(agent.id));
        let at = free_place(agent, cx.after);
        cx.commands.push(Command::Place { agent: agent.id, at, heading: agent.heading });
    }
}

fn free_place(agent: &Agent, frame: &Frame) -> Vec2 {
    let is_free = |&place: &Vec2| {
        let clear_of = |other: &Agent| {
            other.id == agent.id || other.at().distance(place) > agent.radius() + other.radius()
        };
        let level = frame.level.for_kind(agent.kind);
        level.nearest_wall(place, agent.radius()).is_none()
            && tickscope_nav::no_wall_between(level, agent.at(), place)
            && frame.agents.iter().all(clear_of)
    };
    let spiral = (0..PLACES).map(|index| index as f32).map(|turn| {
        agent.at() + math::direction(turn * GOLDEN_ANGLE) * turn.sqrt() * agent.radius() / 2.0
    });
    spiral.into_iter().find(is_free).unwrap_or(agent.at())
}
