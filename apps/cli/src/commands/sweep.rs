//! `tickscope sweep`

use crate::input::{load_scenario, locate_query};
use crate::options::{Changes, ThreadsOption, plain};
use crate::outcome::{Context, Outcome, Refusal, Verdict};
use crate::streams::{Out, Warnings, progress, warn};
use crate::tally::{Tally, fault_counts, values_text};
use serde_json::{Map, Value, json};
use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use tickscope_analysis::hash_text;
use tickscope_core::{Registry, Setup, Watch, World};
use tickscope_scenario::parse_value;
use tickscope_sweep::{Shard, SweepError, SweptRun};

/// Run a scenario for many seeds and parameters, on all cores
#[derive(clap::Args)]
#[command(
    after_help = "A run fails if a behaviour breaks or its `expect` is not met. The status is then 1.

Examples:
  tickscope sweep soccer/blue-vs-classic --seeds 0..20
  tickscope sweep maze.ron --seeds 0..100 --vary kinds/monster/monster.classic/radius=4,6,9
  parallel tickscope sweep maze.ron --seeds 0..9000 --json --shard {}/3 ::: 1 2 3"
)]
pub(crate) struct Sweep {
    /// A scenario file, or the name of a built-in one
    scenario: PathBuf,
    /// Seeds A to B-1 [default with --vary: the scenario's own]
    #[arg(long, value_name = "A..B", value_parser = seeds)]
    #[arg(conflicts_with = "seed", required_unless_present = "vary")]
    seeds: Option<Range<u64>>,
    /// Try each of these RON values; given more than once, every combination
    #[arg(long, value_name = "PATH=V1,V2")]
    vary: Vec<String>,
    /// Make only every Nth run. I may count from 0 or from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Also fail a run in which the detectors find anything
    #[arg(long)]
    fail_on_faults: bool,
    /// Keep recordings of the failed runs here [default: SCENARIO-failures, in the current folder]
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Keep no recordings
    #[arg(long, conflicts_with = "keep")]
    no_keep: bool,
    #[command(flatten)]
    threads: ThreadsOption,
    /// Print one line of JSON for each run, and no table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

impl Sweep {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let scenario = load_scenario(&self.scenario, registry)?;
        let setup = self.changes.apply(scenario.setup().clone(), registry)?;
        let mut world = World::new(registry, setup.clone())?;
        let mut tally = Tally::new(world.frame().facts.clone());
        let sweep = self.plan(setup, registry)?;
        Warnings::default().look_at(&world.step(&Watch::NONE));

        let bar = progress(sweep.count(), "runs");
        let (mut printed, mut doubts) = (Ok(()), None);
        let swept = sweep.run(registry, |run| {
            tally.add(&run);
            let of_this_run = run.summary.verdicts.iter().filter(|it| it.warning.is_some());
            let of_this_run: Vec<_> = of_this_run.cloned().collect();
            // Text that turned up in any run is not misspelt.
            doubts.get_or_insert_with(|| of_this_run.clone()).retain(|doubt| {
                of_this_run.iter().any(|other| other.expectation == doubt.expectation)
            });
            printed = bar.suspend(|| self.print(&run, &tally, out));
            bar.inc(1);
            let goes_on = printed.is_ok() && !out.is_closed();
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        drop(bar);
        printed?;
        swept.map_err(|error| match error {
            SweepError::Query(error) => locate_query(&scenario, &error),
            other => other.into(),
        })?;
        for doubt in doubts.into_iter().flatten() {
            doubt.warning.into_iter().for_each(warn);
        }
        if !self.json {
            tally.print(out)?;
        }
        Ok(Verdict::fine_if(tally.all_passed()))
    }

    fn plan(&self, setup: Setup, registry: &Registry) -> Result<tickscope_sweep::Sweep, Refusal> {
        let mut sweep = tickscope_sweep::Sweep::new(setup);
        for text in &self.vary {
            let mut vary = || {
                let (path, values) =
                    text.split_once('=').ok_or(Refusal::new("write it as PATH=V1,V2"))?;
                // As a list, so that the commas within a value do not part it.
                let values = serde_json::from_value(parse_value(&format!("[{values}]"))?)?;
                sweep.vary(registry, path.trim(), values).map_err(plain)
            };
            vary().about(format_args!("--vary {text}"))?;
        }
        let stem = self.scenario.file_stem().unwrap_or_default().to_string_lossy();
        let folder = self.keep.clone().unwrap_or(format!("{stem}-failures").into());
        sweep.keep_in = (!self.no_keep).then_some(folder);
        sweep.seeds = self.seeds.clone().unwrap_or(sweep.seeds);
        sweep.shard = self.shard.unwrap_or_default();
        (sweep.threads, sweep.fail_on_faults) = (self.threads.count(), self.fail_on_faults);
        Ok(sweep)
    }

    fn print(&self, run: &SweptRun, tally: &Tally, out: &mut Out) -> io::Result<()> {
        let unmet = run.summary.verdicts.iter().filter(|it| !it.passed()).map(ToString::to_string);
        let problems: Vec<String> = run.summary.failures.iter().cloned().chain(unmet).collect();
        if self.json {
            out.json_line(&json!({
                "seed": run.seed,
                "hash": hash_text(run.summary.hash),
                "facts": run.summary.facts,
                "faults": run.faults,
                "vary": run.values.iter().cloned().collect::<Map<String, Value>>(),
                "passed": run.passed,
                "problems": problems,
                "recording": run.recording.as_ref().map(|path| path.to_string_lossy()),
            }))?;
        } else {
            let facts =
                tally.changed_in(run).into_iter().map(|(name, fact)| format!("{name}={fact}"));
            let mut cells = vec![format!("seed {}", run.seed), values_text(&run.values)];
            cells.extend(facts.chain([fault_counts(&run.faults)]));
            cells.retain(|cell| !cell.is_empty());
            let result = if run.passed { "ok" } else { "FAILED" };
            out.line(format_args!("{result:6}  {}", cells.join("  ")))?;
            let kept = run.recording.iter().map(|path| format!("kept as {}", path.display()));
            problems
                .into_iter()
                .chain(kept)
                .try_for_each(|line| out.line(format_args!("{:8}{line}", "")))?;
        }
        out.flush()
    }
}

fn seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    let ends = text.split_once("..").and_then(|(first, end)| number(first).zip(number(end)));
    let range = ends.map(|(first, end)| first..end).filter(|range| !range.is_empty());
    range.ok_or("write it as A..B with A below B, such as 0..100")
}
