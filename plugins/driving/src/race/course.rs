//! Sharing the lines and their speeds between cars, through the level's cache.

use super::circuit::{Circuit, around};
use super::lane::Lane;
use super::{Race, layout};
use std::sync::Arc;
use tickscope_core::prelude::*;
use tickscope_core::{Car, Rng, TrackPoint, limits};

impl Race {
    /// The racing line and the passing lanes for this car, if there is a circuit.
    pub(super) fn lanes(&self, level: &Level, car: &Car) -> Option<Arc<Vec<Lane>>> {
        if self.checkpoints.is_empty() && level.track().is_none() {
            return None;
        }
        let margin = car.width / 2.0 + self.edge_margin;
        let points = self.checkpoints.iter().flat_map(|point| point.to_array());
        let shape = key(points.chain([self.checkpoint_radius, margin]));
        let grip = car.grip * self.grip_use;
        let pace = key([grip, car.max_speed, car.engine_accel, car.max_steer_deg, car.length]);
        Some(level.cached([shape, pace], || {
            let lines = level.cached([shape, 0], || {
                let lines = layout::lines(&self.circuit(level), level, margin);
                lines.into_iter().map(Arc::new).collect::<Vec<_>>()
            });
            lines.iter().map(|line| Lane::new(line.clone(), car, grip)).collect()
        }))
    }

    fn circuit(&self, level: &Level) -> Circuit {
        let width = self.checkpoint_radius;
        let corner = |&centre| TrackPoint { centre, left: width, right: width };
        match level.track().filter(|_| self.checkpoints.is_empty()) {
            Some(track) => Circuit::new(track.points()),
            None => Circuit::new(&self.checkpoints.iter().map(corner).collect::<Vec<_>>()),
        }
    }
}

/// Refuses checkpoints that make no circuit.
pub(super) fn check(checkpoints: &[Vec2]) -> Result<(), String> {
    if matches!(checkpoints.len(), 1 | 2) {
        return Err(
            "a circuit needs at least three `checkpoints`; add more, or leave them out".into()
        );
    }
    for index in 0..checkpoints.len() {
        let [_, point, next] = around(checkpoints, index);
        if !point.abs().cmple(Vec2::splat(limits::COORDINATE)).all() {
            return Err(format!("checkpoint {index} must be within ±{} m", limits::COORDINATE));
        }
        if point.distance(next) < 1.0 {
            return Err(format!(
                "checkpoint {index} is within a metre of the next; remove one (the lap closes by itself)"
            ));
        }
    }
    Ok(())
}

fn key(numbers: impl IntoIterator<Item = f32>) -> u64 {
    let mix = |rng: Rng, number: f32| rng.keyed(number.to_bits().into());
    numbers.into_iter().fold(Rng::new(0, Race::NAME), mix).bits()
}
