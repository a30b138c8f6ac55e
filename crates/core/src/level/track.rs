//! Race circuits.

use super::Rect;
use crate::{Error, limits};
use glam::Vec2;

/// A closed circuit, driven in the order of its points. It may cross itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    points: Vec<TrackPoint>,
}

/// A point on the centre line of a circuit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrackPoint {
    /// Where it is.
    pub centre: Vec2,
    /// The distance to the right edge, in metres.
    pub right: f32,
    /// The distance to the left edge, in metres.
    pub left: f32,
}

impl Track {
    /// A circuit through these points; the last joins the first. An error's place is the point's index.
    pub fn new(points: Vec<TrackPoint>) -> Result<Self, Error> {
        if points.len() < 3 {
            return Err(Error::new("a track needs at least three points"));
        }
        for (index, point) in points.iter().enumerate() {
            let within_limit = |value: f32| value.abs() <= limits::COORDINATE;
            let fault = if ![point.centre.x, point.centre.y, point.left, point.right]
                .into_iter()
                .all(within_limit)
            {
                "a number is not finite, or is past 1,000 km"
            } else if point.left < 0.0 || point.right < 0.0 || point.left + point.right == 0.0 {
                "the widths must not be negative, nor both zero"
            } else if point.centre == points[(index + 1) % points.len()].centre {
                "this point is the same as the next; remove one of them"
            } else {
                continue;
            };
            return Err(Error::new(fault).within(index));
        }
        Ok(Self { points })
    }

    /// The centre line.
    pub fn points(&self) -> &[TrackPoint] {
        &self.points
    }

    /// The unit vector to the left of the centre line at point `index`.
    pub fn normal(&self, index: usize) -> Vec2 {
        let centre = |step: usize| self.points[(index + step) % self.points.len()].centre;
        (centre(1) - centre(self.points.len() - 1)).perp().normalize_or(Vec2::Y)
    }

    /// The left and right edges at point `index`.
    pub fn edges(&self, index: usize) -> (Vec2, Vec2) {
        let (point, normal) = (self.points[index % self.points.len()], self.normal(index));
        (point.centre + normal * point.left, point.centre - normal * point.right)
    }

    pub(super) fn bounds(&self) -> Rect {
        self.points.iter().fold(Rect { min: Vec2::MAX, max: Vec2::MIN }, |rect, point| {
            let reach = point.left.max(point.right);
            Rect {
                min: rect.min.min(point.centre - reach),
                max: rect.max.max(point.centre + reach),
            }
        })
    }
}
