//! Snapshot transcripts and determinism checks for Tickscope plugins.
