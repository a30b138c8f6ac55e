//! Which sides of a mesh a body of one size passes, and where that lets it go.

use super::{Mesh, NONE, Side, Triangle};
use std::sync::Arc;
use tickscope_core::{Level, Polygons, Vec2};

/// The share of a body's width that a gap must have. The rest is rounding.
const FIT: f32 = 0.9998;

#[derive(Debug)]
pub(super) struct Passages {
    /// As [`Mesh::join`], but [`NONE`] where the body does not fit.
    pub(super) joins: Vec<Side>,
    /// For each triangle, a number that it shares with all that can be reached from it.
    pub(super) parts: Vec<u32>,
    /// For a triangle in a dead end, the only one that leads out. A search need not go in.
    pub(super) exits: Vec<u32>,
}

impl Passages {
    /// `mesh` is the level's.
    pub(super) fn of(level: &Level, mesh: &Mesh, radius: f32) -> Arc<Self> {
        level.cached_for_routes([mesh.key, radius.to_bits().into()], || {
            // An obstacle that is set against a wall can leave a hairline beside it.
            let hairline = if mesh.replaced.is_empty() { 0.0 } else { mesh.snap.weld() };
            Self::new(mesh, (2.0 * radius * FIT - 2.0 * mesh.snap.unit).max(hairline), f32::MAX)
        })
    }

    /// Dead ends are found only behind sides up to `widest_exit`.
    fn new(mesh: &Mesh, width: f32, widest_exit: f32) -> Self {
        let least = (f64::from(width / mesh.snap.unit) * f64::from(width / mesh.snap.unit)) as i64;
        let open_sides = |triangle: &Triangle| {
            let [a, b, c] = triangle.corners.map(|point| mesh.points[point as usize].as_i64vec2());
            let passes = [b - a, c - b, a - c].map(|side| side.length_squared() >= least);
            [0, 1, 2].map(|side| if passes[side] { triangle.joins[side] } else { NONE })
        };
        let joins = mesh.triangles.iter().map(open_sides).collect::<Vec<_>>().into_flattened();
        let beside = |triangle: usize| {
            joins[3 * triangle..3 * triangle + 3].iter().copied().filter(|&side| side != NONE)
        };

        let mut exits = vec![NONE; mesh.len()];
        // How many ways lead from each, and their numbers XORed: with one left, that is it.
        let sum = |sides: &[Side; 3]| {
            let add = |(count, all): (u32, Side), &side| match side {
                NONE => (count, all),
                _ => (count + 1, all ^ (side / 3)),
            };
            sides.iter().fold((0, 0), add)
        };
        let mut ways: Vec<_> = joins.as_chunks().0.iter().map(sum).collect();
        let is_exit = |triangle: usize, exit: u32| {
            widest_exit == f32::MAX
                || beside(triangle).any(|side| side / 3 == exit && mesh.width(side) <= widest_exit)
        };
        let mut filled = Vec::with_capacity(mesh.len());
        for mut triangle in 0..mesh.len() {
            while let (1, exit) = ways[triangle]
                && is_exit(triangle, exit)
            {
                (ways[triangle].0, exits[triangle]) = (0, exit);
                filled.push(triangle as u32);
                let (count, all) = &mut ways[exit as usize];
                (*count, *all, triangle) = (*count - 1, *all ^ triangle as u32, exit as usize);
            }
        }

        let (mut parts, mut open) = (vec![NONE; mesh.len()], Vec::new());
        for first in (0..mesh.len()).filter(|&it| exits[it] == NONE) {
            open.extend((parts[first] == NONE).then_some(first));
            while let Some(triangle) = open.pop() {
                parts[triangle] = first as u32;
                let others = beside(triangle).map(|side| side as usize / 3);
                open.extend(others.filter(|&it| parts[it] == NONE && exits[it] == NONE));
            }
        }
        for &triangle in filled.iter().rev() {
            parts[triangle as usize] = parts[exits[triangle as usize] as usize];
        }
        Self { joins, parts, exits }
    }
}

impl Mesh {
    /// Its floor less the dead ends that are at most `width` across, if there are any.
    pub(crate) fn without_dead_ends(&self, width: f32) -> Option<Polygons> {
        let exits = Passages::new(self, 0.0, width).exits;
        let live = || (0..self.len() as u32).filter(|it| !self.replaced.contains_key(it));
        let corners = |it: u32| self.triangles[it as usize].corners.map(|it| self.place(it));
        let kept = live().filter(|&it| exits[it as usize] == NONE).map(|it| corners(it).to_vec());
        let floors: Vec<Vec<Vec2>> = kept.collect();
        (floors.len() < live().count()).then(|| Polygons::new(floors, Vec::new()).ok())?
    }
}
