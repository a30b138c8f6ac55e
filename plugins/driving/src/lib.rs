//! The driving behaviours of Tickscope.
