//! `tickscope diff`

use crate::input::Run;
use crate::options::Changes;
use crate::outcome::{Outcome, Refusal, Verdict};
use crate::streams::Out;
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;
use tickscope_analysis::{Difference, first_difference, first_difference_of_runs};
use tickscope_core::{Registry, Watch};

/// Find the first difference between two runs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope diff before.mcap after.mcap
  tickscope diff bug.mcap maze.ron
  tickscope diff bug.mcap bug.mcap --branch main --branch fixed")]
pub(crate) struct Diff {
    /// A scenario or a recording
    #[arg(value_name = "RUN")]
    left: PathBuf,
    /// Another
    #[arg(value_name = "RUN")]
    right: PathBuf,
    /// Read this branch of the first run; given twice, the second is for the second run
    #[arg(long, value_name = "NAME")]
    branch: Vec<String>,
    /// Print the difference as JSON
    #[arg(long)]
    json: bool,
}

impl Diff {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        if self.branch.len() > 2 {
            return Err(Refusal::new("--branch: give it at most once for each run"));
        }
        let open = |path, index: usize| {
            let branch = self.branch.get(index).map(String::as_str);
            Run::open(path, branch, &Changes::default(), registry)
        };
        let runs = [open(&self.left, 0)?, open(&self.right, 1)?];
        let [mut left, mut right] = runs.each_ref().map(Run::ticks);
        let first = first_difference_of_runs(&mut left, &mut right);
        let verdict = left.finish()?.and(right.finish()?).and(Verdict::fine_if(first.is_none()));

        match first.map(|first| behind_the_hash(&runs, &first).unwrap_or(first)) {
            first if self.json => out.json_line(&json!({ "first": first }))?,
            Some(difference) => writeln!(out, "{difference}")?,
            None => writeln!(out, "the runs are the same")?,
        }
        Ok(verdict)
    }
}

/// When only the hashes differ, the cause is in the state of an agent that nobody watched.
fn behind_the_hash(runs: &[Run; 2], first: &Difference) -> Option<Difference> {
    if first.field != "hash" {
        return None;
    }
    let in_full = |run: &Run| run.detailed_ticks(first.tick, Watch::ALL).quietly().next();
    first_difference(&*in_full(&runs[0])?, &*in_full(&runs[1])?)
}
