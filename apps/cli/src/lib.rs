//! The headless Tickscope command line.
