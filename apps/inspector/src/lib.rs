//! The Tickscope inspector: a window that plays a scenario or a recording, and in which you can
//! pause, scrub, ask why, edit the past and watch another future.
//!
//! It names no plugin. A program of your own is one line:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     tickscope_inspector::run(tickscope_core::Registry::new() /* .with(YourPlugin) */)
//! }
//! ```
//!
//! ```text
//! panels --Action--> app --Order--> engine (a worker thread, which owns the timeline)
//!    ^                                 |
//!    +---------- session <----View-----+      scanners (more threads) read the history
//! ```

mod action;
mod app;
mod dialogs;
mod engine;
mod form;
mod gallery;
mod keys;
mod launch;
mod look;
mod notice;
mod panels;
mod recovery;
mod session;
mod settings;
mod viewport;
mod work;

pub use app::Inspector;
pub use gallery::Gallery;
pub use launch::{run, run_with};
