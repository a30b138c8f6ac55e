//! Whether the others excuse an agent that gets no nearer: they are moving on, they fill the
//! place, or they have caught it.

use super::moment::{self, Moment};
use std::f32::consts::TAU;
use tickscope_core::{Action, Agent, AgentId, Senses, Source, Tick, Vec2, math};
use tickscope_nav::no_wall_between;

/// However much the others move, no wait is excused for longer, in seconds.
pub(super) const LONGEST_QUEUE: f32 = 45.0;
/// Someone within so many widths may be whom it is waiting for.
const NEAR: f32 = 15.0;
/// How many of the nearest are looked at.
const MOST_NEIGHBOURS: usize = 48;
/// A body is moving if it is faster than so many widths a second, or than this share of its top speed.
const MOVING: (f32, f32) = (0.5, 0.25);
/// A free place is so many times as wide as the body, which then keeps its personal space.
const ELBOW_ROOM: f32 = 1.5;
/// A crowd is never quite round. A free place counts if it is so many times nearer to the goal...
const LOPSIDED: f32 = 3.0;
/// ...or, from behind a wall, at all nearer. Either way it must be nearer by so many widths.
const WORTH_IT: f32 = 1.5;
/// Places are tried on so many rings, at so many bearings.
const RINGS: usize = 16;
const BEARINGS: usize = 24;

pub(super) fn is_moving(agent: &Agent) -> bool {
    agent.speed() > (MOVING.0 * moment::width(agent)).min(MOVING.1 * agent.body.max_speed())
}

/// Where in the frame the agents are that someone within a width attacks, or uses an action on.
pub(super) fn attacked_at_close_quarters(tick: &Tick) -> impl Iterator<Item = usize> {
    let (frame, events) = (&tick.frame, tick.decisions.events.iter());
    let attacks =
        events.filter(|event| event.what == "attacked").filter_map(|event| match event.source {
            Source::Agent(id) => frame.agent(id).zip(event.other),
            _ => None,
        });
    let uses = tick.agents().filter_map(|(agent, intent)| match intent.action? {
        Action::Use { target, .. } => Some((agent, target?)),
        _ => None,
    });
    attacks.chain(uses).filter_map(|(attacker, id)| {
        let (index, victim) = frame.index_of(id).zip(frame.agent(id))?;
        let gap = frame.level.offset(attacker.at(), victim.at()).length()
            - attacker.contact_distance(victim);
        (attacker.id != id && attacker.body.is_solid() && gap <= moment::width(victim))
            .then_some(index)
    })
}

pub(super) fn others_move(now: &Moment<'_>, senses: &Senses<'_>) -> bool {
    let near = senses.nearest_solid(now.agent, NEAR * now.width, MOST_NEIGHBOURS);
    near.iter().any(|other| is_moving(other.agent))
}

/// Whether there is room at `end`, or beside the target that is there, or well nearer than `to_go`.
pub(super) fn has_room(
    now: &Moment<'_>,
    senses: &Senses<'_>,
    end: Vec2,
    target: Option<&Agent>,
    to_go: f32,
) -> bool {
    let (level, me) = (now.level(), now.agent);
    let is_free = |place: Vec2, radius: f32| {
        let probe = Agent::new(AgentId(u64::MAX), me.name.clone(), me.kind, me.body, place);
        let near = senses.nearest_solid(&probe, radius + senses.largest_solid_radius(), 8);
        let is_clear = near.iter().all(|other| {
            other.distance >= radius + other.agent.radius()
                || other.agent.id == me.id
                || target.is_some_and(|target| target.id == other.agent.id)
        });
        is_clear
            && no_wall_between(level, end, place)
            && (place == end || tickscope_nav::has_room(level, place, place, me.radius()))
    };
    let ring = |reach: f32| {
        (0..BEARINGS)
            .map(move |index| end + math::direction(TAU * index as f32 / BEARINGS as f32) * reach)
    };
    if let Some(target) = target {
        return ring(me.contact_distance(target)).any(|place| is_free(place, me.radius()));
    }
    let furthest = if no_wall_between(level, me.at(), end) { to_go / LOPSIDED } else { to_go }
        - WORTH_IT * now.width;
    let rings =
        (1..=RINGS).map(|index| index as f32 * now.width / 2.0).take_while(|&it| it < furthest);
    let is_bare = is_free(end, me.radius());
    is_bare || rings.flat_map(ring).any(|place| is_free(place, ELBOW_ROOM * me.radius()))
}
