//! The ground and the walls. Navigation and physics read the same level.

mod cache;
mod floor;
mod grid;
mod sweep;
mod track;
mod walls;

pub use grid::Grid;
pub use sweep::Sweep;
pub use track::{Track, TrackPoint};
pub use walls::{WallPoint, Walls};

use crate::digest::Digest;
use crate::{Error, limits};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What a level is made of.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Terrain {
    /// Endless flat ground.
    #[default]
    Plane,
    /// An empty rectangle with its lower left corner at (0, 0).
    Open {
        /// Width and height in metres.
        size: Vec2,
        /// What happens at its edges.
        edges: Edges,
    },
    /// Square tiles. Outside them is wall.
    Grid(Grid),
    /// A closed circuit marked on endless flat ground.
    Track(Track),
}

/// What happens at the edges of an open level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edges {
    /// They are solid.
    #[default]
    Walls,
    /// What leaves on one side comes back on the other.
    Wrap,
}

/// An upright rectangle on the ground plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The south-west corner.
    pub min: Vec2,
    /// The north-east corner.
    pub max: Vec2,
}

/// An immutable terrain, with a cache for what is worked out from it.
#[derive(Debug, Default)]
pub struct Level {
    terrain: Terrain,
    fingerprint: u64,
    cache: cache::Cache,
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl From<Grid> for Level {
    fn from(grid: Grid) -> Self {
        Self::new(Terrain::Grid(grid)).expect("only an open level can be refused")
    }
}

impl From<Track> for Level {
    fn from(track: Track) -> Self {
        Self::new(Terrain::Track(track)).expect("only an open level can be refused")
    }
}

impl Level {
    /// A level of this terrain. Fails on an open level whose size is not positive.
    pub fn new(terrain: Terrain) -> Result<Self, Error> {
        let mut digest = Digest::default();
        match &terrain {
            Terrain::Plane => return Ok(Self::default()),
            Terrain::Open { size, edges } => {
                if !(size.is_finite()
                    && size.min_element() > 0.0
                    && size.max_element() <= limits::COORDINATE)
                {
                    let message =
                        format!("each side must be above 0 and at most {} m", limits::COORDINATE);
                    return Err(Error::new(message).within("size"));
                }
                digest.data(&(size, edges));
            }
            Terrain::Grid(grid) => {
                digest.data(&(grid.size(), grid.cell()));
                digest.bytes(grid.costs());
            }
            Terrain::Track(track) => {
                for point in track.points() {
                    digest.data(&(point.centre, point.left, point.right));
                }
            }
        }
        Ok(Self { terrain, fingerprint: digest.finish(), cache: cache::Cache::default() })
    }

    /// What the level is made of.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Equal for equal terrains. A layer that keeps it can tell when a wall was painted.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The tiles, if the level has them.
    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        match &self.terrain {
            Terrain::Grid(grid) => Some(grid),
            _ => None,
        }
    }

    /// The circuit, if the level is one.
    pub fn track(&self) -> Option<&Track> {
        match &self.terrain {
            Terrain::Track(track) => Some(track),
            _ => None,
        }
    }

    /// The rectangle that holds the level; `None` for the endless plane.
    pub fn bounds(&self) -> Option<Rect> {
        let from_origin = |max| Some(Rect { min: Vec2::ZERO, max });
        match &self.terrain {
            Terrain::Plane => None,
            Terrain::Open { size, .. } => from_origin(*size),
            Terrain::Grid(grid) => from_origin(grid.size().as_vec2() * grid.cell()),
            Terrain::Track(track) => Some(track.bounds()),
        }
    }

    /// The size of the level, if its edges wrap.
    #[inline]
    pub fn wrap_size(&self) -> Option<Vec2> {
        match self.terrain {
            Terrain::Open { size, edges: Edges::Wrap } => Some(size),
            _ => None,
        }
    }

    /// The shortest way from one point to another, through wrapped edges if there are any.
    #[inline]
    pub fn offset(&self, from: Vec2, to: Vec2) -> Vec2 {
        let offset = to - from;
        match self.wrap_size() {
            Some(size) => offset - size * (offset / size).round(),
            None => offset,
        }
    }

    /// The same place within the level, if its edges wrap.
    #[inline]
    pub fn wrap(&self, point: Vec2) -> Vec2 {
        self.wrap_size().map_or(point, |size| point.rem_euclid(size))
    }

    /// The tiles that [`crate::Command::Paint`] addresses: the level's own, or for a walled open
    /// level the metre squares of its floor.
    pub fn paintable(&self) -> Result<Grid, Error> {
        match self.terrain {
            Terrain::Grid(ref grid) => Ok(grid.clone()),
            Terrain::Open { size, edges: Edges::Walls } if size == size.round() => {
                Grid::from_fn(size.as_ivec2(), 1.0, |_| Grid::FLOOR)
            }
            _ => Err(Error::new(
                "walls can be painted only on tiles, or on a walled open level of whole metres",
            )),
        }
    }

    /// The same with these tiles at this cost.
    #[doc(hidden)]
    pub fn painted(&self, tiles: &[IVec2], cost: u8) -> Result<Self, Error> {
        let mut grid = self.paintable()?;
        for &tile in tiles {
            grid.set_cost(tile, cost)?;
        }
        // History keeps the old level alive, and should not keep its tables too.
        self.cache.clear();
        Self::new(Terrain::Grid(grid))
    }

    /// The value of type `T` for `key`, made at most once while it stays in the cache.
    ///
    /// `make` must depend on nothing but this level and `key`, so that emptying the cache
    /// changes only speed.
    pub fn cached<T: Send + Sync + 'static>(
        &self,
        key: [u64; 2],
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.cache.get(key, make)
    }
}
