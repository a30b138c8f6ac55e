//! Running a scenario with some edits, and saying whether they cure it.

use super::knobs::Setting;
use super::purpose::{Conduct, Purpose};
use crate::budget::{Cost, Meter};
use crate::reasons::{Reason, Reasons};
use crate::trial::{Runner, Trial};
use crate::{Cause, Fault, SearchError};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use tickscope_core::{Command, Name, Setup, Tick};

/// The errands are taken from so many of the ticks on which faults are found.
const MOST_MOMENTS: usize = 256;

/// How a run with some edits went.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Outcome {
    Cured,
    /// It is the run without them, bit for bit.
    Unchanged,
    /// The edits do not load, or somebody no longer tries.
    Useless,
    Fails(Failing),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Failing {
    /// Counting stops once there are as many as without the edits.
    pub(super) faults: usize,
    /// The reasons that layers gave for the first time. An edit that takes an agent a step on has some.
    pub(super) new_reasons: usize,
}

/// A failing run that others are compared with.
pub(super) struct Reference {
    /// One for each cause and agent.
    pub(super) faults: Vec<Fault>,
    pub(super) hashes: Vec<u64>,
    pub(super) reasons: BTreeSet<Reason>,
}

pub(super) struct Judge<'a> {
    pub(super) runner: Runner<'a>,
    pub(super) setup: &'a Setup,
    /// The faults to cure.
    pub(super) faults: Vec<Fault>,
    /// Those of other agents than the one that was asked about.
    tolerated: Vec<Fault>,
    purpose: Purpose,
}

impl<'a> Judge<'a> {
    /// Runs the scenario as it is, to learn what is wrong and what it is for.
    pub(super) fn new(
        runner: Runner<'a>,
        setup: &'a Setup,
        agent: Option<&Name>,
        meter: &mut Meter<'_>,
    ) -> Result<Self, SearchError> {
        let (mut moments, mut seen) = (Vec::new(), 0);
        let keep_moment = |trial: &Trial, tick: &Tick| {
            let (old, new) =
                trial.faults.split_at(std::mem::replace(&mut seen, trial.faults.len()));
            if moments.len() < MOST_MOMENTS
                && new.iter().any(|new| !old.iter().any(|it| it.is_like(new)))
            {
                moments.push(tick.clone());
            }
        };
        let all =
            distinct(meter.one(|cost| runner.study(setup.clone(), agent, cost, keep_moment))?);
        let (faults, tolerated): (Vec<_>, _) =
            all.into_iter().partition(|it| agent.is_none_or(|name| it.concerns(name)));

        let mut purpose = Purpose::default();
        for tick in &moments {
            let found = faults.iter().filter(|it| it.found == tick.frame.tick && !it.is_unmet());
            found.for_each(|fault| purpose.add(fault, &faults, tick));
        }
        if !faults.is_empty() {
            let learn = |_: &Trial, tick: &_| {
                purpose.learn(tick);
                ControlFlow::Continue(())
            };
            meter.one(|cost| runner.start(setup.clone())?.run(cost, learn))?;
            purpose.settle(!setup.expect.is_empty());
        }
        Ok(Self { runner, setup, faults, tolerated, purpose })
    }

    /// Starts it with the edits made as `--set` makes them.
    pub(super) fn start(&self, mut setup: Setup, edits: &[Setting]) -> Result<Trial, SearchError> {
        for Setting { knob, value, .. } in edits {
            setup.set(&knob.path.to_string(), value.clone())?;
        }
        self.runner.start(setup)
    }

    /// The faults that count, one for each cause and agent.
    pub(super) fn counted(&self, faults: &[Fault]) -> Vec<Fault> {
        distinct(faults.iter().filter(|it| self.counts(it)).cloned())
    }

    pub(super) fn cures(&self, edits: &[Setting], cost: &mut Cost) -> bool {
        self.run(edits, None, cost) == Outcome::Cured
    }

    /// From tick 0.
    pub(super) fn run(
        &self,
        edits: &[Setting],
        reference: Option<&Reference>,
        cost: &mut Cost,
    ) -> Outcome {
        let Ok(mut trial) = self.start(self.setup.clone(), edits) else {
            cost.add(0);
            return Outcome::Useless;
        };
        let (mut reasons, mut is_same) = (Reasons::default(), reference.is_some());
        let most = reference.map_or(1, |it| it.faults.len());
        let conduct = self.follow(&mut trial, most, cost, |tick| {
            if let Some(reference) = reference {
                reasons.push(tick);
                is_same &= reference
                    .hashes
                    .get(tick.frame.tick as usize)
                    .is_none_or(|&it| it == tick.hash);
            }
        });
        let is_whole = trial.now() >= self.setup.ticks;
        // An edit can make a query true of the start, as by setting the prop that it reads.
        let is_given = self.faults.iter().any(|it| matches!(&it.cause, Cause::Expectation(own) if it.is_unmet() && trial.held_at_once(own)));
        let Some((conduct, faults)) = conduct.zip(trial.finish().ok()).filter(|_| !is_given) else {
            return Outcome::Useless;
        };
        let faults = self.counted(&faults).len();
        match faults {
            0 if self.purpose.is_kept(&conduct) => Outcome::Cured,
            0 => Outcome::Useless,
            _ if is_same => Outcome::Unchanged,
            _ if is_whole && !self.purpose.everybody_tries(&conduct) => Outcome::Useless,
            _ => {
                let is_new = |it: &&Reason| reference.is_some_and(|old| !old.reasons.contains(it));
                Outcome::Fails(Failing {
                    faults,
                    new_reasons: reasons.seen.iter().filter(is_new).count(),
                })
            }
        }
    }

    /// Whether the edits also hold in this variation of the scenario.
    pub(super) fn holds_in(&self, setup: Setup, edits: &[Setting], cost: &mut Cost) -> bool {
        let Ok(mut trial) = self.start(setup, edits) else { return false };
        let conduct = self.follow(&mut trial, 1, cost, |_| {});
        conduct.is_some_and(|it| self.purpose.is_kept_nearby(&it))
            && trial.finish().is_ok_and(|faults| self.counted(&faults).is_empty())
    }

    /// Makes one edit on a keyframe. Gives the outcome, unless no fault shows before `end`.
    pub(super) fn screen(
        &self,
        (keyframe, end): &(Trial, u64),
        Setting { knob, value, .. }: &Setting,
        reference: &Reference,
        cost: &mut Cost,
    ) -> Option<Outcome> {
        let (mut trial, mut is_same) = (keyframe.clone(), true);
        let edited =
            trial.world.apply(Command::Set { path: knob.path.clone(), value: value.clone() });
        let has_fault = |trial: &Trial| trial.faults.iter().any(|it| self.counts(it));
        let ran = trial.run_to(if edited.is_ok() { *end } else { 0 }, cost, |trial, tick| {
            is_same &= reference.hashes.get(tick.frame.tick as usize) == Some(&tick.hash);
            if has_fault(trial) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match edited.is_ok() && ran.is_ok() {
            true if !has_fault(&trial) => None,
            true if is_same => Some(Outcome::Unchanged),
            _ => Some(Outcome::Useless),
        }
    }

    /// Runs until there are `most` faults, or else to the end.
    fn follow(
        &self,
        trial: &mut Trial,
        most: usize,
        cost: &mut Cost,
        mut each: impl FnMut(&Tick),
    ) -> Option<Conduct> {
        let (mut conduct, mut seen, mut counted) = (Conduct::default(), 0, 0);
        let ran =
            trial.run_to(self.setup.ticks.max(self.purpose.deadline()), cost, |trial, tick| {
                each(tick);
                self.purpose.follow(&mut conduct, tick);
                if std::mem::replace(&mut seen, trial.faults.len()) < seen {
                    counted = self.counted(&trial.faults).len();
                }
                let is_over = trial.now() >= self.setup.ticks
                    && (counted > 0 || self.purpose.has_errands_done(&conduct));
                if is_over || counted >= most {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        ran.ok().map(|()| conduct)
    }

    fn counts(&self, fault: &Fault) -> bool {
        !self.tolerated.iter().any(|other| other.is_like(fault))
    }
}

fn distinct(faults: impl IntoIterator<Item = Fault>) -> Vec<Fault> {
    let mut kept = Vec::<Fault>::new();
    for fault in faults {
        if !kept.iter().any(|other| other.is_like(&fault)) {
            kept.push(fault);
        }
    }
    kept
}
