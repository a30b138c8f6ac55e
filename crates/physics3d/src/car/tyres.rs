//! What the tyres do: each axle rolls where it points until its friction circle is used up.
//!
//! The two circles add up to the car's `grip`, so no mix of pedals and steering can give more.
//! Everything here is in the car's axes and for each kilogram of it.

use std::f32::consts::FRAC_1_SQRT_2;
use tickscope_core::{Car, Drivetrain, Pedals, Vec2, math};

/// The front axle's share of the grip. Just under half, so that a car that is asked for too much
/// runs wide and does not spin.
const FRONT_GRIP: f32 = 0.49;
/// What slows a car that coasts, in m/s².
const ROLLING_DRAG: f32 = 0.3;
/// Each axle's push changes what the other needs; this many rounds settle them.
const ROUNDS: usize = 4;

/// The car's movement over the ground.
#[derive(Clone, Copy)]
pub(super) struct FlatMotion {
    pub(super) velocity: Vec2,
    pub(super) yaw_rate: f32,
}

/// The tyres' work in one step.
pub(super) struct Grip {
    /// The change of velocity.
    pub(super) push: Vec2,
    /// The change of yaw rate.
    pub(super) twist: f32,
    /// How fast the front and the rear still slide sideways, in m/s.
    pub(super) slip: [f32; 2],
}

/// One axle. Its limits and pushes are changes of the car's velocity over the step.
struct Axle {
    /// How far it is ahead of the centre.
    ahead: f32,
    /// The way that it rolls.
    rolls: Vec2,
    /// The radius of its friction circle.
    circle: f32,
    engine: f32,
    brake: f32,
    /// How much of the circle is kept for the pedals, however hard it corners.
    reserved: f32,
    /// What it gives along and across `rolls`.
    given: Vec2,
}

pub(super) fn grip(
    car: &Car,
    pedals: Pedals,
    grounded: [bool; 4],
    before: FlatMotion,
    dt: f32,
) -> Grip {
    let inertia = (car.length * car.length + car.width * car.width) / 12.0;
    let mut axles = axles(car, pedals, grounded, before.velocity, dt);
    let mut motion = before;
    for _ in 0..ROUNDS {
        axles.iter_mut().for_each(|axle| axle.push(&mut motion, inertia));
    }
    Grip {
        push: motion.velocity - before.velocity,
        twist: motion.yaw_rate - before.yaw_rate,
        slip: axles.map(|axle| axle.speed(&motion, axle.rolls.perp()).abs()),
    }
}

fn axles(car: &Car, pedals: Pedals, grounded: [bool; 4], velocity: Vec2, dt: f32) -> [Axle; 2] {
    let (engine, brake) = engine_and_brake(car, pedals, velocity, dt);
    let front_drive = if car.drive == Drivetrain::All { FRONT_GRIP } else { 0.0 };
    let axle = |side: f32, wheels: &[bool], steer_deg: f32, grip: f32, drive: f32| Axle {
        ahead: side * car.wheelbase() / 2.0,
        rolls: math::direction(steer_deg.to_radians()),
        circle: car.grip * grip * dt * wheels.iter().filter(|&&down| down).count() as f32 / 2.0,
        engine: engine * drive,
        brake: brake * grip,
        reserved: 0.0,
        given: Vec2::ZERO,
    };
    // The rear always corners first, which keeps the tail in line. The front shares, so that the
    // pedals still work at full lock.
    let mut front = axle(1.0, &grounded[..2], pedals.steer_deg, FRONT_GRIP, front_drive);
    front.reserved = (front.engine.abs() + front.brake).min(front.circle * FRAC_1_SQRT_2);
    [front, axle(-1.0, &grounded[2..], 0.0, 1.0 - FRONT_GRIP, 1.0 - front_drive)]
}

/// What the engine and the brakes would do to the speed in one step, given grip enough.
fn engine_and_brake(car: &Car, pedals: Pedals, velocity: Vec2, dt: f32) -> (f32, f32) {
    let headroom = car.max_speed - velocity.length();
    let engine = pedals.throttle * (1.0 - pedals.brake) * car.engine_accel * dt;
    let most = headroom.max(0.0) + if engine * velocity.x < 0.0 { velocity.x.abs() } else { 0.0 };
    let drag = if pedals.throttle == 0.0 { ROLLING_DRAG * dt } else { 0.0 };
    let brake = (pedals.brake * car.grip * dt).max(drag).max(-headroom);
    (engine.clamp(-most, most), brake)
}

impl Axle {
    /// Updates its push to the one that stops its sliding, as far as its circle allows.
    fn push(&mut self, motion: &mut FlatMotion, inertia: f32) {
        let across = self.rolls.perp();
        let most = self.left_after(self.reserved);
        let sideways = (self.given.y + self.to_stop(motion, across, inertia)).clamp(-most, most);
        self.apply(motion, across * (sideways - self.given.y), inertia);

        let most = self.left_after(sideways);
        let to_hold = self.given.x + self.to_stop(motion, self.rolls, inertia);
        let along = to_hold.clamp(self.engine - self.brake, self.engine + self.brake);
        let along = along.clamp(-most, most);
        self.apply(motion, self.rolls * (along - self.given.x), inertia);
        self.given = Vec2::new(along, sideways);
    }

    /// What is left of the circle at right angles to a push.
    fn left_after(&self, used: f32) -> f32 {
        (self.circle * self.circle - used * used).max(0.0).sqrt()
    }

    fn speed(&self, motion: &FlatMotion, direction: Vec2) -> f32 {
        (motion.velocity + Vec2::Y * (motion.yaw_rate * self.ahead)).dot(direction)
    }

    /// The push that would stop it moving in `direction`.
    fn to_stop(&self, motion: &FlatMotion, direction: Vec2, inertia: f32) -> f32 {
        let lever = self.ahead * direction.y;
        -self.speed(motion, direction) / (1.0 + lever * lever / inertia)
    }

    fn apply(&self, motion: &mut FlatMotion, push: Vec2, inertia: f32) {
        motion.velocity += push;
        motion.yaw_rate += self.ahead * push.y / inertia;
    }
}
