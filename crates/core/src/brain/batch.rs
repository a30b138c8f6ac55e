//! Runs one behaviour for every agent of a kind.

use super::Threads;
use super::column::{Column, state_json};
use crate::digest::Digest;
use crate::{
    Behaviour, Cx, Detail, Event, Failure, FailureCause, Intent, Label, Note, Rng, Senses, Source,
    Trace,
};
use rayon::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// One agent on its way through its stack.
pub(crate) struct Slot {
    /// Where the agent is in the frame.
    pub(super) index: usize,
    pub(super) intent: Intent,
    pub(super) detail: Option<Box<Detail>>,
}

pub(crate) struct Batch<'a> {
    pub(super) senses: &'a Senses<'a>,
    pub(super) layer: Label,
    pub(super) stack_size: usize,
    pub(super) enabled: bool,
    /// Already keyed by seed, layer and tick.
    pub(super) rng: Rng,
    pub(super) threads: &'a Threads,
    pub(super) slots: &'a mut [Slot],
    pub(super) notes: &'a mut [Note],
}

/// What layers leave behind besides intents and notes.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) events: Vec<Event>,
    pub(crate) failures: Vec<Failure>,
    /// A sum, so that it does not matter how the rows were split among threads.
    pub(crate) state_hash: u64,
    pub(crate) state_words: usize,
}

impl Outcome {
    pub(super) fn join(mut self, mut other: Self) -> Self {
        self.events.append(&mut other.events);
        self.failures.append(&mut other.failures);
        self.state_hash = self.state_hash.wrapping_add(other.state_hash);
        self.state_words += other.state_words;
        self
    }

    #[cold]
    fn fail(&mut self, failure: Failure, trace: &mut Trace) {
        let cause = &failure.cause;
        let label = if *cause == FailureCause::NotFinite { "not finite" } else { "panicked" };
        trace.why(label).detail(format_args!("{cause}"));
        self.failures.push(failure);
    }

    /// Takes in what one layer did, and returns its note.
    #[inline(always)]
    pub(super) fn collect(
        &mut self,
        source: Source,
        layer: Label,
        trace: &mut Trace,
        result: Result<(), FailureCause>,
        state: &Digest,
    ) -> Note {
        if let Err(cause) = result {
            self.fail(Failure { source, layer, cause }, trace);
        }
        for &(what, other) in &trace.events {
            self.events.push(Event { source, layer, what, other });
        }
        self.state_hash = self.state_hash.wrapping_add(state.finish());
        self.state_words += state.words;
        Note { layer, why: trace.why, mode: state.mode }
    }
}

/// Runs a plugin's code, which returns whether its results are finite.
#[inline]
pub(crate) fn guarded(work: impl FnOnce() -> bool) -> Result<(), FailureCause> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(true) => Ok(()),
        Ok(false) => Err(FailureCause::NotFinite),
        Err(panic) => {
            let text = panic
                .downcast_ref::<&str>()
                .copied()
                .or(panic.downcast_ref::<String>().map(String::as_str));
            Err(FailureCause::Panic(text.unwrap_or("no message").to_owned()))
        }
    }
}

pub(super) fn run<B: Behaviour>(column: &mut Column<B, B::State>, batch: Batch<'_>) -> Outcome {
    let Batch { senses, layer, stack_size, enabled, rng, threads, slots, notes } = batch;
    let (shared, overrides) = (&*column.shared, &*column.overrides);

    let run_rows = |states: &mut [B::State], slots: &mut [Slot], notes: &mut [Note]| {
        let mut outcome = Outcome::default();
        for ((state, slot), note) in states.iter_mut().zip(slots).zip(notes) {
            let me = &senses.agents[slot.index];
            let params = overrides.get(&me.id).map_or(shared, |own| &own.params);
            let mut cx = Cx {
                me,
                senses,
                rng: rng.keyed(me.id.0),
                trace: Trace::new(slot.detail.is_some()),
            };
            let mut intent = slot.intent;
            let result = guarded(|| {
                if enabled {
                    params.decide(state, &mut intent, &mut cx);
                } else {
                    cx.trace.why = Note::DISABLED;
                }
                intent.is_finite()
            });
            if result.is_ok() {
                slot.intent = intent;
            }

            let mut digest = Digest::default();
            digest.word(me.id.0);
            digest.data(state);
            *note = outcome.collect(Source::Agent(me.id), layer, &mut cx.trace, result, &digest);
            if let (Some(all), Some(mut detail)) = (&mut slot.detail, cx.trace.detail) {
                all.layers.reserve_exact(stack_size - all.layers.len());
                (detail.state, detail.intent) = (state_json(state), slot.intent);
                all.layers.push(*detail);
            }
        }
        outcome
    };

    let states = &mut column.states[..];
    match threads.split(states.len()) {
        None => run_rows(states, slots, notes),
        Some((pool, rows)) => pool.install(|| {
            (states.par_chunks_mut(rows), slots.par_chunks_mut(rows), notes.par_chunks_mut(rows))
                .into_par_iter()
                .map(|(states, slots, notes)| run_rows(states, slots, notes))
                .reduce(Outcome::default, Outcome::join)
        }),
    }
}
