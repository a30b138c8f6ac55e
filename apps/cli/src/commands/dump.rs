//! `tickscope dump`

use crate::input::RunArgument;
use crate::options::Every;
use crate::outcome::Outcome;
use crate::streams::Out;
use std::io::Write;
use tickscope_analysis::DumpLine;
use tickscope_core::Registry;

/// Print a run as one line of JSON for each tick, just as `run --dump -` does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope dump bug.mcap --every 60
  tickscope dump bug.mcap | jq -c '[.tick, .agents[1].pos]'")]
pub(crate) struct Dump {
    #[command(flatten)]
    every: Every,
    #[command(flatten)]
    run: RunArgument,
}

impl Dump {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let mut ticks = self.run.open(registry)?.ticks();
        for tick in ticks.by_ref().filter(|tick| self.every.includes(tick)) {
            writeln!(out, "{}", DumpLine::new(&tick))?;
            if out.is_closed() {
                break;
            }
        }
        ticks.finish()
    }
}
