//! `tickscope explain`

use crate::input::RunArgument;
use crate::outcome::{Context, Outcome};
use crate::streams::Out;
use std::io::Write;
use tickscope_analysis::Explanation;
use tickscope_core::{Registry, Watch};

/// Say why an agent did what it did, layer by layer, with the numbers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope explain bug.mcap --tick 212 --agent grunt
  tickscope explain soccer/classic --tick 300 --agent blue")]
pub(crate) struct Explain {
    /// The tick, counted from 0
    #[arg(long, value_name = "N")]
    tick: u64,
    /// An agent, watched or not; or a team, for its coach; or a rule
    #[arg(long, value_name = "NAME")]
    agent: String,
    #[command(flatten)]
    run: RunArgument,
}

impl Explain {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let run = self.run.open(registry)?;
        run.check_tick(self.tick)?;
        let mut ticks = run.detailed_ticks(self.tick, Watch::NONE.and(self.agent.as_str()));
        if let Some(tick) = ticks.next() {
            let explanation = Explanation::named(&tick, &self.agent)
                .about(format_args!("--agent {} at tick {}", self.agent, self.tick))?;
            writeln!(out, "{}", explanation.to_string().trim_end())?;
        }
        ticks.finish()
    }
}
