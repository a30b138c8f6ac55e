//! The places where a body of some size can stand, and the steps between them.

use crate::berth::Footprint;
use crate::regions::Regions;
use crate::steps::{STEPS, can_step, octile};
use crate::tiles::{like, route_tiles};
use crate::{JumpMap, has_room};
use pathfinding::prelude::astar;
use std::collections::BTreeMap;
use std::sync::Arc;
use tickscope_core::{Grid, IVec2, Level, Vec2};

/// A node stands at the centre of each square of floor that holds the body, and is numbered as
/// that square's south-west tile. For a body no wider than a tile, the nodes are the tiles.
#[derive(Debug)]
pub(crate) struct Lattice {
    pub(crate) footprint: Footprint,
    /// A wall where there is no node.
    pub(crate) nodes: Grid,
    /// The slanting steps between corners that lead from a node, by its index.
    squeezes: BTreeMap<usize, Vec<IVec2>>,
    cheapest: u8,
    /// Whether some floor costs more than other floor.
    pub(crate) weighted: bool,
    method: Method,
}

#[derive(Debug)]
enum Method {
    Jumps(JumpMap),
    /// Jumps know neither costs nor squeezes.
    AStar(Regions),
}

impl Lattice {
    /// `grid` is the level's.
    pub(crate) fn cached(level: &Level, grid: &Grid, radius: f32) -> Arc<Self> {
        let footprint = Footprint::new(radius / grid.cell());
        let key = [key(footprint), 0];
        level.cached_for_routes(key, || Self::new(level, &route_tiles(level, grid), footprint))
    }

    fn new(level: &Level, grid: &Grid, footprint: Footprint) -> Self {
        let nodes = nodes(grid, footprint.side);
        let floor = || grid.costs().iter().copied().filter(|&cost| cost != Grid::WALL);
        let cheapest = floor().min().unwrap_or(Grid::FLOOR);
        let weighted = floor().any(|cost| cost != cheapest);
        let links = find_squeezes(level, &nodes, footprint);
        let mut squeezes = BTreeMap::<_, Vec<_>>::new();
        for (from, to) in links.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            squeezes.entry(index(&nodes, from)).or_default().push(to - from);
        }
        let method = if weighted || !links.is_empty() {
            Method::AStar(Regions::new(&nodes, links))
        } else {
            Method::Jumps(JumpMap::new(&nodes))
        };
        Self { footprint, nodes, squeezes, cheapest, weighted, method }
    }

    pub(crate) fn key(&self) -> u64 {
        key(self.footprint)
    }

    pub(crate) fn can_jump(&self) -> bool {
        matches!(self.method, Method::Jumps(_))
    }

    pub(crate) fn regions(&self) -> &Regions {
        match &self.method {
            Method::Jumps(map) => &map.regions,
            Method::AStar(regions) => regions,
        }
    }

    pub(crate) fn place(&self, node: IVec2) -> Vec2 {
        place(&self.nodes, self.footprint, node)
    }

    /// The number of the nearest node, if there were one everywhere.
    pub(crate) fn node_at(&self, place: Vec2) -> IVec2 {
        self.nodes.tile_at(place - (self.footprint.side - 1) as f32 / 2.0 * self.nodes.cell())
    }

    /// The neighbours of a node, each with the cost of the step, which is the same both ways.
    pub(crate) fn steps(&self, node: IVec2) -> impl Iterator<Item = (IVec2, u64)> + use<'_> {
        let plain = STEPS.into_iter().filter(move |&step| can_step(&self.nodes, node, step));
        let slanting = self.squeezes.get(&index(&self.nodes, node)).into_iter().flatten().copied();
        let here = u64::from(self.nodes.cost(node));
        plain.chain(slanting).map(move |step| {
            (node + step, octile(step) * (here + u64::from(self.nodes.cost(node + step))))
        })
    }

    /// The nodes of a cheapest route. `seen` is told of each that the search goes on from.
    pub(crate) fn search(
        &self,
        from: IVec2,
        to: IVec2,
        mut seen: impl FnMut(IVec2),
    ) -> Option<Vec<IVec2>> {
        if let Method::Jumps(map) = &self.method {
            return map.search(from, to, seen).map(|route| route.tiles);
        }
        let successors = |&node: &IVec2| {
            seen(node);
            self.steps(node)
        };
        let estimate = |&node: &IVec2| octile(to - node) * 2 * u64::from(self.cheapest);
        astar(&from, successors, estimate, |&node| node == to).map(|(nodes, _cost)| nodes)
    }
}

/// Where a node on the grid is in a table of them all.
pub(crate) fn index(nodes: &Grid, node: IVec2) -> usize {
    (node.y * nodes.size().x + node.x) as usize
}

fn key(footprint: Footprint) -> u64 {
    (footprint.side as u64) << 32 | u64::from(footprint.room.to_bits())
}

fn place(nodes: &Grid, footprint: Footprint, node: IVec2) -> Vec2 {
    nodes.origin() + (node.as_vec2() + footprint.side as f32 / 2.0) * nodes.cell()
}

/// A node costs as much as the dearest tile that its centre touches.
fn nodes(grid: &Grid, side: i32) -> Grid {
    if side == 1 {
        return grid.clone();
    }
    // The side of the largest square of floor that has each tile as its south-west corner.
    let mut squares = vec![0; grid.costs().len()];
    for tile in tiles(grid).rev().filter(|&tile| !grid.is_wall(tile)) {
        let beyond = |step| grid.index_of(tile + step).map_or(0, |index| squares[index]);
        squares[index(grid, tile)] =
            1 + beyond(IVec2::X).min(beyond(IVec2::Y)).min(beyond(IVec2::ONE));
    }
    let (low, high) = ((side - 1) / 2, side / 2);
    let middle = [(low, low), (low, high), (high, low), (high, high)].map(IVec2::from);
    let cost = |node: IVec2| {
        let fits = squares[index(grid, node)] >= side;
        let dearest = middle.iter().map(|&offset| grid.cost(node + offset)).max();
        dearest.filter(|_| fits).unwrap_or(Grid::WALL)
    };
    like(grid, cost)
}

fn tiles(grid: &Grid) -> impl DoubleEndedIterator<Item = IVec2> + use<> {
    let size = grid.size();
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

/// The pairs of nodes on either side of a gap that the body fits through and its square does not.
fn find_squeezes(level: &Level, nodes: &Grid, footprint: Footprint) -> Vec<(IVec2, IVec2)> {
    let is_squeeze = |&(from, to): &(IVec2, IVec2)| {
        let sides = [from.with_x(to.x), from.with_y(to.y)];
        let [a, b] = [from, to].map(|node| place(nodes, footprint, node));
        !nodes.is_wall(from)
            && !nodes.is_wall(to)
            && sides.iter().all(|&side| nodes.is_wall(side))
            && has_room(level, a, b, footprint.room * nodes.cell())
    };
    let steps = footprint.squeezes().flat_map(|step| [step, step.with_x(-step.x)]);
    let pairs = steps.flat_map(|step| tiles(nodes).map(move |node| (node, node + step)));
    pairs.filter(is_squeeze).collect()
}
