//! What a game writes, and what it reads.

use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Quat, Vec3};
use bevy_transform::components::Transform;
use serde_json::Value;
use tickscope::{MoveStatus, Notice, Prop, Props};

/// Makes an entity an agent, which others sense and which thinks if its kind has a stack.
///
/// Its place comes from its `Transform`, and its name in the debugger from its `Name`.
#[derive(Component, Clone, Debug, Default)]
#[require(Transform, Intent)]
#[non_exhaustive]
pub struct Agent {
    /// Its kind in the kinds file.
    pub kind: String,
    /// Its team, whose coach gives it orders.
    pub team: Option<String>,
    /// The goal with which its intent starts.
    pub goal: Option<Vec3>,
    /// The target with which its intent starts.
    pub target: Option<Entity>,
    /// Whether its layers are stopped, as when it is stunned. Others still sense it.
    pub suspended: bool,
    /// Whether it faces the way that its `Transform` does on every step, and not only on its first.
    /// Otherwise it turns as it intends, whether or not the game shows that.
    pub faces_with_transform: bool,
    pub(crate) props: Props,
    pub(crate) new_props: Vec<(String, Prop)>,
    pub(crate) new_params: Vec<(String, Value)>,
}

impl Agent {
    /// An agent of this kind.
    pub fn new(kind: impl Into<String>) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    /// The same with this goal.
    #[must_use]
    pub fn with_goal(self, goal: Vec3) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// The same with a parameter of its own; see [`Agent::set`].
    #[must_use]
    pub fn with(mut self, path: &str, value: impl serde::Serialize) -> Self {
        self.set(path, value);
        self
    }

    /// Sets a parameter of its own from the next step on, by a path such as `monster.hunter/patrol`.
    /// Places in it are on Tickscope's plane.
    pub fn set(&mut self, path: &str, value: impl serde::Serialize) {
        self.new_params.retain(|(other, _)| other != path);
        self.new_params.push((path.to_owned(), tickscope::edit::to_json(&value)));
    }

    /// Sets a prop, which stays until the game or a layer sets it again.
    pub fn set_prop(&mut self, key: &str, value: impl Into<Prop>) {
        self.new_props.retain(|(other, _)| other != key);
        self.new_props.push((key.to_owned(), value.into()));
    }

    /// A prop as it was last set, or as the last step had it.
    pub fn prop(&self, key: &str) -> Option<&Prop> {
        let new = self.new_props.iter().find(|(other, _)| other == key);
        new.map(|(_, value)| value).or(self.props.get(key))
    }
}

/// What an agent means to do in this fixed step, in the game's own axes and units.
#[derive(Component, Clone, Debug, Default)]
#[non_exhaustive]
pub struct Intent {
    /// For a disc, the velocity that it wants, within its body's limits.
    pub velocity: Vec3,
    /// The way that it should face after this step, within its turn rate.
    pub rotation: Quat,
    /// Whom it is concerned with.
    pub target: Option<Entity>,
    /// How its last step went, if it was heading for a place.
    pub move_status: Option<MoveStatus>,
    /// All of it, on Tickscope's plane: a car's pedals, a kick, a role.
    pub raw: tickscope::Intent,
    /// From the world's axes to those of its parent, if it has one.
    pub(crate) to_parent: Option<Affine3A>,
}

/// An agent does something besides moving. Carrying it out is the game's business.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Acted {
    /// Who does it.
    pub agent: Entity,
    /// Such as `"fire"`. A kick is `"kick"`, and its velocity is in [`Intent::raw`].
    pub name: &'static str,
    /// To whom.
    pub target: Option<Entity>,
}

/// A file was saved, a fault found or the kinds read again. It is logged too.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct Noticed(pub Notice);

/// Something that the game gave was left out, such as an unknown kind or a misspelt parameter.
/// It is logged too, and everyone else thinks as usual.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// Whose it was.
    pub agent: Option<Entity>,
    /// The cause.
    pub error: tickscope::Error,
}
