//! A small plugin, and the helpers that the other modules share.

use std::path::{Path, PathBuf};
use tickscope_core::prelude::*;
use tickscope_core::{Setup, Watch, World};
use tickscope_scenario::{Folder, LevelOptions, Scenario, ScenarioError, load_level};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Walk {
    velocity: [f32; 2],
    #[schemars(range(min = 0.0, max = 10.0))]
    limit: Option<f32>,
    gait: Gait,
    follows: Vec<KindName>,
    sway: Sway,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Sway {
    width: f32,
    period: f32,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
enum Gait {
    #[default]
    Steady,
    Limp {
        every: u64,
    },
}

impl Behaviour for Walk {
    const NAME: &'static str = "test.walk";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let rests =
            matches!(self.gait, Gait::Limp { every } if cx.senses.tick.is_multiple_of(every));
        let step = if rests { Vec2::ZERO } else { self.velocity.into() };
        let velocity = intent.motion.velocity().unwrap_or_default() + step;
        intent.motion = Motion::Velocity(velocity.clamp_length_max(self.limit.unwrap_or(10.0)));
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Rally {
    rally: [f32; 2],
}

impl Coach for Rally {
    const NAME: &'static str = "test.coach";
    type State = ();

    fn direct(&self, (): &mut (), orders: &mut [Order<'_>], _: &mut CoachCx<'_>) {
        orders.iter_mut().for_each(|order| order.intent.goal = Some(self.rally.into()));
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Clock {
    step: u32,
}

impl Rule for Clock {
    const NAME: &'static str = "test.clock";
    type State = u32;

    fn judge(&self, count: &mut u32, _: &mut RuleCx<'_>) {
        *count = count.wrapping_add(self.step);
    }
}

pub(crate) fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.behaviour::<Walk>().coach::<Rally>().rule::<Clock>();
    registry
}

pub(crate) fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name)
}

pub(crate) fn sample_text(name: &str) -> String {
    std::fs::read_to_string(sample(name)).unwrap().replace("\r\n", "\n")
}

/// Reads a scenario as if it lay among the samples.
pub(crate) fn parse(text: &str) -> Result<Scenario, ScenarioError> {
    Scenario::parse(text, "test.ron", &Folder(sample("")), &registry())
}

pub(crate) fn format_1() -> Setup {
    Scenario::load(sample("format-1.ron"), &registry()).unwrap().into_setup()
}

pub(crate) fn hashes(setup: &Setup) -> Vec<u64> {
    let mut world = World::new(&registry(), setup.clone()).unwrap();
    (0..setup.ticks).map(|_| world.step(&Watch::NONE).hash).collect()
}

/// A scratch folder, removed when it is dropped.
pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A scratch folder with a copy of every sample.
    pub(crate) fn with_samples() -> Self {
        let scratch = Self::new();
        for entry in std::fs::read_dir(sample("")).unwrap().map(Result::unwrap) {
            scratch
                .write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
        }
        scratch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

pub(crate) fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// Options with this rule for walls; an empty one is left out.
pub(crate) fn walls(rule: &str) -> LevelOptions {
    let mut options = LevelOptions::default();
    options.walls = (!rule.is_empty()).then(|| rule.parse().unwrap());
    options
}

/// The rows of a grid level, parted by spaces.
pub(crate) fn rows(path: &Path, options: &LevelOptions) -> Result<String, ScenarioError> {
    Ok(load_level(path, options)?.grid().unwrap().to_rows().join(" "))
}

/// The rows of a level with this name and text.
pub(crate) fn rows_of(name: &str, text: &str, rule: &str) -> Result<String, ScenarioError> {
    rows(&Scratch::new().write(name, text), &walls(rule))
}

#[track_caller]
pub(crate) fn assert_refused<T: std::fmt::Debug>(result: Result<T, ScenarioError>, words: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}
