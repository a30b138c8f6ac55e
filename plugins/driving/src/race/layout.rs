//! Working out the racing line, which bends as little as the road allows, and the passing lanes.

use super::circuit::Circuit;
use super::line::{Line, LinePoint};
use tickscope_core::prelude::*;

/// For each round, how far apart the points are and how far each may move, in spacings.
///
/// A round treats curvature as linear in the moves, which holds only for small ones. The first
/// rounds take out kinks, and the coarse ones shape long bends, which fine steps are slow to do.
const ROUNDS: [(f32, f32); 9] = [
    (1.0, 0.2),
    (1.0, 0.4),
    (1.0, 0.8),
    (3.0, 1.2),
    (3.0, 1.2),
    (1.0, 1.2),
    (1.0, 1.2),
    (1.0, 0.8),
    (1.0, 0.4),
];
/// Steps of descent in each round.
const DESCENT_STEPS: usize = 400;
/// A point moves at most this share of the way to the centre of its bend, or it would cross others.
const MOST_INWARDS: f32 = 0.6;
/// Where each passing lane runs, as a share of the way from the right edge to the left, and the
/// share of the road within which it is smoothed. The wide ones are racing lines for half a road.
const LANES: [(f32, f32); 5] = [(0.0, 0.0), (0.0, 0.4), (0.5, 0.0), (1.0, 0.4), (1.0, 0.0)];
/// The least width in metres within which a passing lane is smoothed.
const LANE_PLAY: f32 = 0.7;
/// The corners of a car swing wider than its sides, so walls get this many margins.
const WALL_MARGINS: f32 = 1.5;
/// On a verge, a car has two wheels off the road and its centre this many metres inside the edge.
const VERGE_MARGIN: f32 = 0.5;

/// What [`lines`] returns, in order.
pub(super) const NAMES: [&str; 8] = [
    "racing line",
    "right edge",
    "right lane",
    "middle lane",
    "left lane",
    "left edge",
    "right verge",
    "left verge",
];
pub(super) const RACING_LINE: usize = 0;
pub(super) const FIRST_VERGE: usize = 6;

/// The racing line, the passing lanes and the verges. All have the same stations.
pub(super) fn lines(circuit: &Circuit, level: &Level, margin: f32) -> Vec<Line> {
    let mut line = Line::through(&circuit.centres());
    for (apart, reach) in ROUNDS {
        let reach = reach * circuit.spacing;
        line = line.respaced(apart * circuit.spacing);
        measure_room(&mut line, circuit, level, margin);
        line = straightened(&line, |point| band(point).map(|limit| limit.clamp(-reach, reach)));
    }
    // Beside a wall, there is no verge to borrow.
    let verge = if level.has_walls() { 0.0 } else { (margin - VERGE_MARGIN).max(0.0) };
    let mut widened = Line { points: line.points.clone() };
    widened.points.iter_mut().for_each(|point| point.room = point.room.map(|room| room + verge));
    let lanes = LANES.map(|(share, width)| lane(&line, share, width));
    let verges = [0.0, 1.0].map(|share| lane(&widened, share, 0.0));
    std::iter::once(line).chain(lanes).chain(verges).collect()
}

fn lane(racing_line: &Line, share: f32, width: f32) -> Line {
    straightened(racing_line, |point| {
        let [right, left] = band(point);
        let play = LANE_PLAY.max(width * (left - right)).min(left - right);
        let start = right + (left - right - play) * share;
        [start, start + play]
    })
}

fn measure_room(line: &mut Line, circuit: &Circuit, level: &Level, margin: f32) {
    let mut near = 0;
    for point in &mut line.points {
        let left = point.forward.perp();
        let mut room = circuit.room(point.at, left, &mut near).map(|to_edge| to_edge - margin);
        for (room, towards) in room.iter_mut().zip([left, -left]) {
            let reach = room.max(0.0) + WALL_MARGINS * margin;
            if let Some(wall) = tickscope_nav::sweep_circle(level, point.at, towards * reach, 0.0) {
                *room = room.min(wall.distance - WALL_MARGINS * margin);
            }
        }
        // Where the road is too narrow for the margins, keep to the middle.
        let shortfall = (room[0] + room[1]).min(0.0) / 2.0;
        point.room = room.map(|room| room - shortfall);
    }
}

/// The lowest and the highest leftward move of a point.
fn band(point: &LinePoint) -> [f32; 2] {
    let inwards = MOST_INWARDS / point.curvature.abs().max(f32::EPSILON);
    let limit = |to: f32| if to * point.curvature > 0.0 { to.clamp(-inwards, inwards) } else { to };
    let right = limit(-point.room[1]);
    [right, limit(point.room[0]).max(right)]
}

/// Moves each point within its band so that the sum of squared curvatures is least.
///
/// This is gradient descent with Nesterov's momentum, clamped to the bands after each step.
fn straightened(line: &Line, band: impl Fn(&LinePoint) -> [f32; 2]) -> Line {
    /// One over the largest gain of a fourth difference: the longest step that is stable.
    const RATE: f32 = 1.0 / 16.0;
    let bands: Vec<_> = line.points.iter().map(band).collect();
    let kinks: Vec<_> = line.points.iter().map(|p| p.curvature * p.step * p.step).collect();
    let mut offsets: Vec<_> = bands.iter().map(|&[low, high]| 0.0_f32.max(low).min(high)).collect();
    let (mut guess, mut bends, mut slopes) = (offsets.clone(), offsets.clone(), offsets.clone());
    for step in 0..DESCENT_STEPS {
        second_differences(&guess, &mut bends);
        for index in 0..bends.len() {
            bends[index] += kinks[index];
        }
        second_differences(&bends, &mut slopes);
        let momentum = step as f32 / (step as f32 + 3.0);
        for index in 0..offsets.len() {
            let [low, high] = bands[index];
            let next = (guess[index] - RATE * slopes[index]).max(low).min(high);
            guess[index] = next + momentum * (next - offsets[index]);
            offsets[index] = next;
        }
    }
    line.shifted(&offsets)
}

fn second_differences(values: &[f32], out: &mut [f32]) {
    let last = values.len() - 1;
    out[0] = values[last] - 2.0 * values[0] + values[1];
    for index in 1..last {
        out[index] = values[index - 1] - 2.0 * values[index] + values[index + 1];
    }
    out[last] = values[last - 1] - 2.0 * values[last] + values[0];
}
