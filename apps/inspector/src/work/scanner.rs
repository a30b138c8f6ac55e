//! Reads a growing history in the background, each tick once.

use super::{Pending, Worker, Workers};
use std::ops::Range;
use tickscope_timeline::Error;

/// Something that is worked out from the ticks in order.
pub(crate) trait Scan: Send + 'static {
    /// A tick, or the same tick of two runs.
    type Item;
    type Found: Default + Send + 'static;

    /// Takes the next item, and says whether it wants more.
    fn push(&mut self, item: &Self::Item) -> bool;

    fn found(&self) -> Self::Found;
}

/// Runs a [`Scan`], and starts it again whenever the key changes.
pub(crate) struct Scanner<K, S: Scan> {
    /// The last result. It outlives a change of key until the next arrives, to spare a flicker.
    pub(crate) found: S::Found,
    worker: Worker<Option<S>>,
    key: Option<K>,
    /// The first tick that it has not read.
    next: u64,
    pending: Option<Pending<(S::Found, u64)>>,
    halted: bool,
}

/// What the progress bar needs of any scanner.
pub(crate) trait Scanning {
    fn slow_progress(&self, ctx: &egui::Context) -> Option<f32>;
    /// Stops a scan that is under way. What it has found stays.
    fn halt(&mut self);
    fn is_halted(&self) -> bool;
    fn resume(&mut self);
}

impl<K: PartialEq, S: Scan> Scanner<K, S> {
    pub(crate) fn new(workers: &Workers) -> Self {
        let worker = workers.spawn(None);
        Self { found: Default::default(), worker, key: None, next: 0, pending: None, halted: false }
    }

    /// Takes in a finished stretch, and sets off on the part of `range` that is still unread.
    pub(crate) fn follow<I>(
        &mut self,
        key: K,
        range: Range<u64>,
        start: impl FnOnce() -> S,
        items: impl FnOnce(Range<u64>) -> I,
    ) where
        I: Iterator<Item = Result<S::Item, Error>> + Send + 'static,
    {
        let fresh = (self.key.as_ref() != Some(&key)).then(start);
        if fresh.is_some() {
            (self.key, self.next, self.pending, self.halted) = (Some(key), 0, None, false);
        }
        if let Some(stretch) = Pending::take(&mut self.pending) {
            (self.found, self.next) = stretch;
        }
        let unread = self.next.max(range.start)..range.end;
        if self.pending.is_some() || self.halted || (unread.is_empty() && fresh.is_none()) {
            return;
        }
        let items = items(unread.clone());
        // Should the job panic, this stretch is not tried again and again.
        self.next = unread.end;
        self.pending = Some(self.worker.run(move |slot, progress| {
            *slot = fresh.or(slot.take());
            let Some(scan) = slot else { return (S::Found::default(), u64::MAX) };
            let mut next = unread.start;
            for item in items {
                // A tick that cannot be read is reported when it is looked at.
                if !item.is_ok_and(|item| scan.push(&item)) {
                    return (scan.found(), u64::MAX);
                }
                next += 1;
                if !progress.report(next - unread.start, unread.end - unread.start) {
                    break;
                }
            }
            (scan.found(), next)
        }));
    }

    /// Stops, and forgets what it has found.
    pub(crate) fn clear(&mut self) {
        (self.found, self.key, self.pending, self.halted) = (Default::default(), None, None, false);
    }
}

impl<K, S: Scan> Scanning for Scanner<K, S> {
    fn slow_progress(&self, ctx: &egui::Context) -> Option<f32> {
        self.pending.as_ref()?.slow_progress(ctx)
    }

    fn halt(&mut self) {
        self.halted |= self.pending.as_ref().map(Pending::cancel).is_some();
    }

    fn is_halted(&self) -> bool {
        self.halted
    }

    fn resume(&mut self) {
        self.halted = false;
    }
}
