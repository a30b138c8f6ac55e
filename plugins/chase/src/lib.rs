//! The chase behaviours of Tickscope.
