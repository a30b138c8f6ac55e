//! What follows from a contact: bounces, shoves and the report.

use crate::mover::Mover;
use tickscope_core::{Contact, Vec2};

/// A push between a mover and a later mover, or a wall, during one hop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub mover: usize,
    /// `None` for a wall.
    pub other: Option<usize>,
    pub point: Vec2,
    /// From `mover` into the other.
    pub normal: Vec2,
    pub impulse: f32,
}

impl Touch {
    fn closing_speed(&self, movers: &[Mover]) -> f32 {
        let other = self.other.map_or(Vec2::ZERO, |other| movers[other].velocity);
        (movers[self.mover].velocity - other).dot(self.normal)
    }
}

/// The solver brings a ball to rest against what it hits. This sends it back with the exact share
/// of its speed, whichever part of the hop the hit fell in.
pub(crate) fn bounce_balls(touches: &[Touch], before: &[Mover], movers: &mut [Mover]) {
    for touch in touches {
        let (mover, other) = (before[touch.mover], touch.other.map(|other| before[other]));
        let bounces = [mover.bounce, other.and_then(|other| other.bounce)];
        let Some(bounce) = bounces.into_iter().flatten().reduce(f32::min) else { continue };
        let change = touch.closing_speed(movers) + bounce * touch.closing_speed(before).max(0.0);
        let share = other.map_or(1.0, |other| other.mass / (mover.mass + other.mass));
        let change = touch.normal * change.max(0.0);
        movers[touch.mover].velocity -= change * share;
        if let Some(other) = touch.other {
            movers[other].velocity += change * (1.0 - share);
        }
    }
}

/// Nothing goes faster than its top speed, even when shoved. Whoever shoves it is held back instead.
pub(crate) fn limit_shoves(touches: &[Touch], before: &[Mover], movers: &mut [Mover], hop: f32) {
    let excess = |index: usize, movers: &[Mover]| {
        let moved = movers[index].at - before[index].at;
        moved - moved.clamp_length_max(movers[index].max_speed * hop)
    };
    for touch in touches {
        let Some(other) = touch.other else { continue };
        let sides = [(touch.mover, other, touch.normal), (other, touch.mover, -touch.normal)];
        for (shover, shoved, normal) in sides {
            let too_far = excess(shoved, movers).dot(normal).max(0.0);
            let limit = movers[shoved].max_speed;
            let too_fast = (movers[shover].velocity.dot(normal) - limit).max(0.0);
            movers[shover].at -= normal * too_far;
            movers[shover].velocity -= normal * too_fast;
        }
    }
    for index in 0..movers.len() {
        let excess = excess(index, movers);
        let mover = &mut movers[index];
        mover.at -= excess;
        mover.velocity = mover.velocity.clamp_length_max(mover.max_speed);
    }
}

/// Reports each pair once for the tick, in order of id, with its impulses added up. Walls
/// that face different ways are reported apart.
pub(crate) fn report(mut touches: Vec<Touch>, movers: &[Mover], contacts: &mut Vec<Contact>) {
    let pair = |touch: &Touch| (touch.mover, touch.other);
    touches.sort_by_key(pair);
    let same_face = |a: &Touch, b: &Touch| a.other.is_some() || a.normal.dot(b.normal) > 0.5;
    for same in touches.chunk_by(|a, b| pair(a) == pair(b) && same_face(a, b)) {
        let first = same[0];
        contacts.push(Contact::new(
            movers[first.mover].id,
            first.other.map(|other| movers[other].id),
            first.point.extend(0.0),
            first.normal.extend(0.0),
            same.iter().map(|touch| touch.impulse).sum(),
        ));
    }
}
