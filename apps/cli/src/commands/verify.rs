//! `tickscope verify`

use crate::input::load_scenario;
use crate::options::Changes;
use crate::outcome::{Context, Outcome, Refusal, Verdict};
use crate::streams::Out;
use std::io::Write;
use std::path::PathBuf;
use tickscope_analysis::{VerifyError, verify};
use tickscope_core::Registry;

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
            match verify(registry, setup) {
                Ok(verified) => writeln!(
                    out,
                    "ok      {}: {} ticks, {} rewinds",
                    path.display(),
                    verified.ticks,
                    verified.keyframes.len()
                )?,
                Err(VerifyError::Setup(error)) => return Err(error).about(path.display()),
                Err(failure) => {
                    writeln!(out, "FAILED  {}: {failure}", path.display())?;
                    verdict = Verdict::Failed;
                }
            }
            out.flush()?;
        }
        Ok(verdict)
    }
}
