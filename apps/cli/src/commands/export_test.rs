//! `tickscope export-test`

use crate::input::open_timeline;
use crate::options::SourceOption;
use crate::outcome::{Outcome, Verdict};
use crate::streams::{Out, tell, warn};
use std::io::Write;
use std::path::PathBuf;
use tickscope_core::{Expectation, Registry};
use tickscope_export::{ExportError, TestOptions, export_test};

/// Write a scenario and an insta test that replay a recording
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  tickscope export-test bug.mcap --out corner-case
  tickscope export-test bug.mcap --branch fixed --out my-game/tests --name corner \
      --eventually "distance(agents.grunt, agents.hero) < 1.0""#)]
pub(crate) struct ExportTest {
    /// A recording
    recording: PathBuf,
    /// A crate or its `tests` folder, which the test joins; any other folder gets its own manifest
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The name of the test and its files [default: replay]
    #[arg(long)]
    name: Option<String>,
    /// Export this branch [default: the one in view when it was saved]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// End the test after so many ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Expect this query to hold on some tick
    #[arg(long, value_name = "QUERY", visible_alias = "expect")]
    eventually: Vec<String>,
    /// Expect this query to hold on no tick
    #[arg(long, value_name = "QUERY")]
    never: Vec<String>,
    #[command(flatten)]
    source: SourceOption,
}

impl ExportTest {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let timeline = open_timeline(&self.recording, self.branch.as_deref(), registry)?;
        let mut options = TestOptions::default();
        (options.name, options.ticks, options.source) =
            (self.name, self.ticks, self.source.given()?);
        options.expect.extend(self.eventually.into_iter().map(Expectation::Eventually));
        options.expect.extend(self.never.into_iter().map(Expectation::Never));

        match export_test(registry, &timeline, &self.out, &options) {
            Ok(exported) => {
                exported.notes.iter().for_each(warn);
                exported.files.iter().try_for_each(|file| writeln!(out, "{}", file.display()))?;
                Ok(Verdict::Fine)
            }
            Err(unmet @ ExportError::Unmet(_)) => {
                tell(format_args!("error: {unmet}"));
                Ok(Verdict::Failed)
            }
            Err(error) => Err(error.into()),
        }
    }
}
