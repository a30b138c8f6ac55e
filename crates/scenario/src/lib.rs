//! Reads and saves Tickscope scenarios, and imports levels.
