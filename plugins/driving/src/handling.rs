//! How a driver thinks a car handles: a rear axle that rolls along arcs, inside a friction circle.

use tickscope_core::Car;
use tickscope_core::prelude::*;

/// Below this speed in m/s, the way that a car points says more than the way that it moves.
const CRAWL: f32 = 5.0;
/// A slide of more than this, in radians, is met with opposite lock.
const SLIDE: f32 = 0.1;
/// The share of its grip that it will brake with, however hard it is cornering.
const BRAKING_RESERVE: f32 = 0.4;

/// The car that an agent is, with its pace as its top speed, or else a halt with the reason.
pub(crate) fn car_or_halt(intent: &mut Intent, cx: &mut Cx<'_>) -> Option<Car> {
    let reason = match cx.me.body.car().copied() {
        None => "only a car can be driven; give this kind `body: Car()`",
        Some(_) if intent.paced(f32::INFINITY) == 0.0 => "its pace is 0",
        Some(mut car) => {
            car.max_speed = intent.paced(car.max_speed);
            return Some(car);
        }
    };
    halt(intent);
    cx.trace.why(reason);
    None
}

pub(crate) fn halt(intent: &mut Intent) {
    (intent.motion, intent.purpose) =
        (Motion::Drive(Pedals { brake: 1.0, ..Pedals::default() }), Purpose::Wait);
}

/// Where a car is and how it moves, now or in a forecast.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    /// The middle of the rear axle, which rolls straight ahead and so is the simplest to steer.
    pub(crate) axle: Vec2,
    /// The unit vector along which the axle rolls forwards.
    pub(crate) forward: Vec2,
    /// Negative in reverse.
    pub(crate) speed: f32,
}

/// What a driver asks of a car.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    /// One over the radius of the turn; left is positive.
    pub(crate) curvature: f32,
    /// The change of [`Pose::speed`], in m/s².
    pub(crate) accel: f32,
}

/// The curvature at full lock.
pub(crate) fn full_lock(car: &Car) -> f32 {
    math::tan(car.max_steer_deg.to_radians()) / car.wheelbase()
}

/// The curvature that takes a sideways acceleration of `accel` at `speed`.
pub(crate) fn curvature_for(accel: f32, speed: f32) -> f32 {
    accel / (speed * speed).max(f32::EPSILON)
}

/// The speed at which a turn of `curvature` takes a sideways acceleration of `accel`.
pub(crate) fn speed_for(accel: f32, curvature: f32) -> f32 {
    (accel / curvature.abs().max(f32::EPSILON)).sqrt()
}

/// What is left of a friction circle of `grip`, at right angles to `used`.
pub(crate) fn grip_left(grip: f32, used: f32) -> f32 {
    (grip * grip - used * used).max(0.0).sqrt()
}

pub(crate) fn yaw_rate(agent: &Agent) -> f32 {
    agent.chassis.as_ref().map_or(0.0, |chassis| chassis.angular_velocity.z)
}

/// The angle from the way that the rear axle points to the way that it goes, at speed.
pub(crate) fn slip_angle(agent: &Agent, car: &Car) -> f32 {
    let swing = agent.forward().perp() * yaw_rate(agent) * car.wheelbase() / 2.0;
    let velocity = agent.velocity() - swing;
    let rolling = agent.forward() * velocity.dot(agent.forward()).signum();
    if velocity.length() < CRAWL { 0.0 } else { math::angle_between(rolling, velocity) }
}

impl Pose {
    pub(crate) fn of(agent: &Agent, car: &Car) -> Self {
        let forward = math::rotate(agent.forward(), slip_angle(agent, car));
        let axle = agent.at() - agent.forward() * car.wheelbase() / 2.0;
        Self { axle, forward, speed: agent.velocity().dot(forward) }
    }

    pub(crate) fn centre(&self, car: &Car) -> Vec2 {
        self.axle + self.forward * car.wheelbase() / 2.0
    }

    /// Rolls on for `dt` seconds. A turn that is too tight for the tyres runs wide.
    pub(crate) fn advance(&mut self, demand: Demand, car: &Car, dt: f32) {
        let tightest = curvature_for(grip_left(car.grip, demand.accel), self.speed);
        let distance = (self.speed + demand.accel * dt / 2.0) * dt;
        let half_turn =
            math::direction(demand.curvature.clamp(-tightest, tightest) * distance / 2.0);
        self.axle += half_turn.rotate(self.forward) * distance;
        self.forward = half_turn.rotate(half_turn.rotate(self.forward));
        self.speed += demand.accel * dt;
    }
}

impl Demand {
    /// Turns by `curvature`, and uses the grip that is left to reach `speed` in `seconds`.
    pub(crate) fn new(curvature: f32, speed: f32, seconds: f32, pose: &Pose, car: &Car) -> Self {
        let lock = full_lock(car);
        let curvature = curvature.clamp(-lock, lock);
        let spare = grip_left(car.grip, curvature * pose.speed * pose.speed);
        let accel = (speed.clamp(-car.max_speed, car.max_speed) - pose.speed) / seconds;
        let most = if is_braking(accel, pose.speed) {
            spare.max(BRAKING_RESERVE * car.grip).min(pose.speed.abs() / seconds + car.engine_accel)
        } else {
            spare.min(car.engine_accel)
        };
        Self { curvature, accel: accel.clamp(-most, most) }
    }

    pub(crate) fn pedals(self, agent: &Agent, car: &Car) -> Pedals {
        let rolling = agent.velocity().dot(agent.forward());
        let slip = slip_angle(agent, car);
        let opposite_lock = if rolling > 0.0 { slip - slip.clamp(-SLIDE, SLIDE) } else { 0.0 };
        let steer = math::atan(self.curvature * car.wheelbase()) + opposite_lock;
        let steer_deg = steer.to_degrees().clamp(-car.max_steer_deg, car.max_steer_deg);
        if is_braking(self.accel, rolling) {
            Pedals { throttle: 0.0, steer_deg, brake: (self.accel.abs() / car.grip).min(1.0) }
        } else {
            let throttle = self.accel / car.engine_accel.max(f32::EPSILON);
            Pedals { throttle: throttle.clamp(-1.0, 1.0), steer_deg, brake: 0.0 }
        }
    }
}

fn is_braking(accel: f32, speed: f32) -> bool {
    /// Slower than this, in m/s, the engine may take over from the brake and change direction.
    const ROLLING: f32 = 0.3;
    accel * speed < 0.0 && speed.abs() > ROLLING
}

/// Draws how fast each tyre slides.
pub(crate) fn draw_slip(agent: &Agent, trace: &mut Trace) {
    const SLIP: Pen = Pen::new("tyre slip", Meaning::Threat);
    /// Slower sliding, in m/s, is not worth a mark.
    const NOTICEABLE: f32 = 0.2;
    let Some(chassis) = agent.chassis.as_ref().filter(|_| trace.is_on()) else { return };
    trace.value("tyre slip", chassis.wheels.iter().map(|wheel| wheel.slip).fold(0.0, f32::max));
    for wheel in chassis.wheels.iter().filter(|wheel| wheel.slip > NOTICEABLE) {
        let at = (agent.pos + rotated(wheel.hub, chassis.rotation)).truncate();
        trace.circle(SLIP, at, (wheel.slip.sqrt() / 2.0).min(agent.radius()));
    }
}

/// `rotation * point`, spelt out because glam's own rounds differently with and without SIMD.
fn rotated(point: Vec3, rotation: tickscope_core::Quat) -> Vec3 {
    let (axis, w) = (rotation.xyz(), rotation.w);
    point * (w * w - axis.dot(axis))
        + axis * (point.dot(axis) * 2.0)
        + axis.cross(point) * (w * 2.0)
}
