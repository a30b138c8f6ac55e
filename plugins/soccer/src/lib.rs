//! Soccer: a referee, the classic team, and a side that plays as one.

use tickscope_core::{Plugin, Registry};

/// Registers the soccer family.
#[derive(Clone, Copy, Debug, Default)]
pub struct SoccerPlugin;

impl Plugin for SoccerPlugin {
    fn name(&self) -> &'static str {
        "soccer"
    }

    fn register(&self, _registry: &mut Registry) {}
}
