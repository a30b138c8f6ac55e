//! What is wrong with a file, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// How many characters of a long line are shown on each side of the fault.
const EXCERPT_REACH: usize = 80;
/// A message is cut here, as it may quote a name of any length.
const LONGEST_MESSAGE: usize = 1000;

/// A refused scenario, level or value. It prints as `file:line:column: cause`, with the line below.
#[derive(Clone, PartialEq, Eq)]
pub struct ScenarioError(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    file: PathBuf,
    spot: Option<Spot>,
    message: String,
    note: Option<String>,
}

#[derive(Clone, PartialEq, Eq)]
struct Spot {
    line: usize,
    column: usize,
    /// The line's text before the fault.
    before: String,
    /// The line's text from the fault on.
    after: String,
}

impl ScenarioError {
    /// A fault of a file as a whole.
    pub(crate) fn in_file(file: &Path, message: impl fmt::Display) -> Self {
        let message = printable(message.to_string().chars().take(LONGEST_MESSAGE));
        Self(Box::new(Details { file: file.to_owned(), spot: None, message, note: None }))
    }

    /// A fault at a byte of a file's text.
    pub(crate) fn at(file: &Path, text: &str, offset: usize, message: impl fmt::Display) -> Self {
        let (head, tail) = text.split_at(text.floor_char_boundary(offset));
        let before = head.rsplit('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let after = tail.lines().next().unwrap_or_default().trim_end();
        let mut error = Self::in_file(file, message);
        error.0.spot = Some(Spot {
            line: head.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column,
            before: printable(before.chars().skip(column.saturating_sub(EXCERPT_REACH))),
            after: printable(after.chars().take(EXCERPT_REACH)),
        });
        error
    }

    /// Adds where the faulty file was asked for.
    pub(crate) fn named_by(mut self, other: &Self) -> Self {
        self.0.note = Some(format!("the file is named at {}", other.place()));
        self
    }

    /// The file at fault, which may be one that the scenario names. Empty for a bare value.
    pub fn file(&self) -> &Path {
        &self.0.file
    }

    /// The line of the fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.spot.as_ref().map(|spot| spot.line)
    }

    /// The column of the fault in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.spot.as_ref().map(|spot| spot.column)
    }

    /// The cause and the remedy, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    fn place(&self) -> String {
        let file = self.0.file.display();
        match &self.0.spot {
            Some(Spot { line, column, .. }) => format!("{file}:{line}:{column}"),
            None => file.to_string(),
        }
    }
}

/// A damaged file must not send control codes to the terminal.
fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.file.as_os_str().is_empty() {
            return f.write_str(&self.0.message);
        }
        write!(f, "{}: {}", self.place(), self.0.message)?;
        if let Some(Spot { line, before, after, .. }) = &self.0.spot {
            let (margin, indent) = (line.to_string().len(), before.chars().count());
            write!(f, "\n {line} | {before}{after}\n {:margin$} | {:indent$}^", "", "")?;
        }
        self.0.note.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

// So that `unwrap` in a test shows the line.
impl fmt::Debug for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ScenarioError {}
