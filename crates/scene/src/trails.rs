//! Where agents have lately been, and what stimuli there were.

use std::collections::{BTreeMap, VecDeque};
use tickscope_core::{Agent, AgentId, Frame, Stimulus, Vec2};

/// In a crowd only so many agents get a trail; more would hide the crowd.
const MOST_TRAILS: usize = 200;
/// Only so many of the latest stimuli linger.
const MOST_STIMULI: usize = 64;
/// Collisions push an agent somewhat faster than it can move itself.
const SPEED_MARGIN: f32 = 1.5;

/// The recent positions of agents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trails {
    trails: BTreeMap<AgentId, Vec<Step>>,
    /// Each with its time, the oldest first.
    stimuli: VecDeque<(f64, Stimulus)>,
}

/// One point of a trail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub(crate) at: Vec2,
    time: f64,
    speed: f32,
    /// False after a wrap or a teleport, which would streak across the level.
    pub(crate) joined: bool,
}

impl Trails {
    /// How far back a trail usually reaches, in seconds.
    pub const SECONDS: f64 = 3.0;

    /// How long a stimulus lingers in the picture, in seconds. One frame is too short to see.
    #[doc(hidden)]
    pub const LINGER: f64 = 1.0;

    /// Adds a frame, which is later than those before; every few ticks is enough. In a crowd the
    /// first 200 agents get a trail, and so does `selected`.
    pub fn push(&mut self, frame: &Frame, selected: Option<AgentId>) {
        self.push_stimuli(frame);
        let beyond = selected.and_then(|id| frame.index_of(id)).filter(|at| *at >= MOST_TRAILS);
        let agents = frame.agents.iter().take(MOST_TRAILS);
        for agent in agents.chain(beyond.map(|index| &frame.agents[index])) {
            let trail = self.trails.entry(agent.id).or_default();
            trail.push(Step::after(trail.last(), frame, agent));
        }
    }

    /// Adds only the stimuli of a frame, for the ticks between those that are pushed.
    #[doc(hidden)]
    pub fn push_stimuli(&mut self, frame: &Frame) {
        let latest = frame.stimuli.iter().take(MOST_STIMULI);
        self.stimuli.extend(latest.map(|stimulus| (frame.time, stimulus.clone())));
        self.stimuli.drain(..self.stimuli.len().saturating_sub(MOST_STIMULI));
    }

    /// The stimuli from shortly before `now`, newest first.
    pub(crate) fn lingering(&self, now: f64) -> impl Iterator<Item = &Stimulus> {
        let is_recent = move |(time, _): &&(f64, _)| *time < now && now - time <= Self::LINGER;
        self.stimuli.iter().rev().filter(is_recent).map(|(_, stimulus)| stimulus)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (AgentId, &[Step])> {
        self.trails.iter().map(|(id, steps)| (*id, steps.as_slice()))
    }
}

impl Step {
    pub(crate) fn after(last: Option<&Self>, frame: &Frame, agent: &Agent) -> Self {
        let (at, speed) = (agent.at(), agent.speed());
        let joined = last.is_some_and(|last| {
            let fastest = agent.body.max_speed().max(speed).max(last.speed);
            let reach = SPEED_MARGIN * fastest * (frame.time - last.time) as f32;
            let wrapped = frame.level.offset(last.at, at) != at - last.at;
            !wrapped && last.at.distance(at) <= reach + agent.radius()
        });
        Self { at, time: frame.time, speed, joined }
    }
}
