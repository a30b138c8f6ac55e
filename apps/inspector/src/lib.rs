//! The Tickscope inspector window.
