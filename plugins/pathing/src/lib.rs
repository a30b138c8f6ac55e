//! The pathing behaviours of Tickscope.
