//! What is wrong with a setup or an edit, and where.

use std::fmt;

/// A refused setup or edit. Whatever was being changed is as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    place: Vec<String>,
    message: String,
}

impl Error {
    /// An error with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { place: Vec::new(), message: message.into() }
    }

    /// Says that the error lies within this field, key or index.
    #[must_use]
    pub fn within(mut self, part: impl fmt::Display) -> Self {
        self.place.insert(0, part.to_string());
        self
    }

    /// Says in the message whose fault it is, where the place gives only an index.
    #[doc(hidden)]
    #[must_use]
    pub fn of(mut self, owner: impl fmt::Display) -> Self {
        self.message = format!("for {owner}, {}", self.message);
        self
    }

    /// The fields, keys and indices that lead to the fault, outermost first. For a [`crate::Setup`]
    /// they follow the scenario's text, as in `kinds`, `monster`, `stack`, `0`, `1`, `radius`.
    pub fn place(&self) -> &[String] {
        &self.place
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.place.is_empty() {
            write!(f, "{}: ", self.place.join("/"))?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The one of `known` that is spelt most like `name`.
pub fn nearest_name<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    // The comparison is quadratic, and a misspelling shows in the first few letters.
    let fold = |text: &str| text.chars().take(64).flat_map(char::to_lowercase).collect::<String>();
    let name = fold(name);
    known.into_iter().min_by_key(|other| strsim::osa_distance(&name, &fold(other.as_ref())))
}

/// "unknown `what` `name`", with the nearest right name.
pub fn unknown_name<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> Error {
    Error::new(match nearest_name(name, known) {
        Some(near) => format!("unknown {what} `{name}`; did you mean `{}`?", near.as_ref()),
        None => format!("unknown {what} `{name}`; there are none here"),
    })
}
