//! A car: a box that rapier collides, on four ray-cast wheels.

mod controls;
mod suspension;
mod tyres;

pub(crate) use suspension::rest_height;

use crate::space::{self, CARS, GRAVITY, Space};
use rapier3d::prelude::*;
use std::f32::consts::TAU;
use suspension::Footing;
use tickscope_core::{Agent, Car, Chassis, Motion, Quat, Vec2, Vec3, Wheel, math};

/// Bodywork slides off bodywork, and gives back a little of a hit.
const FRICTION: f32 = 0.25;
const BOUNCE: f32 = 0.2;
/// The share of a wheel's load that moves across the car at full grip. Tying the lean to the
/// grip, and not to the car's height, means that no car can turn itself over.
const LOAD_SHIFT: f32 = 0.5;

pub(crate) fn build(car: &Car) -> (RigidBodyBuilder, ColliderBuilder) {
    let collider = ColliderBuilder::cuboid(car.length / 2.0, car.width / 2.0, car.height() / 2.0)
        .mass(car.mass)
        .friction(FRICTION)
        .restitution(BOUNCE)
        .collision_groups(space::member(CARS, Group::NONE));
    (RigidBodyBuilder::dynamic().gyroscopic_forces_enabled(false), collider)
}

/// Readies the body for a step: its springs push, and its tyres grip, drive and brake.
pub(crate) fn drive(
    space: &mut Space,
    handle: RigidBodyHandle,
    agent: &mut Agent,
    car: &Car,
    motion: Motion,
    dt: f32,
) {
    let mut chassis = agent.chassis.as_deref().copied().unwrap_or_else(|| stand_up(agent, car));
    let footings = suspension::feel(space, handle, agent, &chassis, car);
    let pedals = controls::pedals(motion, agent, car);
    let grounded = footings.map(|footing| footing.load > 0.0);
    let grip = tyres::grip(car, pedals, grounded, flat_motion(agent, &chassis), dt);

    let nose = agent.forward();
    let push = nose.rotate(grip.push).extend(0.0);
    let arm = suspension::mount(car, 0);
    let lean = Vec2::new(grip.push.y * arm.y, -grip.push.x * arm.x);
    let lean = nose.rotate(lean * (LOAD_SHIFT * car.mass * GRAVITY / (car.grip * dt)));

    let body = &mut space.world.bodies[handle];
    space::move_to(body, agent.pos);
    if *body.rotation() != chassis.rotation {
        body.set_rotation(chassis.rotation, true);
    }
    body.set_linvel(agent.vel + push, true);
    body.set_angvel(chassis.angular_velocity + Vec3::Z * grip.twist, true);
    body.reset_forces(true);
    body.reset_torques(true);
    body.add_torque(lean.extend(0.0), true);
    for Footing { arm, load, .. } in footings {
        body.add_force(Vec3::Z * load, true);
        body.add_torque(arm.cross(Vec3::Z * load), true);
    }

    let roll = agent.velocity().dot(nose) * dt / car.wheel_radius();
    for (index, wheel) in chassis.wheels.iter_mut().enumerate() {
        let axle = index / 2;
        *wheel = Wheel {
            hub: footings[index].hub,
            steer: if axle == 0 { pedals.steer_deg.to_radians() } else { 0.0 },
            spin: (wheel.spin + roll) % TAU,
            slip: if grounded[index] { grip.slip[axle] } else { 0.0 },
            grounded: grounded[index],
        };
    }
    **agent.chassis.get_or_insert_default() = chassis;
}

/// Copies the body's turn to the agent after a step.
pub(crate) fn read_pose(body: &RigidBody, agent: &mut Agent) {
    let chassis = agent.chassis.get_or_insert_default();
    (chassis.rotation, chassis.angular_velocity) = (*body.rotation(), body.angvel());
    agent.heading = math::angle_of((chassis.rotation * Vec3::X).truncate());
}

/// The pose of a car that has just been placed: upright, and no lower than it rests.
fn stand_up(agent: &mut Agent, car: &Car) -> Chassis {
    agent.pos.z = agent.pos.z.max(rest_height(car));
    Chassis { rotation: Quat::from_rotation_z(agent.heading), ..Chassis::default() }
}

fn flat_motion(agent: &Agent, chassis: &Chassis) -> tyres::FlatMotion {
    let velocity = math::rotate(agent.velocity(), -agent.heading);
    tyres::FlatMotion { velocity, yaw_rate: chassis.angular_velocity.z }
}
