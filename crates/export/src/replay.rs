//! Makes a branch into a scenario that today's code runs to its end, meeting every expectation.

use crate::{ExportError, TestOptions};
use std::sync::Arc;
use tickscope_analysis::Verdict;
use tickscope_core::{Registry, Setup, Watch, World};
use tickscope_sweep::{Headless, Summary};
use tickscope_timeline::{Mover, Timeline};

/// The setup of the current branch. `notes` is told of each way in which it departs from the branch.
pub(crate) fn passing_setup(
    registry: &Registry,
    timeline: &Timeline,
    options: &TestOptions,
    notes: &mut Vec<String>,
) -> Result<Setup, ExportError> {
    if timeline.mover() != Mover::World {
        return Err(ExportError::run(
            "a game moved its agents, and a test cannot run that physics; restage a moment of it first",
        ));
    }
    let mut setup = timeline.to_setup();
    if let Some(restaged) = setup.restaged.as_mut().map(Arc::make_mut) {
        // A test draws no ghosts, and must not name a file of this machine.
        let drawn = restaged.agents.iter_mut().filter(|(name, _)| !restaged.follow.contains(*name));
        drawn.for_each(|(_, agent)| agent.trail.clear());
        restaged.kinds_file = None;
    }
    setup.ticks = options.ticks.unwrap_or(setup.ticks);
    let own_expectations = setup.expect.len();
    setup.expect.extend(options.expect.iter().cloned());

    let mut summary = replay(registry, &setup, timeline, notes)?;
    if let Some(failure) = summary.failures.first() {
        setup.ticks = summary.ticks - 1;
        notes.push(format!("{failure}, so the test stops before it; raise `ticks` to meet it"));
        summary = replay(registry, &setup, timeline, &mut Vec::new())?;
    }
    if let Some(unmet) = summary.verdicts.iter().skip(own_expectations).find(|it| !it.passed()) {
        return Err(ExportError::Unmet(Box::new(unmet.clone())));
    }
    let (met, unmet): (Vec<_>, Vec<_>) = summary.verdicts.into_iter().partition(Verdict::passed);
    notes.extend(unmet.iter().map(|it| format!("{it}, so it is left out of `expect`")));
    setup.expect = met.into_iter().map(|verdict| verdict.expectation).collect();
    Ok(setup)
}

fn replay(
    registry: &Registry,
    setup: &Setup,
    timeline: &Timeline,
    notes: &mut Vec<String>,
) -> Result<Summary, ExportError> {
    let world = World::new(registry, setup.clone()).map_err(ExportError::run)?;
    let mut run = Headless::new(world, Watch::NONE).map_err(ExportError::run)?;
    let history = &timeline.current().history;
    let mut recorded = history.ticks();
    while let Some(tick) = run.step().map_err(ExportError::run)? {
        let number = tick.frame.tick;
        let then = history.range().contains(&number).then(|| recorded.next()).flatten();
        if then.transpose().map_err(ExportError::run)?.is_some_and(|then| then.hash != tick.hash) {
            notes.push(format!(
                "today's code parts from the recording at tick {number}; the test holds what it does today"
            ));
            break;
        }
    }
    run.finish().map_err(ExportError::run)
}
