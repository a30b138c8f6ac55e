//! `tickscope dump`

use crate::input::{Run, RunArgument};
use crate::options::Every;
use crate::outcome::{Context, Outcome, Refusal};
use crate::streams::Out;
use std::collections::BTreeSet;
use std::io::Write;
use tickscope_analysis::DumpLine;
use tickscope_core::{Registry, Watch, unknown_name};

/// Print a run as one line of JSON for each tick, just as `run --dump -` does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope dump bug.mcap --every 60
  tickscope dump bug.mcap | jq -c '[.tick, .agents[1].pos]'")]
pub(crate) struct Dump {
    #[command(flatten)]
    every: Every,
    /// Show this agent's numbers and states too, even if the recording did not keep them
    #[arg(long, value_name = "NAME")]
    watch: Vec<String>,
    #[command(flatten)]
    run: RunArgument,
}

impl Dump {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let run = self.run.open(registry)?;
        let mut ticks = if self.watch.is_empty() {
            run.ticks()
        } else {
            run.detailed_ticks(0, self.watch(&run)?)
        };
        for tick in ticks.by_ref().filter(|tick| self.every.includes(tick)) {
            writeln!(out, "{}", DumpLine::new(&tick))?;
            if out.is_closed() {
                break;
            }
        }
        ticks.finish()
    }

    /// Reads ahead until each name has turned up, so that a misspelt one prints no lines.
    fn watch(&self, run: &Run) -> Result<Watch, Refusal> {
        let (mut ticks, mut seen) = (run.ticks().quietly(), BTreeSet::new());
        for name in &self.watch {
            while !seen.contains(name.as_str()) {
                let Some(tick) = ticks.next() else {
                    ticks.finish()?;
                    let unknown = unknown_name("agent", name, &seen);
                    return Err(unknown).about(format_args!("--watch {name}"));
                };
                seen.extend(tick.frame.agents.iter().map(|agent| agent.name.clone()));
            }
        }
        Ok(self.watch.iter().fold(Watch::default(), |watch, name| watch.and(name.as_str())))
    }
}
