//! `decide.random`: an option drawn by weight.

use crate::{check_condition, check_each, never_runs};
use tickscope_core::{ChoiceCx, Chooser, Declared, Error, Stack, Status, prelude::*};
use tickscope_query::Condition;

/// Draws an option by weight and keeps to it until it is done. If it fails, another is drawn.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Random {
    /// Those to draw from.
    options: Vec<Choice>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Choice {
    /// The layer's mode while this option runs.
    name: Label,
    /// Its chance, beside the others'.
    #[schemars(range(min = 0.0, max = 1e6))]
    weight: f32,
    /// It is in the draw only if this holds.
    when: Option<Condition>,
    /// Its layers.
    stack: Stack,
}

impl Default for Choice {
    fn default() -> Self {
        Self { name: Label::default(), weight: 1.0, when: None, stack: Stack::default() }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// The option that is running.
    running: Option<Label>,
}

impl Chooser for Random {
    const NAME: &'static str = "decide.random";
    type State = State;

    fn choose(&self, state: &mut State, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        let mut kept = state
            .running
            .take()
            .and_then(|name| self.options.iter().position(|it| it.name == name));
        let (mut hat, mut failed) = (None, None);
        while let Some(index) = kept.take().or_else(|| {
            let hat = hat.get_or_insert_with(|| self.hat(failed, intent, cx));
            self.draw(hat, cx)
        }) {
            let (name, status) = (self.options[index].name, cx.run(index, intent));
            if status != Status::Failed {
                state.running = (status == Status::Running).then_some(name);
                cx.trace
                    .why("running the option that it drew")
                    .detail(format_args!("it drew {name}"));
                return status;
            }
            failed = Some(index);
        }
        cx.trace.why("no option can run");
        Status::Failed
    }

    fn check(&self, declared: &Declared<'_>) -> Result<(), Error> {
        check_each("options", &self.options, |option| {
            check_condition("when", option.when.as_ref(), declared)
        })
    }

    fn warnings(&self, _: &[bool]) -> Vec<Error> {
        let weightless = self.options.iter().enumerate().filter(|(_, option)| option.weight == 0.0);
        weightless
            .map(|(index, it)| never_runs("options", index, &it.name, "its weight is 0"))
            .collect()
    }
}

impl Random {
    /// The options that can be drawn.
    fn hat(&self, failed: Option<usize>, intent: &Intent, cx: &mut ChoiceCx<'_>) -> Vec<usize> {
        let mut is_in = |index: usize, option: &Choice| {
            let holds = option.when.as_ref().is_none_or(|when| when.holds(Some(index), intent, cx));
            cx.about(index, |trace| {
                trace.conclude(if holds { "it was not drawn" } else { "its `when` does not hold" });
                trace.value("weight", option.weight);
            });
            holds && option.weight > 0.0
        };
        let others = self.options.iter().enumerate().filter(|(index, _)| Some(*index) != failed);
        others.filter(|(index, option)| is_in(*index, option)).map(|(index, _)| index).collect()
    }

    fn draw(&self, hat: &mut Vec<usize>, cx: &mut ChoiceCx<'_>) -> Option<usize> {
        let last = hat.len().checked_sub(1)?;
        let mut left = cx.rng.unit() * hat.iter().map(|&it| self.options[it].weight).sum::<f32>();
        let drawn = hat.iter().position(|&index| {
            left -= self.options[index].weight;
            left < 0.0
        });
        Some(hat.remove(drawn.unwrap_or(last)))
    }
}
