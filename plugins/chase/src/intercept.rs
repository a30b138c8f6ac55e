//! `chase.intercept`: head for where the target will be.

use crate::approach::{Approach, top_speed};
use crate::quarry::Quarry;
use tickscope_core::prelude::*;

/// Heads for the earliest point at which it can meet the target, and comes to rest on it. If there
/// is no such point, it pursues.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Intercept {
    /// In m/s. Left out, it is the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
    /// How far short of the target's centre to stop, in metres. Where bodies collide, make it more
    /// than the two radii, or it will push.
    #[schemars(range(min = 0.0, max = 10_000.0))]
    stop_at: f32,
}

impl Behaviour for Intercept {
    const NAME: &'static str = "chase.intercept";
    const JOB: Option<Job> = Some(Job::Move);
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(quarry) = Quarry::of(intent, cx) else {
            cx.trace.why("nothing to chase");
            return;
        };
        let approach =
            Approach { speed: top_speed(self.speed, intent, cx.me), stop_at: self.stop_at };
        let meeting = quarry.meeting(approach.speed, cx.senses.level());
        cx.trace.check("a meeting is possible", meeting.is_some());
        if approach.brake(&meeting.map_or(quarry, |it| it.quarry), intent, cx) {
            return;
        }
        let name = quarry.name();
        let Some(meeting) = meeting else {
            approach.pursue(&quarry, intent, cx);
            let speed = quarry.velocity.length();
            cx.trace
                .why("no meeting is possible; pursuing")
                .detail(format_args!("cannot cut off {name} at {speed:.1} m/s; pursuing"));
            return;
        };
        approach.run(meeting.offset(), intent);
        meeting.trace(cx);
        cx.trace
            .why("heading for the meeting point")
            .detail(format_args!("meeting {name} in {:.1} s", meeting.seconds));
    }
}
