//! `tickscope run`

use crate::files::{NewFile, Replacement, keep_apart};
use crate::input::{load_scenario, locate_query};
use crate::options::{Changes, Every, ThreadsOption};
use crate::outcome::{Context, Outcome, Refusal, Verdict};
use crate::streams::{Out, Warnings, progress, tell, tell_failures};
use serde_json::json;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use tickscope_analysis::{DumpLine, hash_text};
use tickscope_core::{Command, Registry, Setup, Threads, Tick, Watch, World, unknown_name};
use tickscope_sweep::{Headless, Summary};
use tickscope_timeline::{Mover, Recorder};

/// Run a scenario and judge its `expect`
#[derive(clap::Args)]
#[command(mut_arg("every", |every| every.requires("dump")))]
#[command(after_help = "Examples:
  tickscope run maze.ron --record bug.mcap
  tickscope run maze.ron --set kinds/monster/monster.classic/radius=9
  tickscope run maze.ron --edit '120:agents/hero/at=(4.5, 1.5)' --dump - --every 60")]
pub(crate) struct Run {
    /// A scenario file, or the name of a built-in one
    scenario: PathBuf,
    /// Write a recording, which the inspector and the other commands open
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write each tick as a line of JSON; `-` is standard output, which then carries nothing else
    #[arg(long, value_name = "FILE")]
    dump: Option<PathBuf>,
    #[command(flatten)]
    every: Every,
    /// Keep this agent's numbers and states too, besides those of the first 64
    #[arg(long, value_name = "NAME")]
    watch: Vec<String>,
    #[command(flatten)]
    threads: ThreadsOption,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

/// The files that a run writes. Unless they are kept, they leave no trace.
struct Outputs {
    dump: Option<NewFile>,
    recording: Option<(Recorder, Replacement)>,
}

impl Run {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let scenario = load_scenario(&self.scenario, registry)?;
        let bad_query = |error| locate_query(&scenario, &error);
        let mut world =
            World::new(registry, self.changes.apply(scenario.setup().clone(), registry)?)?;
        world.set_threads(Threads::new(self.threads.count()).about("--threads")?);
        let (setup, watch) = (world.setup().clone(), self.watch(&world)?);
        let keeps_ticks = self.dump.is_some() || self.record.is_some();
        let mut run = Headless::new(world, if keeps_ticks { watch } else { Watch::NONE })
            .map_err(bad_query)?;
        let mut outputs = self.open_outputs(&setup, scenario.files())?;

        let shares_terminal = self.dumps_to_stdout() && io::stdout().is_terminal();
        let bar = (!shares_terminal).then(|| progress(setup.ticks, "ticks"));
        let mut warnings = Warnings::default();
        while let Some(tick) = run.step().map_err(bad_query)? {
            warnings.refused_commands(&tick);
            self.write(tick, &mut outputs, out)?;
            bar.iter().for_each(|bar| bar.inc(1));
            if out.is_closed() && self.record.is_none() {
                return Ok(Verdict::Fine);
            }
        }
        drop(bar);
        let summary = run.finish().map_err(bad_query)?;
        outputs.keep()?;
        self.report(&summary, out)?;
        Ok(Verdict::fine_if(summary.passed()))
    }

    fn dumps_to_stdout(&self) -> bool {
        self.dump.as_deref() == Some(Path::new("-"))
    }

    fn open_outputs(&self, setup: &Setup, inputs: &[PathBuf]) -> Result<Outputs, Refusal> {
        let dump = self.dump.as_deref().filter(|_| !self.dumps_to_stdout());
        if let Some(path) = dump {
            keep_apart("--dump", path, inputs)?;
            keep_apart("--dump", path, self.record.as_slice())?;
        }
        let record = |path: &Path| {
            if path == Path::new("-") {
                return Err(Refusal::new(
                    "--record: name a file; only --dump can go to standard output",
                ));
            }
            keep_apart("--record", path, inputs)?;
            let replacement = Replacement::begin(path)?;
            Ok((Recorder::create(path, setup, Mover::World).about("--record")?, replacement))
        };
        Ok(Outputs {
            dump: dump.map(NewFile::create).transpose().about("--dump")?,
            recording: self.record.as_deref().map(record).transpose()?,
        })
    }

    fn write(&self, tick: Tick, outputs: &mut Outputs, out: &mut Out) -> Result<(), Refusal> {
        if self.every.includes(&tick) {
            if let Some(file) = &mut outputs.dump {
                writeln!(file, "{}", DumpLine::new(&tick))?;
            } else if self.dumps_to_stdout() && !out.is_closed() {
                writeln!(out, "{}", DumpLine::new(&tick))?;
            }
        }
        if let Some((recorder, _)) = &mut outputs.recording {
            recorder.push(tick)?;
        }
        Ok(())
    }

    fn report(&self, summary: &Summary, out: &mut Out) -> io::Result<()> {
        tell_failures(summary.failures.iter());
        if self.json || self.dumps_to_stdout() {
            let unmet = summary.verdicts.iter().filter(|verdict| !verdict.passed());
            unmet.for_each(tell);
        }
        let hash = hash_text(summary.hash);
        if self.json {
            let line = json!({"ticks": summary.ticks, "hash": hash, "facts": summary.facts, "passed": summary.passed()});
            if self.dumps_to_stdout() { tell(line) } else { out.json_line(&line)? }
        } else if !self.dumps_to_stdout() {
            writeln!(out, "{} ticks, hash {hash}", summary.ticks)?;
            summary.facts.iter().try_for_each(|(name, fact)| writeln!(out, "{name}: {fact}"))?;
            summary.verdicts.iter().try_for_each(|verdict| writeln!(out, "{verdict}"))?;
        }
        Ok(())
    }

    fn watch(&self, world: &World) -> Result<Watch, Refusal> {
        if self.watch.is_empty() {
            return Ok(Watch::default());
        }
        // An agent that the scenario adds later can be watched too.
        let mut everyone = world.clone();
        let later = world.setup().commands.iter().filter(|it| it.tick > 0);
        for due in later.filter(|it| matches!(it.command, Command::Spawn(_))) {
            let _ = everyone.apply(due.command.clone());
        }
        let names = || everyone.frame().agents.iter().map(|agent| &*agent.name);
        self.watch.iter().try_fold(Watch::default(), |watch, name| {
            if names().any(|known| known == name) {
                return Ok(watch.and(name.as_str()));
            }
            Err(unknown_name("agent", name, names())).about(format_args!("--watch {name}"))
        })
    }
}

impl Outputs {
    fn keep(self) -> Result<(), Refusal> {
        let finish =
            |(recorder, replacement): (Recorder, _)| recorder.finish().map(|()| replacement);
        let replacement = self.recording.map(finish).transpose()?;
        self.dump.map(NewFile::keep).transpose()?;
        replacement.into_iter().for_each(Replacement::keep);
        Ok(())
    }
}
