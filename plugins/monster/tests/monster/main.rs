//! The monster behaviours, judged by where the agents go.

mod classic;

use tickscope_core::{PhysicsKind, Registry};

fn registry() -> Registry {
    Registry::new()
        .with(tickscope_script::ScriptPlugin)
        .with(tickscope_monster::MonsterPlugin)
        .with_physics(PhysicsKind::Rapier3d, tickscope_physics3d::Rapier3d::default())
}
