//! A level in a file.

use super::bytes::Bytes;
use super::{Damage, Written, damage, not_in_format};
use crate::levels::{Change, StoredLevel, regions_changed};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use tickscope_core::{
    Edges, Grid, IVec2, KindName, Label, Level, Name, Polygons, Region, RegionKind, Terrain, Track,
    TrackPoint, Vec2,
};

#[derive(Serialize, Deserialize)]
pub(crate) enum LevelFile {
    Plane,
    Open {
        size: Vec2,
        edges: Edges,
    },
    Grid {
        size: IVec2,
        cell: f32,
        costs: Bytes,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        origin: Option<Vec2>,
    },
    Track {
        points: Vec<[f32; 4]>,
    },
    Polygons {
        floors: Vec<Vec<Vec2>>,
        walls: Vec<Vec<Vec2>>,
    },
    /// Another level, with regions added, replaced or removed.
    Regions {
        of: Box<LevelFile>,
        changes: BTreeMap<Name, Option<RegionFile>>,
    },
    /// The level of this number in the file.
    Earlier(u32),
    /// The grid of this number, with these costs at these places in its `costs`.
    Painted {
        of: u32,
        tiles: Vec<(u32, u8)>,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RegionFile {
    is: RegionKind,
    polygon: Vec<Vec2>,
    shut: bool,
    barred: Vec<KindName>,
    cost: u8,
    costs: BTreeMap<Label, u8>,
}

impl LevelFile {
    /// If it is much like the `last` level, whose number is given, only what differs is written.
    pub(crate) fn write(level: &Level, last: Option<(&Level, u32)>) -> Written<Self> {
        let (of, regions) =
            match last.and_then(|(last, of)| Some((Change::between(last, level)?, of))) {
                Some((Change { tiles, regions }, of)) if tiles.is_empty() => {
                    (Self::Earlier(of), regions)
                }
                Some((Change { tiles, regions }, of)) => (Self::Painted { of, tiles }, regions),
                None => (Self::terrain(level)?, regions_changed(None, level)),
            };
        let changes = BTreeMap::from_iter(
            regions.into_iter().map(|(name, it)| (name, it.map(RegionFile::write))),
        );
        Ok(if changes.is_empty() { of } else { Self::Regions { of: Box::new(of), changes } })
    }

    fn terrain(level: &Level) -> Written<Self> {
        let numbers =
            |point: &TrackPoint| [point.centre.x, point.centre.y, point.right, point.left];
        Ok(match level.terrain() {
            Terrain::Plane => Self::Plane,
            &Terrain::Open { size, edges } => Self::Open { size, edges },
            Terrain::Grid(grid) => Self::Grid {
                size: grid.size(),
                cell: grid.cell(),
                costs: Bytes(grid.costs().to_vec()),
                origin: Some(grid.origin()).filter(|&origin| origin != Vec2::ZERO),
            },
            Terrain::Track(track) => {
                Self::Track { points: track.points().iter().map(numbers).collect() }
            }
            Terrain::Polygons(polygons) => {
                Self::Polygons { floors: polygons.floors().into(), walls: polygons.walls().into() }
            }
            other => not_in_format(other)?,
        })
    }

    /// `earlier` are the levels before it in the file.
    pub(crate) fn read(self, earlier: &[Arc<StoredLevel>]) -> Result<Arc<StoredLevel>, Damage> {
        let numbered = |number: u32| {
            earlier.get(number as usize).ok_or("a level builds on one that is missing")
        };
        let terrain = match self {
            Self::Plane => Terrain::Plane,
            Self::Open { size, edges } => Terrain::Open { size, edges },
            Self::Grid { size, cell, costs, origin } => {
                if size.as_i64vec2().element_product() != costs.0.len() as i64 {
                    return Err("a level's size does not match its tiles".to_owned());
                }
                let grid =
                    Grid::from_fn(size, cell, |tile| costs.0[(tile.y * size.x + tile.x) as usize]);
                Terrain::Grid(
                    grid.and_then(|it| it.with_origin(origin.unwrap_or_default()))
                        .map_err(damage)?,
                )
            }
            Self::Track { points } => {
                let point = |[x, y, right, left]: [f32; 4]| TrackPoint {
                    centre: Vec2::new(x, y),
                    right,
                    left,
                };
                Terrain::Track(Track::new(points.into_iter().map(point).collect()).map_err(damage)?)
            }
            Self::Polygons { floors, walls } => {
                Terrain::Polygons(Polygons::new(floors, walls).map_err(damage)?)
            }
            Self::Regions { of, changes } => {
                let regions = changes
                    .into_iter()
                    .map(|(name, it)| (name, it.map(RegionFile::read)))
                    .collect();
                return StoredLevel::changed(
                    &of.read(earlier)?,
                    Change { regions, ..Change::default() },
                )
                .map_err(damage);
            }
            Self::Painted { of, tiles } => {
                return StoredLevel::changed(numbered(of)?, Change { tiles, ..Change::default() })
                    .map_err(damage);
            }
            Self::Earlier(number) => return Ok(numbered(number)?.clone()),
        };
        // Format 1 has the whole grid for each painted tile.
        Ok(StoredLevel::new(&Arc::new(Level::new(terrain).map_err(damage)?), earlier.last()))
    }
}

impl RegionFile {
    fn write(region: Region) -> Self {
        let Region { is, polygon, shut, barred, cost, costs, .. } = region;
        Self { is, polygon, shut, barred, cost, costs }
    }

    fn read(self) -> Region {
        let mut region = Region::new(self.is, self.polygon);
        (region.shut, region.barred) = (self.shut, self.barred);
        (region.cost, region.costs) = (self.cost, self.costs);
        region
    }
}
