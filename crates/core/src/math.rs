//! Angles and trigonometry that give the same bits on every machine.

use glam::Vec2;
use std::f32::consts::{PI, TAU};

pub use libm::{
    atan2f as atan2, atanf as atan, cosf as cos, expf as exp, logf as ln, powf as pow, sinf as sin,
    tanf as tan,
};

/// The arc cosine. Rounding past ±1 is forgiven.
pub fn acos(x: f32) -> f32 {
    libm::acosf(x.clamp(-1.0, 1.0))
}

/// The arc sine. Rounding past ±1 is forgiven.
pub fn asin(x: f32) -> f32 {
    libm::asinf(x.clamp(-1.0, 1.0))
}

/// The unit vector at `angle` radians anticlockwise from +x.
pub fn direction(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}

/// The angle of `v` anticlockwise from +x, in −π..=π.
pub fn angle_of(v: Vec2) -> f32 {
    atan2(v.y, v.x)
}

/// The signed angle that turns `from` onto `to`; left is positive.
pub fn angle_between(from: Vec2, to: Vec2) -> f32 {
    atan2(from.perp_dot(to), from.dot(to))
}

/// `v` turned anticlockwise by `angle` radians.
pub fn rotate(v: Vec2, angle: f32) -> Vec2 {
    direction(angle).rotate(v)
}

/// The same angle in −π..=π.
pub fn wrap_angle(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(TAU) - PI }
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
pub fn nearest_on_segment(point: Vec2, a: Vec2, b: Vec2) -> Vec2 {
    let along = b - a;
    let length_squared = along.length_squared();
    if length_squared == 0.0 {
        return a;
    }
    a + along * ((point - a).dot(along) / length_squared).clamp(0.0, 1.0)
}
