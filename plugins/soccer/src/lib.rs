//! The soccer behaviours of Tickscope.
