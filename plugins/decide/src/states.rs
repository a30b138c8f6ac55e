//! `decide.states`: a state machine.

use crate::timing::has_passed;
use crate::{check_condition, check_each, never_runs};
use tickscope_core::{ChoiceCx, Chooser, Declared, Error, Stack, Status, prelude::*, unknown_name};
use tickscope_query::Condition;

/// Starts in the first state, and follows at most one transition a tick. It never ends by itself.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct States {
    /// The first is where it starts.
    states: Vec<State>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct State {
    /// The layer's mode while it is in this state.
    name: Label,
    /// Its layers.
    stack: Stack,
    /// The ways out. The first whose tests all pass is taken, before any stack runs.
    go: Vec<Transition>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Transition {
    /// It is taken only if this holds.
    when: Option<Condition>,
    /// It is taken only after so many seconds in the state.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    after: Option<f32>,
    /// It is taken only if the state's stack ended so on the tick before.
    on: Option<Ending>,
    /// The name of the next state. A state's own name starts it afresh.
    #[schemars(extend("format" = "option"))]
    to: Label,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Ending {
    Done,
    Failed,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Memory {
    /// The state that it is in.
    current: Option<Label>,
    /// The seconds that it has been there.
    elapsed: f64,
    /// How that state's stack ended on the last tick, if it did.
    ended: Option<Ending>,
}

impl Chooser for States {
    const NAME: &'static str = "decide.states";
    type State = Memory;

    fn choose(&self, memory: &mut Memory, intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        if self.states.is_empty() {
            cx.trace.why("it has no states");
            return Status::Running;
        }
        let known = memory.current.and_then(|name| self.position(name));
        if known.is_none() {
            *memory = Memory::default();
        }
        let mut index = known.unwrap_or(0);
        let from = self.states[index].name;
        match self.transition(index, memory, intent, cx) {
            Some(next) => {
                cx.cut_off(index);
                if next != index {
                    cx.about(index, |trace| {
                        trace
                            .why("it was left")
                            .detail(format_args!("left for {}", self.states[next].name))
                    });
                }
                (index, *memory) = (next, Memory::default());
                cx.trace
                    .why("changed state")
                    .detail(format_args!("from {from} to {}", self.states[next].name));
            }
            None => cx
                .trace
                .why("in a state")
                .detail(format_args!("in {from} for {:.1} s", memory.elapsed)),
        }
        memory.ended = match cx.run(index, intent) {
            Status::Running => None,
            Status::Done => Some(Ending::Done),
            Status::Failed => Some(Ending::Failed),
        };
        cx.keep(index);
        memory.current = Some(self.states[index].name);
        memory.elapsed += f64::from(cx.senses.dt);
        Status::Running
    }

    fn check(&self, declared: &Declared<'_>) -> Result<(), Error> {
        let names = || self.states.iter().map(|state| state.name.as_str());
        check_each("states", &self.states, |state| {
            check_each("go", &state.go, |go| {
                check_condition("when", go.when.as_ref(), declared)?;
                match self.position(go.to) {
                    Some(_) => Ok(()),
                    None if go.to.is_empty() => {
                        Err(Error::new("say where it goes, as in `to: \"idle\"`"))
                    }
                    None => Err(unknown_name("state", &go.to, names()).within("to")),
                }
            })
        })
    }

    fn warnings(&self, _: &[bool]) -> Vec<Error> {
        let mut reached = Vec::from_iter(self.states.first().map(|_| 0));
        let mut visited = 0;
        while let Some(&index) = reached.get(visited) {
            for next in self.states[index].open_ways().filter_map(|go| self.position(go.to)) {
                if !reached.contains(&next) {
                    reached.push(next);
                }
            }
            visited += 1;
        }
        let apart = self.states.iter().enumerate().filter(|(index, _)| !reached.contains(index));
        apart
            .map(|(index, it)| {
                never_runs(
                    "states",
                    index,
                    &it.name,
                    "no transition from the first state leads to it",
                )
            })
            .collect()
    }
}

impl States {
    fn position(&self, name: Label) -> Option<usize> {
        self.states.iter().position(|state| state.name == name)
    }

    /// The state to go to. Each transition's tests are traced for the state that it leads to.
    fn transition(
        &self,
        from: usize,
        memory: &Memory,
        intent: &Intent,
        cx: &mut ChoiceCx<'_>,
    ) -> Option<usize> {
        self.states[from].go.iter().find_map(|go| {
            let to = self.position(go.to)?;
            let is_time = go.after.is_none_or(|after| {
                let has_passed = has_passed(memory.elapsed, after, cx);
                let elapsed = if has_passed {
                    after.max(memory.elapsed as f32)
                } else {
                    memory.elapsed as f32
                };
                cx.about(to, |trace| {
                    trace.at_least(("seconds in the state", elapsed), ("after", after))
                });
                has_passed
            });
            let has_ended = go.on.is_none_or(|on| {
                let question = if on == Ending::Done {
                    "the present state is done"
                } else {
                    "the present state has failed"
                };
                cx.about(to, |trace| trace.check(question, memory.ended == Some(on)))
            });
            if is_time
                && has_ended
                && go.when.as_ref().is_none_or(|when| when.holds(Some(to), intent, cx))
            {
                return Some(to);
            }
            cx.about(to, |trace| trace.conclude("the transition to it does not hold"));
            None
        })
    }
}

impl State {
    /// The transitions that can be taken: those up to the first that always is.
    fn open_ways(&self) -> impl Iterator<Item = &Transition> {
        let answer = |go: &Transition| go.when.as_ref().map_or(Some(true), Condition::constant);
        let always = self
            .go
            .iter()
            .position(|go| answer(go) == Some(true) && go.after.is_none() && go.on.is_none());
        self.go
            .iter()
            .take(always.map_or(usize::MAX, |last| last + 1))
            .filter(move |go| answer(go) != Some(false))
    }
}
