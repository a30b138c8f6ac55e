//! Text files as people save them.

use crate::ScenarioError;
use std::fmt::Display;
use std::path::{Path, PathBuf};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The decoded text of a file, and how to write it back as it was.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub(crate) file: PathBuf,
    pub(crate) body: String,
    encoding: Encoding,
    has_mark: bool,
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Text {
    pub(crate) fn new(file: &Path, body: impl Into<String>) -> Self {
        let mut body = body.into();
        let has_mark = body.starts_with(BYTE_ORDER_MARK);
        body.drain(..body.len() - body.trim_start_matches(BYTE_ORDER_MARK).len());
        if body.contains('\r') && !body.contains('\n') {
            body = body.replace('\r', "\n");
        }
        Self { file: file.to_owned(), body, encoding: Encoding::Utf8, has_mark }
    }

    pub(crate) fn decode(file: &Path, bytes: Vec<u8>) -> Result<Self, ScenarioError> {
        const REMEDY: &str = "save the file as UTF-8";
        // Every format here starts with an ASCII letter, which shows UTF-16 even with no mark.
        let encoding = match bytes[..] {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                return Err(ScenarioError::in_file(file, format!("this is UTF-32; {REMEDY}")));
            }
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Encoding::Utf16Le,
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Encoding::Utf16Be,
            _ => Encoding::Utf8,
        };
        let body = match encoding {
            Encoding::Utf16Le => from_utf16(&bytes, u16::from_le_bytes),
            Encoding::Utf16Be => from_utf16(&bytes, u16::from_be_bytes),
            Encoding::Utf8 => String::from_utf8(bytes).map_err(|error| {
                let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                String::from_utf8_lossy(good).into_owned()
            }),
        };
        let body = body.map_err(|good| {
            let message = format!("the bytes here are not UTF-8 or UTF-16 text; {REMEDY}");
            ScenarioError::at(file, &good, good.len(), message)
        })?;
        Ok(Self { encoding, ..Self::new(file, body) })
    }

    /// For formats in which only numbers matter: a title in an old code page does no harm.
    pub(crate) fn decode_loosely(file: &Path, bytes: Vec<u8>) -> Result<Self, ScenarioError> {
        if bytes.contains(&0) {
            return Self::decode(file, bytes);
        }
        Ok(Self::new(file, String::from_utf8_lossy(&bytes)))
    }

    /// The bytes of the file.
    pub(crate) fn encode(&self) -> Vec<u8> {
        let text = String::from_iter(self.has_mark.then_some(BYTE_ORDER_MARK)) + &self.body;
        match self.encoding {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// The lines that are not blank, without the spaces round them.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.body.lines().map(str::trim).filter(|line| !line.is_empty())
    }

    /// The byte at a line and a column of characters, both counted from 1.
    pub(crate) fn offset_of(&self, line: usize, column: usize) -> usize {
        let lines_before = self.body.split_inclusive('\n').take(line.saturating_sub(1));
        let start: usize = lines_before.map(str::len).sum();
        let letters_before = self.body[start..].chars().take(column.saturating_sub(1));
        start + letters_before.map(char::len_utf8).sum::<usize>()
    }

    /// A fault of the whole file.
    pub(crate) fn error(&self, message: impl Display) -> ScenarioError {
        ScenarioError::in_file(&self.file, message)
    }

    /// A fault at this byte of the body.
    pub(crate) fn error_at(&self, offset: usize, message: impl Display) -> ScenarioError {
        ScenarioError::at(&self.file, &self.body, offset, message)
    }

    /// A fault at the start of `part`, which is a slice of the body.
    pub(crate) fn error_in(&self, part: &str, message: impl Display) -> ScenarioError {
        self.error_at(part.as_ptr().addr().saturating_sub(self.body.as_ptr().addr()), message)
    }

    /// A fault just after the last thing written.
    pub(crate) fn error_at_end(&self, message: impl Display) -> ScenarioError {
        self.error_at(self.body.trim_end().len(), message)
    }
}

/// The text, or else as much as comes before the damage.
fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for letter in char::decode_utf16(pairs.iter().map(|&pair| unit(pair))) {
        let Ok(letter) = letter else { return Err(text) };
        text.push(letter);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(text) }
}
