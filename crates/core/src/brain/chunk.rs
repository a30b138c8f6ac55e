//! Splits a frame's agents into chunks of one kind, on which layers work in place.

use super::Watch;
use crate::{Agent, AgentId, Decisions, Detail, Frame, Intent, Label, Note, Purpose};
use std::collections::BTreeMap;

/// Agents of one kind that follow each other in the frame, with their share of the decisions.
pub(crate) struct Chunk<'a> {
    pub(super) agents: &'a [Agent],
    pub(super) intents: &'a mut [Intent],
    /// Each agent's notes in turn, one for each layer.
    pub(super) notes: &'a mut [Note],
    /// The watched agents, in order.
    pub(super) details: Vec<(AgentId, Detail)>,
    /// Takes the place of `notes` if the kind has a chooser.
    pub(super) walked: WalkedNotes,
}

/// The notes of some agents that follow each other in the frame, and that differ in how many they have.
#[derive(Default)]
pub(crate) struct WalkedNotes {
    /// The index of the first agent.
    pub(crate) first: usize,
    pub(crate) notes: Vec<Note>,
    pub(crate) counts: Vec<u32>,
}

impl WalkedNotes {
    /// Takes the next agent's notes, of `agents` in all.
    pub(super) fn push(&mut self, notes: &mut Vec<Note>, agents: usize) {
        if self.counts.is_empty() {
            // The first agent may have few, and growing would copy them all.
            self.notes.reserve(agents * 2 * notes.len());
            self.counts.reserve(agents);
        }
        self.counts.push(notes.len() as u32);
        self.notes.append(notes);
    }
}

/// What the chunks hold besides their share of the decisions, in the frame's order.
pub(super) fn gather(
    by_kind: Vec<Vec<Chunk<'_>>>,
) -> (BTreeMap<AgentId, Detail>, Vec<WalkedNotes>) {
    let (mut details, mut walked) = (Vec::new(), Vec::new());
    for chunk in by_kind.into_iter().flatten() {
        details.extend(chunk.details);
        walked.extend(Some(chunk.walked).filter(|it| !it.counts.is_empty()));
    }
    walked.sort_unstable_by_key(|it| it.first);
    (details.into_iter().collect(), walked)
}

/// Where the chunks of one frame begin and end.
pub(super) struct ChunkPlan<'a>(Vec<ChunkBounds<'a>>);

struct ChunkBounds<'a> {
    agents: &'a [Agent],
    /// `None` for a kind that the setup does not have.
    kind: Option<usize>,
    layers: usize,
}

impl<'a> ChunkPlan<'a> {
    /// `kinds` is sorted, and `layers` gives the size of the Nth one's stack.
    pub(super) fn new(
        frame: &'a Frame,
        kinds: &[Label],
        layers: impl Fn(usize) -> usize,
        longest: usize,
    ) -> Self {
        let alike = frame.agents.chunk_by(|a, b| a.kind == b.kind);
        let bounds = |agents: &'a [Agent]| {
            let kind = kinds.binary_search(&agents[0].kind).ok();
            ChunkBounds { agents, kind, layers: kind.map_or(0, &layers) }
        };
        Self(alike.flat_map(|agents| agents.chunks(longest)).map(bounds).collect())
    }

    /// Each agent's starting intent, with a blank note for each of its layers.
    pub(super) fn start(&self, frame: &Frame, orders: &BTreeMap<AgentId, Intent>) -> Decisions {
        let mut decisions = Decisions::default();
        let notes = self.0.iter().map(|chunk| chunk.agents.len() * chunk.layers).sum();
        decisions.reserve(frame.agents.len(), notes);
        for ChunkBounds { agents, layers, .. } in &self.0 {
            decisions.push_blank(agents.iter().map(|agent| own_intent(frame, agent)), *layers);
        }
        for (&id, order) in orders {
            if let Some(index) = frame.index_of(id).filter(|&at| !frame.agents[at].suspended) {
                decisions.intents_mut()[index] = *order;
            }
        }
        decisions
    }

    /// Splits what `start` gave, as the chunks of each kind. Unknown kinds come last.
    pub(super) fn split(
        &self,
        decisions: &'a mut Decisions,
        kinds: usize,
        watch: &Watch,
    ) -> Vec<Vec<Chunk<'a>>> {
        let mut by_kind: Vec<_> = (0..=kinds).map(|_| Vec::new()).collect();
        let ((mut intents_left, mut notes_left), mut first) = (decisions.parts_mut(), 0);
        for &ChunkBounds { agents, kind, layers } in &self.0 {
            let (intents, notes);
            (intents, intents_left) = intents_left.split_at_mut(agents.len());
            (notes, notes_left) = notes_left.split_at_mut(agents.len() * layers);
            let detail = |row: usize| {
                (agents[row].id, Detail { start: intents[row], layers: Vec::with_capacity(layers) })
            };
            let details = watch.among(first, agents).map(detail).collect();
            let walked = WalkedNotes { first, ..WalkedNotes::default() };
            by_kind[kind.unwrap_or(kinds)].push(Chunk { agents, intents, notes, details, walked });
            first += agents.len();
        }
        by_kind
    }
}

/// The intent that an agent starts from when no coach gives it one.
#[inline(always)]
pub(super) fn own_intent(frame: &Frame, agent: &Agent) -> Intent {
    if agent.suspended {
        return Intent { purpose: Purpose::Wait, ..Intent::default() };
    }
    let target = agent.target.filter(|&id| frame.index_of(id).is_some());
    Intent { goal: agent.goal, target, face: agent.face, pace: agent.pace, ..Intent::default() }
}
