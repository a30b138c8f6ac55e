//! What users wrote and stored with release 0.1.0 still works.

mod fixtures;
mod moved;
// It is frozen, so it cannot follow later lints or styles.
#[allow(warnings)]
#[rustfmt::skip]
mod program;
mod recordings;
