//! From an intent's motion to pedals that are within the car's limits.

use tickscope_core::{Agent, Car, Motion, Pedals, Vec2, math};

const FULL_BRAKE: Pedals = Pedals { throttle: 0.0, steer_deg: 0.0, brake: 1.0 };
/// The seconds in which a car that is asked for a velocity tries to close the gap to it.
const RESPONSE_TIME: f32 = 0.25;
/// The speed in m/s down to which it slows in order to turn round.
const TURNING_SPEED: f32 = 4.0;

pub(super) fn pedals(motion: Motion, agent: &Agent, car: &Car) -> Pedals {
    let asked = match motion {
        Motion::Drive(pedals) => pedals,
        Motion::Velocity(wanted) if wanted != Vec2::ZERO => towards(wanted, agent, car),
        _ => FULL_BRAKE,
    };
    Pedals {
        throttle: asked.throttle.clamp(-1.0, 1.0),
        steer_deg: asked.steer_deg.clamp(-car.max_steer_deg, car.max_steer_deg),
        brake: asked.brake.clamp(0.0, 1.0),
    }
}

/// Drives forwards, turning towards `wanted` and slowing while it is far off the nose.
fn towards(wanted: Vec2, agent: &Agent, car: &Car) -> Pedals {
    let wanted = wanted.clamp_length_max(car.max_speed);
    let turn = math::angle_between(agent.forward(), wanted);
    let speed = agent.velocity().dot(agent.forward());
    let wanted_speed = wanted.dot(agent.forward()).max(wanted.length().min(TURNING_SPEED));
    let accel = (wanted_speed - speed) / RESPONSE_TIME;

    let pace = speed.abs().max(1.0);
    let tightest = car.grip / (pace * pace);
    let curvature = (turn / (RESPONSE_TIME * pace)).clamp(-tightest, tightest);
    Pedals {
        throttle: (accel / car.engine_accel.max(f32::EPSILON)).max(0.0),
        steer_deg: math::atan(curvature * car.wheelbase()).to_degrees(),
        brake: -accel / car.grip,
    }
}
