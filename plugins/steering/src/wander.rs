//! `steering.wander`: an aimless walk in smooth curves.

use crate::moves::top_speed;
use tickscope_core::prelude::*;

/// Walks in smooth random curves. Put `steering.avoid_walls` after it where there are walls.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Wander {
    /// How fast it typically turns, in degrees a second.
    #[schemars(range(min = 0.0, max = 720.0))]
    turn_deg: f32,
    /// How long one curve typically lasts, in seconds.
    #[schemars(range(min = 0.05, max = 60.0))]
    whim: f32,
    /// In m/s. By default, the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
}

impl Default for Wander {
    fn default() -> Self {
        Self { turn_deg: 50.0, whim: 1.0, speed: None }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Curve {
    /// In degrees a second; left is positive.
    turn_deg: f32,
    /// The way that it last asked to go, in radians.
    heading: Option<f32>,
}

/// How quickly it takes on the way that later layers, or walls, have turned it, in seconds.
const GIVE: f32 = 0.15;

impl Behaviour for Wander {
    const NAME: &'static str = "steering.wander";
    type State = Curve;

    fn decide(&self, curve: &mut Curve, intent: &mut Intent, cx: &mut Cx<'_>) {
        let dt = cx.senses.dt;
        // A random walk that is pulled back to straight. Its spread does not depend on the tick rate.
        let kept = math::exp(-dt / self.whim);
        curve.turn_deg =
            curve.turn_deg * kept + self.turn_deg * (1.0 - kept * kept).sqrt() * cx.rng.normal();
        let asked = curve.heading.unwrap_or(cx.me.course());
        let turned_by_others = math::wrap_angle(cx.me.course() - asked) * (dt / GIVE).min(1.0);
        let heading = math::wrap_angle(asked + turned_by_others + curve.turn_deg.to_radians() * dt);
        curve.heading = Some(heading);
        intent.motion =
            Motion::Velocity(math::direction(heading) * top_speed(self.speed, intent, cx.me));

        cx.trace.value("turn_deg", curve.turn_deg);
        cx.trace
            .why("wandering")
            .detail(format_args!("wandering, turning {:.0} degrees a second", curve.turn_deg));
    }
}
