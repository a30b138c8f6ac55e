//! Ticks to points and back.

use egui::{Rangef, Rect};
use std::ops::Range;

/// The width of the names beside the timeline and of the plot's axis, in points.
pub(crate) const GUTTER: f32 = 124.0;

pub(super) struct Axis {
    pub(super) track: Rect,
    pub(super) span: Range<f64>,
}

impl Axis {
    /// Where a tick begins.
    pub(super) fn x(&self, tick: u64) -> f32 {
        let share = (tick as f64 - self.span.start) / (self.span.end - self.span.start);
        // Far outside the track, an f32 would lose its precision.
        self.track.left() + share.clamp(-1.0, 2.0) as f32 * self.track.width()
    }

    /// The part of the track that these ticks cover, widened to at least `least` points.
    pub(super) fn stretch(&self, ticks: Range<u64>, least: f32) -> Option<Rangef> {
        let (from, to) = (self.x(ticks.start), self.x(ticks.end));
        let visible = Rangef::new(from, to.max(from + least)).intersection(self.track.x_range());
        (visible.span() > 0.0).then_some(visible)
    }

    /// The tick under a point, or the nearest in view.
    pub(super) fn tick_at(&self, x: f32) -> u64 {
        let share = f64::from((x - self.track.left()) / self.track.width()).clamp(0.0, 1.0);
        (self.span.start + share * (self.span.end - self.span.start)).min(self.span.end - 1.0)
            as u64
    }

    /// Round ticks that are at least `apart` points apart.
    pub(super) fn round_ticks(&self, apart: f32) -> impl Iterator<Item = u64> + use<> {
        let least =
            (self.span.end - self.span.start) * f64::from(apart / self.track.width().max(1.0));
        let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|step| step * 10_u64.pow(power)));
        let step = steps.find(|&step| step as f64 >= least).unwrap_or(u64::MAX);
        let first = (self.span.start.ceil() as u64).next_multiple_of(step);
        (first..self.span.end as u64).step_by(step as usize)
    }
}
