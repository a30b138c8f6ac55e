//! Bodies, and the limits that hold whatever the intent asks.

use crate::agent::direction_of_travel;
use crate::{Motion, math};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The shape and limits of an agent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Body {
    /// Walks in any direction.
    Disc(Disc),
    /// Rolls, and is kicked.
    Ball(Ball),
    /// Drives on four wheels.
    Car(Car),
}

/// A body that walks in any direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Disc {
    /// In metres.
    #[schemars(range(min = 0.001, max = 1000.0))]
    pub radius: f32,
    /// Top speed in m/s.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    pub max_speed: f32,
    /// The most that the velocity can change, in m/s². Unlimited if left out.
    #[schemars(range(min = 0.0, max = 1_000_000.0))]
    pub max_accel: Option<f32>,
    /// How fast it can turn to face another way, in degrees a second. At once if left out.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    pub turn_rate_deg: Option<f32>,
    /// Whether other bodies bump into it and steer round it. Walls stop it either way.
    pub solid: bool,
}

/// A body that rolls until friction stops it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Ball {
    /// In metres.
    #[schemars(range(min = 0.01, max = 100.0))]
    pub radius: f32,
    /// Top speed in m/s.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub max_speed: f32,
    /// How fast it slows as it rolls, in m/s².
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub friction: f32,
    /// The share of its speed into a wall that it keeps on the way out.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub bounce: f32,
}

/// A body on four wheels, driven by pedals and steering.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Car {
    /// Top speed in m/s.
    #[schemars(range(min = 0.0, max = 150.0))]
    pub max_speed: f32,
    /// Acceleration at full throttle, in m/s².
    #[schemars(range(min = 0.0, max = 50.0))]
    pub engine_accel: f32,
    /// The most that the tyres give in any direction, in m/s².
    #[schemars(range(min = 0.5, max = 50.0))]
    pub grip: f32,
    /// Full lock, in degrees.
    #[schemars(range(min = 1.0, max = 60.0))]
    pub max_steer_deg: f32,
    /// Which wheels the engine turns.
    pub drive: Drivetrain,
    /// In kilograms.
    #[schemars(range(min = 50.0, max = 50_000.0))]
    pub mass: f32,
    /// Nose to tail, in metres.
    #[schemars(range(min = 1.0, max = 20.0))]
    pub length: f32,
    /// Side to side, in metres.
    #[schemars(range(min = 0.8, max = 5.0))]
    pub width: f32,
}

/// Which wheels the engine turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Drivetrain {
    /// All four.
    #[default]
    All,
    /// The rear two.
    Rear,
}

impl Default for Body {
    fn default() -> Self {
        Self::Disc(Disc::default())
    }
}

impl Default for Disc {
    fn default() -> Self {
        Self::new(0.5, 3.0, None)
    }
}

impl Default for Ball {
    fn default() -> Self {
        Self { radius: 0.22, max_speed: 40.0, friction: 3.0, bounce: 0.7 }
    }
}

impl Default for Car {
    fn default() -> Self {
        Self {
            max_speed: 50.0,
            engine_accel: 5.0,
            grip: 10.0,
            max_steer_deg: 30.0,
            drive: Drivetrain::All,
            mass: 1200.0,
            length: 4.0,
            width: 1.8,
        }
    }
}

impl Body {
    /// A disc with no limit on its acceleration.
    pub fn disc(radius: f32, max_speed: f32) -> Self {
        Self::Disc(Disc::new(radius, max_speed, None))
    }

    /// What a scenario calls this kind of body.
    #[doc(hidden)]
    pub fn name(&self) -> &'static str {
        match self {
            Self::Disc(_) => "Disc",
            Self::Ball(_) => "Ball",
            Self::Car(_) => "Car",
        }
    }

    /// The radius of the smallest circle that holds the body.
    #[inline]
    pub fn radius(&self) -> f32 {
        match self {
            Self::Disc(disc) => disc.radius,
            Self::Ball(ball) => ball.radius,
            Self::Car(car) => Vec2::new(car.length, car.width).length() / 2.0,
        }
    }

    /// Top speed in m/s.
    #[inline]
    pub fn max_speed(&self) -> f32 {
        match self {
            Self::Disc(disc) => disc.max_speed,
            Self::Ball(ball) => ball.max_speed,
            Self::Car(car) => car.max_speed,
        }
    }

    /// The most that it can change its own velocity, in m/s²; `None` is unlimited.
    #[inline]
    pub fn max_accel(&self) -> Option<f32> {
        match self {
            Self::Disc(disc) => disc.max_accel,
            Self::Ball(_) => Some(0.0),
            Self::Car(car) => Some(car.grip),
        }
    }

    /// Whether other bodies bump into it and steer round it.
    #[inline]
    pub fn is_solid(&self) -> bool {
        !matches!(self, Self::Disc(Disc { solid: false, .. }))
    }

    /// The car's limits, if this is a car.
    pub fn car(&self) -> Option<&Car> {
        match self {
            Self::Car(car) => Some(car),
            _ => None,
        }
    }

    /// The ball's limits, if this is a ball.
    pub fn ball(&self) -> Option<&Ball> {
        match self {
            Self::Ball(ball) => Some(ball),
            _ => None,
        }
    }
}

impl Disc {
    /// A disc with these limits.
    pub const fn new(radius: f32, max_speed: f32, max_accel: Option<f32>) -> Self {
        Self { radius, max_speed, max_accel, turn_rate_deg: None, solid: true }
    }

    /// The velocity after one tick of `motion`, within the limits. Pedals mean nothing to a disc.
    #[inline]
    pub fn next_velocity(&self, velocity: Vec2, motion: Motion, dt: f32) -> Vec2 {
        let wanted = motion.velocity().unwrap_or_default().clamp_length_max(self.max_speed);
        match self.max_accel {
            Some(accel) => (velocity + (wanted - velocity).clamp_length_max(accel * dt))
                .clamp_length_max(self.max_speed),
            None => wanted,
        }
    }

    /// The heading after one tick, within the turn rate. It turns to `face` if there is one, or else
    /// the way that it moves.
    #[inline]
    pub fn next_heading(&self, heading: f32, velocity: Vec2, face: Option<f32>, dt: f32) -> f32 {
        let wanted = face.map(math::wrap_angle).or_else(|| direction_of_travel(velocity));
        let wanted = wanted.unwrap_or(heading);
        let most = self.turn_rate_deg.map_or(f32::INFINITY, |rate| rate.to_radians() * dt);
        let turn = math::wrap_angle(wanted - heading);
        if turn.abs() <= most { wanted } else { math::wrap_angle(heading + most.copysign(turn)) }
    }
}

impl Ball {
    /// The velocity after rolling freely for `dt` seconds.
    pub fn next_velocity(&self, velocity: Vec2, dt: f32) -> Vec2 {
        let speed = (velocity.length().min(self.max_speed) - self.friction * dt).max(0.0);
        velocity.normalize_or_zero() * speed
    }
}

impl Car {
    /// From the front axle to the rear one, in metres. The centre lies midway.
    pub fn wheelbase(&self) -> f32 {
        self.length * 0.65
    }

    /// The radius of a wheel, in metres.
    pub fn wheel_radius(&self) -> f32 {
        self.length * 0.085
    }

    /// The height of the body's box, in metres.
    pub fn height(&self) -> f32 {
        self.length * 0.175
    }
}
