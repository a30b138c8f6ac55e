//! What `cure`, `shrink` and `explore` share: their input, their budget, progress and Ctrl+C.

use crate::input::{find, locate_query, open_timeline};
use crate::interrupt::Interrupts;
use crate::options::{Changes, ThreadsOption};
use crate::outcome::{Context, Outcome, Refusal, Verdict};
use crate::streams::{note, progress};
use indicatif::ProgressBar;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use tickscope_core::{Registry, Setup};
use tickscope_open::Opened;
use tickscope_scenario::Scenario;
use tickscope_search::{Budget, Fault, SearchError, stage};

/// How often the bar is moved and Ctrl+C is looked for.
const POLL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub(crate) struct SearchArguments {
    /// A scenario or a recording. A game's recording is restaged shortly before its fault
    run: PathBuf,
    /// The budget, in runs of the whole scenario
    #[arg(long, value_name = "N", default_value_t = Budget::default().runs)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=Budget::MOST_RUNS))]
    runs: u64,
    /// Restage the recording at this tick
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// Use this branch of the recording [default: the one in view when it was saved]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    #[command(flatten)]
    threads: ThreadsOption,
    /// Print the answer as JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    changes: Changes,
}

/// A scenario that is ready to be searched.
pub(crate) struct Searched {
    pub(crate) setup: Setup,
    pub(crate) budget: Budget,
    /// The files that it was read from.
    pub(crate) files: Vec<PathBuf>,
    /// The tick of the recording that it starts from.
    pub(crate) restaged_at: Option<u64>,
    scenario: Option<Box<Scenario>>,
    signal: Option<u8>,
}

impl SearchArguments {
    /// `agent` is whose fault a recording is to be restaged for.
    pub(crate) fn open(
        &self,
        registry: &Registry,
        agent: Option<&str>,
    ) -> Result<Searched, Refusal> {
        let source = find(&self.run)?;
        let opened = source.open(registry)?;
        let mut files = source.files(&opened);
        let (setup, restaged_at, scenario) = match opened {
            Opened::Scenario(_) if self.tick.is_some() || self.branch.is_some() => {
                let path = self.run.display();
                return Err(Refusal::new(format_args!(
                    "{path}: --tick and --branch need a recording"
                )));
            }
            Opened::Scenario(scenario) => {
                scenario.notes().iter().for_each(note);
                (scenario.setup().clone(), None, Some(scenario))
            }
            Opened::Recording(recording) => {
                files.extend(recording.kinds_file().map(PathBuf::from));
                let mut timeline = open_timeline(&self.run, self.branch.as_deref(), registry)?;
                let staged =
                    stage(registry, &mut timeline, self.tick, agent).about(self.run.display())?;
                staged.tick.into_iter().for_each(|tick| {
                    note(format_args!("restaged at tick {tick}, which is tick 0 below"))
                });
                staged.notes.iter().for_each(note);
                (staged.setup, staged.tick, None)
            }
        };
        let mut budget = Budget::default();
        (budget.runs, budget.threads) = (self.runs, self.threads.count());
        Ok(Searched {
            setup: self.changes.apply(setup, registry)?,
            budget,
            files,
            restaged_at,
            scenario,
            signal: None,
        })
    }
}

impl Searched {
    /// Does the work under a bar of so many runs. Ctrl+C has it end with what it has.
    pub(crate) fn watch<T: Send>(
        &mut self,
        runs: u64,
        work: impl FnOnce(&ProgressBar) -> Result<T, SearchError> + Send,
    ) -> Result<T, Refusal> {
        let (interrupts, bar, handle) =
            (Interrupts::put_off(), progress(runs, "runs"), &self.budget.progress);
        let (working, ended) = mpsc::channel::<()>();
        let result = std::thread::scope(|scope| {
            let worker = scope.spawn(|| {
                let _working = working;
                work(&bar)
            });
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                bar.set_position(handle.runs().min(runs));
                if handle.runs() > runs {
                    bar.set_message("runs; shrinking");
                }
                if interrupts.caught().is_some() {
                    handle.stop();
                }
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        self.signal = interrupts.caught().filter(|_| handle.is_stopped());
        result.map_err(|error| match (error, &self.scenario, self.signal) {
            (SearchError::Stopped, _, Some(signal)) => Refusal::stopped(signal),
            (SearchError::Query(error), Some(scenario), _) => locate_query(scenario, &error),
            (other, ..) => other.into(),
        })
    }

    /// The command's outcome, once it has printed its answer.
    pub(crate) fn ending(&self, is_fine: bool) -> Outcome {
        self.signal.map_or(Ok(Verdict::fine_if(is_fine)), |signal| Err(Refusal::stopped(signal)))
    }

    /// What a search says of a scenario with no fault.
    pub(crate) fn all_is_well(&self, agent: Option<&str>) -> String {
        let whom = agent.map(|name| format!(" for {name}")).unwrap_or_default();
        let expectations = match self.setup.expect.len() {
            0 => "it has no `expect`",
            _ => "no expectation fails",
        };
        format!(
            "in {} ticks the detectors find nothing{whom}, and {expectations}",
            self.setup.ticks
        )
    }
}

pub(crate) fn fault_json(fault: &Fault) -> Value {
    json!({
        "kind": fault.cause.name(),
        "agent": fault.agent,
        "layer": fault.layer,
        "from": fault.from,
        "at": tickscope_core::edit::to_json(&fault.at),
        "text": fault.to_string(),
    })
}
