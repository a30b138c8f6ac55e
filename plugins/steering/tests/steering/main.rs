//! The steering behaviours, judged by where the agents go.

mod avoid;
mod basics;
mod classic;
mod crush;
mod fixtures;
mod keep_away;
mod orbit;

use tickscope_core::{PhysicsKind, Registry};
use tickscope_testkit::Run;

fn registry() -> Registry {
    Registry::new()
        .with(tickscope_script::ScriptPlugin)
        .with(tickscope_pathing::PathingPlugin)
        .with(tickscope_steering::SteeringPlugin)
        .with_physics(PhysicsKind::Rapier2d, tickscope_physics2d::Rapier2d::default())
}

fn run(ron: &str) -> Run {
    Run::text(&registry(), ron)
}

/// The distance between two agents on each tick.
fn distances(run: &Run, one: &str, other: &str) -> Vec<f32> {
    run.path(one).into_iter().zip(run.path(other)).map(|(a, b)| a.distance(b)).collect()
}

fn least(numbers: impl IntoIterator<Item = f32>) -> f32 {
    numbers.into_iter().fold(f32::INFINITY, f32::min)
}

/// The smallest gap that there ever was between an agent's body and a wall, up to a metre.
fn wall_gap(run: &Run, name: &str) -> f32 {
    let (level, radius) = (&run.end().level, run.agent(name).radius());
    least(
        run.path(name).into_iter().map(|at| {
            level.nearest_wall(at, radius + 1.0).map_or(1.0, |wall| wall.distance - radius)
        }),
    )
}
