//! `decide.utility`: the option with the best score.

use crate::{check_each, never_runs};
use tickscope_core::{ChoiceCx, Chooser, Declared, Error, Stack, Status, prelude::*};
use tickscope_query::Score;

/// On every tick, runs the option with the best score, or the next best if that fails.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Utility {
    /// Of two with the same score, the one that is running wins, or else the first.
    options: Vec<Choice>,
    /// Added to the score of the option that is running, so that near ties do not flicker.
    #[schemars(range(min = 0.0, max = 1e9))]
    stickiness: f32,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Choice {
    /// The layer's mode while this option runs.
    name: Label,
    /// A query that gives a number; left out, it is 0. With a value missing, the option cannot run.
    score: Option<Score>,
    /// Its layers.
    stack: Stack,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// The option that is running.
    running: Option<Label>,
}

impl Chooser for Utility {
    const NAME: &'static str = "decide.utility";
    type State = State;

    fn choose(&self, state: &mut State, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        let was = state.running.take();
        let mut ranked = Vec::with_capacity(self.options.len());
        for (index, option) in self.options.iter().enumerate() {
            let Some(score) = option.score(index, intent, cx) else { continue };
            let is_running = was == Some(option.name);
            let bonus = if is_running { self.stickiness } else { 0.0 };
            if bonus > 0.0 {
                cx.about(index, |trace| trace.value("stickiness", bonus));
            }
            ranked.push((index, score + bonus, is_running));
        }
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.2.cmp(&a.2)));

        let mut ranked = ranked.into_iter();
        while let Some((index, best, is_running)) = ranked.next() {
            let (name, status) = (self.options[index].name, cx.run(index, intent));
            if status == Status::Failed {
                continue;
            }
            let sticky =
                if is_running && self.stickiness > 0.0 { " with its stickiness" } else { "" };
            for (loser, score, _) in ranked {
                cx.about(loser, |trace| {
                    trace.why("outscored").detail(format_args!(
                        "it scores {score:.2}, and {name} scores {best:.2}{sticky}"
                    ));
                });
            }
            state.running = (status == Status::Running).then_some(name);
            cx.trace
                .why("running the best option")
                .detail(format_args!("{name} scores best, at {best:.2}{sticky}"));
            return status;
        }
        cx.trace.why("no option can run");
        Status::Failed
    }

    fn check(&self, declared: &Declared<'_>) -> Result<(), Error> {
        check_each("options", &self.options, |option| {
            option
                .score
                .as_ref()
                .map_or(Ok(()), |it| it.check(declared))
                .map_err(|it| it.within("score"))
        })
    }

    fn warnings(&self, can_fail: &[bool]) -> Vec<Error> {
        let fixed = |option: &Choice| option.score.as_ref().map_or(Some(0.0), Score::constant);
        let warning = |(index, option): (usize, &Choice)| {
            let own = fixed(option)?;
            let (better, _) = self
                .options
                .iter()
                .zip(can_fail)
                .find(|(it, can_fail)| fixed(it) > Some(own) && !**can_fail)?;
            Some(never_runs(
                "options",
                index,
                &option.name,
                format!("`{}` always scores more", better.name),
            ))
        };
        self.options.iter().enumerate().filter_map(warning).collect()
    }
}

impl Choice {
    fn score(&self, index: usize, intent: &Intent, cx: &mut ChoiceCx<'_>) -> Option<f32> {
        let Some(score) = &self.score else {
            cx.about(index, |trace| trace.value("score", 0.0));
            return Some(0.0);
        };
        let value = score.value(index, intent, cx);
        if value.is_none() {
            cx.about(index, |trace| {
                trace.why("it has no score").detail(format_args!("`{score}` has a value missing"))
            });
        }
        value
    }
}
