//! Clearance, sight lines, path search and flow fields for Tickscope.
