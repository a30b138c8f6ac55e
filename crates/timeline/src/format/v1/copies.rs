//! Bodies, input and facts as format 1 has them, so that core's own types are free to change.

use crate::format::{Written, not_in_format};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tickscope_core::{Ball, Body, Car, Disc, Drivetrain, Fact, Facts, Input, Vec2};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::format) enum BodyFile {
    Disc {
        radius: f32,
        max_speed: f32,
        max_accel: Option<f32>,
    },
    Ball {
        radius: f32,
        max_speed: f32,
        friction: f32,
        bounce: f32,
    },
    Car {
        max_speed: f32,
        engine_accel: f32,
        grip: f32,
        max_steer_deg: f32,
        drive: DrivetrainFile,
        mass: f32,
        length: f32,
        width: f32,
    },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::format) enum DrivetrainFile {
    All,
    Rear,
}

impl BodyFile {
    #[inline]
    pub(in crate::format) fn write(body: Body) -> Written<Self> {
        Ok(match body {
            Body::Disc(Disc { radius, max_speed, max_accel, .. }) => {
                Self::Disc { radius, max_speed, max_accel }
            }
            Body::Ball(Ball { radius, max_speed, friction, bounce, .. }) => {
                Self::Ball { radius, max_speed, friction, bounce }
            }
            Body::Car(car) => {
                let Car {
                    max_speed, engine_accel, grip, max_steer_deg, mass, length, width, ..
                } = car;
                let drive = match car.drive {
                    Drivetrain::All => DrivetrainFile::All,
                    Drivetrain::Rear => DrivetrainFile::Rear,
                    other => not_in_format(other)?,
                };
                Self::Car {
                    max_speed,
                    engine_accel,
                    grip,
                    max_steer_deg,
                    drive,
                    mass,
                    length,
                    width,
                }
            }
            other => not_in_format(other)?,
        })
    }

    /// Whether this body comes back whole.
    #[inline]
    pub(in crate::format) fn holds(body: &Body) -> bool {
        matches!(Self::write(*body), Ok(file) if file.read() == *body)
    }

    #[inline]
    pub(in crate::format) fn read(self) -> Body {
        match self {
            Self::Disc { radius, max_speed, max_accel } => {
                Body::Disc(Disc::new(radius, max_speed, max_accel))
            }
            Self::Ball { radius, max_speed, friction, bounce } => {
                let mut ball = Ball::default();
                (ball.radius, ball.max_speed) = (radius, max_speed);
                (ball.friction, ball.bounce) = (friction, bounce);
                Body::Ball(ball)
            }
            Self::Car {
                max_speed,
                engine_accel,
                grip,
                max_steer_deg,
                drive,
                mass,
                length,
                width,
            } => {
                let mut car = Car::default();
                (car.max_speed, car.engine_accel, car.grip) = (max_speed, engine_accel, grip);
                (car.max_steer_deg, car.mass) = (max_steer_deg, mass);
                (car.length, car.width) = (length, width);
                car.drive = match drive {
                    DrivetrainFile::All => Drivetrain::All,
                    DrivetrainFile::Rear => Drivetrain::Rear,
                };
                Body::Car(car)
            }
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::format) struct InputFile {
    stick: Vec2,
    primary: bool,
    secondary: bool,
    switch: bool,
}

impl From<Input> for InputFile {
    fn from(Input { stick, primary, secondary, switch, .. }: Input) -> Self {
        Self { stick, primary, secondary, switch }
    }
}

impl From<InputFile> for Input {
    fn from(InputFile { stick, primary, secondary, switch }: InputFile) -> Self {
        let mut input = Self::from_stick(stick);
        (input.primary, input.secondary, input.switch) = (primary, secondary, switch);
        input
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct FactsFile(BTreeMap<String, FactFile>);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum FactFile {
    Flag(bool),
    Count(i64),
    Number(f64),
    Text(String),
}

impl FactsFile {
    pub(super) fn write(facts: &Facts) -> Written<Self> {
        let entry = |(name, fact): (&str, &Fact)| {
            let fact = match fact.clone() {
                Fact::Flag(flag) => FactFile::Flag(flag),
                Fact::Count(count) => FactFile::Count(count),
                Fact::Number(number) => FactFile::Number(number),
                Fact::Text(text) => FactFile::Text(text),
                other => not_in_format(other)?,
            };
            Ok((name.to_owned(), fact))
        };
        facts.iter().map(entry).collect::<Written<_>>().map(Self)
    }

    pub(super) fn read(self) -> Facts {
        let mut facts = Facts::default();
        for (name, fact) in self.0 {
            match fact {
                FactFile::Flag(flag) => facts.set(&name, flag),
                FactFile::Count(count) => facts.set(&name, count),
                FactFile::Number(number) => facts.set(&name, number),
                FactFile::Text(text) => facts.set(&name, text),
            }
        }
        facts
    }
}
