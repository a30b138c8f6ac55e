//! Turns shapes in the world into marks on the screen, leaving out what cannot be seen.

use crate::lens::{Clipper, Lens};
use crate::theme::Palette;
use crate::{Align, Area, Camera, Mark, Pieces, Rgba, Stroke, Theme};
use std::f32::consts::TAU;
use tickscope_core::{Rect, Vec2, Vec3, math};

/// A circle wider than this many pixels is drawn as a clipped polygon.
const LARGEST_CIRCLE: f32 = 600.0;
/// The length of an arrow's head, in pixels.
const ARROW_HEAD: f32 = 9.0;

pub(crate) struct Canvas {
    pub(crate) lens: Lens,
    pub(crate) theme: Theme,
    pub(crate) palette: &'static Palette,
    pub(crate) marks: Vec<Mark>,
    clipper: Clipper,
}

/// Points of the ground, as points in space.
pub(crate) fn flat(points: impl IntoIterator<Item = Vec2>) -> impl Iterator<Item = Vec3> {
    points.into_iter().map(|point| point.extend(0.0))
}

impl Canvas {
    pub(crate) fn new(camera: &Camera, theme: Theme) -> Self {
        let (lens, palette) = (Lens::new(camera), theme.palette());
        Self { lens, theme, palette, marks: Vec::new(), clipper: Clipper::default() }
    }

    /// Fills a convex polygon.
    pub(crate) fn fill(&mut self, corners: impl IntoIterator<Item = Vec3>, fill: Rgba) {
        let points = self.clipper.clip(&self.lens, corners);
        if points.len() >= 3 && fill.3 > 0 {
            self.marks.push(Mark::Polygon { points: points.to_vec(), fill });
        }
    }

    /// Fills convex polygons that may touch each other.
    pub(crate) fn patch<P: IntoIterator<Item = Vec3>>(
        &mut self,
        polygons: impl IntoIterator<Item = P>,
        fill: Rgba,
    ) {
        let mut pieces = Pieces::default();
        for corners in polygons {
            pieces.push(self.clipper.clip(&self.lens, corners));
        }
        if !pieces.is_empty() {
            self.marks.push(Mark::Patch { pieces, fill });
        }
    }

    /// Fills level rectangles at a height.
    pub(crate) fn rects(&mut self, rects: impl IntoIterator<Item = Rect>, height: f32, fill: Rgba) {
        let lifted = |rect| crate::camera::corners(rect).map(|corner| corner.extend(height));
        self.patch(rects.into_iter().map(lifted), fill);
    }

    /// Draws lines through points. It breaks where it leaves the picture.
    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = Vec3>, stroke: Stroke) {
        let mut points = points.into_iter();
        let Some(mut from) = points.next() else { return };
        let mut run: Vec<Vec2> = Vec::new();
        // The end of the last segment, which is not in `run` if the segment was too short to see.
        let mut reached = None;
        for to in points {
            if let Some([start, end]) = self.lens.clip_segment(from, to) {
                if reached != Some(start) {
                    self.finish_line(std::mem::replace(&mut run, vec![start]), stroke);
                }
                if run.last().is_some_and(|last| last.distance_squared(end) > 0.25) {
                    run.push(end);
                }
                reached = Some(end);
            }
            from = to;
        }
        self.finish_line(run, stroke);
    }

    fn finish_line(&mut self, mut points: Vec<Vec2>, stroke: Stroke) {
        let closed = points.len() > 3 && points.first() == points.last();
        if closed {
            points.pop();
        }
        if points.len() >= 2 && stroke.colour.3 > 0 {
            self.marks.push(Mark::Line { points, closed, stroke });
        }
    }

    /// Draws lines through points and back to the first.
    pub(crate) fn outline(&mut self, points: &[Vec3], stroke: Stroke) {
        self.line(points.iter().chain(points.first()).copied(), stroke);
    }

    /// Enough points round a level circle for it to look smooth.
    pub(crate) fn rim(&self, centre: Vec3, radius: f32) -> Vec<Vec3> {
        let count = self.segments(centre, radius);
        let around = |step| math::direction(TAU * step as f32 / count as f32) * radius;
        (0..count).map(|step| centre + around(step).extend(0.0)).collect()
    }

    /// How many straight pieces a circle needs.
    pub(crate) fn segments(&self, centre: Vec3, radius: f32) -> usize {
        let scale = self.lens.locate(centre).map_or(self.lens.scale, |(_, scale)| scale);
        ((5.0 * (radius.abs() * scale).sqrt()) as usize).clamp(8, 256)
    }

    /// Draws a level circle.
    pub(crate) fn circle(&mut self, centre: Vec3, radius: f32, fill: Rgba, stroke: Stroke) {
        let pixels = radius.abs() * self.lens.scale;
        if self.lens.eye.is_none() && pixels < LARGEST_CIRCLE && !stroke.dashed {
            if let Some(centre) = self.lens.project(centre) {
                self.dot(centre, pixels, fill, stroke);
            }
        } else {
            let rim = self.rim(centre, radius);
            self.fill(rim.iter().copied(), fill);
            self.outline(&rim, stroke);
        }
    }

    /// Draws a circle that faces the camera, in pixels.
    pub(crate) fn dot(&mut self, centre: Vec2, radius: f32, fill: Rgba, stroke: Stroke) {
        let sane = radius > 0.0 && radius < 16.0 * LARGEST_CIRCLE;
        if sane && self.lens.shows(centre, radius + stroke.width) {
            self.marks.push(Mark::Circle { centre, radius, fill, stroke });
        }
    }

    /// Draws an arrow whose head keeps its size on the screen.
    pub(crate) fn arrow(&mut self, from: Vec3, to: Vec3, stroke: Stroke) {
        let Some([start, tip]) = self.lens.clip_segment(from, to) else { return };
        let Some(along) = (tip - start).try_normalize() else { return };
        let head = (ARROW_HEAD * (0.5 + stroke.width / 4.0)).min(start.distance(tip) * 0.6);
        let (neck, wing) = (tip - along * head, along.perp() * head * 0.45);
        self.finish_line(vec![start, neck], stroke);
        let points = vec![tip, neck + wing, neck - wing];
        self.marks.push(Mark::Polygon { points, fill: stroke.colour });
    }

    /// Marks a point with a cross that reaches `reach` pixels each way.
    pub(crate) fn cross(&mut self, at: Vec3, reach: f32, stroke: Stroke) {
        if let Some(at) = self.lens.project(at).filter(|at| self.lens.shows(*at, reach)) {
            for arm in [Vec2::splat(reach), Vec2::new(reach, -reach)] {
                self.finish_line(vec![at - arm, at + arm], Stroke { dashed: false, ..stroke });
            }
        }
    }

    pub(crate) fn text(&mut self, at: Vec2, text: &str, size: f32, align: Align, colour: Rgba) {
        if !text.is_empty() {
            self.marks.push(Mark::Text { at, text: text.to_owned(), size, align, colour });
        }
    }

    /// Draws the backing for some text.
    pub(crate) fn plate(&mut self, area: Area, rounding: f32) {
        self.marks.push(Mark::Plate { area, rounding, fill: self.palette.plate });
    }
}
