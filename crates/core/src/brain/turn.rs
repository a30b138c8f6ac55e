//! One choosing layer's turn: running its stacks, tracing for them, and restarting those that stop.

use super::walk::Walk;
use crate::{ChoiceCx, Deciding, Intent, Label, Note, Status, Trace};

/// What the innermost choosing layer has done on this tick. Each mask has a bit for each of its stacks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Turn {
    pub(super) layer: usize,
    /// Where its note is. Those of its stacks follow.
    pub(super) note: usize,
    pub(super) ran: u64,
    pub(super) done: u64,
    pub(super) failed: u64,
    pub(super) kept: u64,
    paused: u64,
}

impl Turn {
    #[inline]
    pub(super) fn new(layer: usize, note: usize) -> Self {
        Self { layer, note, ..Self::default() }
    }

    #[inline]
    pub(crate) fn keep(&mut self, stack: usize) {
        self.kept |= 1 << stack;
    }

    #[inline]
    pub(crate) fn pause(&mut self, stack: usize) {
        self.paused |= 1 << stack;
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

impl ChoiceCx<'_> {
    #[inline(always)]
    pub(super) fn run_layer(&mut self, layer: usize, intent: &mut Intent) -> Status {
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
    pub(super) fn end_turn(&mut self) {
        let Turn { layer, ran, kept, paused, .. } = self.turn;
        for (number, stack) in self.walk.outline.layers[layer].stacks.clone().enumerate() {
            match (ran >> number & 1 == 1, kept >> number & 1 == 1) {
                (false, _) if paused >> number & 1 == 1 => {}
                (false, _) => self.walk.cut_off(stack, self.me.id),
                (true, false) if self.walk.running.contains(stack) => {
                    self.walk.restart(stack, self.me.id);
                }
                (true, _) => {}
            }
        }
    }
}
