//! The traits that a plugin implements.

use crate::brain::effects::Effect;
use crate::{
    Agent, Body, Command, Contact, Declared, Error, Facts, Frame, Intent, Label, Level, Name,
    Neighbour, Prop, PropKey, PropType, Registry, Rng, Senses, Status, Stimulus, Trace,
};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

/// A family of behaviours, coaches and rules that is enabled as one.
pub trait Plugin {
    /// A short lower-case name, such as `"monster"`.
    fn name(&self) -> &'static str;

    /// Adds the family to the registry.
    fn register(&self, registry: &mut Registry);
}

/// Plain data that can be copied, stored and edited: parameters and state.
///
/// Doc comments and `#[schemars(range(..))]` on its fields become tooltips, sliders and checks.
/// A `Vec2` field needs `#[schemars(with = "[f32; 2]")]`. The inspector takes such a pair for a place,
/// and gives it a handle, unless it has `#[schemars(extend("format" = "vector"))]` or is named like a velocity.
pub trait Data:
    Clone + Default + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static
{
}

impl<T: Clone + Default + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static> Data
    for T
{
}

/// What a behaviour is for. The search for a cure swaps a layer only for one with the same job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Job {
    /// It takes the agent to its goal or target.
    Move,
    /// It steers round other agents.
    Avoid,
    /// It plays a fixed part in the scene, whatever is in its way.
    Script,
    /// It obeys a person's input.
    Player,
    /// Any other job, by a name such as `"orbit"`.
    Other(&'static str),
}

/// One layer of an agent's stack. The implementing struct is its parameters.
pub trait Behaviour: Data {
    /// `"plugin.behaviour"`, as scenarios write it.
    const NAME: &'static str;

    /// Whether it ever calls [`Cx::fail`]. It only keeps a warning off the options below it.
    const CAN_FAIL: bool = false;

    /// What it is for, if another behaviour could stand in for it.
    const JOB: Option<Job> = None;

    /// What each agent remembers between ticks; `()` for nothing. If it is an enum, or has an enum
    /// field called `mode`, that variant is kept for every agent and makes its lane on the timeline.
    type State: Data;

    /// Edits the intent that the earlier layers left, and says why.
    fn decide(&self, state: &mut Self::State, intent: &mut Intent, cx: &mut Cx<'_>);

    /// Refuses parameters that are each in range but make no sense together.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// Refuses parameters that name what the scenario does not have, such as a misspelt prop.
    fn check_names(&self, _declared: &Declared<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Builds whatever it keeps in [`Level::cached`] for such a body, so that no tick has to. It is
    /// called for each kind before the first tick, and when a game sets a new level.
    fn prepare(&self, _body: &Body, _level: &Level) {}

    /// Answers "why not that one?" in the inspector: traces the tests that `other` must pass to be
    /// noticed or picked, and a reason. It is never called in a run, and only its trace is kept.
    ///
    /// Without it, the inspector shows what the layer traces with only those two agents there.
    fn explain_other(&self, _state: &Self::State, _other: &Agent, _cx: &mut Cx<'_>) {}

    /// Called when the nested stack that it is in ends or is cut off. By default it forgets
    /// everything; keep only what must outlast that, such as a cooldown.
    fn restart(&self, state: &mut Self::State) {
        *state = Self::State::default();
    }
}

/// A behaviour whose agents must agree, as on who goes first through a door.
///
/// Register it with [`Registry::coordinated`]. Each agent leaves what it wants in its state, finds
/// the verdict there on the next tick, and acts on it and explains it in [`Behaviour::decide`].
pub trait Coordinated: Behaviour {
    /// Whether every use of the layer is a member, even in a nested stack that is not running.
    /// If not, an agent is one member, for its first use that is running.
    const EVERY_USE: bool = false;

    /// Runs once a tick, before any stack, on every agent that has this layer and is not suspended.
    /// They come by kind, and then by id.
    fn coordinate(members: &mut [Member<'_, Self>], senses: &Senses<'_>, rng: &mut Rng);
}

/// One agent of a [`Coordinated`] behaviour.
#[non_exhaustive]
pub struct Member<'a, B: Behaviour> {
    /// The agent.
    pub agent: &'a Agent,
    /// Its parameters.
    pub params: &'a B,
    /// Its state.
    pub state: &'a mut B::State,
}

/// What a behaviour is given. The fields are separate so that it can trace while it walks its neighbours.
#[non_exhaustive]
pub struct Cx<'a> {
    /// The agent that is deciding.
    pub me: &'a Agent,
    /// The frame.
    pub senses: &'a Senses<'a>,
    /// Random numbers for this agent, layer and tick.
    pub rng: Rng,
    /// Where to say why.
    pub trace: Trace,
    pub(crate) effects: Vec<Effect>,
    pub(crate) status: Status,
}

impl<'a> Cx<'a> {
    /// The intent's target, if it has one that still exists.
    #[inline]
    pub fn target(&self, intent: &Intent) -> Option<Neighbour<'a>> {
        self.senses.see(self.me, intent.target?)
    }

    /// Where to go: the intent's goal, or else where its target is.
    #[inline]
    pub fn destination(&self, intent: &Intent) -> Option<Vec2> {
        intent.goal.or_else(|| Some(self.senses.agent(intent.target?)?.at()))
    }

    /// The shortest way from this agent to `point`.
    #[inline]
    pub fn offset_to(&self, point: Vec2) -> Vec2 {
        self.senses.offset(self.me.at(), point)
    }

    /// [`Cx::prop_of`] the agent that is deciding.
    #[inline]
    pub fn prop<T: PropType + ?Sized>(&mut self, key: PropKey<T>) -> Option<T::Value<'a>> {
        self.trace.prop(self.me, key)
    }

    /// An agent's prop, if it has one. One of another type makes this layer fail, with the agent and key.
    #[inline]
    pub fn prop_of<'b, T: PropType + ?Sized>(
        &mut self,
        agent: &'b Agent,
        key: PropKey<T>,
    ) -> Option<T::Value<'b>> {
        self.trace.prop(agent, key)
    }

    /// Puts a stimulus in the next frame, with this agent as its source.
    pub fn emit(&mut self, what: impl Into<Name>, at: Vec2, range: f32) {
        let stimulus = Stimulus::new(what, at, range).by(self.me.id);
        match stimulus.check(self.effects.len()) {
            Ok(()) => self.effects.push(Effect::Emit(stimulus)),
            Err(error) => self.trace.refuse(error),
        }
    }

    /// Sets an agent's prop for the next frame, by a command. One of another type makes this layer fail.
    pub fn set_prop(&mut self, agent: &Agent, key: impl Into<Label>, value: impl Into<Prop>) {
        let (key, value) = (key.into(), value.into());
        match agent.props.clone().set(&key, value.clone()) {
            Ok(()) => self.effects.push(Effect::Set(agent.id, key, value)),
            Err(error) => self.trace.refuse(error.of(&agent.name)),
        }
    }

    /// Adds to a number in the same way, if the agent has it. Changes on one tick add up.
    pub fn add_to_prop(&mut self, agent: &Agent, key: impl Into<Label>, amount: f64) {
        let key = key.into();
        if self.prop_of(agent, PropKey::<f64>::new(key.as_str())).is_some() {
            self.effects.push(Effect::Add(agent.id, key, amount));
        }
    }

    /// Tells the choosing layer above that this layer has done what it is for.
    #[inline]
    pub fn done(&mut self) {
        self.status = Status::Done;
    }

    /// Tells the choosing layer above that this layer cannot do what it is for.
    #[inline]
    pub fn fail(&mut self) {
        self.status = Status::Failed;
    }
}

/// Thinks for a team, before its members do. The implementing struct is its parameters.
pub trait Coach: Data {
    /// `"plugin.coach"`, as scenarios write it.
    const NAME: &'static str;

    /// What it remembers between ticks.
    type State: Data;

    /// Writes each member's starting intent. The orders are sorted by the members' ids.
    fn direct(&self, state: &mut Self::State, orders: &mut [Order<'_>], cx: &mut CoachCx<'_>);

    /// Refuses parameters that are each in range but make no sense together.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// A member of a team, and the intent that its stack will start from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Order<'a> {
    /// The member.
    pub member: &'a Agent,
    /// Its starting intent.
    pub intent: Intent,
}

/// What a coach is given.
#[non_exhaustive]
pub struct CoachCx<'a> {
    /// The team that it coaches.
    pub team: Label,
    /// The frame.
    pub senses: &'a Senses<'a>,
    /// Random numbers for this team and tick.
    pub rng: Rng,
    /// Where to say why.
    pub trace: Trace,
}

impl CoachCx<'_> {
    /// An agent's prop, if it has one. One of another type makes this coach fail, with the agent and key.
    #[inline]
    pub fn prop_of<'b, T: PropType + ?Sized>(
        &mut self,
        agent: &'b Agent,
        key: PropKey<T>,
    ) -> Option<T::Value<'b>> {
        self.trace.prop(agent, key)
    }
}

/// Referees a [`crate::World`] after each move. The implementing struct is its parameters.
pub trait Rule: Data {
    /// `"plugin.rule"`, as scenarios write it.
    const NAME: &'static str;

    /// What it remembers between ticks.
    type State: Data;

    /// Looks at the move just made, and issues commands that land before the next frame.
    fn judge(&self, state: &mut Self::State, cx: &mut RuleCx<'_>);

    /// Writes its facts for `frame`. It is called before every frame, the first included.
    fn announce(&self, _state: &Self::State, _frame: &Frame, _facts: &mut Facts) {}

    /// Refuses parameters that are each in range but make no sense together.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// What a rule is given.
#[non_exhaustive]
pub struct RuleCx<'a> {
    /// The frame on which the agents decided.
    pub before: &'a Frame,
    /// The same agents after the move.
    pub after: &'a Frame,
    /// Their final intents, in the same order.
    pub intents: &'a [Intent],
    /// What touched what during the move.
    pub contacts: &'a [Contact],
    /// Random numbers for this rule and tick.
    pub rng: Rng,
    /// Where to say why.
    pub trace: Trace,
    /// Push rulings here.
    pub commands: Vec<Command>,
}

impl RuleCx<'_> {
    /// An agent's prop, if it has one. One of another type makes this rule fail, with the agent and key.
    #[inline]
    pub fn prop_of<'b, T: PropType + ?Sized>(
        &mut self,
        agent: &'b Agent,
        key: PropKey<T>,
    ) -> Option<T::Value<'b>> {
        self.trace.prop(agent, key)
    }
}
