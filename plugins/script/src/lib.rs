//! The script behaviours of Tickscope.
