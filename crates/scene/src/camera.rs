//! Where the scene is seen from.

use crate::lens::Lens;
use std::f32::consts::FRAC_PI_2;
use tickscope_core::{Rect, Vec2, Vec3, limits, math};

/// The least and most pixels to a metre.
const SCALES: (f32, f32) = (1e-4, 2e4);
/// From nearly level to nearly overhead, in radians.
const PITCHES: (f32, f32) = (0.14, 1.55);
/// The share of the picture that [`Camera::fit`] fills.
const FILL: f32 = 0.92;
/// In perspective it also leaves room for walls of this height, in metres.
const HEADROOM: f32 = 1.5;

/// A view of the ground: from straight above with north up, or in perspective from an [`Orbit`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The picture's width and height in pixels.
    pub size: Vec2,
    /// The point of the ground in the middle of the picture. Set it to follow an agent.
    pub focus: Vec2,
    /// Pixels to a metre at the focus.
    pub scale: f32,
    /// `None` looks straight down, with no perspective.
    pub orbit: Option<Orbit>,
}

/// The direction from which a perspective camera looks at its focus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The way it faces, in radians anticlockwise from +x.
    pub yaw: f32,
    /// How far it looks down, in radians.
    pub pitch: f32,
}

impl Default for Orbit {
    /// From a little east of south, and fairly high.
    fn default() -> Self {
        Self { yaw: FRAC_PI_2 + 0.2, pitch: 0.8 }
    }
}

impl Camera {
    /// Looks straight down on the origin.
    pub fn new(size: Vec2) -> Self {
        Self { size, focus: Vec2::ZERO, scale: 20.0, orbit: None }
    }

    /// A camera that shows all of `area`, which usually comes from [`crate::extent`].
    pub fn fitted(size: Vec2, orbit: Option<Orbit>, area: Rect) -> Self {
        let mut camera = Self { orbit, ..Self::new(size) };
        camera.fit(area);
        camera
    }

    /// Moves and zooms to show all of `area`.
    pub fn fit(&mut self, area: Rect) {
        self.focus = (area.min + area.max) / 2.0;
        self.scale = (self.size * FILL / (area.max - area.min)).min_element();
        *self = self.sane();
        if self.orbit.is_some() {
            self.fit_in_perspective(area);
        }
    }

    /// Perspective has no tidy inverse, so this measures the corners and corrects a few times.
    fn fit_in_perspective(&mut self, area: Rect) {
        let height = HEADROOM.min((area.max - area.min).min_element() / 4.0);
        let [floor, top] = [0.0, height].map(|z| corners(area).map(|corner| corner.extend(z)));
        for _ in 0..24 {
            let lens = Lens::new(self);
            let seen: Vec<_> = floor.iter().chain(&top).map(|at| lens.project(*at)).collect();
            if seen.contains(&None) {
                self.scale /= 2.0;
                continue;
            }
            let low = seen.iter().flatten().copied().fold(Vec2::MAX, Vec2::min);
            let high = seen.iter().flatten().copied().fold(Vec2::MIN, Vec2::max);
            if let Some(middle) = lens.ground(((low + high) / 2.0 + self.size / 2.0) / 2.0) {
                self.focus = middle;
            }
            self.scale *= (self.size * FILL / (high - low)).min_element().sqrt();
            *self = self.sane();
        }
    }

    /// Drags the ground under pixel `from` to pixel `to`.
    pub fn pan(&mut self, from: Vec2, to: Vec2) {
        // Near the horizon a pixel is miles, so the step is held to a few times that at the focus.
        let most = 8.0 * from.distance(to) / self.scale;
        if let (Some(from), Some(to)) = (self.to_ground(from), self.to_ground(to)) {
            self.focus += (from - to).clamp_length_max(most.max(0.0));
        }
        *self = self.sane();
    }

    /// Enlarges the picture by `factor`, keeping the ground under pixel `about` where it is.
    pub fn zoom(&mut self, factor: f32, about: Vec2) {
        let before = self.to_ground(about);
        *self = Self { scale: self.scale * factor, ..*self }.sane();
        if let (Some(before), Some(after)) = (before, self.to_ground(about)) {
            self.focus += before - after;
        }
    }

    /// Swings an orbit camera round its focus, by radians of yaw and of pitch.
    pub fn turn(&mut self, yaw: f32, pitch: f32) {
        if let Some(orbit) = &mut self.orbit {
            orbit.yaw = math::wrap_angle(orbit.yaw + yaw);
            orbit.pitch += pitch;
        }
        *self = self.sane();
    }

    /// The pixel at which a point appears, unless it is behind the camera.
    pub fn to_screen(&self, point: Vec3) -> Option<Vec2> {
        Lens::new(self).project(point)
    }

    /// The point of the ground under a pixel, unless that pixel shows the sky.
    pub fn to_ground(&self, pixel: Vec2) -> Option<Vec2> {
        Lens::new(self).ground(pixel)
    }

    /// The nearest camera whose numbers are all finite and in range.
    pub(crate) fn sane(&self) -> Self {
        let within = |value: f32, (low, high): (f32, f32), otherwise: f32| {
            if value.is_nan() { otherwise } else { value.clamp(low, high) }
        };
        let reach = 2.0 * limits::COORDINATE;
        Self {
            size: self.size.map(|side| within(side, (1.0, 65_536.0), 1.0)),
            focus: self.focus.map(|place| within(place, (-reach, reach), 0.0)),
            scale: within(self.scale, SCALES, 1.0),
            orbit: self.orbit.map(|Orbit { yaw, pitch }| Orbit {
                yaw: if yaw.is_finite() { yaw } else { 0.0 },
                pitch: within(pitch, PITCHES, PITCHES.1),
            }),
        }
    }
}

/// Anticlockwise from the south-west.
pub(crate) fn corners(Rect { min, max }: Rect) -> [Vec2; 4] {
    [min, min.with_x(max.x), max, min.with_y(max.y)]
}
