//! A finished run, and questions to ask of it.

use crate::Transcript;
use crate::load::{self, or_fail};
use std::fmt;
use std::path::Path;
use tickscope_analysis::{Detectors, Expectations, Finding};
use tickscope_core::{
    Agent, Event, Facts, Frame, Intent, Label, Note, Registry, Setup, Tick, Vec2, Watch, World,
};

/// Every tick of a scenario, with the first 64 agents traced. It prints as its transcript.
///
/// Making one fails the test if the scenario is refused, or if a layer panics or gives NaN.
/// For a long run, step a [`World`] with [`Watch::NONE`] instead.
pub struct Run {
    ticks: Vec<Tick>,
    start: World,
    world: World,
}

impl Run {
    /// Runs a fixture such as `chase/classic.ron`; see [`crate::fixture_path`].
    #[track_caller]
    pub fn fixture(registry: &Registry, name: &str) -> Self {
        Self::new(registry, load::fixture_setup(registry, name))
    }

    /// Runs a scenario file. A relative path starts from the package under test.
    #[track_caller]
    pub fn file(registry: &Registry, path: impl AsRef<Path>) -> Self {
        Self::new(registry, load::file_setup(registry, path.as_ref()))
    }

    /// Runs a scenario's text.
    #[track_caller]
    pub fn text(registry: &Registry, ron: &str) -> Self {
        Self::new(registry, load::setup(registry, ron))
    }

    /// Runs a setup for its `ticks`.
    #[track_caller]
    pub fn new(registry: &Registry, setup: Setup) -> Self {
        let (length, watch) = (setup.ticks, Watch::default());
        let mut world = or_fail(World::new(registry, setup));
        let (start, mut ticks) = (world.clone(), Vec::new());
        for _ in 0..length {
            let tick = world.step(&watch);
            if let Some(failure) = tick.decisions.failures.first() {
                panic!("{}", failure.describe(&tick.frame));
            }
            ticks.push(tick);
        }
        Self { ticks, start, world }
    }

    /// What it started from.
    pub fn setup(&self) -> &Setup {
        self.world.setup()
    }

    /// Every tick, from 0.
    pub fn ticks(&self) -> &[Tick] {
        &self.ticks
    }

    /// The world after the last tick.
    pub fn end(&self) -> &Frame {
        self.world.frame()
    }

    /// The facts at the end.
    pub fn facts(&self) -> &Facts {
        &self.end().facts
    }

    /// An agent at the end.
    #[track_caller]
    pub fn agent(&self, name: &str) -> &Agent {
        or_fail(self.end().find(name))
    }

    /// How far apart the centres of two agents are at the end.
    #[track_caller]
    pub fn distance(&self, one: &str, other: &str) -> f32 {
        self.end().level.offset(self.agent(one).at(), self.agent(other).at()).length()
    }

    /// An agent and its final intent, on each tick that it exists.
    #[track_caller]
    pub fn history(&self, name: &str) -> Vec<(&Agent, &Intent)> {
        let history: Vec<_> = self.ticks.iter().filter_map(|tick| tick.named(name)).collect();
        if history.is_empty() {
            // A misspelt name must not pass as an agent that never did anything wrong.
            or_fail(self.end().find(name));
        }
        history
    }

    /// Where an agent was, on each tick that it exists.
    #[track_caller]
    pub fn path(&self, name: &str) -> Vec<Vec2> {
        self.history(name).into_iter().map(|(agent, _)| agent.at()).collect()
    }

    /// The number of the first tick on which `holds` is true.
    pub fn first_tick(&self, mut holds: impl FnMut(&Tick) -> bool) -> Option<u64> {
        self.ticks.iter().find(|tick| holds(tick)).map(|tick| tick.frame.tick)
    }

    /// Each event with this label, and its tick.
    pub fn events(&self, what: &str) -> Vec<(u64, &Event)> {
        let all = self.ticks.iter().flat_map(|tick| {
            tick.decisions.events.iter().map(move |event| (tick.frame.tick, event))
        });
        all.filter(|(_, event)| event.what == what).collect()
    }

    /// The modes that one layer of an agent, team or rule went through, in order.
    #[track_caller]
    pub fn modes(&self, name: &str, layer: &str) -> Vec<&'static str> {
        self.changes(name, layer, |note| note.mode)
    }

    /// The reasons that one layer of an agent, team or rule went through, in order.
    #[track_caller]
    pub fn reasons(&self, name: &str, layer: &str) -> Vec<&'static str> {
        self.changes(name, layer, |note| Some(note.why))
    }

    /// What the fault detectors find, in the order that each began.
    pub fn faults(&self) -> Vec<Finding> {
        let mut detectors = Detectors::new();
        self.ticks.iter().for_each(|tick| detectors.push(tick));
        detectors.finish()
    }

    /// Fails the test unless every `expect` of the scenario holds.
    #[track_caller]
    pub fn assert_expectations(&self) {
        let mut expectations = or_fail(Expectations::for_world(&self.start));
        let is_partly_traced = |tick: &Tick| tick.decisions.details.len() < tick.frame.agents.len();
        if expectations.needs_detail() && self.ticks.iter().any(is_partly_traced) {
            // An untraced agent would be skipped, and a `Never` about it would pass.
            let mut again = self.start.clone();
            or_fail(
                self.ticks.iter().try_for_each(|_| expectations.push(&again.step(&Watch::ALL))),
            );
        } else {
            or_fail(self.ticks.iter().try_for_each(|tick| expectations.push(tick)));
        }
        for verdict in or_fail(expectations.finish()) {
            assert!(verdict.passed(), "{verdict}");
            if verdict.warning.is_some() {
                eprintln!("{verdict}");
            }
        }
    }

    /// The changes of reason or mode, and the events.
    pub fn transcript(&self) -> Transcript<'_> {
        Transcript::of(&self.ticks)
    }

    #[track_caller]
    fn changes(
        &self,
        name: &str,
        layer: &str,
        label: fn(&Note) -> Option<Label>,
    ) -> Vec<&'static str> {
        let note_on = |tick: &Tick| {
            let mut notes = tick.layers(tick.source(name).ok()?).map(|(note, _)| *note);
            notes.find(|note| note.layer == layer)
        };
        let notes: Vec<Note> = self.ticks.iter().filter_map(note_on).collect();
        assert!(!notes.is_empty(), "nobody named `{name}` has a layer `{layer}`");
        let mut labels: Vec<_> = notes.iter().filter_map(label).map(Label::as_str).collect();
        labels.dedup();
        labels
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.transcript().fmt(f)
    }
}
