//! Discs, balls and sprites.

use super::{Figure, middle_of};
use crate::canvas::Canvas;
use crate::raster::image_size;
use crate::{Area, Mark, Rgba, Stroke, solid};
use tickscope_core::{Sprite, Vec2, Vec3};

/// The wedge that shows a disc's heading, in radii; x is forwards.
const WEDGE: [Vec2; 3] = [Vec2::new(0.82, 0.0), Vec2::new(0.1, 0.42), Vec2::new(0.1, -0.42)];

pub(super) fn draw_disc(canvas: &mut Canvas, figure: &Figure<'_>, colour: Rgba) {
    let (middle, radius) = (middle_of(figure.agent), figure.metres());
    let base = middle - Vec3::Z * figure.agent.radius();
    let top = base + Vec3::Z * 2.0 * radius;
    if !figure.agent.body.is_solid() {
        // It lies on the ground, and can be seen through, as it can be walked through.
        return canvas.circle(base, radius, colour.faded(0.35), Stroke::new(1.5, colour).dashed());
    }
    if canvas.lens.eye.is_some() {
        let foot = canvas.rim(base, radius);
        let head: Vec<_> = foot.iter().map(|point| point.with_z(top.z)).collect();
        solid::prism(canvas, [&foot, &head], colour, colour);
    } else {
        // The outline stays inside the body, so that a disc which touches a wall looks so.
        let outline = Stroke::new(1.0, colour.darker(0.4));
        canvas.circle(middle, radius - 0.5 / figure.scale, colour, outline);
    }
    let forward = figure.agent.forward() * radius;
    canvas.fill(WEDGE.map(|corner| top + forward.rotate(corner).extend(0.0)), colour.contrast());
}

pub(super) fn draw_ball(canvas: &mut Canvas, figure: &Figure<'_>, colour: Rgba) {
    let Figure { pixel, radius, .. } = *figure;
    canvas.dot(pixel, radius, colour.darker(0.14), Stroke::new(1.0, colour.darker(0.75)));
    canvas.dot(pixel - radius * 0.16, radius * 0.62, colour.lighter(0.25), Stroke::NONE);
}

/// Draws the frame for `time`, facing the camera. False if there is none that can be shown.
pub(super) fn draw_sprite(
    canvas: &mut Canvas,
    figure: &Figure<'_>,
    sprite: &Sprite,
    time: f64,
) -> bool {
    let png = sprite.frames.get(sprite.frame_at(time));
    let Some((png, size)) = png.and_then(|png| Some((png, image_size(png)?))) else { return false };
    let zoom = 2.0 * figure.radius / size.max_element();
    let area = Area::around(figure.pixel, size * zoom);
    if !area.size().is_finite() {
        return false;
    }
    // Pixel art that is much enlarged looks best with hard edges.
    canvas.marks.push(Mark::Image { png: png.clone(), area, smooth: zoom < 2.0 });
    true
}
