//! `tickscope run`

use crate::files::{NewFile, keep_apart};
use crate::input::{load_scenario, locate_query};
use crate::interrupt::Interrupts;
use crate::options::{Changes, Every, ThreadsOption};
use crate::outcome::{Context, Outcome, Refusal, Verdict};
use crate::record::RecordingFile;
use crate::streams::{Out, Warnings, one_line, progress, tell, tell_failures};
use crate::timing::{Stopwatch, Timing};
use serde_json::json;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use tickscope_analysis::{DumpLine, hash_text};
use tickscope_core::{Command, Registry, Setup, Threads, Tick, Watch, World, unknown_name};
use tickscope_scenario::Scenario;
use tickscope_sweep::{Headless, Summary};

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
    /// Keep the numbers and states of the first N agents
    #[arg(long, value_name = "N", default_value_t = Watch::default().first)]
    watch_first: usize,
    /// Say how long the ticks took
    #[arg(long)]
    timing: bool,
    #[command(flatten)]
    threads: ThreadsOption,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

/// The files that a run writes.
struct Outputs {
    dump: Option<NewFile>,
    recording: Option<RecordingFile>,
}

impl Run {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let mut stopwatch = self.timing.then(Stopwatch::start);
        let scenario = load_scenario(&self.scenario, registry)?;
        let mut world =
            World::new(registry, self.changes.apply(scenario.setup().clone(), registry)?)?;
        world.set_threads(Threads::new(self.threads.count()).about("--threads")?);
        let (setup, watch) = (world.setup().clone(), self.watch(&world)?);
        let keeps_ticks = self.dump.is_some() || self.record.is_some();
        let run = Headless::new(world, if keeps_ticks { watch } else { Watch::NONE })
            .map_err(|error| locate_query(&scenario, &error))?;
        let has_files = self.record.is_some() || (self.dump.is_some() && !self.dumps_to_stdout());
        let interrupts = has_files.then(Interrupts::put_off);
        let mut outputs = self.open_outputs(&setup, scenario.files())?;

        match self.play(
            run,
            &scenario,
            (interrupts.as_ref(), stopwatch.as_mut()),
            &mut outputs,
            out,
        ) {
            Ok(None) => Ok(Verdict::Fine),
            Ok(Some(summary)) => {
                self.report(&summary, stopwatch.map(Stopwatch::finish), out)?;
                Ok(Verdict::fine_if(summary.passed()))
            }
            Err(refusal) => {
                let kept = outputs.recording.and_then(RecordingFile::keep_partial);
                Err(kept.into_iter().fold(refusal, Refusal::with_note))
            }
        }
    }

    /// Runs to the end and keeps the outputs. `None` if it stopped because nobody was reading.
    fn play(
        &self,
        mut run: Headless,
        scenario: &Scenario,
        (interrupts, mut stopwatch): (Option<&Interrupts>, Option<&mut Stopwatch>),
        outputs: &mut Outputs,
        out: &mut Out,
    ) -> Result<Option<Summary>, Refusal> {
        let bad_query = |error| locate_query(scenario, &error);
        let shares_terminal = self.dumps_to_stdout() && io::stdout().is_terminal();
        let bar = (!shares_terminal).then(|| progress(run.world().setup().ticks, "ticks"));
        let mut warnings = Warnings::default();
        stopwatch.iter_mut().for_each(|it| it.lap());
        while let Some(tick) = run.step().map_err(bad_query)? {
            let now = tick.frame.tick;
            warnings.look_at(&tick);
            self.write(tick, run.world(), outputs, out)?;
            stopwatch.iter_mut().for_each(|it| it.lap());
            bar.iter().for_each(|bar| bar.inc(1));
            if let Some(signal) = interrupts.and_then(Interrupts::caught) {
                return Err(Refusal::interrupted(signal, now));
            }
            if out.is_closed() && self.record.is_none() {
                return Ok(None);
            }
        }
        let summary = run.finish().map_err(bad_query)?;
        outputs.keep()?;
        Ok(Some(summary))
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
            RecordingFile::create(path, setup).about("--record")
        };
        Ok(Outputs {
            dump: dump.map(NewFile::create).transpose().about("--dump")?,
            recording: self.record.as_deref().map(record).transpose()?,
        })
    }

    fn write(
        &self,
        tick: Tick,
        world: &World,
        outputs: &mut Outputs,
        out: &mut Out,
    ) -> Result<(), Refusal> {
        if self.every.includes(&tick) {
            if let Some(file) = &mut outputs.dump {
                writeln!(file, "{}", DumpLine::new(&tick))?;
            } else if self.dumps_to_stdout() && !out.is_closed() {
                writeln!(out, "{}", DumpLine::new(&tick))?;
            }
        }
        outputs.recording.as_mut().map_or(Ok(()), |recording| recording.push(tick, world))
    }

    fn report(&self, summary: &Summary, timing: Option<Timing>, out: &mut Out) -> io::Result<()> {
        tell_failures(summary.failures.iter());
        if self.json || self.dumps_to_stdout() {
            let amiss = summary.verdicts.iter().filter(|it| !it.passed() || it.warning.is_some());
            amiss.map(one_line).for_each(tell);
        }
        let hash = hash_text(summary.hash);
        if self.json {
            let mut line = json!({"ticks": summary.ticks, "hash": hash, "facts": summary.facts, "passed": summary.passed()});
            if let Some(timing) = timing {
                line["timing"] = tickscope_core::edit::to_json(&timing);
            }
            if self.dumps_to_stdout() { tell(line) } else { out.json_line(&line)? }
        } else if self.dumps_to_stdout() {
            timing.into_iter().for_each(tell);
        } else {
            writeln!(out, "{} ticks, hash {hash}", summary.ticks)?;
            summary
                .facts
                .iter()
                .try_for_each(|(name, fact)| out.line(format_args!("{name}: {fact}")))?;
            summary.verdicts.iter().try_for_each(|verdict| out.line(verdict))?;
            timing.into_iter().try_for_each(|timing| out.line(timing))?;
        }
        Ok(())
    }

    fn watch(&self, world: &World) -> Result<Watch, Refusal> {
        let mut first = Watch::NONE;
        first.first = self.watch_first;
        if self.watch.is_empty() {
            return Ok(first);
        }
        // An agent that the scenario adds later can be watched too.
        let mut everyone = world.clone();
        let later = world.setup().commands.iter().filter(|it| it.tick > 0);
        for due in later.filter(|it| matches!(it.command, Command::Spawn(_))) {
            let _ = everyone.apply(due.command.clone());
        }
        let names = || everyone.frame().agents.iter().map(|agent| &*agent.name);
        self.watch.iter().try_fold(first, |watch, name| {
            if names().any(|known| known == name) {
                return Ok(watch.and(name.as_str()));
            }
            Err(unknown_name("agent", name, names())).about(format_args!("--watch {name}"))
        })
    }
}

impl Outputs {
    /// No older file is replaced until both are written.
    fn keep(&mut self) -> Result<(), Refusal> {
        self.recording.iter_mut().try_for_each(RecordingFile::close)?;
        self.dump.take().into_iter().try_for_each(NewFile::keep)?;
        self.recording.iter_mut().try_for_each(RecordingFile::commit)
    }
}
