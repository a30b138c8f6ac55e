//! Why nothing was written.

use std::io;
use std::path::PathBuf;

/// Why nothing was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// A file or folder could not be made.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Something is in the way.
    #[error("{} already exists; remove it, or choose another folder or name", .0.display())]
    Exists(PathBuf),
    /// The name cannot be that of a crate or a test.
    #[error("`{name}` cannot be the name: {why}; choose another")]
    Name {
        /// The name.
        name: String,
        /// The rule that it breaks.
        why: &'static str,
    },
    /// The folder does not hold Tickscope's source.
    #[error("Tickscope's source is not in {}; give its folder or its git URL, as with `--source`", .0.display())]
    NoSource(PathBuf),
    /// An expectation that was asked for does not hold, so the test would fail.
    #[error("{0}; a test must pass as written, so mend the run or the expectation first")]
    Unmet(Box<tickscope_analysis::Verdict>),
    /// The run cannot be made into a test that passes.
    #[error("{0}")]
    Run(String),
    /// The program was installed from git, and cargo left no trace of the URL.
    #[error(
        "this program was built in cargo's cache, from a git URL that it does not know; give that with `--source URL#REVISION`"
    )]
    UnknownOrigin,
}

impl ExportError {
    pub(crate) fn run(cause: impl std::fmt::Display) -> Self {
        Self::Run(format!("the run cannot be exported: {cause}"))
    }
}
