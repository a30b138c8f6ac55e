//! The few bodies that are much faster than the rest, such as bullets. They take short hops by
//! themselves, so that the solver need not take them for everyone.

use crate::mover::Mover;
use crate::touch::Touch;
use crate::{FEW, MOST_HOPS, walls};
use tickscope_core::{Level, Vec2};

/// A body is fast if it needs more hops than this, and more than twice as many as most.
const FEWEST_HOPS: f32 = 4.0;
/// In a small scene the solver takes up to so many for everyone, which is quick and more exact.
const MOST_HOPS_FOR_FEW: f32 = 32.0;

/// The most hops that the solver is to take. There is no limit unless some bodies need more.
pub(crate) fn limit(movers: &[Mover], dt: f32) -> Option<f32> {
    let least = if movers.len() > FEW { FEWEST_HOPS } else { MOST_HOPS_FOR_FEW };
    if movers.iter().all(|mover| mover.hops(dt) <= least) {
        return None;
    }
    let mut hops = Vec::from_iter(movers.iter().map(|mover| mover.hops(dt)));
    let (_, &mut usual, faster) = hops.select_nth_unstable_by(movers.len() / 2, f32::total_cmp);
    Some(least.max(2.0 * usual)).filter(|&limit| faster.iter().any(|&hops| hops > limit))
}

/// Moves the fast bodies on by a tick. The others are taken to go straight meanwhile, and are left
/// where they began, with the pushes that they got.
pub(crate) fn advance(
    movers: &mut [Mover],
    is_fast: &[bool],
    level: &Level,
    dt: f32,
    touches: &mut Vec<Touch>,
) {
    let fast = Vec::from_iter((0..movers.len()).filter(|&index| is_fast[index]));
    let hops = fast.iter().map(|&index| movers[index].hops(dt)).fold(1.0, f32::max).min(MOST_HOPS);
    let (hop, mut near, mut is_stale) = (dt / hops, Vec::new(), true);
    for done in 0..hops as u32 {
        if std::mem::take(&mut is_stale) {
            near = pairs_that_may_meet(movers, is_fast, (hop * done as f32, dt));
        }
        for &index in &fast {
            let mover = &mut movers[index];
            mover.slow_to_one_stride(hop);
            let Mover { at: from, velocity, .. } = *mover;
            mover.at += velocity * hop;
            walls::keep_out(level, from, mover);
            if let Some((normal, change)) =
                Some((velocity - mover.velocity).normalize_and_length()).filter(|it| it.1 > 0.0)
            {
                let (point, impulse) = (mover.at + normal * mover.radius, change * mover.mass);
                touches.push(Touch { mover: index, other: None, point, normal, impulse });
                is_stale = true;
            }
        }
        let gone = hop * (done + 1) as f32;
        for &pair in &near {
            if let Some(touch) = collide(
                movers,
                pair,
                pair.map(|index| if is_fast[index] { 0.0 } else { gone }),
                level,
            ) {
                touches.push(touch);
                is_stale = true;
            }
        }
    }
}

/// Those with a fast body in them, if nobody turns from `gone` seconds into the tick to its end.
fn pairs_that_may_meet(
    movers: &[Mover],
    is_fast: &[bool],
    (gone, dt): (f32, f32),
) -> Vec<[usize; 2]> {
    let now = |index: usize| {
        let mover = movers[index];
        if is_fast[index] { mover } else { Mover { at: mover.at + mover.velocity * gone, ..mover } }
    };
    let mut pairs = Vec::new();
    for (index, own) in
        (0..movers.len()).filter(|&index| is_fast[index]).map(|index| (index, now(index)))
    {
        let others = (0..movers.len()).filter(|&other| other > index || !is_fast[other]);
        pairs.extend(
            others
                .filter(|&other| own.will_meet(&now(other), dt - gone))
                .map(|other| [index.min(other), index.max(other)]),
        );
    }
    pairs
}

/// Parts two bodies that overlap. Each is so many seconds `ahead` of where it is kept.
fn collide(
    movers: &mut [Mover],
    pair: [usize; 2],
    ahead: [f32; 2],
    level: &Level,
) -> Option<Touch> {
    let [one, other] = pair.map(|index| movers[index]);
    let [from, to] = [one.at + one.velocity * ahead[0], other.at + other.velocity * ahead[1]];
    let depth = Some(one.radius + other.radius - from.distance(to)).filter(|&depth| depth > 0.0)?;
    let normal = (to - from).normalize_or(Vec2::X);
    let bounce = [one.bounce, other.bounce].into_iter().flatten().reduce(f32::min).unwrap_or(0.0);
    let (closing, both) =
        ((one.velocity - other.velocity).dot(normal).max(0.0), one.mass + other.mass);
    let change = closing * (1.0 + bounce);
    for (index, share) in pair.into_iter().zip([-other.mass / both, one.mass / both]) {
        let mover = &mut movers[index];
        mover.velocity =
            (mover.velocity + normal * change * share).clamp_length_max(mover.max_speed);
    }
    // Nothing is shoved past its top speed, so the fast one gives way for what is left.
    let (index, away, rest) =
        if ahead[0] == 0.0 { (pair[0], -normal, pair[1]) } else { (pair[1], normal, pair[0]) };
    let (still_closing, mover) =
        ((movers[rest].velocity - movers[index].velocity).dot(away).max(0.0), &mut movers[index]);
    let at = mover.at;
    (mover.at, mover.velocity) =
        (at + away * depth.min(mover.stride()), mover.velocity + away * still_closing);
    walls::keep_out(level, at, mover);
    let (point, impulse) = (from + normal * one.radius, change * one.mass * other.mass / both);
    (impulse > 0.0).then_some(Touch {
        mover: pair[0],
        other: Some(pair[1]),
        point,
        normal,
        impulse,
    })
}
