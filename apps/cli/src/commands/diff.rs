//! `tickscope diff`

use crate::input::Run;
use crate::options::Changes;
use crate::outcome::{Outcome, Refusal, Verdict};
use crate::streams::Out;
use serde_json::json;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use tickscope_analysis::{Difference, first_difference, first_difference_of_runs};
use tickscope_core::{Registry, Tick, Watch};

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
        let mut read = [None, None];
        let [left_read, right_read] = read.each_mut().map(note_in);
        let first = first_difference_of_runs(
            left.by_ref().inspect(left_read),
            right.by_ref().inspect(right_read),
        );
        let verdict = left.finish()?.and(right.finish()?).and(Verdict::fine_if(first.is_none()));

        let first = first.map(|first| behind_the_hash(&runs, &first).unwrap_or(first));
        let overlap = read[0].zip(read[1]).filter(|(left, right)| left.from != right.from);
        let overlap = overlap.map(|(left, right)| Overlap { left, right });
        if self.json {
            let mut line = json!({ "first": first });
            if let Some(overlap) = overlap {
                line["compared"] = json!(overlap.compared());
            }
            out.json_line(&line)?;
        } else {
            overlap.iter().try_for_each(|overlap| out.line(overlap))?;
            match first {
                Some(difference) => out.line(difference)?,
                None if overlap.is_some() => out.line("the runs are the same on those ticks")?,
                None => out.line("the runs are the same")?,
            }
        }
        Ok(verdict)
    }
}

/// Some ticks, with both ends included.
#[derive(Clone, Copy, serde::Serialize)]
struct TickRange {
    from: u64,
    to: u64,
}

/// Gives a function that stretches `range` over each tick that it is shown.
fn note_in(range: &mut Option<TickRange>) -> impl FnMut(&Arc<Tick>) {
    |tick| {
        let now = tick.frame.tick;
        range.get_or_insert(TickRange { from: now, to: now }).to = now;
    }
}

/// The ticks that were read of two runs which begin on different ticks.
#[derive(Clone, Copy)]
struct Overlap {
    left: TickRange,
    right: TickRange,
}

impl Overlap {
    fn compared(self) -> Option<TickRange> {
        let (from, to) = (self.left.from.max(self.right.from), self.left.to.min(self.right.to));
        (from <= to).then_some(TickRange { from, to })
    }
}

impl fmt::Display for Overlap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (left, right) = (self.left.from, self.right.from);
        write!(f, "the first run begins at tick {left} and the second at tick {right}; ")?;
        match self.compared() {
            Some(TickRange { from, to }) => write!(f, "compared ticks {from} to {to}"),
            None => f.write_str("they have no ticks in common"),
        }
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
