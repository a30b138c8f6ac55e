//! Getting about a level: sight lines, clearance, path search and flow fields.
//!
//! - [`in_sight`], [`cast_ray`], [`sweep_circle`] and [`has_room`] test straight lines.
//! - [`Planner`] lays out a taut route for a body of any size, and [`Puller`] follows one.
//! - [`Planner::round`] bends a route round bodies, and [`Spots`] are places to stand.
//! - [`JumpMap`] is the fast search over tiles that the planner uses where costs are uniform.

mod berth;
mod bodies;
mod dead_ends;
mod detour;
mod flood;
mod flow;
mod jump;
mod lattice;
mod pace;
mod plan;
mod regions;
mod sight;
mod spots;
mod steps;
mod taut;

pub use berth::{Berth, stand_clear};
pub use bodies::{Circle, is_still, stays_put};
pub use dead_ends::without_dead_ends;
#[doc(hidden)]
pub use flood::nearest_on_foot;
pub use jump::{JumpMap, TileRoute};
pub use pace::{stopping_distance, stopping_speed};
pub use plan::{Obstacle, Plan, Planner, Search};
pub use sight::{Hit, cast_ray, has_room, in_sight, sweep_circle};
pub use spots::Spots;
pub use taut::{Mark, Puller, is_plain_floor};
