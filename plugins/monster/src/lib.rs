//! The monster behaviours of Tickscope.
