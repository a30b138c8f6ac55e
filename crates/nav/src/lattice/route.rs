//! Choosing how to search the lattice.

use super::Lattice;
use super::tree::{Scale, Tree};
use crate::Meter;
use crate::job::at_once;
use tickscope_core::{IVec2, Level};

/// A portal would be a long way round on a short route. So within so many tiles it first searches node
/// by node, and goes on from so many. That is more than a sector has, whose pockets have no portals.
const NEAR: i32 = 48;
const MOST_NEAR_VISITS: usize = 600;
/// The work of going on from a jump point.
const JUMP: usize = 8;

impl Lattice {
    /// The nodes of a route between two that are connected. Those that the search goes on from are added to `seen`.
    pub(crate) async fn search(
        &self,
        [from, to]: [IVec2; 2],
        seen: &mut Vec<IVec2>,
        meter: &Meter,
    ) -> Option<Vec<IVec2>> {
        if let Some(map) = &self.jumps {
            let route = map.search(from, to, |node| seen.push(node));
            meter.spend(JUMP * seen.len()).await;
            return route.map(|route| route.tiles);
        }
        if let Some(route) = self.search_near([from, to], seen, meter).await {
            return Some(route);
        }
        let mut tree = Tree::new(self, self.scale(), to, Some(from));
        tree.grow(self, usize::MAX, Some(seen), meter).await;
        tree.route(self, from)
    }

    /// Makes the flow field for a goal, and keeps it in the level's cache. It is as much work if it is there already.
    pub(crate) async fn make_field(&self, level: &Level, goal: IVec2, meter: &Meter) {
        let field = self.field(goal, meter).await;
        level.cached(self.field_key(goal), || field);
    }

    /// As [`Lattice::search`], but through that field. If that is not in the cache, making it is not counted.
    pub(crate) async fn read_field(
        &self,
        level: &Level,
        [from, to]: [IVec2; 2],
        meter: &Meter,
    ) -> Option<Vec<IVec2>> {
        let near = self.search_near([from, to], &mut Vec::new(), meter).await;
        let make = || at_once(async |meter| self.field(to, meter).await);
        near.or_else(|| level.cached(self.field_key(to), make).route(self, from))
    }

    async fn search_near(
        &self,
        [from, to]: [IVec2; 2],
        seen: &mut Vec<IVec2>,
        meter: &Meter,
    ) -> Option<Vec<IVec2>> {
        if self.is_small() || (to - from).abs().max_element() > NEAR {
            return None;
        }
        let mut tree = Tree::new(self, Scale::Nodes, to, Some(from));
        tree.grow(self, MOST_NEAR_VISITS, Some(seen), meter)
            .await
            .then(|| tree.route(self, from))?
    }

    async fn field(&self, goal: IVec2, meter: &Meter) -> Tree {
        let mut tree = Tree::new(self, self.scale(), goal, None);
        tree.grow(self, usize::MAX, None, meter).await;
        tree
    }

    fn field_key(&self, goal: IVec2) -> [u64; 2] {
        [self.footprint.key(), (goal.y as u64) << 32 | goal.x as u64]
    }

    fn scale(&self) -> Scale {
        if self.is_small() { Scale::Nodes } else { Scale::Portals }
    }
}
