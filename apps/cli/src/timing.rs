//! The clock of `run --timing`.

use serde::Serialize;
use std::fmt;
use std::time::Instant;

pub(crate) struct Stopwatch {
    last: Instant,
    /// In milliseconds: all that came before tick 0, and then each tick.
    laps: Vec<f32>,
}

#[derive(Serialize)]
pub(crate) struct Timing {
    prepare_ms: f32,
    mean_ms: f32,
    p99_ms: f32,
    worst_ms: f32,
    worst_tick: usize,
}

#[expect(clippy::disallowed_methods, reason = "nothing that is decided depends on it")]
impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self { last: Instant::now(), laps: Vec::new() }
    }

    pub(crate) fn lap(&mut self) {
        let now = Instant::now();
        self.laps.push((now - std::mem::replace(&mut self.last, now)).as_secs_f32() * 1000.0);
    }

    pub(crate) fn finish(mut self) -> Timing {
        let (prepare_ms, ticks) =
            self.laps.split_first_mut().map_or((0.0, &mut [][..]), |(first, rest)| (*first, rest));
        let worst = ticks.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let (worst_tick, worst_ms) = worst.unwrap_or_default();
        let mean_ms =
            (ticks.iter().copied().map(f64::from).sum::<f64>() / ticks.len().max(1) as f64) as f32;
        ticks.sort_unstable_by(f32::total_cmp);
        let p99_ms = ticks
            .get((99 * ticks.len()).div_ceil(100).saturating_sub(1))
            .copied()
            .unwrap_or_default();
        Timing { prepare_ms, mean_ms, p99_ms, worst_ms, worst_tick }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { prepare_ms, mean_ms, p99_ms, worst_ms, worst_tick } = self;
        write!(
            f,
            "{prepare_ms:.1} ms to prepare; a tick takes {mean_ms:.3} ms, 99% take at most {p99_ms:.3} ms, \
             and the worst is tick {worst_tick} at {worst_ms:.3} ms"
        )
    }
}
