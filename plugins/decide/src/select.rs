//! `decide.select`: the first option that may run and does not fail.

use crate::timing::has_passed;
use crate::{check_condition, check_each, never_runs};
use tickscope_core::{ChoiceCx, Chooser, Declared, Error, Stack, Status, prelude::*};
use tickscope_query::Condition;

/// On every tick, runs the first option that may run and does not fail. It fails if none does.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Select {
    /// In order of priority.
    options: Vec<Choice>,
    /// Whether an option that is running goes on, with those above it not tried again.
    stays: bool,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Choice {
    /// The layer's mode while this option runs.
    name: Label,
    /// It may run only while this holds.
    when: Option<Condition>,
    /// Once it has begun, it may run until this holds, whatever `when` says and even if its stack is done.
    until: Option<Condition>,
    /// Once it has begun, it may run for so many seconds, whatever `when` and `until` say.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    at_least: f32,
    /// After it ends, it may not begin again for so many seconds.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    cooldown: f32,
    /// Its layers.
    stack: Stack,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// The option that is running.
    running: Option<Label>,
    /// The seconds for which it has run.
    elapsed: f64,
    /// The options that are cooling down, each with the time at which it stopped.
    cooling: Vec<(Label, f64)>,
}

impl Chooser for Select {
    const NAME: &'static str = "decide.select";
    type State = State;

    fn choose(&self, state: &mut State, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        let running =
            state.running.and_then(|name| self.options.iter().position(|it| it.name == name));
        let first = running.filter(|_| self.stays).unwrap_or(0);
        (0..first)
            .for_each(|above| cx.about(above, |trace| _ = trace.why("a later option is staying")));
        for (index, option) in self.options.iter().enumerate().skip(first) {
            let has_begun = running == Some(index);
            if !option.may_run(index, has_begun, state, intent, cx) {
                continue;
            }
            let status = cx.run(index, intent);
            if status == Status::Failed {
                continue;
            }
            state.elapsed = if has_begun { state.elapsed } else { 0.0 } + f64::from(cx.senses.dt);
            let is_held = option.until.is_some() || !has_passed(state.elapsed, option.at_least, cx);
            let goes_on = status == Status::Running || is_held;
            if goes_on {
                cx.keep(index);
            }
            state.running = goes_on.then_some(option.name);
            state.cool(option, cx);
            let why = if goes_on { "running an option" } else { "an option is done" };
            let verb = if goes_on { "running" } else { "done with" };
            cx.trace.why(why).detail(format_args!("{verb} {}", option.name));
            return if goes_on { Status::Running } else { Status::Done };
        }
        (state.running, state.elapsed) = (None, 0.0);
        cx.trace.why("no option can run");
        Status::Failed
    }

    /// Cooldowns outlast it, or being cut off for a tick would get round them.
    fn restart(&self, state: &mut State) {
        (state.running, state.elapsed) = (None, 0.0);
    }

    fn check(&self, declared: &Declared<'_>) -> Result<(), Error> {
        check_each("options", &self.options, |option| {
            check_condition("when", option.when.as_ref(), declared)?;
            check_condition("until", option.until.as_ref(), declared)
        })
    }

    fn warnings(&self, can_fail: &[bool]) -> Vec<Error> {
        let cause = |index: usize, option: &Choice| {
            if option.when.as_ref().is_some_and(|when| when.constant() == Some(false)) {
                return Some("its `when` is false".to_owned());
            }
            let mut above = self.options[..index].iter().enumerate();
            let (_, first) = above.find(|(at, above)| !can_fail[*at] && above.hides(option))?;
            Some(format!("`{}` above it always comes first, unless that one fails", first.name))
        };
        let options = self.options.iter().enumerate();
        options
            .filter_map(|(index, it)| {
                Some(never_runs("options", index, &it.name, cause(index, it)?))
            })
            .collect()
    }
}

impl Choice {
    #[inline(always)]
    fn may_run(
        &self,
        index: usize,
        has_begun: bool,
        state: &State,
        intent: &Intent,
        cx: &mut ChoiceCx<'_>,
    ) -> bool {
        let refuse = |why, cx: &mut ChoiceCx<'_>| {
            cx.about(index, |trace| trace.conclude(why));
            false
        };
        if has_begun && !has_passed(state.elapsed, self.at_least, cx) {
            let (elapsed, least) =
                (("seconds run", state.elapsed as f32), ("at_least", self.at_least));
            cx.about(index, |trace| trace.below(elapsed, least));
            return true;
        }
        let is_latched = has_begun && self.until.is_some();
        if !is_latched
            && self.when.as_ref().is_some_and(|when| !when.holds(Some(index), intent, cx))
        {
            return refuse("its `when` does not hold", cx);
        }
        // One that would end at once does not begin, or it would run on every other tick.
        let until = self.until.as_ref().filter(|_| has_begun || self.at_least == 0.0);
        if until.is_some_and(|until| until.holds(Some(index), intent, cx)) {
            return refuse("its `until` holds", cx);
        }
        let stopped = state.cooling.iter().find(|it| it.0 == self.name && !has_begun);
        let rested = stopped.map(|(_, time)| cx.senses.time - time);
        let Some(rested) = rested.filter(|&it| !has_passed(it, self.cooldown, cx)) else {
            return true;
        };
        let left = self.cooldown - rested as f32;
        cx.about(index, |trace| {
            trace
                .why("cooling down")
                .detail(format_args!("cooling down: {left:.2} s of {} s left", self.cooldown));
            trace.value("cooldown left", left);
        });
        false
    }

    /// Whether this may run whenever `later` may.
    fn hides(&self, later: &Self) -> bool {
        let text = |option: &Self| {
            option.when.as_ref().filter(|it| it.constant().is_none()).map(ToString::to_string)
        };
        let is_always = self.when.as_ref().is_none_or(|when| when.constant() == Some(true));
        self.cooldown == 0.0
            && self.until.is_none()
            && (is_always || (text(self).is_some() && text(self) == text(later)))
    }
}

impl State {
    /// Notes that an option ran on this tick, so that its cooldown starts from the next.
    fn cool(&mut self, option: &Choice, cx: &ChoiceCx<'_>) {
        if option.cooldown > 0.0 {
            self.cooling.retain(|(name, _)| *name != option.name);
            self.cooling.push((option.name, cx.senses.time + f64::from(cx.senses.dt)));
        }
    }
}
