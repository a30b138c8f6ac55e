//! Levels whose walls run any way.

use super::clip::edges;
use super::{Contours, Rect};
use crate::{Error, limits};
use glam::Vec2;
use std::sync::Arc;

/// A floor made of polygons, less some that are walls. Everything off the floor is wall.
#[derive(Clone, Debug)]
pub struct Polygons {
    floors: Vec<Vec<Vec2>>,
    walls: Vec<Vec<Vec2>>,
    floor: Arc<Contours>,
}

impl PartialEq for Polygons {
    fn eq(&self, other: &Self) -> bool {
        self.floors == other.floors && self.walls == other.walls
    }
}

impl Polygons {
    /// The union of `floors` less the union of `walls`. They may be concave, wound either way,
    /// touching or overlapping. A wall of two points is a thin fence. An error's place is the list
    /// and the polygon's index.
    pub fn new(floors: Vec<Vec<Vec2>>, walls: Vec<Vec<Vec2>>) -> Result<Self, Error> {
        let mut corners = 0;
        for (name, polygons, fewest) in [("floors", &floors, 3), ("walls", &walls, 2)] {
            for (index, polygon) in polygons.iter().enumerate() {
                corners += polygon.len();
                check(polygon, fewest, corners).map_err(|it| it.within(index).within(name))?;
            }
        }
        check_crossings(floors.iter().chain(&walls))?;
        let floor = Contours::new(&floors, &walls);
        if floor.edges().is_empty() {
            let message = "there is no floor; the floors have no area, or walls cover them all";
            return Err(Error::new(message).within("floors"));
        }
        Ok(Self { floors, walls, floor: Arc::new(floor) })
    }

    /// An engine's navigation mesh, seen from above: its vertices, and three indices into them for
    /// each triangle. An error's place is the triangle's index.
    pub fn from_triangles(
        vertices: impl IntoIterator<Item = impl Into<Vec2>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, Error> {
        let vertices: Vec<Vec2> = vertices.into_iter().map(Into::into).collect();
        let floor = |(index, triangle): (usize, [u32; 3])| {
            let corner = |number: u32| {
                vertices.get(number as usize).copied().ok_or_else(|| {
                    let count = vertices.len();
                    let message = format!("there is no vertex {number}; the mesh has {count}");
                    Error::new(message).within(index).within("floors")
                })
            };
            triangle.into_iter().map(corner).collect()
        };
        let floors = triangles.into_iter().take(limits::CORNERS).enumerate().map(floor);
        Self::new(floors.collect::<Result<_, _>>()?, Vec::new())
    }

    /// The floors, as they were given.
    pub fn floors(&self) -> &[Vec<Vec2>] {
        &self.floors
    }

    /// The walls, as they were given.
    pub fn walls(&self) -> &[Vec<Vec2>] {
        &self.walls
    }

    #[inline]
    pub(super) fn floor(&self) -> &Contours {
        &self.floor
    }
}

/// `so_far` counts the corners of this polygon and of those before it.
pub(super) fn check(polygon: &[Vec2], fewest: usize, so_far: usize) -> Result<(), Error> {
    let (most, far) = (limits::CORNERS, limits::COORDINATE);
    if so_far > most {
        return Err(Error::new(format!("this is past the limit of {most} corners; use fewer")));
    }
    if polygon.len() < fewest {
        let count = polygon.len();
        return Err(Error::new(format!("it needs at least {fewest} corners, and has {count}")));
    }
    match polygon.iter().position(|corner| !corner.abs().cmple(Vec2::splat(far)).all()) {
        Some(index) => Err(Error::new(format!("a corner must be within ±{far} m")).within(index)),
        None => Ok(()),
    }
}

/// A scribble of n edges can cross itself n² times. This counts for a sample of the edges.
pub(super) fn check_crossings<'a>(
    polygons: impl Iterator<Item = &'a Vec<Vec2>>,
) -> Result<(), Error> {
    const SAMPLE: usize = 64;
    let all: Vec<_> = polygons.flat_map(|polygon| edges(polygon)).collect();
    let step = all.len() / SAMPLE + 1;
    let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    let crossings = |&one: &[Vec2; 2]| {
        let near = all.iter().filter(|it| Rect::around(one).overlaps(Rect::around(**it)));
        near.filter(|&&other| parts(one, other) && parts(other, one)).count()
    };
    let most = limits::CROSSINGS;
    if all.len() * all.len() / 2 <= most
        || all.iter().step_by(step).map(crossings).sum::<usize>() * step / 2 <= most
    {
        return Ok(());
    }
    Err(Error::new(format!("the edges cross each other past the limit of {most} times")))
}
