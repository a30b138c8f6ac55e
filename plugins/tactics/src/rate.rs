//! Doing something at most so often.

use tickscope_core::prelude::*;

/// When it was last done, in seconds since tick 0. It outlasts a restart, or being cut off for a
/// tick would get round the rate.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct LastTime(Option<f64>);

impl LastTime {
    /// The seconds until it may be done again, unless it may be now.
    pub(crate) fn wait(self, every: f32, senses: &Senses<'_>) -> Option<f32> {
        /// The share of a tick by which times may fall short through rounding.
        const ROUNDING: f32 = 1e-3;
        let left = every - (senses.time - self.0?) as f32;
        (left > ROUNDING * senses.dt).then_some(left)
    }

    pub(crate) fn now(senses: &Senses<'_>) -> Self {
        Self(Some(senses.time))
    }
}
