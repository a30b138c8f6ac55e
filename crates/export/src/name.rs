//! A name that is fit for a crate, a module and a function.

use crate::ExportError;

/// Rust's keywords, and the names that cargo or the written code already uses.
const TAKEN: &str = "abstract alloc as async await become box break build const continue core crate \
    deps do dyn else enum examples extern false final fn for gen if impl in incremental insta let \
    loop macro match mod move mut override priv proc_macro pub ref return schemars self serde static \
    std struct super test tickscope tickscope_cli tickscope_core tickscope_inspector \
    tickscope_testkit trait true try type typeof unsafe unsized use virtual where while yield";

/// Lower-case ASCII letters, digits, `-` and `_`, starting with a letter.
pub(crate) struct Name(String);

impl Name {
    /// Takes capitals and spaces in its stride: `Big Cats` becomes `big-cats`.
    pub(crate) fn new(text: &str) -> Result<Self, ExportError> {
        let name = Self(text.trim().to_ascii_lowercase().replace([' ', '.'], "-"));
        let why = if !name.0.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)) {
            "it may hold only ASCII letters, digits, `-` and `_`"
        } else if !name.0.starts_with(|first: char| first.is_ascii_alphabetic()) {
            "it must start with a letter"
        } else if TAKEN.split_whitespace().any(|taken| taken == name.snake()) {
            "Rust, cargo or Tickscope already uses it"
        } else {
            return Ok(name);
        };
        Err(ExportError::Name { name: text.to_owned(), why })
    }

    pub(crate) fn package(&self) -> &str {
        &self.0
    }

    pub(crate) fn snake(&self) -> String {
        self.0.replace('-', "_")
    }

    pub(crate) fn camel(&self) -> String {
        let words = self.0.split(['-', '_']).filter(|word| !word.is_empty());
        words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
    }
}
