//! One tick of a run: the unit of history, dumps, queries and drawing.

use crate::digest::Digest;
use crate::{
    Agent, Command, Decisions, Frame, Gizmo, Intent, LayerDetail, Note, Origin, Source, Stimulus,
};

/// Frame N and the decisions made on it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tick {
    /// What the brain saw.
    pub frame: Frame,
    /// What it decided, and what the rules made of the move that followed.
    pub decisions: Decisions,
    /// The commands that landed just before the frame.
    pub commands: Vec<Applied>,
    /// Covers poses, velocities, layer states, facts, props and stimuli.
    pub hash: u64,
}

/// A command that was due before a frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Applied {
    /// The command.
    pub command: Command,
    /// Who issued it.
    pub origin: Origin,
    /// Why it was skipped, as when an earlier edit deleted its agent.
    pub refused: Option<String>,
}

impl Applied {
    /// A command that landed, or with `refused` one that was skipped.
    pub fn new(command: Command, origin: Origin, refused: Option<String>) -> Self {
        Self { command, origin, refused }
    }
}

impl Tick {
    /// Puts a frame and its decisions together, and hashes them.
    pub fn new(frame: Frame, decisions: Decisions) -> Self {
        HashedFrame::new(frame).with(decisions)
    }

    /// A tick that was stored, with the hash that it had then.
    pub fn restored(frame: Frame, decisions: Decisions, commands: Vec<Applied>, hash: u64) -> Self {
        Self { frame, decisions, commands, hash }
    }

    /// Every agent with its final intent.
    pub fn agents(&self) -> impl Iterator<Item = (&Agent, &Intent)> {
        self.frame.agents.iter().zip(self.decisions.intents())
    }

    /// The final intent of the agent with this id.
    pub fn intent(&self, id: crate::AgentId) -> Option<&Intent> {
        self.decisions.intents().get(self.frame.index_of(id)?)
    }

    /// The agent of this name with its final intent.
    pub fn named(&self, name: &str) -> Option<(&Agent, &Intent)> {
        self.agents().find(|(agent, _)| &*agent.name == name)
    }

    /// The agent, team or rule of this name, looked for in that order.
    pub fn source(&self, name: &str) -> Result<Source, crate::Error> {
        let agents = self.frame.agents.iter().map(|agent| Source::Agent(agent.id));
        let sources = agents.chain(self.decisions.reports.iter().map(|report| report.source));
        let names = sources.clone().map(|source| source.name(&self.frame));
        let found = sources.zip(names.clone()).find(|(_, other)| other == name);
        found.map(|(source, _)| source).ok_or_else(|| crate::unknown_name("agent", name, names))
    }

    /// The layers of an agent that ran, or the one layer of a coach or rule, each with its detail if watched.
    pub fn layers(&self, source: Source) -> impl Iterator<Item = (&Note, Option<&LayerDetail>)> {
        self.notes(source).filter(|(note, _)| !note.is_stack())
    }

    /// The same for the options, states and steps of each choosing layer that ran.
    pub fn stacks(&self, source: Source) -> impl Iterator<Item = (&Note, Option<&LayerDetail>)> {
        self.notes(source).filter(|(note, _)| note.is_stack())
    }

    /// What the rules, the coaches and the watched agents drew.
    pub fn gizmos(&self) -> impl Iterator<Item = (Source, &Gizmo)> {
        let reports = self.decisions.reports.iter().map(|report| report.source);
        let sources = reports.chain(self.decisions.details.keys().copied().map(Source::Agent));
        sources.flat_map(|source| {
            let details = self.layers(source).filter_map(|(_, detail)| detail);
            details.flat_map(|detail| &detail.gizmos).map(move |gizmo| (source, gizmo))
        })
    }

    fn notes(&self, source: Source) -> impl Iterator<Item = (&Note, Option<&LayerDetail>)> {
        let (notes, details): (&[Note], &[LayerDetail]) = match source {
            Source::Agent(id) => (
                self.frame.index_of(id).map_or(&[], |index| self.decisions.notes(index)),
                self.decisions.details.get(&id).map_or(&[], |detail| &detail.layers),
            ),
            _ => match self.decisions.report(source) {
                Some(report) => (std::slice::from_ref(&report.note), report.detail.as_slice()),
                None => (&[], &[]),
            },
        };
        notes.iter().enumerate().map(|(index, note)| (note, details.get(index)))
    }
}

/// A frame with its part of the tick's hash, which one thread can work out while others decide.
pub(crate) struct HashedFrame {
    pub(crate) frame: Frame,
    digest: Digest,
}

impl HashedFrame {
    pub(crate) fn new(frame: Frame) -> Self {
        let mut digest = Digest::default();
        frame.agents.iter().for_each(|agent| add_agent(&mut digest, agent));
        Self::finish(frame, digest)
    }

    /// The same for a copy of `frame`. Hashing waits on multiplications and copying on memory, so
    /// one pass does both in little more than the time of either.
    pub(crate) fn copy_of(frame: &Frame) -> Self {
        let mut digest = Digest::default();
        let agents = frame.agents.iter().map(|agent| {
            add_agent(&mut digest, agent);
            agent.clone()
        });
        let copy = Frame {
            agents: agents.collect(),
            level: frame.level.clone(),
            facts: frame.facts.clone(),
            stimuli: frame.stimuli.clone(),
            ..*frame
        };
        Self::finish(copy, digest)
    }

    fn finish(frame: Frame, mut digest: Digest) -> Self {
        digest.data(&frame.facts);
        for Stimulus { what, at, range, source } in &frame.stimuli {
            digest.data(&(what, at, range, source));
        }
        Self { frame, digest }
    }

    pub(crate) fn with(mut self, decisions: Decisions) -> Tick {
        self.digest.word(decisions.state_hash);
        Tick { frame: self.frame, decisions, commands: Vec::new(), hash: self.digest.finish() }
    }
}

#[inline(always)]
fn add_agent(digest: &mut Digest, agent: &Agent) {
    digest.word(agent.id.0);
    digest.pair(agent.pos.x, agent.pos.y);
    digest.pair(agent.vel.x, agent.vel.y);
    digest.pair(agent.pos.z, agent.vel.z);
    digest.word(agent.heading.to_bits().into());
    if let Some(chassis) = &agent.chassis {
        digest.data(&(chassis.rotation, chassis.angular_velocity));
    }
    // What is empty adds nothing, so a run without it keeps its hash.
    if !agent.props.is_empty() {
        digest.data(&agent.props);
    }
}
