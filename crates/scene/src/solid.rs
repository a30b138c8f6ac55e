//! Shaded convex solids for the perspective camera.

use crate::Rgba;
use crate::canvas::Canvas;
use tickscope_core::Vec3;

/// Towards the sun, which is high in the south-west.
const SUN: Vec3 = Vec3::new(-0.48, -0.3, 0.82);

/// The colour of a face with this unit normal. One that faces up keeps its colour.
pub(crate) fn lit(colour: Rgba, normal: Vec3) -> Rgba {
    colour.darker(0.34 * (SUN.z - normal.dot(SUN)).max(0.0))
}

/// Draws the convex solid between two rings with equally many corners.
pub(crate) fn prism(canvas: &mut Canvas, rings: [&[Vec3]; 2], sides: Rgba, caps: Rgba) {
    let [first, second] = rings;
    let inside = (middle(first) + middle(second)) / 2.0;
    for this in 0..first.len() {
        let next = (this + 1) % first.len();
        face(canvas, &[first[this], first[next], second[next], second[this]], inside, sides);
    }
    rings.into_iter().for_each(|ring| face(canvas, ring, inside, caps));
}

/// Draws a flat face, unless it is turned away. `inside` is any point behind it.
pub(crate) fn face(canvas: &mut Canvas, corners: &[Vec3], inside: Vec3, colour: Rgba) {
    let (Some(eye), centre) = (canvas.lens.eye, middle(corners)) else { return };
    let normal = (corners[0] - centre).cross(corners[1] - centre).normalize_or_zero();
    let normal = normal * normal.dot(centre - inside).signum();
    if normal.dot(eye - centre) > 0.0 {
        canvas.fill(corners.iter().copied(), lit(colour, normal));
    }
}

fn middle(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len() as f32
}
