//! One file for each command.

mod completions;
mod cure;
mod diff;
mod dump;
mod explain;
mod explore;
mod export_test;
mod faults;
mod find;
mod level;
mod list;
mod marks;
mod new_plugin;
mod paths;
mod render;
mod restage;
mod run;
mod shrink;
mod sweep;
mod verify;

use crate::outcome::Outcome;
use crate::streams::Out;
use tickscope_core::Registry;

/// Run, record and question game AI with no window
#[derive(clap::Parser)]
#[command(
    name = "tickscope",
    version,
    after_help = r#"Examples:
  tickscope list
  tickscope run monster/classic --record bug.mcap
  tickscope faults bug.mcap
  tickscope explain bug.mcap --tick 212 --agent grunt

A SCENARIO is a .ron file, or a built-in one from `tickscope list`. A RUN is a scenario or a recording.
Exit status: 0 fine, 1 a check failed or runs differ, 2 bad input or usage."#
)]
pub(crate) enum Cli {
    List(list::List),
    Run(run::Run),
    Verify(verify::Verify),
    Dump(dump::Dump),
    Explain(explain::Explain),
    Find(find::Find),
    Faults(faults::Faults),
    Marks(marks::Marks),
    Diff(diff::Diff),
    Restage(restage::Restage),
    Cure(cure::Cure),
    Shrink(shrink::Shrink),
    Explore(explore::Explore),
    ExportTest(export_test::ExportTest),
    Sweep(sweep::Sweep),
    Render(render::Render),
    Level(level::Level),
    Paths(paths::Paths),
    NewPlugin(new_plugin::NewPlugin),
    Completions(completions::Completions),
}

impl Cli {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        match self {
            Self::List(command) => command.run(registry, out),
            Self::Run(command) => command.run(registry, out),
            Self::Verify(command) => command.run(registry, out),
            Self::Explain(command) => command.run(registry, out),
            Self::Dump(command) => command.run(registry, out),
            Self::Find(command) => command.run(registry, out),
            Self::Faults(command) => command.run(registry, out),
            Self::Marks(command) => command.run(out),
            Self::Restage(command) => command.run(registry, out),
            Self::Cure(command) => command.run(registry, out),
            Self::Shrink(command) => command.run(registry, out),
            Self::Explore(command) => command.run(registry, out),
            Self::Diff(command) => command.run(registry, out),
            Self::ExportTest(command) => command.run(registry, out),
            Self::Sweep(command) => command.run(registry, out),
            Self::Render(command) => command.run(registry),
            Self::Level(command) => command.run(registry, out),
            Self::Paths(command) => command.run(registry, out),
            Self::NewPlugin(command) => command.run(out),
            Self::Completions(command) => command.run(out),
        }
    }
}
