//! Watching and cancelling a long replay from another thread.

use crate::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// How far the timeline's present replay has got. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// From 0 to 1, or `None` when nothing is being replayed.
    pub fn fraction(&self) -> Option<f32> {
        let total = self.0.total.load(Relaxed);
        (total > 0).then(|| self.0.done.load(Relaxed).min(total) as f32 / total as f32)
    }

    /// Makes the present replay end with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Calls `step` so many times, unless it fails or is cancelled.
    pub(crate) fn repeat(
        &self,
        total: u64,
        mut step: impl FnMut() -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.0.cancelled.store(false, Relaxed);
        self.0.total.store(total, Relaxed);
        let result = (0..total).try_for_each(|done| {
            self.0.done.store(done, Relaxed);
            if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { step() }
        });
        self.0.total.store(0, Relaxed);
        result
    }
}
