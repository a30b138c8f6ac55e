//! The scenario to search for a recording.

use crate::budget::Meter;
use crate::trial::Runner;
use crate::{Budget, Fault, SearchError};
use tickscope_analysis::{Detectors, Finding};
use tickscope_core::{Registry, Setup};
use tickscope_timeline::{History, Mover, RestageOptions, Timeline};

/// A game's recording is restaged so many seconds before its fault began. Our physics is not the
/// game's, so a later moment is tried if the fault does not come again.
const LEADS: [f64; 3] = [5.0, 1.0, 0.0];

/// A recording as a scenario.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Staged {
    /// The scenario.
    pub setup: Setup,
    /// The tick that was restaged. With none, it is the recording's own scenario with its edits and input.
    pub tick: Option<u64>,
    /// How it departs from the recording. Show these to the user.
    pub notes: Vec<String>,
}

/// Makes a scenario of a recording's current branch, for a search.
///
/// A game's is restaged at `tick`. With none, that is shortly before the first finding, which must be
/// of `agent` if one is given, or else shortly before the first mark, or else the first tick.
pub fn stage(
    registry: &Registry,
    timeline: &mut Timeline,
    tick: Option<u64>,
    agent: Option<&str>,
) -> Result<Staged, SearchError> {
    let history = timeline.current().history.clone();
    if tick.is_none() && timeline.mover() == Mover::World && history.range().start == 0 {
        return Ok(Staged { setup: timeline.to_setup(), tick: None, notes: Vec::new() });
    }
    let finding = if tick.is_none() { first_finding(&history, agent)? } else { None };
    let Some(finding) = finding else {
        let mark = timeline.recording().and_then(|it| it.marks().first()).map(|mark| mark.tick);
        let mark = mark.filter(|tick| history.range().contains(tick));
        let before_mark = mark.map(|tick| earlier(&history, tick, LEADS[0])).transpose()?;
        return restaged(timeline, tick.or(before_mark).unwrap_or(history.range().start));
    };

    let budget = Budget::default();
    let (runner, mut meter) =
        (Runner { registry, progress: &budget.progress }, Meter::new(&budget, 1));
    let mut earliest = None;
    for seconds in LEADS {
        let staged = restaged(timeline, earlier(&history, finding.from, seconds)?)?;
        let faults = meter.one(|cost| runner.faults(staged.setup.clone(), None, cost))?;
        if faults.iter().any(|it: &Fault| it.agent.as_ref() == Some(&finding.agent)) {
            return Ok(staged);
        }
        earliest.get_or_insert(staged);
    }
    let mut staged = earliest.expect("there is more than one lead");
    staged.notes.push(format!("the game's fault does not happen in our world ({finding})"));
    Ok(staged)
}

fn restaged(timeline: &mut Timeline, tick: u64) -> Result<Staged, SearchError> {
    let restaging = timeline.restage(tick, &RestageOptions::default())?;
    let (setup, mut notes) = (restaging.setup, restaging.notes);
    notes.extend(setup.restaged.as_ref().and_then(|it| it.drift_text(setup.tick_rate)));
    Ok(Staged { setup, tick: Some(tick), notes })
}

fn first_finding(history: &History, agent: Option<&str>) -> Result<Option<Finding>, SearchError> {
    let mut detectors = Detectors::new();
    for tick in history.ticks() {
        let seen = detectors.findings().len();
        detectors.push(&*tick?);
        let is_wanted = |it: &&Finding| agent.is_none_or(|name| *it.agent == *name);
        if let Some(finding) = detectors.findings()[seen..].iter().find(is_wanted) {
            return Ok(Some(finding.clone()));
        }
    }
    Ok(None)
}

fn earlier(history: &History, tick: u64, seconds: f64) -> Result<u64, SearchError> {
    let (mut first, time) = (tick, history.tick(tick)?.frame.time);
    while first > history.range().start && history.tick(first - 1)?.frame.time >= time - seconds {
        first -= 1;
    }
    Ok(first)
}
