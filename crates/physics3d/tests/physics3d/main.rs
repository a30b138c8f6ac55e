//! The rapier3d backend, judged by where its bodies go.

mod cars;
mod commands;
mod crashes;
mod discs;
mod rig;
