//! A leaf's or a chooser's column, as a walk through the tree uses it.

use super::batch::{LayerRun, guarded};
use super::column::{Column, Store, state_json};
use super::params::Params;
use super::prefetch::prefetch;
use super::turn::Turn;
use super::walk::Walk;
use crate::digest::Digest;
use crate::{
    AgentId, Behaviour, ChoiceCx, Chooser, Intent, LayerDetail, Source, StateJson, Status, Trace,
};

/// Some rows of a column, with their types put back.
pub(crate) trait Rows: Send {
    fn decide(&mut self, layer: usize, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status;
    fn restart(&mut self, row: usize, agent: AgentId);
    fn state(&self, row: usize) -> StateJson;
    fn prefetch(&self, row: usize);
}

/// Splits a column into runs of so many rows.
pub(crate) type Split = for<'a> fn(&'a mut dyn Store, &[usize]) -> Vec<Box<dyn Rows + 'a>>;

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
        let Walk { runs, output, row, notes, details, is_watched, clock, times, .. } = &mut cx.walk;
        let (params, state) = (self.0.of(cx.me.id), &mut self.1[*row]);
        let details = is_watched.then_some(details);
        let (run, start) =
            (LayerRun { senses: cx.senses, ..runs[layer].clone() }, clock.map(|now| now()));
        let (note, status) = run.decide((params, state), cx.me, intent, details, output);
        if let Some((now, start)) = clock.zip(start) {
            times[layer] += now().saturating_sub(start);
        }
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

        let outer_senses = cx.senses;
        let outer_rng = std::mem::replace(&mut cx.rng, run.rng.keyed(me.id.0));
        let outer_trace = std::mem::replace(&mut cx.trace, Trace::new(walk.is_watched));
        let outer_turn = std::mem::replace(&mut cx.turn, Turn::new(layer, note));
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
        (cx.senses, cx.rng, cx.turn) = (outer_senses, outer_rng, outer_turn);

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
