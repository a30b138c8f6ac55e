//! The ground and the walls. Navigation and physics read the same level.

mod buckets;
mod cache;
mod changes;
mod clip;
mod contours;
mod floor;
mod grid;
mod overlays;
mod polygons;
mod rect;
mod region;
mod scan;
mod sweep;
mod track;
mod triangulation;
mod walls;
mod weld;

pub use buckets::Buckets;
pub use clip::{Ring, Snap, difference_with_all_corners};
pub use contours::Contours;
pub use grid::Grid;
use grid::Tiling;
pub use overlays::Overlays;
pub use polygons::Polygons;
pub use rect::Rect;
pub use region::{NamedRegion, Overlay, Region, RegionKind};
pub use sweep::Sweep;
pub use track::{Track, TrackPoint};
pub use triangulation::Triangulation;
pub use walls::{WallPoint, Walls};

use crate::digest::Digest;
use crate::{Error, Label, limits};
use glam::Vec2;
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
    /// A floor of any shape. Outside it is wall.
    Polygons(Polygons),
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

/// An immutable terrain with its regions, and a cache for what is worked out from them.
#[derive(Debug, Default)]
pub struct Level {
    ground: Arc<Ground>,
    overlays: Overlays,
    /// The level as each kind that a region names finds it.
    views: Vec<(Label, Level)>,
    /// The kind whose view this is.
    kind: Option<Label>,
    fingerprint: u64,
    cache: cache::Cache,
}

/// What levels share if they differ only in their regions.
#[derive(Debug, Default)]
struct Ground {
    terrain: Terrain,
    fingerprint: u64,
    cache: cache::Cache,
    latest: Arc<cache::Latest>,
}

impl Ground {
    fn new(terrain: Terrain) -> Result<Self, Error> {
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
                if grid.origin() != Vec2::ZERO {
                    digest.data(&grid.origin());
                }
            }
            Terrain::Polygons(polygons) => digest.data(&(polygons.floors(), polygons.walls())),
            Terrain::Track(track) => {
                for point in track.points() {
                    digest.data(&(point.centre, point.left, point.right));
                }
            }
        }
        Ok(Self { terrain, fingerprint: digest.finish(), ..Self::default() })
    }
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

impl From<Polygons> for Level {
    fn from(polygons: Polygons) -> Self {
        Self::new(Terrain::Polygons(polygons)).expect("only an open level can be refused")
    }
}

impl Level {
    /// A level of this terrain. Fails on an open level whose size is not positive.
    pub fn new(terrain: Terrain) -> Result<Self, Error> {
        Self::assemble(Arc::new(Ground::new(terrain)?), Arc::default())
    }

    /// What the level is made of.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.ground.terrain
    }

    /// Equal for equal terrains with equal regions. A layer that keeps it can tell when a wall was
    /// painted or a door was shut.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Equal for equal terrains, whatever their regions.
    #[doc(hidden)]
    pub fn terrain_fingerprint(&self) -> u64 {
        self.ground.fingerprint
    }

    /// The polygons, if the level is made of them.
    pub fn polygons(&self) -> Option<&Polygons> {
        match self.terrain() {
            Terrain::Polygons(polygons) => Some(polygons),
            _ => None,
        }
    }

    /// The tiles, if the level has them.
    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        match self.terrain() {
            Terrain::Grid(grid) => Some(grid),
            _ => None,
        }
    }

    /// The circuit, if the level is one.
    pub fn track(&self) -> Option<&Track> {
        match self.terrain() {
            Terrain::Track(track) => Some(track),
            _ => None,
        }
    }

    /// The rectangle that holds the level; `None` for the endless plane.
    pub fn bounds(&self) -> Option<Rect> {
        match self.terrain() {
            Terrain::Plane => None,
            Terrain::Open { size, .. } => Some(Rect { min: Vec2::ZERO, max: *size }),
            Terrain::Grid(grid) => {
                Some(Rect { min: grid.origin(), max: grid.rect(grid.size()).min })
            }
            Terrain::Polygons(polygons) => Some(polygons.floor().bounds()),
            Terrain::Track(track) => Some(track.bounds()),
        }
    }

    /// The size of the level, if its edges wrap.
    #[inline]
    pub fn wrap_size(&self) -> Option<Vec2> {
        match *self.terrain() {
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

    /// The same for a value that depends on nothing but the terrain and `key`. It outlasts changes
    /// to the regions.
    #[doc(hidden)]
    pub fn cached_for_terrain<T: Send + Sync + 'static>(
        &self,
        key: [u64; 2],
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.ground.cache.get(key, make)
    }

    /// The same for one that depends on the solid and costly regions too. It lasts as long as the
    /// terrain if there are none, and else goes with this level.
    #[doc(hidden)]
    pub fn cached_for_routes<T: Send + Sync + 'static>(
        &self,
        key: [u64; 2],
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        if self.overlays.routing == 0 { &self.ground.cache } else { &self.cache }.get(key, make)
    }

    /// The same, but `make` is given the value that was last made for a level that this one was
    /// changed from, to take unchanged parts out of. Its result must not depend on that.
    #[doc(hidden)]
    pub fn repaired_for_routes<T: Send + Sync + 'static>(
        &self,
        key: [u64; 2],
        make: impl FnOnce(Option<&T>) -> T,
    ) -> Arc<T> {
        let (latest, mut is_new) = (&self.ground.latest, false);
        let table = self.cached_for_routes(key, || {
            is_new = true;
            make(latest.get(key, self.kind).as_deref())
        });
        if is_new {
            latest.set(key, self.kind, table.clone());
        }
        table
    }

    /// Lets its tables be repaired from those of the level that it replaces.
    #[doc(hidden)]
    pub fn take_over_from(&self, old: &Self) {
        self.ground.latest.copy_from(&old.ground.latest);
    }
}
