//! Lines on the ground whose spacing suits the zoom.

use crate::Stroke;
use crate::canvas::{Canvas, flat};
use tickscope_core::{Grid, Rect, Vec2};

/// Lines appear when they are so many pixels apart, and are at full strength at the second figure.
const FADE: (f32, f32) = (8.0, 80.0);
/// The opacity of a line at full strength.
const STRENGTH: f32 = 0.085;
/// In perspective the lines reach so many picture widths from the focus, fading in as many steps.
const REACHES: [f32; 3] = [0.6, 1.0, 1.6];
const MOST_LINES: usize = 600;

/// Draws lines a power of ten of metres apart within `area`, or on tiles a power of ten of tiles.
pub(super) fn draw(canvas: &mut Canvas, area: Rect, tiles: Option<&Grid>) {
    let lens = canvas.lens;
    let (finest, origin) = tiles.map_or((0.01, Vec2::ZERO), |it| (it.cell(), it.origin()));
    let spacings = std::iter::successors(Some(finest), |spacing| Some(spacing * 10.0));
    for spacing in spacings.skip_while(|spacing| spacing * lens.scale < FADE.0).take(2) {
        let strength = ((spacing * lens.scale - FADE.0) / (FADE.1 - FADE.0)).min(1.0).sqrt();
        let stroke =
            |share| Stroke::new(1.0, canvas.palette.ink.faded(STRENGTH * strength * share));
        let seen = overlap(area, lens.visible_ground());
        if lens.eye.is_none() {
            let stroke = stroke(1.0);
            rule(canvas, seen, (origin, spacing), stroke);
            continue;
        }
        let stroke = stroke(1.0 / REACHES.len() as f32);
        for reach in REACHES.map(|reach| reach * lens.size.max_element() / lens.scale) {
            let near = Rect { min: lens.focus - reach, max: lens.focus + reach };
            rule(canvas, overlap(seen, near), (origin, spacing), stroke);
        }
    }
}

fn overlap(a: Rect, b: Rect) -> Rect {
    Rect { min: a.min.max(b.min), max: a.max.min(b.max) }
}

fn rule(
    canvas: &mut Canvas,
    Rect { min, max }: Rect,
    (origin, spacing): (Vec2, f32),
    stroke: Stroke,
) {
    if !min.cmplt(max).all() {
        return;
    }
    let places = |axis: usize| {
        let (low, high) = ((min - origin)[axis], (max - origin)[axis]);
        let steps = (low / spacing).ceil() as i64..=(high / spacing).floor() as i64;
        steps.take(MOST_LINES).map(move |step| origin[axis] + step as f32 * spacing)
    };
    for x in places(0) {
        canvas.line(flat([Vec2::new(x, min.y), Vec2::new(x, max.y)]), stroke);
    }
    for y in places(1) {
        canvas.line(flat([Vec2::new(min.x, y), Vec2::new(max.x, y)]), stroke);
    }
}
