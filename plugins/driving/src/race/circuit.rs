//! The road: a centre line with a width to each side.

use tickscope_core::TrackPoint;
use tickscope_core::prelude::*;

/// The most metres between the points of a line.
const WIDEST_SPACING: f32 = 3.0;
/// A short circuit still gets this many points, and a huge one no more than that.
const FEWEST_POINTS: f32 = 200.0;
const MOST_POINTS: f32 = 20_000.0;
/// Steps towards an edge. Each goes as far as the edge is near, so few are needed.
const STEPS_TO_EDGE: usize = 4;

pub(super) struct Circuit {
    points: Vec<TrackPoint>,
    /// The metres between the points of a line round it.
    pub(super) spacing: f32,
    /// How many points to either side are searched for the nearest. Looking only nearby keeps the
    /// two roads apart where a circuit crosses itself.
    window: usize,
}

/// The item at `index` of a closed loop, with the ones before and after it.
pub(super) fn around<T: Copy>(items: &[T], index: usize) -> [T; 3] {
    let count = items.len();
    [items[(index + count - 1) % count], items[index % count], items[(index + 1) % count]]
}

impl Circuit {
    pub(super) fn new(corners: &[TrackPoint]) -> Self {
        let corners: Vec<_> = (0..corners.len()).map(|index| narrowed(corners, index)).collect();
        let legs =
            || (0..corners.len()).map(|index| around(&corners, index)).map(|[_, a, b]| (a, b));
        let length: f32 = legs().map(|(from, to)| from.centre.distance(to.centre)).sum();
        let spacing = (length / FEWEST_POINTS).min(WIDEST_SPACING).max(length / MOST_POINTS);
        let mut points = Vec::new();
        for (from, to) in legs() {
            let pieces = (from.centre.distance(to.centre) / spacing).ceil();
            points
                .extend((0..pieces as usize).map(|piece| between(from, to, piece as f32 / pieces)));
        }
        let widest = points.iter().map(|point| point.left + point.right).fold(0.0, f32::max);
        let window = ((widest + 3.0 * spacing) / length * points.len() as f32) as usize + 2;
        Self { window: window.min(points.len() / 8), points, spacing }
    }

    pub(super) fn centres(&self) -> Vec<Vec2> {
        self.points.iter().map(|point| point.centre).collect()
    }

    /// How far it is from `from` to the left edge along `left`, and to the right edge the other way.
    /// `near` is the index of a point close by, and is moved on to the nearest.
    pub(super) fn room(&self, from: Vec2, left: Vec2, near: &mut usize) -> [f32; 2] {
        let (nearest, room) = self.clearance(from, *near);
        *near = nearest;
        [(0, left), (1, -left)].map(|(side, towards)| {
            let step = |gone: f32, _| gone + self.clearance(from + towards * gone, nearest).1[side];
            (1..STEPS_TO_EDGE).fold(room[side], step)
        })
    }

    /// The nearest leg of the centre line, and how far inside the left and right edges `place` is.
    fn clearance(&self, place: Vec2, near: usize) -> (usize, [f32; 2]) {
        let count = self.points.len();
        let foot_on = |index: usize| {
            let [_, from, to] = around(&self.points, index);
            math::nearest_on_segment(place, from.centre, to.centre)
        };
        let legs = (near + count - self.window..=near + count + self.window).map(|leg| leg % count);
        let distances = legs.map(|leg| (leg, foot_on(leg).distance_squared(place)));
        let leg = distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(near, |(leg, _)| leg);

        let ([_, from, to], foot) = (around(&self.points, leg), foot_on(leg));
        let along = to.centre - from.centre;
        let here = between(from, to, foot.distance(from.centre) / along.length().max(f32::EPSILON));
        let leftwards = foot.distance(place).copysign(along.perp_dot(place - foot));
        (leg, [here.left - leftwards, here.right + leftwards])
    }
}

fn between(from: TrackPoint, to: TrackPoint, share: f32) -> TrackPoint {
    TrackPoint {
        centre: from.centre.lerp(to.centre, share),
        left: from.left + (to.left - from.left) * share,
        right: from.right + (to.right - from.right) * share,
    }
}

/// Widths are measured across the corner, so the legs that meet at a sharp one are narrower.
fn narrowed(corners: &[TrackPoint], index: usize) -> TrackPoint {
    let [before, corner, after] = around(corners, index);
    let turn = math::angle_between(corner.centre - before.centre, after.centre - corner.centre);
    let share = math::cos(turn / 2.0);
    TrackPoint { left: corner.left * share, right: corner.right * share, ..corner }
}
