//! `tickscope run`

use crate::files::{NewFile, keep_apart};
use crate::input::load_scenario;
use crate::options::{Changes, ThreadsOption};
use crate::outcome::{Context, Outcome, Refusal};
use crate::streams::{Out, progress, tell};
use crate::ticks::Ticks;
use serde_json::json;
use std::io::Write;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use tickscope_analysis::{DumpLine, hash_text};
use tickscope_core::{Command, Registry, Threads, Watch, World, unknown_name};

/// Run a scenario and judge its `expect`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope run maze.ron --record bug.mcap
  tickscope run maze.ron --set kinds/monster/monster.classic/radius=9
  tickscope run maze.ron --edit '120:agents/hero/at=(4.5, 1.5)' --dump - --every 60")]
pub(crate) struct Run {
    /// A scenario file, or the name of a built-in one
    scenario: PathBuf,
    /// Write each tick as a line of JSON; `-` is standard output, which then carries nothing else
    #[arg(long, value_name = "FILE")]
    dump: Option<PathBuf>,
    /// Dump only each Nth tick
    #[arg(long, value_name = "N", requires = "dump")]
    every: Option<NonZeroU64>,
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

impl Run {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let scenario = load_scenario(&self.scenario, registry)?;
        let setup = self.changes.apply(scenario.setup().clone(), registry)?;
        let mut world = World::new(registry, setup)?;
        world.set_threads(Threads::new(self.threads.count()).about("--threads")?);
        let watch = self.watch(&world)?;
        let to_stdout = self.dump.as_deref() == Some(Path::new("-"));
        let dump_path = self.dump.as_deref().filter(|_| !to_stdout);
        dump_path.iter().try_for_each(|path| keep_apart("--dump", path, scenario.files()))?;
        let mut dump = dump_path.map(NewFile::create).transpose()?;

        let (mut count, mut hash, mut facts) = (0, 0u64, world.frame().facts.clone());
        let bar = progress(world.setup().ticks, "ticks");
        let mut ticks =
            Ticks::simulated(world, 0, if self.dump.is_some() { watch } else { Watch::NONE });
        for tick in &mut ticks {
            if self.every.is_none_or(|every| tick.frame.tick % every == 0) {
                if let Some(file) = &mut dump {
                    writeln!(file, "{}", DumpLine::new(&tick))?;
                } else if to_stdout {
                    writeln!(out, "{}", DumpLine::new(&tick))?;
                }
            }
            count += 1;
            hash = (hash.rotate_left(23) ^ tick.hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            facts = tick.frame.facts;
            if !to_stdout {
                bar.inc(1);
            }
        }
        drop(bar);
        let verdict = ticks.finish()?;
        dump.map(NewFile::keep).transpose()?;
        let summary = json!({"ticks": count, "hash": hash_text(hash), "facts": facts});
        if to_stdout {
            tell(summary)
        } else {
            out.json_line(&summary)?
        }
        Ok(verdict)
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
