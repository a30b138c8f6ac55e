//! Counting seconds in whole ticks.

use tickscope_core::ChoiceCx;

/// The share of a tick by which a sum of ticks may fall short through rounding.
const ROUNDING: f64 = 1e-3;

/// Whether `seconds` have passed, for a sum of ticks.
pub(crate) fn has_passed(elapsed: f64, seconds: f32, cx: &ChoiceCx<'_>) -> bool {
    let slack = ROUNDING * f64::from(cx.senses.dt) + f64::from(seconds * f32::EPSILON);
    elapsed + slack >= f64::from(seconds)
}
