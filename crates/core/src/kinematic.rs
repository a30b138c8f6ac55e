//! The built-in mover: discs slide along walls and pass through each other.

use crate::{Agent, Body, Intent, Level, Movement, Physics, Rect};
use glam::Vec2;
use rayon::prelude::*;

/// Bounds the work for a body that crosses many times its own size in one tick.
const MOST_HOPS: f32 = 1024.0;
/// Bounds the search for walls ahead of such a body, in tiles.
const MOST_TILES_AHEAD: f32 = 16.0;
/// Two pushes settle a corner; the rest are for rounding.
const MOST_PUSHES: usize = 4;

pub(crate) struct Kinematic;

impl Physics for Kinematic {
    fn carries(&self, body: &Body) -> bool {
        matches!(body, Body::Disc(_))
    }

    fn step(&mut self, Movement { agents, intents, level, dt, threads, .. }: Movement<'_>) {
        let Some((pool, rows)) = threads.split(agents.len()) else {
            return move_all(agents, intents, level, dt);
        };
        let jobs = agents.par_chunks_mut(rows).zip(intents.par_chunks(rows));
        pool.install(|| jobs.for_each(|(agents, intents)| move_all(agents, intents, level, dt)));
    }

    fn fork(&self) -> Box<dyn Physics> {
        Box::new(Self)
    }
}

fn move_all(agents: &mut [Agent], intents: &[Intent], level: &Level, dt: f32) {
    let has_walls = level.has_walls();
    for (agent, intent) in agents.iter_mut().zip(intents) {
        let Body::Disc(disc) = agent.body else { continue };
        let mut velocity = disc.next_velocity(agent.velocity(), intent.motion, dt);
        let at = if has_walls {
            slide(level, agent.at(), disc.radius, &mut velocity, dt)
        } else {
            agent.at() + velocity * dt
        };
        agent.pos = at.extend(agent.pos.z);
        agent.vel = velocity.extend(0.0);
        agent.face_velocity();
    }
}

/// A backend knows only the walls that stop everyone. If it has moved an agent from `from` against a
/// region that bars its kind, this makes the move again as a slide.
pub(crate) fn keep_from_barred(level: &Level, agent: &mut Agent, from: Vec2, dt: f32) {
    let (level, kind) = (level.for_kind(agent.kind), crate::KindName(agent.kind));
    let area = Rect::around([from, agent.at()]).grown(agent.radius());
    let mut near = level.overlays().solid.iter().filter(|region| region.bounds.overlaps(area));
    if !near.any(|near| near.of.region.barred.contains(&kind)) || level.is_wall(from) {
        return;
    }
    let (direction, length) = (agent.at() - from).normalize_and_length();
    // A car fits where the circle round it does not.
    let radius = agent.body.car().map_or(agent.radius(), |car| car.width / 2.0);
    if level.nearest_wall(agent.at(), radius).is_some()
        || level.first_wall(crate::Sweep { from, direction, length, radius: 0.0 }).is_some()
    {
        let mut velocity = (agent.at() - from) / dt;
        agent.pos = slide(level, from, radius, &mut velocity, dt).extend(agent.pos.z);
        agent.vel = velocity.extend(agent.vel.z);
    }
}

impl Level {
    /// Where a disc is after `dt`, as the built-in mover slides it along the walls.
    #[doc(hidden)]
    pub fn slide(&self, at: Vec2, radius: f32, mut velocity: Vec2, dt: f32) -> Vec2 {
        if self.has_walls() {
            slide(self, at, radius, &mut velocity, dt)
        } else {
            at + velocity * dt
        }
    }
}

/// Moves in hops of half a radius, so that no wall is skipped, and loses the velocity into walls.
fn slide(level: &Level, mut at: Vec2, radius: f32, velocity: &mut Vec2, dt: f32) -> Vec2 {
    let hops = (velocity.length() * dt / (0.5 * radius)).ceil();
    // A hop of up to a whole radius still cannot take the centre into a wall.
    if hops > 2.0 * MOST_HOPS {
        return dash(level, at, radius, velocity, dt);
    }
    let hops = hops.clamp(1.0, MOST_HOPS);
    for _ in 0..hops as u32 {
        let Some(next) = hop(level, at, radius, velocity, dt / hops) else { break };
        at = next;
    }
    at
}

/// For a body too fast for even hops: each is as long as the floor round it is clear. If the hops
/// run out, as along a wall, it goes less far rather than skip anything.
fn dash(level: &Level, mut at: Vec2, radius: f32, velocity: &mut Vec2, mut dt: f32) -> Vec2 {
    let sight =
        if level.has_inner_walls() { MOST_TILES_AHEAD * level.wall_scale() } else { f32::INFINITY };
    for _ in 0..4 * MOST_HOPS as u32 {
        let speed = velocity.length();
        if speed * dt <= 0.0 {
            break;
        }
        let reach = (speed * dt).min(sight) + radius;
        let clear = level.nearest_wall(at, reach).map_or(reach, |wall| wall.distance) - radius;
        let time = (clear.max(0.5 * radius) / speed).min(dt);
        let Some(next) = hop(level, at, radius, velocity, time) else { break };
        (at, dt) = (next, dt - time);
    }
    at
}

/// Where the body is after `dt`, pushed out of walls; `None` if it is wedged and has stopped.
#[inline]
fn hop(level: &Level, at: Vec2, radius: f32, velocity: &mut Vec2, dt: f32) -> Option<Vec2> {
    let depth =
        |at: Vec2| level.nearest_wall(at, radius).map_or(0.0, |wall| radius - wall.distance);
    let mut next = at + *velocity * dt;
    let mut touched = false;
    for _ in 0..MOST_PUSHES {
        let Some(wall) = level.nearest_wall(next, radius) else { break };
        next = wall.point + wall.normal * radius;
        *velocity -= wall.normal * velocity.dot(wall.normal).min(0.0);
        touched = true;
    }
    // In a gap narrower than the body, the pushes fight each other and never settle.
    if touched && (level.is_wall(next) || depth(next) > depth(at).max(radius * 1e-3)) {
        *velocity = Vec2::ZERO;
        return None;
    }
    Some(next)
}
