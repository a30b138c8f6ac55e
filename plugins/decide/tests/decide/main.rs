//! The choosing layers, with a leaf that does as its script says.

mod editing;
mod interruption;
mod loading;
mod picking;
mod py_trees;

use tickscope_core::{ChoiceCx, Chooser, Source, Stack, Status, Tick, prelude::*};
use tickscope_testkit::Run;

/// Walks east at `speed`, and answers from its script: `S` done, `F` failed, `P` a panic, else running.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Leaf {
    script: String,
    speed: f32,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Age {
    /// The ticks that it has run since it last started afresh.
    age: u32,
    draw: f32,
}

impl Behaviour for Leaf {
    const NAME: &'static str = "test.leaf";
    const CAN_FAIL: bool = true;
    type State = Age;

    fn decide(&self, state: &mut Age, intent: &mut Intent, cx: &mut Cx<'_>) {
        *state = Age { age: state.age + 1, draw: cx.rng.unit() };
        intent.move_at(Vec2::X * self.speed);
        cx.emit("step", cx.me.at(), 1.0);
        match self.script.as_bytes().get(cx.senses.tick as usize) {
            Some(b'S') => cx.done(),
            Some(b'F') => cx.fail(),
            Some(b'P') => panic!("as scripted"),
            _ => {}
        }
    }
}

/// A user's own chooser: it runs every option, and ends as the last does.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Parallel {
    options: Vec<Named>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Named {
    name: Label,
    stack: Stack,
}

impl Chooser for Parallel {
    const NAME: &'static str = "test.parallel";
    type State = ();

    fn choose(&self, (): &mut (), intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        (0..self.options.len()).fold(Status::Done, |_, stack| cx.run(stack, intent))
    }
}

fn registry() -> Registry {
    let mut registry =
        Registry::new().with(tickscope_decide::DecidePlugin).with(tickscope_script::ScriptPlugin);
    registry.behaviour::<Leaf>().chooser::<Parallel>();
    registry
}

/// One agent, `a`, for 12 ticks of a second each.
fn scene(stack: &str, more: &str) -> String {
    format!(
        r#"(ticks: 12, tick_rate: 1, {more}
        kinds: {{"k": (body: Disc(max_speed: 9), props: {{"health": 50, "mood": "calm"}}, stack: [{stack}])}},
        agents: [(name: "a", kind: "k", at: (0, 0))])"#
    )
}

fn run(stack: &str) -> Run {
    Run::text(&registry(), &scene(stack, ""))
}

/// The first letter of the first layer's mode on each tick.
fn modes(ticks: &[Tick]) -> String {
    let mode =
        |tick: &Tick| tick.decisions.notes(0).iter().find_map(|note| note.mode?.chars().next());
    ticks.iter().map(|tick| mode(tick).unwrap_or('-')).collect()
}

/// A field of a layer's state, if the layer ran.
fn state(tick: &Tick, layer: &str, field: &str) -> Option<f64> {
    let mut layers = tick.layers(Source::Agent(tick.frame.agents[0].id));
    layers.find(|(note, _)| note.layer == layer)?.1?.state.value()[field].as_f64()
}

/// The age of a leaf on each tick.
fn ages(ticks: &[Tick], layer: &str) -> String {
    let digit = |tick| char::from_digit(state(tick, layer, "age")? as u32, 36);
    ticks.iter().map(|tick| digit(tick).unwrap_or('-')).collect()
}
