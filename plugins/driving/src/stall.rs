//! Noticing that a car is getting nowhere.

use tickscope_core::Car;
use tickscope_core::prelude::*;

/// A car has moved once it is this many metres from where it was.
const PROGRESS: f32 = 1.0;

/// How long a car has stayed in one place.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Stall {
    /// The place.
    #[schemars(with = "[f32; 2]")]
    at: Vec2,
    /// The seconds that it has been there.
    seconds: f32,
}

impl Stall {
    /// Counts this tick. True once it has stayed `patience` seconds longer than pulling away takes.
    pub(crate) fn is_stuck(&mut self, patience: f32, car: &Car, cx: &mut Cx<'_>) -> bool {
        self.seconds += cx.senses.dt;
        if cx.offset_to(self.at).length() > PROGRESS {
            self.reset(cx.me);
        }
        let pulling_away = (2.0 * PROGRESS / car.engine_accel.max(f32::EPSILON)).sqrt();
        cx.trace
            .above(("seconds in one place", self.seconds), ("patience", patience + pulling_away))
    }

    pub(crate) fn reset(&mut self, me: &Agent) {
        *self = Self { at: me.at(), seconds: 0.0 };
    }
}
