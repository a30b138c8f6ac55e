//! Small behaviours and setups for the other modules.

use serde_json::{Value, json};
use std::sync::Arc;
use tickscope_core::prelude::*;
use tickscope_core::{AgentSpec, Grid, Kind, LayerSpec, Setup, Terrain, Tick, Watch, World};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Push {
    #[schemars(with = "[f32; 2]")]
    by: Vec2,
    #[schemars(range(min = 0.0, max = 5.0))]
    noise: f32,
    fault: Option<Fault>,
    likes: Vec<KindName>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
enum Fault {
    /// Panics.
    Panic,
    /// Asks for NaN.
    NotANumber,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Count {
    ticks: u32,
}

impl Behaviour for Push {
    const NAME: &'static str = "toy.push";
    type State = Count;

    fn decide(&self, state: &mut Count, intent: &mut Intent, cx: &mut Cx<'_>) {
        state.ticks += 1;
        let velocity = intent.motion.velocity().unwrap_or_default()
            + self.by
            + cx.rng.direction() * self.noise;
        intent.motion = Motion::Velocity(velocity);
        cx.trace.why("pushing").detail(format_args!("pushing at {:.1}", velocity.length()));
        match self.fault {
            Some(Fault::Panic) => panic!("on purpose"),
            Some(Fault::NotANumber) => intent.motion = Motion::Velocity(Vec2::NAN),
            None => {}
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Idle {}

impl Behaviour for Idle {
    const NAME: &'static str = "other.idle";
    type State = ();

    fn decide(&self, _: &mut (), _: &mut Intent, cx: &mut Cx<'_>) {
        cx.rng.bits();
    }
}

impl Coach for Idle {
    const NAME: &'static str = "other.coach";
    type State = ();

    fn direct(&self, _: &mut (), orders: &mut [Order<'_>], _: &mut CoachCx<'_>) {
        orders.iter_mut().for_each(|order| order.intent.role = Some("runner".into()));
    }
}

pub(crate) fn registry() -> Registry {
    Registry::new().behaviour::<Push>().behaviour::<Idle>().coach::<Idle>().clone()
}

pub(crate) fn push(params: Value) -> LayerSpec {
    LayerSpec { name: "toy.push".to_owned(), params }
}

/// So many agents of the kind `walker` at (1.5, 1.5).
pub(crate) fn setup(count: usize, stack: Vec<LayerSpec>) -> Setup {
    Setup::default()
        .with_kind("walker", Kind::new(Body::disc(0.4, 100.0), stack))
        .with_agent(AgentSpec::new("walker", Vec2::splat(1.5)).group(count, 0.0))
}

pub(crate) fn noisy() -> LayerSpec {
    push(json!({"noise": 1}))
}

pub(crate) fn rows(rows: &[&str]) -> Arc<Level> {
    Arc::new(Level::new(Terrain::Grid(Grid::from_rows(rows, 1.0).unwrap())).unwrap())
}

pub(crate) fn world(setup: Setup) -> World {
    World::new(&registry(), setup).unwrap()
}

pub(crate) fn run(world: &mut World, ticks: usize) -> Tick {
    (0..ticks).map(|_| world.step(&Watch::ALL)).last().unwrap()
}
