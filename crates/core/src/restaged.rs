//! What a scenario keeps of the recorded moment that it was made from.
#![allow(missing_docs, reason = "it is plumbing, and `docs/scenarios.md` describes each field")]

use crate::{AgentId, AgentSpec, Error, Facts, Frame, Label, MoveStatus, Name, limits, math};
use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// The `restaged` field of a scenario, as `docs/scenarios.md` describes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Restaged {
    /// The agents that follow their trails, whatever they decide.
    pub follow: BTreeSet<Name>,
    /// The tick that layers and rules take tick 0 for.
    pub tick: u64,
    /// Its time on a game's clock. Our own world's follows from the tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// How many ticks the trails cover.
    pub ticks: u64,
    /// How many of the scenario's commands are the replay. One that an edit has made impossible is skipped.
    pub replayed: usize,
    /// For each second, the farthest that anyone had been from the recording by its end, and who.
    pub drift: Vec<(f32, Name)>,
    /// The file that the game was watching.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kinds_file: Option<String>,
    /// Props that conditions may name, though no kind has them.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub props_declared: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub facts: Facts,
    /// The state of each team's coach.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub coaches: BTreeMap<Label, Value>,
    /// The state of each rule.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: BTreeMap<Label, Value>,
    pub agents: BTreeMap<Name, RestagedAgent>,
    /// The seconds of each tick, if a game's frames differed in length. With ticks of one length,
    /// timers would end on other ticks, and so draw other random numbers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<f32>,
}

/// What an agent's entry cannot say of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RestagedAgent {
    /// States and randomness go by it.
    pub id: AgentId,
    /// From each of these ticks on, its name belongs to another agent, with this id.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub later_ids: Vec<(u64, AgentId)>,
    /// The kind that the states are for.
    pub kind: Label,
    /// Whether it keeps its states when it is removed, to be spawned again.
    #[serde(skip_serializing_if = "is_default")]
    pub returns: bool,
    /// Its starting heading, if no number of degrees gives that exactly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading_rad: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub course_rad: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_status: Option<MoveStatus>,
    /// A car's rotation and angular velocity, and how fast it rises.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chassis: Option<(Quat, Vec3, f32)>,
    /// The options, states and steps that it is in the middle of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub running: Vec<Label>,
    /// By layer. One that is left out starts afresh.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub states: BTreeMap<Label, Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trail: Vec<TrailPoint>,
}

/// Where an agent was on one tick. Between two points it moves evenly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "TrailRow", into = "TrailRow")]
pub struct TrailPoint {
    pub tick: u64,
    pub at: Vec2,
    pub velocity: Vec2,
    /// In radians.
    pub heading: f32,
}

type TrailRow = (u64, f32, f32, f32, f32, f32);

impl From<TrailRow> for TrailPoint {
    fn from((tick, x, y, vx, vy, heading): TrailRow) -> Self {
        Self { tick, at: Vec2::new(x, y), velocity: Vec2::new(vx, vy), heading }
    }
}

impl From<TrailPoint> for TrailRow {
    fn from(TrailPoint { tick, at, velocity, heading }: TrailPoint) -> Self {
        (tick, at.x, at.y, velocity.x, velocity.y, heading)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl TrailPoint {
    /// The point at a tick between its own and that of `next`.
    pub fn between(self, next: Self, tick: u64) -> Self {
        let share = (tick - self.tick) as f32 / (next.tick - self.tick) as f32;
        let turn = math::wrap_angle(next.heading - self.heading);
        Self {
            tick,
            at: self.at + (next.at - self.at) * share,
            velocity: self.velocity + (next.velocity - self.velocity) * share,
            heading: match turn == 0.0 {
                true => self.heading,
                false => math::wrap_angle(self.heading + turn * share),
            },
        }
    }

    /// Whether a world can hold it.
    pub fn is_usable(&self) -> bool {
        let all = [self.at, self.velocity, Vec2::splat(self.heading)];
        all.iter().all(|it| it.abs().cmple(Vec2::splat(limits::COORDINATE)).all())
    }
}

impl RestagedAgent {
    /// The id that goes with its name on a tick.
    pub fn id_at(&self, tick: u64) -> AgentId {
        self.later_ids.iter().rfind(|(from, _)| *from <= tick).map_or(self.id, |(_, id)| *id)
    }

    /// Where it was on a tick. Past the ends of its trail, it is at the nearer end.
    pub fn on_trail(&self, tick: u64) -> Option<TrailPoint> {
        let next = self.trail.partition_point(|point| point.tick <= tick);
        let last = *self.trail.get(next.saturating_sub(1))?;
        let next = self.trail.get(next).filter(|_| last.tick < tick);
        Some(next.map_or(last, |&next| last.between(next, tick)))
    }
}

impl Restaged {
    /// The seconds that one of the `steps` may have.
    pub const STEP: RangeInclusive<f32> = 1e-6..=10.0;

    /// What is kept of the one agent that this entry makes.
    pub fn agent_of(&self, spec: &AgentSpec) -> Option<&RestagedAgent> {
        self.agents.get(spec.name.as_ref().filter(|_| spec.count == 1)?)
    }

    /// The first id for agents that it knows nothing of. A game's ids may be anywhere, so it is the
    /// start of the first wide gap among them.
    pub fn first_free_id(&self) -> u64 {
        const WIDE: u64 = 1 << 32;
        let later = self.agents.values().flat_map(|agent| &agent.later_ids).map(|(_, id)| id.0);
        let taken: BTreeSet<u64> =
            self.agents.values().map(|agent| agent.id.0).chain(later).collect();
        taken.into_iter().fold(0, |free, id| if id - free < WIDE { id + 1 } else { free })
    }

    /// The drift in words, unless nobody was compared.
    pub fn drift_text(&self, tick_rate: f64) -> Option<String> {
        let (worst, name) = self.drift.last()?;
        let length = match self.steps.is_empty() {
            true => self.ticks as f64 / tick_rate,
            false => self.steps.iter().copied().map(f64::from).sum(),
        };
        let length = (length * 10.0).round() / 10.0;
        if *worst == 0.0 {
            return Some(format!("Unedited, it does not drift from the recording in {length} s."));
        }
        if *worst < 0.01 {
            return Some(format!(
                "Unedited, it stays within 1 cm of the recording for {length} s."
            ));
        }
        let seconds = [1, 3, 5, 10].into_iter().filter(|&second| second < self.drift.len());
        let seconds = seconds.filter(|&second| (second as f64) < length);
        let earlier = seconds.map(|it| format!("{:.2} m in {it} s, ", self.drift[it - 1].0));
        let earlier = String::from_iter(earlier);
        Some(format!(
            "Unedited, it drifts from the recording by up to {earlier}{worst:.2} m in {length} s ({name})."
        ))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        const LATEST: u64 = 1 << 52;
        if self.tick > LATEST {
            return Err(Error::new(format!("it must be at most {LATEST}")).within("tick"));
        }
        if !self.steps.iter().all(|step| Self::STEP.contains(step)) {
            let (least, most) = Self::STEP.into_inner();
            return Err(
                Error::new(format!("each must be from {least} to {most} seconds")).within("steps")
            );
        }
        if let Some(name) = self.follow.iter().find(|name| !self.agents.contains_key(*name)) {
            return Err(crate::unknown_name("trail", name, self.agents.keys()).within("follow"));
        }
        for (name, RestagedAgent { trail, chassis, .. }) in &self.agents {
            let is_usable = |&(rotation, spin, rise): &(Quat, Vec3, f32)| {
                rotation.is_normalized()
                    && spin.abs().max_element().max(rise.abs()) <= limits::COORDINATE
            };
            if !chassis.as_ref().is_none_or(is_usable) {
                let message = format!(
                    "its rotation must have a length of 1, and its speeds be within ±{}",
                    limits::COORDINATE
                );
                return Err(Error::new(message).within("chassis").within(name).within("agents"));
            }
            let in_order = trail.is_sorted_by(|a, b| a.tick < b.tick);
            if !(in_order && trail.iter().all(TrailPoint::is_usable)) {
                let message = format!(
                    "its ticks must rise, and its numbers be within ±{}",
                    limits::COORDINATE
                );
                return Err(Error::new(message).within("trail").within(name).within("agents"));
            }
        }
        Ok(())
    }

    /// A frame with the tick and time that the recording had then. States hold such times, and
    /// randomness is keyed by the tick.
    pub(crate) fn on_its_clock(&self, frame: &Frame, tick_rate: f64) -> Frame {
        let tick = self.tick + frame.tick;
        let time = match self.time {
            Some(start) if self.steps.is_empty() => start + frame.tick as f64 * f64::from(frame.dt),
            Some(start) => start + frame.time,
            None => tick as f64 / tick_rate,
        };
        Frame { tick, time, ..frame.clone() }
    }
}
