//! The reasons and modes that each kind's layers have given in a run.

use std::collections::BTreeSet;
use tickscope_core::{AgentId, Label, Note, Tick};

/// A kind, one of its layers or stacks, and a reason and mode that it had together.
pub(crate) type Reason = (Label, Label, Label, Option<Label>);

#[derive(Clone, Default)]
pub(crate) struct Reasons {
    pub(crate) seen: BTreeSet<Reason>,
    /// Each agent's notes on the tick before. Most stay the same, and need no looking up.
    last: Vec<(AgentId, Vec<Note>)>,
}

impl Reasons {
    pub(crate) fn push(&mut self, tick: &Tick) {
        self.last.resize_with(tick.frame.agents.len(), Default::default);
        for (index, (agent, (id, last))) in tick.frame.agents.iter().zip(&mut self.last).enumerate()
        {
            let notes = tick.decisions.notes(index);
            if *id != agent.id || last != notes {
                let has_run = |note: &&Note| match note.is_stack() {
                    true => note.status().is_some(),
                    false => !note.why.is_empty() || note.mode.is_some(),
                };
                let reason = |note: &Note| (agent.kind, note.layer, note.why, note.mode);
                self.seen.extend(notes.iter().filter(has_run).map(reason));
                (*id, *last) = (agent.id, notes.to_vec());
            }
        }
    }
}
