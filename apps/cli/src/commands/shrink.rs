//! `tickscope shrink`

use crate::files::{NewFile, keep_apart};
use crate::outcome::Outcome;
use crate::search::{SearchArguments, fault_json};
use crate::streams::{Out, note};
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;
use tickscope_core::{Name, Registry};
use tickscope_scenario::write_scenario;
use tickscope_search::Size;

/// Write the smallest scenario that can be found with the same fault
#[derive(clap::Args)]
#[command(
    after_help = "It keeps a detector's finding if there is one, or else the failed expectation. With neither, it writes
nothing and the status is 1. Ctrl+C ends it with what it has.

Examples:
  tickscope shrink market.ron --out snag.ron
  tickscope shrink bug.mcap --agent guard-2 --out snag.ron"
)]
pub(crate) struct Shrink {
    /// The scenario to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Keep a fault of this agent [default: the first of all]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    #[command(flatten)]
    search: SearchArguments,
}

impl Shrink {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let mut searched = self.search.open(registry, self.agent.as_deref())?;
        keep_apart("--out", &self.out, &searched.files)?;
        // A file that cannot be written should not wait for the search to say so.
        drop(NewFile::create(&self.out)?);
        let mut shrink = tickscope_search::Shrink::new(searched.setup.clone());
        (shrink.budget, shrink.agent) =
            (searched.budget.clone(), self.agent.as_deref().map(Name::from));
        let Some(shrunk) = searched.watch(shrink.budget.runs, |_| shrink.run(registry))? else {
            match self.search.json {
                true => out.json_line(&json!({"fault": null}))?,
                false => writeln!(
                    out,
                    "nothing to shrink: {}",
                    searched.all_is_well(self.agent.as_deref())
                )?,
            }
            return searched.ending(false);
        };
        write_scenario(&shrunk.setup, &self.out)?;

        if self.search.json {
            let size = |it: Size| json!({"agents": it.agents, "layers": it.layers, "commands": it.commands, "walls": it.walls, "ticks": it.ticks});
            out.json_line(&json!({
                "fault": fault_json(&shrunk.fault),
                "before": size(shrunk.before),
                "after": size(shrunk.after),
                "runs": shrunk.runs,
                "finished": shrunk.is_finished,
                "restaged_at": searched.restaged_at,
            }))?;
        } else {
            out.line(&shrunk.fault)?;
            out.line(format_args!(
                "{} keeps {shrunk}, for the cost of {} runs",
                self.out.display(),
                shrunk.runs
            ))?;
        }
        if !shrunk.is_finished {
            note("it may shrink further; give it more --runs, or shrink the new file");
        }
        searched.ending(true)
    }
}
