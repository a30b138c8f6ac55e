//! Bodies that walk. They fall to the ground, and then keep to it.

use crate::space::{self, DISCS, GROUND};
use rapier3d::prelude::*;
use tickscope_core::{Agent, Vec2, Vec3};

/// Makes a disc of radius 0.5 m weigh about as much as a person, in kg for each m² of radius².
const MASS_PER_RADIUS_SQUARED: f32 = 300.0;

pub(crate) fn build(radius: f32) -> (RigidBodyBuilder, ColliderBuilder) {
    // Upright sides, so that discs of any two sizes meet at the sum of their radii and neither
    // climbs the other. The lower end is under the ground, which `settle` looks after.
    let collider =
        ColliderBuilder::capsule_from_endpoints(Vec3::NEG_Z * radius, Vec3::ZERO, radius)
            .mass(MASS_PER_RADIUS_SQUARED * radius * radius)
            .friction(0.0)
            .friction_combine_rule(CoefficientCombineRule::Min)
            .collision_groups(space::member(DISCS, GROUND));
    (RigidBodyBuilder::dynamic().lock_rotations(), collider)
}

/// Readies the body for a step at `velocity`.
pub(crate) fn walk(body: &mut RigidBody, agent: &Agent, velocity: Vec2) {
    let falling = agent.pos.z > agent.radius();
    space::move_to(body, agent.pos.with_z(agent.pos.z.max(agent.radius())));
    body.set_enabled_translations(true, true, falling, true);
    body.set_linvel(velocity.extend(if falling { agent.vel.z } else { 0.0 }), true);
}

/// Ends a fall at the ground, and turns the agent the way it moves.
pub(crate) fn settle(agent: &mut Agent) {
    if agent.pos.z <= agent.radius() {
        (agent.pos.z, agent.vel.z) = (agent.radius(), 0.0);
    }
    agent.face_velocity();
}
