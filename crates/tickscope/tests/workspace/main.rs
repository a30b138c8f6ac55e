//! What must hold of the workspace as a whole.

mod directions;
mod fixtures;
mod game;
