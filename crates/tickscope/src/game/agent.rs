//! Describing one agent of a game's frame.

use super::Game;
use crate::{Agent, AgentId, AgentSpec, Body, Error, Label, Log, Prop, Vec2, math};
use serde_json::Value;

/// One agent of a [`super::GameFrame`]. Metres and seconds; x is east, y north and z up.
pub struct GameAgent {
    pub(super) agent: Agent,
    /// Whether its kind or the game has given it a body.
    pub(super) has_body: bool,
    /// Its index in the frame before, if it was there.
    was_at: Option<u32>,
    is_new: bool,
    /// The heading that the game gave.
    heading: Option<f32>,
    /// Its team on the frame before, which spares looking the name up again.
    last_team: Option<Label>,
    tracing: bool,
    extras: Option<Box<Extras>>,
}

/// A kind as the game names it.
#[derive(Clone, Copy)]
pub(super) struct KindInfo {
    pub(super) name: Label,
    /// `None` if the setup does not have the kind.
    pub(super) body: Option<Body>,
}

/// What few agents have on any one frame.
#[derive(Default)]
struct Extras {
    logs: Vec<Log>,
    /// Each path, starting at the layer, with its value.
    edits: Vec<(String, Value)>,
    /// The first prop that was refused.
    refusal: Option<Error>,
}

impl GameAgent {
    #[inline]
    pub(super) fn new(game: &Game, id: AgentId, kind: &KindInfo, at: Vec2, tracing: bool) -> Self {
        let KindInfo { name: kind, body } = *kind;
        let (has_body, body) = (body.is_some(), body.unwrap_or_default());
        let last = game.last.as_ref().map(|tick| &tick.frame);
        let in_last = last.and_then(|last| Some((last, last.index_of(id)?)));
        let in_last = in_last.filter(|(last, index)| last.agents[*index].kind == kind);
        let was = in_last.map(|(last, index)| &last.agents[index]);
        let was = game.roster.newer(id).filter(|newer| newer.kind == kind).or(was);
        let mut agent = match was {
            Some(was) => {
                let mut agent = Agent::new(id, was.name.clone(), was.kind, body, at);
                (agent.heading, agent.props) = (was.heading, was.props.clone());
                agent
            }
            None => {
                let mut agent = Agent::new(id, format!("{kind}-{}", id.0), kind, body, at);
                let props =
                    game.setup.kinds.get(&kind).and_then(|it| agent.props_over(&it.props).ok());
                agent.props = props.unwrap_or_default();
                agent
            }
        };
        if let Some((last, index)) = in_last {
            let moved = game.setup.level.offset(last.agents[index].at(), at);
            agent.vel = (moved / last.dt).extend(0.0);
        }
        Self {
            agent,
            has_body,
            was_at: in_last.map(|(_, index)| index as u32),
            is_new: was.is_none(),
            heading: None,
            last_team: was.and_then(|was| was.team),
            tracing,
            extras: None,
        }
    }

    /// Whether this is its first frame. One that is back from being suspended is not new.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// If it is new, gives it the name, heading, props and own parameters of one of
    /// [`Game::starts`], such as its patrol.
    pub fn start(&mut self, start: &AgentSpec) -> &mut Self {
        if self.is_new {
            start.name.iter().for_each(|name| _ = self.name(name));
            start.heading_deg.iter().for_each(|degrees| _ = self.heading(degrees.to_radians()));
            start.props.iter().for_each(|(key, value)| _ = self.prop(key, value.clone()));
            start.overrides.iter().for_each(|(layer, params)| _ = self.set(layer, params));
        }
        self
    }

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

    /// Where it faces, in radians anticlockwise from +x. By default it turns as its last intent
    /// asked, within its turn rate, or else faces the way that it last moved.
    pub fn heading(&mut self, heading: f32) -> &mut Self {
        self.heading = Some(math::wrap_angle(heading));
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
        let same = self.last_team.filter(|last| *last == team);
        self.agent.team = Some(same.unwrap_or_else(|| Label::intern(team)));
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

    /// The facing with which its intent starts on this frame, in radians anticlockwise from +x.
    pub fn face(&mut self, face: f32) -> &mut Self {
        self.agent.face = Some(math::wrap_angle(face));
        self
    }

    /// The pace with which its intent starts on this frame, in m/s.
    pub fn pace(&mut self, pace: f32) -> &mut Self {
        self.agent.pace = Some(pace);
        self
    }

    /// Sets a prop, which stays until it is set again. One that is NaN, past the limits or of
    /// another type than it was makes `think` refuse the frame.
    #[inline]
    pub fn prop(&mut self, key: impl AsRef<str>, value: impl Into<Prop>) -> &mut Self {
        if let Err(error) = self.agent.props.set(key.as_ref(), value) {
            self.extras.get_or_insert_default().refusal.get_or_insert(error);
        }
        self
    }

    /// Whether its layers stop for this frame, as when it is stunned. They keep their states, and
    /// others still sense it. To leave it out of frames altogether, see [`Game::suspend`].
    pub fn suspended(&mut self, suspended: bool) -> &mut Self {
        self.agent.suspended = suspended;
        self
    }

    /// Sets a parameter or a state field of its own, by a path such as `monster.hunter/patrol`,
    /// before it decides on this frame. It lasts, so call it once: when it [`is_new`](Self::is_new).
    pub fn set(&mut self, path: &str, value: impl serde::Serialize) -> &mut Self {
        let edit = (path.to_owned(), crate::edit::to_json(&value));
        self.extras.get_or_insert_default().edits.push(edit);
        self
    }

    /// Starts a layer named `layer` for AI of the game's own, in which to say what it did and why.
    pub fn log(&mut self, layer: &'static str) -> &mut Log {
        let logs = &mut self.extras.get_or_insert_default().logs;
        logs.push(Log::new(self.agent.id, layer, self.tracing));
        logs.last_mut().expect("just pushed")
    }

    pub(super) fn edits(&self) -> &[(String, Value)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.edits)
    }

    #[inline]
    pub(super) fn check(&self) -> Result<(), Error> {
        let Agent { name, face, pace, .. } = &self.agent;
        let error = if let Some(error) = self.extras.as_ref().and_then(|it| it.refusal.clone()) {
            error.within("props")
        } else if face.is_some_and(|face| !face.is_finite()) {
            Error::new("a facing must be finite")
        } else if pace.is_some_and(|pace| !(pace.is_finite() && pace >= 0.0)) {
            Error::new("a pace must be finite, and not negative")
        } else {
            return Ok(());
        };
        Err(error.within(name).within("agents"))
    }

    /// Adds what follows from its last intent, and hands its logs over.
    #[inline]
    pub(super) fn finish(&mut self, game: &Game, logs: &mut Vec<Log>) {
        let Self { agent, heading, was_at, extras, .. } = self;
        if heading.is_none() {
            agent.face_velocity();
        }
        if let Some((last, index)) = game.last.as_ref().zip(*was_at) {
            let intent = &last.decisions.intents()[index as usize];
            game.brain.finish_move(agent, &last.frame, index as usize, intent);
        }
        agent.heading = heading.unwrap_or(agent.heading);
        if let Some(extras) = extras {
            logs.append(&mut extras.logs);
        }
    }
}
