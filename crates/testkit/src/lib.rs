//! Snapshot transcripts and determinism checks for Tickscope plugins.
//!
//! ```no_run
//! use tickscope_testkit::{Run, assert_transcript};
//! # let registry = tickscope_core::Registry::new();
//!
//! let run = Run::fixture(&registry, "monster/classic.ron");
//! assert!(run.distance("grunt", "hero") < 1.0);
//! assert_transcript!(run);
//! ```
//!
//! Everything here panics with a readable message when it fails, as a test should.

mod load;
mod run;
mod transcript;
mod turned;

pub use load::{fixture_path, fixture_setup, setup, shared};
pub use run::Run;
pub use tickscope_analysis::{FaultKind, Finding};
pub use transcript::Transcript;
#[doc(hidden)]
pub use turned::turned;

use tickscope_core::{Registry, Setup};

#[doc(hidden)]
pub use insta;

/// Compares the transcript of a [`Run`], or a narrowed [`Transcript`], with its insta snapshot.
///
/// It takes what `insta::assert_snapshot!` takes: `(run)`, `("name", run)` or `(run, @"..")`.
#[macro_export]
macro_rules! assert_transcript {
    ($($arguments:tt)*) => {
        $crate::insta::assert_snapshot!($($arguments)*)
    };
}

/// Fails the test unless rewinding, threads and tracing all leave the run unchanged. The message
/// names the first tick, agent and field that differ.
#[track_caller]
pub fn assert_deterministic(registry: &Registry, setup: &Setup) {
    load::or_fail(tickscope_analysis::verify(registry, setup));
}
