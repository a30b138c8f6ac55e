//! The leaves of an action game: senses, memory, places to stand, and things to do.
//!
//! They choose a target, a goal, a facing or an action. Put `pathing.follow` after them to move.

mod act;
mod emit;
mod face;
mod hear;
mod nearest;
mod pace;
mod place;
mod rate;
mod remember;
mod see;
mod set;
mod spot;
mod token;

use tickscope_core::{Plugin, Registry};

/// Registers the `tactics.*` behaviours.
#[derive(Clone, Copy, Debug, Default)]
pub struct TacticsPlugin;

impl Plugin for TacticsPlugin {
    fn name(&self) -> &'static str {
        "tactics"
    }

    fn register(&self, registry: &mut Registry) {
        registry.behaviour::<see::See>();
        registry.behaviour::<hear::Hear>();
        registry.coordinated::<remember::Remember>();
        registry.behaviour::<nearest::Nearest>();
        registry.coordinated::<spot::Spot>();
        registry.behaviour::<face::Face>();
        registry.behaviour::<pace::Pace>();
        registry.behaviour::<pace::Stand>();
        registry.behaviour::<act::Use>();
        registry.behaviour::<emit::Emit>();
        registry.behaviour::<set::Set>();
        registry.coordinated::<token::Token>();
    }
}
