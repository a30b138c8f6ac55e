//! Tests of reading and saving scenarios and levels.

mod common;
mod reading;
mod refusals;
mod saving;
mod tracks;
