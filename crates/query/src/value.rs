//! The values that a query works with. Most are views into the tick.

use serde_json::Value;
use std::borrow::Cow;
use std::cmp::Ordering;
use tickscope_core::{Agent, Event, Fact, Label, Prop, Props, Source, Stimulus, Vec2, Vec3};

/// The message of a [`crate::QueryError`].
pub(crate) type QueryResult<T> = Result<T, String>;

/// Some or all of the layers of one agent, coach or rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stack {
    pub(crate) source: Source,
    pub(crate) only: Option<usize>,
}

/// Why a value is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lack {
    /// The field does not apply to this agent, as a mode does not to a ball.
    Field,
    /// It applies, but has no value on this tick, as the speed of a target that is null.
    Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Val<'a> {
    /// It spreads through a query, which then skips the agent.
    Missing(Lack),
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A number of the simulation. It is compared at its own precision, so 0.1 equals `0.1`.
    Single(f32),
    Text(Cow<'a, str>),
    /// A point or a velocity, and how many of its three parts it has.
    Vector(Vec3, usize),
    List(Vec<Val<'a>>),
    Map(Vec<(Cow<'a, str>, Val<'a>)>),
    /// With its place in the frame. Among texts it stands for its name.
    Agent(usize, &'a Agent),
    Event(&'a Event),
    Stimulus(&'a Stimulus),
    Props(&'a Props),
    Agents,
    Facts,
    Reports,
    Layers(Source),
    Layer(Stack),
    State(Stack),
    Values(Stack),
}

impl<'a> Val<'a> {
    pub(crate) const NO_FIELD: Self = Self::Missing(Lack::Field);
    pub(crate) const NO_VALUE: Self = Self::Missing(Lack::Value);

    pub(crate) fn text(text: &'a str) -> Self {
        Self::Text(Cow::Borrowed(text))
    }

    pub(crate) fn label(label: Option<Label>) -> Self {
        label.map_or(Self::Null, |label| Self::text(label.as_str()))
    }

    pub(crate) fn pair(pair: Vec2) -> Self {
        Self::Vector(pair.extend(0.0), 2)
    }

    pub(crate) fn map<const N: usize>(fields: [(&'a str, Self); N]) -> Self {
        Self::Map(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    pub(crate) fn is_nothing(&self) -> bool {
        self.lack().is_some()
    }

    /// Why nothing can be worked out from it, if it is missing or null.
    pub(crate) fn lack(&self) -> Option<Lack> {
        match self {
            Self::Missing(lack) => Some(*lack),
            Self::Null => Some(Lack::Value),
            _ => None,
        }
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Agent(_, agent) => Some(&agent.name),
            _ => None,
        }
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            Self::Single(number) => Some(number.into()),
            _ => None,
        }
    }

    /// The number as a dump shows it, so that an `f32` of 0.3 is not 0.30000001192.
    pub(crate) fn as_decimal(&self) -> Option<f64> {
        match self {
            Self::Single(number) => number.to_string().parse().ok(),
            other => other.as_number(),
        }
    }

    /// Yes, no, or `None` if it cannot be told for this agent.
    pub(crate) fn truth(&self) -> QueryResult<Option<bool>> {
        match self {
            Self::Bool(answer) => Ok(Some(*answer)),
            Self::Missing(_) | Self::Null => Ok(None),
            other => Err(not_a_condition(other.noun())),
        }
    }

    /// How two numbers or two texts are ordered. The inner `None` is for NaN.
    pub(crate) fn order(&self, other: &Self) -> Option<Option<Ordering>> {
        if let (Self::Int(left), Self::Int(right)) = (self, other) {
            return Some(left.partial_cmp(right));
        }
        let Some((left, right)) = self.as_number().zip(other.as_number()) else {
            return Some(self.as_text()?.partial_cmp(other.as_text()?));
        };
        Some(match (self, other) {
            (Self::Single(_), _) | (_, Self::Single(_)) => {
                (left as f32).partial_cmp(&(right as f32))
            }
            _ => left.partial_cmp(&right),
        })
    }

    /// What it is, for an error.
    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Missing(_) | Self::Null => "null",
            Self::Bool(_) => "true or false",
            Self::Int(_) | Self::Float(_) | Self::Single(_) => "a number",
            Self::Text(_) => "text",
            Self::Vector(..) => "a point",
            Self::Agent(..) => "an agent",
            Self::List(_) | Self::Layers(_) => "a list",
            _ => "a map",
        }
    }
}

/// What is lacking among these, if anything. A field that does not apply comes first.
pub(crate) fn lack_in<'v, 'a: 'v>(values: impl IntoIterator<Item = &'v Val<'a>>) -> Option<Lack> {
    values.into_iter().filter_map(Val::lack).min()
}

pub(crate) fn not_a_condition(noun: &str) -> String {
    format!("expected true or false, but found {noun}; compare it with something, as in `x > 1`")
}

pub(crate) fn not_a_score(noun: &str) -> String {
    format!(
        "expected a number, but found {noun}; to score a condition, write `CONDITION ? 1.0 : 0.0`"
    )
}

impl From<Value> for Val<'_> {
    fn from(json: Value) -> Self {
        match json {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(flag),
            Value::Number(number) => number
                .as_i64()
                .map_or_else(|| Self::Float(number.as_f64().unwrap_or(f64::NAN)), Self::Int),
            Value::String(text) => Self::Text(text.into()),
            Value::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Value::Object(fields) => {
                Self::Map(fields.into_iter().map(|(name, it)| (name.into(), it.into())).collect())
            }
        }
    }
}

impl<'a> From<&'a Fact> for Val<'a> {
    fn from(fact: &'a Fact) -> Self {
        match fact {
            Fact::Flag(flag) => Self::Bool(*flag),
            Fact::Count(count) => Self::Int(*count),
            Fact::Number(number) => Self::Float(*number),
            Fact::Text(text) => Self::text(text),
            _ => Self::NO_FIELD,
        }
    }
}

impl<'a> From<&'a Prop> for Val<'a> {
    fn from(prop: &'a Prop) -> Self {
        match prop {
            Prop::Flag(flag) => Self::Bool(*flag),
            // Never an `Int`, or `health / 100` would round whenever health happened to be whole.
            Prop::Number(number) => Self::Float(*number),
            Prop::Text(text) => Self::text(text),
            _ => Self::NO_FIELD,
        }
    }
}
