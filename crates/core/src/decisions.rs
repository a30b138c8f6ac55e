//! What the brain decided on one frame, and why.

use crate::brain::chunk::WalkedNotes;
use crate::{AgentId, BrainEdit, Frame, Intent, Label, LayerDetail, Status, Stimulus};
use std::collections::BTreeMap;
use std::fmt;

/// The intents for one frame, and the reasons for them. Indices are those of the frame's agents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decisions {
    intents: Vec<Intent>,
    notes: Vec<Note>,
    /// Where each agent's notes end.
    ends: Vec<u32>,
    /// The full trace of each watched agent.
    pub details: BTreeMap<AgentId, Detail>,
    /// What each coach and then each rule said.
    pub reports: Vec<Report>,
    /// What happened.
    pub events: Vec<Event>,
    /// What layers emitted, for the next frame.
    pub emitted: Vec<Stimulus>,
    /// The layers that broke.
    pub failures: Vec<Failure>,
    /// How the brain was changed since the frame before.
    pub edits: Vec<BrainEdit>,
    /// A hash of every state after deciding.
    pub state_hash: u64,
}

/// What is kept of every layer of every agent, watched or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Note {
    /// The behaviour's name; its second use in one stack is `NAME#2`. A nested layer has the stacks
    /// above it in front, as in `fight:tactics.use`, and the note on that stack is `fight:`.
    pub layer: Label,
    /// Its reason, with no numbers.
    pub why: Label,
    /// The variant of its state or of its state's `mode` field, if that is an enum.
    pub mode: Option<Label>,
}

impl Note {
    /// The reason of a layer whose plugin is disabled.
    pub const DISABLED: Label = Label::new("disabled");
    /// The reason of every layer of a suspended agent.
    pub const SUSPENDED: Label = Label::new("suspended");

    pub(crate) const fn why_of(status: Status) -> Label {
        Label::new(match status {
            Status::Running => "running",
            Status::Done => "done",
            Status::Failed => "failed",
        })
    }

    /// Whether it is about an option, state or step, and not a layer. Its reason is then the
    /// stack's status or why it did not run, or is empty if it was not considered.
    #[inline]
    pub fn is_stack(&self) -> bool {
        self.layer.ends_with(':')
    }

    /// For a note on a stack that ran, how that went.
    pub fn status(&self) -> Option<Status> {
        let all = [Status::Running, Status::Done, Status::Failed];
        all.into_iter().find(|&status| self.is_stack() && self.why == Self::why_of(status))
    }

    /// The nested stack that it is in, if any, and its name there. `notes` are its agent's.
    #[doc(hidden)]
    pub fn place(&self, notes: &[Self]) -> (Option<&'static str>, &'static str) {
        let name = self.layer.as_str();
        let above = notes
            .iter()
            .filter(|it| it.is_stack() && it.layer != self.layer && name.starts_with(&*it.layer));
        match above.map(|stack| stack.layer.len()).max() {
            Some(length) => (Some(&name[..length - 1]), &name[length..]),
            None => (None, name),
        }
    }

    /// The reason with its numbers if `detail` has them, or else the fixed label.
    pub fn text<'a>(&self, detail: Option<&'a LayerDetail>) -> &'a str {
        detail.and_then(|detail| detail.text.as_deref()).unwrap_or(self.why.as_str())
    }
}

/// The full trace of one agent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detail {
    /// The intent before the first layer: the agent's own, or its coach's orders.
    pub start: Intent,
    /// One for each of the agent's notes.
    pub layers: Vec<LayerDetail>,
}

/// Who decided something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Source {
    /// An agent.
    Agent(AgentId),
    /// The coach of this team.
    Coach(Label),
    /// The rule of this name.
    Rule(Label),
}

impl Source {
    /// The name of the agent, team or rule.
    pub fn name(self, frame: &Frame) -> String {
        match self {
            Self::Agent(id) => {
                frame.agent(id).map_or_else(|| format!("#{}", id.0), |agent| agent.name.to_string())
            }
            Self::Coach(name) | Self::Rule(name) => name.to_string(),
        }
    }
}

/// What a coach or a rule said.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// Which one.
    pub source: Source,
    /// Its name and reason.
    pub note: Note,
    /// Its full trace, unless tracing is off.
    pub detail: Option<LayerDetail>,
}

/// Something that happened on one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// Who reports it.
    pub source: Source,
    /// The layer that reports it.
    pub layer: Label,
    /// What happened.
    pub what: Label,
    /// The other agent concerned.
    pub other: Option<AgentId>,
}

impl Event {
    /// What a nested stack reports when it was running and no longer is.
    pub const CUT_OFF: Label = Label::new("cut off");
}

/// A layer that broke. What it did to the intent on that tick was thrown away.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// Whose layer.
    pub source: Source,
    /// Which layer.
    pub layer: Label,
    /// How it broke.
    pub cause: FailureCause,
}

/// How a layer broke.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FailureCause {
    /// It panicked with this message.
    Panic(String),
    /// It left NaN or infinity in the intent.
    NotFinite,
    /// It read a prop as the wrong type, or emitted a stimulus past the limits, as this says.
    Refused(String),
}

impl fmt::Display for FailureCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panic(message) => write!(f, "panicked: {message}"),
            Self::NotFinite => f.write_str("gave a number that is not finite"),
            Self::Refused(cause) => write!(f, "failed: {cause}"),
        }
    }
}

impl Failure {
    /// One line that names the tick, the agent, the layer and the cause.
    pub fn describe(&self, frame: &Frame) -> String {
        format!(
            "tick {}: layer {} of {} {}",
            frame.tick,
            self.layer,
            self.source.name(frame),
            self.cause
        )
    }
}

impl Decisions {
    /// Makes room for so many more agents and notes.
    pub fn reserve(&mut self, agents: usize, notes: usize) {
        self.intents.reserve_exact(agents);
        self.ends.reserve_exact(agents);
        self.notes.reserve_exact(notes);
    }

    /// Adds the next agent's final intent and the notes of its layers.
    #[inline]
    pub fn push(&mut self, intent: Intent, notes: impl IntoIterator<Item = Note>) {
        self.intents.push(intent);
        self.notes.extend(notes);
        self.ends.push(self.notes.len() as u32);
    }

    /// Adds the next agents' starting intents, each with so many blank notes.
    #[inline]
    pub(crate) fn push_blank(
        &mut self,
        intents: impl ExactSizeIterator<Item = Intent>,
        layers: usize,
    ) {
        let (start, count) = (self.notes.len(), intents.len());
        self.intents.extend(intents);
        self.notes.resize(start + count * layers, Note::default());
        self.ends.extend((1..count + 1).map(|row| (start + row * layers) as u32));
    }

    /// Gives their notes to agents that have none yet.
    pub(crate) fn insert_notes(&mut self, walked: Vec<WalkedNotes>) {
        if walked.is_empty() {
            return;
        }
        let old = self.take_agents();
        let total = old.notes.len() + walked.iter().map(|it| it.notes.len()).sum::<usize>();
        self.ends.reserve_exact(old.ends.len());
        // One run of agents often has all the notes that there are, and then they need no copying.
        let is_whole = walked.len() == 1 && old.notes.is_empty();
        self.notes.reserve_exact(if is_whole { 0 } else { total });
        let mut walked = walked.into_iter().peekable();
        while self.ends.len() < old.ends.len() {
            let (index, mut end) = (self.ends.len(), self.notes.len() as u32);
            match walked.next_if(|it| it.first == index) {
                Some(mut some) => {
                    match is_whole {
                        true => self.notes = some.notes,
                        false => self.notes.append(&mut some.notes),
                    }
                    self.ends.extend(some.counts.iter().map(|count| {
                        end += count;
                        end
                    }));
                }
                None => {
                    self.notes.extend(old.notes(index));
                    self.ends.push(self.notes.len() as u32);
                }
            }
        }
        self.intents = old.intents;
    }

    pub(crate) fn parts_mut(&mut self) -> (&mut [Intent], &mut [Note]) {
        (&mut self.intents, &mut self.notes)
    }

    /// Takes out the intents and notes, and leaves the rest.
    pub(crate) fn take_agents(&mut self) -> Self {
        use std::mem::take;
        Self {
            intents: take(&mut self.intents),
            notes: take(&mut self.notes),
            ends: take(&mut self.ends),
            ..Self::default()
        }
    }

    /// Each agent's final intent.
    #[inline]
    pub fn intents(&self) -> &[Intent] {
        &self.intents
    }

    /// The same, for a reader of recordings to fill in.
    #[doc(hidden)]
    pub fn intents_mut(&mut self) -> &mut [Intent] {
        &mut self.intents
    }

    /// The notes of the agent at `index`, one for each layer that ran, and after a choosing layer's
    /// one for each of its stacks.
    #[inline]
    pub fn notes(&self, index: usize) -> &[Note] {
        let Some(&end) = self.ends.get(index) else { return &[] };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.notes[start as usize..end as usize]
    }

    /// What this coach or rule said.
    pub fn report(&self, source: Source) -> Option<&Report> {
        self.reports.iter().find(|report| report.source == source)
    }
}
