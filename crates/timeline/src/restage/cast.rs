//! The agents of a restaging: their entries, their states, their trails, and who must follow those.

use crate::{Error, Mover};
use std::collections::{BTreeMap, BTreeSet};
use tickscope_core::edit::Path;
use tickscope_core::{
    Agent, AgentId, AgentMemory, AgentSpec, Body, Brain, Command, Frame, Input, Kind, Label, Name,
    PhysicsKind, Props, Restaged, RestagedAgent, Setup, Tick, TrailPoint, Watch, math,
};

pub(super) struct Cast {
    kinds: BTreeMap<Label, Kind>,
    /// The kinds' props, where the replay has changed them so far.
    later_props: BTreeMap<Label, Props>,
    /// The kinds that have an agent.
    used: BTreeSet<Label>,
    keeps_heights: bool,
    /// The states at the first tick, until their agents are seen.
    states: BTreeMap<(AgentId, Label), AgentMemory<serde_json::Value>>,
    agents: BTreeMap<Name, RestagedAgent>,
    /// Those with a layer of their own or their coach's.
    thinkers: BTreeSet<Name>,
    took_input: BTreeSet<Name>,
    declared_props: Vec<String>,
}

impl Cast {
    /// Gives the setup the agents of the first frame.
    pub(super) fn new(
        setup: &mut Setup,
        brain: &Brain,
        frame: &Frame,
        mover: Mover,
    ) -> Result<Self, Error> {
        if let Some(lost) = frame.agents.iter().find(|agent| !point_of(agent, 0).is_usable()) {
            return Err(Error::refused(format!(
                "{} has a place or a speed that is not finite or is past the limit; restage an earlier tick",
                lost.name
            )));
        }
        let states = brain.written_states().into_iter().map(|it| ((it.id, it.kind), it));
        let mut cast = Self {
            used: BTreeSet::new(),
            later_props: BTreeMap::new(),
            kinds: setup.kinds.clone(),
            // A game's ground may be at any height, and ours is at 0.
            keeps_heights: mover == Mover::World
                || (setup.physics == PhysicsKind::Kinematic
                    && frame.agents.iter().all(|agent| agent.body.car().is_none())),
            states: states.collect(),
            agents: BTreeMap::new(),
            thinkers: BTreeSet::new(),
            took_input: BTreeSet::new(),
            declared_props: brain.declared_props(),
        };
        setup.agents = frame.agents.iter().map(|it| cast.enter(it, frame, brain, 0)).collect();
        cast.add_to_trails(frame, 0);
        Ok(cast)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.agents.contains_key(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Name> + Clone {
        self.agents.keys()
    }

    pub(super) fn thinks(&self, name: &str) -> bool {
        self.thinkers.contains(name)
    }

    pub(super) fn used_kinds(&self) -> BTreeSet<Label> {
        self.used.clone()
    }

    pub(super) fn body_of(&self, kind: Label) -> Body {
        self.kinds[&kind].body
    }

    pub(super) fn declare(&mut self, kinds: &[Label], props: &[String]) {
        kinds.iter().for_each(|&kind| _ = self.kinds.entry(kind).or_default());
        self.declared_props.extend_from_slice(props);
    }

    /// Notes a replayed change to a kind's props, which later arrivals then share.
    pub(super) fn follow(&mut self, command: &Command) {
        if let Command::Set { path: Path::KindProps(name, key), value } = command
            && let Some(kind) = self.kinds.get(name)
        {
            let props = self.later_props.entry(*name).or_insert(kind.props.clone());
            *props = props.edited(key, value).unwrap_or(props.clone());
        }
    }

    /// The entry of an agent that is there from `tick` on.
    pub(super) fn enter(
        &mut self,
        agent: &Agent,
        frame: &Frame,
        brain: &Brain,
        tick: u64,
    ) -> AgentSpec {
        // A game may give bodies to kinds that its setup lacks, or bodies of another sort.
        let kind = self.kinds.entry(agent.kind).or_insert_with(|| Kind::new(agent.body, []));
        if self.used.insert(agent.kind) && kind.body.name() != agent.body.name() {
            kind.body = agent.body;
        }
        let mut spec = AgentSpec::new(agent.kind, agent.at()).named(agent.name.clone());
        (spec.team, spec.velocity, spec.goal) = (agent.team, agent.velocity(), agent.goal);
        (spec.pace, spec.suspended) = (agent.pace, agent.suspended);
        spec.z = Some(agent.pos.z).filter(|&z| z != 0.0 && self.keeps_heights);
        spec.heading_deg = Some(degrees(agent.heading));
        spec.face_deg = agent.face.map(degrees);
        // A later arrival may aim at someone who comes after it, so a command gives its target.
        let target = agent.target.filter(|_| tick == 0).and_then(|id| frame.agent(id));
        spec.target = target.map(|target| target.name.clone());
        let shared = self.later_props.get(&agent.kind).unwrap_or(&kind.props);
        spec.overrides = brain.overrides(agent.id, agent.kind);
        for (key, value) in agent.props.iter().filter(|(key, value)| shared.get(key) != Some(value))
        {
            // They come from props that hold them all.
            let _ = spec.props.set(key, value.clone());
        }

        let is_back = tick > 0 && brain.is_suspended(agent.id);
        let memory = self.states.remove(&(agent.id, agent.kind)).filter(|_| tick == 0 || is_back);
        let kept = self.agents.entry(agent.name.clone()).or_insert_with(|| RestagedAgent {
            id: agent.id,
            kind: agent.kind,
            heading_rad: Some(agent.heading).filter(|&it| radians(degrees(it)) != it),
            course_rad: Some(agent.course()).filter(|&course| course != agent.heading),
            move_status: agent.move_status,
            chassis: agent
                .chassis
                .as_ref()
                .map(|it| (it.rotation, it.angular_velocity, agent.vel.z)),
            ..RestagedAgent::default()
        });
        kept.returns |= is_back;
        if kept.id_at(tick) != agent.id {
            kept.later_ids.push((tick, agent.id));
        }
        if let Some(memory) = memory {
            (kept.states, kept.running) = (memory.states, memory.running);
        }
        spec
    }

    /// Has the brain think a recorded tick, and notes whose decisions hang on the player's input.
    pub(super) fn think(&mut self, brain: &mut Brain, tick: &Tick) {
        let frame = &tick.frame;
        let hands_off = (frame.input != Input::default()).then(|| {
            let mut frame = frame.clone();
            frame.input = Input::default();
            brain.clone().think(&frame, &Watch::NONE)
        });
        let decisions = brain.think(frame, &Watch::NONE);
        for (index, agent) in frame.agents.iter().enumerate() {
            let is_coached = agent.team.is_some() && decisions.intents()[index].role.is_some();
            if (is_coached || !decisions.notes(index).is_empty()) && !self.thinks(&agent.name) {
                self.thinkers.insert(agent.name.clone());
            }
            if hands_off
                .as_ref()
                .is_some_and(|it| it.intents()[index] != decisions.intents()[index])
            {
                self.took_input.insert(agent.name.clone());
            }
        }
    }

    pub(super) fn add_to_trails(&mut self, frame: &Frame, tick: u64) {
        for agent in &frame.agents {
            let trail = self.agents.get_mut(&agent.name).map(|kept| &mut kept.trail);
            trail.into_iter().for_each(|trail| trail.push(point_of(agent, tick)));
        }
    }

    /// Those that follow their trails by default.
    pub(super) fn followers(&self) -> impl Iterator<Item = Name> {
        self.names().filter(|name| !self.thinks(name) || self.took_input.contains(*name)).cloned()
    }

    pub(super) fn finish(self, setup: &mut Setup, restaged: &mut Restaged) {
        let is_a_kinds = |key: &String| self.kinds.values().any(|it| it.props.get(key).is_some());
        restaged.props_declared =
            self.declared_props.into_iter().filter(|it| !is_a_kinds(it)).collect();
        (setup.kinds, restaged.agents) = (self.kinds, self.agents);
    }
}

pub(super) fn point_of(agent: &Agent, tick: u64) -> TrailPoint {
    TrailPoint { tick, at: agent.at(), velocity: agent.velocity(), heading: agent.heading }
}

/// The degrees that a scenario reads as this angle, or else the plain conversion.
pub(super) fn degrees(angle: f32) -> f32 {
    let plain = angle.to_degrees();
    let near = [(plain * 100.0).round() / 100.0, plain, plain.next_up(), plain.next_down()];
    near.into_iter().find(|&degrees| radians(degrees) == angle).unwrap_or(plain)
}

fn radians(degrees: f32) -> f32 {
    math::wrap_angle(degrees.to_radians())
}
