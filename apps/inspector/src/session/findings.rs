//! What is worked out from the whole history in the background.

use super::Judging;
use super::marks::Marks;
use super::scans::{Curves, Divergence, InDetail, Plotted, Searching};
use crate::engine::{Subject, View};
use crate::work::{Scan, Scanner, Scanning, Workers};
use std::ops::Range;
use std::sync::Arc;
use tickscope_analysis::{Detectors, Query};
use tickscope_core::{Registry, Setup, Tick, Watch};
use tickscope_timeline::History;

/// Each scan is keyed by the view's revision and by what it looks for.
pub(crate) struct Findings {
    pub(crate) marks: Scanner<(u64, Option<Subject>), Marks>,
    pub(crate) faults: Scanner<u64, Detectors>,
    pub(crate) expectations: Scanner<u64, InDetail<Judging>>,
    pub(crate) matches: Scanner<(u64, String), InDetail<Searching>>,
    pub(crate) curves: Scanner<(u64, Vec<Plotted>), InDetail<Curves>>,
    pub(crate) baseline_curves: Scanner<(u64, String, Vec<Plotted>), InDetail<Curves>>,
    pub(crate) divergence: Scanner<(u64, String), Divergence>,
    registry: Registry,
}

impl Findings {
    pub(super) fn new(workers: &Workers, registry: &Registry) -> Self {
        Self {
            marks: Scanner::new(workers),
            faults: Scanner::new(workers),
            expectations: Scanner::new(workers),
            matches: Scanner::new(workers),
            curves: Scanner::new(workers),
            baseline_curves: Scanner::new(workers),
            divergence: Scanner::new(workers),
            registry: registry.clone(),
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
        read(&mut self.marks, (revision, subject.clone()), history, || {
            Marks::new(subject, &view.setup)
        });
        read(&mut self.faults, revision, history, Detectors::default);
        read(&mut self.expectations, revision, history, || {
            let judging = Judging::new(&self.registry, &view.setup);
            let watch = (view.has_unwatched && judging.needs_detail()).then_some(Watch::ALL);
            InDetail::new(judging, watch, &self.registry, &view.setup)
        });
        match query {
            Some(query) => read(&mut self.matches, (revision, query.to_string()), history, || {
                let watch = (view.has_unwatched && query.needs_detail()).then_some(Watch::ALL);
                InDetail::new(Searching::new(query), watch, &self.registry, &view.setup)
            }),
            None => self.matches.clear(),
        }
        self.follow_plots(view, plots);
        self.follow_divergence(view);
    }

    fn follow_plots(&mut self, view: &View, plots: &[Plotted]) {
        let start = |setup: &Setup| {
            let traced = plots.iter().filter(|it| view.has_unwatched && it.series.needs_detail());
            let watch = traced.fold(Watch::NONE, |watch, it| watch.and(it.subject.name()));
            InDetail::new(
                Curves::new(plots),
                (watch != Watch::NONE).then_some(watch),
                &self.registry,
                setup,
            )
        };
        match plots {
            [] => self.curves.clear(),
            _ => read(
                &mut self.curves,
                (view.revision, plots.to_vec()),
                &view.branch.history,
                || start(&view.setup),
            ),
        }
        match view.baseline.as_ref().filter(|_| !plots.is_empty()) {
            Some(baseline) => {
                let key = (view.revision, baseline.name.clone(), plots.to_vec());
                read(&mut self.baseline_curves, key, &baseline.history, || start(&baseline.setup));
            }
            None => self.baseline_curves.clear(),
        }
    }

    fn follow_divergence(&mut self, view: &View) {
        let Some(baseline) = &view.baseline else { return self.divergence.clear() };
        let (ours, theirs) = (&view.branch.history, &baseline.history);
        let (a, b) = (ours.range(), theirs.range());
        let pairs = |range: Range<u64>| {
            ours.ticks_in(range.clone()).zip(theirs.ticks_in(range)).map(|(a, b)| Ok((a?, b?)))
        };
        let both = a.start.max(b.start)..a.end.min(b.end);
        self.divergence.follow(
            (view.revision, baseline.name.clone()),
            both,
            Divergence::default,
            pairs,
        );
    }

    /// Every scanner, with what the progress bar calls it.
    pub(super) fn each(&mut self) -> [(&'static str, &mut dyn Scanning); 7] {
        [
            ("Searching", &mut self.matches),
            ("Comparing", &mut self.divergence),
            ("Looking for faults", &mut self.faults),
            ("Judging expectations", &mut self.expectations),
            ("Plotting", &mut self.curves),
            ("Plotting", &mut self.baseline_curves),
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
