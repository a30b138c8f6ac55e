//! Who is selected.

use std::fmt;
use tickscope_core::{AgentId, Frame, Label, Name, Source, Tick};

/// An agent, coach, rule or kind. An agent goes by name, which outlasts a reload; its id may not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Agent(Name),
    Coach(Label),
    Rule(Label),
    Kind(Label),
}

impl Subject {
    pub(crate) fn of(source: Source, frame: &Frame) -> Option<Self> {
        Some(match source {
            Source::Agent(id) => Self::Agent(frame.agent(id)?.name.clone()),
            Source::Coach(team) => Self::Coach(team),
            Source::Rule(rule) => Self::Rule(rule),
            _ => return None,
        })
    }

    /// The coach or rule of this name, or else the agent.
    pub(crate) fn named(name: &str, tick: &Tick) -> Self {
        let sources = tick.decisions.reports.iter().map(|report| report.source);
        let mut officials = sources.filter_map(|source| Self::of(source, &tick.frame));
        let official = officials.find(|it| it.name() == name && tick.frame.named(name).is_none());
        official.unwrap_or_else(|| Self::Agent(name.into()))
    }

    /// Whom to select in a run that has just opened: the first of those with the most to explain.
    pub(crate) fn likeliest(tick: &Tick) -> Option<Self> {
        let interest = |source: &Source| {
            let modes = tick.layers(*source).filter(|(note, _)| note.mode.is_some());
            let has_target = tick
                .layers(*source)
                .any(|(_, detail)| detail.is_some_and(|it| it.intent.target.is_some()));
            (modes.count(), has_target, tick.layers(*source).count())
        };
        let traced = tick.decisions.details.keys().rev().map(|&id| Source::Agent(id));
        Self::of(traced.max_by_key(interest)?, &tick.frame)
    }

    pub(crate) fn source(&self, frame: &Frame) -> Option<Source> {
        match self {
            Self::Agent(_) => self.agent(frame).map(Source::Agent),
            Self::Coach(team) => Some(Source::Coach(*team)),
            Self::Rule(rule) => Some(Source::Rule(*rule)),
            Self::Kind(_) => None,
        }
    }

    pub(crate) fn agent(&self, frame: &Frame) -> Option<AgentId> {
        let Self::Agent(name) = self else { return None };
        frame.named(name).map(|agent| agent.id)
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Agent(name) => name,
            Self::Coach(name) | Self::Rule(name) | Self::Kind(name) => name,
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
