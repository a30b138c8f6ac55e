//! `tickscope completions`

use crate::outcome::{Outcome, Verdict};
use crate::streams::Out;
use clap_complete::Shell;

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope completions bash > ~/.local/share/bash-completion/completions/tickscope
  tickscope completions fish > ~/.config/fish/completions/tickscope.fish")]
pub(crate) struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, out: &mut Out) -> Outcome {
        // `generate` panics if a write fails, which one to memory cannot.
        let mut script = Vec::new();
        let mut command = <super::Cli as clap::CommandFactory>::command();
        clap_complete::generate(self.shell, &mut command, program_name(), &mut script);
        out.write_unescaped(&script)?;
        Ok(Verdict::Fine)
    }
}

/// A plugin crate's own command line has another name than ours.
fn program_name() -> String {
    let program = std::path::PathBuf::from(std::env::args_os().next().unwrap_or_default());
    program.file_stem().and_then(|name| name.to_str()).unwrap_or("tickscope").to_owned()
}
