//! A scenario as plain data, with its files already read.

use crate::edit::{self, AgentField, Path};
use crate::{Body, Colour, Command, Error, Label, Level, Name, PhysicsKind, Scheduled, Sprite};
use glam::Vec2;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Everything that a run starts from. [`crate::World::new`] checks it.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// A title.
    pub name: String,
    /// One line for the gallery.
    pub about: String,
    /// Keys all randomness.
    pub seed: u64,
    /// Ticks a second.
    pub tick_rate: f64,
    /// The length of a headless run.
    pub ticks: u64,
    /// The plugins that start enabled; `None` for all that are registered.
    pub plugins: Option<Vec<String>>,
    /// What moves the bodies.
    pub physics: PhysicsKind,
    /// The ground and the walls.
    pub level: Arc<Level>,
    /// The kinds of agent, by name.
    pub kinds: BTreeMap<Label, Kind>,
    /// The agents at tick 0.
    pub agents: Vec<AgentSpec>,
    /// The teams that have a coach or a colour, by name.
    pub teams: BTreeMap<Label, Team>,
    /// The rules, in the order that they judge.
    pub rules: Vec<LayerSpec>,
    /// Commands that land during the run. Those of one tick land in this order.
    pub commands: Vec<Scheduled>,
    /// What a headless run must show.
    pub expect: Vec<Expectation>,
}

/// A body and a stack of layers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kind {
    /// The body.
    pub body: Body,
    /// The layers, in the order that they decide.
    pub stack: Vec<LayerSpec>,
    /// Its colour in the viewport.
    pub colour: Option<Colour>,
    /// Its flip-book in the viewport.
    pub sprite: Option<Sprite>,
}

/// A behaviour, coach or rule by name, with the parameters that differ from its defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerSpec {
    /// Its registered name.
    pub name: String,
    /// A JSON object.
    pub params: Value,
}

/// A team.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Team {
    /// Its coach.
    pub coach: Option<LayerSpec>,
    /// The colour of members whose kind has none.
    pub colour: Option<Colour>,
}

/// An agent, or a group, to add to the world.
#[derive(Clone, Debug, PartialEq)]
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
    /// How many of it there are.
    pub count: usize,
    /// Each is put at a random free spot within this radius of `at`.
    pub scatter: f32,
    /// Parameters that differ from its kind's, as a JSON object for each layer's name.
    pub overrides: BTreeMap<String, Value>,
}

/// A query that a run must satisfy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expectation {
    /// It holds for some agent on some tick.
    Eventually(String),
    /// It holds for no agent on any tick.
    Never(String),
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            name: String::new(),
            about: String::new(),
            seed: 0,
            tick_rate: 60.0,
            ticks: 600,
            plugins: None,
            physics: PhysicsKind::default(),
            level: Arc::default(),
            kinds: BTreeMap::new(),
            agents: Vec::new(),
            teams: BTreeMap::new(),
            rules: Vec::new(),
            commands: Vec::new(),
            expect: Vec::new(),
        }
    }
}

impl Setup {
    /// Changes what the run starts from. `path` is a [`Path`], or `seed`, `ticks`, `tick_rate` or
    /// `physics`. A path that leads nowhere is refused when the world is built.
    pub fn set(&mut self, path: &str, value: Value) -> Result<(), Error> {
        let set = match path {
            "seed" => edit::read(&value).map(|seed| self.seed = seed),
            "ticks" => edit::read(&value).map(|ticks| self.ticks = ticks),
            "tick_rate" => edit::read(&value).map(|rate| self.tick_rate = rate),
            "physics" => edit::read(&value).map(|physics| self.physics = physics),
            _ => self.set_path(path.parse()?, value),
        };
        set.map_err(|error| error.within(path))
    }

    fn set_path(&mut self, path: Path, value: Value) -> Result<(), Error> {
        // A start is held to more than a later move: it must not be inside a wall.
        if let Path::Agent(name, AgentField::At) = &path
            && let Some(spec) = self.agents.iter_mut().find(|spec| spec.name.as_ref() == Some(name))
        {
            spec.at = edit::read(&value)?;
        } else {
            self.commands.push(Scheduled { tick: 0, command: Command::Set { path, value } });
        }
        Ok(())
    }
}

impl LayerSpec {
    /// This behaviour, coach or rule with its default parameters.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), params: Value::Object(serde_json::Map::new()) }
    }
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
            count: 1,
            scatter: 0.0,
            overrides: BTreeMap::new(),
        }
    }
}
