//! Discs and balls that collide, in rapier2d.
//!
//! ```
//! use tickscope_core::{PhysicsKind, Registry};
//! use tickscope_physics2d::Rapier2d;
//!
//! let registry = Registry::new().with_physics(PhysicsKind::Rapier2d, Rapier2d::default());
//! ```
//!
//! rapier finds and solves the contacts. This crate adds what a solver does not promise: no body
//! ends in a wall or beyond its top speed, and a ball's bounce is exact enough to predict.
//! Bodies do not collide across a wrapped edge.

mod fast;
mod mover;
mod solver;
mod touch;
mod walls;

use mover::Mover;
use solver::Solver;
use tickscope_core::{Body, Level, Movement, Physics};
use touch::Touch;

/// Bounds the work for a body that crosses hundreds of times its own size in one tick.
const MOST_HOPS: f32 = 1024.0;
/// With more bodies than this, looking at every pair costs more than it can save.
const FEW: usize = 48;

/// The backend for [`tickscope_core::PhysicsKind::Rapier2d`].
#[derive(Clone, Default)]
pub struct Rapier2d {
    solver: Solver,
}

impl Physics for Rapier2d {
    fn carries(&self, body: &Body) -> bool {
        matches!(body, Body::Disc(_) | Body::Ball(_))
    }

    fn prepare(&mut self, level: &Level) {
        self.solver.prepare_walls(level);
    }

    fn step(&mut self, Movement { agents, intents, level, dt, contacts, .. }: Movement<'_>) {
        let mut movers: Vec<Mover> = agents
            .iter()
            .zip(intents)
            .map(|(agent, intent)| Mover::new(agent, intent.motion, dt))
            .collect();
        if nothing_can_touch(&movers, level, dt) {
            movers.iter_mut().for_each(|mover| mover.at += mover.velocity * dt);
        } else {
            let touches = self.collide(&mut movers, level, dt);
            touch::report(touches, &movers, contacts);
        }
        for (agent, mover) in agents.iter_mut().zip(movers) {
            agent.pos = mover.at.extend(agent.pos.z);
            agent.vel = mover.velocity.extend(0.0);
            agent.face_velocity();
        }
    }

    fn fork(&self) -> Box<dyn Physics> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> usize {
        self.solver.bytes()
    }
}

impl Rapier2d {
    fn collide(&mut self, movers: &mut [Mover], level: &Level, dt: f32) -> Vec<Touch> {
        let Some(limit) = fast::limit(movers, dt) else { return self.solve(movers, level, dt) };
        let (is_fast, mut touches) =
            (Vec::from_iter(movers.iter().map(|mover| mover.hops(dt) > limit)), Vec::new());
        fast::advance(movers, &is_fast, level, dt, &mut touches);
        let places = Vec::from_iter((0..movers.len()).filter(|&index| !is_fast[index]));
        let mut slow = Vec::from_iter(places.iter().map(|&index| movers[index]));
        let renumbered = |touch: Touch| Touch {
            mover: places[touch.mover],
            other: touch.other.map(|it| places[it]),
            ..touch
        };
        touches.extend(self.solve(&mut slow, level, dt).into_iter().map(renumbered));
        places.iter().zip(slow).for_each(|(&index, mover)| movers[index] = mover);
        touches
    }

    /// Moves in hops so short that nothing can skip past anything else.
    fn solve(&mut self, movers: &mut [Mover], level: &Level, dt: f32) -> Vec<Touch> {
        let hops = movers.iter().map(|mover| mover.hops(dt)).fold(1.0, f32::max).min(MOST_HOPS);
        let hop = dt / hops;
        self.solver.prepare(movers, level, dt, hop);
        let (mut before, mut touches) = (Vec::new(), Vec::new());
        for _ in 0..hops as u32 {
            if hops == MOST_HOPS {
                movers.iter_mut().for_each(|mover| mover.slow_to_one_stride(hop));
            }
            movers.clone_into(&mut before);
            let first = touches.len();
            self.solver.hop(movers, level, &mut touches);
            touch::bounce_balls(&touches[first..], &before, movers);
            touch::limit_shoves(&touches[first..], &before, movers, hop);
            for (mover, before) in movers.iter_mut().zip(&before) {
                walls::keep_out(level, before.at, mover);
            }
        }
        touches
    }
}

/// Whether this tick needs no solver. In a small scene, most do not.
fn nothing_can_touch(movers: &[Mover], level: &Level, dt: f32) -> bool {
    let is_clear = |(index, mover): (usize, &Mover)| {
        let half_way = mover.velocity * (dt / 2.0);
        level.nearest_wall(mover.at + half_way, mover.radius + half_way.length()).is_none()
            && movers[..index].iter().all(|other| !mover.will_meet(other, dt))
    };
    movers.len() <= FEW && movers.iter().enumerate().all(is_clear)
}
