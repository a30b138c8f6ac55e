//! Soccer: a referee, the classic team, and a side that plays as one.

mod classic;
mod formation;
mod game;
mod pitch;
mod referee;
mod roll;
mod running;
mod team;

use tickscope_core::{Plugin, Registry};

/// Registers the soccer family.
#[derive(Clone, Copy, Debug, Default)]
pub struct SoccerPlugin;

impl Plugin for SoccerPlugin {
    fn name(&self) -> &'static str {
        "soccer"
    }

    fn register(&self, registry: &mut Registry) {
        registry.rule::<referee::Referee>();
        classic::register(registry);
        team::register(registry);
    }
}
