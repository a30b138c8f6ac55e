//! Writes Rust for Tickscope's users: a test from a run, or a new plugin crate.
//!
//! Both write all of their files or none, and never replace a file.

mod bundle;
#[cfg(test)]
mod checkout;
mod error;
mod host;
mod layout;
mod name;
mod plugin;
mod replay;
mod source;
mod test;

pub use error::ExportError;
pub use plugin::new_plugin;
pub use source::Source;
pub use test::{Exported, TestOptions, export_test};
