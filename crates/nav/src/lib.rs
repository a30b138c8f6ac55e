//! Getting about a level: sight lines, clearance, path search and flow fields.

mod pace;
mod sight;

pub use pace::stopping_speed;
pub use sight::{Hit, cast_ray, has_room, in_sight, sweep_circle};
