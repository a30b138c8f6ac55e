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
mod interrupt;
mod options;
mod outcome;
mod record;
mod search;
mod streams;
mod tally;
mod ticks;
mod timing;
mod viewport;

use clap::Parser;
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use tickscope_core::Registry;

/// Carries out the command in the program's arguments.
///
/// The status is 0 if all is fine, 1 if a check failed or runs differ, and 2 for bad input or usage.
pub fn run(registry: Registry) -> ExitCode {
    tickscope_sweep::keep_freed_memory();
    run_with_arguments(registry, std::env::args_os())
}

/// Like [`run`], for a program that has arguments of its own. The first is the program's name.
pub fn run_with_arguments(
    registry: Registry,
    arguments: impl IntoIterator<Item: Into<OsString> + Clone>,
) -> ExitCode {
    let command = match commands::Cli::try_parse_from(arguments) {
        Ok(command) => command,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { outcome::BAD_INPUT } else { 0 });
        }
    };
    let mut out = streams::Out::new();
    let outcome = command.run(&registry, &mut out);
    let flushed = out.flush();
    outcome::exit_status(outcome.and_then(|verdict| Ok(flushed.map(|()| verdict)?)))
}
