//! `chase.pursue`: head for where the target is.

use crate::approach::{Approach, top_speed};
use crate::quarry::Quarry;
use tickscope_core::prelude::*;

/// Heads straight for the goal or target at full speed, and comes to rest on it.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Pursue {
    /// In m/s. Left out, it is the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
    /// How far short of the target's centre to stop, in metres. Where bodies collide, make it more
    /// than the two radii, or it will push.
    #[schemars(range(min = 0.0, max = 10_000.0))]
    stop_at: f32,
}

impl Behaviour for Pursue {
    const NAME: &'static str = "chase.pursue";
    const JOB: Option<Job> = Some(Job::Move);
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(quarry) = Quarry::of(intent, cx) else {
            cx.trace.why("nothing to chase");
            return;
        };
        let approach =
            Approach { speed: top_speed(self.speed, intent, cx.me), stop_at: self.stop_at };
        if approach.brake(&quarry, intent, cx) {
            return;
        }
        approach.pursue(&quarry, intent, cx);
        let (name, distance) = (quarry.name(), quarry.offset.length());
        cx.trace.why("pursuing").detail(format_args!("heading for {name}, {distance:.1} away"));
    }
}
