//! How each shape of gizmo looks.

use super::Emphasis;
use crate::canvas::{Canvas, flat};
use crate::{Rgba, Stroke, Theme};
use std::f32::consts::{PI, TAU};
use tickscope_core::{Meaning, Rect, Shape, Vec2, Vec3, math};

/// Grades are drawn in so many colours, so that a large field is a few marks.
const GRADES: usize = 16;

/// When a gizmo is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    /// Under everything else.
    Markings,
    /// On the ground, under the agents.
    Ground,
    /// Over the agents.
    Air,
}

/// The line and the fill of one gizmo.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    pub(crate) stroke: Stroke,
    pub(crate) emphasis: Emphasis,
    fill: Rgba,
}

impl Ink {
    pub(super) fn new(theme: Theme, meaning: Meaning, emphasis: Emphasis) -> Self {
        let (width, opacity, fill) = match emphasis {
            Emphasis::Strong => (2.0, 1.0, 0.07),
            Emphasis::Plain => (1.3, 0.65, 0.035),
            Emphasis::Faint | Emphasis::Marking => (1.0, 0.42, 0.0),
        };
        // A construction line must never outshine what was decided from it.
        let (width, opacity) =
            if meaning == Meaning::Guide { (1.0, 0.75 * opacity) } else { (width, opacity) };
        let colour = theme.meaning(meaning);
        // Dashes set these apart for a reader who cannot tell the colours.
        let dashed = matches!(meaning, Meaning::Target | Meaning::Rejected);
        let stroke = Stroke { width, colour: colour.faded(opacity), dashed };
        // Only what stands for a region is filled; a ring of any other meaning is a threshold.
        let region = matches!(meaning, Meaning::Sense | Meaning::Threat);
        Self { stroke, emphasis, fill: colour.faded(if region { fill } else { 0.0 }) }
    }

    pub(super) fn marking(theme: Theme) -> Self {
        let stroke = Stroke::new(1.5, theme.palette().marking.faded(0.8));
        Self { stroke, emphasis: Emphasis::Marking, fill: Rgba::CLEAR }
    }

    pub(super) fn pass(&self, shape: &Shape) -> Pass {
        match shape {
            _ if self.emphasis == Emphasis::Marking => Pass::Markings,
            Shape::Arrow(..) | Shape::Sphere(..) => Pass::Air,
            _ => Pass::Ground,
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, shape: &Shape) {
        let stroke = self.stroke;
        match *shape {
            Shape::Path(ref points) => canvas.line(flat(points.iter().copied()), stroke),
            Shape::GradedPath(ref points) => self.graded_path(canvas, points),
            Shape::Arrow(from, to) => canvas.arrow(from.extend(0.0), to.extend(0.0), stroke),
            Shape::Circle(centre, radius) => {
                canvas.circle(centre.extend(0.0), radius, self.fill, stroke)
            }
            Shape::Sphere(centre, radius) => self.sphere(canvas, centre, radius.abs()),
            Shape::Cross(at) => canvas.cross(at.extend(0.0), 2.5 + stroke.width, stroke),
            Shape::Sector { centre, reach, half_angle } => {
                self.sector(canvas, centre, reach, half_angle)
            }
            Shape::Plane(from, to, height) => self.plane(canvas, from, to, height),
            Shape::Cells(side, ref centres) => self.cells(canvas, side, centres),
            Shape::Heat(size, ref cells) => self.heat(canvas, size, cells),
            // Text is placed with the labels, so that neither covers the other.
            Shape::Text(..) => {}
            // A shape that is newer than this crate is not drawn.
            _ => {}
        }
    }

    fn graded(&self, theme: Theme, band: usize) -> Rgba {
        let Rgba(red, green, blue, _) = theme.grade(band as f32 / (GRADES - 1) as f32);
        Rgba(red, green, blue, self.stroke.colour.3)
    }

    fn graded_path(&self, canvas: &mut Canvas, points: &[(Vec2, f32)]) {
        let mut start = 0;
        for run in points.chunk_by(|a, b| band(a.1) == band(b.1)) {
            let through_next = points[start..].iter().take(run.len() + 1).map(|point| point.0);
            let colour = self.graded(canvas.theme, band(run[0].1));
            canvas.line(flat(through_next), Stroke::new(self.stroke.width + 0.5, colour));
            start += run.len();
        }
    }

    /// Cells that are large on the screen shrink to pips, so that they are not taken for walls.
    fn cells(&self, canvas: &mut Canvas, side: f32, centres: &[Vec2]) {
        let (share, opacity) =
            if side * canvas.lens.scale > 6.0 { (0.4, 0.4) } else { (1.0, 0.22) };
        let cells = centres.iter().map(|centre| cell(*centre, Vec2::splat(side * share)));
        canvas.rects(cells, 0.0, self.stroke.colour.faded(opacity));
    }

    fn heat(&self, canvas: &mut Canvas, size: Vec2, cells: &[(Vec2, f32)]) {
        let mut bands: [Vec<Rect>; GRADES] = Default::default();
        cells.iter().for_each(|&(centre, grade)| bands[band(grade)].push(cell(centre, size)));
        for (band, cells) in bands.into_iter().enumerate() {
            // Poor cells are nearly clear, so that the eye goes to the good ones.
            let grade = band as f32 / GRADES as f32;
            let opacity = 0.07 + 0.45 * grade * grade;
            canvas.rects(cells, 0.0, self.graded(canvas.theme, band).faded(opacity));
        }
    }

    fn sector(&self, canvas: &mut Canvas, centre: Vec2, reach: Vec2, half_angle: f32) {
        let (tip, half_angle) = (centre.extend(0.0), half_angle.abs());
        if half_angle >= PI {
            return canvas.circle(tip, reach.length(), self.fill, self.stroke);
        }
        let count = (canvas.segments(tip, reach.length()) as f32 * half_angle / PI) as usize + 2;
        let angles = (0..=count).map(|step| half_angle * (2.0 * step as f32 / count as f32 - 1.0));
        let mut edge: Vec<_> =
            flat(angles.map(|angle| centre + math::rotate(reach, angle))).collect();
        // Slices, because a sector wider than a half circle is not convex.
        canvas.patch(edge.windows(2).map(|pair| [tip, pair[0], pair[1]]), self.fill);
        edge.push(tip);
        canvas.outline(&edge, self.stroke);
    }

    fn plane(&self, canvas: &mut Canvas, from: Vec2, to: Vec2, height: f32) {
        if canvas.lens.eye.is_some() && self.emphasis != Emphasis::Faint {
            let corners =
                [from.extend(0.0), from.extend(height), to.extend(height), to.extend(0.0)];
            canvas.fill(corners, self.stroke.colour.faded(0.12));
            canvas.line(corners, self.thin());
        }
        canvas.line(flat([from, to]), self.stroke);
    }

    /// An outline, a few hoops, and the ring where it cuts the ground.
    fn sphere(&self, canvas: &mut Canvas, centre: Vec3, radius: f32) {
        let Some(eye) = canvas.lens.eye else {
            return canvas.circle(centre, radius, self.fill, self.stroke);
        };
        let count = canvas.segments(centre, radius);
        let hoop = |centre: Vec3, radius: f32, (u, v): (Vec3, Vec3)| -> Vec<Vec3> {
            let steps = (0..count).map(|step| math::direction(TAU * step as f32 / count as f32));
            steps.map(|around| centre + (u * around.x + v * around.y) * radius).collect()
        };
        // The outline is the circle along which lines of sight graze it.
        let sine = radius / eye.distance(centre);
        if let Some(towards) = (eye - centre).try_normalize().filter(|_| sine < 1.0) {
            let middle = centre + towards * radius * sine;
            let outline =
                hoop(middle, radius * (1.0 - sine * sine).sqrt(), towards.any_orthonormal_pair());
            canvas.fill(outline.iter().copied(), self.fill);
            canvas.outline(&outline, Stroke { width: 1.0, ..self.stroke });
        }
        let level = (Vec3::X, Vec3::Y);
        let slice = |height: f32| {
            hoop(centre + Vec3::Z * height, (radius * radius - height * height).sqrt(), level)
        };
        let meridians = [Vec3::X, Vec3::Y].map(|across| hoop(centre, radius, (across, Vec3::Z)));
        for hoop in meridians.into_iter().chain([0.45, 0.8].map(|share| slice(share * radius))) {
            canvas.outline(&hoop, self.thin());
        }
        canvas.outline(&slice(if centre.z.abs() < radius { -centre.z } else { 0.0 }), self.stroke);
    }

    fn thin(&self) -> Stroke {
        Stroke::new(1.0, self.stroke.colour.faded(0.3))
    }
}

fn band(grade: f32) -> usize {
    ((grade * GRADES as f32) as usize).min(GRADES - 1)
}

fn cell(centre: Vec2, size: Vec2) -> Rect {
    Rect { min: centre - size / 2.0, max: centre + size / 2.0 }
}
