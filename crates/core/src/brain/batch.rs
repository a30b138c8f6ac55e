//! Runs one behaviour for every agent of a kind.

use super::Threads;
use super::chunk::Chunk;
use super::column::{Column, state_json};
use crate::digest::Digest;
use crate::{
    Behaviour, Cx, Event, Failure, FailureCause, Intent, Label, Note, Rng, Senses, Source,
    Stimulus, Trace,
};
use rayon::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) struct Batch<'a, 'b> {
    pub(super) senses: &'a Senses<'a>,
    pub(super) layer: Label,
    /// The layer's place in its stack, and the size of that stack.
    pub(super) place: usize,
    pub(super) stack_size: usize,
    pub(super) enabled: bool,
    /// Already keyed by seed, layer and tick.
    pub(super) rng: Rng,
    pub(super) threads: &'a Threads,
    pub(super) chunks: &'a mut [Chunk<'b>],
}

/// What layers leave behind besides intents and notes.
#[derive(Default)]
pub(crate) struct LayerOutput {
    pub(crate) events: Vec<Event>,
    pub(crate) failures: Vec<Failure>,
    /// Each with the layer that emitted it.
    pub(crate) emitted: Vec<(Label, Stimulus)>,
    /// A sum, so that it does not matter how the rows were split among threads.
    pub(crate) state_hash: u64,
    pub(crate) state_words: usize,
}

impl LayerOutput {
    fn join(mut self, mut other: Self) -> Self {
        self.events.append(&mut other.events);
        self.failures.append(&mut other.failures);
        self.emitted.append(&mut other.emitted);
        self.state_hash = self.state_hash.wrapping_add(other.state_hash);
        self.state_words += other.state_words;
        self
    }

    #[cold]
    fn fail(&mut self, failure: Failure, trace: &mut Trace) {
        let cause = &failure.cause;
        let label = match cause {
            FailureCause::NotFinite => "not finite",
            FailureCause::Panic(_) => "panicked",
            FailureCause::Refused(_) => "failed",
        };
        trace.why(label).detail(format_args!("{cause}"));
        self.failures.push(failure);
    }

    /// Takes in what one layer did, and returns its note.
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
        self.note(layer, trace.why, state)
    }

    /// The same for a layer that gave nothing but a reason, as most do.
    #[inline(always)]
    fn note(&mut self, layer: Label, why: Label, state: &Digest) -> Note {
        self.state_hash = self.state_hash.wrapping_add(state.finish());
        self.state_words += state.words;
        Note { layer, why, mode: state.mode }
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

pub(super) fn run<B: Behaviour>(
    column: &mut Column<B, B::State>,
    batch: Batch<'_, '_>,
    output: &mut LayerOutput,
) {
    let Batch { senses, layer, place, stack_size, enabled, rng, threads, chunks } = batch;
    let (shared, overrides) = (&*column.shared, &*column.overrides);

    let run_chunk = |output: &mut LayerOutput, (chunk, states): (&mut Chunk, &mut [B::State])| {
        let mut watched = chunk.details.iter_mut().peekable();
        for (row, (me, state)) in chunk.agents.iter().zip(states).enumerate() {
            let own = if overrides.is_empty() { None } else { overrides.get(&me.id) };
            let params = own.map_or(shared, |own| &own.params);
            let kept = watched.next_if(|(id, _)| *id == me.id);
            let mut cx = Cx {
                me,
                senses,
                rng: rng.keyed(me.id.0),
                trace: Trace::new(kept.is_some()),
                emitted: Vec::new(),
            };
            let intent = &mut chunk.intents[row];
            let before = *intent;
            let result = guarded(|| {
                if enabled && !me.suspended {
                    params.decide(state, intent, &mut cx);
                } else {
                    cx.trace.why = if enabled { Note::SUSPENDED } else { Note::DISABLED };
                }
                intent.is_finite()
            });
            let mut digest = Digest::default();
            digest.word(me.id.0);
            digest.data(state);
            let note = &mut chunk.notes[row * stack_size + place];
            if result.is_ok() && cx.trace.has_only_a_reason() && cx.emitted.capacity() == 0 {
                *note = output.note(layer, cx.trace.why, &digest);
                // It owns no memory, and the call to find that out again shows in a crowd.
                std::mem::forget(cx);
                continue;
            }

            let result = cx.trace.verdict(result);
            match result {
                Ok(()) => output.emitted.extend(cx.emitted.drain(..).map(|it| (layer, it))),
                Err(_) => *intent = before,
            }
            *note = output.collect(Source::Agent(me.id), layer, &mut cx.trace, result, &digest);
            if let (Some((_, all)), Some(mut detail)) = (kept, cx.trace.detail) {
                (detail.state, detail.intent) =
                    (state_json(state), Intent { progress: None, via: None, ..*intent });
                all.layers.push(*detail);
            }
        }
    };

    let split = threads.split(column.states.len());
    let mut states = &mut column.states[..];
    let jobs = chunks.iter_mut().map(|chunk| {
        let own = states.split_off_mut(..chunk.agents.len());
        (chunk, own.expect("a column has a row for each agent of its kind"))
    });
    let Some((pool, _)) = split else { return jobs.for_each(|job| run_chunk(output, job)) };
    // Some parts of a crowd cost more than others, and only small jobs share that out evenly.
    let jobs = jobs.collect::<Vec<_>>().into_par_iter().with_max_len(1);
    let run_job = |mut output, job| {
        run_chunk(&mut output, job);
        output
    };
    let joined = pool.install(|| {
        jobs.fold(LayerOutput::default, run_job).reduce(LayerOutput::default, LayerOutput::join)
    });
    *output = std::mem::take(output).join(joined);
}
