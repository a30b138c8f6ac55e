//! Everything that the brain may know at one tick.

use crate::{Agent, AgentId, Level, Stimulus};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// The world at one tick. Behaviours read it and never write it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Counts from 0.
    pub tick: u64,
    /// Seconds since tick 0.
    pub time: f64,
    /// Seconds until the next tick.
    pub dt: f32,
    /// The agents, sorted by id.
    pub agents: Vec<Agent>,
    /// The ground and the walls.
    pub level: Arc<Level>,
    /// What the rules have announced, such as the score.
    pub facts: Facts,
    /// The keys that the player holds.
    pub input: Input,
    /// What can be noticed on this tick: first what layers emitted on the last, and then the rest.
    pub stimuli: Vec<Stimulus>,
}

impl Frame {
    /// Tick 0 with no agents.
    pub fn new(level: Arc<Level>, dt: f32) -> Self {
        Self {
            tick: 0,
            time: 0.0,
            dt,
            agents: Vec::new(),
            level,
            facts: Facts::default(),
            input: Input::default(),
            stimuli: Vec::new(),
        }
    }

    /// Where this agent is in `agents`.
    #[inline]
    pub fn index_of(&self, id: AgentId) -> Option<usize> {
        // Until an agent leaves, a world's ids are its indices.
        let guess = id.0 as usize;
        if self.agents.get(guess).is_some_and(|agent| agent.id == id) {
            return Some(guess);
        }
        self.agents.binary_search_by_key(&id, |agent| agent.id).ok()
    }

    /// The agent with this id.
    #[inline]
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        self.index_of(id).map(|index| &self.agents[index])
    }

    /// The agent with this name.
    pub fn named(&self, name: &str) -> Option<&Agent> {
        self.agents.iter().find(|agent| &*agent.name == name)
    }

    /// The agent with this name, or an error that gives the nearest name.
    pub fn find(&self, name: &str) -> Result<&Agent, crate::Error> {
        let names = self.agents.iter().map(|agent| &agent.name);
        self.named(name).ok_or_else(|| crate::unknown_name("agent", name, names))
    }

    /// Whether a beat of a clock that beats every `period` seconds falls in this tick. It spaces out
    /// work evenly even if a game's ticks differ in length. `phase`, from 0 to 1, shifts the beats.
    #[inline]
    pub fn is_on_beat(&self, period: f32, phase: f32) -> bool {
        has_beat((self.time, self.dt), period, phase)
    }
}

#[inline]
pub(crate) fn has_beat((from, seconds): (f64, f32), period: f32, phase: f32) -> bool {
    /// Keeps a beat off the very edge between two ticks, where rounding would decide.
    const OFF_EDGE: f64 = 0.0137;
    let beat = |time: f64| (time / f64::from(period) + f64::from(phase) - OFF_EDGE).floor();
    beat(from) != beat(from + f64::from(seconds))
}

/// The player's controls. They stay as they are until the next [`crate::Command::Input`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Input {
    /// Right and up are positive, each in −1..=1.
    pub stick: Vec2,
    /// The main button: shoot, or brake in a car.
    pub primary: bool,
    /// The second button: pass.
    pub secondary: bool,
    /// Take over another player.
    pub switch: bool,
}

impl Input {
    /// The stick held this way, and no button.
    pub fn from_stick(stick: Vec2) -> Self {
        Self { stick, ..Self::default() }
    }
}

/// One thing that a rule has announced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Fact {
    /// Yes or no.
    Flag(bool),
    /// A whole number.
    Count(i64),
    /// A measurement.
    Number(f64),
    /// A name or a phase.
    Text(String),
}

macro_rules! fact_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Fact {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
fact_from!(bool => Flag, i32 => Count, u32 => Count, i64 => Count, f64 => Number, &str => Text, String => Text);

impl From<f32> for Fact {
    /// Takes the shortest decimal that is this `f32`, so 0.3 does not become 0.30000001192.
    fn from(value: f32) -> Self {
        Self::Number(value.to_string().parse().unwrap_or(f64::NAN))
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Number(number) => write!(f, "{number:.2}"),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// The facts of a frame, by name. Clones share their memory until one changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Facts(Arc<BTreeMap<String, Fact>>);

impl Facts {
    /// Announces a fact.
    pub fn set(&mut self, name: &str, fact: impl Into<Fact>) {
        let fact = fact.into();
        if self.get(name) != Some(&fact) {
            Arc::make_mut(&mut self.0).insert(name.to_owned(), fact);
        }
    }

    /// Withdraws a fact.
    pub fn remove(&mut self, name: &str) {
        if self.0.contains_key(name) {
            Arc::make_mut(&mut self.0).remove(name);
        }
    }

    /// The fact with this name.
    pub fn get(&self, name: &str) -> Option<&Fact> {
        self.0.get(name)
    }

    /// The fact with this name, if it is a count or a measurement.
    pub fn number(&self, name: &str) -> Option<f64> {
        match self.get(name)? {
            Fact::Count(count) => Some(*count as f64),
            Fact::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The fact with this name, if it is text.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Fact::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Every fact, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Fact)> {
        self.0.iter().map(|(name, fact)| (name.as_str(), fact))
    }
}
