//! Compiles and runs the plugin template, and holds `tests/exported` to what is exported today.

// This test crate stands in for the new plugin's library.
extern crate self as my_plugin;

#[path = "../../templates/plugin/src/lib.rs"]
mod library;
#[path = "../../templates/plugin/tests/shy.rs"]
mod shy;

#[expect(dead_code, reason = "it only has to compile")]
#[path = "../../templates/plugin/src/bin/cli.rs"]
mod cli;
#[expect(dead_code, reason = "it only has to compile")]
#[path = "../../templates/plugin/src/bin/inspector.rs"]
mod inspector;

mod new_plugin;
mod test;

pub use library::{MyPlugin, registry};
