//! The numbers of an agent, coach or rule that can be plotted.

use crate::leaves::each_leaf;
use serde_json::Value;
use std::fmt;
use tickscope_core::fields::{AGENT_FIELDS, INTENT_FIELDS, Use, with};
use tickscope_core::{Label, LayerDetail, Source, Tick};

/// A longer list in a state, such as a route, is not offered item by item. It can still be read.
const MOST_LISTED_ITEMS: usize = 4;

/// One number that can be followed from tick to tick.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Series {
    /// An agent's speed on the ground plane, which is known whether or not it is watched.
    Speed,
    /// A traced value, or a named number on either side of a check.
    Traced {
        /// The layer that traces it.
        layer: Label,
        /// Its name.
        name: Label,
    },
    /// A number in a layer's state. A flag is 0 or 1.
    State {
        /// The layer.
        layer: Label,
        /// Fields and indices, as in `aim/0`; empty if the state is the number.
        path: String,
    },
    /// A number of an agent or of its final intent, such as `to_go`, `pace` or `props/health`. It is
    /// known whether or not the agent is watched. A flag is 0 or 1.
    Field(String),
}

impl Series {
    /// Every series that this agent, coach or rule has on this tick, in the order of its layers.
    pub fn list(tick: &Tick, source: Source) -> Vec<Self> {
        let mut all = Vec::from_iter(Self::Speed.read(tick, source).map(|_| Self::Speed));
        all.extend(field_numbers(tick, source).into_iter().map(|(name, _)| Self::Field(name)));
        for (note, detail) in tick.layers(source) {
            let (layer, Some(detail)) = (note.layer, detail) else { continue };
            for series in LayerDetail::numbers(detail).map(|(name, _)| Self::Traced { layer, name })
            {
                if !all.contains(&series) {
                    all.push(series);
                }
            }
            let mut state = detail.state.value();
            drop_long_lists(&mut state);
            each_leaf(&state, "", &mut |path, leaf| {
                all.extend(number(leaf).map(|_| Self::State { layer, path: path.into() }));
            });
        }
        all
    }

    /// Its value on this tick, if it has one.
    pub fn read(&self, tick: &Tick, source: Source) -> Option<f64> {
        let detail = |layer: &Label| tick.layers(source).find(|it| it.0.layer == *layer)?.1;
        match (self, source) {
            (Self::Speed, Source::Agent(id)) => Some(tick.frame.agent(id)?.speed().into()),
            (Self::Speed, _) => None,
            (Self::Field(name), _) => {
                Some(field_numbers(tick, source).into_iter().find(|it| it.0 == *name)?.1)
            }
            (Self::Traced { layer, name }, _) => {
                Some(LayerDetail::numbers(detail(layer)?).find(|it| it.0 == *name)?.1.into())
            }
            (Self::State { layer, path }, _) => {
                let slash = if path.is_empty() { "" } else { "/" };
                number(detail(layer)?.state.value().pointer(&format!("{slash}{path}"))?)
            }
        }
    }

    /// Whether only a watched agent has it.
    pub fn needs_detail(&self) -> bool {
        !matches!(self, Self::Speed | Self::Field(_))
    }
}

/// The fields of an agent and its intent that can be plotted, and have a value on this tick.
fn field_numbers(tick: &Tick, source: Source) -> Vec<(String, f64)> {
    let Source::Agent(id) = source else { return Vec::new() };
    let Some((agent, intent)) = tick.frame.agent(id).zip(tick.intent(id)) else {
        return Vec::new();
    };
    let own = with(AGENT_FIELDS, Use::Plot).map(|field| (field.name, (field.get)(agent)));
    let decided = with(INTENT_FIELDS, Use::Plot).map(|field| (field.name, (field.get)(intent)));
    let mut numbers = Vec::new();
    for (name, value) in own.chain(decided) {
        each_leaf(&value.to_json(), name, &mut |path, leaf| {
            numbers.extend(number(leaf).map(|number| (path.to_owned(), number)));
        });
    }
    numbers
}

fn number(leaf: &Value) -> Option<f64> {
    leaf.as_f64().or(leaf.as_bool().map(f64::from))
}

fn drop_long_lists(state: &mut Value) {
    match state {
        Value::Array(items) if items.len() > MOST_LISTED_ITEMS => items.clear(),
        Value::Array(items) => items.iter_mut().for_each(drop_long_lists),
        Value::Object(fields) => fields.values_mut().for_each(drop_long_lists),
        _ => {}
    }
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Speed => f.write_str("speed"),
            Self::Field(name) => f.write_str(name),
            Self::Traced { layer, name } => write!(f, "{layer}: {name}"),
            Self::State { layer, path } if path.is_empty() => write!(f, "{layer}: state"),
            Self::State { layer, path } => write!(f, "{layer}: state/{path}"),
        }
    }
}
