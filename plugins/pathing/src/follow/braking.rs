//! The last word on the velocity: the body must always be able to brake before a wall.

use tickscope_core::prelude::*;
use tickscope_nav::{stopping_distance, sweep_circle};

/// The halvings with which it finds the highest safe speed.
const HALVINGS: u32 = 6;
/// The share of its speed with which it moves off a wall that it would graze.
const VEER: f32 = 0.02;

/// As much of `wanted` as keeps a circle of radius `guard` clear, even if it has to brake next.
pub(super) fn safe_velocity(wanted: Vec2, guard: f32, cx: &mut Cx<'_>) -> Vec2 {
    let (me, level, dt) = (cx.me, cx.senses.level(), cx.senses.dt);
    let Body::Disc(disc) = me.body else { return wanted };
    // A sweep forgives a graze, and grazes add up. So once inside its guard, it goes no deeper.
    let least = clearance(level, me.at(), guard) - rounding(me.at());
    let is_safe = |velocity: Vec2| {
        let next = disc.next_velocity(me.velocity(), Motion::Velocity(velocity), dt);
        let (direction, speed) = next.normalize_and_length();
        let skid = direction * stopping_distance(speed, disc.max_accel, dt);
        sweep_circle(level, me.at(), skid, guard).is_none()
            && clearance(level, me.at() + skid, guard) >= least
    };
    if cx.trace.check("it can brake before any wall", is_safe(wanted)) {
        return wanted;
    }
    // Beside a wall, braking alone would leave it standing there for good.
    let shortest_step = wanted.length() * dt / (1 << HALVINGS) as f32;
    let wanted = match level.nearest_wall(me.at(), guard + 2.0 * shortest_step) {
        Some(wall) => {
            let lacking = VEER * wanted.length() - wanted.dot(wall.normal);
            wanted + wall.normal * lacking.max(0.0)
        }
        None => wanted,
    };
    wanted * largest_share(|share| is_safe(wanted * share))
}

/// The distance from `place` to the nearest wall, up to `most`.
pub(super) fn clearance(level: &Level, place: Vec2, most: f32) -> f32 {
    level.nearest_wall(place, most).map_or(most, |wall| wall.distance)
}

/// How far an `f32` position may be out at `place`.
pub(super) fn rounding(place: Vec2) -> f32 {
    f32::EPSILON * place.abs().max_element()
}

/// Nearly the largest number from 0 to 1 that `passes`, or 0 if none does.
fn largest_share(passes: impl Fn(f32) -> bool) -> f32 {
    let (mut good, mut bad) = (0.0, 1.0);
    for _ in 0..HALVINGS {
        let middle = f32::midpoint(good, bad);
        if passes(middle) { good = middle } else { bad = middle }
    }
    good
}
