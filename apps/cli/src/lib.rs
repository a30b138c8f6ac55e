//! The headless Tickscope command line, for any set of plugins.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     # let registry = tickscope_core::Registry::new();
//!     tickscope_cli::run(registry)
//! }
//! ```
//!
//! Turn off the default feature to build it without the built-in plugins and physics.

mod commands;
mod files;
mod input;
mod options;
mod outcome;
mod rederive;
mod streams;
mod ticks;
mod viewport;

use clap::Parser;
use std::io::Write;
use std::process::ExitCode;
use tickscope_core::Registry;

/// Carries out the command in the program's arguments.
///
/// The status is 0 if all is fine, 1 if a check failed or runs differ, and 2 for bad input or usage.
pub fn run(registry: Registry) -> ExitCode {
    let mut out = streams::Out::new();
    let outcome = commands::Cli::parse().run(&registry, &mut out);
    let flushed = out.flush();
    outcome::exit_status(outcome.and_then(|verdict| Ok(flushed.map(|()| verdict)?)))
}
