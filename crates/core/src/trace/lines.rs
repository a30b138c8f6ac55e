//! Gizmos as straight lines, which any engine can draw.

use super::Shape;
use crate::{Grid, Level, Rect, Sweep, math};
use glam::{IVec2, Vec2};
use std::borrow::Cow;
use std::f32::consts::{PI, TAU};

const SIDES_OF_A_CIRCLE: f32 = 32.0;
/// A view has one ray for so many degrees.
const RAY_DEG: f32 = 3.0;
/// So few tiles are not worth making runs of.
const FEW_TILES: usize = 256;
/// Half the size of a cross, and the longest side of an arrow's head, in metres.
const MARK: f32 = 0.15;

impl Shape {
    /// These tiles of the level's grid, in little room however many they are.
    pub fn tiles(grid: &Grid, mut tiles: Vec<IVec2>) -> Self {
        if tiles.len() <= FEW_TILES {
            return Self::Cells(
                grid.cell(),
                tiles.into_iter().map(|tile| grid.centre(tile)).collect(),
            );
        }
        tiles.sort_unstable_by_key(|tile| (tile.y, tile.x));
        tiles.dedup();
        let runs = tiles.chunk_by(|a, b| a.y == b.y && a.x + 1 == b.x);
        Self::Tiles(runs.map(|run| (run[0], run.len() as u32)).collect())
    }

    /// A view as a path, and tiles as cells, on the level of the tick that has them. Any other is as it was.
    pub fn on(&self, level: &Level) -> Cow<'_, Self> {
        Cow::Owned(match (self, level.grid()) {
            (&Self::View { eye, heading, width_deg, reach }, _) => {
                let width = width_deg.clamp(0.0, 360.0);
                let (rays, tip) =
                    ((width / RAY_DEG).ceil().max(1.0), (width < 360.0).then_some(eye));
                let rim = (0..=rays as u32).map(|ray| {
                    let direction =
                        math::direction(heading + (ray as f32 / rays - 0.5) * width.to_radians());
                    let hit = level.first_opaque(Sweep {
                        from: eye,
                        direction,
                        length: reach,
                        radius: 0.0,
                    });
                    eye + direction * hit.map_or(reach, |(distance, _)| distance)
                });
                Self::Path(tip.into_iter().chain(rim).chain(tip).collect())
            }
            (Self::Tiles(runs), Some(grid)) => {
                let run = |&(first, count): &(IVec2, u32)| {
                    let columns =
                        first.x.max(0)..first.x.saturating_add_unsigned(count).min(grid.size().x);
                    columns.map(move |x| grid.centre(first.with_x(x)))
                };
                Self::Cells(
                    grid.cell(),
                    runs.iter().flat_map(run).take(grid.costs().len()).collect(),
                )
            }
            _ => return Cow::Borrowed(self),
        })
    }

    /// The two ends of each line of its outline, as seen from above, on the level of the tick that has it. Text has none.
    pub fn lines(&self, level: &Level) -> Vec<[Vec2; 2]> {
        match *self.on(level) {
            Self::Path(ref points) => through(points.iter().copied()),
            Self::GradedPath(ref points) => through(points.iter().map(|(point, _)| *point)),
            Self::Arrow(from, to) => {
                let back = ((from - to) / 2.0).clamp_length_max(MARK);
                let [left, right] = [0.5, -0.5].map(|side| to + back + back.perp() * side);
                vec![[from, to], [left, to], [right, to]]
            }
            Self::Circle(centre, radius) => through(arc(centre, Vec2::X * radius, PI)),
            Self::Sphere(centre, radius) => Self::Circle(centre.truncate(), radius).lines(level),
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
            Self::Text(..) | Self::View { .. } | Self::Tiles(_) => Vec::new(),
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
