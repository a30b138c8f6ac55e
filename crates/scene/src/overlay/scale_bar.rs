//! A bar of a round length, in the lower left corner.

use super::{MARGIN, TEXT, width_of};
use crate::canvas::Canvas;
use crate::{Align, Area, Mark, Stroke};
use tickscope_core::Vec2;

/// The bar is at most so many pixels long.
const LONGEST: f32 = 110.0;
const HEIGHT: f32 = 22.0;
const PADDING: f32 = 8.0;

/// Draws the bar, which in perspective holds at the focus, and returns the room that it takes.
pub(super) fn draw(canvas: &mut Canvas) -> Area {
    let scale = canvas.lens.scale;
    let round = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let pixels = |millimetres: u64| millimetres as f32 / 1000.0 * scale;
    let millimetres = round.take_while(|length| pixels(*length) <= LONGEST).last().unwrap_or(1);
    let units = [(1_000_000, "km"), (1000, "m"), (10, "cm")];
    let (each, unit) = units.into_iter().find(|unit| millimetres >= unit.0).unwrap_or((1, "mm"));
    let (text, length) = (format!("{} {unit}", millimetres / each), pixels(millimetres));

    let min = Vec2::new(MARGIN, canvas.lens.size.y - MARGIN - HEIGHT);
    let size = Vec2::new(length + width_of(&text, TEXT) + 3.0 * PADDING, HEIGHT);
    let (area, start) = (Area { min, max: min + size }, min + Vec2::new(PADDING, HEIGHT / 2.0));
    canvas.plate(area, 5.0);
    let bracket = [(0.0, -3.0), (0.0, 2.5), (length, 2.5), (length, -3.0)];
    let points = bracket.map(|offset| start + Vec2::from(offset)).to_vec();
    let colour = canvas.palette.muted;
    canvas.marks.push(Mark::Line { points, closed: false, stroke: Stroke::new(1.0, colour) });
    canvas.text(start + Vec2::X * (length + PADDING), &text, TEXT, Align::Left, colour);
    area
}
