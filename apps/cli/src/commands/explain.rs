//! `tickscope explain`

use crate::input::{Run, RunArgument};
use crate::outcome::{Context, Outcome, Refusal};
use crate::streams::Out;
use std::io::Write;
use tickscope_analysis::{Explanation, Runs, Tree, TreeNode};
use tickscope_core::outline::is_called;
use tickscope_core::{Registry, Source, Tick, Watch};

/// Say why an agent did what it did, layer by layer, with the numbers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope explain bug.mcap --tick 212 --agent grunt
  tickscope explain soccer/classic --tick 300 --agent blue
  tickscope explain decide/guards --tick 600 --agent ann --why-not fight")]
pub(crate) struct Explain {
    /// The tick, counted from 0
    #[arg(long, value_name = "N")]
    tick: u64,
    /// An agent, watched or not; or a team, for its coach; or a rule
    #[arg(long, value_name = "NAME")]
    agent: String,
    /// Say what kept this option, state or step from running, and when it last and next does
    #[arg(long, value_name = "OPTION")]
    why_not: Option<String>,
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
            match &self.why_not {
                Some(name) => self.why_not(name, &run, (&tick, explanation.source), out)?,
                None => writeln!(out, "{}", explanation.to_string().trim_end())?,
            }
        }
        ticks.finish()
    }

    fn why_not(
        &self,
        name: &str,
        run: &Run,
        (tick, source): (&Tick, Source),
        out: &mut Out,
    ) -> Result<(), Refusal> {
        let mut runs = Runs::new(&run.setup, self.agent.as_str());
        run.detailed_ticks(0, Watch::NONE).quietly().for_each(|tick| runs.push(&tick));
        let Some(outline) = runs.outline(self.tick).filter(|outline| !outline.stacks.is_empty())
        else {
            return Err(Refusal::new(format_args!(
                "--why-not: {} has no choosing layer; leave it out to see its layers' reasons",
                self.agent
            )));
        };
        let tree = Tree { outline, tick, source };
        let stacks = (0..outline.stacks.len()).map(TreeNode::Stack);
        let nodes = stacks.chain((0..outline.layers.len()).map(TreeNode::Layer));
        let nodes: Vec<_> =
            nodes.filter(|&it| is_called(tree.name(it).trim_end_matches(':'), name)).collect();
        if nodes.is_empty() {
            outline.stack(name).about("--why-not")?;
        }
        for node in nodes {
            let whole = tree.name(node);
            writeln!(
                out,
                "{} of {} at tick {} ({:.2} s)",
                whole.trim_end_matches(':'),
                self.agent,
                self.tick,
                tick.frame.time
            )?;
            tree.why_not(node).iter().try_for_each(|step| write!(out, "  {step}"))?;
            let last = runs
                .last(whole, self.tick)
                .map_or("It has not run before".into(), |it| format!("It last ran at tick {it}"));
            let next = runs
                .next(whole, self.tick)
                .map_or("does not begin later".into(), |it| format!("next begins at tick {it}"));
            writeln!(out, "  {last}, and {next}.")?;
        }
        Ok(())
    }
}
