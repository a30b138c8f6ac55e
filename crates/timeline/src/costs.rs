//! How long the ticks of a live run took. This is never saved, hashed or dumped.

use std::sync::LazyLock;
use std::time::{Duration, Instant};
use tickscope_core::{Label, Lap};

/// So many of a tick's dearest parts are kept.
const MOST_PARTS: usize = 6;

/// Those of one block's ticks, or none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Costs {
    /// Each a kind and a part of it, as in a [`Lap`].
    parts: Vec<(Label, Label)>,
    ticks: Vec<TickCosts>,
}

/// In milliseconds.
#[derive(Clone, Copy, Debug)]
struct TickCosts {
    tick: u64,
    total: f32,
    parts: [u8; MOST_PARTS],
    times: [f32; MOST_PARTS],
}

/// How long one tick took.
#[derive(Clone, Copy, Debug)]
pub struct TickCost<'a>(&'a Costs, &'a TickCosts);

#[expect(clippy::disallowed_methods, reason = "nothing that is decided depends on it")]
pub(crate) fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

impl Costs {
    pub(crate) fn push(&mut self, tick: u64, total: Duration, mut laps: Vec<Lap>) {
        let ms = |time: Duration| time.as_secs_f32() * 1000.0;
        let mut costs =
            TickCosts { tick, total: ms(total), parts: [0; MOST_PARTS], times: [0.0; MOST_PARTS] };
        laps.sort_unstable_by_key(|lap| std::cmp::Reverse(lap.time));
        for (place, lap) in laps.iter().take(MOST_PARTS).enumerate() {
            let known = self.parts.iter().position(|&it| it == (lap.kind, lap.part));
            (costs.parts[place], costs.times[place]) =
                (known.unwrap_or(self.parts.len()) as u8, ms(lap.time));
            self.parts.extend(known.is_none().then_some((lap.kind, lap.part)));
        }
        self.ticks.push(costs);
    }

    pub(crate) fn until(&self, end: u64) -> Self {
        Self {
            parts: self.parts.clone(),
            ticks: self.ticks.iter().copied().filter(|it| it.tick < end).collect(),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = TickCost<'_>> {
        self.ticks.iter().map(move |tick| TickCost(self, tick))
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.parts) + size_of_val(&*self.ticks)
    }
}

impl TickCost<'_> {
    /// Which tick it is.
    pub fn tick(&self) -> u64 {
        self.1.tick
    }

    /// All of it, in milliseconds.
    pub fn total(&self) -> f32 {
        self.1.total
    }

    /// Its dearest parts, each as a kind and a layer with their milliseconds.
    pub fn parts(&self) -> impl Iterator<Item = ((Label, Label), f32)> {
        let parts = self.1.parts.into_iter().zip(self.1.times).filter(|&(_, time)| time > 0.0);
        parts.map(|(part, time)| (self.0.parts[usize::from(part)], time))
    }
}
