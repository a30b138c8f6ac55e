//! Layers that hold stacks of further layers, and choose which of them run.

use crate::brain::turn::Turn;
use crate::brain::walk::Walk;
use crate::{Agent, Data, Declared, Error, Intent, Label, Note, Rng, Senses, StateJson, Trace};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::borrow::Cow;
use std::sync::Arc;

/// How a layer or a stack stands after a tick.
///
/// A layer is running unless it says otherwise. A stack fails, and stops there, when one of its
/// layers does. It is done when one of its layers is and none fails.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// It has more to do.
    #[default]
    Running,
    /// It has done what it is for.
    Done,
    /// It cannot do what it is for.
    Failed,
}

/// A layer that holds stacks and runs some of them in its place. The implementing struct is its
/// parameters. Register it with [`crate::Registry::chooser`].
///
/// A recording must show its tree without its code, so its stacks are found by the names of its
/// fields. It has one [`Stack`] in a field called `stack`, or else a list called `options`, `steps`
/// or `states` of structs that each have a `name` and a `stack`. They are numbered from 0.
pub trait Chooser: Data {
    /// `"plugin.behaviour"`, as scenarios write it.
    const NAME: &'static str;

    /// What each agent remembers between ticks.
    type State: Data;

    /// Runs stacks with [`ChoiceCx::run`], and says why. Any that was running and is not run now is
    /// cut off. Its mode is the name of the last that it ran and that did not fail.
    fn choose(&self, state: &mut Self::State, intent: &mut Intent, cx: &mut ChoiceCx<'_>)
    -> Status;

    /// As [`crate::Behaviour::restart`].
    fn restart(&self, state: &mut Self::State) {
        *state = Self::State::default();
    }

    /// Refuses parameters that make no sense together, or that name what is not there.
    fn check(&self, _declared: &Declared<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// What is allowed but probably not meant, such as a stack that can never run. `can_fail` has
    /// for each stack whether it holds a chooser or a layer that [says it can](crate::Behaviour::CAN_FAIL).
    fn warnings(&self, _can_fail: &[bool]) -> Vec<Error> {
        Vec::new()
    }
}

/// The layers within a [`Chooser`]'s parameters. The brain builds and runs them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Stack(Arc<Vec<Value>>);

impl Stack {
    /// Whether it has no layers, and so is always running.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl JsonSchema for Stack {
    fn schema_name() -> Cow<'static, str> {
        "Stack".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "array", "format": "stack"})
    }
}

/// What a [`Chooser`] is given.
#[non_exhaustive]
pub struct ChoiceCx<'a> {
    /// The agent that is deciding.
    pub me: &'a Agent,
    /// The frame.
    pub senses: &'a Senses<'a>,
    /// Random numbers for this agent, layer and tick.
    pub rng: Rng,
    /// Where to say why.
    pub trace: Trace,
    pub(crate) turn: Turn,
    pub(crate) walk: Walk<'a>,
}

/// An agent part of the way through its stack, as a condition sees it.
#[doc(hidden)]
pub struct Deciding<'a> {
    pub me: &'a Agent,
    pub senses: &'a Senses<'a>,
    pub intent: &'a Intent,
    /// Of the layers and stacks so far.
    pub notes: &'a [Note],
    /// The state of one of those layers, unless it is still deciding.
    pub state: &'a dyn Fn(Label) -> Option<StateJson>,
}

impl ChoiceCx<'_> {
    /// Runs a stack on the intent. A stack runs at most once a tick; a second call only repeats its status.
    ///
    /// One that fails leaves the intent as it was, emits nothing and sets no prop. One that has
    /// failed or is done starts afresh next time.
    #[inline]
    pub fn run(&mut self, stack: usize, intent: &mut Intent) -> Status {
        self.run_held(stack, intent)
    }

    /// The same for a stack that will not run again for so many ticks, from 1 to 60. Its layers'
    /// [`Senses::dt`] is that long. Call [`ChoiceCx::pause`] on the ticks between.
    pub fn run_for(&mut self, stack: usize, ticks: u32, intent: &mut Intent) -> Status {
        let outer = self.senses;
        let ticks = ticks.clamp(1, crate::limits::TICKS_BETWEEN_DECISIONS);
        self.senses = Some(&self.walk.slower[ticks as usize - 1])
            .filter(|it| it.dt > outer.dt)
            .unwrap_or(outer);
        let status = self.run_held(stack, intent);
        self.senses = outer;
        status
    }

    /// Keeps a stack from being cut off, though it does not run on this tick.
    #[inline]
    pub fn pause(&mut self, stack: usize) {
        self.turn.pause(stack);
    }

    /// Keeps the states of a stack that has just said it is done, so that it goes on from there.
    #[inline]
    pub fn keep(&mut self, stack: usize) {
        self.turn.keep(stack);
    }

    /// Cuts off a stack that has not yet run on this tick, so that it starts afresh even if it runs now.
    pub fn cut_off(&mut self, stack: usize) {
        self.cut_off_held(stack);
    }

    /// Traces what concerns one stack. The reason given here is why it did not run, and a value
    /// called `score` is drawn as a bar.
    #[inline]
    pub fn about<T>(&mut self, stack: usize, say: impl FnOnce(&mut Trace) -> T) -> T {
        self.about_held(stack, say)
    }
}
