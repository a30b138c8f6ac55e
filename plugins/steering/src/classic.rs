//! `steering.classic_keep_away` and `steering.classic_orbit`: two ways to bend the direction that
//! an earlier layer chose.

use tickscope_core::{Neighbour, prelude::*};

const RANGE: Pen = Pen::new("keep-away range", Meaning::Threat);
const RING: Pen = Pen::new("orbit", Meaning::Guide);

/// The classic keep-away. In the open it does nothing, as its push is parallel to the chase.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ClassicKeepAway {
    /// The distance from the target at which the push begins, in metres.
    #[schemars(range(min = 0.01, max = 1000.0))]
    range: f32,
}

impl Default for ClassicKeepAway {
    fn default() -> Self {
        Self { range: 5.0 }
    }
}

impl Behaviour for ClassicKeepAway {
    const NAME: &'static str = "steering.classic_keep_away";
    const JOB: Option<Job> = Some(Job::Other("keep away"));
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some((direction, target)) = direction_and_target(intent, cx) else { return };
        let (name, distance, range) = (&target.agent.name, target.distance, self.range);
        let push = (range - distance).clamp(0.0, range) / range;
        full_speed(direction - target.offset.normalize_or_zero() * push, intent, cx.me);

        cx.trace.circle(RANGE, target.agent.at(), range);
        cx.trace.value("push", push);
        if cx.trace.below(("distance", distance), ("range", range)) {
            cx.trace.why("pushed away from the target").detail(format_args!(
                "pushed from {name} by {push:.2} (distance {distance:.1}, range {range:.1})"
            ));
        } else {
            cx.trace.why("the target is out of range").detail(format_args!(
                "{name} is out of range (distance {distance:.1}, range {range:.1})"
            ));
        }
    }
}

/// The classic orbit. It only ever cuts in or out at 45°, so it zigzags along its ring.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ClassicOrbit {
    /// The mean radius of the ring round the target, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    radius: f32,
    /// How far the ring breathes in and out, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    probe: f32,
}

impl Default for ClassicOrbit {
    fn default() -> Self {
        Self { radius: 3.0, probe: 0.5 }
    }
}

impl Behaviour for ClassicOrbit {
    const NAME: &'static str = "steering.classic_orbit";
    const JOB: Option<Job> = Some(Job::Other("orbit"));
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some((direction, target)) = direction_and_target(intent, cx) else { return };
        let (name, distance) = (&target.agent.name, target.distance);
        let ring = self.radius + self.probe * math::sin(cx.senses.time as f32);
        let outside = cx.trace.above(("distance", distance), ("ring", ring));
        let inwards = if outside { direction } else { -direction };
        full_speed(inwards - direction.perp(), intent, cx.me);
        intent.purpose = Purpose::Circle;

        cx.trace.circle(RING, target.agent.at(), ring.max(0.0));
        cx.trace.value("ring", ring);
        let way = if outside { "in" } else { "out" };
        cx.trace.why("circling the target").detail(format_args!(
            "circling {name}, cutting {way} (distance {distance:.2}, ring {ring:.2})"
        ));
    }
}

/// The unit direction from the layer before, and the target. If either is missing it says so.
fn direction_and_target<'a>(intent: &Intent, cx: &mut Cx<'a>) -> Option<(Vec2, Neighbour<'a>)> {
    let Some(target) = cx.target(intent) else {
        cx.trace.why("no target");
        return None;
    };
    cx.trace.value("distance", target.distance);
    let Some(direction) = intent.motion.velocity().and_then(Vec2::try_normalize) else {
        cx.trace.why("no direction to bend");
        return None;
    };
    Some((direction, target))
}

fn full_speed(towards: Vec2, intent: &mut Intent, me: &Agent) {
    intent.motion = Motion::Velocity(towards.normalize_or_zero() * me.body.max_speed());
}
