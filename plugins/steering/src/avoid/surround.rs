//! Spreading round a target, so that those who come later can reach it too.
//!
//! The attackers keep their order round the target, and each moves as little as leaves room for all.

use super::Avoid;
use crate::moves::arrival;
use std::f32::consts::{PI, TAU};
use tickscope_core::{Member, prelude::*};
use tickscope_nav::{Circle, has_room, is_still, no_wall_between};

const PLACE: Pen = Pen::new("place round the target", Meaning::Target);
/// How often places are given out, in seconds.
pub(super) const ROUND: f32 = 0.1;
/// It is given a place when it has no more than this many of its radii to go.
const NEAR: f32 = 8.0;
/// A target faster than this share of the attacker's speed is chased, not surrounded.
const SLOW: f32 = 0.3;
/// The room that each takes on the ring, as a share of its width.
const ELBOW_ROOM: f32 = 1.05;
/// How many bearings are tried for room.
const BEARINGS: usize = 72;
/// How many radii of the ring are tried, beyond the smallest.
const WIDENINGS: u8 = 6;
/// How many of the nearest attackers are considered.
const MOST: usize = 64;
/// It aims at most this far round the ring at a time, in radians, so as not to cut through it.
const SIDESTEP: f32 = 0.5;
/// Within this share of its radius it is at its place.
const THERE: f32 = 0.02;

struct Attacker {
    member: usize,
    /// Its target, and whether it stops well short of it. Each such group has a ring of its own.
    group: (AgentId, bool),
    /// From the target.
    offset: Vec2,
    /// How far from the target's centre its mover would stop.
    stop: f32,
}

/// The bearings, in radians, between which centres may stand.
#[derive(Clone, Copy)]
struct Arc {
    from: f32,
    to: f32,
}

/// Gives a place to each member that is closing on a target together with others.
pub(super) fn assign(members: &mut [Member<'_, Avoid>], senses: &Senses<'_>) {
    let mut attackers = Vec::new();
    for (index, member) in members.iter_mut().enumerate() {
        member.state.place = None;
        attackers.extend(Attacker::of(index, member, senses));
    }
    let distance = |attacker: &Attacker| attacker.offset.length_squared();
    attackers.sort_by(|a, b| a.group.cmp(&b.group).then(distance(a).total_cmp(&distance(b))));
    for group in attackers.chunk_by(|a, b| a.group == b.group).filter(|group| group.len() > 1) {
        for (member, place) in places(&group[..group.len().min(MOST)], members, senses) {
            members[member].state.place = Some(place);
        }
    }
}

impl Attacker {
    fn of(index: usize, member: &Member<'_, Avoid>, senses: &Senses<'_>) -> Option<Self> {
        let (me, errand) = (member.agent, member.state.errand.as_ref()?);
        let target = senses.agent(errand.target.filter(|_| errand.to_go < NEAR * me.radius())?)?;
        let touching = me.contact_distance(target);
        let stop = senses.offset(target.at(), errand.via).length().max(touching);
        let is_open = target.speed() < SLOW * me.body.max_speed()
            && me.move_status != Some(MoveStatus::NoRoute)
            && no_wall_between(senses.level().for_kind(me.kind), me.at(), target.at());
        let group = (target.id, stop > touching + 2.0 * me.radius());
        let offset = senses.offset(target.at(), me.at());
        is_open.then_some(Self { member: index, group, offset, stop })
    }
}

/// The places on the smallest ring that holds the most of them, as offsets from the target.
fn places(
    group: &[Attacker],
    members: &[Member<'_, Avoid>],
    senses: &Senses<'_>,
) -> Vec<(usize, Vec2)> {
    let Some(target) = senses.agent(group[0].group.0) else { return Vec::new() };
    let of_group = || group.iter().map(|attacker| &members[attacker.member]);
    let radius = of_group().fold(0.0, |most, member| member.agent.radius().max(most));
    let spread = of_group().fold(1.2 * radius, |least, member| member.params.spread.min(least));
    let spread = if group[0].group.1 { 0.0 } else { spread };
    let smallest = group.iter().fold(0.0, |most, attacker| attacker.stop.max(most));

    let reach = smallest + spread + radius + senses.largest_solid_radius();
    let is_bystander =
        |agent: &Agent| is_still(agent) && of_group().all(|member| member.agent.id != agent.id);
    let near = senses.nearest_solid(target, reach, MOST);
    let bystanders: Vec<_> = (near.iter().filter(|other| is_bystander(other.agent)))
        .map(|other| Circle { at: other.offset, radius: other.agent.radius() })
        .collect();
    let has_room_at = |offset: Vec2| {
        let (level, place) = (senses.level(), target.at() + offset);
        !bystanders.iter().any(|body| body.covers(offset, radius))
            && has_room(level, place, place, radius)
            && no_wall_between(level, target.at(), place)
    };

    let mut best = Vec::new();
    for step in 0..=WIDENINGS {
        let ring = smallest + spread * f32::from(step) / f32::from(WIDENINGS);
        let width = 2.0 * math::asin((ELBOW_ROOM * radius / ring).min(1.0));
        let arcs = arcs(|bearing| has_room_at(math::direction(bearing) * ring), group, width);
        let bearings = share_out(group, &arcs, width);
        if bearings.len() > best.len() {
            best =
                bearings.into_iter().map(|(who, at)| (who, math::direction(at) * ring)).collect();
        }
        if best.len() == group.len() || spread == 0.0 {
            break;
        }
    }
    best
}

/// The stretches of a ring that have room.
fn arcs(has_room: impl Fn(f32) -> bool, group: &[Attacker], width: f32) -> Vec<Arc> {
    let bearing = |index: usize| TAU * index as f32 / BEARINGS as f32;
    let open: Vec<bool> = (0..BEARINGS).map(|index| has_room(bearing(index))).collect();
    let Some(shut) = open.iter().position(|open| !open) else {
        // A whole ring is cut where the attackers are furthest apart.
        let holds = (TAU / width) as usize;
        let mut all: Vec<_> =
            group.iter().take(holds).map(|it| math::angle_of(it.offset)).collect();
        all.sort_by(f32::total_cmp);
        all.push(all[0] + TAU);
        let widest = all.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        let cut = widest.map_or(0.0, |pair| f32::midpoint(pair[0], pair[1]));
        return vec![Arc { from: cut + width / 2.0, to: cut + TAU - width / 2.0 }];
    };
    let lap: Vec<usize> = (shut..shut + BEARINGS).collect();
    let runs = lap.split(|index| !open[index % BEARINGS]);
    runs.filter_map(|run| Some(Arc { from: bearing(*run.first()?), to: bearing(*run.last()?) }))
        .collect()
}

/// A bearing for each attacker, nearest first, for as long as its nearest arc has room.
fn share_out(group: &[Attacker], arcs: &[Arc], width: f32) -> Vec<(usize, f32)> {
    let mut taken = vec![Vec::new(); arcs.len()];
    for attacker in group {
        let on = |arc: &Arc| {
            let middle = f32::midpoint(arc.from, arc.to);
            middle + math::wrap_angle(math::angle_of(attacker.offset) - middle)
        };
        let off = |arc: &Arc| (on(arc).clamp(arc.from, arc.to.max(arc.from)) - on(arc)).abs();
        let nearest = arcs.iter().zip(&mut taken).min_by(|a, b| off(a.0).total_cmp(&off(b.0)));
        if let Some((arc, taken)) = nearest
            && off(arc) < PI / 2.0
            && taken.len() as f32 * width <= arc.to - arc.from
        {
            taken.push((attacker.member, on(arc)));
        }
    }
    arcs.iter().zip(&mut taken).for_each(|(arc, taken)| space_out(taken, *arc, width));
    taken.concat()
}

/// Moves bearings as little as puts them `width` apart within the arc.
fn space_out(bearings: &mut [(usize, f32)], arc: Arc, width: f32) {
    bearings.sort_by(|a, b| a.1.total_cmp(&b.1));
    // Less its rank in widths, no bearing may be below the one before. Those that are share a mean.
    let mut pools: Vec<(f32, usize)> = Vec::new();
    for (rank, (_, bearing)) in bearings.iter().enumerate() {
        let (mut sum, mut count) = (bearing - rank as f32 * width, 1);
        while let Some((more, others)) = pools.pop_if(|it| it.0 / it.1 as f32 > sum / count as f32)
        {
            (sum, count) = (sum + more, count + others);
        }
        pools.push((sum, count));
    }
    let last_start = arc.to - bearings.len().saturating_sub(1) as f32 * width;
    let starts =
        pools.iter().flat_map(|&(sum, count)| std::iter::repeat_n(sum / count as f32, count));
    for (rank, ((_, bearing), start)) in bearings.iter_mut().zip(starts).enumerate() {
        *bearing = start.min(last_start).max(arc.from) + rank as f32 * width;
    }
}

/// The velocity towards its place, if it can walk straight on towards that.
pub(super) fn close_in(
    place: Vec2,
    speed: f32,
    intent: &mut Intent,
    cx: &mut Cx<'_>,
) -> Option<Vec2> {
    let (me, target) = (cx.me, cx.target(intent).filter(|_| intent.goal.is_none())?);
    let turn = math::angle_between(-target.offset, place);
    let aim = target.offset + math::rotate(place, turn.clamp(-SIDESTEP, SIDESTEP) - turn);
    if tickscope_nav::sweep_circle(cx.senses.level(), me.at(), aim, me.radius()).is_some() {
        return None;
    }
    let (to_go, name) = ((target.offset + place).length(), &target.agent.name);
    cx.trace.circle(PLACE, me.at() + target.offset + place, me.radius());
    if to_go < me.radius() {
        (intent.purpose, intent.progress) = (Purpose::Wait, Some(MoveStatus::Arrived));
        cx.trace.why("at its place round the target");
        cx.trace.detail(format_args!("at its place round {name}, leaving room for the others"));
    } else {
        (intent.purpose, intent.progress) = (Purpose::Travel, Some(MoveStatus::OnItsWay { to_go }));
        cx.trace.why("spreading round the target");
        cx.trace.detail(format_args!("spreading round {name}; its place is {to_go:.1} m off"));
    }
    let aim = if to_go < THERE * me.radius() { Vec2::ZERO } else { aim };
    Some(arrival(aim, target.agent.velocity(), speed, cx))
}
