//! What must hold of the workspace as a whole.

mod budgets;
#[path = "../../examples/common/collision.rs"]
mod collision;
mod directions;
mod fixtures;
mod flight;
mod game;
mod game_data;
mod guard;
mod map_objects;
mod movement;
mod night_watch;
mod polygons;
mod regions;
mod restage;
mod scene_data;
mod stealth;
mod traffic;
mod tuning;
mod yard;
