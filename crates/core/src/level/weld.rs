//! Closing the hairline cracks that rounding leaves between polygons, as at a T-junction.

use super::clip::{Ring, difference, edges};
use super::{Buckets, Rect};
use glam::I64Vec2;
use std::collections::BTreeMap;

/// One round can bring other corners within reach, but seldom more than once.
const MOST_ROUNDS: usize = 6;
/// A corner this few units off the line between its neighbours is flat but for rounding.
const FLAT: f64 = 2.0;

/// The rings of a union, with every crack and sliver thinner than `reach` units closed. A corner
/// that touches another ring is a corner of both.
pub(super) fn weld(rings: Vec<Ring>, reach: f64) -> Vec<Ring> {
    let mut rings = close(rings, reach);
    if rings.iter_mut().fold(false, |any, ring| straighten(ring) | any) {
        rings = close(difference(&rings, &[]), reach);
    }
    rings
}

fn close(mut rings: Vec<Ring>, reach: f64) -> Vec<Ring> {
    for round in 0..=MOST_ROUNDS {
        let near = Near::new(&rings, if round < MOST_ROUNDS { reach } else { 0.0 });
        if !(near.merge_corners(&mut rings) || near.split_edges(&mut rings)) {
            break;
        }
        rings = difference(&rings, &[]);
    }
    rings
}

/// Drops flat corners, and returns whether there were any that rounding had moved.
fn straighten(ring: &mut Ring) -> bool {
    let (mut kept, mut has_moved) = (Vec::new(), false);
    for (index, &corner) in ring.iter().enumerate() {
        let before = *kept.last().unwrap_or(&ring[ring.len() - 1]);
        let after = *ring.get(index + 1).or(kept.first()).unwrap_or(&corner);
        match beside(corner, [before, after]).filter(|&(_, off)| off <= FLAT) {
            Some((_, off)) => has_moved |= off > 0.0,
            None => kept.push(corner),
        }
    }
    if has_moved {
        *ring = kept;
    }
    has_moved
}

/// How far along an edge a point is and how far off it, unless it is at or past an end.
fn beside(point: I64Vec2, [from, to]: [I64Vec2; 2]) -> Option<(i64, f64)> {
    let (along, offset) = (to - from, point - from);
    let off = || along.perp_dot(offset).abs() as f64 / along.as_dvec2().length();
    (1..along.length_squared()).contains(&along.dot(offset)).then(|| (along.dot(offset), off()))
}

/// Finds the edges near a corner.
struct Near {
    edges: Vec<[I64Vec2; 2]>,
    buckets: Buckets,
    reach: f64,
}

impl Near {
    fn new(rings: &[Ring], reach: f64) -> Self {
        let edges: Vec<_> = rings.iter().flat_map(|ring| edges(ring)).collect();
        let shapes: Vec<_> = edges.iter().map(|edge| edge.map(|end| end.as_vec2())).collect();
        Self { buckets: Buckets::new(&shapes), edges, reach }
    }

    fn each_edge(&self, corner: I64Vec2, mut visit: impl FnMut(usize, [I64Vec2; 2])) {
        let area = Rect::around([corner.as_vec2()]).grown(self.reach as f32);
        self.buckets.each_in(area, |edge, _| visit(edge as usize, self.edges[edge as usize]));
    }

    /// Moves each corner onto an earlier one within reach. Returns whether any moved.
    fn merge_corners(&self, rings: &mut [Ring]) -> bool {
        let mut moves = BTreeMap::new();
        for &[corner, _] in &self.edges {
            self.each_edge(corner, |_, [other, _]| {
                let is_near = (other - corner).as_dvec2().length() <= self.reach;
                if is_near && other != corner && !moves.contains_key(&corner.to_array()) {
                    moves.entry(other.to_array()).or_insert(corner);
                }
            });
        }
        for corner in rings.iter_mut().flatten() {
            *corner = moves.get(&corner.to_array()).copied().unwrap_or(*corner);
        }
        !moves.is_empty()
    }

    /// Leads each edge through the corners within reach of it. Returns whether that bent any.
    fn split_edges(&self, rings: &mut [Ring]) -> bool {
        let (mut splits, mut has_bent) = (BTreeMap::new(), false);
        for &[corner, _] in &self.edges {
            self.each_edge(corner, |number, edge| {
                if let Some((along, off)) = beside(corner, edge).filter(|it| it.1 <= self.reach) {
                    splits.insert((number, along), corner);
                    has_bent |= off > 0.0;
                }
            });
        }
        let mut first = 0;
        for ring in rings {
            let with_splits = ring.iter().zip(first..).flat_map(|(corner, number)| {
                [corner]
                    .into_iter()
                    .chain(splits.range((number, 0)..(number + 1, 0)).map(|it| it.1))
            });
            first += ring.len();
            *ring = with_splits.copied().collect();
        }
        has_bent
    }
}
