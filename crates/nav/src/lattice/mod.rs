//! The places where a body of some size can stand, and the steps between them.
//!
//! A node stands at the centre of each square of floor that holds the body, and is numbered as
//! that square's south-west tile. For a body no wider than a tile, the nodes are the tiles.
//!
//! The nodes are kept in sectors. A change to the level makes anew only the sectors that it touches,
//! and a long search goes from portal to portal of theirs (HPA*; Botea, Müller and Schaeffer, 2004).

mod layout;
mod parts;
mod route;
mod sector;
mod tree;

use crate::JumpMap;
use crate::berth::{Footprint, LONGEST_SQUEEZE};
use crate::tiles::{like, route_tiles};
use layout::{Layout, Nodes, SIDE, Spot};
use parts::Parts;
use sector::Sector;
use std::collections::BTreeMap;
use std::sync::Arc;
use tickscope_core::{Grid, IVec2, Level, Vec2};

/// With no more tiles than this, every route is a cheapest one.
const SMALL: usize = 96 * 96;

#[derive(Debug)]
pub(crate) struct Lattice {
    pub(crate) footprint: Footprint,
    /// The tiles that it was made of.
    pub(crate) tiles: Grid,
    /// Row by row from the south.
    sectors: Vec<Arc<Sector>>,
    /// How many sectors there are each way.
    count: IVec2,
    parts: Parts,
    cheapest: u8,
    /// Whether some floor costs more than other floor.
    pub(crate) weighted: bool,
    /// For a small level, unless it has costs or squeezes, which jumps do not know.
    jumps: Option<JumpMap>,
}

impl Lattice {
    /// `grid` is the level's.
    pub(crate) fn cached(level: &Level, grid: &Grid, radius: f32) -> Arc<Self> {
        let footprint = Footprint::new(radius / grid.cell());
        let make =
            |old: Option<&Self>| Self::new(route_tiles(level, grid).into_owned(), footprint, old);
        level.repaired_for_routes([footprint.key(), 0], make)
    }

    fn new(tiles: Grid, footprint: Footprint, old: Option<&Self>) -> Self {
        let count = (tiles.size() - 1) / SIDE + 1;
        let frame = |grid: &Grid| (grid.size(), grid.cell(), grid.origin());
        let sectors = match old.filter(|old| frame(&old.tiles) == frame(&tiles)) {
            Some(old) => old.sectors_for(&tiles),
            None => {
                let nodes = Nodes::new(&tiles, footprint.side, IVec2::ZERO, tiles.size());
                // Open ground is the same everywhere.
                let mut alike = BTreeMap::new();
                let corners =
                    (0..count.element_product()).map(|index| corner(count, index as usize));
                let layouts = corners.map(|corner| Layout::new(&tiles, &nodes, footprint, corner));
                layouts
                    .map(|it| {
                        alike
                            .entry(it)
                            .or_insert_with_key(|it| Arc::new(Sector::new(it.clone())))
                            .clone()
                    })
                    .collect()
            }
        };
        // A wall wraps round to the highest number.
        let range =
            |(low, high): (u8, u8), &cost: &u8| (low.min(cost.wrapping_sub(1)), high.max(cost));
        let (below_cheapest, dearest) = tiles.costs().iter().fold((u8::MAX, 0), range);
        let cheapest = below_cheapest.saturating_add(1).min(dearest.max(Grid::FLOOR));
        let (parts, weighted) = (Parts::default(), dearest > cheapest);
        let mut lattice =
            Self { footprint, tiles, sectors, count, parts, cheapest, weighted, jumps: None };
        lattice.parts = Parts::new(&lattice);
        if lattice.is_small()
            && !weighted
            && !lattice.sectors.iter().any(|it| it.layout.has_squeezes)
        {
            lattice.jumps = Some(JumpMap::new(&like(&lattice.tiles, |node| lattice.cost(node))));
        }
        lattice
    }

    /// Its sectors, with those made anew in which `tiles` may differ from its own.
    fn sectors_for(&self, tiles: &Grid) -> Vec<Arc<Sector>> {
        let (width, side) = (tiles.size().x as usize, self.footprint.side);
        let mut is_stale = vec![false; self.sectors.len()];
        let rows = tiles.costs().chunks(width).zip(self.tiles.costs().chunks(width));
        for (y, (new, old)) in (0..).zip(rows).filter(|(_, (new, old))| new != old) {
            for (x, _) in (0..).zip(new.iter().zip(old)).filter(|(_, (new, old))| new != old) {
                let tile = IVec2::new(x, y);
                let low = (tile - side - LONGEST_SQUEEZE).max(IVec2::ZERO) / SIDE;
                let high = ((tile + LONGEST_SQUEEZE) / SIDE).min(self.count - 1);
                for row in (low.y..=high.y).map(|row| row * self.count.x) {
                    is_stale[(row + low.x) as usize..=(row + high.x) as usize].fill(true);
                }
            }
        }
        let stale = Vec::from_iter((0..is_stale.len()).filter(|&index| is_stale[index]));
        let is_much =
            stale.len() as f32 * ((SIDE + side) as f32).powi(2) > tiles.costs().len() as f32;
        let all = is_much.then(|| Nodes::new(tiles, side, IVec2::ZERO, tiles.size()));
        let mut sectors = self.sectors.clone();
        for index in stale {
            let corner = self.corner(index);
            let layout = match &all {
                Some(nodes) => Layout::new(tiles, nodes, self.footprint, corner),
                None => {
                    let near = Nodes::new(
                        tiles,
                        side,
                        corner - LONGEST_SQUEEZE,
                        corner + SIDE + LONGEST_SQUEEZE + 1,
                    );
                    Layout::new(tiles, &near, self.footprint, corner)
                }
            };
            if layout != sectors[index].layout {
                sectors[index] = Arc::new(Sector::new(layout));
            }
        }
        sectors
    }

    /// Works out the ways across every sector, which a search would otherwise as it came to each.
    pub(crate) fn prepare(&self) {
        if !self.is_small() {
            self.sectors.iter().for_each(|sector| _ = sector.ways());
        }
    }

    pub(crate) fn is_small(&self) -> bool {
        self.tiles.costs().len() <= SMALL
    }

    pub(crate) fn is_quick(&self) -> bool {
        self.jumps.is_some() || !self.is_small()
    }

    #[inline]
    pub(crate) fn is_node(&self, node: IVec2) -> bool {
        self.cost(node) != Grid::WALL
    }

    /// It is [`Grid::WALL`] where there is no node.
    #[inline]
    fn cost(&self, node: IVec2) -> u8 {
        self.home(node).map_or(Grid::WALL, |(sector, spot)| self.sectors[sector].layout.costs[spot])
    }

    pub(crate) fn place(&self, node: IVec2) -> Vec2 {
        self.footprint.place(&self.tiles, node)
    }

    /// The number of the nearest node, if there were one everywhere.
    pub(crate) fn node_at(&self, place: Vec2) -> IVec2 {
        self.tiles.tile_at(place - (self.footprint.side - 1) as f32 / 2.0 * self.tiles.cell())
    }

    /// The sector that a node is in, or on the west or south border of, and its spot there.
    #[inline]
    fn home(&self, node: IVec2) -> Option<(usize, Spot)> {
        self.tiles.index_of(node)?;
        let (node, side) = (node.as_uvec2(), SIDE as u32);
        Some((
            (node.y / side * self.count.x as u32 + node.x / side) as usize,
            layout::spot((node % side).as_ivec2()),
        ))
    }

    /// A sector's south-west node.
    #[inline]
    fn corner(&self, sector: usize) -> IVec2 {
        corner(self.count, sector)
    }
}

#[inline]
fn corner(count: IVec2, sector: usize) -> IVec2 {
    let (sector, across) = (sector as u32, count.x as u32);
    IVec2::new((sector % across) as i32, (sector / across) as i32) * SIDE
}
