//! Cutting an obstacle out of a mesh, by making anew only the triangles that it comes near.

use super::build::{Edge, edge, triangles, triangulate};
use super::{Mesh, NONE, Side, cross, previous};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};
use tickscope_core::{
    I64Vec2, Overlay, Rect, Ring, Triangulation, Vec2, difference_with_all_corners, limits,
};

/// The new triangles for each obstacle, with the old ones that they were made from. One more
/// obstacle then costs one patch, however many there are.
#[derive(Debug, Default)]
pub(super) struct Patches(Mutex<BTreeMap<u64, Vec<Patch>>>);

#[derive(Debug)]
struct Patch {
    old: Vec<Ring>,
    seams: BTreeSet<Edge>,
    new: Arc<Triangulation>,
}

impl Patches {
    /// Those of one obstacle differ when another is near it.
    const MOST_EACH: usize = 4;

    fn get(
        &self,
        obstacle: &Overlay,
        cut: &[Ring],
        old: Vec<Ring>,
        seams: BTreeSet<Edge>,
    ) -> Arc<Triangulation> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() > 2 * limits::REGIONS {
            all.clear();
        }
        let own = all.entry(obstacle.of.shape).or_default();
        if let Some(same) = own.iter().find(|patch| patch.old == old && patch.seams == seams) {
            return same.new.clone();
        }
        let new = Arc::new(triangulate(&difference_with_all_corners(&old, cut), &seams));
        own.truncate(Self::MOST_EACH - 1);
        own.insert(0, Patch { old, seams, new: new.clone() });
        new
    }
}

impl Mesh {
    /// The same floor less these obstacles.
    pub(super) fn without(self: &Arc<Self>, obstacles: &[Overlay]) -> Self {
        // With room to grow, so that nothing is copied twice.
        fn copy<T: Copy>(items: &[T], more: usize) -> Vec<T> {
            let mut copy = Vec::with_capacity(items.len() + more);
            copy.extend_from_slice(items);
            copy
        }
        let more = 64 * obstacles.len();
        let mut mesh = Self {
            key: self.key,
            snap: self.snap,
            points: copy(&self.points, more),
            juts: copy(&self.juts, more),
            triangles: copy(&self.triangles, more),
            replaced: BTreeMap::new(),
            shared: self.shared.clone(),
            bare: Some(self.clone()),
        };
        obstacles.iter().for_each(|obstacle| mesh.cut_out(obstacle));
        mesh
    }

    fn cut_out(&mut self, obstacle: &Overlay) {
        let (area, snap) = (&obstacle.of.area, self.snap);
        let own = |ring: &Ring| ring.iter().map(|&it| snap.units(area.snap().metres(it))).collect();
        let cut: Vec<Ring> = area.rings().iter().map(own).collect();
        let hole = self.hole_for(obstacle.bounds.grown(4.0 * snap.unit));
        let point = |number: u32| self.points[number as usize].as_i64vec2();
        let (mut numbers, mut seams) = (BTreeMap::new(), BTreeMap::new());
        for side in hole.iter().flat_map(|triangle| 3 * triangle..3 * triangle + 3) {
            let ([from, to, _], beyond) = (self.ends(side), self.join(side));
            numbers.insert(point(from).to_array(), from);
            if beyond != NONE && !hole.contains(&(beyond / 3)) {
                seams.insert(edge(point(from), point(to)), beyond);
            }
        }
        let ring = |&triangle: &u32| self.corners(triangle).map(|it| it.as_i64vec2()).to_vec();
        let old = hole.iter().map(ring).collect();
        let new = self.shared.patches.get(obstacle, &cut, old, seams.keys().copied().collect());

        let mut number = |point: &I64Vec2| {
            numbers.get(&point.to_array()).copied().unwrap_or_else(|| {
                self.points.push(point.as_ivec2());
                self.juts.push([NONE; 2]);
                self.points.len() as u32 - 1
            })
        };
        let numbers: Vec<u32> = new.points.iter().map(&mut number).collect();
        let first = self.len() as u32;
        self.triangles.extend(triangles(&new, first, |point| numbers[point as usize]));
        for triangle in hole {
            self.triangles[triangle as usize].joins = [NONE; 3];
            self.replaced.insert(triangle, first..self.len() as u32);
        }
        self.stitch(3 * first, &seams);
    }

    /// Joins the sides from `first` on to those round the hole.
    fn stitch(&mut self, first: Side, seams: &BTreeMap<Edge, Side>) {
        seams.values().for_each(|&beyond| self.set_join(beyond, NONE));
        let new = first..3 * self.len() as u32;
        for side in new.clone() {
            let [from, to, _] = self.ends(side).map(|it| self.points[it as usize].as_i64vec2());
            if let Some(&beyond) = seams.get(&edge(from, to)) {
                self.set_join(side, beyond);
                self.set_join(beyond, side);
            }
        }
        // The wall that ends at a corner may be outside the hole.
        for side in new {
            let round = self.round(side, |mesh, side| previous(mesh.join(side)));
            round.into_iter().for_each(|wall| self.note_jut(wall));
        }
    }

    fn set_join(&mut self, side: Side, to: Side) {
        self.triangles[side as usize / 3].joins[side as usize % 3] = to;
    }

    /// The triangles that `area` touches, and those through which it could make a bottleneck. The
    /// way across a bottleneck crosses only sides that its end faces squarely.
    fn hole_for(&self, area: Rect) -> BTreeSet<u32> {
        let corners = area.corners().map(|corner: Vec2| self.point_at(corner));
        let ends = |side: Side| self.ends(side).map(|point| self.points[point as usize]);
        let is_before = |side: Side| {
            let [from, to, _] = ends(side);
            corners.iter().any(|&corner| cross(to - from, corner - from) >= 0)
        };
        let mut open = self.triangles_in(area);
        open.retain(|triangle| (3 * triangle..3 * triangle + 3).all(is_before));
        let mut hole = BTreeSet::from_iter(open.iter().copied());
        while let Some(triangle) = open.pop() {
            for side in (3 * triangle..3 * triangle + 3).filter(|&side| self.join(side) != NONE) {
                let [from, to, _] = ends(side).map(|it| it.as_i64vec2());
                let gone = corners.map(|corner| (corner.as_i64vec2() - from).dot(to - from));
                let is_faced = gone.iter().any(|&it| it >= 0)
                    && gone.iter().any(|&it| it <= (to - from).length_squared());
                if is_faced && is_before(side) && hole.insert(self.join(side) / 3) {
                    open.push(self.join(side) / 3);
                }
            }
        }
        hole
    }
}
