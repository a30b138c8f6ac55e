//! Finding a way round walls, and walking it.

mod classic;
mod follow;
mod pens;

use tickscope_core::{Plugin, Registry};

/// Registers the `pathing.*` behaviours.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathingPlugin;

impl Plugin for PathingPlugin {
    fn name(&self) -> &'static str {
        "pathing"
    }

    fn register(&self, registry: &mut Registry) {
        registry.behaviour::<classic::Classic>();
        registry.coordinated::<follow::Follow>();
    }
}
