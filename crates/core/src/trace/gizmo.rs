//! Debug shapes. They carry a meaning; the viewer picks the colour.

use super::Trace;
use crate::Label;
use glam::{IVec2, Vec2, Vec3};
use std::fmt;

/// What a gizmo stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// What the agent can perceive.
    Sense,
    /// Whom or what it is after.
    Target,
    /// The way it means to go.
    Route,
    /// What it avoids, or what threatens it.
    Threat,
    /// An option that passed its checks.
    Safe,
    /// An option that failed them.
    Rejected,
    /// A push on its velocity.
    Steering,
    /// A construction line.
    Guide,
}

/// The group and meaning of a gizmo: `const AGGRO: Pen = Pen::new("aggro", Meaning::Sense);`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// Gizmos of one group are switched on and off together.
    pub group: Label,
    /// What it stands for.
    pub meaning: Meaning,
}

impl Pen {
    /// A pen for this group and meaning.
    pub const fn new(group: &'static str, meaning: Meaning) -> Self {
        Self { group: Label::new(group), meaning }
    }
}

/// A shape that a layer drew.
#[derive(Clone, Debug, PartialEq)]
pub struct Gizmo {
    /// Its group and meaning.
    pub pen: Pen,
    /// Its geometry.
    pub shape: Shape,
}

/// The geometry of a gizmo, in metres. Flat shapes lie on the ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// Straight lines through these points.
    Path(Vec<Vec2>),
    /// A path whose points have a grade from 0 (slow, poor) to 1 (fast, good).
    GradedPath(Vec<(Vec2, f32)>),
    /// An arrow from the first point to the second.
    Arrow(Vec2, Vec2),
    /// A centre and a radius.
    Circle(Vec2, f32),
    /// A centre and a radius in three dimensions.
    Sphere(Vec3, f32),
    /// A mark on one point.
    Cross(Vec2),
    /// A slice of a circle.
    Sector {
        /// Its tip.
        centre: Vec2,
        /// From the tip to the middle of its arc.
        reach: Vec2,
        /// From its middle to either side, in radians.
        half_angle: f32,
    },
    /// An upright plane over the line between two points, and its height.
    Plane(Vec2, Vec2, f32),
    /// The side of a square, and the centres of such squares.
    Cells(f32, Vec<Vec2>),
    /// The size of a cell, and the centres of such cells with a grade from 0 to 1.
    Heat(Vec2, Vec<(Vec2, f32)>),
    /// Words at a point.
    Text(Vec2, String),
    /// What can be seen from a point: a slice of a circle, cut short by whatever stops sight.
    View {
        /// Where it looks from.
        eye: Vec2,
        /// Which way, in radians.
        heading: f32,
        /// The full width, in degrees.
        width_deg: f32,
        /// How far.
        reach: f32,
    },
    /// Tiles of the level, as runs: the westmost tile of each, and how many it has. See [`Shape::tiles`].
    Tiles(Vec<(IVec2, u32)>),
}

impl Trace {
    /// Draws any shape. `shape` is called only when tracing is on.
    #[inline]
    pub fn draw(&mut self, pen: Pen, shape: impl FnOnce() -> Shape) {
        if let Some(detail) = &mut self.detail {
            detail.gizmos.push(Gizmo { pen, shape: shape() });
        }
    }

    /// Draws a line.
    #[inline]
    pub fn line(&mut self, pen: Pen, from: Vec2, to: Vec2) {
        self.path(pen, [from, to]);
    }

    /// Draws lines through these points.
    #[inline]
    pub fn path(&mut self, pen: Pen, points: impl IntoIterator<Item = Vec2>) {
        self.draw(pen, || Shape::Path(points.into_iter().collect()));
    }

    /// Draws an arrow.
    #[inline]
    pub fn arrow(&mut self, pen: Pen, from: Vec2, to: Vec2) {
        self.draw(pen, || Shape::Arrow(from, to));
    }

    /// Draws a circle.
    #[inline]
    pub fn circle(&mut self, pen: Pen, centre: Vec2, radius: f32) {
        self.draw(pen, || Shape::Circle(centre, radius));
    }

    /// Draws a sphere.
    #[inline]
    pub fn sphere(&mut self, pen: Pen, centre: Vec3, radius: f32) {
        self.draw(pen, || Shape::Sphere(centre, radius));
    }

    /// Marks a point.
    #[inline]
    pub fn cross(&mut self, pen: Pen, at: Vec2) {
        self.draw(pen, || Shape::Cross(at));
    }

    /// Draws a slice of a circle, `half_angle` radians to either side of `reach`.
    #[inline]
    pub fn sector(&mut self, pen: Pen, centre: Vec2, reach: Vec2, half_angle: f32) {
        self.draw(pen, || Shape::Sector { centre, reach, half_angle });
    }

    /// Writes at a point.
    #[inline]
    pub fn text(&mut self, pen: Pen, at: Vec2, text: fmt::Arguments<'_>) {
        self.draw(pen, || Shape::Text(at, text.to_string()));
    }
}
