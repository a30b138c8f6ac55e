//! A target that weaves at constant speed.

use std::f32::consts::TAU;
use tickscope_core::prelude::*;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Weave {
    /// Sideways, in m/s². At 0 it flies straight.
    pub(crate) accel: f32,
    pub(crate) period: f32,
    /// As a share of the period.
    pub(crate) phase: f32,
    /// Whether it always pulls the full `accel`, in place of a sine wave.
    pub(crate) square: bool,
}

impl Behaviour for Weave {
    const NAME: &'static str = "test.weave";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let mut velocity = cx.me.velocity();
        if self.accel > 0.0 {
            let time = cx.senses.tick as f32 * cx.senses.dt;
            let wave = math::sin(TAU * (time / self.period + self.phase));
            let accel = self.accel * if self.square { wave.signum() } else { wave };
            velocity = math::rotate(velocity, accel * cx.senses.dt / cx.me.speed());
        }
        intent.motion = Motion::Velocity(velocity);
    }
}

impl Plugin for Weave {
    fn name(&self) -> &'static str {
        "test"
    }

    fn register(&self, registry: &mut Registry) {
        registry.behaviour::<Self>();
    }
}
