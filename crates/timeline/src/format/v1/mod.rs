//! The codec of ticks in format 1. Its bytes are frozen: it never learns of a new field.

mod block;
mod columns;
mod copies;
mod labels;
mod planes;
mod trace;

pub(super) use block::{BlockFile, decode, encode};
pub(super) use copies::{BodyFile, InputFile};
pub(super) use labels::{LabelId, LabelReader, LabelWriter};
pub(super) use planes::{from_planes, to_planes};
pub(super) use trace::{
    IntentNumbers, MEANINGS, OutlineFile, RELATIONS, SourceFile, code, intent_numbers, variant,
};
