//! The value of a field as people see it: in a dump, in words, and beside another run's.

use serde::{Serialize, Serializer};
use std::fmt;
use tickscope_core::fields::{self, AGENT_FIELDS, Field, FieldValue, INTENT_FIELDS, Use};
use tickscope_core::{Action, Agent, AgentId, Frame, Intent, Label, Motion, Pedals, Prop, Vec2};

/// One field's value, with agents by name. Numbers are equal when their bits are, as for the hash.
///
/// It is shown in full, or rounded if the format gives a precision.
#[derive(Clone, Copy)]
pub(crate) struct FieldView<'a> {
    pub(crate) name: &'static str,
    pub(crate) value: FieldValue<'a>,
    is_derived: bool,
    frame: &'a Frame,
}

impl<'a> FieldView<'a> {
    pub(crate) fn new<T>(field: &Field<T>, owner: &'a T, frame: &'a Frame) -> Self {
        Self {
            name: field.name,
            value: (field.get)(owner).by_name(frame),
            is_derived: field.has(Use::Derived),
            frame,
        }
    }

    /// What two runs' agents are compared by before they decide.
    pub(crate) fn of_agent(agent: &'a Agent, frame: &'a Frame) -> impl Iterator<Item = Self> {
        let compared = |is_identity| {
            fields::with(AGENT_FIELDS, Use::Compare)
                .filter(move |field| field.has(Use::Identity) == is_identity)
        };
        compared(false).chain(compared(true)).map(|field| Self::new(field, agent, frame))
    }

    /// What intents are compared and explained by.
    pub(crate) fn of_intent(intent: &'a Intent, frame: &'a Frame) -> impl Iterator<Item = Self> {
        fields::with(INTENT_FIELDS, Use::Compare).map(|field| Self::new(field, intent, frame))
    }

    /// Whether the two show that their runs have parted.
    pub(crate) fn parts_from(&self, other: &Self) -> bool {
        !self.is_derived && self != other
    }

    /// The path and the text of each part, if it has parts of its own, as props do.
    pub(crate) fn parts(&self) -> Option<Vec<(String, String)>> {
        let FieldValue::Props(props) = self.value else { return None };
        let part = |(key, prop): (&str, &Prop)| (format!("{}/{key}", self.name), prop.to_string());
        Some(props.iter().map(part).collect())
    }

    fn action(&self, action: Action) -> ActionView<'a> {
        match action {
            Action::Kick { ball, velocity } => {
                ActionView::Kick { ball: name_of(self.frame, ball), velocity }
            }
            Action::Use { name, target, .. } => {
                ActionView::Use { name, target: target.and_then(|id| name_of(self.frame, id)) }
            }
            _ => ActionView::Unknown,
        }
    }

    /// Its numbers, padded with zeros.
    fn numbers(&self) -> [f32; 4] {
        match self.value {
            FieldValue::Number(number) | FieldValue::Angle(number) => [number, 0.0, 0.0, 0.0],
            FieldValue::Pair(pair)
            | FieldValue::Motion(Motion::Velocity(pair))
            | FieldValue::Action(Action::Kick { velocity: pair, .. }) => [pair.x, pair.y, 0.0, 0.0],
            FieldValue::Triple(triple) => triple.extend(0.0).into(),
            FieldValue::Rotation(rotation) => rotation.into(),
            FieldValue::Motion(Motion::Drive(Pedals { throttle, steer_deg, brake })) => {
                [throttle, steer_deg, brake, 0.0]
            }
            _ => [0.0; 4],
        }
    }
}

pub(crate) fn name_of(frame: &Frame, id: AgentId) -> Option<&str> {
    frame.agent(id).map(|agent| &*agent.name)
}

impl PartialEq for FieldView<'_> {
    fn eq(&self, other: &Self) -> bool {
        let is_same_otherwise = match (self.value, other.value) {
            (FieldValue::Action(ours), FieldValue::Action(theirs)) => {
                self.action(ours) == other.action(theirs)
            }
            (FieldValue::MoveStatus(ours), FieldValue::MoveStatus(theirs)) => {
                ours.word() == theirs.word()
            }
            (ours, theirs) => ours == theirs || self.numbers().iter().any(|it| it.is_nan()),
        };
        is_same_otherwise && self.numbers().map(f32::to_bits) == other.numbers().map(f32::to_bits)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum MotionView {
    Hold,
    Velocity(Vec2),
    Drive { throttle: f32, steer_deg: f32, brake: f32 },
    Unknown,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum ActionView<'a> {
    Kick { ball: Option<&'a str>, velocity: Vec2 },
    Use { name: Label, target: Option<&'a str> },
    Unknown,
}

impl From<Motion> for MotionView {
    fn from(motion: Motion) -> Self {
        match motion {
            Motion::Hold => Self::Hold,
            Motion::Velocity(velocity) => Self::Velocity(velocity),
            Motion::Drive(Pedals { throttle, steer_deg, brake }) => {
                Self::Drive { throttle, steer_deg, brake }
            }
            _ => Self::Unknown,
        }
    }
}

impl Serialize for FieldView<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.value {
            FieldValue::None => to.serialize_none(),
            FieldValue::Number(number) => number.serialize(to),
            FieldValue::Angle(radians) => radians.to_degrees().serialize(to),
            FieldValue::Pair(pair) => pair.serialize(to),
            FieldValue::Triple(triple) => triple.serialize(to),
            FieldValue::Rotation(rotation) => rotation.serialize(to),
            FieldValue::Text(text) => text.serialize(to),
            FieldValue::Agent(id) => id.serialize(to),
            FieldValue::Motion(motion) => MotionView::from(motion).serialize(to),
            FieldValue::Action(action) => self.action(action).serialize(to),
            FieldValue::Flag(flag) => flag.serialize(to),
            FieldValue::MoveStatus(status) => status.word().serialize(to),
            FieldValue::Props(props) => props.serialize(to),
            FieldValue::Body(body) => body.serialize(to),
        }
    }
}

impl fmt::Display for FieldView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = self.numbers();
        // Each number goes through `f`, which holds the precision.
        let mut each_after = |words: &[&str], end: &str| {
            let mut parts = words.iter().zip(numbers);
            parts.try_for_each(|(word, number)| f.write_str(word).and_then(|()| number.fmt(f)))?;
            f.write_str(end)
        };
        match self.value {
            FieldValue::None => f.write_str("none"),
            FieldValue::Number(number) => number.fmt(f),
            FieldValue::Angle(radians) => radians.to_degrees().fmt(f),
            FieldValue::Pair(_) => each_after(&["(", ", "], ")"),
            FieldValue::Triple(_) => each_after(&["(", ", ", ", "], ")"),
            FieldValue::Rotation(_) => each_after(&["(", ", ", ", ", ", "], ")"),
            FieldValue::Text(text) => f.write_str(text),
            FieldValue::Agent(id) => write!(f, "#{}", id.0),
            FieldValue::Motion(motion) => match motion.into() {
                MotionView::Hold => f.write_str("hold"),
                MotionView::Velocity(_) => each_after(&["velocity (", ", "], ")"),
                MotionView::Drive { .. } => {
                    each_after(&["throttle ", ", steer_deg ", ", brake "], "")
                }
                MotionView::Unknown => f.write_str("unknown"),
            },
            FieldValue::Action(action) => match self.action(action) {
                ActionView::Kick { ball, .. } => {
                    each_after(&[&format!("kick {} at (", ball.unwrap_or("nothing")), ", "], ")")
                }
                ActionView::Use { name, target: None } => write!(f, "use {name}"),
                ActionView::Use { name, target: Some(target) } => {
                    write!(f, "use {name} on {target}")
                }
                ActionView::Unknown => f.write_str("unknown"),
            },
            FieldValue::Flag(flag) => write!(f, "{flag}"),
            FieldValue::MoveStatus(status) => f.write_str(status.word()),
            FieldValue::Props(props) => write!(f, "{props:?}"),
            FieldValue::Body(body) => write!(f, "{body:?}"),
        }
    }
}
