//! What a game should be told of, though no call of its own failed.

use std::collections::VecDeque;
use std::fmt;
use std::path::PathBuf;

const MOST_KEPT: usize = 256;

/// Something that happened beside the game's frames. It prints as a line for the game's log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// This recording is whole on disk.
    Saved(PathBuf),
    /// A recording could not be written, or has ended early, for this cause. The game goes on.
    NotSaved(String),
    /// A detector has found this.
    #[cfg(feature = "analysis")]
    Fault(crate::analysis::Finding),
    /// Something cannot work as it was given, such as a flight recorder's query that uses a name
    /// which no frame has had.
    Warning(String),
    /// The kinds file has changed these paths.
    Tuned(Vec<String>),
    /// The kinds file, or a part of it, was not taken in, for this cause.
    NotTuned(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Saved(path) => write!(f, "saved {}", path.display()),
            Self::NotSaved(cause) => write!(f, "not recorded: {cause}"),
            #[cfg(feature = "analysis")]
            Self::Fault(finding) => finding.fmt(f),
            Self::Warning(cause) => cause.fmt(f),
            Self::Tuned(paths) if paths.is_empty() => f.write_str("tuned: nothing differs"),
            Self::Tuned(paths) => write!(f, "tuned: {}", paths.join(", ")),
            Self::NotTuned(cause) => write!(f, "not tuned: {cause}"),
        }
    }
}

#[derive(Default)]
pub(super) struct Notices(VecDeque<Notice>);

impl Notices {
    pub(super) fn add(&mut self, notice: Notice) {
        self.0.drain(..(self.0.len() + 1).saturating_sub(MOST_KEPT));
        self.0.push_back(notice);
    }

    pub(super) fn take(&mut self) -> Vec<Notice> {
        self.0.drain(..).collect()
    }
}
