//! The small layers that change how one stack ends, and `decide.check`.

use crate::check_condition;
use crate::timing::has_passed;
use tickscope_core::{ChoiceCx, Chooser, Declared, Error, Stack, Status, prelude::*};
use tickscope_query::Condition;

/// Is done if a condition holds, and else fails.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Check {
    /// The condition.
    that: Option<Condition>,
}

impl Chooser for Check {
    const NAME: &'static str = "decide.check";
    type State = ();

    fn choose(&self, (): &mut (), intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        let holds = self.that.as_ref().is_none_or(|that| that.holds(None, intent, cx));
        cx.trace.conclude(if holds { "it holds" } else { "it does not hold" });
        if holds { Status::Done } else { Status::Failed }
    }

    fn check(&self, declared: &Declared<'_>) -> Result<(), Error> {
        check_condition("that", self.that.as_ref(), declared)
    }
}

/// Is done when its stack ends, however that is. With no stack, it is done at once.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Succeed {
    /// Its layers.
    stack: Stack,
}

impl Chooser for Succeed {
    const NAME: &'static str = "decide.succeed";
    type State = ();

    fn choose(&self, (): &mut (), intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        end_as(Status::Done, &self.stack, intent, cx)
    }
}

/// Fails when its stack ends, however that is. With no stack, it fails at once.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Fail {
    /// Its layers.
    stack: Stack,
}

impl Chooser for Fail {
    const NAME: &'static str = "decide.fail";
    type State = ();

    fn choose(&self, (): &mut (), intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        end_as(Status::Failed, &self.stack, intent, cx)
    }
}

fn end_as(ending: Status, stack: &Stack, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
    let is_running = !stack.is_empty() && cx.run(0, intent) == Status::Running;
    say(if is_running { Status::Running } else { ending }, cx)
}

fn say(status: Status, cx: &mut ChoiceCx<'_>) -> Status {
    cx.trace.why(match status {
        Status::Running => "its stack is running",
        Status::Done => "it is done",
        Status::Failed => "it fails",
    });
    status
}

/// Fails when its stack is done, and is done when its stack fails.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Invert {
    /// Its layers.
    stack: Stack,
}

impl Chooser for Invert {
    const NAME: &'static str = "decide.invert";
    type State = ();

    fn choose(&self, (): &mut (), intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        let status = match cx.run(0, intent) {
            Status::Running => Status::Running,
            Status::Done => Status::Failed,
            Status::Failed => Status::Done,
        };
        say(status, cx)
    }
}

/// Starts its stack afresh on the tick after it is done. It fails when the stack does.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Repeat {
    /// It is done after so many rounds. Left out, it goes on for ever.
    #[schemars(range(min = 1, max = 1_000_000))]
    times: Option<u32>,
    /// Its layers.
    stack: Stack,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Rounds {
    /// How many times its stack has been done.
    rounds: u32,
}

impl Chooser for Repeat {
    const NAME: &'static str = "decide.repeat";
    type State = Rounds;

    fn choose(&self, state: &mut Rounds, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        let status = cx.run(0, intent);
        state.rounds = state.rounds.saturating_add((status == Status::Done).into());
        if status != Status::Failed && self.times.is_none_or(|times| state.rounds < times) {
            return say(Status::Running, cx);
        }
        state.rounds = 0;
        say(status, cx)
    }
}

/// Cuts its stack off and fails if that has not ended in time.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct TimeLimit {
    /// How long its stack may run.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    seconds: f32,
    /// Its layers.
    stack: Stack,
}

impl Default for TimeLimit {
    fn default() -> Self {
        Self { seconds: 10.0, stack: Stack::default() }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Clock {
    /// The seconds for which its stack has run.
    elapsed: f64,
}

impl Chooser for TimeLimit {
    const NAME: &'static str = "decide.time_limit";
    type State = Clock;

    fn choose(&self, clock: &mut Clock, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        let elapsed = std::mem::take(&mut clock.elapsed);
        cx.trace.value("seconds left", (self.seconds - elapsed as f32).max(0.0));
        if has_passed(elapsed, self.seconds, cx) {
            cx.trace.why("its time is up").detail(format_args!("its {} s are up", self.seconds));
            return Status::Failed;
        }
        let status = cx.run(0, intent);
        if status == Status::Running {
            clock.elapsed = elapsed + f64::from(cx.senses.dt);
        }
        say(status, cx)
    }
}
