//! An index of small convex shapes by the squares that they touch.

use super::{Rect, Tiling};
use glam::{IVec2, Vec2};

/// Squares grow until a shape is in so many of them on average.
const MOST_EACH: usize = 8;
/// In squares. Covers rounding, so that a shape on a border is on both sides of it.
const SPARE: f32 = 0.02;

/// For each square, the numbers of the shapes that touch it.
#[doc(hidden)]
#[derive(Debug)]
pub struct Buckets {
    pub(super) tiling: Tiling,
    /// Where each square's shapes begin in `shapes`, and where the last one's end.
    starts: Vec<u32>,
    shapes: Vec<u32>,
}

impl Buckets {
    /// Each shape is the corners of a segment or a triangle.
    pub fn new<const N: usize>(shapes: &[[Vec2; N]]) -> Self {
        let Rect { min, max } = Rect::around(shapes.as_flattened().iter().copied());
        let (size, count) = (max - min, shapes.len().max(1) as f32);
        let finest = 256.0 * f32::EPSILON * min.abs().max(max.abs()).max_element();
        let even = (size.element_product() / count).sqrt().max(size.max_element() / count);
        let mut cell = even.max(finest).max(1e-6);
        loop {
            let tiling = Tiling { origin: min, cell, size: (size / cell).as_ivec2() + 1 };
            if let Some(buckets) = Self::fill(shapes, tiling) {
                return buckets;
            }
            cell *= 2.0;
        }
    }

    fn fill<const N: usize>(shapes: &[[Vec2; N]], tiling: Tiling) -> Option<Self> {
        let mut pairs = Vec::with_capacity(3 * shapes.len());
        for (shape, number) in shapes.iter().zip(0..) {
            each_square(shape, tiling, |square| pairs.push((square, number)));
            if pairs.len() > MOST_EACH * shapes.len() {
                return None;
            }
        }
        let mut starts = vec![0; tiling.size.element_product() as usize + 1];
        pairs.iter().for_each(|&(square, _)| starts[square] += 1);
        (1..starts.len()).for_each(|square| starts[square] += starts[square - 1]);
        let mut sorted = vec![0; pairs.len()];
        for &(square, number) in pairs.iter().rev() {
            starts[square] -= 1;
            sorted[starts[square] as usize] = number;
        }
        Some(Self { tiling, starts, shapes: sorted })
    }

    /// The square under a point, or the nearest one.
    #[inline]
    pub(super) fn square_at(&self, point: Vec2) -> IVec2 {
        let Tiling { origin, cell, size } = self.tiling;
        ((point - origin) / cell).as_ivec2().clamp(IVec2::ZERO, size - 1)
    }

    /// The shapes that touch a square. There are none outside the index.
    #[inline]
    pub(super) fn in_square(&self, square: IVec2) -> &[u32] {
        self.tiling.index_of(square).map_or(&[], |index| {
            &self.shapes[self.starts[index] as usize..self.starts[index + 1] as usize]
        })
    }

    /// Visits every shape that may reach into `area`, once for each square in which it may.
    #[inline]
    pub fn each_in(&self, area: Rect, mut visit: impl FnMut(u32, IVec2)) {
        let (low, high) = (self.square_at(area.min), self.square_at(area.max));
        for y in low.y..=high.y {
            for square in (low.x..=high.x).map(|x| IVec2::new(x, y)) {
                self.in_square(square).iter().for_each(|&shape| visit(shape, square));
            }
        }
    }
}

fn each_square<const N: usize>(shape: &[Vec2; N], tiling: Tiling, mut visit: impl FnMut(usize)) {
    let corners = shape.map(|corner| (corner - tiling.origin) / tiling.cell);
    let line = |at: f32, axis: usize| (at.floor() as i32).clamp(0, tiling.size[axis] - 1);
    let Rect { min, max } = Rect::around(corners);
    for row in line(min.y - SPARE, 1)..=line(max.y + SPARE, 1) {
        let edges = (0..N).map(|index| (corners[index], corners[(index + 1) % N]));
        let (bottom, top) = (row as f32 - SPARE, row as f32 + 1.0 + SPARE);
        let within = edges.filter(|(a, b)| a.y.max(b.y) >= bottom && a.y.min(b.y) <= top);
        let span = Rect::around(within.flat_map(|(a, b)| {
            let clip = |end: Vec2| a.lerp(b, (end.y.clamp(bottom, top) - a.y) / (b.y - a.y));
            if a.y == b.y { [a, b] } else { [clip(a), clip(b)] }
        }));
        for column in line(span.min.x - SPARE, 0)..=line(span.max.x + SPARE, 0) {
            visit((row * tiling.size.x + column) as usize);
        }
    }
}
