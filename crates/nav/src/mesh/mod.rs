//! The floor as triangles, which serve bodies of every size.
//!
//! Every corner of a triangle is on a wall, and every bottleneck between walls is a side of one.
//! So a body passes between two triangles if and only if their side is as long as it is wide.
//! Points are whole numbers of a [`Snap`]'s unit, so that no test of left and right can be wrong.

mod band;
mod build;
mod costs;
mod landmarks;
mod passages;
mod patch;
mod route;
mod search;

use landmarks::Landmarks;
use passages::Passages;
pub(crate) use route::Router;
pub use route::shortest_line;

use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use tickscope_core::{
    Buckets, Contours, Grid, IVec2, Level, Rect, Snap, Triangulation, Vec2, Walls,
};

const NONE: u32 = Triangulation::NONE;

#[derive(Clone, Copy, Debug)]
struct Triangle {
    /// Its points, anticlockwise. Side `n` runs from corner `n` to the next.
    corners: [u32; 3],
    /// The side that each of its own is joined to, or [`NONE`] at a wall.
    joins: [Side; 3],
}

/// Three times a triangle's number, plus that of its side.
type Side = u32;

#[derive(Debug)]
pub(crate) struct Mesh {
    /// Tells it from the other meshes of its level, of which endless ground has several.
    key: u64,
    snap: Snap,
    points: Vec<IVec2>,
    /// For a point where a wall juts out, the points beside it along that wall. Routes bend only at these.
    juts: Vec<[u32; 2]>,
    triangles: Vec<Triangle>,
    /// The triangles that took the place of each that an obstacle came near.
    replaced: BTreeMap<u32, Range<u32>>,
    shared: Arc<Shared>,
    /// The terrain's mesh, if this is that with obstacles cut out.
    bare: Option<Arc<Self>>,
}

/// What the terrain's mesh shares with those that have obstacles cut out of it.
#[derive(Debug)]
struct Shared {
    /// Of the terrain's triangles.
    buckets: Buckets,
    landmarks: OnceLock<Landmarks>,
    patches: patch::Patches,
}

impl Mesh {
    /// The mesh of a level with its solid regions. On endless ground it reaches past these places.
    pub(crate) fn of(level: &Level, places: &[Vec2]) -> Arc<Self> {
        /// The least that a mesh on endless ground reaches past what is on it, in metres.
        const ROOM: f32 = 64.0;
        let solid = &level.overlays().solid;
        let reach = match level.walls() {
            Walls::None => {
                let regions = solid.iter().chain(&level.overlays().costly);
                let corners = regions.flat_map(|it| [it.bounds.min, it.bounds.max]);
                let all = corners.chain(places.iter().copied()).map(|it| it.abs().max_element());
                let farthest = all.fold(0.0, f32::max).min(tickscope_core::limits::COORDINATE);
                ((farthest + ROOM) as u64).next_power_of_two()
            }
            _ => 0,
        };
        let bare = level.cached_for_terrain([reach, 0], || {
            let of_rects = |rects: Vec<Rect>| {
                let floors: Vec<_> = rects.into_iter().map(|it| it.corners().to_vec()).collect();
                Self::new(&Contours::new(&floors, &[]), reach)
            };
            match level.walls() {
                Walls::None => of_rects(vec![Rect::default().grown(reach as f32)]),
                Walls::Room(max) => of_rects(vec![Rect { min: Vec2::ZERO, max }]),
                Walls::Tiles(grid) => {
                    let plain = crate::tiles::like(grid, |tile| grid.cost(tile).min(Grid::FLOOR));
                    of_rects(plain.rects_of(Grid::FLOOR))
                }
                Walls::Round(floor) => Self::new(floor, reach),
            }
        });
        if solid.is_empty() {
            return bare;
        }
        level.cached([reach, 0], || bare.without(solid))
    }

    fn bare(&self) -> &Self {
        self.bare.as_deref().unwrap_or(self)
    }

    fn landmarks(&self) -> &Landmarks {
        self.shared.landmarks.get_or_init(|| Landmarks::new(self.bare()))
    }

    /// How many triangles it has.
    pub(crate) fn len(&self) -> usize {
        self.triangles.len()
    }

    fn place(&self, point: u32) -> Vec2 {
        self.points[point as usize].as_vec2() * self.snap.unit
    }

    fn point_at(&self, place: Vec2) -> IVec2 {
        /// Past any mesh, and near enough that no product overflows.
        const FAR: Vec2 = Vec2::splat((1 << 28) as f32);
        (place / self.snap.unit).round().clamp(-FAR, FAR).as_ivec2()
    }

    #[inline]
    fn corners(&self, triangle: u32) -> [IVec2; 3] {
        self.triangles[triangle as usize].corners.map(|point| self.points[point as usize])
    }

    /// The points at the start and the end of a side, and the one opposite.
    #[inline]
    fn ends(&self, side: Side) -> [u32; 3] {
        let [a, b, c] = self.triangles[side as usize / 3].corners;
        [[a, b, c], [b, c, a], [c, a, b]][side as usize % 3]
    }

    #[inline]
    fn join(&self, side: Side) -> Side {
        self.triangles[side as usize / 3].joins[side as usize % 3]
    }

    /// In metres.
    #[inline]
    fn width(&self, side: Side) -> f32 {
        let [from, to, _] = self.ends(side);
        (self.points[to as usize] - self.points[from as usize]).as_vec2().length() * self.snap.unit
    }

    /// Visits the triangles that may reach into `area`, perhaps more than once.
    #[inline]
    fn each_triangle_in(&self, area: Rect, mut visit: impl FnMut(u32)) {
        let mut newer = Vec::new();
        let mut offer = |triangle: u32, newer: &mut Vec<Range<u32>>| {
            let is_alone = self.triangles[triangle as usize].joins == [NONE; 3];
            match is_alone.then(|| self.replaced.get(&triangle)).flatten() {
                None => visit(triangle),
                Some(range) if newer.contains(range) => {}
                Some(range) => newer.push(range.clone()),
            }
        };
        self.shared.buckets.each_in(area, |triangle, _| offer(triangle, &mut newer));
        for index in 0.. {
            let Some(range) = newer.get(index).cloned() else { break };
            range.filter(|&it| self.bounds(it).overlaps(area)).for_each(|it| offer(it, &mut newer));
        }
    }

    /// The triangles whose bounds reach into `area`, in order.
    fn triangles_in(&self, area: Rect) -> Vec<u32> {
        let mut found = Vec::new();
        self.each_triangle_in(area, |it| {
            found.extend(self.bounds(it).overlaps(area).then_some(it))
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    fn bounds(&self, triangle: u32) -> Rect {
        Rect::around(self.triangles[triangle as usize].corners.map(|point| self.place(point)))
    }

    /// The triangles that a point is in or on. Rounding may have put it a hair outside them.
    fn locate(&self, point: IVec2) -> SmallVec<[u32; 4]> {
        let hair = self.snap.on_edge();
        let area = Rect::around([point.as_vec2() * self.snap.unit]).grown(2.0 * hair);
        let near = self.triangles_in(area);
        let within = |slack: f64| {
            let holds = |triangle: &u32| {
                let [a, b, c] = self.corners(*triangle);
                [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
                    cross(to - from, point - from) as f64
                        >= -slack * (to - from).as_dvec2().length()
                })
            };
            near.iter().copied().filter(holds).collect::<SmallVec<_>>()
        };
        Some(within(0.0))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| within(f64::from(hair / self.snap.unit)))
    }
}

/// The side after this one in its triangle.
#[inline]
fn next(side: Side) -> Side {
    if side % 3 == 2 { side - 2 } else { side + 1 }
}

#[inline]
fn previous(side: Side) -> Side {
    if side.is_multiple_of(3) { side + 2 } else { side - 1 }
}

/// Positive if `other` points to the left of `one`.
#[inline]
fn cross(one: IVec2, other: IVec2) -> i64 {
    one.as_i64vec2().perp_dot(other.as_i64vec2())
}
