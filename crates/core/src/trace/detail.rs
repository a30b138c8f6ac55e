//! What a watched layer said, in full.

use super::Gizmo;
use crate::{Intent, Label};
use serde_json::Value;
use std::fmt;

/// Everything that one layer, coach or rule traced on one tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LayerDetail {
    /// The reason with its numbers, if it says more than the fixed label.
    pub text: Option<String>,
    /// The checks behind the reason, in the order made.
    pub checks: Vec<Check>,
    /// Named values, which can be plotted.
    pub values: Vec<(Label, f32)>,
    /// The options that it scored.
    pub choices: Vec<Choice>,
    /// What it drew.
    pub gizmos: Vec<Gizmo>,
    /// Its state after deciding.
    pub state: StateJson,
    /// The intent as it left it.
    pub intent: Intent,
}

impl LayerDetail {
    /// Its named values, the last of each name first, and then the named numbers of its checks.
    #[doc(hidden)]
    pub fn numbers(&self) -> impl Iterator<Item = (Label, f32)> {
        let sides = self.checks.iter().filter_map(|check| {
            let (left, _, name, right) = check.numbers?;
            Some([(check.subject, left), (name, right)])
        });
        self.values.iter().rev().copied().chain(sides.flatten()).filter(|it| !it.0.is_empty())
    }
}

/// A layer's state as JSON text, which is cheaper to make and keep than a tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StateJson(pub String);

impl StateJson {
    /// The state as a tree; null if there is none.
    pub fn value(&self) -> Value {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}

/// How two numbers were compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `>=`
    AtLeast,
    /// `>`
    Above,
}

/// A question that a layer asked, shown as `distance 8.2 <= radius 8.0: no`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Check {
    /// The question, or the name of the number on the left.
    pub subject: Label,
    /// The number on the left, the relation, and the name and number on the right.
    pub numbers: Option<(f32, Relation, Label, f32)>,
    /// The answer.
    pub holds: bool,
}

/// An option that a layer scored.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// What the option is.
    pub text: String,
    /// Higher is better.
    pub score: f32,
    /// Whether it was taken.
    pub chosen: bool,
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Below => "<",
            Self::AtMost => "<=",
            Self::AtLeast => ">=",
            Self::Above => ">",
        })
    }
}

impl Check {
    /// The check without its answer. Numbers get as many decimals as it takes to tell them apart.
    pub fn question(&self) -> String {
        let Some((left, relation, name, right)) = self.numbers else {
            return self.subject.to_string();
        };
        let differ = |places: &usize| decimal(left, *places) != decimal(right, *places);
        let fewest = if left.abs().max(right.abs()) < 1.0 { 2 } else { 1 };
        let places = (fewest..=6).find(differ).unwrap_or(fewest);
        let gap = if name.is_empty() { "" } else { " " };
        let (left, right) = (decimal(left, places), decimal(right, places));
        format!("{} {left} {relation} {name}{gap}{right}", self.subject)
    }
}

/// A number to so many places. One that rounds to zero has no sign.
fn decimal(number: f32, places: usize) -> String {
    let text = format!("{number:.places$}");
    if text.parse() == Ok(0.0_f32) { text.replace('-', "") } else { text }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.question(), if self.holds { "yes" } else { "no" })
    }
}
