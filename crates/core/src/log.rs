//! Traces from AI that a game wrote itself, recorded beside the brain's.

use crate::digest::Digest;
use crate::{AgentId, Decisions, Event, Frame, Intent, Label, Note, Source, StateJson, Trace};
use serde::Serialize;

/// What a game's own AI decided for one agent on one tick. The debugger shows it as a layer.
#[derive(Debug)]
#[non_exhaustive]
pub struct Log {
    /// Its reason, checks, values, events and gizmos.
    pub trace: Trace,
    /// What it means to do, which the fault detectors read. If the agent's kind has a stack, the
    /// stack's intent is kept instead.
    pub intent: Intent,
    agent: AgentId,
    layer: Label,
    mode: Option<Label>,
}

impl Log {
    /// An empty log under the name `layer`. Unless `watched`, only the fixed reason, the mode and
    /// the events are kept.
    pub fn new(agent: AgentId, layer: &'static str, watched: bool) -> Self {
        Self {
            trace: Trace::new(watched),
            intent: Intent::default(),
            agent,
            layer: Label::new(layer),
            mode: None,
        }
    }

    /// Notes its state. An enum, or an enum field called `mode`, makes its lane on the timeline.
    pub fn state(&mut self, state: &impl Serialize) {
        let mut digest = Digest::default();
        digest.data(state);
        self.mode = digest.mode;
        if let Some(detail) = &mut self.trace.detail {
            detail.state = StateJson(serde_json::to_string(state).unwrap_or_default());
        }
    }
}

impl Decisions {
    /// Adds each log as a layer after its agent's stack. Logs of agents not in the frame are dropped.
    pub fn add_logs(&mut self, frame: &Frame, mut logs: Vec<Log>) {
        if logs.is_empty() {
            return;
        }
        logs.retain(|log| frame.index_of(log.agent).is_some());
        logs.sort_by_key(|log| log.agent);
        let (stacks, mut logs) = (self.take_agents(), logs.into_iter().peekable());
        for (index, agent) in frame.agents.iter().enumerate() {
            let (mut intent, mut notes) = (stacks.intents()[index], stacks.notes(index).to_vec());
            let has_stack = !notes.is_empty();
            while let Some(log) = logs.next_if(|log| log.agent == agent.id) {
                let (Log { trace, layer, mode, .. }, source) = (&log, Source::Agent(agent.id));
                if !has_stack {
                    intent = log.intent;
                }
                notes.push(Note { layer: *layer, why: trace.why, mode: *mode });
                self.events.extend(trace.events.iter().map(|&(what, other)| Event {
                    source,
                    layer: *layer,
                    what,
                    other,
                }));
                if let Some(mut detail) = log.trace.detail {
                    // Details go by position, so an unwatched stack before this one gets empty ones.
                    let layers = &mut self.details.entry(agent.id).or_default().layers;
                    layers.resize_with(notes.len() - 1, Default::default);
                    detail.intent = intent;
                    layers.push(*detail);
                }
            }
            self.push(intent, notes);
        }
    }
}
