//! Upright rectangles.

use glam::Vec2;

/// An upright rectangle on the ground plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The south-west corner.
    pub min: Vec2,
    /// The north-east corner.
    pub max: Vec2,
}

impl Rect {
    /// The smallest that holds these points. With none, it is the origin.
    #[doc(hidden)]
    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let rects = points.into_iter().map(|point| Self { min: point, max: point });
        let join = |a: Self, b: Self| Self { min: a.min.min(b.min), max: a.max.max(b.max) };
        rects.reduce(join).unwrap_or_default()
    }

    /// Its corners, anticlockwise from the south-west.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, self.max.with_y(self.min.y), self.max, self.min.with_y(self.max.y)]
    }

    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[doc(hidden)]
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    #[doc(hidden)]
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}
