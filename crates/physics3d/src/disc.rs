//! Bodies that walk. They fall to the ground, and then keep to it.

use crate::space::{self, DISCS, GROUND};
use rapier3d::prelude::*;
use tickscope_core::{Agent, Level, Vec2, Vec3};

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

/// Contacts are springs, so a crowd can press a disc into a wall. This takes back a step from
/// `from` that put its centre in one or past one.
pub(crate) fn keep_out(agent: &mut Agent, from: Vec2, level: &Level) {
    let to = agent.at();
    let face = level.nearest_wall(from, from.distance(to));
    let crossed = face.is_some_and(|wall| (to - wall.point).dot(wall.normal) <= 0.0);
    // One that was put inside a wall is left to the solver, which eases it out.
    if (crossed || level.is_wall(to)) && !level.is_wall(from) {
        (agent.pos, agent.vel) = (from.extend(agent.pos.z), Vec3::Z * agent.vel.z);
    }
}

/// Ends a fall at the ground, and turns the agent the way it moves.
pub(crate) fn settle(agent: &mut Agent) {
    if agent.pos.z <= agent.radius() {
        (agent.pos.z, agent.vel.z) = (agent.radius(), 0.0);
    }
    agent.face_velocity();
}
