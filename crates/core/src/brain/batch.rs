//! Runs one behaviour for every agent of a kind.

use super::Threads;
use super::chunk::Chunk;
use super::column::{Column, state_json};
use super::effects::Effect;
use super::layer::Layer;
use crate::digest::Digest;
use crate::{
    Agent, Behaviour, Cx, Event, Failure, FailureCause, Intent, Label, LayerDetail, Note, Rng,
    Senses, Source, StateJson, Status, Trace,
};
use rayon::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// One layer on one tick.
#[derive(Clone)]
pub(super) struct LayerRun<'a> {
    pub(super) senses: &'a Senses<'a>,
    pub(super) layer: Label,
    pub(super) enabled: bool,
    /// Already keyed by seed, layer and tick.
    pub(super) rng: Rng,
}

pub(crate) struct Batch<'a, 'b> {
    pub(super) run: LayerRun<'a>,
    /// The layer's place in its stack, and the size of that stack.
    pub(super) place: usize,
    pub(super) stack_size: usize,
    pub(super) threads: &'a Threads,
    pub(super) chunks: &'a mut [Chunk<'b>],
}

/// What layers leave behind besides intents and notes.
#[derive(Default)]
pub(crate) struct LayerOutput {
    pub(crate) events: Vec<Event>,
    pub(crate) failures: Vec<Failure>,
    /// Each with the layer that it is from.
    pub(super) effects: Vec<(Label, Effect)>,
    /// A sum, so that it does not matter how the rows were split among threads.
    pub(crate) state_hash: u64,
    pub(crate) state_words: usize,
}

impl LayerOutput {
    pub(super) fn join(mut self, mut other: Self) -> Self {
        self.events.append(&mut other.events);
        self.failures.append(&mut other.failures);
        self.effects.append(&mut other.effects);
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
    pub(super) fn note(&mut self, layer: Label, why: Label, state: &Digest) -> Note {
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

impl<'a> LayerRun<'a> {
    pub(super) fn new(layer: &Layer, enabled: bool, senses: &'a Senses<'a>) -> Self {
        Self { senses, layer: layer.name, enabled, rng: layer.rng.keyed(senses.tick) }
    }

    /// Why the layer does not decide for this agent.
    #[inline(always)]
    pub(super) fn idle_reason(&self, me: &Agent) -> Option<Label> {
        match self.enabled {
            true => me.suspended.then_some(Note::SUSPENDED),
            false => Some(Note::DISABLED),
        }
    }

    /// Has the layer decide for one agent, which is watched if there are `details` to add to.
    #[inline(always)]
    pub(super) fn decide<B: Behaviour>(
        &self,
        (params, state): (&B, &mut B::State),
        me: &Agent,
        intent: &mut Intent,
        details: Option<&mut Vec<LayerDetail>>,
        output: &mut LayerOutput,
    ) -> (Note, Status) {
        let mut cx = Cx {
            me,
            senses: self.senses,
            rng: self.rng.keyed(me.id.0),
            trace: Trace::new(details.is_some()),
            effects: Vec::new(),
            status: Status::Running,
        };
        let (layer, before) = (self.layer, *intent);
        let result = guarded(|| {
            match self.idle_reason(me) {
                Some(why) => cx.trace.why = why,
                None => params.decide(state, intent, &mut cx),
            }
            intent.is_finite()
        });
        let mut digest = Digest::default();
        digest.word(me.id.0);
        digest.data(state);
        if result.is_ok() && cx.trace.has_only_a_reason() && cx.effects.capacity() == 0 {
            let said = (output.note(layer, cx.trace.why, &digest), cx.status);
            // It owns no memory, and the call to find that out again shows in a crowd.
            std::mem::forget(cx);
            return said;
        }

        let state = (details.is_some() && cx.trace.is_on()).then(|| state_json(state));
        self.finish(cx, result, (intent, before), details.zip(state), &digest, output)
    }

    /// For a layer that gave more than a reason. It is not generic, so that it is compiled only once.
    fn finish(
        &self,
        mut cx: Cx<'_>,
        result: Result<(), FailureCause>,
        (intent, before): (&mut Intent, Intent),
        details: Option<(&mut Vec<LayerDetail>, StateJson)>,
        digest: &Digest,
        output: &mut LayerOutput,
    ) -> (Note, Status) {
        let (layer, result) = (self.layer, cx.trace.verdict(result));
        match result {
            Ok(()) => output.effects.extend(cx.effects.drain(..).map(|it| (layer, it))),
            Err(_) => (*intent, cx.status) = (before, Status::Failed),
        }
        let note = output.collect(Source::Agent(cx.me.id), layer, &mut cx.trace, result, digest);
        if let Some(((all, state), detail)) = details.zip(cx.trace.detail) {
            all.push(LayerDetail { state, intent: intent.as_traced(), ..*detail });
        }
        (note, cx.status)
    }
}

pub(super) fn run<B: Behaviour>(
    column: &mut Column<B, B::State>,
    batch: Batch<'_, '_>,
    output: &mut LayerOutput,
) {
    let Batch { run, place, stack_size, threads, chunks } = batch;
    let (params, mut states) = column.parts();

    let run_chunk = |output: &mut LayerOutput, (chunk, states): (&mut Chunk, &mut [B::State])| {
        let mut watched = chunk.details.iter_mut().peekable();
        for (row, (me, state)) in chunk.agents.iter().zip(states).enumerate() {
            let details = watched.next_if(|(id, _)| *id == me.id).map(|(_, all)| &mut all.layers);
            let intent = &mut chunk.intents[row];
            (chunk.notes[row * stack_size + place], _) =
                run.decide((params.of(me.id), state), me, intent, details, output);
        }
    };

    let split = threads.split(states.len());
    let jobs = chunks.iter_mut().map(|chunk| {
        let own = states.split_off_mut(..chunk.agents.len());
        (chunk, own.expect("a column has a row for each agent of its kind"))
    });
    let Some((pool, _)) = split else { return jobs.for_each(|job| run_chunk(output, job)) };
    let run_chunk = &run_chunk;
    let jobs =
        jobs.map(|job| Box::new(move |output: &mut LayerOutput| run_chunk(output, job)) as Job<'_>);
    run_side_by_side(pool, jobs.collect(), output);
}

type Job<'a> = Box<dyn FnOnce(&mut LayerOutput) + Send + 'a>;

/// It is not generic, so that rayon is not compiled again for every behaviour.
fn run_side_by_side(pool: &rayon::ThreadPool, jobs: Vec<Job<'_>>, output: &mut LayerOutput) {
    // Some parts of a crowd cost more than others, and only small jobs share that out evenly.
    let jobs = jobs.into_par_iter().with_max_len(1);
    let run_job = |mut output, job: Job<'_>| {
        job(&mut output);
        output
    };
    let joined = pool.install(|| {
        jobs.fold(LayerOutput::default, run_job).reduce(LayerOutput::default, LayerOutput::join)
    });
    *output = std::mem::take(output).join(joined);
}
