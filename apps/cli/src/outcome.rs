//! How a command ends, and the exit status that it stands for.

use std::fmt;
use std::path::Path;
use std::process::ExitCode;

const CHECK_FAILED: u8 = 1;
pub(crate) const BAD_INPUT: u8 = 2;

/// What a command returns.
pub(crate) type Outcome = Result<Verdict, Refusal>;

/// The answer of a command that did its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Fine,
    /// A check failed, a behaviour broke or two runs differ.
    Failed,
}

impl Verdict {
    pub(crate) fn fine_if(fine: bool) -> Self {
        if fine { Self::Fine } else { Self::Failed }
    }

    /// Fine only if both are.
    pub(crate) fn and(self, other: Self) -> Self {
        Self::fine_if(self == Self::Fine && other == Self::Fine)
    }
}

/// Why a command did not do its work, worded for the user. It is mostly bad input or usage.
#[derive(Debug)]
pub(crate) struct Refusal {
    message: String,
    status: u8,
}

impl Refusal {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), status: BAD_INPUT }
    }

    /// It has the status that a shell gives a program which that signal killed.
    pub(crate) fn interrupted(signal: u8, tick: u64) -> Self {
        Self { message: format!("the run was interrupted at tick {tick}"), status: 128 + signal }
    }

    /// For a search that a signal has ended, once it has given what it had.
    pub(crate) fn stopped(signal: u8) -> Self {
        Self { message: "the search was stopped early".to_owned(), status: 128 + signal }
    }

    pub(crate) fn with_note(self, note: impl fmt::Display) -> Self {
        Self { message: format!("{}\nnote: {note}", self.message), ..self }
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// Says which option or file an error is about.
pub(crate) trait Context<T>: Sized {
    fn about(self, subject: impl fmt::Display) -> Result<T, Refusal>;

    fn writing(self, path: &Path) -> Result<T, Refusal> {
        self.about(format_args!("cannot write {}", path.display()))
    }
}

impl<T, E: Into<Refusal>> Context<T> for Result<T, E> {
    fn about(self, subject: impl fmt::Display) -> Result<T, Refusal> {
        self.map_err(|error| {
            let Refusal { message, status } = error.into();
            Refusal { message: format!("{subject}: {message}"), status }
        })
    }
}

/// Reports a refusal, and gives the exit status.
pub(crate) fn exit_status(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(CHECK_FAILED),
        Err(Refusal { message, status }) => {
            crate::streams::tell(format_args!("error: {message}"));
            ExitCode::from(status)
        }
    }
}
