//! Where the walls of a level are.

use super::{Edges, Grid, Level, Rect, Terrain};
use crate::Error;
use glam::{IVec2, Vec2};

/// The point of a wall that is nearest to some place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallPoint {
    /// The point on the wall's face.
    pub point: Vec2,
    /// The unit vector from it to the place; zero if the place is inside the wall.
    pub normal: Vec2,
    /// How far the place is from it.
    pub distance: f32,
}

impl Level {
    /// Whether anything in the level is solid.
    #[inline]
    pub fn has_walls(&self) -> bool {
        matches!(self.terrain, Terrain::Grid(_) | Terrain::Open { edges: Edges::Walls, .. })
    }

    /// Whether this point is inside a wall.
    pub fn is_wall(&self, point: Vec2) -> bool {
        match &self.terrain {
            Terrain::Grid(grid) => grid.is_wall(grid.tile_at(point)),
            Terrain::Open { size, edges: Edges::Walls } => {
                point.cmplt(Vec2::ZERO).any() || point.cmpgt(*size).any()
            }
            _ => false,
        }
    }

    /// Refuses a place where no agent may start.
    pub(crate) fn check_start(&self, at: Vec2) -> Result<(), Error> {
        if !self.is_wall(at) {
            return Ok(());
        }
        let Vec2 { x, y } = at;
        Err(Error::new(format!(
            "({x}, {y}) is inside a wall or outside the level; start the agent on the floor"
        )))
    }

    /// The nearest wall, if one is closer than `reach`.
    #[inline]
    pub fn nearest_wall(&self, place: Vec2, reach: f32) -> Option<WallPoint> {
        let mut nearest: Option<WallPoint> = None;
        self.each_wall_near(place, reach, |wall| {
            if nearest.is_none_or(|best| wall.distance < best.distance) {
                nearest = Some(wall);
            }
        });
        nearest
    }

    /// Visits the nearest point of each wall tile, or side of an open level, closer than `reach`.
    pub fn each_wall_near(&self, place: Vec2, reach: f32, mut visit: impl FnMut(WallPoint)) {
        let mut offer = |point: Vec2| {
            let distance = place.distance(point);
            if distance < reach {
                visit(WallPoint { point, normal: (place - point).normalize_or_zero(), distance });
            }
        };
        match &self.terrain {
            _ if self.is_wall(place) => offer(place),
            Terrain::Open { size, edges: Edges::Walls } => {
                let sides = [
                    place.with_x(0.0),
                    place.with_x(size.x),
                    place.with_y(0.0),
                    place.with_y(size.y),
                ];
                sides.into_iter().for_each(offer);
            }
            Terrain::Grid(grid) => {
                let low = grid.tile_at(place - reach).max(IVec2::NEG_ONE);
                let high = grid.tile_at(place + reach).min(grid.size());
                for y in low.y..=high.y {
                    for x in low.x..=high.x {
                        if grid.is_wall(IVec2::new(x, y)) {
                            let rect = grid.rect(IVec2::new(x, y));
                            offer(place.max(rect.min).min(rect.max));
                        }
                    }
                }
            }
            _ => {}
        }
    }

    /// Every wall as a rectangle, with a border `border` metres thick round a walled level.
    pub fn wall_rects(&self, border: f32) -> Vec<Rect> {
        let Some(Rect { max, .. }) = self.bounds().filter(|_| self.has_walls()) else {
            return Vec::new();
        };
        let mut rects = self.grid().map(|grid| grid.rects_of(Grid::WALL)).unwrap_or_default();
        let (low, high) = (Vec2::splat(-border), max + border);
        rects.extend([
            Rect { min: low, max: high.with_x(0.0) },
            Rect { min: low.with_x(max.x), max: high },
            Rect { min: low, max: high.with_y(0.0) },
            Rect { min: low.with_y(max.y), max: high },
        ]);
        rects
    }
}
