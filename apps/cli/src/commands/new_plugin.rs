//! `tickscope new-plugin`

use crate::options::SourceOption;
use crate::outcome::{Outcome, Verdict};
use crate::streams::{Out, tell};
use std::io::Write;
use std::path::PathBuf;
use tickscope_export::{Source, new_plugin};

/// Start a plugin crate with a behaviour, a fixture, a test and its own inspector
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope new-plugin wildlife
  tickscope new-plugin ai --name wildlife --source ../tickscope")]
pub(crate) struct NewPlugin {
    /// A folder that is empty or does not exist yet
    dir: PathBuf,
    /// The name of the crate and the plugin [default: that of the folder]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    source: SourceOption,
}

impl NewPlugin {
    pub(crate) fn run(self, out: &mut Out) -> Outcome {
        let source = self.source.given()?.map_or_else(Source::of_this_build, Ok)?;
        for file in new_plugin(&self.dir, self.name.as_deref(), &source)? {
            writeln!(out, "{}", file.display())?;
        }
        out.flush()?;
        tell(format_args!(
            "Next, in {}: `cargo test`, then `cargo inspector fixtures/shy.ron`.",
            self.dir.display()
        ));
        Ok(Verdict::Fine)
    }
}
