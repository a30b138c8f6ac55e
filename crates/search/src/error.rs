//! Why a search did not begin.

use tickscope_analysis::QueryError;

/// Why a search has no answer at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The scenario, or an option of the search, is wrong.
    #[error(transparent)]
    Setup(#[from] tickscope_core::Error),
    /// A query of the scenario's `expect` is wrong.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// A recording could not be read or restaged.
    #[error(transparent)]
    Recording(#[from] tickscope_timeline::Error),
    /// It was stopped before it had run the scenario as it is.
    #[error("it was stopped before its first run had ended")]
    Stopped,
}
