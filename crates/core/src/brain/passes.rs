//! Sorts a frame's agents by kind for the batches, and puts the results back in the frame's order.

use super::Watch;
use super::batch::Slot;
use crate::{Agent, AgentId, Decisions, Detail, Frame, Intent, Label, Note};
use std::collections::BTreeMap;

/// One kind's work on one tick.
#[derive(Default)]
pub(super) struct Pass {
    pub(super) slots: Vec<Slot>,
    /// One run of `slots.len()` notes for each layer.
    pub(super) notes: Vec<Note>,
    next_row: usize,
}

/// It means nothing between ticks, and is kept only because fresh megabytes are slow to touch.
#[derive(Default)]
pub(super) struct Passes {
    /// One for each kind, and a last one for agents of unknown kinds.
    pub(super) each: Vec<Pass>,
    /// Which pass each agent of the frame is in.
    pass_of: Vec<u32>,
}

impl Clone for Passes {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Passes {
    /// Gives each agent a slot with its starting intent. `kinds` is sorted.
    pub(super) fn muster(
        &mut self,
        frame: &Frame,
        kinds: &[Label],
        orders: &BTreeMap<AgentId, Intent>,
        watch: &Watch,
    ) {
        self.each.resize_with(kinds.len() + 1, Pass::default);
        for pass in &mut self.each {
            pass.slots.clear();
            pass.next_row = 0;
        }
        self.pass_of.clear();
        let mut pass = 0;
        for (index, agent) in frame.agents.iter().enumerate() {
            // Agents of one kind mostly stand together.
            if kinds.get(pass) != Some(&agent.kind) {
                pass = kinds.binary_search(&agent.kind).unwrap_or(kinds.len());
            }
            let intent = orders.get(&agent.id).copied().unwrap_or_else(|| own_intent(frame, agent));
            let detail = watch
                .includes(index, agent)
                .then(|| Box::new(Detail { start: intent, layers: Vec::new() }));
            self.each[pass].slots.push(Slot { index, intent, detail });
            self.pass_of.push(pass as u32);
        }
    }

    pub(super) fn gather(&mut self, frame: &Frame) -> Decisions {
        let (mut decisions, mut details) = (Decisions::default(), Vec::new());
        decisions.reserve(self.pass_of.len(), self.each.iter().map(|pass| pass.notes.len()).sum());
        let layers: Vec<usize> =
            self.each.iter().map(|pass| pass.notes.len() / pass.slots.len().max(1)).collect();
        for (index, &pass) in self.pass_of.iter().enumerate() {
            let Pass { slots, notes, next_row } = &mut self.each[pass as usize];
            let (row, rows) = (*next_row, slots.len());
            decisions.push(
                slots[row].intent,
                (0..layers[pass as usize]).map(|layer| notes[layer * rows + row]),
            );
            if let Some(detail) = slots[row].detail.take() {
                details.push((frame.agents[index].id, *detail));
            }
            *next_row += 1;
        }
        decisions.details = details.into_iter().collect();
        decisions
    }
}

/// The intent that an agent starts from when no coach gives it one.
#[inline]
pub(super) fn own_intent(frame: &Frame, agent: &Agent) -> Intent {
    let target = agent.target.filter(|&id| frame.index_of(id).is_some());
    Intent { goal: agent.goal, target, ..Intent::default() }
}
