//! Rays and moving circles against the walls of a level.

use tickscope_core::{Level, Sweep, Vec2};

/// The share of its radius that a circle keeps, so that sliding along a wall is not hitting it.
const SNUG: f32 = 0.999;

/// Where a ray or a moving circle first meets a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How far it had gone, in metres.
    pub distance: f32,
    /// The point that it touches on the wall.
    pub point: Vec2,
    /// The unit vector out of the wall there.
    pub normal: Vec2,
}

/// Whether one point can be seen from another: through a window, but not through smoke. On a wrapped
/// level it looks the short way round.
pub fn in_sight(level: &Level, from: Vec2, to: Vec2) -> bool {
    cast_ray(level, from, level.offset(from, to)).is_none()
}

/// Whether a point could walk straight from one place to another: through smoke, but not through a
/// window.
pub fn no_wall_between(level: &Level, from: Vec2, to: Vec2) -> bool {
    first_hit(level, from, level.offset(from, to), 0.0).is_none()
}

/// The first thing that stops sight between `from` and `from + travel`. A ray that starts in one hits
/// at once. To feel for walls, use [`sweep_circle`] with a radius of 0.
pub fn cast_ray(level: &Level, from: Vec2, travel: Vec2) -> Option<Hit> {
    let (direction, length) = travel.normalize_and_length();
    let (distance, normal) = level.first_opaque(Sweep { from, direction, length, radius: 0.0 })?;
    Some(Hit { distance, point: from + direction * distance, normal })
}

/// The first wall that a circle meets as its centre goes from `from` to `from + travel`.
///
/// A circle that is already pressed into a wall may slide along it or leave it.
pub fn sweep_circle(level: &Level, from: Vec2, travel: Vec2, radius: f32) -> Option<Hit> {
    let radius = level.nearest_wall(from, radius * SNUG).map_or(radius, |wall| wall.distance);
    let hit = first_hit(level, from, travel, radius * SNUG)?;
    // Exactly at that distance from a wall, it would count as in it even as it leaves.
    let is_leaving =
        || level.nearest_wall(from, radius).is_some_and(|it| it.normal.dot(travel) >= 0.0);
    if hit.distance == 0.0 && is_leaving() {
        first_hit(level, from, travel, radius * SNUG * SNUG)
    } else {
        Some(hit)
    }
}

/// Whether a circle is clear of every wall all the way from one point to another, ends included.
pub fn has_room(level: &Level, from: Vec2, to: Vec2, radius: f32) -> bool {
    level.nearest_wall(from, radius * SNUG).is_none()
        && first_hit(level, from, level.offset(from, to), radius * SNUG).is_none()
}

fn first_hit(level: &Level, from: Vec2, travel: Vec2, radius: f32) -> Option<Hit> {
    let (direction, length) = travel.normalize_and_length();
    let (distance, normal) = level.first_wall(Sweep { from, direction, length, radius })?;
    if distance == 0.0 && level.is_wall(from) {
        return Some(Hit { distance, point: from, normal });
    }
    Some(Hit { distance, point: from + direction * distance - normal * radius, normal })
}
