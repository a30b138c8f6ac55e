//! What a field can hold. Each tool matches on these exhaustively, and never on a field's name.

use crate::{Action, AgentId, Body, Frame, Label, Motion, MoveStatus, Name, Props};
use glam::{Quat, Vec2, Vec3};

/// The type of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    /// True or false. False counts as empty.
    Flag,
    /// Any number.
    Number,
    /// A number that is not negative.
    Size,
    /// Radians in the simulation, and degrees for people.
    Angle,
    /// A point or a vector on the ground plane.
    Pair,
    /// A point or a vector in space.
    Triple,
    /// A quaternion.
    Rotation,
    /// Any text.
    Text,
    /// One of these words.
    Word(&'static [&'static str]),
    /// An id in the simulation, and a name for people.
    Agent,
    /// A [`Motion`].
    Motion,
    /// An [`Action`].
    Action,
    /// A [`MoveStatus`], which people see as one of [`MoveStatus::WORDS`].
    MoveStatus,
    /// [`Props`].
    Props,
    /// A [`Body`].
    Body,
}

/// The value of a field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is the value of the `FieldType` of the same name")]
pub enum FieldValue<'a> {
    None,
    Flag(bool),
    Number(f32),
    Angle(f32),
    Pair(Vec2),
    Triple(Vec3),
    Rotation(Quat),
    Text(&'a str),
    Agent(AgentId),
    Motion(Motion),
    Action(Action),
    MoveStatus(MoveStatus),
    Props(&'a Props),
    Body(&'a Body),
}

impl<'a> FieldValue<'a> {
    /// Whether there is nothing in it, so that a dump or a file can leave it out.
    #[inline]
    pub fn is_empty(self) -> bool {
        match self {
            Self::None | Self::Flag(false) => true,
            Self::Props(props) => props.is_empty(),
            _ => false,
        }
    }

    /// The same with an agent by its name. One that has left the frame is no value.
    pub fn by_name(self, frame: &'a Frame) -> Self {
        match self {
            Self::Agent(id) => frame.agent(id).map(|agent| &agent.name).into(),
            other => other,
        }
    }

    /// The number or the radians, if it is one of those.
    pub fn number(self) -> Option<f32> {
        let (Self::Number(number) | Self::Angle(number)) = self else { return None };
        Some(number)
    }

    pub(super) fn pair(self) -> Option<Vec2> {
        if let Self::Pair(pair) = self { Some(pair) } else { None }
    }

    pub(super) fn text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(super) fn agent(self) -> Option<AgentId> {
        if let Self::Agent(id) = self { Some(id) } else { None }
    }

    pub(super) fn action(self) -> Option<Action> {
        if let Self::Action(action) = self { Some(action) } else { None }
    }

    pub(super) fn move_status(self) -> Option<MoveStatus> {
        if let Self::MoveStatus(status) = self { Some(status) } else { None }
    }

    pub(super) fn props(self) -> Props {
        if let Self::Props(props) = self { props.clone() } else { Props::default() }
    }

    pub(super) fn body(self) -> Option<Body> {
        if let Self::Body(body) = self { Some(*body) } else { None }
    }
}

impl MoveStatus {
    /// What dumps and queries call each status.
    #[doc(hidden)]
    pub const WORDS: &[&str] = &["arrived", "on_its_way", "held_up", "no_route", "awaiting_route"];

    /// Its entry in [`MoveStatus::WORDS`].
    #[doc(hidden)]
    pub fn word(self) -> &'static str {
        Self::WORDS[match self {
            Self::Arrived => 0,
            Self::OnItsWay { .. } => 1,
            Self::HeldUp { .. } => 2,
            Self::NoRoute => 3,
            Self::AwaitingRoute { .. } => 4,
        }]
    }
}

macro_rules! value_from {
    ($($from:ty => |$value:ident| $make:expr,)*) => {$(
        impl<'a> From<$from> for FieldValue<'a> {
            #[inline]
            fn from($value: $from) -> Self {
                $make
            }
        }
    )*};
}
value_from! {
    bool => |flag| Self::Flag(flag),
    MoveStatus => |status| Self::MoveStatus(status),
    &'a Props => |props| Self::Props(props),
    f32 => |number| Self::Number(number),
    Vec2 => |pair| Self::Pair(pair),
    Vec3 => |triple| Self::Triple(triple),
    Quat => |rotation| Self::Rotation(rotation),
    Label => |label| Self::Text(label.as_str()),
    &'a Name => |name| Self::Text(name),
    AgentId => |id| Self::Agent(id),
    Motion => |motion| Self::Motion(motion),
    Action => |action| Self::Action(action),
}

impl<T: Into<Self>> From<Option<T>> for FieldValue<'_> {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}
