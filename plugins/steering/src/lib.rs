//! Layers that choose or bend a velocity.

mod approach;
mod avoid;
mod avoid_walls;
mod classic;
mod escape;
mod flock;
mod hide;
mod keep_away;
mod limits;
mod moves;
mod orbit;
mod station;
mod tactics;
mod wander;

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
        registry.behaviour::<approach::Seek>();
        registry.behaviour::<approach::Arrive>();
        registry.behaviour::<escape::Flee>();
        registry.behaviour::<escape::Evade>();
        registry.behaviour::<wander::Wander>();
        registry.behaviour::<flock::Separation>();
        registry.behaviour::<flock::Cohesion>();
        registry.behaviour::<flock::Alignment>();
        registry.behaviour::<hide::Hide>();
        registry.behaviour::<station::Interpose>();
        registry.behaviour::<station::Formation>();
        registry.behaviour::<keep_away::KeepAway>();
        registry.behaviour::<orbit::Orbit>();
        registry.behaviour::<avoid_walls::AvoidWalls>();
        registry.coordinated::<avoid::Avoid>();
    }
}
