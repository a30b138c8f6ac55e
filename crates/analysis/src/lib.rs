//! Queries, fault detectors and comparison of Tickscope runs.
//!
//! Everything here reads one [`tickscope_core::Tick`] at a time, so it serves a live run and a
//! recording alike, and its memory does not grow with the length of the run.

mod compare;
mod dump;
mod expect;
mod explain;
mod faults;
mod field_view;
mod leaves;
mod other;
mod rounding;
mod search;
mod series;
mod tree;
mod verify;
mod why_not;

pub use compare::{
    Difference, SideBySide, first_difference, first_difference_of_runs, side_by_side,
};
pub use dump::{DumpLine, hash_text};
pub use expect::{Expectations, Verdict};
pub use explain::{Change, Explanation, IntentField, LayerExplanation};
pub use faults::{Detectors, FaultKind, Finding};
#[doc(hidden)]
pub use other::{AboutOther, about_other};
#[doc(hidden)]
pub use rounding::rounding_warning;
pub use search::{Match, Search};
pub use series::Series;
#[doc(hidden)]
pub use tickscope_query::{Completions, complete};
pub use tickscope_query::{Query, QueryError};
#[doc(hidden)]
pub use tree::{NodeState, Runs, Tree, TreeNode};
pub use verify::{Trial, Verified, VerifyError, verify};
#[doc(hidden)]
pub use why_not::WhyNot;
