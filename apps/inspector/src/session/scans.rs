//! The scans that use `tickscope_analysis`: faults, matches, plots and the first difference.

use crate::engine::Subject;
use crate::work::Scan;
use std::fmt;
use std::sync::Arc;
use tickscope_analysis::{
    Detectors, Difference, Finding, Match, Query, Search, Series, first_difference,
};
use tickscope_core::{Registry, Setup, Tick, Watch};
use tickscope_timeline::Rederiver;

/// A scan that is given the full trace of agents that were not watched, where it needs them.
pub(crate) struct InDetail<S> {
    scan: S,
    rederiver: Option<Rederiver>,
}

/// One line of the plot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plotted {
    pub(crate) subject: Subject,
    pub(crate) series: Series,
}

/// The points of each line, as tick and value.
#[derive(Clone, Default)]
pub(crate) struct Curves(pub(crate) Vec<(Plotted, Vec<[f64; 2]>)>);

pub(crate) struct Searching {
    search: Search,
    error: Option<String>,
}

#[derive(Default)]
pub(crate) struct Matches {
    /// In the order that they begin.
    pub(crate) all: Vec<Match>,
    pub(crate) error: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Divergence {
    pub(crate) first: Option<Difference>,
    /// The first and last ticks that have been compared.
    pub(crate) compared: Option<(u64, u64)>,
}

impl<S> InDetail<S> {
    /// Without the plugins, the scan gets what was recorded and no more.
    pub(super) fn new(scan: S, watch: Option<Watch>, registry: &Registry, setup: &Setup) -> Self {
        Self { scan, rederiver: watch.map(|watch| Rederiver::new(registry, setup, watch)) }
    }
}

impl<S: Scan<Item = Arc<Tick>>> Scan for InDetail<S> {
    type Item = Arc<Tick>;
    type Found = S::Found;

    fn push(&mut self, tick: &Arc<Tick>) -> bool {
        match &mut self.rederiver {
            Some(rederiver) => self.scan.push(&rederiver.push(tick.clone())),
            None => self.scan.push(tick),
        }
    }

    fn found(&self) -> S::Found {
        self.scan.found()
    }
}

impl Searching {
    pub(super) fn new(query: &Query) -> Self {
        Self { search: Search::new(query.clone()), error: None }
    }
}

impl Scan for Detectors {
    type Item = Arc<Tick>;
    type Found = Vec<Finding>;

    fn push(&mut self, tick: &Arc<Tick>) -> bool {
        Detectors::push(self, tick);
        true
    }

    fn found(&self) -> Vec<Finding> {
        let mut findings = self.findings().to_vec();
        findings.sort_by_key(|finding| finding.from);
        findings
    }
}

impl Scan for Searching {
    type Item = Arc<Tick>;
    type Found = Matches;

    fn push(&mut self, tick: &Arc<Tick>) -> bool {
        self.error = self.search.push(tick).err().map(|error| error.message);
        self.error.is_none()
    }

    fn found(&self) -> Matches {
        let misspelt = || self.search.check_names().err().map(|error| error.message);
        Matches { all: self.search.matches().to_vec(), error: self.error.clone().or_else(misspelt) }
    }
}

impl Curves {
    pub(super) fn new(plots: &[Plotted]) -> Self {
        Self(plots.iter().map(|plotted| (plotted.clone(), Vec::new())).collect())
    }

    pub(crate) fn of(&self, plotted: &Plotted) -> &[[f64; 2]] {
        self.0.iter().find(|(other, _)| other == plotted).map_or(&[], |(_, points)| points)
    }
}

impl Scan for Curves {
    type Item = Arc<Tick>;
    type Found = Self;

    fn push(&mut self, tick: &Arc<Tick>) -> bool {
        for (Plotted { subject, series }, points) in &mut self.0 {
            let value = subject.source(&tick.frame).and_then(|source| series.read(tick, source));
            let value = value.filter(|value| value.is_finite());
            points.extend(value.map(|value| [tick.frame.tick as f64, value]));
        }
        true
    }

    fn found(&self) -> Self {
        self.clone()
    }
}

impl Scan for Divergence {
    type Item = (Arc<Tick>, Arc<Tick>);
    type Found = Self;

    fn push(&mut self, (ours, theirs): &Self::Item) -> bool {
        let now = ours.frame.tick;
        self.compared = Some((self.compared.map_or(now, |(from, _)| from), now));
        self.first = first_difference(ours, theirs);
        self.first.is_none()
    }

    fn found(&self) -> Self {
        self.clone()
    }
}

impl fmt::Display for Plotted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} · {}", self.subject, self.series)
    }
}
