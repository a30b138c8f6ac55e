//! `chase.classic`: close the gap on each axis by itself.

use tickscope_core::prelude::*;

const AXES: Pen = Pen::new("axis gaps", Meaning::Guide);

/// The classic axis chase. It shakes on its target, is faster on diagonals, and goes the long way
/// round a wrapped level.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Classic {
    /// Its speed along x and along y, in m/s. Left out, each is the body's top speed.
    #[schemars(inner(range(min = 0.0, max = 100_000.0)))]
    speed: Option<[f32; 2]>,
}

impl Behaviour for Classic {
    const NAME: &'static str = "chase.classic";
    const JOB: Option<Job> = Some(Job::Move);
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(destination) = cx.destination(intent) else {
            cx.trace.why("nothing to chase");
            return;
        };
        // Plain subtraction, not `cx.offset_to`: the classic knows nothing of wrapped edges.
        let at = cx.me.at();
        let gap = destination - at;
        let speed = self.speed.map_or(Vec2::splat(cx.me.body.max_speed()), Vec2::from);
        intent.motion = Motion::Velocity(speed * gap.map(sign));

        cx.trace.path(AXES, [at, at.with_x(destination.x), destination]);
        cx.trace.value("gap x", gap.x);
        cx.trace.value("gap y", gap.y);
        if cx.trace.check("level on both axes", gap == Vec2::ZERO) {
            cx.trace.why("level with the target");
        } else {
            cx.trace
                .why("closing each axis")
                .detail(format_args!("closing a gap of {:.1} in x and {:.1} in y", gap.x, gap.y));
        }
    }
}

/// Unlike `signum`, it is 0 at 0.
fn sign(gap: f32) -> f32 {
    if gap == 0.0 { 0.0 } else { gap.signum() }
}
