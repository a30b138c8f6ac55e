//! Where a tick's time went. The clock is the caller's, and nothing that is decided depends on it.

use crate::Label;
use std::time::Duration;

/// The time since any fixed moment.
pub type Clock = fn() -> Duration;

/// The time that one part of a tick took.
#[derive(Clone, Copy, Debug)]
pub struct Lap {
    /// Whose layer it is. It is empty for work that all kinds share.
    pub kind: Label,
    /// A layer's name, or another such as `physics`.
    pub part: Label,
    /// By the caller's clock.
    pub time: Duration,
}

/// Does nothing without a clock.
#[derive(Clone, Default)]
pub(crate) struct Stopwatch {
    pub(crate) clock: Option<Clock>,
    pub(crate) laps: Vec<Lap>,
}

impl Stopwatch {
    #[inline]
    pub(crate) fn start(&self) -> Duration {
        self.clock.map_or(Duration::ZERO, |now| now())
    }

    #[inline]
    pub(crate) fn stop(&mut self, start: Duration, kind: Label, part: Label) {
        self.laps.extend(self.clock.map(|now| Lap {
            kind,
            part,
            time: now().saturating_sub(start),
        }));
    }

    /// Shares a tree's time out among its leaves, whose own times add up to more if threads overlapped.
    pub(crate) fn stop_tree(
        &mut self,
        start: Duration,
        kind: Label,
        leaves: impl Iterator<Item = (Label, Duration)> + Clone,
    ) {
        let Some(now) = self.clock else { return };
        let (whole, sum) =
            (now().saturating_sub(start), leaves.clone().map(|(_, time)| time).sum());
        let scale = if sum > whole { whole.div_duration_f64(sum) } else { 1.0 };
        self.laps.extend(leaves.map(|(part, time)| Lap { kind, part, time: time.mul_f64(scale) }));
        self.laps.push(Lap { kind, part: Label::new("choosing"), time: whole.saturating_sub(sum) });
    }
}
