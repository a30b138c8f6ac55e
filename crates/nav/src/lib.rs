//! Getting about a level: sight lines, clearance, path search and flow fields.
//!
//! - [`in_sight`] and [`cast_ray`] test sight, and [`no_wall_between`], [`sweep_circle`] and
//!   [`has_room`] test walking.
//! - [`Planner`] lays out a taut route for a body of any size, and [`Puller`] follows one.
//! - [`Planner::round`] bends a route round bodies, and [`Spots`] are places to stand.
//! - [`JumpMap`] is a fast and exact search over tiles that all cost the same, and
//!   [`shortest_line`] is the same among polygons.

mod astar;
mod berth;
mod bodies;
mod dead_ends;
mod detour;
mod flood;
mod job;
mod jump;
mod lattice;
mod mesh;
mod pace;
mod plan;
mod sight;
mod spots;
mod steps;
mod taut;
mod tiles;

pub use berth::{Berth, stand_clear};
pub use bodies::Circle;
#[doc(hidden)]
pub use bodies::{is_still, stays_put};
#[doc(hidden)]
pub use dead_ends::without_dead_ends;
#[doc(hidden)]
pub use flood::nearest_on_foot;
#[doc(hidden)]
pub use job::{Job, Meter};
pub use jump::{JumpMap, TileRoute};
pub use mesh::shortest_line;
pub use pace::{stopping_distance, stopping_speed};
pub use plan::{Obstacle, Plan, Planner, Search};
pub use sight::{Hit, cast_ray, has_room, in_sight, no_wall_between, sweep_circle};
#[doc(hidden)]
pub use spots::Spots;
pub use taut::{Mark, Puller, is_plain_floor};
#[doc(hidden)]
pub use tiles::route_tiles;
