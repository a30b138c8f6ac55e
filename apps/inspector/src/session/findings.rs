//! What is worked out from the whole history in the background.

use super::marks::Marks;
use crate::engine::{Subject, View};
use crate::work::{Crew, Scan, Scanner, Scanning};
use std::fmt;
use std::sync::Arc;
use tickscope_analysis::{
    Detectors, Difference, Finding, Match, Query, Search, Series, first_difference,
};
use tickscope_core::Tick;
use tickscope_timeline::History;

/// Each scan is keyed by the view's revision and by what it looks for.
pub(crate) struct Findings {
    pub(crate) marks: Scanner<(u64, Option<Subject>), Marks>,
    pub(crate) faults: Scanner<u64, Detectors>,
    pub(crate) matches: Scanner<(u64, String), Searching>,
    pub(crate) curves: Scanner<(u64, Vec<Plotted>), Curves>,
    pub(crate) rival_curves: Scanner<(u64, String, Vec<Plotted>), Curves>,
    pub(crate) parting: Scanner<(u64, String), Parting>,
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
pub(crate) struct Parting {
    pub(crate) first: Option<Difference>,
    /// The last tick that has been compared.
    pub(crate) compared: Option<u64>,
}

impl Findings {
    pub(super) fn new(crew: &Crew) -> Self {
        Self {
            marks: Scanner::new(crew),
            faults: Scanner::new(crew),
            matches: Scanner::new(crew),
            curves: Scanner::new(crew),
            rival_curves: Scanner::new(crew),
            parting: Scanner::new(crew),
        }
    }

    pub(super) fn follow(
        &mut self,
        view: &View,
        subject: Option<&Subject>,
        query: Option<&Query>,
        plots: &[Plotted],
    ) {
        let (revision, history) = (view.revision, &view.branch.history);
        let subject = subject.cloned();
        read(&mut self.marks, (revision, subject.clone()), history, || Marks::new(subject));
        read(&mut self.faults, revision, history, Detectors::default);
        match query {
            Some(query) => read(&mut self.matches, (revision, query.to_string()), history, || {
                Searching { search: Search::new(query.clone()), error: None }
            }),
            None => self.matches.clear(),
        }
        match plots {
            [] => self.curves.clear(),
            _ => read(&mut self.curves, (revision, plots.to_vec()), history, || Curves::new(plots)),
        }
        self.follow_rival(view, plots);
    }

    fn follow_rival(&mut self, view: &View, plots: &[Plotted]) {
        let Some(rival) = &view.rival else {
            self.parting.clear();
            return self.rival_curves.clear();
        };
        let (ours, theirs) = (&view.branch.history, &rival.history);
        let (a, b) = (ours.range(), theirs.range());
        let pairs = |range: std::ops::Range<u64>| {
            ours.ticks_in(range.clone()).zip(theirs.ticks_in(range)).map(|(a, b)| Ok((a?, b?)))
        };
        let both = a.start.max(b.start)..a.end.min(b.end);
        self.parting.follow((view.revision, rival.name.clone()), both, Parting::default, pairs);
        if plots.is_empty() {
            return self.rival_curves.clear();
        }
        let key = (view.revision, rival.name.clone(), plots.to_vec());
        read(&mut self.rival_curves, key, theirs, || Curves::new(plots));
    }

    /// Every scanner, with what the progress bar calls it.
    pub(super) fn each(&mut self) -> [(&'static str, &mut dyn Scanning); 6] {
        [
            ("Searching", &mut self.matches),
            ("Comparing", &mut self.parting),
            ("Looking for faults", &mut self.faults),
            ("Plotting", &mut self.curves),
            ("Plotting", &mut self.rival_curves),
            ("Reading history", &mut self.marks),
        ]
    }
}

fn read<K: PartialEq, S: Scan<Item = Arc<Tick>>>(
    scanner: &mut Scanner<K, S>,
    key: K,
    history: &History,
    start: impl FnOnce() -> S,
) {
    scanner.follow(key, history.range(), start, |range| history.ticks_in(range));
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
    fn new(plots: &[Plotted]) -> Self {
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

impl Scan for Parting {
    type Item = (Arc<Tick>, Arc<Tick>);
    type Found = Self;

    fn push(&mut self, (ours, theirs): &Self::Item) -> bool {
        (self.first, self.compared) = (first_difference(ours, theirs), Some(ours.frame.tick));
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
