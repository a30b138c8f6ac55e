//! What the timeline shows of a run: state lanes, events and edits.

use crate::engine::{Subject, stack_path};
use crate::work::Scan;
use std::sync::Arc;
use tickscope_analysis::Runs;
use tickscope_core::edit::Path;
use tickscope_core::{Command, Event, Label, Origin, Setup, Source, Tick};

/// In a crowd, only so many of one tick's events get a mark.
const EVENTS_A_TICK: usize = 3;

/// The marks of a run, for one selection. Each list is in order of time.
#[derive(Clone, Default)]
pub(crate) struct Marks {
    subject: Option<Subject>,
    pub(crate) mode_tracks: Vec<ModeTrack>,
    /// For a selected agent.
    pub(crate) runs: Option<Runs>,
    pub(crate) events: Vec<Mark>,
    pub(crate) edits: Vec<Mark>,
    pub(crate) failures: Vec<Mark>,
}

/// The states that one layer went through.
#[derive(Clone)]
pub(crate) struct ModeTrack {
    pub(crate) layer: Label,
    pub(crate) spans: Vec<Span>,
    /// In order of first appearance, which gives each its colour.
    pub(crate) states: Vec<Label>,
}

/// Ticks `from..to` in one state.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) from: u64,
    pub(crate) to: u64,
    pub(crate) state: usize,
}

#[derive(Clone)]
pub(crate) struct Mark {
    pub(crate) tick: u64,
    pub(crate) text: Arc<str>,
    /// An event of the selection, a coach or a rule; or an edit by the user.
    pub(crate) major: bool,
}

impl Marks {
    pub(crate) fn new(subject: Option<Subject>, setup: &Setup) -> Self {
        let runs = match &subject {
            Some(Subject::Agent(name)) => Some(Runs::new(setup, name.clone())),
            _ => None,
        };
        Self { subject, runs, ..Self::default() }
    }

    fn add(&mut self, tick: &Tick) {
        let source = self.subject.as_ref().and_then(|subject| subject.source(&tick.frame));
        if let Some(source) = source {
            let stacks: Vec<_> = tick.stacks(source).map(|(note, _)| *note).collect();
            for (note, _) in tick.layers(source) {
                // In a tree, a lane for every leaf would bury those of the choices.
                if stacks.is_empty() || note.mode.is_some() || self.has_track(note.layer) {
                    self.track(note.layer).extend(tick.frame.tick, note.mode.unwrap_or(note.why));
                }
            }
        }
        self.runs.iter_mut().for_each(|runs| runs.push(tick));
        self.add_events(tick, source);
        self.failures.extend(tick.decisions.failures.first().map(|failure| {
            let who = failure.source.name(&tick.frame);
            let text = format!("{} of {who} {}", failure.layer, failure.cause).into();
            Mark { tick: tick.frame.tick, text, major: true }
        }));
        let edits = tick.commands.iter().filter(|applied| {
            applied.origin != Origin::Rule && !matches!(applied.command, Command::Input(_))
        });
        self.edits.extend(edits.map(|applied| Mark {
            tick: tick.frame.tick,
            text: match &applied.refused {
                Some(reason) => {
                    format!("{} (skipped: {reason})", describe(&applied.command)).into()
                }
                None => describe(&applied.command).into(),
            },
            major: applied.origin == Origin::User,
        }));
    }

    fn has_track(&self, layer: Label) -> bool {
        self.mode_tracks.iter().any(|track| track.layer == layer)
    }

    fn track(&mut self, layer: Label) -> &mut ModeTrack {
        let index =
            self.mode_tracks.iter().position(|track| track.layer == layer).unwrap_or_else(|| {
                self.mode_tracks.push(ModeTrack { layer, spans: Vec::new(), states: Vec::new() });
                self.mode_tracks.len() - 1
            });
        &mut self.mode_tracks[index]
    }

    fn add_events(&mut self, tick: &Tick, selected: Option<Source>) {
        let is_major = |event: &&Event| {
            Some(event.source) == selected || !matches!(event.source, Source::Agent(_))
        };
        // The lanes show where a stack was cut off.
        let events = tick.decisions.events.iter().filter(|event| event.what != Event::CUT_OFF);
        let minor = events.clone().filter(|event| !is_major(event));
        for event in events.filter(is_major).chain(minor).take(EVENTS_A_TICK) {
            let other = event.other.map(|id| format!(" ({})", Source::Agent(id).name(&tick.frame)));
            let who = event.source.name(&tick.frame);
            let text = format!("{who}: {}{}", event.what, other.unwrap_or_default()).into();
            self.events.push(Mark { tick: tick.frame.tick, text, major: is_major(&event) });
        }
    }
}

impl Scan for Marks {
    type Item = Arc<Tick>;
    type Found = Self;

    fn push(&mut self, tick: &Arc<Tick>) -> bool {
        self.add(tick);
        true
    }

    fn found(&self) -> Self {
        self.clone()
    }
}

impl ModeTrack {
    fn extend(&mut self, tick: u64, label: Label) {
        let state = self.states.iter().position(|&state| state == label).unwrap_or_else(|| {
            self.states.push(label);
            self.states.len() - 1
        });
        match self.spans.last_mut() {
            Some(last) if last.state == state && last.to == tick => last.to += 1,
            _ => self.spans.push(Span { from: tick, to: tick + 1, state }),
        }
    }
}

/// A command in a line. A stack goes by the names of its layers.
pub(crate) fn describe(command: &Command) -> String {
    match command {
        Command::Set { path: path @ Path::KindLayer(kind, _), value }
            if *path == stack_path(*kind) =>
        {
            let names =
                value.as_array().into_iter().flatten().filter_map(|layer| layer[0].as_str());
            format!("{path} = {}", Vec::from_iter(names).join(", "))
        }
        other => other.to_string(),
    }
}
