//! What happened on one branch.

use crate::Error;
use crate::block::{Block, BlockCache, Storage, Ticks};
use crate::costs::{Costs, TickCost};
use crate::feed::memory_of;
use crate::format::block::is_full;
use crate::recorder::CHECKPOINT_EVERY;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use tickscope_core::{Memory, Tick, World};

/// The ticks of one branch as they stood when this was taken.
///
/// It is cheap to clone and can be read from any thread. Reading needs no plugin.
#[derive(Clone, Debug, Default)]
pub struct History {
    range: Range<u64>,
    blocks: Arc<Vec<Arc<Block>>>,
    /// The newest ticks, which do not fill a block yet.
    tail: Vec<Arc<Tick>>,
    pub(crate) tail_costs: Costs,
    tail_checkpoint: Option<Box<Storage>>,
    unpacked: Arc<BlockCache>,
}

impl History {
    pub(crate) fn sharing(unpacked: Arc<BlockCache>) -> Self {
        Self { unpacked, ..Self::default() }
    }

    /// The ticks that it holds. It starts above 0 when old ticks have gone to meet the budget.
    pub fn range(&self) -> Range<u64> {
        self.range.clone()
    }

    /// One tick. It costs at most the unpacking of one block, early or late.
    pub fn tick(&self, tick: u64) -> Result<Arc<Tick>, Error> {
        let (first, ticks) = self.around(tick, true)?;
        Ok(ticks[(tick - first) as usize].clone())
    }

    /// Every tick in order, in flat memory.
    pub fn ticks(&self) -> impl Iterator<Item = Result<Arc<Tick>, Error>> + use<> {
        self.ticks_in(self.range())
    }

    /// The ticks of `range` that it holds, in order and in flat memory.
    pub fn ticks_in(
        &self,
        range: Range<u64>,
    ) -> impl Iterator<Item = Result<Arc<Tick>, Error>> + use<> {
        let (history, mut first, mut held) = (self.clone(), 0, Ticks::default());
        (range.start.max(self.range.start)..range.end.min(self.range.end)).map(move |tick| {
            if tick - first >= held.len() as u64 {
                // A scan would push out of the cache the ticks that someone is looking at.
                (first, held) = history.around(tick, false)?;
            }
            Ok(held[(tick - first) as usize].clone())
        })
    }

    /// How long the ticks of `range` took, for those that this program has simulated.
    #[doc(hidden)]
    pub fn costs_in(&self, range: Range<u64>) -> impl Iterator<Item = TickCost<'_>> {
        let first = self.blocks.partition_point(|block| block.range.end <= range.start);
        let blocks =
            self.blocks[first..].iter().take_while(move |block| block.range.start < range.end);
        let all = blocks.map(|block| &block.costs).chain([&self.tail_costs]).flat_map(Costs::iter);
        all.filter(move |cost| range.contains(&cost.tick()))
    }

    pub(crate) fn check(&self, tick: u64) -> Result<(), Error> {
        if self.range.contains(&tick) {
            Ok(())
        } else {
            Err(Error::NoSuchTick { tick, range: self.range() })
        }
    }

    /// The ticks of the block or tail that holds `tick`, and the number of the first.
    fn around(&self, tick: u64, keep: bool) -> Result<(u64, Ticks), Error> {
        self.check(tick)?;
        let Some(block) =
            self.blocks.get(self.blocks.partition_point(|block| block.range.end <= tick))
        else {
            return Ok((self.range.end - self.tail.len() as u64, self.tail.as_slice().into()));
        };
        if let Some(ticks) = self.unpacked.find(block) {
            return Ok((block.range.start, ticks));
        }
        let ticks = block.unpack()?;
        if keep {
            self.unpacked.keep(block, ticks.clone());
        }
        Ok((block.range.start, ticks))
    }

    /// The last checkpoint up to the end of `ticks`, with its tick, if going on from that is
    /// clearly quicker than from their start.
    pub(crate) fn checkpoint_in(
        &self,
        ticks: RangeInclusive<u64>,
    ) -> Result<Option<(u64, Memory)>, Error> {
        /// Reading one takes about as long as thinking so many ticks.
        const COST: u64 = 60;
        let until = self.blocks.partition_point(|block| block.range.start <= *ticks.end());
        let is_worth = |block: &&Arc<Block>| block.range.start > ticks.start().saturating_add(COST);
        let mut blocks = self.blocks[..until].iter().rev().take_while(is_worth);
        let Some(block) = blocks.find(|block| block.checkpoint.is_some()) else { return Ok(None) };
        Ok(block.memory()?.map(|memory| (block.range.start, memory)))
    }

    /// Every few seconds, keeps the brain that is about to think the next tick, for the file that this may be saved to.
    pub(crate) fn offer_checkpoint(&mut self, world: &World) {
        let is_old = |block: &Block| world.frame().time - block.time >= CHECKPOINT_EVERY;
        let mut since_last = self.blocks.iter().rev();
        let last = since_last.find(|block| block.checkpoint.is_some() || is_old(block));
        if self.tail.is_empty() && last.is_some_and(|block| is_old(block)) {
            // Without it, a reader only has to think from an earlier tick.
            self.tail_checkpoint =
                Storage::of_checkpoint(memory_of(world.brain(), world.setup())).ok().map(Box::new);
        }
    }

    /// Adds the next tick, and returns the bytes of the block that it filled, if any.
    pub(crate) fn push(&mut self, tick: Arc<Tick>) -> Result<usize, Error> {
        let (number, watched) = (tick.frame.tick, tick.decisions.details.len());
        self.tail.push(tick);
        let packed = is_full(&self.tail, watched)
            .then(|| Block::pack(&self.tail, self.blocks.last().map(|it| &**it)))
            .transpose();
        let packed = packed.inspect_err(|_| drop(self.tail.pop()))?;
        self.grow(number..number + 1);
        let Some(block) = packed else { return Ok(0) };
        let (costs, checkpoint) =
            (std::mem::take(&mut self.tail_costs), self.tail_checkpoint.take().map(|it| *it));
        let block = Arc::new(Block { costs, checkpoint, ..block });
        self.unpacked.keep(&block, std::mem::take(&mut self.tail).into());
        let bytes = block.bytes();
        Arc::make_mut(&mut self.blocks).push(block);
        Ok(bytes)
    }

    /// Adds a block from a file, unless it does not follow on from the last.
    pub(crate) fn push_block(&mut self, block: Arc<Block>) -> bool {
        let follows = self.range.is_empty() || self.range.end == block.range.start;
        if follows {
            self.grow(block.range.clone());
            Arc::make_mut(&mut self.blocks).push(block);
        }
        follows
    }

    fn grow(&mut self, more: Range<u64>) {
        self.range = if self.range.is_empty() { more } else { self.range.start..more.end };
    }

    /// The same history without the ticks from `end` on.
    pub(crate) fn until(&self, end: u64) -> Result<Self, Error> {
        if end >= self.range.end {
            return Ok(self.clone());
        }
        let mut cut = Self { range: end..end, ..Self::sharing(self.unpacked.clone()) };
        if end > self.range.start {
            let (first, ticks) = self.around(end, true)?;
            cut.range.start = self.range.start;
            cut.blocks = Arc::new(
                self.blocks.iter().take_while(|block| block.range.end <= first).cloned().collect(),
            );
            cut.tail_costs = self
                .blocks
                .get(cut.blocks.len())
                .map_or(&self.tail_costs, |block| &block.costs)
                .until(end);
            cut.tail = ticks[..(end - first) as usize].to_vec();
        }
        Ok(cut)
    }

    /// Drops the blocks that end by `tick`, but never the newest, nor any that costs no memory.
    pub(crate) fn forget_before(&mut self, tick: u64) {
        let old = self
            .blocks
            .partition_point(|block| block.range.end <= tick)
            .min(self.blocks.len().saturating_sub(1));
        if self.blocks[..old].iter().any(|block| block.bytes() > 0) {
            self.blocks = Arc::new(self.blocks[old..].to_vec());
            self.range.start = self.blocks[0].range.start;
        }
    }

    pub(crate) fn blocks(&self) -> &[Arc<Block>] {
        &self.blocks
    }

    pub(crate) fn tail(&self) -> &[Arc<Tick>] {
        &self.tail
    }
}
