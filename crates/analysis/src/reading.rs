//! The fields of a pose and of an intent, in a form that can be compared and shown.

use crate::dump::{name_of, purpose_name};
use serde_json::Value;
use std::fmt;
use tickscope_core::{Action, Agent, Frame, Intent, Motion, Pedals};

/// One field's value. Numbers are equal when their bits are, as they are for the hash.
///
/// It is shown in full, or rounded if the format gives a precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading<'a> {
    Nothing,
    Text(&'a str),
    Angle(Bits<1>),
    Pair(Bits<2>),
    Triple(Bits<3>),
    Rotation(Bits<4>),
    Velocity(Bits<2>),
    Pedals(Bits<3>),
    Kick(&'a str, Bits<2>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits<const N: usize>([f32; N]);

impl<const N: usize> PartialEq for Bits<N> {
    fn eq(&self, other: &Self) -> bool {
        self.0.map(f32::to_bits) == other.0.map(f32::to_bits)
    }
}

pub(crate) type Field<'a> = (&'static str, Reading<'a>);

/// The fields of an agent that are known before it decides, under the dump's names.
pub(crate) fn pose(agent: &Agent) -> [Field<'_>; 7] {
    let chassis = agent.chassis.as_deref();
    let rotation = chassis.map(|chassis| Reading::Rotation(Bits(chassis.rotation.into())));
    let spin = chassis.map(|chassis| Reading::Triple(Bits(chassis.angular_velocity.into())));
    [
        ("pos", Reading::Triple(Bits(agent.pos.into()))),
        ("vel", Reading::Triple(Bits(agent.vel.into()))),
        ("heading_deg", Reading::Angle(Bits([agent.heading]))),
        ("rotation", rotation.unwrap_or(Reading::Nothing)),
        ("angular_velocity", spin.unwrap_or(Reading::Nothing)),
        ("kind", Reading::Text(agent.kind.as_str())),
        ("team", text(agent.team.map(|team| team.as_str()))),
    ]
}

/// The fields of an intent, with agents by name.
pub(crate) fn intent<'a>(frame: &'a Frame, intent: &Intent) -> [Field<'a>; 6] {
    let motion = match intent.motion {
        Motion::Hold => Reading::Text("hold"),
        Motion::Velocity(velocity) => Reading::Velocity(Bits(velocity.into())),
        Motion::Drive(Pedals { throttle, steer_deg, brake }) => {
            Reading::Pedals(Bits([throttle, steer_deg, brake]))
        }
        _ => Reading::Text("unknown"),
    };
    let action = intent.action.map(|action| {
        let Action::Kick { ball, velocity } = action else { return Reading::Text("unknown") };
        Reading::Kick(name_of(frame, ball).unwrap_or("nothing"), Bits(velocity.into()))
    });
    [
        ("target", text(intent.target.and_then(|id| name_of(frame, id)))),
        ("goal", intent.goal.map_or(Reading::Nothing, |goal| Reading::Pair(Bits(goal.into())))),
        ("motion", motion),
        ("action", action.unwrap_or(Reading::Nothing)),
        ("role", text(intent.role.map(|role| role.as_str()))),
        ("purpose", Reading::Text(purpose_name(intent.purpose))),
    ]
}

fn text(text: Option<&str>) -> Reading<'_> {
    text.map_or(Reading::Nothing, Reading::Text)
}

/// Visits each number, text, flag, null and empty collection, with its path such as `route/0/1`.
pub(crate) fn each_leaf<'a>(value: &'a Value, path: &str, visit: &mut impl FnMut(&str, &'a Value)) {
    let below = |step: &dyn fmt::Display| match path {
        "" => step.to_string(),
        _ => format!("{path}/{step}"),
    };
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            fields.iter().for_each(|(name, field)| each_leaf(field, &below(name), visit));
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().enumerate().for_each(|(at, item)| each_leaf(item, &below(&at), visit));
        }
        leaf => visit(path, leaf),
    }
}

impl<const N: usize> fmt::Display for Bits<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(")?;
        for (index, number) in self.0.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            number.fmt(f)?;
        }
        f.write_str(")")
    }
}

impl fmt::Display for Reading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("none"),
            Self::Text(text) => f.write_str(text),
            Self::Angle(Bits([radians])) => radians.to_degrees().fmt(f),
            Self::Pair(numbers) => numbers.fmt(f),
            Self::Triple(numbers) => numbers.fmt(f),
            Self::Rotation(numbers) => numbers.fmt(f),
            Self::Velocity(velocity) => f.write_str("velocity ").and_then(|()| velocity.fmt(f)),
            Self::Pedals(Bits(pedals)) => {
                let names = ["throttle ", ", steer_deg ", ", brake "];
                names.iter().zip(pedals).try_for_each(|(name, pedal)| {
                    f.write_str(name)?;
                    pedal.fmt(f)
                })
            }
            Self::Kick(ball, velocity) => {
                write!(f, "kick {ball} at ").and_then(|()| velocity.fmt(f))
            }
        }
    }
}
