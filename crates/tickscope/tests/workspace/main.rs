//! What must hold of the workspace as a whole.

mod directions;
mod fixtures;
mod game;
mod game_data;
mod guard;
mod movement;
mod scene_data;
mod stealth;
mod traffic;
