//! One agent on one tick, as every detector sees it.

use super::{FaultKind, Log, culprit};
use tickscope_core::{Agent, Frame, Intent, Label, Note, Tick, Vec2};

/// A target is caught when the gap between the bodies is below this many widths.
const CAUGHT: f32 = 0.25;

/// A tick and its time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stamp {
    pub(super) tick: u64,
    pub(super) time: f64,
}

impl Stamp {
    /// In seconds.
    pub(super) fn since(self, earlier: Self) -> f32 {
        (self.time - earlier.time).max(0.0) as f32
    }
}

pub(super) struct Moment<'a> {
    pub(super) tick: &'a Tick,
    pub(super) frame: &'a Frame,
    pub(super) stamp: Stamp,
    /// Seconds since the tick before.
    pub(super) dt: f32,
    pub(super) agent: &'a Agent,
    pub(super) intent: &'a Intent,
    pub(super) notes: &'a [Note],
    pub(super) width: f32,
    /// How far it has gone since the tick before; zero after a teleport.
    pub(super) moved: Vec2,
    pub(super) teleported: bool,
    pub(super) target: Option<&'a Agent>,
    /// The shortest way to its goal, or else to its target.
    pub(super) way: Option<Vec2>,
}

impl<'a> Moment<'a> {
    pub(super) fn new(
        tick: &'a Tick,
        index: usize,
        (agent, intent): (&'a Agent, &'a Intent),
        moved: Option<Vec2>,
        dt: f32,
    ) -> Self {
        let frame = &tick.frame;
        let target = intent.target.and_then(|id| frame.agent(id));
        let destination = intent.goal.or(target.map(Agent::at)).filter(|it| it.is_finite());
        Self {
            tick,
            frame,
            stamp: Stamp { tick: frame.tick, time: frame.time },
            dt,
            agent,
            intent,
            notes: tick.decisions.notes(index),
            width: width(agent),
            moved: moved.unwrap_or_default(),
            teleported: moved.is_none(),
            target,
            way: destination.map(|place| frame.level.offset(agent.at(), place)),
        }
    }

    /// Whether its body covers its goal or touches its target, give or take one tick's travel.
    pub(super) fn has_arrived(&self) -> bool {
        let reach = self.agent.radius() + self.moved.length();
        let distance = |place| self.frame.level.offset(self.agent.at(), place).length();
        let caught = |it: &Agent| {
            distance(it.at()) <= reach + it.radius() + CAUGHT * self.width && !self.wall_parts(it)
        };
        self.intent.goal.is_some_and(|goal| distance(goal) <= reach)
            || self.target.is_some_and(caught)
    }

    /// Whether a wall, which must be a thin one, fills the gap to a body close by.
    fn wall_parts(&self, other: &Agent) -> bool {
        let (level, at) = (self.level(), self.agent.at());
        let (direction, distance) = level.offset(at, other.at()).normalize_and_length();
        let gap = distance - self.agent.radius() - other.radius();
        gap > 0.0 && level.is_wall(at + direction * (self.agent.radius() + gap / 2.0))
    }

    /// Whether it stands against its target, as opposed to away from it or on top of it.
    pub(super) fn leans_on_target(&self) -> bool {
        self.target.is_some_and(|target| {
            let distance = self.frame.level.offset(self.agent.at(), target.at()).length();
            (distance - self.agent.radius() - target.radius()).abs() <= CAUGHT * self.width
        })
    }

    /// Its goal or target in words.
    pub(super) fn destination(&self) -> String {
        match (self.intent.goal, self.target) {
            (Some(goal), _) => format!("its goal ({:.1}, {:.1})", goal.x, goal.y),
            (_, target) => target.map(|target| target.name.to_string()).unwrap_or_default(),
        }
    }

    /// Reports a fault that has lasted from `since` until now.
    pub(super) fn report(
        &self,
        log: &mut Log,
        kind: FaultKind,
        since: Stamp,
        evidence: impl FnOnce() -> String,
    ) {
        self.blame(log, kind, since, || culprit::of_motion(self), evidence);
    }

    /// The same for a fault that is not in the motion.
    pub(super) fn blame(
        &self,
        log: &mut Log,
        kind: FaultKind,
        since: Stamp,
        layer: impl FnOnce() -> Option<Label>,
        evidence: impl FnOnce() -> String,
    ) {
        log.note(kind, &self.agent.name, since.tick..=self.stamp.tick, || (evidence(), layer()));
    }
}

/// The unit of length for every threshold: a disc's diameter, or a car from side to side.
pub(super) fn width(agent: &Agent) -> f32 {
    agent.body.car().map_or_else(|| 2.0 * agent.radius(), |car| car.width)
}

impl<'a> Moment<'a> {
    /// The level as the agent finds it.
    pub(super) fn level(&self) -> &'a tickscope_core::Level {
        self.frame.level.for_kind(self.agent.kind)
    }
}
