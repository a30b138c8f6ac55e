//! Moving the playhead, and making ticks where there are none yet.

use super::{Engine, Outcome, Subject};
use crate::notice::Notice;
use crate::work::Progress;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickscope_core::{Failure, Input, Tick};
use tickscope_timeline::{Mover, Timeline};

/// Play shows a tick at least this often, however many are due.
const LONGEST_STRIDE: Duration = Duration::from_millis(50);

impl Engine {
    /// Goes to a tick, or as near to it as the run, a failure or the user lets it.
    pub(super) fn seek(&mut self, tick: u64, progress: &Progress) -> Outcome {
        let failed = extend(&mut self.timeline, tick, progress)?;
        self.stop_for(failed);
        self.now = tick;
        Ok(())
    }

    #[expect(
        clippy::disallowed_methods,
        reason = "it sets how often a tick is shown, not what is in it"
    )]
    pub(super) fn play(&mut self, ticks: u64, input: Input) -> Outcome {
        let began = Instant::now();
        let mut shown = self.timeline.current().history.tick(self.now)?;
        self.hold_keys(input, &shown)?;
        for _ in 0..ticks {
            let Some(next) = self.next_tick()? else {
                self.news.pause |= !self.is_following();
                break;
            };
            self.now = next.frame.tick;
            self.stop_for(newly_failed(&shown, &next));
            self.stop_at_breakpoint(&shown, &next)?;
            if self.news.pause || began.elapsed() > LONGEST_STRIDE {
                break;
            }
            shown = next;
        }
        Ok(())
    }

    /// Whether the recording may yet grow.
    pub(super) fn is_following(&self) -> bool {
        self.timeline.recording().is_some_and(|recording| !recording.is_whole())
    }

    fn next_tick(&mut self) -> Outcome<Option<Arc<Tick>>> {
        let history = &self.timeline.current().history;
        if history.range().contains(&(self.now + 1)) {
            return Ok(Some(history.tick(self.now + 1)?));
        }
        Ok(self.timeline.advance()?)
    }

    /// With no key held, recorded input replays. A key takes over from it.
    fn hold_keys(&mut self, input: Input, shown: &Tick) -> Outcome {
        let was = std::mem::replace(&mut self.held, input);
        let branch = self.timeline.current();
        let has_next = !branch.recorded || branch.history.range().contains(&(self.now + 1));
        let is_driving = input != Input::default() || was != Input::default();
        if is_driving
            && input != shown.frame.input
            && has_next
            && self.timeline.mover() == Mover::World
        {
            self.timeline.set_input(self.now + 1, input)?;
        }
        Ok(())
    }

    /// A key that was down when play stopped must not stay down for ever.
    pub(super) fn release_keys(&mut self) -> Outcome {
        if self.held == Input::default() {
            return Ok(());
        }
        let shown = self.timeline.current().history.tick(self.now)?;
        self.hold_keys(Input::default(), &shown)
    }

    /// The banner over the viewport names the agent and the layer.
    fn stop_for(&mut self, failed: Option<Subject>) {
        if failed.is_some() {
            (self.news.pause, self.news.culprit) = (true, failed);
        }
    }

    /// Stops where the query begins to hold, so that play can go on through a long match.
    fn stop_at_breakpoint(&mut self, before: &Tick, tick: &Tick) -> Outcome {
        let Some(query) = &self.breakpoint else { return Ok(()) };
        let (old, new) = (BTreeSet::from_iter(query.matches(before)?), query.matches(tick)?);
        if let Some(agent) = new.into_iter().find(|agent| !old.contains(agent)) {
            let whom = agent.as_ref().map(|name| format!(" for {name}")).unwrap_or_default();
            let text = format!("Paused at tick {}: the query holds{whom}.", tick.frame.tick);
            self.news.notices.push(Notice::info(text));
            (self.news.pause, self.news.culprit) = (true, agent.map(Subject::Agent));
        }
        Ok(())
    }
}

/// Makes ticks up to `tick` unless cancelled. It stops where a layer begins to fail, and says whose.
pub(super) fn extend(
    timeline: &mut Timeline,
    tick: u64,
    progress: &Progress,
) -> Outcome<Option<Subject>> {
    let history = &timeline.current().history;
    let end = history.range().end;
    if tick < end || timeline.current().recorded {
        return Ok(None);
    }
    let mut before = history.tick(end.saturating_sub(1))?;
    while let Some(made) = timeline.advance()? {
        let (failed, now) = (newly_failed(&before, &made), made.frame.tick);
        if failed.is_some() || now >= tick || !progress.report(now - end, tick - end) {
            return Ok(failed);
        }
        before = made;
    }
    Ok(None)
}

/// Whose layer fails on `tick` and did not before. One that goes on failing stops play only once.
fn newly_failed(before: &Tick, tick: &Tick) -> Option<Subject> {
    let key = |failure: &Failure| (failure.source, failure.layer);
    let old: BTreeSet<_> = before.decisions.failures.iter().map(key).collect();
    let new = tick.decisions.failures.iter().find(|failure| !old.contains(&key(failure)))?;
    Subject::of(new.source, &tick.frame)
}
