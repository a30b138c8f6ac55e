//! Four springs, each of which feels for the ground with a ray.

use crate::space::{CARS, GRAVITY, Space, member};
use rapier3d::parry::query::RayCast;
use rapier3d::prelude::*;
use tickscope_core::{Agent, Car, Chassis, Vec3};

/// The gap under the body at rest, in wheel radii.
const CLEARANCE: f32 = 0.6;
/// How far the car's own weight squeezes the springs, in wheel radii.
const SAG: f32 = 0.25;
/// The most that they sag as a share of the width, so that a narrow car does not lean further.
const MOST_SAG: f32 = 0.05;
/// A share of the damping that would just stop all bouncing.
const DAMPING: f32 = 0.6;
/// How far out the wheels stand, as a share of the body's width.
const TRACK: f32 = 0.9;
/// A car tipped further than this cosine has no wheel on the ground.
const LEAST_UPRIGHT: f32 = 0.5;

/// What one wheel found under it.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    /// From the car's centre to the top of the spring, in the world's axes.
    pub(super) arm: Vec3,
    /// The hub in the car's axes.
    pub(super) hub: Vec3,
    /// The spring's push in newtons; 0 in the air.
    pub(super) load: f32,
}

/// The height of the car's centre when it stands still.
pub(crate) fn rest_height(car: &Car) -> f32 {
    CLEARANCE * car.wheel_radius() + car.height() / 2.0
}

/// The top of a spring in the car's axes, in the order of [`Chassis::wheels`].
pub(super) fn mount(car: &Car, wheel: usize) -> Vec3 {
    let (ahead, left) = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)][wheel];
    Vec3::new(ahead * car.wheelbase(), left * TRACK * car.width, 0.0) / 2.0
}

pub(super) fn feel(
    space: &Space,
    own: RigidBodyHandle,
    agent: &Agent,
    chassis: &Chassis,
    car: &Car,
) -> [Footing; 4] {
    let sag = (SAG * car.wheel_radius()).min(MOST_SAG * car.width);
    let reach = rest_height(car) + sag;
    // For each kilogram that the wheel carries.
    let stiffness = GRAVITY / sag;
    let damping = 2.0 * DAMPING * stiffness.sqrt();
    let down = chassis.rotation * Vec3::NEG_Z;
    std::array::from_fn(|wheel| {
        let mount = mount(car, wheel);
        let arm = chassis.rotation * mount;
        let length = cast(space, own, Ray::new(agent.pos + arm, down), reach);
        let rising = (agent.vel + chassis.angular_velocity.cross(arm)).z;
        let push = length.map_or(0.0, |length| stiffness * (reach - length) - damping * rising);
        let hub = mount.with_z(car.wheel_radius() - length.unwrap_or(reach));
        Footing { arm, hub, load: push.max(0.0) * car.mass / 4.0 }
    })
}

/// How far along the ray the ground or the roof of another car is.
fn cast(space: &Space, own: RigidBodyHandle, ray: Ray, reach: f32) -> Option<f32> {
    if -ray.dir.z < LEAST_UPRIGHT {
        return None;
    }
    // The ground is asked directly, because rapier's queries see nothing before its first step.
    HalfSpace::new(Vec3::Z).cast_local_ray(&ray, reach, true).or_else(|| {
        let cars = QueryFilter::new().groups(member(CARS, !CARS)).exclude_rigid_body(own);
        let (_, length) = space.world.cast_ray(&ray, reach, true, cars)?;
        // A ray that starts inside the other car is in a crash, not on a roof.
        (length > 0.0).then_some(length)
    })
}
