//! What can go wrong with history.

use std::path::PathBuf;

/// A failed read, write or edit. The timeline is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused to read or write a file.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// The file is not a recording, is damaged, or has a newer format.
    #[error("{}: {cause}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// The cause and the remedy.
        cause: String,
    },
    /// The world or the brain refused a setup or a command.
    #[error(transparent)]
    Refused(#[from] tickscope_core::Error),
    /// The tick is not in the history.
    #[error("tick {tick} is not in the history, which holds {}", span(.range))]
    NoSuchTick {
        /// The tick asked for.
        tick: u64,
        /// The ticks that there are.
        range: std::ops::Range<u64>,
    },
    /// [`crate::Progress::cancel`] was called.
    #[error("cancelled")]
    Cancelled,
}

fn span(range: &std::ops::Range<u64>) -> String {
    if range.is_empty() {
        "no ticks".to_owned()
    } else {
        format!("ticks {} to {}", range.start, range.end - 1)
    }
}

impl Error {
    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self::Refused(tickscope_core::Error::new(message))
    }

    pub(crate) fn io(path: &std::path::Path) -> impl Fn(std::io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    pub(crate) fn damaged(
        path: &std::path::Path,
        offset: u64,
        cause: impl std::fmt::Display,
    ) -> Self {
        let cause = format!(
            "the recording is damaged at byte {offset}: {cause}; restore it from a copy or record it again"
        );
        Self::Unreadable { path: path.to_owned(), cause }
    }
}
