//! The search for the smallest edits after which a scenario has no fault.

mod clues;
mod errand;
mod judge;
mod knobs;
mod numbers;
mod purpose;
mod refine;
mod report;
mod stage;
mod swaps;

pub use report::{Cure, Cures, Edit, Nearby};

use crate::budget::Meter;
use crate::places::nudged;
use crate::trial::Runner;
use crate::{Budget, SearchError};
use judge::Judge;
use knobs::{Setting, Suspicion, covers};
use refine::{Hit, refine};
use stage::{PASSES, Stage};
use std::ops::{ControlFlow, Range};
use tickscope_core::edit::Path;
use tickscope_core::{Error, Name, Registry, Setup, World, unknown_name};

/// It stops looking once it has so many cures, and it gives at most twice as many.
const ENOUGH: usize = 4;
/// So many of them may set the same paths, as swaps of one layer do.
const MOST_ALIKE: usize = 2;
const MOST_EDITS: usize = 3;
const NEARBY_RUNS: u32 = 8;
/// So many knobs are tried before the cures among them are refined and handed over.
const KNOBS_AT_ONCE: usize = 32;
/// About the most runs that refining and checking one cure takes.
const RUNS_A_CURE: u64 = 25;
/// A change to an agent that is not at fault counts as so much larger.
const BYSTANDER_SIZE: f32 = 0.7;
/// A cure that is larger than this is not just a value of the agent at fault, a little changed.
const ROUNDABOUT: f32 = 0.69;

/// Searches for the smallest edits after which the expectations hold and the detectors find nothing.
///
/// It changes parameters, bodies, props and stacks. It never changes the expectations, the level, the
/// starts or the length of the run, and an agent that no longer tries is not cured.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CureSearch {
    /// By default 1,000 runs. It takes three to study the scenario, whatever the budget.
    pub budget: Budget,
    /// If there are any, it changes only paths that start with one of these. A `*` is any one part.
    pub only: Vec<String>,
    /// Cure only this agent's faults. The others may keep theirs, but get no new ones.
    pub agent: Option<Name>,
    setup: Setup,
}

struct Search<'a> {
    judge: Judge<'a>,
    meter: Meter<'a>,
    only: &'a [String],
    /// The variations that a cure is also tried on.
    nearby: Vec<Setup>,
    /// The best first, each with its size.
    found: Vec<(Cure, f32)>,
    tell: &'a mut dyn FnMut(&[Cure]),
}

impl CureSearch {
    /// A search of this scenario, with no limit on the paths.
    pub fn new(setup: Setup) -> Self {
        Self { budget: Budget::default(), only: Vec::new(), agent: None, setup }
    }

    /// Searches. Whenever it has more cures, it shows `so_far` all of them, the best first.
    pub fn run(
        &self,
        registry: &Registry,
        mut so_far: impl FnMut(&[Cure]),
    ) -> Result<Cures, SearchError> {
        self.budget.check()?;
        let runner = Runner { registry, progress: &self.budget.progress };
        let mut meter = Meter::new(&self.budget, self.setup.ticks);
        let judge = Judge::new(runner, &self.setup, self.agent.as_ref(), &mut meter)?;
        let faults = judge.faults.clone();
        if faults.is_empty() {
            return Ok(Cures {
                runs: meter.spent.runs(),
                tries: meter.spent.tries,
                ..Cures::default()
            });
        }
        let mut first = Stage::new(&judge, Vec::new(), faults.clone(), &self.only, &mut meter)?;
        self.check_only(&judge, &first, &mut meter)?;
        let world = World::new(registry, self.setup.clone())?;
        let nearby = (1..=NEARBY_RUNS).map(|number| nudged(&world, number.into())).collect();
        let mut search =
            Search { judge, meter, only: &self.only, nearby, found: Vec::new(), tell: &mut so_far };
        search.go(&mut first, self.budget.runs);

        let unedited = if search.found.is_empty() { Nearby::default() } else { search.nearby(&[]) };
        let mut tried = Vec::<(Path, bool)>::new();
        for (knob, is_idle) in first.tried() {
            match tried.iter_mut().find(|it| it.0 == knob.path) {
                Some((_, has_effect)) => *has_effect |= !is_idle,
                None => tried.push((knob.path.clone(), !is_idle)),
            }
        }
        let mut untried = Vec::from_iter(first.knobs.iter().map(|knob| knob.path.clone()));
        untried.retain(|path| tried.iter().all(|it| it.0 != *path));
        untried.dedup();
        let (cures, spent) = (search.cures(), search.meter.spent);
        Ok(Cures {
            faults,
            cures,
            unedited,
            tried,
            untried,
            runs: spent.runs(),
            tries: spent.tries,
        })
    }

    /// Refuses a path that leads to nothing, and gives the nearest that does.
    fn check_only(
        &self,
        judge: &Judge<'_>,
        stage: &Stage,
        meter: &mut Meter<'_>,
    ) -> Result<(), SearchError> {
        let is_used =
            |start: &&String| stage.knobs.iter().any(|it| covers(start, &it.path.to_string()));
        let Some(unused) = self.only.iter().find(|start| !is_used(start)) else { return Ok(()) };
        let (all, depth) = (["*".to_owned()], unused.trim_end_matches('/').split('/').count());
        let all = Stage::new(judge, Vec::new(), judge.faults.clone(), &all, meter)?.knobs;
        let start = |path: String| Vec::from_iter(path.split('/').take(depth)).join("/");
        let known =
            std::collections::BTreeSet::from_iter(all.iter().map(|it| start(it.path.to_string())));
        let error: Error = unknown_name("path that a cure can change", unused, known);
        Err(error.into())
    }
}

impl Search<'_> {
    /// One edit comes before two, but it leaves them a part of the budget.
    fn go(&mut self, first: &mut Stage, runs: u64) {
        let for_refining = (runs / 5).min(2 * RUNS_A_CURE);
        if first.keyframe.is_some() {
            self.climb(first, 0..2, runs / 2);
            if self.found.is_empty() {
                first.drop_keyframe();
            }
        }
        self.climb(first, 0..1, for_refining);
        self.climb(first, 1..PASSES.len(), runs / 3);
        self.go_deeper(first, for_refining);
        self.climb(first, 0..PASSES.len(), for_refining);
    }

    /// Tries each promising edit of this stage with one more.
    fn go_deeper(&mut self, stage: &Stage, reserve: u64) {
        const MOST_LEADS: usize = 8;
        let leads = stage
            .leads()
            .into_iter()
            .filter(|(_, leaves_fewer)| *leaves_fewer || stage.base.is_empty());
        for (lead, leaves_fewer) in leads.take(MOST_LEADS) {
            if !self.found.is_empty() || self.meter.runs_left() <= reserve + 2 {
                return;
            }
            let (judge, base) = (&self.judge, [&stage.base[..], &[lead]].concat());
            let faults = self.meter.one(|cost| {
                let mut trial = judge.start(judge.setup.clone(), &base)?;
                trial.run(cost, |_, _| ControlFlow::Continue(()))?;
                trial.finish()
            });
            let next = faults.and_then(|all| {
                Stage::new(judge, base, judge.counted(&all), self.only, &mut self.meter)
            });
            let Ok(mut next) = next else { continue };
            self.climb(&mut next, if leaves_fewer { 0..3 } else { 0..2 }, reserve);
            if leaves_fewer && next.base.len() + 1 < MOST_EDITS {
                self.go_deeper(&next, reserve);
            }
        }
    }

    /// Makes these passes until one finds a cure, or only `reserve` runs are left.
    fn climb(&mut self, stage: &mut Stage, passes: Range<usize>, reserve: u64) {
        for (number, pass) in passes.clone().zip(&PASSES[passes]) {
            // A swap or another agent's change often works round the value at fault, which the second pass may find.
            let is_roundabout = self.found.iter().all(|(_, size)| *size > ROUNDABOUT);
            if !self.found.is_empty() && (number != 1 || !is_roundabout) {
                return;
            }
            for start in (0..stage.knobs.len()).step_by(KNOBS_AT_ONCE) {
                if self.found.len() >= ENOUGH || self.meter.runs_left() <= reserve {
                    return;
                }
                let knobs = start..stage.knobs.len().min(start + KNOBS_AT_ONCE);
                for &values in *pass {
                    stage.try_out(&self.judge, knobs.clone(), values, reserve, &mut self.meter);
                }
                let hits = knobs.filter_map(|index| stage.hit(index));
                self.offer(
                    hits.map(|(last, failing)| Hit {
                        edits: [&stage.base[..], &[last]].concat(),
                        failing,
                    })
                    .collect(),
                );
            }
        }
    }

    fn offer(&mut self, mut hits: Vec<Hit>) {
        hits.sort_by(|a, b| size(&a.edits).total_cmp(&size(&b.edits)));
        hits.truncate(2 * ENOUGH - self.found.len());
        let share = self.meter.runs_left() / (hits.len() as u64).max(1);
        let (judge, mut refined) = (&self.judge, Vec::new());
        let for_each = share.saturating_sub(NEARBY_RUNS.into()).max(share / 2);
        self.meter.each(
            &hits,
            0,
            |hit, cost| refine(judge, hit, for_each, cost),
            |_, edits| {
                refined.push(edits);
                ControlFlow::Continue(())
            },
        );
        // With the budget spent or the search stopped, the rest are offered as they were found.
        refined.extend(hits.into_iter().skip(refined.len()).map(|hit| hit.edits));
        for edits in refined {
            let cure =
                Cure { nearby: self.nearby(&edits), edits: edits.iter().map(Edit::new).collect() };
            if self.found.iter().any(|(other, _)| other.edits == cure.edits) {
                continue;
            }
            self.found.push((cure, size(&edits)));
            // One that holds only here is luck, however small it is.
            let rank = |it: &Cure| (it.edits.len(), 2 * it.nearby.passed < it.nearby.runs);
            self.found.sort_by(|(a, a_size), (b, b_size)| {
                rank(a)
                    .cmp(&rank(b))
                    .then(a_size.total_cmp(b_size))
                    .then(b.nearby.passed.cmp(&a.nearby.passed))
            });
            let mut kept = Vec::<Vec<Path>>::new();
            self.found.retain(|(cure, _)| {
                let paths = Vec::from_iter(cure.edits.iter().map(|edit| edit.path.clone()));
                let alike = kept.iter().filter(|other| **other == paths).count();
                kept.push(paths);
                alike < MOST_ALIKE
            });
            let cures = self.cures();
            (self.tell)(&cures);
        }
    }

    fn nearby(&mut self, edits: &[Setting]) -> Nearby {
        let (judge, mut nearby) = (&self.judge, Nearby::default());
        self.meter.each(
            &self.nearby,
            0,
            |setup, cost| judge.holds_in(setup.clone(), edits, cost),
            |_, holds| {
                (nearby.passed, nearby.runs) = (nearby.passed + u32::from(holds), nearby.runs + 1);
                ControlFlow::Continue(())
            },
        );
        nearby
    }

    fn cures(&self) -> Vec<Cure> {
        self.found.iter().map(|(cure, _)| cure.clone()).collect()
    }
}

fn size(edits: &[Setting]) -> f32 {
    let extra =
        |it: &Setting| if it.knob.suspicion == Suspicion::Bystander { BYSTANDER_SIZE } else { 0.0 };
    edits.iter().map(|it| it.size() + extra(it)).sum()
}
