//! Catching a moving target in the open.

mod approach;
mod classic;
mod flight;
mod intercept;
mod missile;
mod pursue;
mod quarry;

use tickscope_core::{Plugin, Registry};

/// Registers the `chase.*` behaviours.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChasePlugin;

impl Plugin for ChasePlugin {
    fn name(&self) -> &'static str {
        "chase"
    }

    fn register(&self, registry: &mut Registry) {
        registry.behaviour::<classic::Classic>();
        registry.behaviour::<pursue::Pursue>();
        registry.behaviour::<intercept::Intercept>();
        registry.behaviour::<missile::Missile>();
    }
}
