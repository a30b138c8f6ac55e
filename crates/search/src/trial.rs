//! One run, judged by the detectors and the expectations as it goes.

use crate::budget::Cost;
use crate::fault::mentions;
use crate::{Cause, Fault, Progress, SearchError};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use tickscope_analysis::{Detectors, Expectations};
use tickscope_core::{Expectation, Frame, Name, Registry, Setup, Tick, Watch, World, unknown_name};

/// What every run of one search needs.
#[derive(Clone, Copy)]
pub(crate) struct Runner<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) progress: &'a Progress,
}

/// A clone goes on from the same tick, with the same judges.
#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) world: World,
    pub(crate) watch: Watch,
    /// In the order found.
    pub(crate) faults: Vec<Fault>,
    expectations: Expectations,
    detectors: Detectors,
    findings_seen: usize,
    /// Whether each expectation has been seen to hold.
    is_matched: Vec<bool>,
    progress: Progress,
}

impl Runner<'_> {
    pub(crate) fn start(self, setup: Setup) -> Result<Trial, SearchError> {
        let world = World::new(self.registry, setup)?;
        Ok(Trial {
            expectations: Expectations::for_world(&world)?,
            is_matched: vec![false; world.setup().expect.len()],
            watch: Watch::NONE,
            faults: Vec::new(),
            detectors: Detectors::new(),
            findings_seen: 0,
            progress: self.progress.clone(),
            world,
        })
    }

    /// Every fault of a whole run. It refuses the name of an agent that is never in that.
    pub(crate) fn faults(
        self,
        setup: Setup,
        agent: Option<&Name>,
        cost: &mut Cost,
    ) -> Result<Vec<Fault>, SearchError> {
        self.study(setup, agent, cost, |_, _| {})
    }

    /// The same, showing `each` every tick.
    pub(crate) fn study(
        self,
        setup: Setup,
        agent: Option<&Name>,
        cost: &mut Cost,
        mut each: impl FnMut(&Trial, &Tick),
    ) -> Result<Vec<Fault>, SearchError> {
        let (mut trial, mut names) = (self.start(setup)?, BTreeSet::new());
        trial.run(cost, |trial, tick| {
            each(trial, tick);
            if agent.is_some_and(|name| !names.contains(name)) {
                names.extend(tick.frame.agents.iter().map(|it| it.name.clone()));
            }
            ControlFlow::Continue(())
        })?;
        match agent.filter(|name| !names.contains(*name)) {
            Some(name) => Err(unknown_name("agent", name, &names).into()),
            None => trial.finish(),
        }
    }
}

impl Trial {
    pub(crate) fn now(&self) -> u64 {
        self.world.frame().tick
    }

    /// Runs to the scenario's end, or until `each` breaks or a layer does.
    pub(crate) fn run(
        &mut self,
        cost: &mut Cost,
        each: impl FnMut(&Self, &Tick) -> ControlFlow<()>,
    ) -> Result<(), SearchError> {
        self.run_to(self.world.setup().ticks, cost, each)
    }

    /// Past the scenario's end, only the detectors judge.
    pub(crate) fn run_to(
        &mut self,
        end: u64,
        cost: &mut Cost,
        mut each: impl FnMut(&Self, &Tick) -> ControlFlow<()>,
    ) -> Result<(), SearchError> {
        let began = self.now();
        let mut run = || {
            while self.now() < end && !self.is_broken() {
                let tick = self.step()?;
                if each(self, &tick).is_break() {
                    break;
                }
            }
            Ok(())
        };
        let result = run();
        cost.add(self.now() - began);
        result
    }

    /// Whether this expectation's query held on tick 0.
    pub(crate) fn held_at_once(&self, expectation: &Expectation) -> bool {
        let expect = &self.world.setup().expect;
        self.expectations.matched().any(|(index, it)| it.1 == 0 && expect[index] == *expectation)
    }

    /// Whether the run so far has left some expectation untested. It fails if a query names what the run never had.
    pub(crate) fn is_untested(&self) -> Result<bool, SearchError> {
        Ok(self.expectations.clone().finish()?.iter().any(|it| it.untested.is_some()))
    }

    /// Every fault, with what only the end shows if the run got there.
    pub(crate) fn finish(mut self) -> Result<Vec<Fault>, SearchError> {
        if self.now() >= self.world.setup().ticks && !self.is_broken() {
            let frame = self.world.frame();
            for verdict in self.expectations.clone().finish()?.iter().filter(|it| !it.passed()) {
                let cause = Cause::Expectation(verdict.expectation.clone());
                if self.faults.iter().all(|known| known.cause != cause) {
                    let last = frame.tick.saturating_sub(1);
                    self.faults
                        .push(placed(Fault::new(cause, None, last, verdict.to_string()), frame));
                }
            }
        }
        Ok(self.into_faults())
    }

    /// The faults that were seen to happen.
    pub(crate) fn into_faults(mut self) -> Vec<Fault> {
        let detected = self.faults.iter_mut().filter(|fault| fault.is_detected());
        detected.zip(self.detectors.findings()).for_each(|(it, whole)| it.text = whole.to_string());
        self.faults
    }

    fn is_broken(&self) -> bool {
        self.faults.last().is_some_and(|fault| fault.cause == Cause::BrokenLayer)
    }

    fn step(&mut self) -> Result<Tick, SearchError> {
        if self.progress.is_stopped() {
            return Err(SearchError::Stopped);
        }
        let everyone = Watch::ALL;
        let tick =
            self.world.step(if self.expectations.needs_detail() { &everyone } else { &self.watch });
        self.detect(&tick);
        if tick.frame.tick < self.world.setup().ticks {
            self.expect(&tick)?;
        }
        if let Some(failure) = tick.decisions.failures.first() {
            let (name, text) = (failure.source.name(&tick.frame), failure.describe(&tick.frame));
            let fault = Fault::new(Cause::BrokenLayer, Some(name.into()), tick.frame.tick, text);
            self.faults.push(placed(Fault { layer: Some(failure.layer), ..fault }, &tick.frame));
        }
        Ok(tick)
    }

    fn detect(&mut self, tick: &Tick) {
        self.detectors.push(tick);
        for finding in &self.detectors.findings()[self.findings_seen..] {
            let (cause, agent) = (Cause::Detector(finding.kind), Some(finding.agent.clone()));
            let fault = Fault::new(cause, agent, tick.frame.tick, finding.to_string());
            let fault = Fault { from: finding.from, layer: finding.layer, ..fault };
            self.faults.push(placed(fault, &tick.frame));
        }
        self.findings_seen = self.detectors.findings().len();
    }

    fn expect(&mut self, tick: &Tick) -> Result<(), SearchError> {
        self.expectations.push(tick)?;
        for (index, (agent, now)) in self.expectations.matched() {
            let expectation = &self.world.setup().expect[index];
            let is_new = !std::mem::replace(&mut self.is_matched[index], true);
            if is_new && let Expectation::Never(query) = expectation {
                let whom = agent.as_ref().map(|name| format!(" for {name}")).unwrap_or_default();
                let text = format!("Never(\"{query}\") failed: it holds{whom} at tick {now}");
                let fault =
                    Fault::new(Cause::Expectation(expectation.clone()), agent.clone(), *now, text);
                self.faults.push(placed(fault, &tick.frame));
            }
        }
        Ok(())
    }
}

fn placed(fault: Fault, frame: &Frame) -> Fault {
    let named =
        || frame.agents.iter().find(|it| mentions(fault.query().unwrap_or_default(), &it.name));
    let agent = fault.agent.as_ref().and_then(|name| frame.named(name)).or_else(named);
    fault.placed(agent)
}
