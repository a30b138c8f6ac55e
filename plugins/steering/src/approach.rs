//! `steering.seek` and `steering.arrive`: going straight there.

use crate::moves::{THERE, arrival, top_speed, way_to_go};
use tickscope_core::prelude::*;

/// Heads straight for the goal, or else the target, without slowing down for it.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Seek {
    /// In m/s. By default, the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
}

impl Behaviour for Seek {
    const NAME: &'static str = "steering.seek";
    const JOB: Option<Job> = Some(Job::Move);
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(offset) = way_to_go(intent, cx) else { return };
        // It never steps past the point, or it would shake there for ever.
        let velocity =
            (offset / cx.senses.dt).clamp_length_max(top_speed(self.speed, intent, cx.me));
        intent.motion = Motion::Velocity(velocity);
        cx.trace
            .why("heading straight there")
            .detail(format_args!("heading straight there, {:.1} m off", offset.length()));
    }
}

/// Goes straight to the goal, or else the target, and stops there.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Arrive {
    /// In m/s. By default, the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
    /// How far short it stops, in metres. By default it stops on a goal, and against a target.
    #[schemars(range(min = 0.0, max = 1000.0))]
    stop_at: Option<f32>,
}

impl Behaviour for Arrive {
    const NAME: &'static str = "steering.arrive";
    const JOB: Option<Job> = Some(Job::Move);
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(offset) = way_to_go(intent, cx) else { return };
        let touching = || {
            cx.target(intent)
                .filter(|_| intent.goal.is_none())
                .map(|it| it.agent.contact_distance(cx.me))
        };
        let (distance, stop_at) = (offset.length(), self.stop_at.or_else(touching).unwrap_or(0.0));
        if cx.trace.at_most(("distance", distance), ("stop at", stop_at + THERE)) {
            (intent.motion, intent.purpose) = (Motion::Hold, Purpose::Wait);
            intent.progress = Some(MoveStatus::Arrived);
            cx.trace.why("arrived");
            return;
        }
        intent.progress = Some(MoveStatus::OnItsWay { to_go: distance - stop_at });
        let left = offset * (1.0 - stop_at / distance);
        intent.motion =
            Motion::Velocity(arrival(left, Vec2::ZERO, top_speed(self.speed, intent, cx.me), cx));
        cx.trace
            .why("on the way")
            .detail(format_args!("on the way, {:.1} m to go", distance - stop_at));
    }
}
