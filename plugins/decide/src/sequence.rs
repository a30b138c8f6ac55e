//! `decide.sequence`: each step in turn.

use crate::timing::has_passed;
use crate::{check_condition, check_each, never_runs};
use tickscope_core::{ChoiceCx, Chooser, Declared, Error, Stack, Status, prelude::*};
use tickscope_query::Condition;

/// Runs each step in turn. It is done after the last, fails when one fails, and then starts again.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Sequence {
    /// In order. When one ends, the next begins on the same tick.
    steps: Vec<Step>,
    /// Whether it starts from the first step on every tick, so that earlier steps guard later ones.
    rechecks: bool,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Step {
    /// The layer's mode while this step runs.
    name: Label,
    /// It ends when this holds, if its stack is not done first.
    until: Option<Condition>,
    /// It ends after so many seconds, if its stack is not done first.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    seconds: Option<f32>,
    /// Its layers.
    stack: Stack,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// The step that is running.
    step: Option<Label>,
    /// The seconds for which it has run.
    elapsed: f64,
}

impl Chooser for Sequence {
    const NAME: &'static str = "decide.sequence";
    type State = State;

    fn choose(&self, state: &mut State, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        let was = std::mem::take(state);
        let resumed = was.step.and_then(|name| self.steps.iter().position(|it| it.name == name));
        for (index, step) in self.steps.iter().enumerate() {
            // A wait that is over stays over, even when the steps are checked again.
            let is_behind = resumed.is_some_and(|resumed| index < resumed);
            if is_behind && (!self.rechecks || step.seconds.is_some()) {
                cx.about(index, |trace| _ = trace.why("it has had its turn"));
                continue;
            }
            let elapsed = if resumed == Some(index) { was.elapsed } else { 0.0 };
            if step.is_over(index, elapsed, intent, cx) {
                continue;
            }
            match cx.run(index, intent) {
                Status::Done => {}
                Status::Running => {
                    *state =
                        State { step: Some(step.name), elapsed: elapsed + f64::from(cx.senses.dt) };
                    let (number, count) = (index + 1, self.steps.len());
                    cx.trace
                        .why("running a step")
                        .detail(format_args!("step {number} of {count}: {}", step.name));
                    return Status::Running;
                }
                Status::Failed => {
                    cx.trace.why("a step failed").detail(format_args!("{} failed", step.name));
                    return Status::Failed;
                }
            }
        }
        cx.trace.why("every step is done");
        Status::Done
    }

    fn check(&self, declared: &Declared<'_>) -> Result<(), Error> {
        check_each("steps", &self.steps, |step| {
            check_condition("until", step.until.as_ref(), declared)
        })
    }

    fn warnings(&self, _: &[bool]) -> Vec<Error> {
        let never_ends = |step: &Step| {
            step.stack.is_empty()
                && step.seconds.is_none()
                && step.until.as_ref().is_none_or(|it| it.constant() == Some(false))
        };
        let stop = self.steps.windows(2).position(|pair| never_ends(&pair[0]));
        let warning = stop.map(|stop| {
            let cause = format!(
                "`{}` before it never ends; give that `seconds` or `until`",
                self.steps[stop].name
            );
            never_runs("steps", stop + 1, &self.steps[stop + 1].name, cause)
        });
        Vec::from_iter(warning)
    }
}

impl Step {
    fn is_over(&self, index: usize, elapsed: f64, intent: &Intent, cx: &mut ChoiceCx<'_>) -> bool {
        if let Some(seconds) = self.seconds {
            let is_up = has_passed(elapsed, seconds, cx);
            cx.about(index, |trace| {
                trace.value("seconds left", (seconds - elapsed as f32).max(0.0))
            });
            if is_up {
                cx.about(index, |trace| _ = trace.why("its seconds have passed"));
                return true;
            }
        }
        let holds = self.until.as_ref().is_some_and(|until| until.holds(Some(index), intent, cx));
        if holds {
            cx.about(index, |trace| trace.conclude("its `until` holds"));
        }
        holds
    }
}
