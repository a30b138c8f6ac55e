//! A behaviour that uses every part of a trace, in today's version and in a later one.

use std::cell::Cell;
use std::sync::Arc;
use tickscope_core::prelude::*;
use tickscope_core::{AgentSpec, Grid, Kind, LayerSpec, Setup, Shape, Terrain, Tick, Watch, World};
use tickscope_timeline::{History, Mover, Recorder};

const PEN: Pen = Pen::new("toy", Meaning::Route);
/// From this tick on, the later version walks the other way.
pub(crate) const CHANGE: u64 = 70;

thread_local! {
    /// How often the behaviour has decided.
    pub(crate) static DECISIONS: Cell<u64> = const { Cell::new(0) };
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Roam<const LATER: bool> {
    #[schemars(range(min = 0.0, max = 10.0))]
    speed: f32,
    panic_at: Option<u64>,
}

impl<const LATER: bool> Default for Roam<LATER> {
    fn default() -> Self {
        Self { speed: 2.0, panic_at: None }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Memory {
    mode: Mode,
    angle: f32,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
enum Mode {
    #[default]
    Left,
    Right,
}

impl<const LATER: bool> Behaviour for Roam<LATER> {
    const NAME: &'static str = "toy.roam";
    type State = Memory;

    fn decide(&self, state: &mut Memory, intent: &mut Intent, cx: &mut Cx<'_>) {
        assert_ne!(self.panic_at, Some(cx.senses.tick), "on purpose");
        DECISIONS.set(DECISIONS.get() + 1);
        let (at, turn) = (cx.me.at(), cx.rng.range(-0.2, 0.2));
        state.angle += turn;
        state.mode = if cx.trace.above(("turn", turn), ("straight", 0.0)) {
            Mode::Left
        } else {
            Mode::Right
        };
        let sign = if LATER && cx.senses.tick >= CHANGE { -1.0 } else { 1.0 };
        let velocity = math::direction(state.angle) * self.speed * sign + cx.senses.input.stick;
        (intent.motion, intent.role) = (Motion::Velocity(velocity), Some("roamer".into()));
        cx.trace.why("roaming").detail(format_args!("roaming at {:.1} m/s", self.speed));
        cx.trace.value("angle", state.angle);
        cx.trace.choice(format_args!("stop"), 0.25, false);
        if cx.senses.tick.is_multiple_of(50) {
            cx.trace.event("looked round", None);
            every_shape(at).into_iter().for_each(|shape| cx.trace.draw(PEN, || shape));
        }
    }
}

pub(crate) fn every_shape(at: Vec2) -> Vec<Shape> {
    vec![
        Shape::Path(vec![at, Vec2::X, Vec2::Y]),
        Shape::GradedPath(vec![(at, 0.5), (Vec2::X, 1.0)]),
        Shape::Arrow(at, Vec2::X),
        Shape::Circle(at, 2.0),
        Shape::Sphere(at.extend(1.0), 3.0),
        Shape::Cross(at),
        Shape::Sector { centre: at, reach: Vec2::Y, half_angle: 0.5 },
        Shape::Plane(at, Vec2::X, 1.5),
        Shape::Cells(1.0, vec![at]),
        Shape::Heat(Vec2::new(1.0, 2.0), vec![(at, 0.75)]),
        Shape::Text(at, "here".to_owned()),
    ]
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Clock {}

impl Rule for Clock {
    const NAME: &'static str = "toy.clock";
    type State = ();

    fn judge(&self, _: &mut (), cx: &mut RuleCx<'_>) {
        cx.trace.why("ticking");
    }

    fn announce(&self, _: &(), frame: &Frame, facts: &mut Facts) {
        facts.set("second", frame.time as u32);
        facts.set("whole", 3.0);
    }
}

pub(crate) fn registry() -> Registry {
    Registry::new().behaviour::<Roam<false>>().rule::<Clock>().clone()
}

pub(crate) fn later_registry() -> Registry {
    Registry::new().behaviour::<Roam<true>>().rule::<Clock>().clone()
}

/// So many agents, `walker-1` and on, in a walled room.
pub(crate) fn setup(count: usize) -> Setup {
    let kind = Kind::new(Body::disc(0.3, 5.0), vec![LayerSpec::new("toy.roam")]);
    let grid = Grid::from_fn(IVec2::splat(40), 1.0, |_| Grid::FLOOR).unwrap();
    let walkers = AgentSpec::new("walker", Vec2::splat(20.0)).group(count, 10.0);
    Setup::default()
        .with_level(Level::new(Terrain::Grid(grid)).unwrap())
        .with_kind("walker", kind)
        .with_agent(walkers.with_goal(Vec2::new(3.0, 4.0)))
        .with_rule(LayerSpec::new("toy.clock"))
}

pub(crate) fn set_speed(speed: f64) -> Command {
    Command::set("kinds/walker/toy.roam/speed", speed).unwrap()
}

pub(crate) fn all(history: &History) -> Vec<Arc<Tick>> {
    history.ticks().map(Result::unwrap).collect()
}

pub(crate) fn simulate(setup: &Setup, ticks: u64, watch: &Watch) -> Vec<Arc<Tick>> {
    let mut world = World::new(&registry(), setup.clone()).unwrap();
    (0..ticks).map(|_| Arc::new(world.step(watch))).collect()
}

/// A file in a folder that lasts as long as the value.
pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn recording(setup: &Setup, mover: Mover, ticks: &[Arc<Tick>]) -> Self {
        let scratch = Self::new();
        let mut recorder = Recorder::create(scratch.path(), setup, mover).unwrap();
        ticks.iter().for_each(|tick| recorder.push(tick.clone()).unwrap());
        recorder.finish().unwrap();
        scratch
    }

    pub(crate) fn path(&self) -> std::path::PathBuf {
        self.0.path().join("run.mcap")
    }
}
