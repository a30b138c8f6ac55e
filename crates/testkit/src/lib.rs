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

/// Fails the test if so many runs from other starts, with other goals and input, show a fault or
/// break a `Never`. The message has the commonest, shrunk, as a scenario to save and open.
#[track_caller]
pub fn assert_explores_clean(registry: &Registry, setup: &Setup, runs: u64) {
    let mut explore = tickscope_search::Explore::new(setup.clone());
    explore.budget.runs = runs;
    let explored = load::or_fail(explore.run(registry));
    if let Some(first) = explored.found.first() {
        let each = explored
            .found
            .iter()
            .map(|it| format!("in {} of {runs} runs: {}\n", it.runs, it.fault));
        let scenario =
            tickscope_scenario::scenario_to_ron(&first.setup).unwrap_or_else(|cause| cause);
        panic!(
            "exploring found faults\n{}\nThe first, shrunk:\n{scenario}",
            String::from_iter(each)
        );
    }
}
