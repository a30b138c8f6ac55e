//! Finding and opening what a command is given.

use crate::options::Changes;
use crate::outcome::{Context, Refusal};
use crate::streams::{note, warn};
use crate::ticks::Ticks;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickscope_analysis::QueryError;
use tickscope_core::{Error, Expectation, Registry, Setup, Watch, World};
use tickscope_fixtures::Fixture;
use tickscope_open::{Opened, RunSource};
use tickscope_scenario::Scenario;
use tickscope_timeline::{Branch, History, Recording, Rederiver, Timeline};

/// The rounding in a frame's time, in seconds.
const CLOCK_ERROR: f64 = 1e-6;

/// The file at `path` or, if there is no such file, the built-in scenario of that name.
pub(crate) fn find(path: &Path) -> Result<RunSource, Refusal> {
    if path.try_exists().unwrap_or(true) {
        return Ok(RunSource::File(path.into()));
    }
    let name = path.to_string_lossy().replace('\\', "/");
    let name = name.trim_start_matches("fixtures/").trim_end_matches(".ron");
    let found =
        tickscope_fixtures::all().iter().find(|it| it.path.trim_end_matches(".ron") == name);
    found.map(built_in).ok_or_else(|| {
        Refusal::new(format_args!(
            "{}: there is no such file or built-in scenario; check the path, or see `tickscope list`",
            path.display()
        ))
    })
}

pub(crate) fn built_in(fixture: &Fixture) -> RunSource {
    RunSource::Embedded { path: fixture.path, text: fixture.text, files: tickscope_fixtures::file }
}

/// For the commands that take no recording.
pub(crate) fn load_scenario(path: &Path, registry: &Registry) -> Result<Scenario, Refusal> {
    let source = find(path)?;
    if source.is_recording() {
        let path = path.display();
        return Err(Refusal::new(format_args!("{path}: this is a recording; give a scenario")));
    }
    let scenario = source.scenario(registry)?;
    scenario.notes().iter().for_each(note);
    Ok(scenario)
}

/// Points at the line of the scenario's `expect` that a query came from.
pub(crate) fn locate_query(scenario: &Scenario, error: &QueryError) -> Refusal {
    let index = scenario.setup().expect.iter().position(|expectation| {
        matches!(expectation, Expectation::Eventually(it) | Expectation::Never(it) if *it == error.query)
    });
    let error = Error::new(&error.message).within(index.unwrap_or_default()).within("expect");
    scenario.locate(&error).into()
}

/// The named branch, or else the one that was in view when it was saved. Warns of what is amiss.
fn pick_branch(recording: &Recording, branch: Option<&str>) -> Result<Branch, Refusal> {
    recording.warning().into_iter().for_each(warn);
    let branch = match branch {
        Some(name) => recording.branch(name).about("--branch")?.clone(),
        None => recording.current().clone(),
    };
    if branch.what_if {
        warn(format_args!(
            "the branch `{}` holds what would have been decided on a game's recorded frames",
            branch.name
        ));
    }
    Ok(branch)
}

/// A recording at the named branch, for the commands that run it again.
pub(crate) fn open_timeline(
    path: &Path,
    branch: Option<&str>,
    registry: &Registry,
) -> Result<Timeline, Refusal> {
    let recording = Recording::open(path)?;
    let branch = pick_branch(&recording, branch)?.id;
    let mut timeline = Timeline::from_recording(registry, recording)?;
    timeline.switch(branch)?;
    Ok(timeline)
}

/// The RUN argument, with the options that go with it.
#[derive(clap::Args)]
pub(crate) struct RunArgument {
    /// A scenario or a recording
    run: PathBuf,
    /// Read this branch of the recording [default: the one in view when it was saved]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    #[command(flatten)]
    changes: Changes,
}

impl RunArgument {
    pub(crate) fn open(&self, registry: &Registry) -> Result<Run, Refusal> {
        Run::open(&self.run, self.branch.as_deref(), &self.changes, registry)
    }
}

/// A scenario or a recording, told apart by content, to be read tick by tick.
pub(crate) struct Run {
    pub(crate) setup: Arc<Setup>,
    /// The files that it was read from.
    pub(crate) files: Vec<PathBuf>,
    origin: Origin,
}

enum Origin {
    Scenario(Box<World>),
    Recording(History, Registry),
}

impl Run {
    pub(crate) fn open(
        path: &Path,
        branch: Option<&str>,
        changes: &Changes,
        registry: &Registry,
    ) -> Result<Self, Refusal> {
        let refuse = |cause| Err(Refusal::new(format_args!("{}: {cause}", path.display())));
        let source = find(path)?;
        let opened = source.open(registry)?;
        let files = source.files(&opened);
        match opened {
            Opened::Recording(_) if *changes != Changes::default() => refuse(
                "a recording cannot be changed; --ticks, --seed, --disable, --set and --edit need a scenario",
            ),
            Opened::Recording(recording) => {
                let history = pick_branch(&recording, branch)?.history;
                let origin = Origin::Recording(history, registry.clone());
                Ok(Self { setup: recording.setup().clone(), files, origin })
            }
            Opened::Scenario(_) if branch.is_some() => {
                refuse("a scenario has no branches; --branch needs a recording")
            }
            Opened::Scenario(scenario) => {
                scenario.notes().iter().for_each(note);
                let setup = Arc::new(changes.apply(scenario.into_setup(), registry)?);
                let origin = Origin::Scenario(Box::new(World::new(registry, setup.clone())?));
                Ok(Self { setup, files, origin })
            }
        }
    }

    /// Every tick, with the detail that a recording holds by default.
    pub(crate) fn ticks(&self) -> Ticks {
        match &self.origin {
            Origin::Scenario(_) => self.detailed_ticks(0, Watch::default()),
            Origin::Recording(history, _) => Ticks::recorded(history.ticks()),
        }
    }

    /// The ticks from `from` on, with the numbers and states of at least these agents.
    pub(crate) fn detailed_ticks(&self, from: u64, watch: Watch) -> Ticks {
        match &self.origin {
            Origin::Scenario(world) => Ticks::simulated(World::clone(world), from, watch),
            Origin::Recording(history, registry) => {
                let mut rederiver = Rederiver::new(registry, &self.setup, watch);
                let (history, mut warned) = (history.clone(), false);
                Ticks::recorded(history.ticks_in(from..u64::MAX).map(move |tick| {
                    let tick = rederiver.skip_to(tick?, &history)?;
                    if !warned && let Some(warning) = rederiver.warning(&tick) {
                        warn(warning);
                        warned = true;
                    }
                    Ok(tick)
                }))
            }
        }
    }

    /// The earliest tick that is at most `seconds` before this one.
    pub(crate) fn tick_before(&self, tick: u64, seconds: f64) -> Result<u64, Refusal> {
        let Origin::Recording(history, _) = &self.origin else {
            return Ok(tick.saturating_sub((seconds * self.setup.tick_rate) as u64));
        };
        // A game's frames each have their own length, so only their times can tell.
        let earliest = history.tick(tick)?.frame.time - seconds - CLOCK_ERROR;
        let (mut low, mut high) = (history.range().start, tick);
        while low < high {
            let middle = low.midpoint(high);
            if history.tick(middle)?.frame.time < earliest {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    /// Refuses a `--tick` that is not in the run.
    pub(crate) fn check_tick(&self, tick: u64) -> Result<(), Refusal> {
        let (range, remedy) = match &self.origin {
            Origin::Scenario(_) => (0..self.setup.ticks, "; --ticks makes it longer"),
            Origin::Recording(history, _) => (history.range(), ""),
        };
        let held = match range.end.checked_sub(1) {
            _ if range.contains(&tick) => return Ok(()),
            Some(last) => format!("ticks {} to {last}", range.start),
            None => "no ticks".to_owned(),
        };
        Err(Refusal::new(format_args!("--tick {tick}: the run has {held}{remedy}")))
    }
}
