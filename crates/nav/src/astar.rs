//! A* over any graph, a part at a time.

use crate::Meter;
use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap};
use std::hash::Hash;

pub(crate) trait Graph {
    type Node: Copy + Eq + Hash;

    /// The search gives up after going on from so many nodes.
    const MOST_VISITS: usize;

    /// Adds the neighbours of a node, each with the cost of getting there. Returns the work that took.
    fn steps(&self, from: Self::Node, steps: &mut Vec<(Self::Node, u64)>) -> usize;

    /// About what is left from this node.
    fn estimate(&self, node: Self::Node) -> u64;
}

struct Visit<N> {
    node: N,
    cost: u64,
    parent: Option<usize>,
}

/// The nodes of a cheapest way, with both its ends.
pub(crate) async fn astar<G: Graph>(
    graph: &G,
    [start, goal]: [G::Node; 2],
    meter: &Meter,
) -> Option<Vec<G::Node>> {
    let mut visits = vec![Visit { node: start, cost: 0, parent: None }];
    let mut known = HashMap::from([(start, 0)]);
    let (mut queue, mut steps, mut left) =
        (BinaryHeap::from([(Reverse(0), 0, 0)]), Vec::new(), G::MOST_VISITS);
    while let Some((_, cost, index)) = queue.pop() {
        let Visit { node, cost: least, .. } = visits[index];
        if node == goal {
            let back = std::iter::successors(Some(index), |&it| visits[it].parent);
            let mut way = Vec::from_iter(back.map(|it| visits[it].node));
            way.reverse();
            return Some(way);
        }
        if cost > least || left == 0 {
            continue;
        }
        left -= 1;
        meter.spend(graph.steps(node, &mut steps)).await;
        for (node, step) in steps.drain(..) {
            let visit = Visit { node, cost: cost + step, parent: Some(index) };
            let next = match known.entry(node) {
                Entry::Occupied(old) if visits[*old.get()].cost <= visit.cost => continue,
                Entry::Occupied(old) => {
                    visits[*old.get()] = visit;
                    *old.get()
                }
                Entry::Vacant(new) => {
                    visits.push(visit);
                    *new.insert(visits.len() - 1)
                }
            };
            queue.push((Reverse(cost + step + graph.estimate(node)), cost + step, next));
        }
    }
    None
}
