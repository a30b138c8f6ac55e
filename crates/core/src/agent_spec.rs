//! An agent as a scenario or a command gives it.

use crate::{Label, Name, Props};
use glam::Vec2;
use serde_json::Value;
use std::collections::BTreeMap;

/// An agent, or a group, to add to the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentSpec {
    /// By default `KIND-N`, counting from 1. The members of a named group are `NAME-N`.
    pub name: Option<Name>,
    /// Its kind.
    pub kind: Label,
    /// Its team.
    pub team: Option<Label>,
    /// Where it starts.
    pub at: Vec2,
    /// The height of its centre. By default it rests on the ground.
    pub z: Option<f32>,
    /// Anticlockwise from +x. By default it faces along its velocity, or else east.
    pub heading_deg: Option<f32>,
    /// Its velocity.
    pub velocity: Vec2,
    /// The goal with which its intent starts.
    pub goal: Option<Vec2>,
    /// The name of the target with which its intent starts.
    pub target: Option<Name>,
    /// The facing with which its intent starts, anticlockwise from +x.
    pub face_deg: Option<f32>,
    /// The pace with which its intent starts, in m/s.
    pub pace: Option<f32>,
    /// Its own props, which lie over its kind's.
    pub props: Props,
    /// Whether it starts with its layers stopped.
    pub suspended: bool,
    /// How many of it there are.
    pub count: usize,
    /// Each is put at a random free spot within this radius of `at`.
    pub scatter: f32,
    /// Parameters that differ from its kind's, as a JSON object for each layer's name.
    pub overrides: BTreeMap<String, Value>,
}

impl AgentSpec {
    /// One agent of this kind, at rest.
    pub fn new(kind: impl Into<Label>, at: Vec2) -> Self {
        Self {
            name: None,
            kind: kind.into(),
            team: None,
            at,
            z: None,
            heading_deg: None,
            velocity: Vec2::ZERO,
            goal: None,
            target: None,
            face_deg: None,
            pace: None,
            props: Props::default(),
            suspended: false,
            count: 1,
            scatter: 0.0,
            overrides: BTreeMap::new(),
        }
    }

    /// The same with this name.
    #[must_use]
    pub fn named(self, name: impl Into<Name>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The same in this team.
    #[must_use]
    pub fn in_team(self, team: impl Into<Label>) -> Self {
        Self { team: Some(team.into()), ..self }
    }

    /// The same, starting with this goal.
    #[must_use]
    pub fn with_goal(self, goal: Vec2) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// A group of so many, scattered within this radius.
    #[must_use]
    pub fn group(self, count: usize, scatter: f32) -> Self {
        Self { count, scatter, ..self }
    }
}
