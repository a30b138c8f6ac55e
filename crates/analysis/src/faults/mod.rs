//! Finds agents that misbehave, from frames, intents and notes alone.
//!
//! Thresholds are in seconds and body widths, so they hold at any tick rate and scale.

mod blocking;
mod burst;
mod circling;
mod company;
mod culprit;
mod errand;
mod finding;
mod flicker;
mod jitter;
mod moment;
mod retries;
mod stall;
mod walls;

pub use finding::{FaultKind, Finding};

use finding::Log;
use moment::{Moment, Stamp};
use tickscope_core::edit::{AgentField, Path};
use tickscope_core::{Agent, AgentId, Command, FailureCause, Senses, Tick, Vec2};

/// Who blocks whom is worked out at most this often, in seconds.
const SURVEY_EVERY: f64 = 0.25;
/// A body that covers more than so many times what its speed allows was put there.
const TELEPORT: f32 = 3.0;

/// Every fault detector, fed one tick after another. It keeps a fixed amount for each agent.
#[derive(Clone, Debug, Default)]
pub struct Detectors {
    /// In step with the last frame's agents.
    trackers: Vec<Tracker>,
    last: Option<Stamp>,
    surveyed: f64,
    log: Log,
}

/// What the detectors remember of one agent.
#[derive(Clone, Debug, Default)]
struct Tracker {
    id: AgentId,
    /// Where it was on the tick before, and how fast it went.
    was: Option<(Vec2, f32)>,
    stall: stall::Stall,
    errand: errand::Errand,
    retries: retries::Retries,
    jitter: jitter::Jitter,
    circling: circling::Circling,
    flicker: flicker::Flicker,
    in_wall: walls::InWall,
}

impl Detectors {
    /// Detectors that have seen no tick.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks at the next tick. After a gap in the ticks, every agent is judged afresh.
    pub fn push(&mut self, tick: &Tick) {
        let now = Stamp { tick: tick.frame.tick, time: tick.frame.time };
        let before = self.last.replace(now).filter(|last| last.tick + 1 == now.tick);
        if before.is_none() {
            (self.trackers, self.surveyed) = (Vec::new(), now.time);
        }
        let dt = before.map_or(0.0, |before| now.since(before));
        self.follow(&tick.frame.agents);
        for index in placed_by_commands(tick) {
            self.trackers[index].was = None;
        }
        for index in company::attacked_at_close_quarters(tick) {
            self.trackers[index].excuse_so_far();
        }
        self.note_failures(tick);

        let mut any_stalled = false;
        for (index, (tracker, (agent, intent))) in
            self.trackers.iter_mut().zip(tick.agents()).enumerate()
        {
            let moved = tracker.movement(tick, agent, dt);
            tracker.push(&Moment::new(tick, index, (agent, intent), moved, dt), &mut self.log);
            any_stalled |= tracker.stall.stalled().is_some() || tracker.errand.is_suspect(now);
        }
        if any_stalled && now.time - self.surveyed >= SURVEY_EVERY {
            let elapsed =
                (now.time - self.surveyed).min(SURVEY_EVERY.max(dt.into()) + f64::from(dt));
            self.surveyed = now.time;
            self.survey(tick, now, elapsed as f32);
        }
    }

    /// Looks into those who get nowhere, with their neighbours.
    fn survey(&mut self, tick: &Tick, now: Stamp, elapsed: f32) {
        let senses = Senses::new(&tick.frame);
        blocking::survey(tick, &senses, &mut self.trackers, &mut self.log);
        for (index, (tracker, agent)) in self.trackers.iter_mut().zip(tick.agents()).enumerate() {
            if tracker.errand.is_suspect(now)
                && !tracker.stall.is_explained()
                && !tracker.circling.is_under_way()
            {
                let moment = Moment::new(tick, index, agent, None, 0.0);
                tracker.errand.survey(&moment, &senses, elapsed, &mut self.log);
            }
        }
    }

    /// The findings so far, in the order found. One that is still going on grows with each tick.
    pub fn findings(&self) -> &[Finding] {
        self.log.findings()
    }

    /// Drops the findings that ended before this tick, for a run that has no end.
    #[doc(hidden)]
    pub fn forget_before(&mut self, tick: u64) {
        self.log.forget_before(tick);
    }

    /// Every finding, in the order that they began.
    pub fn finish(self) -> Vec<Finding> {
        let mut findings = self.log.findings().to_vec();
        findings.sort_by_key(|finding| finding.from);
        findings
    }

    /// Makes the trackers match the agents that are in the frame now. Both are sorted by id.
    fn follow(&mut self, agents: &[Agent]) {
        if self.trackers.iter().map(|it| it.id).eq(agents.iter().map(|it| it.id)) {
            return;
        }
        let mut old = std::mem::take(&mut self.trackers).into_iter().peekable();
        self.trackers.extend(agents.iter().map(|&Agent { id, .. }| {
            while old.next_if(|gone| gone.id < id).is_some() {}
            old.next_if(|it| it.id == id).unwrap_or_else(|| Tracker { id, ..Tracker::default() })
        }));
    }

    /// The brain throws such an intent away, so only its list of failures shows it.
    fn note_failures(&mut self, tick: &Tick) {
        let now = tick.frame.tick;
        for failure in &tick.decisions.failures {
            if failure.cause == FailureCause::NotFinite {
                let name = failure.source.name(&tick.frame).into();
                let evidence =
                    || (format!("layer {} {}", failure.layer, failure.cause), Some(failure.layer));
                self.log.note(FaultKind::NotFinite, &name, now..=now, evidence);
            }
        }
    }
}

impl Tracker {
    /// How far it has gone since the tick before; `None` if it is new or was put where it is.
    fn movement(&mut self, tick: &Tick, agent: &Agent, dt: f32) -> Option<Vec2> {
        let (from, speed_before) = self.was.replace((agent.at(), agent.speed()))?;
        let moved = tick.frame.level.offset(from, agent.at());
        let speed = agent.body.max_speed().max(agent.speed()).max(speed_before);
        (moved.length() <= TELEPORT * speed * dt + moment::width(agent)).then_some(moved)
    }

    /// Whoever has caught it means to hold it, so getting nowhere is no fault of its own.
    fn excuse_so_far(&mut self) {
        (self.stall, self.errand, self.jitter) = Default::default();
    }

    fn push(&mut self, now: &Moment<'_>, log: &mut Log) {
        let Agent { pos, vel, heading, .. } = now.agent;
        if !(pos.is_finite() && vel.is_finite() && heading.is_finite() && now.intent.is_finite()) {
            let motion = now.intent.motion;
            now.report(log, FaultKind::NotFinite, now.stamp, || {
                format!("pos {pos}, vel {vel}, heading {heading}, motion {motion:?}")
            });
            *self = Self { id: self.id, ..Self::default() };
            return;
        }
        if now.teleported {
            (self.stall, self.errand, self.retries, self.jitter, self.circling) =
                Default::default();
        }
        self.circling.push(now, log);
        self.stall.push(now, self.circling.is_under_way(), log);
        self.errand.push(now, log);
        self.retries.push(now, log);
        self.jitter.push(now, log);
        self.flicker.push(now, log);
        self.in_wall.push(now, log);
    }
}

/// Where in the frame the agents are that a command has just put somewhere.
fn placed_by_commands(tick: &Tick) -> impl Iterator<Item = usize> {
    let landed = tick.commands.iter().filter(|applied| applied.refused.is_none());
    landed.filter_map(|applied| match &applied.command {
        Command::Place { agent, .. } => tick.frame.index_of(*agent),
        Command::Set { path: Path::Agent(name, AgentField::At), .. } => {
            tick.frame.agents.iter().position(|agent| agent.name == *name)
        }
        _ => None,
    })
}
