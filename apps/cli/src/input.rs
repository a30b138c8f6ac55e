//! Finding and opening what a command is given.

use crate::options::Changes;
use crate::outcome::Refusal;
use crate::ticks::Ticks;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickscope_core::{Registry, Setup, Watch, World};
use tickscope_fixtures::Fixture;
use tickscope_scenario::{Scenario, ScenarioError};

/// Reads a scenario from a file or, if there is no such file, from those built in.
pub(crate) fn load_scenario(path: &Path, registry: &Registry) -> Result<Scenario, Refusal> {
    if path.try_exists().unwrap_or(true) {
        return Ok(Scenario::load(path, registry)?);
    }
    let name = path.to_string_lossy().replace('\\', "/");
    let name = name.trim_start_matches("fixtures/").trim_end_matches(".ron");
    match tickscope_fixtures::all().iter().find(|it| it.path.trim_end_matches(".ron") == name) {
        Some(fixture) => Ok(load_fixture(fixture, registry)?),
        None => Err(Refusal::new(format_args!(
            "{}: there is no such file or built-in scenario; check the path, or see `tickscope list`",
            path.display()
        ))),
    }
}

pub(crate) fn load_fixture(
    fixture: &Fixture,
    registry: &Registry,
) -> Result<Scenario, ScenarioError> {
    Scenario::parse(fixture.text, fixture.path, &tickscope_fixtures::file, registry)
}

/// The RUN argument, with the options that go with it.
#[derive(clap::Args)]
pub(crate) struct RunArgument {
    /// A scenario or a recording
    run: PathBuf,
    #[command(flatten)]
    changes: Changes,
}

impl RunArgument {
    pub(crate) fn open(&self, registry: &Registry) -> Result<Run, Refusal> {
        Run::open(&self.run, &self.changes, registry)
    }
}

/// A scenario or a recording, to be read tick by tick.
pub(crate) struct Run {
    pub(crate) setup: Arc<Setup>,
    /// The files that it was read from.
    pub(crate) files: Vec<PathBuf>,
    world: World,
}

impl Run {
    pub(crate) fn open(
        path: &Path,
        changes: &Changes,
        registry: &Registry,
    ) -> Result<Self, Refusal> {
        let scenario = load_scenario(path, registry)?;
        let files = scenario.files().to_vec();
        let setup = Arc::new(changes.apply(scenario.into_setup(), registry)?);
        Ok(Self { world: World::new(registry, setup.clone())?, setup, files })
    }

    /// The ticks from `from` on.
    pub(crate) fn ticks(&self, from: u64, watch: Watch) -> Ticks {
        Ticks::simulated(self.world.clone(), from, watch)
    }

    pub(crate) fn check_tick(&self, tick: u64) -> Result<(), Refusal> {
        if tick < self.setup.ticks {
            Ok(())
        } else {
            Err(Refusal::new(format_args!(
                "--tick {tick}: the run has {} ticks, counted from 0",
                self.setup.ticks
            )))
        }
    }
}
