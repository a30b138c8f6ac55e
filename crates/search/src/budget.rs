//! How much a search may run, and the running of it on all cores.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use tickscope_core::Error;
use tickscope_sweep::in_order;

/// A try counts as at least one run in so many, since it also builds a world.
const LEAST_SHARE: u64 = 10;

/// What a search may spend.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Budget {
    /// In runs of the whole scenario, from 1 to [`Budget::MOST_RUNS`]. A try that ends early counts as its share of one.
    pub runs: u64,
    /// How many runs to make at once; by default one for each core.
    pub threads: usize,
    /// Clone this to watch or stop the search from another thread.
    pub progress: Progress,
}

/// A handle on a search that is under way.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counters>);

#[derive(Debug, Default)]
struct Counters {
    runs: AtomicU64,
    is_stopped: AtomicBool,
}

impl Budget {
    /// The limit on [`Budget::runs`].
    pub const MOST_RUNS: u64 = 100_000_000;

    pub(crate) fn check(&self) -> Result<(), Error> {
        let refusal = || Error::new(format!("it must be from 1 to {}", Self::MOST_RUNS));
        (1..=Self::MOST_RUNS).contains(&self.runs).then_some(()).ok_or(refusal().within("runs"))
    }
}

impl Default for Budget {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self { runs: 1000, threads, progress: Progress::default() }
    }
}

impl Progress {
    /// The runs that have been spent. Exploring goes past its budget as it shrinks what it found.
    pub fn runs(&self) -> u64 {
        self.0.runs.load(Relaxed)
    }

    /// Has the search end soon, with what it has so far.
    pub fn stop(&self) {
        self.0.is_stopped.store(true, Relaxed);
    }

    /// Whether it has been asked to stop.
    pub fn is_stopped(&self) -> bool {
        self.0.is_stopped.load(Relaxed)
    }

    pub(crate) fn add(&self, runs: u64) {
        self.0.runs.fetch_add(runs, Relaxed);
    }
}

/// The tries of one job, counted in ticks.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    run_length: u64,
    ticks: u64,
    pub(crate) tries: u64,
}

impl Cost {
    pub(crate) fn add(&mut self, ticks: u64) {
        self.ticks += ticks.clamp(self.run_length.div_ceil(LEAST_SHARE), self.run_length);
        self.tries += 1;
    }

    pub(crate) fn runs(&self) -> u64 {
        self.ticks.div_ceil(self.run_length)
    }
}

/// Keeps a search within its budget.
pub(crate) struct Meter<'a> {
    budget: &'a Budget,
    pub(crate) spent: Cost,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(budget: &'a Budget, run_length: u64) -> Self {
        // Far more than anyone will wait for, and it keeps the sums from overflowing.
        let run_length = run_length.clamp(1, u32::MAX.into());
        Self { budget, spent: Cost { run_length, ticks: 0, tries: 0 } }
    }

    pub(crate) fn runs_left(&self) -> u64 {
        match self.budget.progress.is_stopped() {
            true => 0,
            false => self.budget.runs.saturating_sub(self.spent.runs()),
        }
    }

    /// A count of its own, for work that is not to be charged.
    pub(crate) fn unspent(&self) -> Cost {
        Cost { ticks: 0, tries: 0, ..self.spent }
    }

    /// Does one job on this thread, whatever is left.
    pub(crate) fn one<T>(&mut self, work: impl FnOnce(&mut Cost) -> T) -> T {
        let mut cost = self.unspent();
        let result = work(&mut cost);
        self.charge(cost);
        result
    }

    /// Hands `take` each job's result in order, until it breaks or only `reserve` runs are left.
    /// What other threads have done ahead of that is neither used nor counted.
    pub(crate) fn each<J: Sync, T: Send>(
        &mut self,
        jobs: &[J],
        reserve: u64,
        work: impl Fn(&J, &mut Cost) -> T + Sync,
        mut take: impl FnMut(&J, T) -> ControlFlow<()>,
    ) {
        if self.runs_left() <= reserve {
            return;
        }
        let nothing = self.unspent();
        let work = |index: u64| {
            let (job, mut cost) = (&jobs[index as usize], nothing);
            (job, work(job, &mut cost), cost)
        };
        let _ = in_order(jobs.len() as u64, self.budget.threads, work, |(job, result, cost)| {
            if self.budget.progress.is_stopped() {
                return ControlFlow::Break(());
            }
            self.charge(cost);
            take(job, result)?;
            if self.runs_left() > reserve {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
    }

    fn charge(&mut self, cost: Cost) {
        let before = self.spent.runs();
        self.spent.ticks += cost.ticks;
        self.spent.tries += cost.tries;
        self.budget.progress.add(self.spent.runs() - before);
    }
}
