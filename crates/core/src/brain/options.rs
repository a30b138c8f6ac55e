//! How the brain works, as opposed to what it decides. Neither option changes a result.

use crate::{Agent, Error, Name};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Whose numbers, gizmos and states are traced. The default is the first 64 agents.
///
/// Coaches and rules are traced whenever anyone is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Watch {
    /// So many agents from the start of the frame.
    pub first: usize,
    /// These agents as well.
    pub named: BTreeSet<Name>,
}

impl Default for Watch {
    fn default() -> Self {
        Self { first: 64, ..Self::NONE }
    }
}

impl Watch {
    /// Tracing is off.
    pub const NONE: Self = Self { first: 0, named: BTreeSet::new() };
    /// Everyone is traced.
    pub const ALL: Self = Self { first: usize::MAX, named: BTreeSet::new() };

    /// Watches this agent too.
    #[must_use]
    pub fn and(mut self, name: impl Into<Name>) -> Self {
        self.named.insert(name.into());
        self
    }

    /// Which of `agents` are watched, if they begin at index `first` of the frame.
    pub(crate) fn among(&self, first: usize, agents: &[Agent]) -> impl Iterator<Item = usize> {
        let leading = self.first.saturating_sub(first).min(agents.len());
        let end = if self.named.is_empty() { leading } else { agents.len() };
        (0..end).filter(move |&row| row < leading || self.named.contains(&agents[row].name))
    }

    pub(crate) fn is_on(&self) -> bool {
        self.first > 0 || !self.named.is_empty()
    }
}

/// The threads that the brain may use. The default is only the caller's.
#[derive(Clone, Debug, Default)]
pub struct Threads {
    pool: Option<Arc<ThreadPool>>,
    rows_per_job: usize,
}

impl Threads {
    /// The most threads that can be asked for.
    const MOST: usize = 1024;

    /// A pool of `count` threads, used for kinds with enough agents to gain from it.
    pub fn new(count: usize) -> Result<Self, Error> {
        if !(1..=Self::MOST).contains(&count) {
            return Err(Error::new(format!(
                "the number of threads must be from 1 to {}",
                Self::MOST
            )));
        }
        let pool =
            (count > 1).then(|| ThreadPoolBuilder::new().num_threads(count).build()).transpose();
        let pool =
            pool.map_err(|error| Error::new(format!("cannot start {count} threads: {error}")))?;
        Ok(Self { pool: pool.map(Arc::new), rows_per_job: 128 })
    }

    /// Gives every agent a job of its own. It is slow, and proves that threads change nothing.
    #[must_use]
    pub fn even_for_few(self) -> Self {
        Self { rows_per_job: 1, ..self }
    }

    /// Does a job inside the pool if it will be used, so that its threads stay awake between parts.
    pub(crate) fn enter<T: Send>(&self, agents: usize, job: impl FnOnce() -> T + Send) -> T {
        match self.split(agents) {
            Some((pool, _)) => pool.install(job),
            None => job(),
        }
    }

    /// Does two jobs, side by side if there are enough agents to gain from it.
    pub(crate) fn join<A: Send, B: Send>(
        &self,
        agents: usize,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match self.split(agents) {
            Some((pool, _)) => pool.join(a, b),
            None => (a(), b()),
        }
    }

    /// The pool and the rows for each job, if so many rows are worth splitting.
    pub(crate) fn split(&self, rows: usize) -> Option<(&ThreadPool, usize)> {
        let pool = self.pool.as_deref().filter(|_| rows >= 2 * self.rows_per_job - 1)?;
        Some((pool, self.rows_per_job))
    }
}
