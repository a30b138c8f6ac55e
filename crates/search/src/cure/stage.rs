//! The search for one more edit: each knob is tried at ever more values, until one cures.

use super::clues::Clues;
use super::judge::{Failing, Judge, Outcome, Reference};
use super::knobs::{Knob, Scope, Setting};
use super::numbers::LONGEST_STEP;
use crate::budget::Meter;
use crate::trial::Trial;
use crate::{Fault, SearchError};
use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use tickscope_core::{Name, Watch};

/// So many of the agents at fault are traced for clues.
const MOST_TRACED: usize = 8;
/// A keyframe is so many seconds before the fault began, and a try from it goes on for so many after it was found.
const KEYFRAME_SECONDS: (f64, f64) = (5.0, 10.0);

/// The values of a knob that are tried together.
#[derive(Clone, Copy)]
pub(super) enum Values {
    /// Its hints, and its values that are no numbers.
    Hinted,
    Ratio(f64),
    Zero,
    /// So many of the fairly round numbers near its value.
    Nearest(usize),
}

/// The search ends after the first pass that finds a cure. A far value comes before a near one: if
/// it changes nothing, the near one need not be run.
pub(super) const PASSES: [&[Values]; 6] = [
    &[Values::Hinted, Values::Ratio(3.0), Values::Ratio(1.5)],
    &[Values::Ratio(10.0), Values::Ratio(5.0), Values::Ratio(2.0), Values::Ratio(1.2)],
    &[
        Values::Ratio(10_000.0),
        Values::Ratio(1000.0),
        Values::Ratio(100.0),
        Values::Ratio(30.0),
        Values::Zero,
    ],
    &[Values::Nearest(16)],
    &[Values::Nearest(32)],
    &[Values::Nearest(64)],
];

pub(super) struct Stage {
    /// The edits that it starts from.
    pub(super) base: Vec<Setting>,
    pub(super) knobs: Vec<Knob>,
    /// A moment shortly before a late fault, and the tick up to which a try runs from it.
    pub(super) keyframe: Option<(Trial, u64)>,
    reference: Reference,
    /// For each knob.
    tried: Vec<Vec<(Setting, Outcome)>>,
}

impl Stage {
    /// `faults` are those that the scenario has with the edits of `base`.
    pub(super) fn new(
        judge: &Judge<'_>,
        base: Vec<Setting>,
        faults: Vec<Fault>,
        only: &[String],
        meter: &mut Meter<'_>,
    ) -> Result<Self, SearchError> {
        let mut trial = judge.start(judge.setup.clone(), &base)?;
        let world = trial.world.clone();
        let mut clues = Clues::default();
        let mut patients =
            BTreeSet::<Name>::from_iter(faults.iter().filter_map(|it| it.agent.clone()));
        clues.kinds.extend(faults.iter().filter_map(|it| Some(it.body?.0)));
        clues.layers.extend(faults.iter().filter_map(|it| it.layer));
        for agent in &world.frame().agents {
            if faults.iter().any(|it| it.concerns(&agent.name) || it.concerns(&agent.kind)) {
                clues.kinds.insert(agent.kind);
                patients.extend((patients.len() < MOST_TRACED).then(|| agent.name.clone()));
            }
        }
        trial.watch.named = patients.iter().take(MOST_TRACED).cloned().collect();
        trial.watch.first = if patients.is_empty() { MOST_TRACED } else { 0 };

        let span = keyframe_span(&faults, judge).filter(|_| base.is_empty());
        let (mut hashes, mut keyframe) = (Vec::new(), None);
        meter.one(|cost| {
            trial.run(cost, |trial, tick| {
                clues.push(tick);
                hashes.push(tick.hash);
                if let Some(span) = span.as_ref().filter(|span| span.start == trial.now()) {
                    keyframe.insert((trial.clone(), span.end)).0.watch = Watch::NONE;
                }
                ControlFlow::Continue(())
            })
        })?;
        let (registry, has_stall) = (judge.runner.registry, faults.iter().any(Fault::is_stall));
        let scope =
            Scope { registry, world: &world, clues: &clues, patients: &patients, only, has_stall };
        let mut knobs = scope.knobs();
        knobs.retain(|knob| base.iter().all(|edit| edit.knob.path != knob.path));
        let reference = Reference { faults, hashes, reasons: clues.reasons.seen };
        Ok(Self { tried: vec![Vec::new(); knobs.len()], base, knobs, keyframe, reference })
    }

    /// Goes on from tick 0, where what was learnt from the keyframe may not hold.
    pub(super) fn drop_keyframe(&mut self) {
        if self.keyframe.take().is_some() {
            self.tried.iter_mut().for_each(|tried| tried.retain(|it| it.1 == Outcome::Cured));
        }
    }

    pub(super) fn try_out(
        &mut self,
        judge: &Judge<'_>,
        knobs: Range<usize>,
        values: Values,
        reserve: u64,
        meter: &mut Meter<'_>,
    ) {
        let jobs: Vec<_> = knobs
            .flat_map(|index| self.settings(index, values).into_iter().map(move |it| (index, it)))
            .collect();
        let Self { base, keyframe, reference, tried, .. } = self;
        meter.each(
            &jobs,
            reserve,
            |(_, setting), cost| {
                let screened =
                    keyframe.as_ref().and_then(|it| judge.screen(it, setting, reference, cost));
                let edits = [&base[..], std::slice::from_ref(setting)].concat();
                screened.unwrap_or_else(|| judge.run(&edits, Some(reference), cost))
            },
            |(index, setting), outcome| {
                tried[*index].push((setting.clone(), outcome));
                ControlFlow::Continue(())
            },
        );
    }

    /// The smallest change of this knob that cures, and the number nearest to it on the way there that does not.
    pub(super) fn hit(&self, knob: usize) -> Option<(Setting, Option<f64>)> {
        let tried = &self.tried[knob];
        let cures = tried.iter().filter(|it| it.1 == Outcome::Cured).map(|it| &it.0);
        let best = cures.min_by(|a, b| a.size().total_cmp(&b.size()))?;
        let failing = best.knob.scale.as_ref().zip(best.number).and_then(|(scale, good)| {
            let failed =
                tried.iter().filter(|it| it.1 != Outcome::Cured).filter_map(|it| it.0.number);
            let on_the_way = failed.filter(|&bad| scale.is_beyond(good, bad));
            on_the_way.min_by(|a, b| (a - good).abs().total_cmp(&(b - good).abs()))
        });
        Some((best.clone(), failing))
    }

    /// For each knob, the edit that went furthest towards a cure; the best first. Each says whether it leaves fewer faults.
    pub(super) fn leads(&self) -> Vec<(Setting, bool)> {
        let before = self.reference.faults.len();
        let rank = |(setting, outcome): &(Setting, Outcome)| match *outcome {
            Outcome::Fails(Failing { faults, new_reasons }) => {
                // A large change is more likely to be enough, and is trimmed once the cure is whole.
                let bold = (setting.size().min(2.5) * 10.0) as i32;
                Some((faults.min(before), new_reasons == 0, setting.knob.suspicion, -bold))
            }
            _ => None,
        };
        let best = self.tried.iter().filter_map(|all| {
            all.iter().filter_map(|it| Some((rank(it)?, &it.0))).min_by_key(|it| it.0)
        });
        let mut best: Vec<_> = best.collect();
        best.sort_by_key(|it| it.0);
        best.into_iter().map(|(rank, setting)| (setting.clone(), rank.0 < before)).collect()
    }

    /// Each knob that has been tried, and whether no value of it changed the run.
    pub(super) fn tried(&self) -> impl Iterator<Item = (&Knob, bool)> {
        let both = self.knobs.iter().zip(&self.tried).filter(|(_, tried)| !tried.is_empty());
        both.map(|(knob, tried)| (knob, tried.iter().all(|it| it.1 == Outcome::Unchanged)))
    }

    fn settings(&self, index: usize, values: Values) -> Vec<Setting> {
        let (knob, tried) = (&self.knobs[index], &self.tried[index]);
        let choices = knob.choices.iter().filter(|_| matches!(values, Values::Hinted));
        let choices = choices.filter(|(value, _)| tried.iter().all(|it| it.0.value != *value));
        let mut settings: Vec<_> = choices.map(|(value, _)| knob.with(value.clone())).collect();
        let Some(scale) = &knob.scale else { return settings };
        let numbers = match values {
            Values::Hinted => knob.hints.iter().filter_map(|&it| scale.allowed(it)).collect(),
            Values::Ratio(ratio) => scale.at_ratio(ratio),
            Values::Zero => Vec::from_iter(scale.allowed(0.0)),
            Values::Nearest(count) => {
                scale.all_within(LONGEST_STEP).into_iter().take(count).collect()
            }
        };
        for number in numbers {
            let settles_it = |(other, outcome): &(Setting, Outcome)| {
                other.number.is_some_and(|other| match outcome {
                    Outcome::Unchanged => scale.is_beyond(other, number),
                    Outcome::Cured => scale.is_beyond(number, other),
                    _ => other == number,
                })
            };
            if !tried.iter().any(settles_it) && settings.iter().all(|it| it.number != Some(number))
            {
                settings.push(knob.at(number));
            }
        }
        settings
    }
}

/// Where a try from a keyframe would start and end, if that is less than half of the way from tick 0.
fn keyframe_span(faults: &[Fault], judge: &Judge<'_>) -> Option<Range<u64>> {
    let [before, after] =
        <[f64; 2]>::from(KEYFRAME_SECONDS).map(|it| (it * judge.setup.tick_rate) as u64);
    let first = faults
        .iter()
        .min_by_key(|fault| fault.from)
        .filter(|_| !faults.iter().any(Fault::is_unmet))?;
    let span = first.from.checked_sub(before)?..(first.found + after).min(judge.setup.ticks);
    (2 * span.start > span.end).then_some(span)
}
