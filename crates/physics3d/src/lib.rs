//! Tickscope bodies and cars in rapier3d.
