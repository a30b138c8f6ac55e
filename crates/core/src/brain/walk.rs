//! Runs the stack of a kind that has choosing layers, one agent at a time and depth first.

use super::batch::{LayerOutput, LayerRun, guarded};
use super::chunk::Chunk;
use super::column::{Column, Params, Store, state_json};
use super::group::{Group, StackSet};
use super::prefetch::prefetch;
use super::{Runner, Threads, is_enabled};
use crate::digest::Digest;
use crate::outline::Outline;
use crate::{
    AgentId, Behaviour, ChoiceCx, Chooser, Deciding, Event, Intent, Label, LayerDetail, Note, Rng,
    Senses, Source, StateJson, Status, Trace,
};
use rayon::prelude::*;

/// Some rows of a column, with their types put back.
pub(crate) trait Rows: Send {
    fn decide(&mut self, layer: usize, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status;
    fn restart(&mut self, row: usize, agent: AgentId);
    fn state(&self, row: usize) -> StateJson;
    fn prefetch(&self, row: usize);
}

/// Splits a column into runs of so many rows.
pub(crate) type Split = for<'a> fn(&'a mut dyn Store, &[usize]) -> Vec<Box<dyn Rows + 'a>>;

/// One job's agents on their way through the tree.
pub(crate) struct Walk<'a> {
    outline: &'a Outline,
    runs: &'a [LayerRun<'a>],
    /// One for each layer. A layer's is taken out while it decides.
    rows: Vec<Option<Box<dyn Rows + 'a>>>,
    output: LayerOutput,
    // The rest is the present agent's.
    row: usize,
    running: StackSet,
    notes: Vec<Note>,
    /// One for each note if it is watched, and else none.
    details: Vec<LayerDetail>,
    is_watched: bool,
}

/// What the innermost choosing layer has done on this tick. Each mask has a bit for each of its stacks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Turn {
    layer: usize,
    /// Where its note is. Those of its stacks follow.
    note: usize,
    ran: u64,
    done: u64,
    failed: u64,
    kept: u64,
}

impl Turn {
    #[inline]
    pub(crate) fn keep(&mut self, stack: usize) {
        self.kept |= 1 << stack;
    }

    #[inline]
    fn status(&self, stack: usize) -> Option<Status> {
        let has = |mask: u64| mask >> stack & 1 == 1;
        has(self.ran).then(|| match () {
            () if has(self.failed) => Status::Failed,
            () if has(self.done) => Status::Done,
            () => Status::Running,
        })
    }
}

pub(super) fn run(
    group: &mut Group,
    chunks: &mut [Chunk<'_>],
    (senses, plugins, threads): (&Senses<'_>, &[(Label, bool)], &Threads),
    output: &mut LayerOutput,
) {
    let Group { ids, layers, outline, running } = group;
    let runs: Vec<_> = layers
        .iter()
        .map(|layer| LayerRun::new(layer, is_enabled(plugins, layer), senses))
        .collect();
    let split = threads.split(ids.len());
    let batches = batches(chunks, split.map_or(usize::MAX, |(_, rows)| rows));
    let sizes: Vec<usize> =
        batches.iter().map(|batch| batch.iter().map(|chunk| chunk.agents.len()).sum()).collect();
    let mut columns: Vec<_> = layers
        .iter_mut()
        .map(|layer| match layer.definition.runner {
            Runner::Behaviour { split, .. } | Runner::Chooser(split) => {
                split(&mut *layer.store, &sizes).into_iter()
            }
            _ => unreachable!("a stack holds only behaviours"),
        })
        .collect();
    let mut running = &mut running.states[..];
    let jobs = batches.into_iter().zip(&sizes).map(|(batch, &size)| {
        let walk = Walk {
            outline,
            runs: &runs,
            rows: columns.iter_mut().map(Iterator::next).collect(),
            output: LayerOutput::default(),
            row: 0,
            running: StackSet::default(),
            notes: Vec::new(),
            details: Vec::new(),
            is_watched: false,
        };
        (walk, batch, running.split_off_mut(..size).expect("each agent has a row"))
    });
    let work = |(walk, batch, running)| Walk::run(walk, batch, running, senses);
    let outputs: Vec<LayerOutput> = match split {
        Some((pool, _)) => {
            let jobs = jobs.collect::<Vec<_>>().into_par_iter().with_max_len(1);
            pool.install(|| jobs.map(work).collect())
        }
        None => jobs.map(work).collect(),
    };
    *output = outputs.into_iter().fold(std::mem::take(output), LayerOutput::join);
}

/// Runs of chunks, each with at least `rows` agents but the last.
fn batches<'a, 'b>(mut chunks: &'a mut [Chunk<'b>], rows: usize) -> Vec<&'a mut [Chunk<'b>]> {
    let mut batches = Vec::new();
    while !chunks.is_empty() {
        let mut agents = 0;
        let short = chunks.iter().take_while(|chunk| {
            agents += chunk.agents.len();
            agents < rows
        });
        let count = (short.count() + 1).min(chunks.len());
        batches.extend(chunks.split_off_mut(..count));
    }
    batches
}

impl<'a> Walk<'a> {
    fn run<'c: 'a>(
        self,
        chunks: &mut [Chunk<'c>],
        running: &mut [StackSet],
        senses: &'a Senses<'a>,
    ) -> LayerOutput {
        let (outline, me) = (self.outline, &chunks[0].agents[0]);
        let (rng, trace, turn) = (Rng::new(0, ""), Trace::off(), Turn::default());
        let mut cx = ChoiceCx { me, senses, rng, trace, turn, walk: self };
        for chunk in chunks {
            let mut watched = chunk.details.iter_mut().peekable();
            for (me, intent) in chunk.agents.iter().zip(&mut *chunk.intents) {
                let kept = watched.next_if(|(id, _)| *id == me.id);
                (cx.me, cx.walk.is_watched) = (me, kept.is_some());
                cx.walk.running = running[cx.walk.row];
                cx.walk.look_ahead(running);
                // Nothing holds the kind's own stack, so it goes on whatever its layers say.
                outline.top.iter().for_each(|&layer| _ = cx.run_layer(layer, intent));

                let walk = &mut cx.walk;
                running[walk.row] = walk.running;
                walk.row += 1;
                chunk.walked.push(&mut walk.notes, chunk.agents.len());
                if let Some((_, detail)) = kept {
                    detail.layers = std::mem::take(&mut walk.details);
                }
            }
        }
        cx.walk.output
    }

    /// Each agent uses other columns than the last, so the processor cannot guess which states come
    /// next. Waiting for them would be most of what a tree costs.
    #[inline]
    fn look_ahead(&self, running: &[StackSet]) {
        let (row, stacks) = (self.row + 1, &self.outline.stacks);
        let Some(next) = running.get(row) else { return };
        next.for_each(stacks.len(), |stack| {
            let layers = stacks[stack].layers.iter().filter_map(|&layer| self.rows[layer].as_ref());
            layers.for_each(|rows| rows.prefetch(row));
        });
    }

    /// Adds notes that will be filled in later.
    #[inline(always)]
    fn open_notes(&mut self, names: impl Iterator<Item = Label>, intent: &Intent) {
        self.notes.extend(names.map(|layer| Note { layer, ..Note::default() }));
        if self.is_watched {
            let blank = LayerDetail { intent: intent.as_traced(), ..LayerDetail::default() };
            self.details.resize(self.notes.len(), blank);
        }
    }

    /// Makes the layers from this note on show no change, as theirs were thrown away.
    fn undo(&mut self, first_note: usize, effects: usize, intent: &Intent) {
        self.output.effects.truncate(effects);
        self.details.iter_mut().skip(first_note).for_each(|it| it.intent = intent.as_traced());
    }

    /// Makes a stack start afresh next time, with all that it holds.
    fn restart(&mut self, stack: usize, agent: AgentId) {
        self.running.remove(stack);
        let outline = self.outline;
        for &layer in &outline.stacks[stack].layers {
            if let Some(rows) = &mut self.rows[layer] {
                // A panic leaves the old state. If that matters, the layer fails when it next decides.
                let _ = guarded(|| {
                    rows.restart(self.row, agent);
                    true
                });
            }
            outline.layers[layer].stacks.clone().for_each(|inner| self.cut_off(inner, agent));
        }
    }

    #[inline]
    fn cut_off(&mut self, stack: usize, agent: AgentId) {
        if self.running.contains(stack) {
            let (source, layer) = (Source::Agent(agent), self.outline.stacks[stack].name);
            self.output.events.push(Event { source, layer, what: Event::CUT_OFF, other: None });
            self.restart(stack, agent);
        }
    }
}

impl ChoiceCx<'_> {
    #[inline(always)]
    fn run_layer(&mut self, layer: usize, intent: &mut Intent) -> Status {
        let mut rows = self.walk.rows[layer].take().expect("a layer does not hold itself");
        let status = rows.decide(layer, intent, self);
        self.walk.rows[layer] = Some(rows);
        status
    }

    /// The place in the outline of the present layer's Nth stack. A lone stack that is empty has none.
    #[inline]
    fn held(&self, number: usize) -> Option<usize> {
        self.walk.outline.layers[self.turn.layer].stacks.clone().nth(number)
    }

    pub(crate) fn run_held(&mut self, number: usize, intent: &mut Intent) -> Status {
        let Some(stack) = self.held(number) else { return Status::Running };
        if let Some(status) = self.turn.status(number) {
            return status;
        }
        let (outline, Turn { note, .. }) = (&self.walk.outline.stacks[stack], self.turn);
        let (before, effects) = (*intent, self.walk.output.effects.len());
        let (first_note, own_note) = (self.walk.notes.len(), note + 1 + number);
        let earlier_mode = std::mem::replace(&mut self.walk.notes[note].mode, outline.mode);
        self.walk.running.insert(stack);

        let (mut status, mut last_note) = (Status::Running, first_note);
        for &layer in &outline.layers {
            last_note = self.walk.notes.len();
            match self.run_layer(layer, intent) {
                Status::Running => {}
                ended => status = ended,
            }
            if status == Status::Failed {
                break;
            }
        }

        let (walk, bit) = (&mut self.walk, 1 << number);
        self.turn.ran |= bit;
        walk.notes[own_note].why = Note::why_of(status);
        let mut cause = None;
        match status {
            Status::Running => self.turn.kept |= bit,
            Status::Done => self.turn.done |= bit,
            Status::Failed => {
                self.turn.failed |= bit;
                (*intent, walk.notes[note].mode) = (before, earlier_mode);
                walk.undo(first_note, effects, intent);
                walk.restart(stack, self.me.id);
                cause = walk.details.get(last_note).map(|detail| {
                    let failed = &walk.notes[last_note];
                    let layer = failed.layer.strip_prefix(&*outline.name).unwrap_or(&failed.layer);
                    format!("{layer} failed: {}", failed.text(Some(detail)))
                });
            }
        }
        if let Some(detail) = walk.details.get_mut(own_note) {
            detail.text = cause;
        }
        status
    }

    pub(crate) fn cut_off_held(&mut self, number: usize) {
        if let Some(stack) = self.held(number).filter(|_| self.turn.status(number).is_none()) {
            self.walk.cut_off(stack, self.me.id);
        }
    }

    #[inline]
    pub(crate) fn about_held<T>(&mut self, number: usize, say: impl FnOnce(&mut Trace) -> T) -> T {
        if self.walk.is_watched || self.held(number).is_none() || self.turn.status(number).is_some()
        {
            return self.ask(Some(number), &Intent::default(), |_, trace| say(trace));
        }
        let (why, mut trace) =
            (&mut self.walk.notes[self.turn.note + 1 + number].why, Trace::off());
        trace.why = *why;
        let answer = say(&mut trace);
        *why = trace.why;
        self.trace.take_over(trace);
        answer
    }

    /// Works something out from how the agent stands, and traces it for a stack or else for the layer.
    #[doc(hidden)]
    #[inline]
    pub fn ask<T>(
        &mut self,
        stack: Option<usize>,
        intent: &Intent,
        work: impl FnOnce(&Deciding<'_>, &mut Trace) -> T,
    ) -> T {
        let note = stack.filter(|&it| self.held(it).is_some()).map(|it| self.turn.note + 1 + it);
        let Walk { outline, rows, row, notes, details, .. } = &mut self.walk;
        let state = |name: Label| {
            let layer = outline.layers.iter().position(|layer| layer.name == name)?;
            Some(rows[layer].as_ref()?.state(*row))
        };
        let deciding = Deciding { me: self.me, senses: self.senses, intent, notes, state: &state };
        let Some(note) = note else { return work(&deciding, &mut self.trace) };
        let mut trace = Trace::off();
        trace.why = notes[note].why;
        trace.detail = details.get_mut(note).map(|detail| Box::new(std::mem::take(detail)));
        let answer = work(&deciding, &mut trace);
        // What became of a stack that ran is not the layer's to say.
        if stack.and_then(|it| self.turn.status(it)).is_none() {
            notes[note].why = trace.why;
        }
        if let Some(detail) = trace.detail.take() {
            details[note] = *detail;
        }
        self.trace.take_over(trace);
        answer
    }

    /// Restarts each of the present layer's stacks that is not to go on.
    fn end_turn(&mut self) {
        let Turn { layer, ran, kept, .. } = self.turn;
        for (number, stack) in self.walk.outline.layers[layer].stacks.clone().enumerate() {
            match (ran >> number & 1 == 1, kept >> number & 1 == 1) {
                (false, _) => self.walk.cut_off(stack, self.me.id),
                (true, false) if self.walk.running.contains(stack) => {
                    self.walk.restart(stack, self.me.id);
                }
                (true, _) => {}
            }
        }
    }
}

struct Leaves<'a, B: Behaviour>(Params<'a, B>, &'a mut [B::State]);
struct Choosers<'a, C: Chooser>(Params<'a, C>, &'a mut [C::State]);

pub(super) fn split_leaves<'a, B: Behaviour>(
    store: &'a mut dyn Store,
    sizes: &[usize],
) -> Vec<Box<dyn Rows + 'a>> {
    let parts = Column::<B, B::State>::of(store).split(sizes);
    parts.map(|(params, states)| Box::new(Leaves(params, states)) as _).collect()
}

pub(super) fn split_choosers<'a, C: Chooser>(
    store: &'a mut dyn Store,
    sizes: &[usize],
) -> Vec<Box<dyn Rows + 'a>> {
    let parts = Column::<C, C::State>::of(store).split(sizes);
    parts.map(|(params, states)| Box::new(Choosers(params, states)) as _).collect()
}

impl<B: Behaviour> Rows for Leaves<'_, B> {
    fn decide(&mut self, layer: usize, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        let Walk { runs, output, row, notes, details, is_watched, .. } = &mut cx.walk;
        let (params, state) = (self.0.of(cx.me.id), &mut self.1[*row]);
        let details = is_watched.then_some(details);
        let (note, status) = runs[layer].decide((params, state), cx.me, intent, details, output);
        notes.push(note);
        status
    }

    fn restart(&mut self, row: usize, agent: AgentId) {
        self.0.of(agent).restart(&mut self.1[row]);
    }

    fn state(&self, row: usize) -> StateJson {
        state_json(&self.1[row])
    }

    fn prefetch(&self, row: usize) {
        prefetch(&self.1[row]);
    }
}

impl<C: Chooser> Rows for Choosers<'_, C> {
    fn decide(&mut self, layer: usize, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        let (me, walk) = (cx.me, &mut cx.walk);
        let (run, outline) = (&walk.runs[layer], walk.outline);
        let (params, state) = (self.0.of(me.id), &mut self.1[walk.row]);
        let (before, note, effects) = (*intent, walk.notes.len(), walk.output.effects.len());
        let stacks = &outline.stacks[outline.layers[layer].stacks.clone()];
        walk.open_notes(std::iter::once(run.layer).chain(stacks.iter().map(|it| it.name)), intent);

        let outer_rng = std::mem::replace(&mut cx.rng, run.rng.keyed(me.id.0));
        let outer_trace = std::mem::replace(&mut cx.trace, Trace::new(walk.is_watched));
        let outer_turn = std::mem::replace(&mut cx.turn, Turn { layer, note, ..Turn::default() });
        let mut status = Status::Running;
        let result = guarded(|| {
            match run.idle_reason(me) {
                Some(why) => cx.trace.why = why,
                None => status = params.choose(state, intent, cx),
            }
            intent.is_finite()
        });
        let result = cx.trace.verdict(result);
        if result.is_err() || status == Status::Failed {
            (status, *intent, cx.turn.kept) = (Status::Failed, before, 0);
            cx.walk.notes[note].mode = None;
            cx.walk.undo(note, effects, intent);
        }
        if !me.suspended {
            cx.end_turn();
        }
        let mut trace = std::mem::replace(&mut cx.trace, outer_trace);
        (cx.rng, cx.turn) = (outer_rng, outer_turn);

        let (walk, mut digest) = (&mut cx.walk, Digest::default());
        digest.word(me.id.0);
        digest.data(state);
        if result.is_ok() && trace.has_only_a_reason() {
            walk.notes[note].why = walk.output.note(run.layer, trace.why, &digest).why;
            return status;
        }
        let said =
            walk.output.collect(Source::Agent(me.id), run.layer, &mut trace, result, &digest);
        walk.notes[note].why = said.why;
        if let Some(detail) = trace.detail {
            let intent = before.as_traced();
            walk.details[note] = LayerDetail { state: state_json(state), intent, ..*detail };
        }
        status
    }

    fn restart(&mut self, row: usize, agent: AgentId) {
        self.0.of(agent).restart(&mut self.1[row]);
    }

    fn state(&self, row: usize) -> StateJson {
        state_json(&self.1[row])
    }

    fn prefetch(&self, row: usize) {
        prefetch(&self.1[row]);
    }
}
