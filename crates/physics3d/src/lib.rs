//! Tickscope bodies and cars in rapier3d.

use tickscope_core::{Body, Movement, Physics};

/// Moves discs and cars in three dimensions.
#[derive(Clone, Default)]
pub struct Rapier3d {}

impl Physics for Rapier3d {
    fn carries(&self, _body: &Body) -> bool {
        false
    }

    fn step(&mut self, _movement: Movement<'_>) {}

    fn fork(&self) -> Box<dyn Physics> {
        Box::new(self.clone())
    }
}
