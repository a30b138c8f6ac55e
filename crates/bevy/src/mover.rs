//! The optional mover, for games with no physics of their own.

use crate::{Agent, Ai, Intent};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::components::Transform;

/// Moves a disc by its [`Intent`], sliding along the level's walls. Bodies pass through each other.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mover {
    /// Whether it also turns the entity.
    pub turns: bool,
}

impl Mover {
    /// It moves the entity and turns it.
    pub const TURNING: Self = Self { turns: true };
    /// It leaves the rotation alone, as for a sprite.
    pub const UPRIGHT: Self = Self { turns: false };
}

pub(crate) fn move_agents(
    ai: Res<'_, Ai>,
    time: Res<'_, Time>,
    mut movers: Query<'_, '_, (Entity, &Mover, &Intent, &mut Transform), With<Agent>>,
) {
    let Some(tick) = ai.last_tick() else { return };
    for (entity, mover, intent, mut transform) in &mut movers {
        let Some(agent) = ai.id(entity).and_then(|id| tick.frame.agent(id)) else { continue };
        let to_parent = intent.to_parent.unwrap_or_default();
        // The game may have put it somewhere else since it thought.
        let at = ai.space.to_plane(to_parent.inverse().transform_point3(transform.translation));
        let (level, velocity) =
            (ai.level().for_kind(agent.kind), ai.space.to_plane(intent.velocity));
        let next = level.wrap(level.slide(at, agent.radius(), velocity, time.delta_secs()));
        let mut moved = *transform;
        moved.translation += to_parent.transform_vector3(ai.space.to_world(next - at));
        if mover.turns {
            moved.rotation = to_parent.to_scale_rotation_translation().1 * intent.rotation;
        }
        transform.set_if_neq(moved);
    }
}
