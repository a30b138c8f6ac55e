//! What must hold of the workspace as a whole.

mod directions;
mod fixtures;
mod game;
mod game_data;
mod guard;
mod map_objects;
mod movement;
mod polygons;
mod regions;
mod scene_data;
mod stealth;
mod traffic;
