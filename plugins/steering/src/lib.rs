//! The steering behaviours of Tickscope.
