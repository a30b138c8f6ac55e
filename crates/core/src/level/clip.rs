//! Unions and differences of polygons, in whole numbers so that they are exact.

use super::Rect;
use glam::{I64Vec2, Vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

/// A closed loop of corners, in the units of a [`Snap`]. What it bounds is on its left.
#[doc(hidden)]
pub type Ring = Vec<I64Vec2>;

/// Features thinner than this are welded shut, in metres. It covers exports with three decimals.
const WELD: f32 = 0.002;

/// A unit of length so fine that every `f32` at the far end of a level is a whole number of them,
/// and so coarse that every whole number is an `f32`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    /// In metres. It is a power of two.
    pub unit: f32,
}

impl Snap {
    pub(super) fn within(area: Rect) -> Self {
        let farthest = area.min.abs().max(area.max.abs()).max_element().max(1.0);
        let power = f32::from_bits(farthest.to_bits() & 0xff80_0000);
        Self { unit: power * f32::EPSILON }
    }

    #[inline]
    pub fn units(self, place: Vec2) -> I64Vec2 {
        (place / self.unit).round().as_i64vec2()
    }

    #[inline]
    pub fn metres(self, point: I64Vec2) -> Vec2 {
        point.as_vec2() * self.unit
    }

    /// How thin a crack or a sliver must be to count as rounding, in metres.
    pub fn weld(self) -> f32 {
        WELD.max(4.0 * self.unit)
    }

    /// A place at most so far past an edge, in metres, is on it. An engine's mesh puts agents there.
    #[inline]
    pub fn on_edge(self) -> f32 {
        self.weld() / 2.0
    }

    /// The rings round all that a polygon winds round, whichever way.
    pub(super) fn rings(self, polygon: &[Vec2]) -> Vec<Ring> {
        let mut ring: Ring = polygon.iter().map(|&corner| self.units(corner)).collect();
        match convex_turn(&ring) {
            Some(1) => vec![ring],
            Some(_) => {
                ring.reverse();
                vec![ring]
            }
            None => overlay(&[ring], &[], FillRule::NonZero, IntOverlayOptions::default()),
        }
    }
}

/// 1 or −1 if the ring is convex and anticlockwise or clockwise. Most rings of a mesh are.
fn convex_turn(ring: &Ring) -> Option<i128> {
    let side = |index: usize| ring[(index + 1) % ring.len()] - ring[index % ring.len()];
    let turn = |index: usize| {
        let (a, b) = (side(index), side(index + 1));
        (i128::from(a.x) * i128::from(b.y) - i128::from(a.y) * i128::from(b.x)).signum()
    };
    // With five sides, it could be a star.
    let first = (3..5).contains(&ring.len()).then(|| turn(0)).filter(|&it| it != 0)?;
    (1..ring.len()).all(|index| turn(index) == first).then_some(first)
}

/// All that `kept` bounds and `cut` does not.
pub(super) fn difference(kept: &[Ring], cut: &[Ring]) -> Vec<Ring> {
    overlay(kept, cut, FillRule::Positive, IntOverlayOptions::default())
}

/// The same, with every corner kept even where it is flat.
#[doc(hidden)]
pub fn difference_with_all_corners(kept: &[Ring], cut: &[Ring]) -> Vec<Ring> {
    overlay(kept, cut, FillRule::Positive, IntOverlayOptions::keep_all_points())
}

fn overlay(
    kept: &[Ring],
    cut: &[Ring],
    rule: FillRule,
    options: IntOverlayOptions<u128>,
) -> Vec<Ring> {
    let corners = kept.iter().chain(cut).map(Vec::len).sum();
    let mut overlay = Overlay::<i64>::new_custom(corners, options, Default::default());
    for (rings, part) in [(kept, ShapeType::Subject), (cut, ShapeType::Clip)] {
        for ring in rings {
            overlay.add_path_iter(ring.iter().map(|at| IntPoint::new(at.x, at.y)), part);
        }
    }
    let rings = overlay.overlay(OverlayRule::Difference, rule).into_iter().flatten();
    rings.map(|ring| ring.into_iter().map(|at| I64Vec2::new(at.x, at.y)).collect()).collect()
}

/// Each corner of a ring with the next.
pub(super) fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}
