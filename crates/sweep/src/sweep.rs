//! One scenario run for many seeds and parameters.

use crate::in_order::in_order;
use crate::{Headless, Shard, Summary};
use serde_json::Value;
use std::fs;
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use tickscope_analysis::{Detectors, Finding, QueryError};
use tickscope_core::{Error, Registry, Setup, Watch, World};
use tickscope_files::Draft;
use tickscope_timeline::{Mover, Recorder};

/// Runs every seed for every case, where a case is one combination of the varied values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    /// The seeds; by default only the setup's own.
    pub seeds: Range<u64>,
    /// Which of the runs to make.
    pub shard: Shard,
    /// How many runs to make at once; by default one for each core.
    pub threads: usize,
    /// Whether a detector's finding fails a run, as a broken layer or an unmet expectation does.
    pub fail_on_faults: bool,
    /// The folder for recordings of the runs that fail. It is made when one does.
    pub keep_in: Option<PathBuf>,
    setup: Setup,
    varied: Vec<(String, Vec<Value>)>,
}

/// One finished run of a sweep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweptRun {
    /// Its seed.
    pub seed: u64,
    /// The number of its case, counted from 0.
    pub case: u64,
    /// The value that it had at each varied path.
    pub values: Vec<(String, Value)>,
    /// How it went.
    pub summary: Summary,
    /// What the detectors found.
    pub faults: Vec<Finding>,
    /// Whether it passed.
    pub passed: bool,
    /// Its recording, if it failed and one was kept.
    pub recording: Option<PathBuf>,
}

/// Why a sweep stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SweepError {
    /// No world can be built for this seed.
    #[error("seed {seed}: {cause}")]
    Setup {
        /// The seed.
        seed: u64,
        /// What is wrong.
        cause: Error,
    },
    /// A query of the scenario's `expect` is wrong.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// A recording could not be written.
    #[error("cannot keep a failed run: {0}")]
    Recording(#[from] tickscope_timeline::Error),
}

impl Sweep {
    /// A sweep of one run: the setup as it is.
    pub fn new(setup: Setup) -> Self {
        Self {
            seeds: setup.seed..setup.seed.saturating_add(1),
            shard: Shard::default(),
            threads: std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            fail_on_faults: false,
            keep_in: None,
            setup,
            varied: Vec::new(),
        }
    }

    /// Tries each of these values at a path of [`Setup::set`]. Each is checked now.
    pub fn vary(
        &mut self,
        registry: &Registry,
        path: &str,
        values: Vec<Value>,
    ) -> Result<(), Error> {
        if values.is_empty() {
            return Err(Error::new("give at least one value"));
        }
        if path == "seed" || self.varied.iter().any(|(other, _)| other == path) {
            return Err(Error::new(format!("the sweep already varies `{path}`")));
        }
        for value in &values {
            let mut setup = self.setup.clone();
            setup.set(path, value.clone())?;
            World::new(registry, setup)?;
        }
        self.varied.push((path.to_owned(), values));
        Ok(())
    }

    /// How many runs this shard makes.
    pub fn count(&self) -> u64 {
        let lengths = self.varied.iter().map(|(_, values)| values.len() as u64);
        self.shard.share_of(lengths.fold(self.seed_count(), u64::saturating_mul))
    }

    /// Makes the runs, and hands them to `each` by case and then by seed, until it breaks.
    pub fn run(
        &self,
        registry: &Registry,
        mut each: impl FnMut(SweptRun) -> ControlFlow<()>,
    ) -> Result<(), SweepError> {
        let work = |nth| self.one_run(registry, self.shard.place_of(nth));
        let ending = in_order(self.count(), self.threads, work, |result| match result {
            Ok(run) => each(run).map_break(Ok),
            Err(error) => ControlFlow::Break(Err(error)),
        });
        ending.break_value().unwrap_or(Ok(()))
    }

    fn seed_count(&self) -> u64 {
        self.seeds.end.saturating_sub(self.seeds.start)
    }

    /// The last path varies fastest.
    fn values_of(&self, mut case: u64) -> Vec<(String, Value)> {
        let mut chosen = Vec::new();
        for (path, values) in self.varied.iter().rev() {
            let count = values.len() as u64;
            chosen.insert(0, (path.clone(), values[(case % count) as usize].clone()));
            case /= count;
        }
        chosen
    }

    fn one_run(&self, registry: &Registry, place: u64) -> Result<SweptRun, SweepError> {
        let (case, seed) =
            (place / self.seed_count(), self.seeds.start + place % self.seed_count());
        let values = self.values_of(case);
        let mut setup = self.setup.clone().with_seed(seed);
        let set = values.iter().try_for_each(|(path, value)| setup.set(path, value.clone()));
        let world = set.and_then(|()| World::new(registry, setup));
        let world = world.map_err(|cause| SweepError::Setup { seed, cause })?;

        let (mut run, mut detectors) =
            (Headless::new(world.clone(), Watch::NONE)?, Detectors::new());
        while let Some(tick) = run.step()? {
            detectors.push(&tick);
        }
        let (summary, faults) = (run.finish()?, detectors.finish());
        let passed = summary.passed() && (faults.is_empty() || !self.fail_on_faults);

        let name = match values[..] {
            [] => format!("seed-{seed}.mcap"),
            _ => format!("case-{case}-seed-{seed}.mcap"),
        };
        let keep_in = self.keep_in.as_deref().filter(|_| !passed);
        let recording = keep_in.map(|folder| record(world, folder, &name)).transpose()?;
        Ok(SweptRun { seed, case, values, summary, faults, passed, recording })
    }
}

/// Runs it again, so that the runs which pass pay for neither tracing nor a file.
fn record(world: World, folder: &Path, name: &str) -> Result<PathBuf, SweepError> {
    let path = folder.join(name);
    let failed = |source| tickscope_timeline::Error::Io { path: path.clone(), source };
    let mut draft =
        fs::create_dir_all(folder).and_then(|()| Draft::create(&path)).map_err(failed)?;
    let mut recorder = Recorder::create(draft.path(), world.setup(), Mover::World)?;
    let mut run = Headless::new(world, Watch::default())?;
    while let Some(tick) = run.step()? {
        recorder.push(tick)?;
        recorder.offer_checkpoint(run.world().brain(), run.world().setup());
    }
    recorder.finish()?;
    draft.commit().map_err(failed)?;
    Ok(path)
}
