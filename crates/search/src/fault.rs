//! Whatever makes a run fail.

use std::fmt;
use tickscope_analysis::FaultKind;
use tickscope_core::{Agent, Expectation, Label, Name, Vec2};

/// One thing that went wrong in a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// What showed it.
    pub cause: Cause,
    /// Whose it is. An expectation that does not use `agent` is nobody's.
    pub agent: Option<Name>,
    /// The layer to look at first.
    pub layer: Option<Label>,
    /// The tick on which it began.
    pub from: u64,
    /// The tick on which it was found.
    pub found: u64,
    /// Where its agent, or the first that its query names, was then.
    pub at: Option<Vec2>,
    /// That agent's kind and width.
    pub(crate) body: Option<(Label, f32)>,
    pub(crate) text: String,
}

/// What shows a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A detector.
    Detector(FaultKind),
    /// An expectation that failed.
    Expectation(Expectation),
    /// A layer that panicked or gave NaN.
    BrokenLayer,
}

impl Fault {
    pub(crate) fn new(cause: Cause, agent: Option<Name>, tick: u64, text: String) -> Self {
        Self { cause, agent, layer: None, from: tick, found: tick, at: None, body: None, text }
    }

    pub(crate) fn placed(self, agent: Option<&Agent>) -> Self {
        Self { at: agent.map(Agent::at), body: agent.map(|it| (it.kind, width(it))), ..self }
    }

    /// Whether another run's fault is this one again.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.cause == other.cause && self.agent == other.agent
    }

    /// Whether it is this agent's, or its query names the agent.
    pub(crate) fn concerns(&self, name: &str) -> bool {
        self.agent.as_deref() == Some(name) || self.query().is_some_and(|it| mentions(it, name))
    }

    pub(crate) fn query(&self) -> Option<&str> {
        match &self.cause {
            Cause::Expectation(Expectation::Eventually(it) | Expectation::Never(it)) => Some(it),
            _ => None,
        }
    }

    /// Whether it is that something never happened, which only the end of the run shows.
    pub(crate) fn is_unmet(&self) -> bool {
        matches!(self.cause, Cause::Expectation(Expectation::Eventually(_)))
    }

    pub(crate) fn is_detected(&self) -> bool {
        matches!(self.cause, Cause::Detector(_))
    }

    /// Whether its agent gets nowhere.
    pub(crate) fn is_stall(&self) -> bool {
        use FaultKind::{Circling, Deadlock, Stuck};
        matches!(self.cause, Cause::Detector(Stuck | Deadlock | Circling))
    }
}

impl Cause {
    /// One word for it, such as `stuck` or `never`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Detector(kind) => kind.name(),
            Self::Expectation(Expectation::Never(_)) => "never",
            Self::Expectation(_) => "eventually",
            Self::BrokenLayer => "broken",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The unit of length, as for the detectors.
pub(crate) fn width(agent: &Agent) -> f32 {
    agent.body.car().map_or_else(|| 2.0 * agent.radius(), |car| car.width)
}

/// Whether a query has this word or name, and not only as part of a longer one.
pub(crate) fn mentions(query: &str, name: &str) -> bool {
    let goes_on = |letter: Option<char>| letter.is_some_and(|it| it.is_alphanumeric() || it == '_');
    query.match_indices(name).any(|(start, _)| {
        !goes_on(query[..start].chars().next_back())
            && !goes_on(query[start + name.len()..].chars().next())
    })
}
