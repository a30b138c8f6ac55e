//! rapier's copy of the bodies and walls.

use crate::mover::Mover;
use crate::touch::Touch;
use crate::walls::{self, Seams};
use rapier2d::prelude::*;
use std::collections::BTreeMap;
use tickscope_core::{AgentId, Level};

/// A contact is a spring that swings this often in a hop, so it is as firm at any speed or tick rate.
const STIFFNESS: f32 = 3.0;
/// With more walls than this, they are built before the first tick, and a change keeps those that stay.
/// Fewer are quickly built anew. Their order in rapier shows in the last bits of a result.
const MANY_WALLS: usize = 1024;
/// Rough sizes in rapier, for the keyframe budget.
const BYTES_PER_COLLIDER: usize = 1024;
const BYTES_PER_PAIR: usize = 512;

pub(crate) struct Solver {
    world: PhysicsWorld,
    /// In the order of the movers.
    slots: Vec<Slot>,
    /// Each with its corners' bits, if it is a rectangle.
    walls: Vec<(Option<[u32; 4]>, ColliderHandle)>,
    /// The fingerprint of the level that `walls` came from.
    level: Option<u64>,
}

/// A body in rapier, and what it was built from.
#[derive(Clone, Copy)]
struct Slot {
    id: AgentId,
    radius: f32,
    mass: f32,
    body: RigidBodyHandle,
}

impl Slot {
    fn fits(&self, mover: &Mover) -> bool {
        (self.id, self.radius, self.mass) == (mover.id, mover.radius, mover.mass)
    }
}

impl Default for Solver {
    fn default() -> Self {
        let integration_parameters = IntegrationParameters {
            // Short hops do the work of continuous collision detection.
            max_ccd_substeps: 0,
            // A recycled contact keeps a stale normal, which bends a slide round a corner.
            contact_recycling: false,
            normalized_max_linear_velocity: f32::MAX,
            ..IntegrationParameters::default()
        };
        let world =
            PhysicsWorld { gravity: Vector::ZERO, integration_parameters, ..PhysicsWorld::new() };
        Self { world, slots: Vec::new(), walls: Vec::new(), level: None }
    }
}

impl Clone for Solver {
    /// The pipelines are scratch space, and there are no joints or soft bodies.
    fn clone(&self) -> Self {
        let world = PhysicsWorld {
            gravity: self.world.gravity,
            integration_parameters: self.world.integration_parameters,
            islands: self.world.islands.clone(),
            broad_phase: self.world.broad_phase.clone(),
            narrow_phase: self.world.narrow_phase.clone(),
            bodies: self.world.bodies.clone(),
            colliders: self.world.colliders.clone(),
            ..PhysicsWorld::new()
        };
        Self { world, slots: self.slots.clone(), walls: self.walls.clone(), level: self.level }
    }
}

impl Solver {
    pub(crate) fn bytes(&self) -> usize {
        self.world.colliders.len() * BYTES_PER_COLLIDER
            + self.world.narrow_phase.contact_pairs().count() * BYTES_PER_PAIR
    }

    pub(crate) fn prepare_walls(&mut self, level: &Level) {
        let edges: usize = level.wall_contours().map(|(area, _)| area.edges().len()).sum();
        if edges + level.wall_rects(0.0).len() > MANY_WALLS {
            self.build_walls(level);
            // The first step sorts them into a tree.
            self.world.step_with_events(&Seams(level), &());
        }
    }

    /// Catches up with whatever commands have changed, for a tick of `dt` in hops of `hop` seconds.
    pub(crate) fn prepare(&mut self, movers: &[Mover], level: &Level, dt: f32, hop: f32) {
        if self.level != Some(level.fingerprint()) {
            self.build_walls(level);
        }
        let fits = |(slot, mover): (&Slot, &Mover)| slot.fits(mover);
        if self.slots.len() != movers.len() || !self.slots.iter().zip(movers).all(fits) {
            self.build_bodies(movers);
        }
        // Tolerances follow the bodies' size, so that a level in pixels acts like one in metres.
        let unit = 2.0 * movers.iter().map(|mover| mover.radius).fold(f32::MAX, f32::min);
        let strides = movers.iter().map(|mover| mover.stride().min(mover.max_speed * dt));
        let parameters = &mut self.world.integration_parameters;
        parameters.dt = hop;
        parameters.contact_softness.natural_frequency = STIFFNESS / hop;
        parameters.static_contact_softness = parameters.contact_softness;
        parameters.length_unit = unit;
        parameters.normalized_prediction_distance = 2.0 * strides.fold(0.0, f32::max) / unit;
    }

    /// Moves the bodies on by one hop, and adds what pushed on what to `touches`.
    pub(crate) fn hop(&mut self, movers: &mut [Mover], level: &Level, touches: &mut Vec<Touch>) {
        for (slot, mover) in self.slots.iter().zip(&*movers) {
            let body = &mut self.world.bodies[slot.body];
            body.set_translation(mover.at, false);
            body.set_linvel(mover.velocity, false);
        }
        self.world.step_with_events(&Seams(level), &());
        for (slot, mover) in self.slots.iter().zip(movers) {
            let body = &self.world.bodies[slot.body];
            (mover.at, mover.velocity) = (body.translation(), body.linvel());
        }
        touches.extend(self.world.narrow_phase.contact_pairs().filter_map(|pair| self.touch(pair)));
    }

    fn touch(&self, pair: &ContactPair) -> Option<Touch> {
        let (impulse, normal) = pair.has_any_active_contact().then(|| pair.max_impulse())?;
        if impulse <= 0.0 {
            return None;
        }
        let index = |collider: ColliderHandle| {
            let body = self.world.colliders[collider].parent()?;
            Some(self.world.bodies[body].user_data as usize)
        };
        let (mover, other, normal) = match (index(pair.collider1), index(pair.collider2)) {
            (Some(first), Some(second)) if second < first => (second, Some(first), -normal),
            (Some(first), second) => (first, second, normal),
            (None, second) => (second?, None, -normal),
        };
        let slot = self.slots[mover];
        let centre = self.world.bodies[slot.body].translation();
        // The solver may stop a body just short of a wall, but the touch is on the wall's face.
        let wall = [pair.collider1, pair.collider2].into_iter().find(|&it| index(it).is_none());
        let point = match wall {
            Some(wall) => walls::face(&self.world.colliders[wall], centre),
            None => centre + normal * slot.radius,
        };
        Some(Touch { mover, other, point, normal, impulse })
    }

    fn build_walls(&mut self, level: &Level) {
        let (mut old, keeps) = (BTreeMap::new(), self.walls.len() > MANY_WALLS);
        for (corners, wall) in self.walls.drain(..) {
            match corners.filter(|_| keeps) {
                Some(corners) => _ = old.insert(corners, wall),
                None => drop(self.world.remove_collider(wall)),
            }
        }
        for rect in walls::rects(level) {
            let corners = [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(f32::to_bits);
            let wall = old
                .remove(&corners)
                .unwrap_or_else(|| self.world.colliders.insert(walls::of_rect(rect)));
            self.walls.push((Some(corners), wall));
        }
        old.into_values().for_each(|wall| drop(self.world.remove_collider(wall)));
        self.walls
            .extend(walls::of_edges(level).map(|wall| (None, self.world.colliders.insert(wall))));
        self.level = Some(level.fingerprint());
    }

    /// Keeps the bodies that still fit, so that one new agent does not disturb a resting crowd.
    fn build_bodies(&mut self, movers: &[Mover]) {
        let mut kept = vec![None; movers.len()];
        for slot in std::mem::take(&mut self.slots) {
            match movers.binary_search_by_key(&slot.id, |mover| mover.id) {
                Ok(index) if slot.fits(&movers[index]) => kept[index] = Some(slot.body),
                _ => drop(self.world.remove_body(slot.body)),
            }
        }
        for (index, (mover, kept)) in movers.iter().zip(kept).enumerate() {
            let body = kept.unwrap_or_else(|| self.insert(mover));
            self.world.bodies[body].user_data = index as u128;
            self.slots.push(Slot { id: mover.id, radius: mover.radius, mass: mover.mass, body });
        }
    }

    fn insert(&mut self, mover: &Mover) -> RigidBodyHandle {
        let body =
            RigidBodyBuilder::dynamic().translation(mover.at).lock_rotations().can_sleep(false);
        let collider = ColliderBuilder::ball(mover.radius).mass(mover.mass).friction(0.0);
        self.world.insert(body, collider).0
    }
}
