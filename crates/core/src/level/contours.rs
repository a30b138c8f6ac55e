//! An area of any shape, with fast questions about its border.

use super::clip::{Ring, Snap, difference, edges};
use super::sweep::{Contact, earlier};
use super::weld::weld;
use super::{Buckets, Rect, Sweep, Triangulation, WallPoint};
use glam::{IVec2, Vec2};
use std::ops::ControlFlow;

/// An area and its border, which is closed rings that do not cross.
#[doc(hidden)]
#[derive(Debug)]
pub struct Contours {
    snap: Snap,
    rings: Vec<Ring>,
    /// The same in metres. The area is on the left of each.
    edges: Vec<[Vec2; 2]>,
    bounds: Rect,
    buckets: Buckets,
    /// For each of the buckets' squares that no edge touches, whether it is within the area.
    is_inside: Vec<bool>,
}

/// Which side of a border is the wall.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Solid {
    Inside,
    Outside,
}

impl Contours {
    /// The union of `floors` less the union of `walls`. A wall with no thickness is given a little.
    pub fn new(floors: &[Vec<Vec2>], walls: &[Vec<Vec2>]) -> Self {
        let snap = Snap::within(Rect::around(floors.iter().flatten().copied()));
        let kept: Vec<_> = floors.iter().flat_map(|floor| snap.rings(floor)).collect();
        let cut: Vec<_> = walls.iter().flat_map(|wall| solid_rings(wall, snap)).collect();
        Self::of(weld(difference(&kept, &cut), f64::from(snap.weld() / snap.unit)), snap)
    }

    /// One polygon, thickened as a wall is.
    pub fn solid(polygon: &[Vec2]) -> Self {
        let snap = Snap::within(Rect::around(polygon.iter().copied()).grown(1.0));
        Self::of(difference(&solid_rings(polygon, snap), &[]), snap)
    }

    fn of(rings: Vec<Ring>, snap: Snap) -> Self {
        let edges = rings.iter().flat_map(|ring| edges(ring));
        let edges: Vec<_> = edges.map(|edge| edge.map(|end| snap.metres(end))).collect();
        let (bounds, buckets) = (Rect::around(edges.iter().map(|it| it[0])), Buckets::new(&edges));
        let tiling = buckets.tiling;
        let is_inside = vec![false; tiling.size.element_product() as usize];
        let mut contours = Self { snap, rings, edges, bounds, buckets, is_inside };
        // From the east, since each square asks those to the east of it.
        for index in (0..contours.is_inside.len() as i32).rev() {
            let square = IVec2::new(index % tiling.size.x, index / tiling.size.x);
            let centre = tiling.origin + (square.as_vec2() + 0.5) * tiling.cell;
            if contours.buckets.in_square(square).is_empty() {
                contours.is_inside[index as usize] = contours.look_east(centre, square + IVec2::X);
            }
        }
        contours
    }

    pub fn snap(&self) -> Snap {
        self.snap
    }

    pub fn rings(&self) -> &[Ring] {
        &self.rings
    }

    /// The area is on the left of each.
    pub fn edges(&self) -> &[[Vec2; 2]] {
        &self.edges
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The area as triangles; or, given a rectangle round it, the rest of that.
    pub fn triangles(&self, rest_of: Option<Rect>) -> Vec<[Vec2; 3]> {
        let mut rings = self.rings.clone();
        if let Some(frame) = rest_of {
            rings.iter_mut().for_each(|ring| ring.reverse());
            rings.push(frame.corners().map(|corner| self.snap.units(corner)).into());
        }
        let Triangulation { points, corners, .. } = Triangulation::new(&rings);
        corners.iter().map(|it| it.map(|point| self.snap.metres(points[point as usize]))).collect()
    }

    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        self.bounds.contains(point) && self.look_east(point, self.buckets.square_at(point))
    }

    /// Whether a point is on the wall's side of the border, and not on the border itself.
    #[inline]
    pub(super) fn is_wall(&self, point: Vec2, solid: Solid) -> bool {
        if self.contains(point) != (solid == Solid::Inside) {
            return false;
        }
        let mut is_on_edge = false;
        self.each_near(point, self.snap.on_edge(), solid, |_| is_on_edge = true);
        !is_on_edge
    }

    /// Whether the first edge east of `point`, from `square` on, has the point on its left.
    fn look_east(&self, point: Vec2, mut square: IVec2) -> bool {
        let (tiling, at) = (self.buckets.tiling, point.as_dvec2());
        while let Some(index) = tiling.index_of(square) {
            let edges = self.buckets.in_square(square);
            if edges.is_empty() {
                return self.is_inside[index];
            }
            square.x += 1;
            let crossings = edges.iter().filter_map(|&edge| {
                let [from, to] = self.edges[edge as usize];
                ((from.y <= point.y) != (to.y <= point.y)).then(|| {
                    let is_rising = from.y < to.y;
                    let [low, high] = if is_rising { [from, to] } else { [to, from] };
                    let (low, along) = (low.as_dvec2(), high.as_dvec2() - low.as_dvec2());
                    // Of two edges that rise from one corner, the slope tells which is first.
                    let slope = along.x / along.y;
                    (low.x + slope * (at.y - low.y), slope, is_rising)
                })
            });
            let first = crossings
                .filter(|it| it.0 > at.x)
                .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let border = f64::from(tiling.origin.x) + f64::from(square.x) * f64::from(tiling.cell);
            match first {
                Some((x, _, is_rising)) if x <= border || square.x == tiling.size.x => {
                    return is_rising;
                }
                _ => {}
            }
        }
        false
    }

    /// Visits each edge that may reach into `area`, perhaps more than once.
    pub(crate) fn each_edge_in(&self, area: Rect, mut visit: impl FnMut([Vec2; 2])) {
        if self.bounds.overlaps(area) {
            self.buckets.each_in(area, |edge, _| visit(self.edges[edge as usize]));
        }
    }

    /// Visits the nearest point of each edge that is closer than `reach`.
    #[inline]
    pub(super) fn each_near(
        &self,
        place: Vec2,
        reach: f32,
        solid: Solid,
        mut visit: impl FnMut(WallPoint),
    ) {
        let area = Rect::around([place]).grown(reach);
        if !self.bounds.overlaps(area) {
            return;
        }
        self.buckets.each_in(area, |edge, square| {
            let [from, to] = self.edges[edge as usize];
            if !area.overlaps(Rect { min: from.min(to), max: from.max(to) }) {
                return;
            }
            // In f32, the distance to a long slanted edge would be too noisy to slide along it.
            let (start, along) = (from.as_dvec2(), to.as_dvec2() - from.as_dvec2());
            let share = (place.as_dvec2() - start).dot(along) / along.length_squared();
            let point = start + along * share.clamp(0.0, 1.0);
            let (offset, point) = ((place.as_dvec2() - point).as_vec2(), point.as_vec2());
            let distance = offset.length();
            if distance < reach && self.buckets.square_at(point) == square {
                let out =
                    if solid == Solid::Outside { (to - from).perp() } else { (from - to).perp() };
                let is_on_edge = distance <= self.snap.on_edge() && offset.dot(out) <= 0.0;
                let (normal, distance) = if is_on_edge { (out, 0.0) } else { (offset, distance) };
                visit(WallPoint { point, normal: normal.normalize_or_zero(), distance });
            }
        });
    }

    /// Where a circle that starts on the open side first meets the border.
    pub(super) fn first_hit(&self, sweep: Sweep, solid: Solid) -> Option<Contact> {
        let mut first = None;
        sweep.each_square(self.buckets.tiling, |square, earliest| {
            if first.is_some_and(|(distance, _)| distance < earliest) {
                return ControlFlow::Break(());
            }
            for &edge in self.buckets.in_square(square) {
                let [from, to] = self.edges[edge as usize];
                let edge = if solid == Solid::Outside { [from, to] } else { [to, from] };
                first = earlier(first, sweep.against_edge(edge, self.snap.on_edge()));
            }
            ControlFlow::Continue(())
        });
        first
    }

    /// How many metres of a straight line are within the area.
    pub fn length_inside(&self, from: Vec2, to: Vec2) -> f32 {
        let (area, along) = (Rect::around([from, to]), to - from);
        if !self.bounds.overlaps(area) {
            return 0.0;
        }
        let mut cuts = smallvec::SmallVec::<[f32; 8]>::from_slice(&[0.0, 1.0]);
        self.each_edge_in(area, |[a, b]| {
            let share = (a - from).perp_dot(b - a) / along.perp_dot(b - a);
            let crosses = along.perp_dot(a - from) * along.perp_dot(b - from) <= 0.0;
            cuts.extend((crosses && share > 0.0 && share < 1.0).then_some(share));
        });
        cuts.sort_by(f32::total_cmp);
        let inside =
            cuts.windows(2).filter(|it| self.contains(from + along * it[0].midpoint(it[1])));
        inside.map(|it| it[1] - it[0]).sum::<f32>() * along.length()
    }
}

/// The rings of a wall. One that welding would close, such as a line, becomes a thin fence.
fn solid_rings(polygon: &[Vec2], snap: Snap) -> Vec<Ring> {
    let mut rings = snap.rings(polygon);
    let twice_area = |ring: &Ring| {
        edges(ring).map(|[a, b]| (a - ring[0]).as_dvec2().perp_dot((b - a).as_dvec2())).sum::<f64>()
    };
    let perimeter: f32 = edges(polygon).map(|[a, b]| a.distance(b)).sum();
    let unit = f64::from(snap.unit);
    let thickness = rings.iter().map(twice_area).sum::<f64>() * unit * unit / f64::from(perimeter);
    if thickness < 2.0 * f64::from(snap.weld()) {
        for [from, to] in edges(polygon).filter(|[from, to]| from != to) {
            let along = (to - from).normalize_or_zero() * 2.0 * snap.weld();
            let (from, to, side) = (from - along, to + along, along.perp());
            rings.extend(snap.rings(&[from - side, to - side, to + side, from + side]));
        }
    }
    rings
}
