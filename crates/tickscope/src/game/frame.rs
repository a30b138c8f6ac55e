//! Describing one frame of a game.

use super::Game;
use crate::{
    Agent, AgentId, Body, Error, Fact, Frame, Input, Label, Log, Tick, Vec2, Watch, math,
    unknown_name,
};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A frame being described. An agent that is left out has gone, and one with a new id is new.
#[must_use = "call `think` to get the intents"]
pub struct GameFrame<'a> {
    game: &'a mut Game,
    frame: Frame,
    agents: Vec<GameAgent>,
}

/// One agent of a [`GameFrame`]. Metres and seconds; x is east, y north and z up.
pub struct GameAgent {
    agent: Agent,
    /// Whether its kind or the game has given it a body.
    has_body: bool,
    has_heading: bool,
    tracing: bool,
    logs: Vec<Log>,
}

impl<'a> GameFrame<'a> {
    pub(super) fn new(game: &'a mut Game, dt: f32) -> Self {
        let mut frame = Frame::new(game.setup.level.clone(), dt);
        if let Some(Tick { frame: last, .. }) = game.last.as_deref() {
            (frame.tick, frame.time, frame.facts) =
                (last.tick + 1, last.time + f64::from(last.dt), last.facts.clone());
        }
        Self { game, frame, agents: Vec::new() }
    }

    /// Adds an agent, in any order, under the game's own id. Its kind chooses its body and stack.
    pub fn agent(&mut self, id: u64, kind: &str, at: impl Into<Vec2>) -> &mut GameAgent {
        let (id, at) = (AgentId(id), at.into());
        let known = self.game.setup.kinds.get_key_value(kind);
        let (kind, body) = known.map_or_else(
            || (Label::intern(kind), Body::default()),
            |(name, kind)| (*name, kind.body),
        );
        let last = self.game.last.as_ref().map(|tick| &tick.frame);
        let agent = match last
            .and_then(|last| Some((last.agent(id).filter(|was| was.kind == kind)?, last.dt)))
        {
            Some((was, dt)) => {
                let mut agent = Agent::new(id, was.name.clone(), kind, body, at);
                (agent.vel, agent.heading) =
                    ((self.frame.level.offset(was.at(), at) / dt).extend(0.0), was.heading);
                agent
            }
            None => Agent::new(id, format!("{kind}-{}", id.0), kind, body, at),
        };
        let tracing = self.game.watch != Watch::NONE;
        self.agents.push(GameAgent {
            agent,
            has_body: known.is_some(),
            has_heading: false,
            tracing,
            logs: Vec::new(),
        });
        self.agents.last_mut().expect("just pushed")
    }

    /// Announces a fact, such as a score. It stays until it is set again or withdrawn.
    pub fn fact(&mut self, name: &str, fact: impl Into<Fact>) {
        self.frame.facts.set(name, fact);
    }

    /// Withdraws a fact, so that this frame and those after it are without it.
    pub fn withdraw_fact(&mut self, name: &str) {
        self.frame.facts.remove(name);
    }

    /// Sets the keys that the player holds on this frame, for `script.player` and the like.
    pub fn input(&mut self, input: Input) {
        self.frame.input = input;
    }

    /// Decides for every agent. Read the result with [`Tick::intent`] or [`Tick::agents`].
    ///
    /// A refused frame changes nothing. A layer that panics is listed in the decisions' `failures`.
    pub fn think(mut self) -> Result<Arc<Tick>, Error> {
        self.agents.sort_by_key(|described| described.agent.id);
        self.check()?;
        let Self { game, mut frame, agents } = self;
        let mut logs = Vec::new();
        for GameAgent { mut agent, has_heading, logs: own, .. } in agents {
            if !has_heading {
                agent.face_velocity();
            }
            frame.agents.push(agent);
            logs.extend(own);
        }
        let mut decisions = game.brain.think(&frame, &game.watch);
        decisions.add_logs(&frame, logs);
        let tick = Arc::new(Tick::new(frame, decisions));
        #[cfg(feature = "timeline")]
        game.recording.push(&tick);
        game.last = Some(tick.clone());
        Ok(tick)
    }

    fn check(&self) -> Result<(), Error> {
        let dt = self.frame.dt;
        if !(dt.is_finite() && dt > 0.0) {
            return Err(Error::new(format!(
                "dt is {dt}, but must be above 0; skip the frame while the game is paused"
            )));
        }
        if let Some(GameAgent { agent, .. }) =
            self.agents.iter().find(|described| !described.has_body)
        {
            let unknown = unknown_name(
                "kind",
                &agent.kind,
                self.game.setup.kinds.keys().map(|kind| kind.as_str()),
            );
            return Err(Error::new(format!(
                "{unknown} (give an agent a `body` if only your own AI runs it)"
            )));
        }
        let agents = self.agents.iter().map(|described| &described.agent);
        if let Some((twin, _)) =
            agents.clone().zip(agents.clone().skip(1)).find(|(a, b)| a.id == b.id)
        {
            return Err(Error::new(format!("the id {} is in the frame twice", twin.id.0)));
        }
        let names = agents.map(|agent| &agent.name);
        let checked_before =
            |last: &Arc<Tick>| names.clone().eq(last.frame.agents.iter().map(|agent| &agent.name));
        let mut seen = BTreeSet::new();
        if !self.game.last.as_ref().is_some_and(checked_before)
            && let Some(name) = names
                .clone()
                .find(|name| !seen.insert(*name) || name.is_empty() || name.contains('/'))
        {
            return Err(Error::new(format!(
                "`{name}` cannot be this agent's name: a name is unique, not empty, and has no `/`"
            )));
        }
        Ok(())
    }
}

impl GameAgent {
    /// Its name in the debugger. By default, `KIND-ID`.
    pub fn name(&mut self, name: &str) -> &mut Self {
        if *self.agent.name != *name {
            self.agent.name = name.into();
        }
        self
    }

    /// Its velocity. By default, how it has moved since the frame before.
    pub fn velocity(&mut self, velocity: impl Into<Vec2>) -> &mut Self {
        self.agent.vel = velocity.into().extend(0.0);
        self
    }

    /// Where it faces, in radians anticlockwise from +x. By default, the way that it last moved.
    pub fn heading(&mut self, heading: f32) -> &mut Self {
        (self.agent.heading, self.has_heading) = (math::wrap_angle(heading), true);
        self
    }

    /// The height of its centre. By default, 0.
    pub fn z(&mut self, z: f32) -> &mut Self {
        self.agent.pos.z = z;
        self
    }

    /// Its shape and limits on this frame. By default, its kind's.
    pub fn body(&mut self, body: Body) -> &mut Self {
        (self.agent.body, self.has_body) = (body, true);
        self
    }

    /// Its team, whose coach gives it orders.
    pub fn team(&mut self, team: &str) -> &mut Self {
        self.agent.team = Some(Label::intern(team));
        self
    }

    /// The goal with which its intent starts on this frame.
    pub fn goal(&mut self, goal: impl Into<Vec2>) -> &mut Self {
        self.agent.goal = Some(goal.into());
        self
    }

    /// The id of the target with which its intent starts on this frame.
    pub fn target(&mut self, id: u64) -> &mut Self {
        self.agent.target = Some(AgentId(id));
        self
    }

    /// Starts a layer named `layer` for AI of the game's own, in which to say what it did and why.
    pub fn log(&mut self, layer: &'static str) -> &mut Log {
        self.logs.push(Log::new(self.agent.id, layer, self.tracing));
        self.logs.last_mut().expect("just pushed")
    }
}
