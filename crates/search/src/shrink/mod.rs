//! Taking away all that a fault does not need.

mod agents;
mod parts;
mod time;
mod walls;
mod witness;

use crate::budget::Meter;
use crate::layers::all_specs;
use crate::trial::Runner;
use crate::{Budget, Cause, Fault, SearchError};
use std::fmt;
use std::ops::ControlFlow;
use tickscope_core::outline::{Outline, Stacks};
use tickscope_core::{Name, Registry, Setup};
use witness::{Likeness, Witness};

/// Finds the smallest scenario that it can with the same fault.
///
/// It keeps a detector's finding, by kind and agent, if there is one, or else a broken layer, or else
/// the failed expectation. For an `Eventually` it keeps the run's length and the agents that the query names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shrink {
    /// By default 1,000 runs. It takes up to three to find the fault, whatever the budget.
    pub budget: Budget,
    /// Keep a fault of this agent, and not the first of all.
    pub agent: Option<Name>,
    setup: Setup,
}

/// The answer of a [`Shrink`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shrunk {
    /// The smaller scenario. It has been run, and has the fault.
    pub setup: Setup,
    /// The fault as it is there.
    pub fault: Fault,
    /// What the scenario had.
    pub before: Size,
    /// What it has now.
    pub after: Size,
    /// How much of the budget was spent.
    pub runs: u64,
    /// Whether nothing more could be taken away. If not, it was stopped or its budget ran out.
    pub is_finished: bool,
}

/// How much there is in a scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// Those that commands spawn included.
    pub agents: usize,
    /// Of all kinds, nested ones included.
    pub layers: usize,
    /// The player's input included.
    pub commands: usize,
    /// Tiles that are not plain floor, polygons and regions.
    pub walls: usize,
    /// The length of the run.
    pub ticks: u64,
}

struct Shrinker<'a> {
    runner: Runner<'a>,
    meter: Meter<'a>,
    best: Setup,
    witness: Witness,
}

impl Shrink {
    /// Shrinks this scenario's first fault.
    pub fn new(setup: Setup) -> Self {
        Self { budget: Budget::default(), agent: None, setup }
    }

    /// Gives nothing if the scenario has no fault.
    pub fn run(&self, registry: &Registry) -> Result<Option<Shrunk>, SearchError> {
        self.budget.check()?;
        let runner = Runner { registry, progress: &self.budget.progress };
        let mut meter = Meter::new(&self.budget, self.setup.ticks);
        let faults =
            meter.one(|cost| runner.faults(self.setup.clone(), self.agent.as_ref(), cost))?;
        let own = faults
            .into_iter()
            .filter(|it| self.agent.as_ref().is_none_or(|name| it.concerns(name)));
        let first =
            own.min_by_key(|it| (!it.is_detected(), it.cause != Cause::BrokenLayer, it.from));
        first.map(|fault| shrink(runner, meter, &self.setup, &fault)).transpose()
    }
}

pub(crate) fn shrink(
    runner: Runner<'_>,
    mut meter: Meter<'_>,
    setup: &Setup,
    fault: &Fault,
) -> Result<Shrunk, SearchError> {
    let best = parts::bare(setup, fault);
    let witness = meter.one(|cost| Witness::of(runner, best.clone(), fault, cost))?;
    let witness = witness.ok_or(tickscope_core::Error::new(
        "its fault does not come again; see `tickscope verify`",
    ))?;
    let mut shrinker = Shrinker { runner, meter, best, witness };
    shrinker.name_everyone()?;
    loop {
        shrinker.drop_all();
        // With ids of its own, a scenario may have yet more to lose.
        if !shrinker.make_plain() {
            break;
        }
    }

    let is_finished = shrinker.meter.runs_left() > 0;
    let Shrinker { mut best, witness: Witness { fault, .. }, meter, .. } = shrinker;
    time::end_soon_after(&mut best, &fault);
    let title =
        if setup.name.is_empty() { "A scenario" } else { setup.name.trim_end_matches(", shrunk") };
    (best.name, best.about) = (format!("{title}, shrunk"), fault.to_string().replace('\n', " "));
    Ok(Shrunk {
        before: Size::of(setup),
        after: Size::of(&best),
        setup: best,
        fault,
        runs: meter.spent.runs(),
        is_finished,
    })
}

impl Shrinker<'_> {
    fn drop_all(&mut self) {
        loop {
            time::leave_little_over(&mut self.best, &self.witness.fault);
            let before = self.best.clone();
            self.drop_agents();
            self.drop_commands();
            self.start_later();
            self.drop_parts();
            self.drop_layers();
            self.drop_walls();
            if self.best == before {
                return;
            }
        }
    }

    /// Takes the first of these changes after which the fault is still there, and says which.
    fn take_first<C: Sync>(
        &mut self,
        changes: &[C],
        likeness: Likeness,
        make: impl Fn(&C) -> Option<Setup> + Sync,
    ) -> Option<usize> {
        let (runner, witness, mut passed, mut taken) = (self.runner, &self.witness, 0, None);
        self.meter.each(
            changes,
            0,
            |change, cost| {
                let setup = make(change)?;
                let seen = Witness::of(runner, setup.clone(), &witness.fault, cost).ok()??;
                seen.is_like(witness, likeness).then_some((setup, seen))
            },
            |_, result| {
                taken = result;
                passed += usize::from(taken.is_none());
                if taken.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        (self.best, self.witness) = taken?;
        Some(passed)
    }

    /// Drops as many of the items as it can: all at once, then by halves, and so on down to each alone.
    fn reduce<I: Sync>(
        &mut self,
        items: &[I],
        likeness: Likeness,
        without: impl Fn(&Setup, &[&I]) -> Option<Setup> + Sync,
    ) {
        let (start, mut size) = (self.best.clone(), items.len());
        let (mut left, mut dropped) = (Vec::from_iter(items), Vec::new());
        while size > 0 {
            let chunks = Vec::from_iter(left.chunks(size));
            let (mut kept, mut next) = (Vec::new(), 0);
            while let Some(passed) = self.take_first(&chunks[next..], likeness, |chunk| {
                without(&start, &[&dropped[..], chunk].concat())
            }) {
                kept.extend(chunks[next..next + passed].concat());
                dropped.extend_from_slice(chunks[next + passed]);
                next += passed + 1;
            }
            kept.extend(chunks[next..].concat());
            (size, left) = (if size == 1 { 0 } else { size.min(kept.len()).div_ceil(2) }, kept);
        }
    }
}

impl Size {
    fn of(setup: &Setup) -> Self {
        let stacks = Stacks::new(setup);
        let layers = |&kind| Outline::new(&stacks, kind, None).map_or(0, |it| it.layers.len());
        Self {
            agents: all_specs(setup).map(|spec| spec.count).sum(),
            layers: setup.kinds.keys().map(layers).sum(),
            commands: setup.commands.len(),
            walls: walls::pieces(&setup.level).len() + setup.level.regions().len(),
            ticks: setup.ticks,
        }
    }
}

impl fmt::Display for Shrunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = |it: Size| {
            [it.agents as u64, it.layers as u64, it.commands as u64, it.walls as u64, it.ticks]
        };
        let nouns = ["agents", "layers", "commands", "walls", "ticks"].into_iter();
        let parts = nouns
            .zip(counts(self.before).into_iter().zip(counts(self.after)))
            .filter(|it| it.1 != (0, 0));
        f.write_str(
            &Vec::from_iter(parts.map(|(noun, (was, is))| format!("{is} of {was} {noun}")))
                .join(", "),
        )
    }
}
