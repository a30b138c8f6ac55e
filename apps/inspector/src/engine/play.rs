//! Moving the playhead, and making ticks where there are none yet.

use super::{Engine, Fallible, Subject};
use crate::notice::Notice;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickscope_core::{Failure, Input, Tick};
use tickscope_timeline::{Mover, Timeline};

/// A tick is shown at least this often, however many are due.
const PLAYING_STRIDE: Duration = Duration::from_millis(50);
const SEEKING_STRIDE: Duration = Duration::from_millis(100);

impl Engine {
    /// The tick that is shown, or that a seek is on its way to.
    pub(super) fn destination(&self) -> u64 {
        self.journey.as_ref().map_or(self.now, |journey| journey.end)
    }

    /// Goes to a tick, or as near to it as the run or a failure lets it. If there is far to
    /// simulate it goes one stride, so that the window shows the run passing and can be used.
    pub(super) fn seek(&mut self, tick: u64) -> Fallible {
        self.journey = Some(self.timeline.current().history.range().end..tick);
        self.seek_on()
    }

    pub(super) fn seek_on(&mut self) -> Fallible {
        let Some(journey) = self.journey.take() else { return Ok(()) };
        let (is_over, mut cut_short) = (stride(SEEKING_STRIDE), false);
        let failed = extend(&mut self.timeline, journey.end, |_, _| {
            cut_short = is_over();
            !cut_short
        })?;
        self.stop_for(failed);
        self.now = journey.end;
        self.journey = cut_short.then_some(journey);
        Ok(())
    }

    pub(super) fn play(&mut self, ticks: u64, input: Input) -> Fallible {
        let is_over = stride(PLAYING_STRIDE);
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
            if self.news.pause || is_over() {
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

    fn next_tick(&mut self) -> Fallible<Option<Arc<Tick>>> {
        let history = &self.timeline.current().history;
        if history.range().contains(&(self.now + 1)) {
            return Ok(Some(history.tick(self.now + 1)?));
        }
        Ok(self.timeline.advance()?)
    }

    /// With no key held, recorded input replays. A key takes over from it.
    fn hold_keys(&mut self, input: Input, shown: &Tick) -> Fallible {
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
    pub(super) fn release_keys(&mut self) -> Fallible {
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
    fn stop_at_breakpoint(&mut self, before: &Tick, tick: &Tick) -> Fallible {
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

/// Gives a function that says whether so much time has passed.
#[expect(
    clippy::disallowed_methods,
    reason = "it sets how often a tick is shown, not what is in it"
)]
fn stride(length: Duration) -> impl Fn() -> bool {
    let began = Instant::now();
    move || began.elapsed() > length
}

/// Makes ticks up to `tick` while `go_on`, which is given the ticks done and due, says so.
/// It stops where a layer begins to fail, and says whose.
pub(super) fn extend(
    timeline: &mut Timeline,
    tick: u64,
    mut go_on: impl FnMut(u64, u64) -> bool,
) -> Fallible<Option<Subject>> {
    let history = &timeline.current().history;
    let end = history.range().end;
    if tick < end || timeline.current().recorded {
        return Ok(None);
    }
    let mut before = history.tick(end.saturating_sub(1))?;
    while let Some(made) = timeline.advance()? {
        let (failed, now) = (newly_failed(&before, &made), made.frame.tick);
        if failed.is_some() || now >= tick || !go_on(now - end, tick - end) {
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
