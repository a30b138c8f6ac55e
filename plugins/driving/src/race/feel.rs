//! Learning how soft the tyres are, for physics in which they must slip before they grip.
//!
//! On tyres that roll where they point, as in the rapier3d backend, it changes nothing.

use super::lane::Guidance;
use super::line::Line;
use crate::handling::{self, Pose};
use tickscope_core::Car;
use tickscope_core::prelude::*;

/// About how many seconds of hard cornering it takes to learn.
const LEARNING_TIME: f32 = 0.5;
/// It learns only above this speed in m/s, and below this share of its grip, past which a tyre
/// slides whatever it is made of.
const LEARNING_SPEED: f32 = 8.0;
const LEARNING_GRIP: f32 = 0.85;
/// Less slip than this, in radians at full grip, is only the grain of the ticks.
const SOFT: f32 = 0.015;
/// The most slip or extra lock that it will believe, in radians at full grip.
const SOFTEST: f32 = 0.15;
/// Slip that is more than this many radians off what it expects is a real slide.
const SURPRISE: f32 = 0.06;
/// The share of its speed that it leaves in hand, for each radian of slip.
const IN_HAND: f32 = 2.0;
/// What it assumes until it knows better, in physics that does not tell it about its wheels.
const ROAD_TYRES: [f32; 2] = [0.04, 0.015];

/// What the driver has learnt of its tyres.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Feel {
    /// How far the tail hangs out at full grip, in radians.
    slip: f32,
    /// The extra lock that it needs at full grip, in radians.
    understeer: f32,
    /// Its heading and its steering on the last tick, in radians.
    heading: f32,
    steer: f32,
    /// Whether it has been fast enough to learn anything.
    warm: bool,
}

impl Feel {
    /// Compares what the car did in the last tick with how it was steered.
    pub(super) fn learn(&mut self, me: &Agent, car: &Car, frame: &Frame) {
        let (tick, dt) = (frame.tick, frame.dt);
        let yaw_rate = math::wrap_angle(me.heading - self.heading) / dt;
        self.heading = me.heading;
        let own = math::rotate(me.velocity(), -me.heading);
        // No physics has described the wheels before its first step.
        if !self.warm && tick > 0 && own.x > LEARNING_SPEED {
            self.warm = true;
            if me.chassis.is_none() {
                [self.slip, self.understeer] = ROAD_TYRES;
            }
        }
        let load = yaw_rate * own.x / car.grip;
        let asked =
            (math::tan(self.steer - self.understeer * load) / car.wheelbase()) * own.x * own.x;
        if own.x < LEARNING_SPEED || load.abs().max(asked.abs() / car.grip) > LEARNING_GRIP {
            return;
        }
        let slip = (yaw_rate * car.wheelbase() / 2.0 - own.y) / own.x;
        let understeer = self.steer - math::atan(yaw_rate * car.wheelbase() / own.x);
        for (learnt, seen) in [(&mut self.slip, slip), (&mut self.understeer, understeer)] {
            let step = (seen - *learnt * load) * load * (dt / LEARNING_TIME).min(1.0);
            *learnt = (*learnt + step).clamp(0.0, SOFTEST);
        }
    }

    fn is_soft(&self) -> bool {
        self.slip > SOFT
    }

    /// The pose to steer by, in a bend of `curvature`.
    ///
    /// On soft tyres the course lags the nose, and steering by the course would set the car
    /// snaking. So it steers by the nose, less the slip that the bend should cause.
    pub(super) fn pose(&self, me: &Agent, car: &Car, curvature: f32) -> Pose {
        if !self.is_soft() {
            return Pose::of(me, car);
        }
        let expected = -self.slip * load(curvature, me, car);
        let slip = handling::slip_angle(me, car);
        let believed = expected.clamp(slip - SURPRISE, slip + SURPRISE);
        Pose { forward: math::rotate(me.forward(), believed), ..Pose::of(me, car) }
    }

    /// Soft tyres answer late, so it turns in early and leaves some speed in hand.
    pub(super) fn allow_for(
        &self,
        guidance: &mut Guidance,
        line: &Line,
        station: f32,
        me: &Agent,
        car: &Car,
    ) {
        if !self.is_soft() {
            return;
        }
        let lag = self.slip * me.speed() / car.grip;
        let soon = line.at(line.ahead(station, me.speed() * lag));
        guidance.curvature += soon.curvature - line.at(station).curvature;
        guidance.speed *= 1.0 - IN_HAND * self.slip;
    }

    /// Adds the extra lock that a turn of `curvature` needs, and remembers the steering.
    pub(super) fn steer(
        &mut self,
        pedals: Pedals,
        curvature: f32,
        me: &Agent,
        car: &Car,
    ) -> Pedals {
        let extra = if self.is_soft() { self.understeer * load(curvature, me, car) } else { 0.0 };
        let steer_deg = pedals.steer_deg + extra.to_degrees();
        let steer_deg = steer_deg.clamp(-car.max_steer_deg, car.max_steer_deg);
        self.steer = steer_deg.to_radians();
        Pedals { steer_deg, ..pedals }
    }
}

/// The share of the grip that a turn takes; left is positive.
fn load(curvature: f32, me: &Agent, car: &Car) -> f32 {
    (curvature * me.velocity().length_squared() / car.grip).clamp(-1.0, 1.0)
}
