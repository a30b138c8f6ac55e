//! Copies of a world or a brain from which any tick is a short replay away.

use std::collections::BTreeMap;
use std::sync::Arc;

/// Each is keyed by the tick that it is about to run, before that tick's edits, and has its bytes.
#[derive(Clone)]
pub(super) struct Keyframes<T> {
    kept: BTreeMap<u64, (Arc<T>, usize)>,
    /// Where the last replay stopped, so that playing on from there costs one tick.
    pub(super) cursor: Option<(u64, T)>,
}

impl<T> Default for Keyframes<T> {
    fn default() -> Self {
        Self { kept: BTreeMap::new(), cursor: None }
    }
}

impl<T: Clone> Keyframes<T> {
    /// The nearest start for a replay to `tick`, and its own tick.
    pub(super) fn take_nearest(&mut self, tick: u64) -> Option<(u64, T)> {
        let kept = self.kept.range(..=tick).next_back();
        let nearer =
            |(at, _): &mut (u64, T)| *at <= tick && kept.is_none_or(|(kept_at, _)| *at >= *kept_at);
        self.cursor.take_if(nearer).or_else(|| kept.map(|(&at, (state, _))| (at, T::clone(state))))
    }

    /// Keeps a copy if `tick` is on the beat, and returns the bytes that this took.
    pub(super) fn offer(
        &mut self,
        tick: u64,
        interval: u64,
        state: &T,
        bytes: impl FnOnce() -> usize,
    ) -> usize {
        if !tick.is_multiple_of(interval) || self.kept.contains_key(&tick) {
            return 0;
        }
        let bytes = bytes();
        self.kept.insert(tick, (Arc::new(state.clone()), bytes));
        bytes
    }

    /// Those that an edit at `tick` leaves true.
    pub(super) fn until(&self, tick: u64) -> Self {
        Self {
            kept: self.kept.range(..=tick).map(|(&at, kept)| (at, kept.clone())).collect(),
            cursor: None,
        }
    }

    /// Drops those that are off the beat, and those that no tick from `oldest` on needs.
    pub(super) fn thin(&mut self, interval: u64, oldest: u64) {
        let needed = self.kept.range(..=oldest).next_back().map_or(0, |(&at, _)| at);
        self.kept.retain(|&at, _| at == needed || (at > needed && at.is_multiple_of(interval)));
    }

    /// The address and bytes of each. Branches share keyframes, and the address tells.
    pub(super) fn sizes(&self) -> impl Iterator<Item = (usize, usize)> {
        self.kept.values().map(|(state, bytes)| (Arc::as_ptr(state) as usize, *bytes))
    }
}
