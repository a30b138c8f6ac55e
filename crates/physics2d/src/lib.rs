//! Tickscope bodies in rapier2d.
