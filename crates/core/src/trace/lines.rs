//! Gizmos as straight lines, which any engine can draw.

use super::Shape;
use crate::{Rect, math};
use glam::Vec2;
use std::f32::consts::{PI, TAU};

const SIDES_OF_A_CIRCLE: f32 = 32.0;
/// Half the size of a cross, and the longest side of an arrow's head, in metres.
const MARK: f32 = 0.15;

impl Shape {
    /// The two ends of each line of its outline, as seen from above. Text has none.
    pub fn lines(&self) -> Vec<[Vec2; 2]> {
        match *self {
            Self::Path(ref points) => through(points.iter().copied()),
            Self::GradedPath(ref points) => through(points.iter().map(|(point, _)| *point)),
            Self::Arrow(from, to) => {
                let back = ((from - to) / 2.0).clamp_length_max(MARK);
                let [left, right] = [0.5, -0.5].map(|side| to + back + back.perp() * side);
                vec![[from, to], [left, to], [right, to]]
            }
            Self::Circle(centre, radius) => through(arc(centre, Vec2::X * radius, PI)),
            Self::Sphere(centre, radius) => Self::Circle(centre.truncate(), radius).lines(),
            Self::Cross(at) => {
                [Vec2::ONE, Vec2::ONE.perp()].map(|way| [at - way * MARK, at + way * MARK]).into()
            }
            Self::Sector { centre, reach, half_angle } => {
                let tip = (half_angle < PI).then_some(centre);
                through(tip.into_iter().chain(arc(centre, reach, half_angle.min(PI))).chain(tip))
            }
            Self::Plane(from, to, _) => vec![[from, to]],
            Self::Cells(side, ref centres) => {
                centres.iter().flat_map(|&centre| cell(centre, Vec2::splat(side))).collect()
            }
            Self::Heat(size, ref cells) => {
                cells.iter().flat_map(|&(centre, _)| cell(centre, size)).collect()
            }
            Self::Text(..) => Vec::new(),
        }
    }
}

fn through(points: impl Iterator<Item = Vec2> + Clone) -> Vec<[Vec2; 2]> {
    points.clone().zip(points.skip(1)).map(Into::into).collect()
}

fn arc(centre: Vec2, reach: Vec2, half_angle: f32) -> impl Iterator<Item = Vec2> + Clone {
    let sides = (2.0 * half_angle / TAU * SIDES_OF_A_CIRCLE).ceil().max(1.0);
    let angle = move |corner: u32| half_angle * (2.0 * corner as f32 / sides - 1.0);
    (0..=sides as u32).map(move |corner| centre + math::direction(angle(corner)).rotate(reach))
}

fn cell(centre: Vec2, size: Vec2) -> Vec<[Vec2; 2]> {
    let corners = Rect { min: centre - size / 2.0, max: centre + size / 2.0 }.corners();
    through(corners.into_iter().chain([corners[0]]))
}
