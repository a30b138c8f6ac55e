//! Queries, fault detectors and comparison of Tickscope runs.
