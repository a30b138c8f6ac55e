//! `tickscope verify`

use crate::input::load_scenario;
use crate::options::Changes;
use crate::outcome::{Context, Outcome, Refusal, Verdict};
use crate::streams::Out;
use crate::ticks::Ticks;
use std::io::Write;
use std::path::PathBuf;
use tickscope_analysis::{VerifyError, verify};
use tickscope_core::{Registry, Setup, Watch, World};

/// Check that rewinding, threads and tracing change nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope verify fixtures/*/*.ron
  tickscope verify soccer/classic --ticks 600")]
pub(crate) struct Verify {
    /// Scenario files, or the names of built-in ones
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    changes: Changes,
}

impl Verify {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        // A mistake in the last file should not have to wait for the others to run.
        let setups = self.scenarios.iter().map(|path| {
            let setup = load_scenario(path, registry)?.into_setup();
            self.changes.apply(setup, registry).about(path.display())
        });
        let setups = setups.collect::<Result<Vec<_>, Refusal>>()?;

        let mut verdict = Verdict::Fine;
        for (path, setup) in self.scenarios.iter().zip(&setups) {
            let checked = check(registry, setup).about(path.display())?;
            let (Ok(text) | Err(text)) = &checked;
            let word = if checked.is_ok() { "ok" } else { "FAILED" };
            writeln!(out, "{word:6}  {}: {text}", path.display())?;
            verdict = verdict.and(Verdict::fine_if(checked.is_ok()));
            out.flush()?;
        }
        Ok(verdict)
    }
}

/// What was covered, or else what went wrong.
fn check(registry: &Registry, setup: &Setup) -> Result<Result<String, String>, Refusal> {
    // A behaviour that breaks in the same way every time would pass for deterministic.
    let mut ticks = Ticks::simulated(World::new(registry, setup.clone())?, 0, Watch::NONE);
    ticks.by_ref().for_each(drop);
    if ticks.finish()? == Verdict::Failed {
        return Ok(Err("a behaviour broke".to_owned()));
    }
    match verify(registry, setup) {
        Ok(it) => Ok(Ok(format!("{} ticks, {} rewinds", it.ticks, it.keyframes.len()))),
        Err(VerifyError::Setup(error)) => Err(error.into()),
        Err(failure) => Ok(Err(failure.to_string())),
    }
}
