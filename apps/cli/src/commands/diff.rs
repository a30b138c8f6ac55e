//! `tickscope diff`

use crate::input::Run;
use crate::options::Changes;
use crate::outcome::{Outcome, Verdict};
use crate::streams::Out;
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;
use tickscope_analysis::first_difference_of_runs;
use tickscope_core::{Registry, Watch};

/// Find the first difference between two runs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope diff before.mcap after.mcap
  tickscope diff bug.mcap maze.ron")]
pub(crate) struct Diff {
    /// A scenario or a recording
    #[arg(value_name = "RUN")]
    left: PathBuf,
    /// Another
    #[arg(value_name = "RUN")]
    right: PathBuf,
    /// Print the difference as JSON
    #[arg(long)]
    json: bool,
}

impl Diff {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let open = |path| Run::open(path, &Changes::default(), registry);
        let mut left = open(&self.left)?.ticks(0, Watch::default());
        let mut right = open(&self.right)?.ticks(0, Watch::default());
        let first = first_difference_of_runs(&mut left, &mut right);
        let verdict = left.finish()?.and(right.finish()?).and(Verdict::fine_if(first.is_none()));

        match first {
            _ if self.json => out.json_line(&json!({ "first": first }))?,
            Some(difference) => writeln!(out, "{difference}")?,
            None => writeln!(out, "the runs are the same")?,
        }
        Ok(verdict)
    }
}
