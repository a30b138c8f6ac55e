//! The direction that most walls run in, and the grid that they keep to if there is one.

use super::{ELBOW_ROOM, Layout};
use std::f32::consts::FRAC_PI_2;
use tickscope_core::{Level, Vec2, Walls, math};

/// Directions within a quarter turn are counted in so many bins.
const BINS: usize = 90;
/// An edge runs with a direction if the sine of the angle between them is at most this.
const PARALLEL: f32 = 0.005;
/// Walls keep to a grid if this share of their length is within [`ON_LINE`] cells of its lines.
const MOST: f32 = 0.9;
const ON_LINE: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Alignment {
    along: Vec2,
    /// A place where a wall along each axis would cross.
    corner: Vec2,
    cell: Option<f32>,
}

impl Alignment {
    /// Regions are left out, so that spots stay where they are when a door shuts.
    pub(super) fn of(level: &Level) -> Option<Self> {
        let Walls::Round(floor) = level.walls() else { return None };
        Some(*level.cached_for_terrain([0; 2], || Self::new(floor.edges())))
    }

    pub(super) fn layout(self, radius: f32) -> Layout {
        let width = 2.0 * radius * ELBOW_ROOM;
        let cell = self.cell.filter(|&cell| cell >= radius).unwrap_or(width);
        Layout::on_cells(self.corner, self.along, cell, radius).0
    }

    fn new(edges: &[[Vec2; 2]]) -> Self {
        let (along, first) = (main_direction(edges), edges[0][0]);
        let axes = [along, along.perp()];
        // For each axis, where walls cross it squarely and how long they are.
        let lines = axes.map(|axis| {
            let square =
                edges.iter().filter(|[a, b]| (b - a).dot(axis).abs() <= PARALLEL * a.distance(*b));
            let mut lines: Vec<_> =
                square.map(|[a, b]| ((a - first).dot(axis), a.distance(*b))).collect();
            lines.sort_by(|a, b| a.0.total_cmp(&b.0));
            lines
        });
        let longest = lines.each_ref().map(|lines| {
            lines.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |line| line.0)
        });
        let corner = first + along.rotate(longest.into());
        let offsets = |axis: usize| {
            lines[axis].iter().map(move |&(at, length)| ((at - longest[axis]).abs(), length))
        };
        let mut offsets: Vec<_> = offsets(0).chain(offsets(1)).collect();
        offsets.sort_by(|a, b| a.0.total_cmp(&b.0));

        let gaps = lines.iter().flat_map(|lines| lines.windows(2).map(|it| it[1].0 - it[0].0));
        let mut gaps: Vec<f32> = gaps.filter(|&gap| gap > 0.02).collect();
        gaps.sort_by(f32::total_cmp);
        let usual = [0, gaps.len() / 2].into_iter().filter_map(|index| gaps.get(index));
        let guesses = usual.flat_map(|gap| (1..=4_u8).map(move |parts| gap / f32::from(parts)));
        let whole: f32 = edges.iter().map(|[a, b]| a.distance(*b)).sum();
        let cell = guesses.filter_map(|guess| fit(guess, &offsets, whole)).max_by(f32::total_cmp);
        Self { along, corner, cell }
    }
}

/// The cell, made exact by ever farther lines, if most of the `whole` length of walls keeps to it.
fn fit(mut cell: f32, offsets: &[(f32, f32)], whole: f32) -> Option<f32> {
    let mut kept = 0.0;
    for &(offset, length) in offsets {
        let cells = (offset / cell).round();
        if (offset / cell - cells).abs() <= ON_LINE {
            kept += length;
            cell = if cells > 0.0 { offset / cells } else { cell };
        }
    }
    (kept >= MOST * whole).then_some(cell)
}

fn main_direction(edges: &[[Vec2; 2]]) -> Vec2 {
    let bin = |way: Vec2| {
        (math::angle_of(way).rem_euclid(FRAC_PI_2) / FRAC_PI_2 * BINS as f32).round() as usize
            % BINS
    };
    let ways = || edges.iter().map(|[from, to]| to - from);
    let mut lengths = [0.0; BINS];
    ways().for_each(|way| lengths[bin(way)] += way.length());
    let fullest = (0..BINS).max_by(|&a, &b| f32::total_cmp(&lengths[a], &lengths[b]));
    let longest = ways()
        .filter(|&way| Some(bin(way)) == fullest)
        .max_by(|a, b| a.length().total_cmp(&b.length()));
    let rough = longest.unwrap_or(Vec2::X).normalize_or(Vec2::X);
    let turned = ways().flat_map(|way| [way, way.perp(), -way, -way.perp()]);
    let parallel = turned
        .filter(|way| way.dot(rough) > 0.0 && way.perp_dot(rough).abs() <= PARALLEL * way.length());
    let sum = parallel.fold(Vec2::ZERO.as_dvec2(), |sum, way| sum + way.as_dvec2());
    sum.normalize_or_zero().as_vec2().normalize_or(rough)
}
