//! The format of recordings, as `docs/recordings.md` describes it. Format 2 is format 1 with more
//! keys and variants, so one reader serves both.
//!
//! These types are the file's, and are kept apart from the working types so that those can change.
//! A struct is a MessagePack map. The few that repeat most are tuples, to which later releases can
//! append fields with defaults.

pub(crate) mod block;
mod bytes;
pub(crate) mod command;
pub(crate) mod container;
mod failure;
mod later;
pub(crate) mod level;
pub(crate) mod memory;
pub(crate) mod setup;
mod shapes;
mod v1;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

/// The format that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;

/// The most that one chunk may unpack to.
pub(crate) const MOST_CHUNK_BYTES: u64 = 256 << 20;
/// Deeper than any parameter, and shallow enough for any stack.
const MOST_NESTING: usize = 200;

/// Why some bytes are not what they should be.
pub(crate) type Damage = String;

/// Why something cannot go in a recording.
#[derive(Debug, thiserror::Error)]
#[error("a recording cannot hold {0}")]
pub(crate) struct Unwritable(String);

pub(crate) type Written<T> = Result<T, Unwritable>;

impl From<Unwritable> for std::io::Error {
    fn from(cause: Unwritable) -> Self {
        Self::new(std::io::ErrorKind::InvalidInput, cause)
    }
}

impl From<Unwritable> for crate::Error {
    fn from(cause: Unwritable) -> Self {
        Self::refused(cause.to_string())
    }
}

/// The first message of a file.
#[derive(Serialize, Deserialize)]
pub(crate) struct HeaderFile {
    pub(crate) format: u32,
    #[serde(default)]
    pub(crate) written_by: String,
    /// Whether a game moved the agents, as opposed to our world.
    #[serde(default)]
    pub(crate) game: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BranchFile {
    pub(crate) id: u32,
    pub(crate) name: String,
    pub(crate) parent: Option<u32>,
    pub(crate) forked_at: u64,
    pub(crate) what_if: bool,
    pub(crate) current: bool,
    pub(crate) commands: Vec<command::ScheduledFile>,
}

/// Says what the block that follows it holds, so that a reader need not decode it to index it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SpanFile {
    pub(crate) branches: Vec<u32>,
    pub(crate) first_tick: u64,
    pub(crate) count: u32,
    /// Numbers of level messages, counted from 0.
    pub(crate) levels: Vec<u32>,
    /// A person's commands within the span, unless the branch listed them already.
    pub(crate) commands: Vec<command::ScheduledFile>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MarkFile {
    pub(crate) tick: u64,
    pub(crate) text: String,
}

pub(crate) fn pack(value: &impl Serialize) -> Written<Vec<u8>> {
    rmp_serde::to_vec_named(value).map_err(|error| Unwritable(format!("this value ({error})")))
}

pub(crate) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Damage> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(MOST_NESTING);
    T::deserialize(&mut reader).map_err(|error| error.to_string())
}

/// Refuses a variant that core has gained and the format has not, rather than record another.
#[cold]
fn not_in_format<T>(variant: impl std::fmt::Debug) -> Written<T> {
    Err(Unwritable(format!("{variant:?}")))
}

/// A copy of a parameter's value, unless it nests deeper than a reader will follow.
fn shallow(value: &Value) -> Written<Value> {
    /// Leaves room for the messages that a value lies in.
    const MOST_DEPTH: usize = MOST_NESTING - 20;
    fn fits(value: &Value, room: usize) -> bool {
        match value {
            Value::Array(items) => room > 0 && items.iter().all(|it| fits(it, room - 1)),
            Value::Object(fields) => room > 0 && fields.values().all(|it| fits(it, room - 1)),
            _ => true,
        }
    }
    if !fits(value, MOST_DEPTH) {
        return Err(Unwritable(format!("a value that nests more than {MOST_DEPTH} deep")));
    }
    Ok(value.clone())
}

fn damage(error: tickscope_core::Error) -> Damage {
    error.to_string()
}

/// Converts every item, or stops at the first that cannot be.
fn each<I: IntoIterator, B, E>(
    items: I,
    convert: impl FnMut(I::Item) -> Result<B, E>,
) -> Result<Vec<B>, E> {
    items.into_iter().map(convert).collect()
}
