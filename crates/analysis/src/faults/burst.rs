//! Tells when something happens too often: a bucket that each event fills and that time drains.

use super::moment::{Moment, Stamp};

/// How often is too often.
pub(super) struct Limit {
    /// The rate that can go on for ever.
    pub(super) per_second: f32,
    /// The same at low tick rates, where even an event on every tick would stay below `per_second`.
    pub(super) per_tick: f32,
    /// How many events above that rate make a fault.
    pub(super) excess: f32,
    /// A shorter burst is let go.
    pub(super) seconds: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Burst {
    level: f32,
    last: Stamp,
    pub(super) since: Stamp,
    pub(super) count: u32,
}

impl Burst {
    /// Counts an event, and says whether the burst that it belongs to is a fault.
    pub(super) fn add(&mut self, now: &Moment<'_>, limit: &Limit) -> bool {
        let ticks = now.stamp.tick.saturating_sub(self.last.tick) as f32;
        self.level -= (limit.per_second * now.stamp.since(self.last)).min(limit.per_tick * ticks);
        if self.level <= 0.0 {
            *self = Self { since: now.stamp, ..Self::default() };
        }
        // The cap lets the bucket empty soon after a long burst.
        self.level = (self.level + 1.0).min(limit.excess);
        (self.last, self.count) = (now.stamp, self.count.saturating_add(1));
        self.level >= limit.excess && self.seconds() >= limit.seconds
    }

    pub(super) fn seconds(&self) -> f32 {
        self.last.since(self.since)
    }
}
