//! One search outwards from a goal, which every agent bound for it can read.

use crate::lattice::{Lattice, index};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;
use tickscope_core::{IVec2, Level};

/// For each node, the step that begins a cheapest route to the goal. It is zero at the goal, and
/// where there is no route.
#[derive(Debug)]
pub(crate) struct FlowField(Vec<[i8; 2]>);

impl FlowField {
    /// `lattice` is the level's, and `goal` is one of its nodes.
    pub(crate) fn cached(level: &Level, lattice: &Lattice, goal: IVec2) -> Arc<Self> {
        let key = [lattice.key(), index(&lattice.nodes, goal) as u64];
        level.cached(key, || Self::new(lattice, goal))
    }

    /// Dijkstra's search, in flat tables because it visits every node.
    fn new(lattice: &Lattice, goal: IVec2) -> Self {
        let count = lattice.nodes.costs().len();
        let (mut costs, mut steps) = (vec![u64::MAX; count], vec![[0; 2]; count]);
        costs[index(&lattice.nodes, goal)] = 0;
        let mut queue = BinaryHeap::from([Reverse((0, goal.to_array()))]);
        while let Some(Reverse((cost, node))) = queue.pop() {
            let node = IVec2::from(node);
            if cost > costs[index(&lattice.nodes, node)] {
                continue;
            }
            for (next, step_cost) in lattice.steps(node) {
                let slot = index(&lattice.nodes, next);
                if cost + step_cost < costs[slot] {
                    costs[slot] = cost + step_cost;
                    steps[slot] = (node - next).as_i8vec2().to_array();
                    queue.push(Reverse((costs[slot], next.to_array())));
                }
            }
        }
        Self(steps)
    }

    /// The nodes from `start` to the goal.
    pub(crate) fn route(&self, lattice: &Lattice, start: IVec2) -> Vec<IVec2> {
        let next = |&node: &IVec2| {
            let step = IVec2::from(self.0[index(&lattice.nodes, node)].map(i32::from));
            (step != IVec2::ZERO).then_some(node + step)
        };
        std::iter::successors(Some(start), next).collect()
    }
}
