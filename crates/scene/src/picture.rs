//! The flat list of shapes that every output paints. Pixels; x is right and y down.

use crate::Rgba;
use std::sync::Arc;
use tickscope_core::Vec2;

/// A drawn scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// Width and height in pixels.
    pub size: Vec2,
    /// What lies behind the marks.
    pub background: Rgba,
    /// The shapes, back to front. Every number in them is finite.
    pub marks: Vec<Mark>,
    /// Every agent in view, labelled or not, with the pixel at which it stands.
    pub(crate) names: Vec<(Arc<str>, Vec2)>,
}

/// One shape on the screen.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mark {
    /// A convex polygon with smooth edges.
    Polygon {
        /// Its corners, in either order.
        points: Vec<Vec2>,
        /// Its colour.
        fill: Rgba,
    },
    /// Many convex polygons of one colour, to be painted with no seam where they meet.
    Patch {
        /// The pieces.
        pieces: Pieces,
        /// Their colour.
        fill: Rgba,
    },
    /// Straight lines through points.
    Line {
        /// At least two.
        points: Vec<Vec2>,
        /// Whether the last joins the first.
        closed: bool,
        /// Its width and colour.
        stroke: Stroke,
    },
    /// A circle.
    Circle {
        /// Its centre.
        centre: Vec2,
        /// To the middle of its outline.
        radius: f32,
        /// Its inside.
        fill: Rgba,
        /// Its outline.
        stroke: Stroke,
    },
    /// An upright rectangle with round corners.
    Plate {
        /// Where it is.
        area: Area,
        /// The radius of its corners.
        rounding: f32,
        /// Its colour.
        fill: Rgba,
    },
    /// One line of text.
    Text {
        /// Half way up the line, at the end or middle that `align` names.
        at: Vec2,
        /// The words.
        text: String,
        /// The font's size.
        size: f32,
        /// Which part of the line is at `at`.
        align: Align,
        /// Its colour.
        colour: Rgba,
    },
    /// A sprite's frame, or a large map.
    Image {
        /// A PNG file. The same image keeps the same allocation, so its address can key a cache.
        png: Arc<[u8]>,
        /// Where it is.
        area: Area,
        /// Whether to blend its pixels when it is enlarged.
        smooth: bool,
    },
}

/// The width, colour and pattern of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// In pixels.
    pub width: f32,
    /// Its colour.
    pub colour: Rgba,
    /// Whether it is broken into dashes.
    pub dashed: bool,
}

impl Stroke {
    /// No line at all.
    pub const NONE: Self = Self::new(0.0, Rgba::CLEAR);
    /// The length of a dash and of the gap after it, in pixels.
    pub const DASH: [f32; 2] = [5.0, 4.0];

    pub(crate) const fn new(width: f32, colour: Rgba) -> Self {
        Self { width, colour, dashed: false }
    }

    pub(crate) fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }
}

/// Which part of a line of text stands at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

/// An upright rectangle on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Area {
    pub(crate) fn around(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    pub(crate) fn centre(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Whether the two share any pixels.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }
}

/// Convex polygons, stored end to end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pieces {
    points: Vec<Vec2>,
    ends: Vec<usize>,
}

impl Pieces {
    pub(crate) fn push(&mut self, corners: &[Vec2]) {
        if let [a, b, c, ..] = *corners {
            let start = self.points.len();
            self.points.extend_from_slice(corners);
            // Pieces that wind opposite ways would cancel where they overlap in an SVG.
            if (b - a).perp_dot(c - b) < 0.0 {
                self.points[start..].reverse();
            }
            self.ends.push(self.points.len());
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The corners of each polygon.
    pub fn iter(&self) -> impl Iterator<Item = &[Vec2]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.points[start..end])
    }
}
