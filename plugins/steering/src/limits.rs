//! Speed limits in given directions, and the nearest velocity that keeps to all of them.

use smallvec::SmallVec;
use tickscope_core::{WallPoint, prelude::*};
use tickscope_nav::stopping_speed;

/// Rounding may pass a limit by this much, in m/s.
const SLACK: f32 = 1e-5;
/// The share of its acceleration that a body counts on for braking, as it may be turning too.
const BRAKING_SHARE: f32 = 0.6;
/// Bounds how far off a wall can matter to a body that hardly brakes, in seconds.
const LONGEST_STOP: f32 = 4.0;

/// Each is a unit direction and the most speed allowed along it. Standing still keeps to all.
#[derive(Default)]
pub(crate) struct Limits(SmallVec<[(Vec2, f32); 10]>);

impl Limits {
    /// Allows only so much speed along `towards` as can be shed within `gap`.
    #[inline(always)]
    pub(crate) fn stop_within(&mut self, towards: Vec2, gap: f32, me: &Agent, dt: f32) {
        let most = stopping_speed(gap, me.body.max_accel().map(|accel| BRAKING_SHARE * accel), dt);
        if most < me.body.max_speed() {
            self.0.push((towards, most));
        }
    }

    /// Keeps a body at `at` a `margin` clear of every wall.
    pub(crate) fn add_walls(&mut self, level: &Level, me: &Agent, at: Vec2, margin: f32, dt: f32) {
        let clear = me.radius() + margin;
        let mut walls = SmallVec::<[WallPoint; 16]>::new();
        level.each_wall_near(at, clear + stopping_room(me, dt), |wall| walls.push(wall));
        walls.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        // The corners between the tiles of a flat wall hide behind its nearest point.
        let mut kept = SmallVec::<[WallPoint; 8]>::new();
        for wall in walls {
            if kept.iter().all(|nearer| (wall.point - nearer.point).dot(nearer.normal) > 1e-4) {
                self.stop_within(-wall.normal, wall.distance - clear, me, dt);
                kept.push(wall);
            }
        }
    }

    /// What to ask of a body so that it gets as near to `wanted` as it may.
    #[inline]
    pub(crate) fn obey(&self, wanted: Vec2, me: &Agent, dt: f32) -> Vec2 {
        let allowed = self.nearest(wanted);
        let Some(accel) = me.body.max_accel() else { return allowed };
        // On its way to an allowed velocity it could break a limit, and then braking comes first.
        let next = me.velocity() + (allowed - me.velocity()).clamp_length_max(accel * dt);
        let safe = self.nearest(next);
        if safe == next { allowed } else { safe }
    }

    /// The allowed velocity nearest to `wanted`. It is never faster.
    #[inline]
    pub(crate) fn nearest(&self, wanted: Vec2) -> Vec2 {
        let mut best = wanted;
        for (index, &(towards, most)) in self.0.iter().enumerate() {
            if best.dot(towards) <= most + SLACK {
                continue;
            }
            // The answer now lies on this limit's line, within the stretch that the earlier ones leave.
            let (foot, along) = (towards * most, towards.perp());
            let (mut low, mut high) = (f32::NEG_INFINITY, f32::INFINITY);
            for &(other, other_most) in &self.0[..index] {
                let (slope, room) = (along.dot(other), other_most - foot.dot(other));
                if slope > SLACK {
                    high = high.min(room / slope);
                } else if slope < -SLACK {
                    low = low.max(room / slope);
                }
            }
            best = foot + along * wanted.dot(along).max(low).min(high);
        }
        best.clamp_length_max(wanted.length())
    }
}

/// `wanted`, less whatever would carry this agent within `margin` of a wall.
pub(crate) fn off_walls(wanted: Vec2, margin: f32, cx: &Cx<'_>) -> Vec2 {
    let mut limits = Limits::default();
    limits.add_walls(cx.senses.level(), cx.me, cx.me.at(), margin, cx.senses.dt);
    limits.obey(wanted, cx.me, cx.senses.dt)
}

/// How far off something must be for it not to limit this body even at top speed.
pub(crate) fn stopping_room(me: &Agent, dt: f32) -> f32 {
    let speed = me.body.max_speed();
    let braking =
        |accel: f32| speed * speed / (2.0 * (BRAKING_SHARE * accel).max(speed / LONGEST_STOP));
    me.body.max_accel().map_or(0.0, braking) + speed * dt
}
