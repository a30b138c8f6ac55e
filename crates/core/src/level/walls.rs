//! The one place that knows what a wall is. Everything else asks these questions.

use super::{Edges, Grid, Level, Rect, Sweep, Terrain};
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

/// What a level's walls are made of. It is exhaustive, so that navigation, physics and drawing do
/// not compile until they deal with a new kind.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Walls<'a> {
    None,
    /// The sides of an empty rectangle of this size.
    Room(Vec2),
    Tiles(&'a Grid),
}

impl Level {
    #[doc(hidden)]
    #[inline]
    pub fn walls(&self) -> Walls<'_> {
        match self.terrain() {
            Terrain::Plane | Terrain::Track(_) => Walls::None,
            Terrain::Open { edges: Edges::Wrap, .. } => Walls::None,
            &Terrain::Open { size, edges: Edges::Walls } => Walls::Room(size),
            Terrain::Grid(grid) => Walls::Tiles(grid),
        }
    }

    /// Whether anything in the level is solid.
    #[inline]
    pub fn has_walls(&self) -> bool {
        !matches!(self.walls(), Walls::None)
    }

    /// Whether a wall can stand between two places on the floor, as none does in an empty room.
    #[inline]
    pub fn has_inner_walls(&self) -> bool {
        match self.walls() {
            Walls::None | Walls::Room(_) => false,
            Walls::Tiles(_) => true,
        }
    }

    /// A length in metres on the scale of its walls: the side of a tile, or else 1.
    #[doc(hidden)]
    #[inline]
    pub fn wall_scale(&self) -> f32 {
        match self.walls() {
            Walls::None | Walls::Room(_) => 1.0,
            Walls::Tiles(grid) => grid.cell(),
        }
    }

    /// Whether this point is inside a wall.
    pub fn is_wall(&self, point: Vec2) -> bool {
        match self.walls() {
            Walls::None => false,
            Walls::Room(size) => point.cmplt(Vec2::ZERO).any() || point.cmpgt(size).any(),
            Walls::Tiles(grid) => grid.is_wall(grid.tile_at(point)),
        }
    }

    /// How far a circle goes before it meets a wall, and the wall's normal there. One whose centre
    /// starts in a wall meets it at once.
    #[doc(hidden)]
    pub fn first_wall(&self, sweep: Sweep) -> Option<(f32, Vec2)> {
        match self.walls() {
            _ if self.is_wall(sweep.from) => Some((0.0, -sweep.direction)),
            _ if sweep.length == 0.0 => None,
            Walls::None => None,
            Walls::Room(size) => sweep.against_sides(size),
            Walls::Tiles(grid) => sweep.against_tiles(grid),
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
        match self.walls() {
            _ if self.is_wall(place) => offer(place),
            Walls::None => {}
            Walls::Room(size) => {
                let sides = [
                    place.with_x(0.0),
                    place.with_x(size.x),
                    place.with_y(0.0),
                    place.with_y(size.y),
                ];
                sides.into_iter().for_each(offer);
            }
            Walls::Tiles(grid) => {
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
        }
    }

    /// Every wall as a rectangle, with a border `border` metres thick round a walled level.
    pub fn wall_rects(&self, border: f32) -> Vec<Rect> {
        let mut rects = match self.walls() {
            Walls::None => return Vec::new(),
            Walls::Room(_) => Vec::new(),
            Walls::Tiles(grid) => grid.rects_of(Grid::WALL),
        };
        let max = self.bounds().unwrap_or_default().max;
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
