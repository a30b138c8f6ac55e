//! Property testing for a level and its AI: other starts, goals and input.

mod coverage;
mod groups;
mod map;
mod variation;

pub use coverage::Unused;
pub use groups::FaultGroup;

use crate::budget::{Cost, Meter};
use crate::layers::{is_scripted, jobs, walks_by_script};
use crate::trial::{Runner, Trial};
use crate::{Budget, Cause, Fault, SearchError, Shard};
use coverage::{Coverage, Visit};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use tickscope_analysis::FaultKind;
use tickscope_core::{
    Command, Expectation, Gizmo, Job, Label, Motion, Owner, Registry, Setup, World,
};
use variation::Varier;

/// Runs are made in rounds, each of which learns from those before. A round has a quarter as many
/// runs as have been made, within these bounds.
const ROUND: (u64, u64) = (16, 256);
/// So many of the runs that saw something new are kept to be varied further.
const MOST_PARENTS: usize = 128;
/// So many groups are shrunk. They share as many runs as were explored, but each gets from so few to so many.
const MOST_SHRUNK: usize = 32;
const RUNS_TO_SHRINK: (u64, u64) = (30, 200);

/// Runs a scenario from other starts, with other goals, seeds and input, and shrinks what goes wrong.
///
/// Its first run is the scenario as it is. `Eventually` is not judged, as it is about one start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explore {
    /// How many runs to make; by default 1,000. Shrinking takes up to as many again, or 30 for each group if that is more.
    pub budget: Budget,
    /// Which of the runs to make. A shard learns only from its own.
    pub shard: Shard,
    /// Leave out the scenario's `Never`s too, if they hold only for its own starts.
    pub detectors_only: bool,
    setup: Setup,
}

/// The answer of an [`Explore`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exploration {
    /// How many runs were made.
    pub runs: u64,
    /// The faults by cause and place, the commonest first.
    pub found: Vec<FaultGroup>,
    /// The modes and options that never ran.
    pub unused: Vec<Unused>,
    /// Where agents went and where the faults were, for a scene to draw.
    pub map: Vec<Gizmo>,
    effort: String,
}

/// What one run gives.
struct Explored {
    setup: Setup,
    faults: Vec<Fault>,
    visit: Visit,
}

impl Explore {
    /// Explores this scenario. Its seed keys the variations.
    pub fn new(setup: Setup) -> Self {
        Self { budget: Budget::default(), shard: Shard::default(), detectors_only: false, setup }
    }

    /// How many runs this shard makes.
    pub fn count(&self) -> u64 {
        self.shard.share_of(self.budget.runs)
    }

    /// Makes the runs, and shrinks one of each group.
    pub fn run(&self, registry: &Registry) -> Result<Exploration, SearchError> {
        self.budget.check()?;
        let (runner, mut setup) =
            (Runner { registry, progress: &self.budget.progress }, self.setup.clone());
        setup.expect.retain(|it| matches!(it, Expectation::Never(_)) && !self.detectors_only);
        let mut meter = Meter::new(&self.budget, setup.ticks);
        let uncharged = meter.unspent();
        // A misspelt query would pass on every start.
        if !setup.expect.is_empty() {
            runner.faults(setup.clone(), None, &mut { uncharged })?;
        }
        let world = World::new(registry, setup)?;
        let (varier, mut coverage) = (Varier::new(&world), Coverage::new(&world));
        let (mut parents, mut found, mut runs) = (Vec::new(), Vec::new(), 0);

        while runs < self.count() && !self.budget.progress.is_stopped() {
            let end = self.count().min(runs + (runs / 4).clamp(ROUND.0, ROUND.1));
            let (numbers, mut round) =
                (Vec::from_iter((runs..end).map(|nth| self.shard.place_of(nth))), Vec::new());
            let work = |&number: &u64, cost: &mut Cost| {
                // Each counts as one run, however short it is.
                cost.add(u64::MAX);
                let setup = varier.vary(number, &parents, &coverage);
                explore_one(runner, setup, number > 0, &coverage, &mut { uncharged })
            };
            meter.each(&numbers, 0, work, |&number, explored| {
                round.push((number, explored));
                ControlFlow::Continue(())
            });
            runs += round.len() as u64;
            // A variation that does not load, as when a command puts a wall on a start, counts as a run.
            for (number, Explored { setup, faults, visit }) in
                round.into_iter().filter_map(|it| Some((it.0, it.1.ok()?)))
            {
                groups::add(&mut found, number, &setup, faults);
                if coverage.add(visit) {
                    parents.push(setup);
                    parents.drain(..parents.len().saturating_sub(MOST_PARENTS));
                }
            }
        }

        found.sort_by_key(|group: &FaultGroup| std::cmp::Reverse(group.runs));
        let share = runs / (found.len() as u64).max(1);
        let to_shrink =
            Budget { runs: share.clamp(RUNS_TO_SHRINK.0, RUNS_TO_SHRINK.1), ..self.budget.clone() };
        found.iter_mut().take(MOST_SHRUNK).for_each(|group| group.shrink(runner, &to_shrink));
        let effort = format!("Made {runs} runs, varying {}.", varier.what_varies());
        Ok(Exploration {
            runs,
            unused: coverage.unused(&world, registry),
            map: map::draw(&coverage, &found),
            found,
            effort,
        })
    }
}

impl Exploration {
    /// What was tried, in a sentence.
    pub fn effort(&self) -> &str {
        &self.effort
    }
}

fn explore_one(
    runner: Runner<'_>,
    setup: Setup,
    is_varied: bool,
    coverage: &Coverage,
    cost: &mut Cost,
) -> Result<Explored, SearchError> {
    let (mut trial, mut visit) = (runner.start(setup.clone())?, coverage.new_visit());
    let start = trial.clone();
    trial.run(cost, |_, tick| {
        visit.push(tick);
        ControlFlow::Continue(())
    })?;
    let mut faults = trial.into_faults();
    if is_varied {
        faults.retain(|fault| !is_our_doing(fault, &start, cost));
    }
    Ok(Explored { setup, faults, visit })
}

/// Whether the variation itself is the fault: a start that breaks a `Never`, or a script or random
/// keys that walk into something.
fn is_our_doing(fault: &Fault, start: &Trial, cost: &mut Cost) -> bool {
    let (world, kind) = (&start.world, fault.body.map(|it| it.0));
    match (&fault.cause, kind) {
        (Cause::Expectation(_), _) => fault.found == 0,
        (Cause::Detector(FaultKind::InWall | FaultKind::NotFinite), _) => false,
        (Cause::Detector(_), Some(kind)) if is_scripted(world, kind) => true,
        (Cause::Detector(_), Some(kind)) => {
            let has_input =
                world.setup().commands.iter().any(|due| matches!(due.command, Command::Input(_)));
            let has_keys = has_input && jobs(world, kind).any(|job| job == Some(Job::Player));
            (has_keys || walks_by_script(world, kind))
                && is_steered(fault, kind, start.clone(), cost)
        }
        _ => false,
    }
}

/// Whether a person, or a script with no mover, set the agent's motion during the fault. Only a traced run shows that.
fn is_steered(fault: &Fault, kind: Label, mut trial: Trial, cost: &mut Cost) -> bool {
    let by_script = walks_by_script(&trial.world, kind);
    let layers = trial.world.brain().layers(Owner::Kind(kind)).filter(|it| !it.1.is_chooser());
    let steers = |job| job == Some(Job::Player) || (by_script && job == Some(Job::Script));
    let layers = BTreeMap::from_iter(layers.map(|(name, it)| (name, steers(it.job))));
    let (Some(name), mut is_steered) = (&fault.agent, false) else { return false };
    trial.watch.named.insert(name.clone());
    let _ = trial.run_to(fault.found + 1, cost, |_, tick| {
        let (source, mut motion) =
            (tick.source(name).ok().filter(|_| tick.frame.tick >= fault.from), Motion::Hold);
        for (note, detail) in source.into_iter().flat_map(|it| tick.layers(it)) {
            if let Some((&steers, detail)) = layers.get(&note.layer).zip(detail) {
                is_steered |=
                    std::mem::replace(&mut motion, detail.intent.motion) != motion && steers;
            }
        }
        ControlFlow::Continue(())
    });
    is_steered
}
