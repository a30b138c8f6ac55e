//! Making triangles whose sides include every bottleneck.
//!
//! Delaunay triangles already join each pair of corners that make one. For a corner that faces a
//! flat wall, a point is added on that wall (Lens and Boigelot, 2015).

use super::{Mesh, NONE, Shared, Side, Triangle, cross, next};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use tickscope_core::{Buckets, Contours, I64Vec2, Ring, Triangulation};

/// No point is added within this share of a bottleneck's width of one that is there. That
/// overstates the width by 1 in 20,000 at most.
const NEAR_ENOUGH: f64 = 0.01;

/// An edge by its two ends.
pub(super) type Edge = [[i64; 2]; 2];

pub(super) fn edge(from: I64Vec2, to: I64Vec2) -> Edge {
    [from.to_array(), to.to_array()]
}

impl Mesh {
    pub(super) fn new(floor: &Contours, key: u64) -> Self {
        let (snap, parts) = (floor.snap(), triangulate(floor.rings(), &BTreeSet::new()));
        let place = |point: u32| snap.metres(parts.points[point as usize]);
        let shapes: Vec<_> = parts.corners.iter().map(|corners| corners.map(place)).collect();
        let shared = Shared {
            buckets: Buckets::new(&shapes),
            landmarks: Default::default(),
            patches: Default::default(),
        };
        let mut mesh = Self {
            key,
            snap,
            points: parts.points.iter().map(|point| point.as_ivec2()).collect(),
            juts: vec![[NONE; 2]; parts.points.len()],
            triangles: triangles(&parts, 0, |point| point).collect(),
            replaced: BTreeMap::new(),
            shared: Arc::new(shared),
            bare: None,
        };
        (0..3 * mesh.len() as u32).for_each(|side| mesh.note_jut(side));
        mesh.landmarks();
        mesh
    }

    /// The first wall that is met in going round a point by `step`. Rounding can leave a point with none.
    pub(super) fn round(&self, first: Side, step: impl Fn(&Self, Side) -> Side) -> Option<Side> {
        let onward = |&side: &Side| Some(step(self, side)).filter(|&it| it != first);
        let mut side = first;
        for _ in 0..self.len() {
            if self.join(side) == NONE {
                return Some(side);
            }
            side = onward(&side)?;
        }
        None
    }

    /// If this side is a wall that ends where the wall juts out, notes that.
    pub(super) fn note_jut(&mut self, side: Side) {
        if self.join(side) != NONE {
            return;
        }
        let Some(onward) = self.round(next(side), |mesh, side| next(mesh.join(side))) else {
            return;
        };
        let ([before, corner, _], after) = (self.ends(side), self.ends(onward)[1]);
        let [a, b, c] = [before, corner, after].map(|point| self.points[point as usize]);
        if cross(b - a, c - b) < 0 {
            self.juts[corner as usize] = [before, after];
        }
    }
}

/// The triangles as a mesh holds them, if they come after `first` others and `number` gives its
/// numbers for their points.
pub(super) fn triangles(
    parts: &Triangulation,
    first: u32,
    number: impl Fn(u32) -> u32 + Copy,
) -> impl Iterator<Item = Triangle> {
    parts.corners.iter().zip(&parts.across).zip(0..).map(move |((corners, across), own)| {
        let joins = across.map(|other| {
            let side =
                parts.across.get(other as usize).and_then(|it| it.iter().position(|&it| it == own));
            side.map_or(NONE, |side| 3 * (first + other) + side as u32)
        });
        Triangle { corners: corners.map(number), joins }
    })
}

/// The edges in `seams` are not walls: the floor goes on past them.
pub(super) fn triangulate(rings: &[Ring], seams: &BTreeSet<Edge>) -> Triangulation {
    let plain = Triangulation::new(rings);
    let mut feet = feet(&plain, seams);
    if feet.is_empty() {
        return plain;
    }
    let with_feet = |ring: &Ring| {
        let mut longer = Vec::with_capacity(ring.len());
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let mut added = feet.remove(&edge(from, to)).unwrap_or_default();
            added.sort_by_key(|foot| (*foot - from).dot(to - from));
            longer.push(from);
            longer.extend(added);
        }
        longer
    };
    Triangulation::new(&rings.iter().map(with_feet).collect::<Vec<_>>())
}

/// For each wall, the points of it that face a corner with nothing between.
fn feet(mesh: &Triangulation, seams: &BTreeSet<Edge>) -> BTreeMap<Edge, Vec<I64Vec2>> {
    let point =
        |triangle: usize, corner: usize| mesh.points[mesh.corners[triangle][corner % 3] as usize];
    let is_wall = |triangle: usize, side: usize| {
        mesh.across[triangle][side] == NONE
            && !seams.contains(&edge(point(triangle, side), point(triangle, side + 1)))
    };
    let sides = || (0..mesh.corners.len()).flat_map(|it| (0..3).map(move |side| (it, side)));
    // Where walls touch, a point has several pairs of them, and none is noted.
    let mut walls_from = vec![smallvec::SmallVec::<[I64Vec2; 2]>::new(); mesh.points.len()];
    for (triangle, side) in sides().filter(|&(triangle, side)| is_wall(triangle, side)) {
        let along = point(triangle, side + 1) - point(triangle, side);
        walls_from[mesh.corners[triangle][side] as usize].push(along);
        walls_from[mesh.corners[triangle][(side + 1) % 3] as usize].push(-along);
    }

    let mut feet = BTreeMap::<_, Vec<_>>::new();
    for (first, opposite) in sides() {
        let corner = point(first, opposite + 2);
        let walls = &walls_from[mesh.corners[first][(opposite + 2) % 3] as usize];
        let mut open = smallvec::SmallVec::<[_; 8]>::from_slice(&[(first, opposite)]);
        while let Some((triangle, side)) = open.pop() {
            let (from, to) = (point(triangle, side), point(triangle, side + 1));
            let (along, length) = ((to - from).as_dvec2(), (to - from).as_dvec2().length());
            let offset = (corner - from).as_dvec2();
            let (gone, width) = (offset.dot(along) / length, along.perp_dot(offset) / length);
            // The way to a foot crosses only sides that the corner faces squarely.
            if !(gone > 0.0 && gone < length && width > 0.0) {
                continue;
            }
            if let Some(across) = mesh.across.get(mesh.across[triangle][side] as usize) {
                let entry = across.iter().position(|&it| it as usize == triangle).unwrap_or(0);
                let beyond = mesh.across[triangle][side] as usize;
                open.extend([1, 2].map(|turn| (beyond, (entry + turn) % 3)));
            } else if is_wall(triangle, side) {
                let foot = from + (along * (gone / length)).round().as_i64vec2();
                let narrows = |wall: &I64Vec2| {
                    wall.as_dvec2().normalize().dot(-along.perp() / length) > NEAR_ENOUGH
                };
                let is_new = gone.min(length - gone) > (NEAR_ENOUGH * width).max(2.0);
                if is_new && width > 2.0 && (walls.len() > 2 || !walls.iter().any(narrows)) {
                    feet.entry(edge(from, to)).or_default().push(foot);
                }
            }
        }
    }
    feet
}
