//! `tickscope faults`

use crate::input::RunArgument;
use crate::outcome::{Outcome, Verdict};
use crate::streams::Out;
use serde_json::json;
use std::io::Write;
use tickscope_analysis::Detectors;
use tickscope_core::{Registry, Watch};

/// Look for agents that are stuck, jittering, flickering, circling, deadlocked or in a wall
#[derive(clap::Args)]
#[command(after_help = "The status is 1 if anything is found.

Examples:
  tickscope faults bug.mcap
  tickscope faults maze.ron --seed 3 --json")]
pub(crate) struct Faults {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgument,
}

impl Faults {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let mut ticks = self.run.open(registry)?.detailed_ticks(0, Watch::NONE);
        let mut detectors = Detectors::new();
        ticks.by_ref().for_each(|tick| detectors.push(&tick));
        let faults = detectors.finish();
        let verdict = ticks.finish()?.and(Verdict::fine_if(faults.is_empty()));

        if self.json {
            out.json_line(&json!({ "faults": faults }))?;
        } else if faults.is_empty() {
            writeln!(out, "no faults")?;
        } else {
            faults.iter().try_for_each(|fault| out.line(fault))?;
        }
        Ok(verdict)
    }
}
