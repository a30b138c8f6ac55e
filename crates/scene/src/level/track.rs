//! A race circuit: asphalt, edges and the start line.

use crate::canvas::{Canvas, flat};
use crate::{Rgba, Stroke};
use tickscope_core::Track;

/// Squares across the start line.
const CHEQUERS: usize = 10;
/// Below so many pixels to a metre, a track is thin enough for its edges to hide it.
const CLOSE: f32 = 1.5;

pub(super) fn draw(canvas: &mut Canvas, track: &Track) {
    let (palette, points) = (canvas.palette, track.points());
    let edges: Vec<_> = (0..=points.len()).map(|index| track.edges(index)).collect();
    // Triangles, because the inside of a hairpin can fold a quadrilateral over itself.
    let triangles = edges.windows(2).flat_map(|pair| {
        let ((left, right), (next_left, next_right)) = (pair[0], pair[1]);
        [flat([left, right, next_right]), flat([left, next_right, next_left])]
    });
    canvas.patch(triangles, palette.asphalt);

    let close = canvas.lens.scale >= CLOSE;
    let stroke = Stroke::new(if close { 1.5 } else { 1.0 }, palette.marking);
    canvas.line(flat(edges.iter().map(|edge| edge.0)), stroke);
    canvas.line(flat(edges.iter().map(|edge| edge.1)), stroke);

    let (left, right) = edges[0];
    if close {
        let across = (right - left) / CHEQUERS as f32;
        for (parity, colour) in [Rgba::WHITE, Rgba::BLACK].into_iter().enumerate() {
            let squares = (0..CHEQUERS).map(|column| {
                let row = ((column + parity) % 2) as f32 - 1.0;
                let corner = left + across * column as f32 + across.perp() * row;
                let far = corner + across.perp();
                flat([corner, corner + across, far + across, far])
            });
            canvas.patch(squares, colour.faded(0.8));
        }
    } else {
        let beyond = track.normal(0) * 4.0 / canvas.lens.scale;
        canvas.line(flat([left + beyond, right - beyond]), Stroke::new(2.5, palette.ink));
    }
}
