//! Runs the stack of a kind that has choosing layers, one agent at a time and depth first.

use super::batch::{LayerOutput, LayerRun, guarded};
use super::chunk::Chunk;
use super::group::{Group, StackSet};
use super::rows::Rows;
use super::stopwatch::Clock;
use super::turn::Turn;
use super::{Runner, Threads, is_enabled};
use crate::outline::Outline;
use crate::{
    AgentId, ChoiceCx, Event, Intent, Label, LayerDetail, Note, Rng, Senses, Source, Trace, limits,
};
use rayon::prelude::*;
use std::time::Duration;

/// One job's agents on their way through the tree.
pub(crate) struct Walk<'a> {
    pub(super) outline: &'a Outline,
    pub(super) runs: &'a [LayerRun<'a>],
    /// One for each layer. A layer's is taken out while it decides.
    pub(super) rows: Vec<Option<Box<dyn Rows + 'a>>>,
    pub(super) output: LayerOutput,
    /// The senses of layers that decide on every tick, on every second tick, and so on.
    pub(crate) slower: &'a [Senses<'a>],
    /// With a clock, the time that each leaf has taken.
    pub(super) clock: Option<Clock>,
    pub(super) times: Vec<Duration>,
    // The rest is the present agent's.
    pub(super) row: usize,
    pub(super) running: StackSet,
    pub(super) notes: Vec<Note>,
    /// One for each note if it is watched, and else none.
    pub(super) details: Vec<LayerDetail>,
    pub(super) is_watched: bool,
}

/// Returns the time that each leaf took on all threads, if there is a clock.
pub(super) fn run(
    group: &mut Group,
    chunks: &mut [Chunk<'_>],
    (senses, plugins, threads): (&Senses<'_>, &[(Label, bool)], &Threads),
    clock: Option<Clock>,
    output: &mut LayerOutput,
) -> Vec<Duration> {
    let slower =
        Vec::from_iter((1..=limits::TICKS_BETWEEN_DECISIONS).map(|ticks| senses.lasting(ticks)));
    let mut times = vec![Duration::ZERO; clock.map_or(0, |_| group.layers.len())];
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
            slower: &slower,
            clock,
            times: times.clone(),
            row: 0,
            running: StackSet::default(),
            notes: Vec::new(),
            details: Vec::new(),
            is_watched: false,
        };
        (walk, batch, running.split_off_mut(..size).expect("each agent has a row"))
    });
    let work = |(walk, batch, running)| Walk::run(walk, batch, running, senses);
    let outputs: Vec<_> = match split {
        Some((pool, _)) => {
            let jobs = jobs.collect::<Vec<_>>().into_par_iter().with_max_len(1);
            pool.install(|| jobs.map(work).collect())
        }
        None => jobs.map(work).collect(),
    };
    for (own, own_times) in outputs {
        *output = std::mem::take(output).join(own);
        times.iter_mut().zip(own_times).for_each(|(all, own)| *all += own);
    }
    times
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
    ) -> (LayerOutput, Vec<Duration>) {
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
        (cx.walk.output, cx.walk.times)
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
    pub(super) fn open_notes(&mut self, names: impl Iterator<Item = Label>, intent: &Intent) {
        self.notes.extend(names.map(|layer| Note { layer, ..Note::default() }));
        if self.is_watched {
            let blank = LayerDetail { intent: intent.as_traced(), ..LayerDetail::default() };
            self.details.resize(self.notes.len(), blank);
        }
    }

    /// Makes the layers from this note on show no change, as theirs were thrown away.
    pub(super) fn undo(&mut self, first_note: usize, effects: usize, intent: &Intent) {
        self.output.effects.truncate(effects);
        self.details.iter_mut().skip(first_note).for_each(|it| it.intent = intent.as_traced());
    }

    /// Makes a stack start afresh next time, with all that it holds.
    pub(super) fn restart(&mut self, stack: usize, agent: AgentId) {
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
    pub(super) fn cut_off(&mut self, stack: usize, agent: AgentId) {
        if self.running.contains(stack) {
            let (source, layer) = (Source::Agent(agent), self.outline.stacks[stack].name);
            self.output.events.push(Event { source, layer, what: Event::CUT_OFF, other: None });
            self.restart(stack, agent);
        }
    }
}
