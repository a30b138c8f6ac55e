//! Monsters that notice a target and go after it.

mod classic;
mod hunter;

use tickscope_core::{Plugin, Registry};

/// Registers the `monster.*` behaviours.
#[derive(Clone, Copy, Debug, Default)]
pub struct MonsterPlugin;

impl Plugin for MonsterPlugin {
    fn name(&self) -> &'static str {
        "monster"
    }

    fn register(&self, registry: &mut Registry) {
        registry.behaviour::<classic::Classic>();
        registry.behaviour::<hunter::Hunter>();
    }
}
