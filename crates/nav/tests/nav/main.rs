//! Searches against an oracle, and geometry against brute force.

mod jump;
mod large;
mod oracle;
mod plan;
mod polygons;
mod sight;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tickscope_core::{Grid, IVec2, Level, Rng, Terrain, Vec2};

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

fn rows(rows: &[&str]) -> Level {
    Level::new(Terrain::Grid(Grid::from_rows(rows, 1.0).unwrap())).unwrap()
}

/// A level of random size and clutter, whose floor costs from 1 to `dearest`.
fn random_level(rng: &mut Rng, cell: f32, most_walls: f32, dearest: usize) -> Level {
    let size = IVec2::new(1 + rng.below(30) as i32, 1 + rng.below(30) as i32);
    let walls = rng.range(0.0, most_walls);
    let cost = |_| if rng.chance(walls) { Grid::WALL } else { 1 + rng.below(dearest) as u8 };
    Level::new(Terrain::Grid(Grid::from_fn(size, cell, cost).unwrap())).unwrap()
}

fn random_point(rng: &mut Rng, level: &Level) -> Vec2 {
    Vec2::new(rng.unit(), rng.unit()) * level.bounds().unwrap().max
}

/// The least distance from a wall, up to `reach`, of many points along a line.
fn clearance(level: &Level, from: Vec2, to: Vec2, reach: f32) -> f32 {
    let points = (0..=400).map(|step| from.lerp(to, step as f32 / 400.0));
    let walls = points.filter_map(|point| level.nearest_wall(point, reach));
    walls.fold(reach, |least, wall| least.min(wall.distance))
}
