//! The one place that knows what a wall is. Everything else asks these questions.

use super::contours::Solid;
use super::sweep::{Contact, earlier};
use super::{Contours, Edges, Grid, Level, Overlay, Rect, Sweep, Terrain};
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

/// What a terrain's walls are made of. It is exhaustive, so that navigation, physics and drawing do
/// not compile until they deal with a new kind.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Walls<'a> {
    None,
    /// The sides of an empty rectangle of this size.
    Room(Vec2),
    Tiles(&'a Grid),
    /// All but this floor.
    Round(&'a Contours),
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
            Terrain::Polygons(polygons) => Walls::Round(polygons.floor()),
        }
    }

    /// Whether anything in the level is solid.
    #[inline]
    pub fn has_walls(&self) -> bool {
        !matches!(self.walls(), Walls::None) || self.overlays.has_walls
    }

    /// Whether a wall can stand between two places on the floor, as none does in an empty room.
    #[inline]
    pub fn has_inner_walls(&self) -> bool {
        match self.walls() {
            Walls::None | Walls::Room(_) => self.overlays.has_walls,
            Walls::Tiles(_) | Walls::Round(_) => true,
        }
    }

    /// A length in metres on the scale of its walls: the side of a tile, or else 1.
    #[doc(hidden)]
    #[inline]
    pub fn wall_scale(&self) -> f32 {
        match self.walls() {
            Walls::None | Walls::Room(_) | Walls::Round(_) => 1.0,
            Walls::Tiles(grid) => grid.cell(),
        }
    }

    /// Whether this point is inside a wall, or a region that stops walking.
    pub fn is_wall(&self, point: Vec2) -> bool {
        self.is_terrain_wall(point) || is_in_any(&self.overlays.solid, point)
    }

    #[inline]
    fn is_terrain_wall(&self, point: Vec2) -> bool {
        match self.walls() {
            Walls::None => false,
            Walls::Room(size) => point.cmplt(Vec2::ZERO).any() || point.cmpgt(size).any(),
            Walls::Tiles(grid) => grid.is_wall(grid.tile_at(point)),
            Walls::Round(floor) => floor.is_wall(point, Solid::Outside),
        }
    }

    /// How far a circle goes before it meets a wall, and the wall's normal there. One whose centre
    /// starts in a wall meets it at once.
    #[doc(hidden)]
    pub fn first_wall(&self, sweep: Sweep) -> Option<(f32, Vec2)> {
        self.first_hit(sweep, &self.overlays.solid)
    }

    /// The same for what stops sight.
    #[doc(hidden)]
    pub fn first_opaque(&self, sweep: Sweep) -> Option<(f32, Vec2)> {
        self.first_hit(sweep, &self.overlays.opaque)
    }

    #[inline]
    fn first_hit(&self, sweep: Sweep, regions: &[Overlay]) -> Option<Contact> {
        if self.is_terrain_wall(sweep.from) || is_in_any(regions, sweep.from) {
            return Some((0.0, -sweep.direction));
        }
        let first = match self.walls() {
            _ if sweep.length == 0.0 => return None,
            Walls::None => None,
            Walls::Room(size) => sweep.against_sides(size),
            Walls::Tiles(grid) => sweep.against_tiles(grid),
            Walls::Round(floor) => floor.first_hit(sweep, Solid::Outside),
        };
        let end = sweep.from + sweep.direction * first.map_or(sweep.length, |it| it.0);
        let area = Rect::around([sweep.from, end]).grown(sweep.radius);
        let near = regions.iter().filter(|region| region.bounds.overlaps(area));
        near.fold(first, |first, it| earlier(first, it.of.area.first_hit(sweep, Solid::Inside)))
    }

    /// Refuses a place where no agent may start.
    pub(crate) fn check_start(&self, at: Vec2) -> Result<(), Error> {
        if !self.is_wall(at) {
            return Ok(());
        }
        let Vec2 { x, y } = at;
        if let Some(region) = self.overlays.solid.iter().find(|it| it.of.area.contains(at)) {
            let name = &region.of.name;
            return Err(Error::new(format!(
                "({x}, {y}) is inside the region `{name}`, which is a wall to it; start the agent on the floor"
            )));
        }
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

    /// Visits the nearest point of each wall tile, or each edge of any other wall, closer than `reach`.
    pub fn each_wall_near(&self, place: Vec2, reach: f32, mut visit: impl FnMut(WallPoint)) {
        let mut offer = |point: Vec2| {
            let distance = place.distance(point);
            if distance < reach {
                visit(WallPoint { point, normal: (place - point).normalize_or_zero(), distance });
            }
        };
        match self.walls() {
            _ if self.is_wall(place) => return offer(place),
            Walls::Round(floor) => floor.each_near(place, reach, Solid::Outside, &mut visit),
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
        let area = Rect::around([place]).grown(reach);
        for region in self.overlays.solid.iter().filter(|region| region.bounds.overlaps(area)) {
            region.of.area.each_near(place, reach, Solid::Inside, &mut visit);
        }
    }

    /// The areas whose edges are the walls that [`Level::wall_rects`] leaves out, each with whether
    /// the wall is inside it.
    #[doc(hidden)]
    pub fn wall_contours(&self) -> impl Iterator<Item = (&Contours, bool)> {
        let floor = match self.walls() {
            Walls::None | Walls::Room(_) | Walls::Tiles(_) => None,
            Walls::Round(floor) => Some((floor, false)),
        };
        floor.into_iter().chain(self.overlays.solid.iter().map(|it| (&*it.of.area, true)))
    }

    /// Every wall as a rectangle, with a border `border` metres thick round a walled level. It leaves
    /// out polygons and regions.
    pub fn wall_rects(&self, border: f32) -> Vec<Rect> {
        let mut rects = match self.walls() {
            Walls::None | Walls::Round(_) => return Vec::new(),
            Walls::Room(_) => Vec::new(),
            Walls::Tiles(grid) => grid.rects_of(Grid::WALL),
        };
        let Rect { min, max } = self.bounds().unwrap_or_default();
        let (low, high) = (min - border, max + border);
        rects.extend([
            Rect { min: low, max: high.with_x(min.x) },
            Rect { min: low.with_x(max.x), max: high },
            Rect { min: low, max: high.with_y(min.y) },
            Rect { min: low.with_y(max.y), max: high },
        ]);
        rects
    }
}

#[inline]
fn is_in_any(regions: &[Overlay], point: Vec2) -> bool {
    regions
        .iter()
        .any(|region| region.bounds.contains(point) && region.of.area.is_wall(point, Solid::Inside))
}
