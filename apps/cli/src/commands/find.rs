//! `tickscope find`

use crate::input::RunArgument;
use crate::outcome::Outcome;
use crate::streams::{Out, tell};
use serde_json::json;
use tickscope_analysis::{Query, Search};
use tickscope_core::{Registry, Watch};

/// Find the ticks on which a query holds
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  tickscope find bug.mcap "agent.target == 'hero' && agent.speed < 0.1"
  tickscope find bug.mcap "distance(agents.grunt, agents.hero) < 1.0"
  tickscope find soccer/classic "facts.score_blue > facts.score_red" --json"#)]
pub(crate) struct Find {
    #[command(flatten)]
    run: RunArgument,
    /// A CEL expression over tick, time, facts, agents, and agent, which is each agent in turn
    #[arg(help_heading = None)]
    query: String,
    /// Print the matches as JSON
    #[arg(long, help_heading = None)]
    json: bool,
}

impl Find {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let query = Query::parse(&self.query)?;
        let watch = if query.needs_detail() { Watch::ALL } else { Watch::NONE };
        let mut ticks = self.run.open(registry)?.detailed_ticks(0, watch);
        let mut search = Search::new(query);
        for tick in &mut ticks {
            search.push(&tick)?;
        }
        let verdict = ticks.finish()?;
        let matches = search.finish()?;

        if self.json {
            out.json_line(&json!({ "matches": matches }))?;
        } else if matches.is_empty() {
            tell("no matches");
        } else {
            matches.iter().try_for_each(|found| out.line(found))?;
        }
        Ok(verdict)
    }
}
