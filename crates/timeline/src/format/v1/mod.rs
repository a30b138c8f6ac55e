//! The codec of ticks in format 1. Its bytes are frozen: it never learns of a new field.

mod block;
mod columns;
mod copies;
mod labels;
mod trace;

pub(super) use block::{decode, encode};
pub(super) use copies::{BodyFile, InputFile};
pub(super) use trace::SourceFile;
