//! Layers that choose or bend a velocity.

mod classic;

use tickscope_core::{Plugin, Registry};

/// Registers the `steering.*` behaviours.
#[derive(Clone, Copy, Debug, Default)]
pub struct SteeringPlugin;

impl Plugin for SteeringPlugin {
    fn name(&self) -> &'static str {
        "steering"
    }

    fn register(&self, registry: &mut Registry) {
        registry.behaviour::<classic::ClassicKeepAway>();
        registry.behaviour::<classic::ClassicOrbit>();
    }
}
