//! The pathing behaviours, judged by where the agents go.

mod classic;
mod figures;
mod fixtures;
mod follow;
mod walk;

use tickscope_core::{PhysicsKind, Registry};

fn registry() -> Registry {
    Registry::new()
        .with(tickscope_script::ScriptPlugin)
        .with(tickscope_monster::MonsterPlugin)
        .with(tickscope_pathing::PathingPlugin)
        .with(tickscope_steering::SteeringPlugin)
        .with_physics(PhysicsKind::Rapier2d, tickscope_physics2d::Rapier2d::default())
}
