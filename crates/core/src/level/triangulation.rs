//! Cutting an area into triangles.

use super::clip::{Ring, edges};
use glam::I64Vec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation as _};

/// The constrained Delaunay triangles of an area.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Triangulation {
    pub points: Vec<I64Vec2>,
    /// The points of each triangle, anticlockwise.
    pub corners: Vec<[u32; 3]>,
    /// The triangle across the side from each of those corners to the next, or [`Self::NONE`].
    pub across: Vec<[u32; 3]>,
}

impl Triangulation {
    pub const NONE: u32 = u32::MAX;

    /// The rings must not cross.
    pub fn new(rings: &[Ring]) -> Self {
        let mut all = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        let points = rings.concat();
        // spade's bulk loading walks hash sets, so its result can differ from run to run. Going
        // from coarse to fine keeps one-by-one insertion quick.
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(|index| std::cmp::Reverse(index.trailing_zeros() / 2));
        let mut handles = vec![None; points.len()];
        for index in order {
            handles[index] = all.insert(points[index].as_dvec2().to_array().into()).ok();
        }
        let mut handles = handles.into_iter().flatten();
        let mut borders = Vec::new();
        for ring in rings {
            let ring: Vec<_> = handles.by_ref().take(ring.len()).collect();
            for [from, to] in edges(&ring).filter(|[from, to]| from != to) {
                borders.extend(all.try_add_constraint(from, to));
            }
        }

        // The inside is all that can be reached from the left of a ring without crossing one.
        let (mut numbers, mut faces) = (vec![Self::NONE; all.num_all_faces()], Vec::new());
        let mut open: Vec<_> =
            borders.iter().rev().map(|&it| all.directed_edge(it).face()).collect();
        while let Some(face) = open.pop() {
            let Some(face) = face.as_inner().filter(|it| numbers[it.index()] == Self::NONE) else {
                continue;
            };
            numbers[face.index()] = faces.len() as u32;
            faces.push(face.adjacent_edges());
            let inner = face.adjacent_edges().into_iter().filter(|it| !it.is_constraint_edge());
            open.extend(inner.map(|side| side.rev().face()));
        }
        let point = |at: Point2<f64>| I64Vec2::new(at.x as i64, at.y as i64);
        Self {
            points: all.vertices().map(|vertex| point(vertex.position())).collect(),
            corners: faces.iter().map(|sides| sides.map(|it| it.from().index() as u32)).collect(),
            across: Vec::from_iter(faces.iter().map(|sides| {
                sides.map(|side| match side.is_constraint_edge() {
                    true => Self::NONE,
                    false => numbers[side.rev().face().index()],
                })
            })),
        }
    }
}
