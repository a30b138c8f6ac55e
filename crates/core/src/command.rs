//! The only way besides physics to change the world.

use crate::edit::{self, AgentField, Path};
use crate::{Agent, AgentId, AgentSpec, Input, Name, Prop};
use glam::{IVec2, Vec2};
use serde_json::Value;
use std::fmt;

/// A change to the world. Player input, inspector edits and rulings are all commands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Sets a pose, a parameter or a state field, or enables a plugin.
    Set {
        /// What to set.
        path: Path,
        /// Its new value.
        value: Value,
    },
    /// Changes the keys that the player holds.
    Input(Input),
    /// Adds an agent, or a group.
    Spawn(Box<AgentSpec>),
    /// Removes the agent of this name.
    Remove(Name),
    /// Changes tiles of the level.
    Paint {
        /// Column and row, counted from the south-west corner.
        tiles: Vec<IVec2>,
        /// 0 for wall, 1 for floor, or 2 to 9.
        cost: u8,
    },
    /// Stands an agent upright and at rest on the ground, as for a kick-off.
    Place {
        /// Whom.
        agent: AgentId,
        /// Where.
        at: Vec2,
        /// Facing which way, in radians.
        heading: f32,
    },
    /// Sets an agent's velocity, as a kick does.
    Launch {
        /// Whose.
        agent: AgentId,
        /// In m/s.
        velocity: Vec2,
    },
    /// Puts a [`crate::Stimulus`] in the coming frame.
    Emit {
        /// Its name, such as `"stone"`.
        what: Name,
        /// Where it happens.
        at: Vec2,
        /// How far it carries, in metres.
        range: f32,
        /// The name of whoever caused it.
        source: Option<Name>,
    },
}

/// A command, and the tick before whose frame it lands.
#[derive(Clone, Debug, PartialEq)]
pub struct Scheduled {
    /// When.
    pub tick: u64,
    /// What.
    pub command: Command,
}

/// Who issued a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The scenario's `commands`.
    Scenario,
    /// A rule, or a layer that sets a prop.
    Rule,
    /// A person, through [`crate::World::apply`].
    User,
}

impl Command {
    /// Sets the value at a path such as `agents/grunt/monster.classic/radius`.
    pub fn set(path: &str, value: impl Into<Value>) -> Result<Self, crate::Error> {
        Ok(Self::Set { path: path.parse()?, value: value.into() })
    }

    /// Sets one prop of an agent.
    pub fn set_prop(agent: &Agent, key: impl AsRef<str>, value: impl Into<Prop>) -> Self {
        let field = AgentField::Props(key.as_ref().split('/').map(str::to_owned).collect());
        Self::Set {
            path: Path::Agent(agent.name.clone(), field),
            value: edit::to_json(&value.into()),
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set { path, value } => write!(f, "{path} = {value}"),
            Self::Input(input) => write!(f, "input ({}, {})", input.stick.x, input.stick.y),
            Self::Spawn(spec) => {
                write!(f, "add {} at ({:.1}, {:.1})", spec.kind, spec.at.x, spec.at.y)
            }
            Self::Remove(name) => write!(f, "remove {name}"),
            Self::Paint { tiles, cost: 0 } => write!(f, "paint {} tiles as wall", tiles.len()),
            Self::Paint { tiles, .. } => write!(f, "paint {} tiles as floor", tiles.len()),
            Self::Place { agent, at, .. } => {
                write!(f, "place #{} at ({:.1}, {:.1})", agent.0, at.x, at.y)
            }
            Self::Launch { agent, velocity } => {
                write!(f, "launch #{} at {:.1} m/s", agent.0, velocity.length())
            }
            Self::Emit { what, at, .. } => write!(f, "emit {what} at ({:.1}, {:.1})", at.x, at.y),
        }
    }
}
