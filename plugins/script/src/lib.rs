//! Agents that do as they are told: by the keyboard, a fixed velocity or a list of points.

mod cruise;
mod player;
mod waypoints;

use tickscope_core::{Plugin, Registry};

/// Registers the `script.*` behaviours.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScriptPlugin;

impl Plugin for ScriptPlugin {
    fn name(&self) -> &'static str {
        "script"
    }

    fn register(&self, registry: &mut Registry) {
        registry.behaviour::<cruise::Cruise>();
        registry.behaviour::<player::Player>();
        registry.behaviour::<waypoints::Waypoints>();
    }
}
