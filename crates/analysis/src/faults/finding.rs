//! What the detectors report.

use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use tickscope_core::{Label, Name};

/// What is wrong with an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// It wants to move or to get somewhere, and makes no progress.
    Stuck,
    /// It shakes or zigzags.
    Jitter,
    /// Its mode, target or role keeps changing back and forth.
    Flicker,
    /// It goes round and round what it wants to reach.
    Circling,
    /// It and others block each other.
    Deadlock,
    /// Its body is in a wall.
    InWall,
    /// Its pose, or what a layer decided, holds NaN or infinity.
    NotFinite,
}

impl FaultKind {
    /// Its name in the command line's output, such as `in_wall`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stuck => "stuck",
            Self::Jitter => "jitter",
            Self::Flicker => "flicker",
            Self::Circling => "circling",
            Self::Deadlock => "deadlock",
            Self::InWall => "in_wall",
            Self::NotFinite => "not_finite",
        }
    }
}

/// One fault of one agent over a stretch of ticks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub kind: FaultKind,
    /// With whom: an agent, or for `not_finite` also a team whose coach is at fault.
    pub agent: Name,
    /// The tick on which it began, which is earlier than the one on which it was found.
    pub from: u64,
    /// The last tick on which it was seen.
    pub to: u64,
    /// One line with the numbers as they were when it was found.
    pub evidence: String,
    /// The layer to look at first. An agent with no stack has none.
    pub layer: Option<Label>,
}

/// The findings so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Log {
    findings: Vec<Finding>,
    latest: BTreeMap<(FaultKind, Name), usize>,
}

impl Log {
    pub(super) fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub(super) fn forget_before(&mut self, tick: u64) {
        self.findings.retain(|finding| finding.to >= tick);
        let key = |(index, it): (usize, &Finding)| ((it.kind, it.agent.clone()), index);
        self.latest.clear();
        self.latest.extend(self.findings.iter().enumerate().map(key));
    }

    /// Adds a finding, or extends the one of this kind and agent that these ticks join on to.
    pub(super) fn note(
        &mut self,
        kind: FaultKind,
        agent: &Name,
        ticks: RangeInclusive<u64>,
        describe: impl FnOnce() -> (String, Option<Label>),
    ) {
        let (from, to) = ticks.into_inner();
        let next = self.findings.len();
        let latest = self.latest.entry((kind, agent.clone())).or_insert(next);
        match self.findings.get_mut(*latest) {
            Some(known) if from <= known.to + 1 && to >= known.from => known.to = known.to.max(to),
            _ => {
                *latest = next;
                let (agent, (evidence, layer)) = (agent.clone(), describe());
                self.findings.push(Finding { kind, agent, from, to, evidence, layer });
            }
        }
    }
}

impl Serialize for FaultKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, agent, from, to, evidence, layer } = self;
        write!(f, "{kind}: {agent}, ticks {from} to {to}: {evidence}")?;
        layer.map_or(Ok(()), |layer| write!(f, " (see {layer})"))
    }
}
