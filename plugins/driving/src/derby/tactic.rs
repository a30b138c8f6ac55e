//! The ways to drive that the derby driver chooses between.

use super::Derby;
use super::ghost::Ghosts;
use crate::footprint::Footprint;
use crate::handling::{Demand, Pose, curvature_for, full_lock, speed_for};
use std::f32::consts::FRAC_PI_2;
use tickscope_core::Car;
use tickscope_core::prelude::*;

/// The seconds in which the pedals close a gap in speed.
const PEDAL_TIME: f32 = 0.15;
/// A charge steers for a point at most this many seconds ahead, so that it lines up early.
const LOOK_TIME: f32 = 0.5;
/// It leads its target by at most this many seconds.
const MOST_LEAD: f32 = 1.5;
/// The last of a charge, so many car lengths, is straight at the target.
const STRAIGHT_RUN: f32 = 2.0;
/// The shares of its grip that it turns with, forwards and in reverse, where a car spins easily.
const TURNING_GRIP: f32 = 0.9;
const REVERSING_GRIP: f32 = 0.6;
/// The share of its grip with which it plans to slow for a corner of its route.
const BRAKING_GRIP: f32 = 0.6;

/// An opening with fixed controls, and then a charge at the target.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Tactic {
    /// The seconds of the opening that are left.
    pub(super) opening: f32,
    /// Whether the opening is in reverse.
    pub(super) reverse: bool,
    /// How hard the opening swings the nose, from −1 (right) to 1 (left).
    pub(super) swing: f32,
    /// How wide the charge goes to come in on the target's left flank; negative for its right.
    pub(super) flank: f32,
}

/// Every attack that it tries.
pub(super) fn attacks() -> impl Iterator<Item = Tactic> {
    let charges = [0.0, 0.7, -0.7, 1.4, -1.4].map(|flank| Tactic { flank, ..Tactic::default() });
    let openings = [(false, 0.5), (false, 1.2), (true, 0.8), (true, 1.7)];
    let opened = openings.into_iter().flat_map(|(reverse, opening)| {
        [1.0, 0.0, -1.0].map(|swing| Tactic { opening, reverse, swing, flank: 0.0 })
    });
    charges.into_iter().chain(opened)
}

/// Every way that it tries of getting away, each for `opening` seconds.
pub(super) fn escapes(opening: f32) -> impl Iterator<Item = Tactic> {
    [true, false].into_iter().flat_map(move |reverse| {
        [0.0, 0.4, -0.4, 1.0, -1.0].map(|swing| Tactic { opening, reverse, swing, flank: 0.0 })
    })
}

/// Drops the corners of a route that the car has reached or passed.
pub(super) fn corners_left<'r>(mut route: &'r [Vec2], pose: &Pose, car: &Car) -> &'r [Vec2] {
    while let [corner, rest @ ..] = route {
        let to_corner = *corner - pose.axle;
        let passed = rest.first().is_some_and(|next| to_corner.dot(*next - *corner) < 0.0);
        if to_corner.length() > car.length * if passed { 1.0 } else { 0.5 } {
            break;
        }
        route = rest;
    }
    route
}

impl Tactic {
    pub(super) fn is_reversing(&self) -> bool {
        self.reverse && self.opening > 0.0
    }

    pub(super) fn after(self, seconds: f32) -> Self {
        Self { opening: (self.opening - seconds).max(0.0), ..self }
    }

    /// Where the charge heads: for where the target will be, or out beside that to find its flank.
    pub(super) fn aim(&self, pose: &Pose, car: &Car, target: &Footprint) -> Vec2 {
        let (towards, distance) = (target.at - pose.centre(car)).normalize_and_length();
        let closing = (pose.speed.max(0.0) - target.velocity.dot(towards)).max(0.0);
        let (gap, accel) = ((distance - target.half.x).max(0.0), car.engine_accel);
        let time = 2.0 * gap / (closing + (closing * closing + 2.0 * accel * gap).sqrt()).max(1.0);
        let meeting = target.at + target.velocity * time.min(MOST_LEAD);
        // The detour shrinks as the car draws level with the target, so it curls in from the side.
        let short_of_level = (meeting - pose.centre(car)).dot(target.forward).abs();
        let detour = short_of_level.min((distance - STRAIGHT_RUN * car.length).max(0.0));
        meeting + target.forward.perp() * self.flank * detour
    }

    /// The controls now. `route` holds the corners that are still to go round, if any.
    pub(super) fn demand(
        &self,
        driver: &Derby,
        pose: &Pose,
        car: &Car,
        ghosts: &Ghosts<'_>,
        route: &[Vec2],
    ) -> Demand {
        let grip = car.grip * if pose.speed < 0.0 { REVERSING_GRIP } else { TURNING_GRIP };
        let tightest = full_lock(car).min(curvature_for(grip, pose.speed));
        let (swing, speed) = if self.opening > 0.0 {
            let speed = if self.reverse { -driver.reverse_speed } else { driver.ram_speed };
            (self.swing * tightest, speed)
        } else if let Some(&corner) = route.first() {
            let turning = speed_for(grip, full_lock(car));
            let braking = 2.0 * BRAKING_GRIP * car.grip * corner.distance(pose.axle);
            charge(
                round_obstacles(corner, pose, car, ghosts),
                driver.ram_speed.min((turning * turning + braking).sqrt()),
                pose,
                car,
            )
        } else {
            let aim = self.aim(pose, car, &ghosts.target.body);
            charge(round_obstacles(aim, pose, car, ghosts), driver.ram_speed, pose, car)
        };
        // Rolling backwards, the opposite lock swings the nose the same way.
        let backwards = pose.speed + speed.signum() * f32::EPSILON.sqrt() < 0.0;
        let curvature = swing.clamp(-tightest, tightest) * if backwards { -1.0 } else { 1.0 };
        Demand::new(curvature, speed, PEDAL_TIME, pose, car)
    }
}

/// The curvature and the speed that take the car to `aim`.
fn charge(aim: Vec2, top_speed: f32, pose: &Pose, car: &Car) -> (f32, f32) {
    let distance = aim.distance(pose.axle).max(f32::EPSILON);
    let turn = math::angle_between(pose.forward, aim - pose.axle);
    let bend = 2.0 * math::sin(turn.clamp(-FRAC_PI_2, FRAC_PI_2));
    let look = distance.min((pose.speed * LOOK_TIME).max(car.length));
    let needed = if turn.abs() < FRAC_PI_2 { (bend / distance).abs() } else { f32::MAX };
    (bend / look, top_speed.min(speed_for(TURNING_GRIP * car.grip, needed.min(full_lock(car)))))
}

/// Moves `aim` to the side of the nearest thing on the way to it that is not worth hitting.
fn round_obstacles(aim: Vec2, pose: &Pose, car: &Car, ghosts: &Ghosts<'_>) -> Vec2 {
    let (towards, distance) = (aim - pose.axle).normalize_and_length();
    let obstacles = ghosts.others.iter().flatten().filter(|ghost| ghost.worth == 0.0);
    let detours = obstacles.filter_map(|ghost| {
        let offset = ghost.body.at - pose.axle;
        let (left, clearance) = (towards.perp_dot(offset), ghost.agent.radius() + car.width);
        let in_the_way = left.abs() < clearance && (0.0..distance).contains(&towards.dot(offset));
        in_the_way.then(|| ghost.body.at - towards.perp() * clearance.copysign(left))
    });
    detours.min_by(|a, b| a.distance(pose.axle).total_cmp(&b.distance(pose.axle))).unwrap_or(aim)
}
