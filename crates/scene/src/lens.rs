//! Projection and clipping. Both cameras go through the same sums; from above, depth is always 1.

use crate::Camera;
use tickscope_core::{Rect, Vec2, Vec3, math};

/// The focal length as a share of the picture's height: a field of view of about 42°.
const FOCAL: f32 = 1.3;
/// The near and far planes, as shares of the distance to the focus.
const NEAR: f32 = 0.02;
const FAR: f32 = 40.0;
/// Shapes are cut this many pixels outside the picture, where the cut cannot be seen.
const GUARD: f32 = 16.0;

/// A camera with its axes worked out.
///
/// A point in *view space* is (x, y, depth), where depth is 1 at the focus and (x, y) / depth is in
/// pixels from the middle of the picture. Straight lines stay straight there, so clipping is exact.
#[derive(Clone, Copy)]
pub(crate) struct Lens {
    pub(crate) size: Vec2,
    pub(crate) scale: f32,
    pub(crate) focus: Vec2,
    /// Where a perspective camera is.
    pub(crate) eye: Option<Vec3>,
    right: Vec3,
    down: Vec3,
    /// Depth gained for a metre along each axis.
    deeper: Vec3,
}

impl Lens {
    pub(crate) fn new(camera: &Camera) -> Self {
        let Camera { size, focus, scale, orbit } = camera.sane();
        let (right, down, deeper) = (Vec3::X, Vec3::NEG_Y, Vec3::ZERO);
        let above = Self { size, scale, focus, eye: None, right, down, deeper };
        let Some(orbit) = orbit else { return above };
        let (facing, tilt) = (math::direction(orbit.yaw), math::direction(orbit.pitch));
        let forward = (facing * tilt.x).extend(-tilt.y);
        let right = -facing.perp().extend(0.0);
        let distance = FOCAL * size.y / scale;
        let eye = Some(focus.extend(0.0) - forward * distance);
        Self { eye, right, down: forward.cross(right), deeper: forward / distance, ..above }
    }

    #[inline]
    pub(crate) fn view(&self, point: Vec3) -> Vec3 {
        let offset = point - self.focus.extend(0.0);
        let across = Vec2::new(offset.dot(self.right), offset.dot(self.down)) * self.scale;
        across.extend(1.0 + offset.dot(self.deeper))
    }

    #[inline]
    fn pixel(&self, view: Vec3) -> Vec2 {
        view.truncate() / view.z + self.size / 2.0
    }

    /// A pixel that rounding cannot have carried far outside the picture.
    #[inline]
    fn guarded_pixel(&self, view: Vec3) -> Vec2 {
        self.pixel(view).max(Vec2::splat(-2.0 * GUARD)).min(self.size + 2.0 * GUARD)
    }

    #[inline]
    pub(crate) fn project(&self, point: Vec3) -> Option<Vec2> {
        self.locate(point).map(|(pixel, _)| pixel)
    }

    /// The pixel of a point, and the pixels to a metre there.
    #[inline]
    pub(crate) fn locate(&self, point: Vec3) -> Option<(Vec2, f32)> {
        let view = self.view(point);
        let pixel = self.pixel(view);
        (view.z >= NEAR && pixel.is_finite()).then(|| (pixel, self.scale / view.z))
    }

    /// Whether anything within `reach` pixels of `pixel` is in the picture.
    #[inline]
    pub(crate) fn shows(&self, pixel: Vec2, reach: f32) -> bool {
        (pixel - self.size / 2.0).abs().cmple(self.size / 2.0 + reach).all()
    }

    pub(crate) fn ground(&self, pixel: Vec2) -> Option<Vec2> {
        let across = (pixel - self.size / 2.0) / self.scale;
        let offset = self.right * across.x + self.down * across.y;
        let point = match self.eye {
            None => self.focus + offset.truncate(),
            Some(eye) => {
                let ray = self.focus.extend(0.0) - eye + offset;
                (ray.z < 0.0).then(|| (eye - ray * (eye.z / ray.z)).truncate())?
            }
        };
        point.is_finite().then_some(point)
    }

    /// A rectangle that holds all the ground in the picture, up to the far plane.
    pub(crate) fn visible_ground(&self) -> Rect {
        let far = self.eye.map_or(0.0, |eye| FAR * eye.distance(self.focus.extend(0.0)));
        let mut seen = Rect { min: self.focus, max: self.focus };
        for pixel in crate::camera::corners(Rect { min: Vec2::ZERO, max: self.size }) {
            let (low, high) = match self.ground(pixel) {
                Some(point) => (point, point),
                None => (self.focus - far, self.focus + far),
            };
            seen = Rect { min: seen.min.min(low), max: seen.max.max(high) };
        }
        seen
    }

    /// How far a point in view space is inside each clipping plane.
    #[inline]
    fn margins(&self, view: Vec3) -> [f32; 5] {
        let half = (self.size / 2.0 + GUARD) * view.z;
        [view.z - NEAR, half.x - view.x, half.x + view.x, half.y - view.y, half.y + view.y]
    }

    /// Whether something inside the convex hull of these points may be in the picture.
    pub(crate) fn may_show(&self, points: impl IntoIterator<Item = Vec3>) -> bool {
        let mut inside = [false; 5];
        for point in points {
            for (inside, margin) in inside.iter_mut().zip(self.margins(self.view(point))) {
                *inside |= margin >= 0.0;
            }
        }
        inside == [true; 5]
    }

    /// The part of a segment that is in the picture.
    pub(crate) fn clip_segment(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let (mut from, mut to) = (self.view(from), self.view(to));
        if !(from.is_finite() && to.is_finite()) {
            return None;
        }
        for plane in 0..5 {
            let (a, b) = (self.margins(from)[plane], self.margins(to)[plane]);
            match (a >= 0.0, b >= 0.0) {
                (true, true) => {}
                (false, false) => return None,
                (true, false) => to = crossing(from, a, to, b),
                (false, true) => from = crossing(to, b, from, a),
            }
        }
        Some([self.guarded_pixel(from), self.guarded_pixel(to)])
    }
}

/// Where a segment leaves a plane. Measuring from the inner end keeps a very long one accurate.
fn crossing(inner: Vec3, inner_margin: f32, outer: Vec3, outer_margin: f32) -> Vec3 {
    inner + (outer - inner) * (inner_margin / (inner_margin - outer_margin))
}

/// Cuts convex polygons to the picture, and keeps its buffers from one to the next.
#[derive(Default)]
pub(crate) struct Clipper {
    views: Vec<Vec3>,
    spare: Vec<Vec3>,
    pixels: Vec<Vec2>,
}

impl Clipper {
    /// The corners of what is left, which may be nothing.
    pub(crate) fn clip(&mut self, lens: &Lens, corners: impl IntoIterator<Item = Vec3>) -> &[Vec2] {
        self.views.clear();
        self.views.extend(corners.into_iter().map(|corner| lens.view(corner)));
        if !self.views.iter().all(|view| view.is_finite()) {
            return &[];
        }
        let inside = |view: &Vec3| lens.margins(*view).iter().all(|margin| *margin >= 0.0);
        if !self.views.iter().all(inside) {
            (0..5).for_each(|plane| self.cut(|view| lens.margins(view)[plane]));
        }
        self.pixels.clear();
        self.pixels.extend(self.views.iter().map(|view| lens.guarded_pixel(*view)));
        &self.pixels
    }

    fn cut(&mut self, margin: impl Fn(Vec3) -> f32) {
        self.spare.clear();
        for (&from, &to) in self.views.iter().zip(self.views.iter().cycle().skip(1)) {
            let (a, b) = (margin(from), margin(to));
            match (a >= 0.0, b >= 0.0) {
                (true, true) => self.spare.push(from),
                (true, false) => self.spare.extend([from, crossing(from, a, to, b)]),
                (false, true) => self.spare.push(crossing(to, b, from, a)),
                (false, false) => {}
            }
        }
        std::mem::swap(&mut self.views, &mut self.spare);
    }
}
