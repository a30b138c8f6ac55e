//! What must hold of the workspace as a whole.

mod directions;
mod fixtures;
mod game;
mod game_data;
mod movement;
mod scene_data;
mod stealth;
mod traffic;
