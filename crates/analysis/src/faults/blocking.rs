//! `stuck` and `deadlock`: sorts out the stalled agents by who is in whose way.

use super::moment::{self, Moment, Stamp};
use super::stall::Stalled;
use super::{FaultKind, Log, Tracker, company};
use std::collections::BTreeSet;
use tickscope_core::{Agent, Intent, Motion, MoveStatus, Neighbour, Senses, Tick, Vec2, math};

/// Behind another agent it is given so many seconds, since crowds clear.
const CROWD_PATIENCE: f32 = 5.0;
/// Once its way is clear it is given so many seconds to get going.
const GETTING_AWAY: f32 = 2.0;
/// A blocker's body is at most so many widths from the agent's.
const GAP: f32 = 2.0;
/// The cosine of the angle within which a blocker lies ahead: 70°.
const AHEAD: f32 = 0.34;
/// Bodies that overlap by more than this share pass through each other, and so do not block.
const OVERLAP: f32 = 0.5;
/// An agent within so many of its widths of a place has taken it.
const TAKEN: f32 = 1.1;
const MOST_NEIGHBOURS: usize = 8;
const LONGEST_QUEUE: usize = 64;

/// Where the line of agents ahead of a stalled one leads.
enum Line {
    /// Nobody is in its way.
    Empty,
    /// Back to itself.
    Ring,
    /// To somebody who stands where it wants to be, so it is as near as it can get.
    Taken,
    /// To somebody who is in the way for some other reason.
    Blocked,
}

pub(super) fn survey(tick: &Tick, senses: &Senses<'_>, trackers: &mut [Tracker], log: &mut Log) {
    let moments = || {
        let agents = tick.agents().enumerate();
        agents.map(|(index, agent)| Moment::new(tick, index, agent, None, 0.0))
    };
    let stalls: Vec<_> = trackers.iter().map(|it| it.stall.stalled().copied()).collect();
    let mut blockers: Vec<_> =
        moments().zip(&stalls).map(|(now, it)| it.and_then(|_| blocker(senses, &now))).collect();
    // One of a deadlocked pair may shuffle enough not to count as stalled just now.
    let in_the_way: BTreeSet<_> = blockers.iter().flatten().copied().collect();
    for (index, now) in moments().enumerate().filter(|(index, _)| in_the_way.contains(index)) {
        if stalls[index].is_none() && trackers[index].stall.is_trying() {
            blockers[index] = blocker(senses, &now);
        }
    }

    for (index, now) in moments().enumerate() {
        let Some(stalled) = stalls[index] else { continue };
        let stall = &mut trackers[index].stall;
        if blockers[index].is_some() {
            stall.blocked = Some(now.stamp);
        } else if stall.blocked.is_some_and(|then| now.stamp.since(then) < GETTING_AWAY) {
            continue;
        }
        if stalled.has_waited && now.stamp.since(stalled.since) < company::LONGEST_QUEUE {
            if company::others_move(&now, senses) {
                stall.queue_moved = Some(now.stamp);
            }
            if stall.queue_moved.is_some_and(|then| now.stamp.since(then) < GETTING_AWAY) {
                continue;
            }
        }
        if blockers[index].is_some() && is_in_crowd_at_goal(&now, senses) {
            continue;
        }
        let ahead = blockers[index].map(|ahead| (&tick.frame.agents[ahead], stalls[ahead]));
        let verdict =
            judge(&now, &stalled, line(&now, index, &blockers), ahead.and_then(|it| it.1));
        // A deadlock stands until the stall ends, however the bodies shuffle.
        if let Some((kind, since)) = verdict
            && stall.verdict.is_none_or(|known| known.0 != FaultKind::Deadlock)
        {
            stall.verdict = verdict;
            now.report(log, kind, since, || evidence(&now, &stalled, kind, ahead.map(|it| it.0)));
        }
    }
}

/// Whether others fill its goal, or the nearest place to a goal that it cannot reach.
fn is_in_crowd_at_goal(now: &Moment<'_>, senses: &Senses<'_>) -> bool {
    now.intent.goal.zip(now.way).is_some_and(|(goal, way)| {
        let shares_goal = |other: &Neighbour<'_>| other.agent.goal == Some(goal);
        senses.nearest_solid(now.agent, GAP * now.width, MOST_NEIGHBOURS).iter().any(shares_goal)
            && (now.agent.move_status == Some(MoveStatus::NoRoute)
                || !company::has_room(now, senses, goal, None, way.length()))
    })
}

fn judge(
    now: &Moment<'_>,
    stalled: &Stalled,
    line: Line,
    ahead: Option<Stalled>,
) -> Option<(FaultKind, Stamp)> {
    let has_no_route = now.agent.move_status == Some(MoveStatus::NoRoute);
    let (kind, since, patience) = match (line, ahead) {
        (Line::Taken, _) => return None,
        // It has stopped for want of a route, and would not go on if the other left.
        (Line::Ring, _) if stalled.yields && has_no_route && now.intent.motion == Motion::Hold => {
            return None;
        }
        (Line::Ring, ahead) => {
            let ahead = ahead.unwrap_or(*stalled);
            let since = std::cmp::max_by_key(stalled.since, ahead.since, |since| since.tick);
            (FaultKind::Deadlock, since, CROWD_PATIENCE)
        }
        _ if stalled.yields => return None,
        (Line::Empty, _) => (FaultKind::Stuck, stalled.since, 0.0),
        _ => (FaultKind::Stuck, stalled.since, CROWD_PATIENCE),
    };
    (now.stamp.since(since) >= patience).then_some((kind, since))
}

/// Where in the frame the nearest agent is that stands in this one's way.
fn blocker(senses: &Senses<'_>, now: &Moment<'_>) -> Option<usize> {
    blocker_towards(senses, now, now.way.unwrap_or_default())
}

/// The same, for one that wants to be `way` off.
pub(super) fn blocker_towards(senses: &Senses<'_>, now: &Moment<'_>, way: Vec2) -> Option<usize> {
    let me = now.agent;
    let reach = me.radius() + GAP * now.width;
    let courses = courses(me, now.intent, way);
    // A walker may stop a step short of its target, but a car means to hit it.
    let quarry = now.intent.target.filter(|_| me.body.car().is_some() && now.intent.goal.is_none());
    let blocks = |other: &Neighbour<'_>| {
        Some(other.agent.id) != quarry
            && other.distance <= reach + other.agent.radius()
            && other.distance > OVERLAP * (now.width + moment::width(other.agent)) / 2.0
            && courses.iter().any(|course| course.dot(other.offset) > AHEAD * other.distance)
            && !senses.level().is_wall(me.at() + other.offset / 2.0)
    };
    let near = senses.nearest_solid(me, reach + senses.largest_solid_radius(), MOST_NEIGHBOURS);
    senses.index_of(near.into_iter().find(blocks)?.agent.id)
}

/// The way that it pushes, or else last moved, and the way to where it wants to be.
fn courses(me: &Agent, intent: &Intent, way: Vec2) -> [Vec2; 2] {
    let pushes = intent.motion.velocity().and_then(Vec2::try_normalize);
    [pushes.unwrap_or_else(|| math::direction(me.course())), way.normalize_or_zero()]
}

fn line(now: &Moment<'_>, index: usize, blockers: &[Option<usize>]) -> Line {
    let target = now.target.filter(|_| now.intent.goal.is_none());
    let has_taken_its_place = |other: &Agent| {
        let reach = TAKEN * moment::width(other) + target.map_or(0.0, Agent::radius);
        let distance = |way| now.frame.level.offset(other.at(), now.agent.at() + way).length();
        now.way.is_some_and(|way| distance(way) <= reach)
    };
    let mut found = Line::Empty;
    for ahead in std::iter::successors(blockers[index], |&at| blockers[at]).take(LONGEST_QUEUE) {
        if ahead == index {
            return Line::Ring;
        }
        if has_taken_its_place(&now.frame.agents[ahead]) {
            return Line::Taken;
        }
        found = Line::Blocked;
    }
    found
}

fn evidence(now: &Moment<'_>, stalled: &Stalled, kind: FaultKind, ahead: Option<&Agent>) -> String {
    let Stalled { gained, asked_speed, since, .. } = *stalled;
    let (seconds, at) = (now.stamp.since(since), now.agent.at());
    let mut text = format!("gained {gained:.2} m in {seconds:.1} s at ({:.1}, {:.1})", at.x, at.y);
    if now.agent.body.car().is_none() {
        text += &format!(", asking for {asked_speed:.1} m/s");
    } else if let Motion::Drive(pedals) = now.intent.motion {
        text += &format!(", with throttle {:.1}", pedals.throttle);
    }
    if let Some(way) = now.way {
        text += &format!("; {} is {:.1} m off", now.destination(), way.length());
    }
    match (ahead, kind) {
        (Some(other), FaultKind::Deadlock) => format!("deadlocked with {}: {text}", other.name),
        (Some(other), _) => format!("{text}; {} is in the way", other.name),
        (None, _) => text,
    }
}
