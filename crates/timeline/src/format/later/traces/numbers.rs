//! The numbers of traces, without loss. Most are as on the tick before, or copy a position or an
//! earlier number of the same tick. The rest go on much as they were going.

use super::stream::{Stream, put};
use crate::format::Damage;
use tickscope_core::{AgentId, Tick};

// What each number's code says that it is.
const AS_BEFORE: u8 = 0;
const SAME_COPY: u8 = 1;
const NEW_COPY: u8 = 2;
/// Its last value and last change together, plus a difference of `code - NEAR_GUESS` bytes.
const NEAR_GUESS: u8 = 3;
/// It and the rest of its list are as before.
const REST_AS_BEFORE: u8 = 8;

/// A larger change of a float's bits is a jump, and no guide to the next.
const LARGEST_TREND: u32 = 1 << 22;
/// In a larger frame, only the numbers of the watched agents can be copied.
const MOST_AGENTS: usize = 256;
const INDEX_BITS: u32 = 12;

/// What is remembered of one number from tick to tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub(super) last: u32,
    trend: u32,
    /// The place in the pool that it last copied.
    source: u32,
}

impl Slot {
    #[inline]
    fn guess(self) -> u32 {
        self.last.wrapping_add(self.trend)
    }

    #[inline]
    fn set(&mut self, bits: u32) {
        let change = bits.wrapping_sub(std::mem::replace(&mut self.last, bits));
        self.trend = if (change as i32).unsigned_abs() < LARGEST_TREND { change } else { 0 };
    }
}

/// Makes a list's slots so many. A route loses points near its start, so its end stays lined up.
#[inline]
pub(super) fn fit(slots: &mut Vec<Slot>, count: usize) {
    if slots.len() != count {
        let (head, old) = (count.min(slots.len()).min(4), slots.len());
        slots.splice(
            head..head + old.saturating_sub(count),
            std::iter::repeat_n(Slot::default(), count.saturating_sub(old)),
        );
    }
}

/// The numbers that can be copied: those of the frame, and then those of the present agent's trace so far.
#[derive(Default)]
pub(super) struct Pool {
    numbers: Vec<u32>,
    of_frame: usize,
}

impl Pool {
    pub(super) fn start_tick(&mut self, tick: &Tick, watched: &[AgentId]) {
        self.numbers.clear();
        let mut add = |index: usize| {
            let (agent, intent) = (&tick.frame.agents[index], &tick.decisions.intents()[index]);
            let (goal, asked) =
                (intent.goal.unwrap_or_default(), intent.motion.velocity().unwrap_or_default());
            let numbers = [
                agent.pos.x,
                agent.pos.y,
                agent.vel.x,
                agent.vel.y,
                agent.heading,
                goal.x,
                goal.y,
                asked.x,
                asked.y,
            ];
            self.numbers.extend(numbers.map(f32::to_bits));
        };
        match tick.frame.agents.len() {
            count if count <= MOST_AGENTS => (0..count).for_each(add),
            _ => watched.iter().filter_map(|&id| tick.frame.index_of(id)).for_each(&mut add),
        }
        self.of_frame = self.numbers.len();
    }

    pub(super) fn start_agent(&mut self) {
        self.numbers.truncate(self.of_frame);
    }
}

pub(super) struct NumberWriter {
    pub(super) codes: Vec<u8>,
    pub(super) bytes: Vec<u8>,
    pub(super) pool: Pool,
    /// By a hash of some bits, a place in the pool that may have them.
    index: Box<[u32; 1 << INDEX_BITS]>,
}

impl Default for NumberWriter {
    fn default() -> Self {
        Self {
            codes: Vec::new(),
            bytes: Vec::new(),
            pool: Pool::default(),
            index: Box::new([0; 1 << INDEX_BITS]),
        }
    }
}

impl NumberWriter {
    pub(super) fn start_tick(&mut self, tick: &Tick, watched: &[AgentId]) {
        self.pool.start_tick(tick, watched);
        (0..).zip(&self.pool.numbers).for_each(|(place, &bits)| self.index[hash(bits)] = place);
    }

    #[inline]
    pub(super) fn list(&mut self, slots: &mut Vec<Slot>, numbers: &[f32]) {
        fit(slots, numbers.len());
        let changed =
            slots.iter().zip(numbers).rposition(|(slot, number)| slot.last != number.to_bits());
        let count = changed.map_or(0, |last| last + 1);
        slots
            .iter_mut()
            .zip(&numbers[..count])
            .for_each(|(slot, number)| self.one(slot, number.to_bits()));
        if count < numbers.len() {
            self.codes.push(REST_AS_BEFORE);
            self.pool.numbers.extend(numbers[count..].iter().map(|number| number.to_bits()));
        }
    }

    #[inline]
    pub(super) fn one(&mut self, slot: &mut Slot, bits: u32) {
        let (pool, place) = (&mut self.pool.numbers, &mut self.index[hash(bits)]);
        let code = if bits == slot.last {
            AS_BEFORE
        } else if pool.get(slot.source as usize) == Some(&bits) {
            SAME_COPY
        } else if pool.get(*place as usize) == Some(&bits) {
            slot.source = *place;
            put(&mut self.bytes, slot.source.into());
            NEW_COPY
        } else {
            *place = pool.len() as u32;
            let difference = bits.wrapping_sub(slot.guess());
            let folded = (difference << 1) ^ ((difference as i32) >> 31) as u32;
            let (count, end) =
                ((u32::BITS - folded.leading_zeros()).div_ceil(8) as u8, self.bytes.len());
            self.bytes.extend(folded.to_le_bytes());
            self.bytes.truncate(end + usize::from(count));
            NEAR_GUESS + count
        };
        self.codes.push(code);
        slot.set(bits);
        pool.push(bits);
    }
}

#[inline]
fn hash(bits: u32) -> usize {
    (bits.wrapping_mul(0x9e37_79b1) >> (u32::BITS - INDEX_BITS)) as usize
}

pub(super) struct NumberReader<'a> {
    pub(super) codes: Stream<'a>,
    pub(super) bytes: Stream<'a>,
    pub(super) pool: Pool,
}

impl NumberReader<'_> {
    /// Puts so many in `numbers`, in place of what it has.
    pub(super) fn list(
        &mut self,
        slots: &mut Vec<Slot>,
        count: usize,
        numbers: &mut Vec<f32>,
    ) -> Result<(), Damage> {
        fit(slots, count);
        for index in 0..count {
            if self.codes.0.first() == Some(&REST_AS_BEFORE) {
                self.codes.byte()?;
                self.pool.numbers.extend(slots[index..].iter().map(|slot| slot.last));
                break;
            }
            self.one(&mut slots[index])?;
        }
        numbers.clear();
        numbers.extend(slots.iter().map(|slot| f32::from_bits(slot.last)));
        Ok(())
    }

    #[inline]
    pub(super) fn one(&mut self, slot: &mut Slot) -> Result<u32, Damage> {
        let bits = match self.codes.byte()? {
            AS_BEFORE => slot.last,
            code @ (SAME_COPY | NEW_COPY) => {
                if code == NEW_COPY {
                    slot.source = self.bytes.size()? as u32;
                }
                *self
                    .pool
                    .numbers
                    .get(slot.source as usize)
                    .ok_or("a trace copies a number that is missing")?
            }
            code @ NEAR_GUESS..REST_AS_BEFORE => {
                let bytes = self.bytes.take(usize::from(code - NEAR_GUESS))?;
                let folded =
                    bytes.iter().rev().fold(0, |folded, &byte| folded << 8 | u32::from(byte));
                slot.guess().wrapping_add((folded >> 1) ^ (folded & 1).wrapping_neg())
            }
            code => return Err(format!("there is no code {code} for a number")),
        };
        slot.set(bits);
        self.pool.numbers.push(bits);
        Ok(bits)
    }
}
