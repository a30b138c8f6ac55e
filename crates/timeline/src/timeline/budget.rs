//! Keeps history within its memory: first fewer keyframes, then fewer old ticks.

use super::Timeline;
use super::keyframes::Keyframes;
use crate::block::{BlockCache, tick_bytes};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Explaining or editing a tick replays at most this many, until the budget spreads keyframes out.
const KEYFRAME_INTERVAL: u64 = 30;
/// Unpacked ticks get one part in this many of the budget, and keyframes at most as much again.
/// One more part is left to the work of a tick and to the allocator's gaps.
const SHARES: usize = 5;

pub(super) struct Budget {
    most: usize,
    /// At least the bytes of all blocks and keyframes. It is counted properly only when it passes the limit.
    pub(super) used: usize,
    pub(super) keyframe_interval: u64,
    unpacked: Arc<BlockCache>,
}

impl Budget {
    pub(super) fn new(unpacked: Arc<BlockCache>) -> Self {
        unpacked.set_most_bytes(Timeline::DEFAULT_BUDGET / SHARES);
        Self {
            most: Timeline::DEFAULT_BUDGET,
            used: 0,
            keyframe_interval: KEYFRAME_INTERVAL,
            unpacked,
        }
    }

    /// Halves one store of keyframes if it has outgrown the share of them all, as in a long replay.
    pub(super) fn spread<T: Clone>(&mut self, keyframes: &mut Keyframes<T>) {
        let bytes = || keyframes.sizes().map(|(_, bytes)| bytes).sum::<usize>();
        if self.used > self.most
            && bytes() > self.most / SHARES
            && keyframes.sizes().nth(2).is_some()
        {
            self.keyframe_interval *= 2;
            keyframes.thin(self.keyframe_interval, 0);
        }
    }
}

impl Timeline {
    /// The bytes that history may take unless told otherwise.
    pub const DEFAULT_BUDGET: usize = 512 << 20;

    /// Sets the bytes that history may take. Past it the oldest ticks go, which
    /// [`crate::History::range`] shows. The newest few of each branch always stay.
    pub fn set_budget(&mut self, bytes: usize) {
        (self.budget.most, self.budget.keyframe_interval) = (bytes, KEYFRAME_INTERVAL);
        self.budget.unpacked.set_most_bytes(bytes / SHARES);
        self.keep_to_budget();
    }

    /// The bytes that history may take.
    pub fn budget(&self) -> usize {
        self.budget.most
    }

    /// Roughly the bytes that history takes now.
    pub fn memory(&self) -> usize {
        let blocks: usize = self.blocks_by_age().values().sum();
        blocks + self.keyframe_bytes() + self.tail_bytes() + self.budget.unpacked.bytes()
    }

    pub(super) fn keep_to_budget(&mut self) {
        let limit = (self.budget.most / SHARES * (SHARES - 2)).saturating_sub(self.tail_bytes());
        if self.budget.used <= limit {
            return;
        }
        let longest = self
            .branches()
            .map(|branch| branch.history.range())
            .map(|range| range.end - range.start)
            .max();
        while self.keyframe_bytes() > self.budget.most / SHARES
            && Some(self.budget.keyframe_interval) < longest
        {
            self.budget.keyframe_interval *= 2;
            self.thin_keyframes();
        }

        // Going a tenth under spares doing this again on the next block.
        let (blocks, keyframes) = (self.blocks_by_age(), self.keyframe_bytes());
        let (mut used, mut oldest) = (keyframes + blocks.values().sum::<usize>(), 0);
        for (&(end, _), bytes) in &blocks {
            if used <= limit - limit / 10 {
                break;
            }
            (used, oldest) = (used - bytes, end);
        }
        self.states.iter_mut().for_each(|state| state.branch.history.forget_before(oldest));
        self.thin_keyframes();
        self.budget.used = self.keyframe_bytes() + self.blocks_by_age().values().sum::<usize>();
    }

    fn thin_keyframes(&mut self) {
        for state in &mut self.states {
            let oldest = state.branch.history.range().start;
            state.worlds.thin(self.budget.keyframe_interval, oldest);
            state.brains.thin(self.budget.keyframe_interval, oldest);
        }
    }

    /// The bytes of each block by its last tick and address, so that a shared one counts once.
    fn blocks_by_age(&self) -> BTreeMap<(u64, usize), usize> {
        let blocks = self.branches().flat_map(|branch| branch.history.blocks());
        blocks
            .map(|block| ((block.range.end, Arc::as_ptr(block) as usize), block.bytes()))
            .collect()
    }

    fn keyframe_bytes(&self) -> usize {
        let sizes =
            self.states.iter().flat_map(|state| state.worlds.sizes().chain(state.brains.sizes()));
        sizes.collect::<BTreeMap<_, _>>().values().sum()
    }

    fn tail_bytes(&self) -> usize {
        let tails = self.branches().map(|branch| branch.history.tail());
        tails.map(|tail| tail.len() * tail.last().map_or(0, |tick| tick_bytes(tick))).sum()
    }
}
