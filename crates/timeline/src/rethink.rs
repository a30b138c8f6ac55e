//! Running the brain again over recorded frames. It needs the plugins, but no physics.

use crate::Error;
use std::collections::BTreeMap;
use tickscope_core::{
    AgentId, Brain, BrainEdit, Command, Decisions, Frame, Label, LayerDetail, Memory, Note,
    Registry, Setup, Source, Tick, Watch,
};

/// Today's brain, following a recording from its first tick to give the detail that was not kept.
#[derive(Clone)]
pub struct Rethinker {
    brain: Brain,
    /// The first tick on which today's code decided otherwise for each agent.
    disagreements: BTreeMap<AgentId, u64>,
    /// Whether it began at a checkpoint, and so knows of no disagreement before that.
    pub(crate) has_skipped: bool,
}

impl Rethinker {
    /// Fails if the registry lacks a behaviour of the setup, or no longer takes its parameters.
    pub fn new(registry: &Registry, setup: &Setup) -> Result<Self, Error> {
        let brain = Brain::new(registry, setup)?;
        Ok(Self { brain, disagreements: BTreeMap::new(), has_skipped: false })
    }

    /// One that goes on from a checkpoint. It makes that tick's edits a second time, to no effect.
    pub(crate) fn from_checkpoint(
        registry: &Registry,
        setup: &Setup,
        memory: &Memory,
    ) -> Result<Self, Error> {
        let brain = Brain::remembering(registry, setup, memory)?;
        Ok(Self { brain, disagreements: BTreeMap::new(), has_skipped: true })
    }

    /// The recorded tick, with the full trace of each watched agent for which today's code has
    /// agreed with the recording so far. Every tick must be given, in order.
    pub fn detail(&mut self, recorded: &Tick, watch: &Watch) -> Tick {
        let mut tick = recorded.clone();
        let today = self.follow(recorded, watch);
        for (id, detail) in today.details {
            if !self.disagreements.contains_key(&id) && lacks_detail(recorded, id) {
                tick.decisions.details.insert(id, detail);
            }
        }
        for report in &mut tick.decisions.reports {
            if let Some(same) =
                today.reports.iter().find(|it| (it.source, it.note) == (report.source, report.note))
                && report.detail.is_none()
                && self.disagreements.is_empty()
            {
                report.detail.clone_from(&same.detail);
            }
        }
        tick
    }

    /// The first tick so far on which today's code decided otherwise for this agent.
    pub fn disagreement(&self, agent: AgentId) -> Option<u64> {
        self.disagreements.get(&agent).copied()
    }

    /// The first tick so far on which today's code decided otherwise for anyone.
    pub fn first_disagreement(&self) -> Option<u64> {
        self.disagreements.values().min().copied()
    }

    /// Why [`Rethinker::detail`] gave nothing for this agent, as the end of a sentence.
    pub(crate) fn why_no_detail(&self, agent: AgentId) -> String {
        match self.disagreement(agent) {
            Some(since) => format!("today's code decides otherwise from tick {since}"),
            None => "its game decided for it".to_owned(),
        }
    }

    pub(crate) fn brain(&self) -> &Brain {
        &self.brain
    }

    /// Thinks a recorded tick through, and notes who now decides otherwise.
    pub(crate) fn follow(&mut self, recorded: &Tick, watch: &Watch) -> Decisions {
        self.catch_up(recorded);
        let today = self.think(recorded, watch);
        for (index, (agent, intent)) in recorded.agents().enumerate() {
            if *intent != today.intents()[index]
                || recorded.decisions.notes(index) != today.notes(index)
            {
                self.disagreements.entry(agent.id).or_insert(recorded.frame.tick);
            }
        }
        today
    }

    /// Makes the edits that landed before a recorded tick.
    pub(crate) fn catch_up(&mut self, recorded: &Tick) {
        for edit in &recorded.decisions.edits {
            // Today's code may refuse an old edit. If that matters, the decisions will disagree.
            let _ = self.brain.edit(edit.clone());
        }
    }

    /// What the brain decides on a recorded frame. Whatever is not the brain's stays as recorded:
    /// the rules, and the layers and agents that a game logged for AI of its own.
    pub(crate) fn think(&mut self, recorded: &Tick, watch: &Watch) -> Decisions {
        let (mut ours, theirs) = (self.brain.think(&recorded.frame, watch), &recorded.decisions);
        let mut merged = Decisions::default();
        for (index, agent) in recorded.frame.agents.iter().enumerate() {
            let (notes, old_notes) = (ours.notes(index), theirs.notes(index));
            let first_log = first_log(notes, old_notes);
            let logged = &old_notes[first_log..];
            let intent =
                if notes.is_empty() { theirs.intents()[index] } else { ours.intents()[index] };
            merged.push(intent, notes.iter().chain(logged).copied());
            if let (Some(detail), Some(old)) =
                (ours.details.get_mut(&agent.id), theirs.details.get(&agent.id))
            {
                detail.layers.extend(old.layers.iter().skip(first_log).cloned());
            }
        }
        let is_ours = |source, layer| match source {
            Source::Agent(id) => recorded
                .frame
                .index_of(id)
                .is_some_and(|index| is_in_stack(layer, ours.notes(index))),
            Source::Coach(_) => ours.report(source).is_some(),
            // Rules are not the brain's.
            _ => false,
        };
        let other_events = theirs.events.iter().filter(|event| !is_ours(event.source, event.layer));
        let other_reports =
            theirs.reports.iter().filter(|report| !is_ours(report.source, report.note.layer));
        merged.events = ours.events.iter().chain(other_events).copied().collect();
        merged.reports = ours.reports.iter().chain(other_reports).cloned().collect();
        (merged.details, merged.failures, merged.edits) = (ours.details, ours.failures, ours.edits);
        (merged.emitted, merged.state_hash) = (ours.emitted, ours.state_hash);
        merged
    }

    /// Carries out a command that changes only the brain.
    pub(crate) fn apply(&mut self, command: &Command, frame: &Frame) -> Result<(), Error> {
        let Command::Set { path, value } = command else {
            return Err(Error::refused(
                "a game moved these agents, and its physics cannot be run again; only parameters and states can change",
            ));
        };
        Ok(self.brain.edit(BrainEdit::at(path, value, frame)?)?)
    }
}

/// Whether an agent was not watched. If its game logged a layer for it, it has a trace of only that.
pub fn lacks_detail(tick: &Tick, id: AgentId) -> bool {
    tick.decisions.details.get(&id).is_none_or(|detail| {
        let blank = |layer: &LayerDetail| *layer == LayerDetail::default();
        detail.layers.len() > 1 && blank(&detail.layers[0])
    })
}

/// Whether a layer of this name is among these notes, or is nested in one of their stacks.
fn is_in_stack(layer: Label, notes: &[Note]) -> bool {
    notes.iter().any(|it| it.layer == layer || (it.is_stack() && layer.starts_with(&*it.layer)))
}

/// Where a game's logs begin among an agent's recorded notes, given the brain's notes of today.
fn first_log(today: &[Note], recorded: &[Note]) -> usize {
    if !today.iter().chain(recorded).any(Note::is_stack) {
        return today.len().min(recorded.len());
    }
    let is_brains = |note: &Note| {
        note.place(recorded).0.is_some() || note.is_stack() || is_in_stack(note.layer, today)
    };
    recorded.iter().rposition(is_brains).map_or(0, |last| last + 1)
}

/// Why there is no detail when no [`Rethinker`] can be made, as the end of a sentence.
pub(crate) fn cannot_run(cause: impl std::fmt::Display) -> String {
    format!("this program cannot run its behaviours ({cause})")
}
