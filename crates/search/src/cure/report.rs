//! What the search for a cure gives.

use super::knobs::Setting;
use crate::Fault;
use serde_json::Value;
use std::fmt;
use tickscope_core::edit::Path;
use tickscope_scenario::to_ron;

/// The answer of a [`crate::CureSearch`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cures {
    /// What was wrong. With nothing here, there was nothing to cure.
    pub faults: Vec<Fault>,
    /// The best first.
    pub cures: Vec<Cure>,
    /// How the scenario fares nearby with no edit.
    pub unedited: Nearby,
    /// The paths that were tried, each with whether any value of it changed the run.
    pub tried: Vec<(Path, bool)>,
    /// The paths that the budget left no runs for.
    pub untried: Vec<Path>,
    /// How much of the budget was spent.
    pub runs: u64,
    /// How many tries that was.
    pub tries: u64,
}

/// Edits after which a run from tick 0 has no fault.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cure {
    /// In the order that they are to be made.
    pub edits: Vec<Edit>,
    /// How it fares with other seeds and starts.
    pub nearby: Nearby,
}

/// One changed value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// What it sets, as for [`tickscope_core::Setup::set`].
    pub path: Path,
    /// The value before.
    pub from: Value,
    /// The value after.
    pub to: Value,
    /// The least number that was seen to work, if a smaller one was seen not to.
    pub works_from: Option<f64>,
    /// The same for the greatest.
    pub works_to: Option<f64>,
    words: String,
}

/// Runs with another seed, and with each start moved by up to a body's width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nearby {
    /// Those that had no fault.
    pub passed: u32,
    /// Those that were made.
    pub runs: u32,
}

impl Edit {
    pub(super) fn new(setting: &Setting) -> Self {
        let Setting { knob, value, number, works } = setting;
        let chosen = knob.choices.iter().find(|(other, _)| other == value).map(|it| it.1.clone());
        let old = knob
            .scale
            .as_ref()
            .and_then(|it| it.old)
            .map_or("None".to_owned(), |it| it.to_string());
        let new = number.unwrap_or_default();
        let words =
            chosen.unwrap_or_else(|| match knob.scale.as_ref().and_then(|it| it.within.as_ref()) {
                Some((before, after)) => format!("{} `{before}{old} → {new}{after}`", knob.name()),
                None => format!("{} {old} → {new}", knob.name()),
            });
        let (path, from, to) = (knob.path.clone(), knob.old.clone(), value.clone());
        Self { path, from, to, works_from: works.0, works_to: works.1, words }
    }

    /// As `PATH=VALUE`, for the command line's `--set`.
    pub fn argument(&self) -> String {
        format!("{}={}", self.path, to_ron(&self.to))
    }

    /// The change alone, such as `radius 4 → 6`.
    pub fn change(&self) -> &str {
        &self.words
    }

    /// Such as `works from 5.8`, for a number whose range has an end.
    pub fn range(&self) -> Option<String> {
        Some(match (self.works_from, self.works_to) {
            (Some(from), Some(to)) if from == to => format!("works only at about {from}"),
            (Some(from), Some(to)) => format!("works from {from} to {to}"),
            (Some(from), None) => format!("works from {from}"),
            (None, Some(to)) => format!("works up to {to}"),
            (None, None) => return None,
        })
    }

    /// Whose value it is, such as `monster, body`.
    pub fn owner(&self) -> String {
        let path = self.path.to_string();
        Vec::from_iter(path.split('/').skip(1).take(if path.starts_with("rules/") { 1 } else { 2 }))
            .join(", ")
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.owner(), self.words)?;
        self.range().map_or(Ok(()), |range| write!(f, " ({range})"))
    }
}

impl fmt::Display for Nearby {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.runs {
            0 => f.write_str("not tried on nearby seeds and starts"),
            runs => write!(f, "holds on {} of {runs} nearby seeds and starts", self.passed),
        }
    }
}

impl Cures {
    /// What was tried, in a sentence.
    pub fn effort(&self) -> String {
        let idle = self.tried.iter().filter(|(_, has_effect)| !has_effect).count();
        let (tries, paths, runs) = (self.tries, self.tried.len(), self.runs);
        let text = format!(
            "Made {tries} tries on {paths} paths, {idle} of which changed nothing, for the cost of {runs} runs."
        );
        match self.untried.len() {
            0 => text,
            left => format!("{text} {left} more paths were not tried."),
        }
    }
}
