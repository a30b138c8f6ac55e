//! What pushed on what during a tick.

use crate::space::{self, GROUND, Space};
use rapier3d::prelude::*;
use std::collections::BTreeMap;
use tickscope_core::{AgentId, Contact, Vec3};

/// An agent, the other agent if it is not a wall, and the index of the other collider.
type Pair = (AgentId, Option<AgentId>, u32);

/// The pushes of a tick's steps, added up for each pair.
#[derive(Default)]
pub(crate) struct Touches(BTreeMap<Pair, Contact>);

impl Touches {
    /// Adds the pushes of the step just taken. The ground's do not count.
    pub(crate) fn gather(&mut self, space: &Space) {
        for pair in space.world.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            let [first, second] =
                [pair.collider1, pair.collider2].map(|handle| &space.world.colliders[handle]);
            if [first, second].iter().any(|side| side.collision_groups().memberships == GROUND) {
                continue;
            }
            let Some((key, sign)) = name(pair, space::owner(first), space::owner(second)) else {
                continue;
            };
            for manifold in pair.solver_manifolds() {
                for point in manifold.points.iter().filter(|point| point.data.impulse > 0.0) {
                    let at = first.position().transform_point(point.local_p1);
                    self.add(key, at, manifold.data.normal * sign, point.data.impulse);
                }
            }
        }
    }

    /// One contact for each pair, in order of ids.
    pub(crate) fn into_contacts(self) -> impl Iterator<Item = Contact> {
        self.0.into_values().map(|mut sum| {
            sum.normal = sum.normal.normalize_or(Vec3::X);
            sum
        })
    }

    fn add(&mut self, key: Pair, point: Vec3, normal: Vec3, impulse: f32) {
        let (agent, other, _) = key;
        let sum = self.0.entry(key).or_insert(Contact::new(agent, other, point, normal, 0.0));
        sum.impulse += impulse;
        sum.point = sum.point.lerp(point, impulse / sum.impulse);
        sum.normal = sum.normal.lerp(normal, impulse / sum.impulse);
    }
}

/// Names a pair with its lower id first. The sign turns rapier's normal to point away from that one.
fn name(
    pair: &ContactPair,
    first: Option<AgentId>,
    second: Option<AgentId>,
) -> Option<(Pair, f32)> {
    let index = |handle: ColliderHandle| handle.into_raw_parts().0;
    match first {
        Some(agent) if second.is_none_or(|other| agent < other) => {
            Some(((agent, second, index(pair.collider2)), 1.0))
        }
        _ => Some(((second?, first, index(pair.collider1)), -1.0)),
    }
}
