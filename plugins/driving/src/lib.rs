//! Drivers for cars, and the rules of a derby and a race.

mod classic;
mod derby;
mod footprint;
mod handling;
mod marshal;
mod race;
mod stall;

use tickscope_core::{Plugin, Registry};

/// Drivers for cars, and the rules of a derby and a race.
pub struct DrivingPlugin;

impl Plugin for DrivingPlugin {
    fn name(&self) -> &'static str {
        "driving"
    }

    fn register(&self, registry: &mut Registry) {
        registry
            .behaviour::<classic::Classic>()
            .behaviour::<derby::Derby>()
            .behaviour::<race::Race>()
            .rule::<derby::damage::Damage>()
            .rule::<race::laps::Laps>();
    }
}
