//! `steering.flee` and `steering.evade`: getting away.

use crate::moves::{away_from, closing_speed, target, top_speed};
use crate::tactics::{Chase, Plan, open_ground};
use tickscope_core::{Neighbour, prelude::*};

const DANGER: Pen = Pen::new("danger", Meaning::Threat);
/// Near walls it tries to gain so many of its radii on the target, and to keep at least so many.
const LEAD: (f32, f32) = (2.0, 12.0);

/// Runs away from the target while it is near: straight, unless that leads into a corner.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Flee {
    /// Beyond this distance it leaves the intent alone, in metres.
    #[schemars(range(min = 0.0, max = 10_000.0))]
    radius: f32,
    /// In m/s. By default, the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
}

impl Default for Flee {
    fn default() -> Self {
        Self { radius: 10.0, speed: None }
    }
}

impl Behaviour for Flee {
    const NAME: &'static str = "steering.flee";
    const JOB: Option<Job> = Some(Job::Other("flee"));
    type State = Option<Plan>;

    fn prepare(&self, body: &Body, level: &Level) {
        crate::tactics::without_alleys(level, body);
    }

    fn decide(&self, plan: &mut Option<Plan>, intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(threat) = near_threat(self.radius, intent, cx) else { return };
        let straight = away_from(threat.offset, cx.me) * top_speed(self.speed, intent, cx.me);
        let velocity = keep_in_the_open(straight, &threat, self.radius, plan, cx);
        run(velocity, self.radius - threat.distance, intent, cx);
        cx.trace
            .why("fleeing")
            .detail(format_args!("fleeing {}, {:.1} m off", threat.agent.name, threat.distance));
    }
}

/// Runs from where the target is going, and so steps out of its path.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Evade {
    /// Beyond this distance it leaves the intent alone, in metres.
    #[schemars(range(min = 0.0, max = 10_000.0))]
    radius: f32,
    /// The farthest ahead that it predicts the target, in seconds.
    #[schemars(range(min = 0.0, max = 30.0))]
    foresight: f32,
    /// In m/s. By default, the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
}

impl Default for Evade {
    fn default() -> Self {
        Self { radius: 10.0, foresight: 2.0, speed: None }
    }
}

impl Behaviour for Evade {
    const NAME: &'static str = "steering.evade";
    const JOB: Option<Job> = Some(Job::Other("flee"));
    type State = Option<Plan>;

    fn prepare(&self, body: &Body, level: &Level) {
        crate::tactics::without_alleys(level, body);
    }

    fn decide(&self, plan: &mut Option<Plan>, intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(threat) = near_threat(self.radius, intent, cx) else { return };
        let (velocity, speed) = (threat.agent.velocity(), top_speed(self.speed, intent, cx.me));
        // Predicting past its nearest approach would send this agent back into its path.
        let nearest_in = -threat.offset.dot(velocity) / velocity.length_squared().max(f32::EPSILON);
        let ahead = nearest_in.clamp(0.0, self.foresight);
        let predicted = threat.offset + velocity * ahead;
        // Dead in its path, either side will do.
        let aside = -velocity.perp().normalize_or_zero() * threat.agent.radius();
        let aside = if predicted.dot(aside) > 0.0 { -aside } else { aside };
        let way = away_from(threat.offset, cx.me) + away_from(predicted - aside, cx.me);
        let straight = way.normalize_or(cx.me.forward()) * speed;
        let velocity = keep_in_the_open(straight, &threat, self.radius, plan, cx);
        run(velocity, self.radius - threat.distance, intent, cx);

        cx.trace.cross(DANGER, cx.me.at() + predicted);
        cx.trace
            .why("evading")
            .detail(format_args!("evading where {} will be in {ahead:.1} s", threat.agent.name));
    }
}

fn near_threat<'a>(radius: f32, intent: &Intent, cx: &mut Cx<'a>) -> Option<Neighbour<'a>> {
    let threat = target(intent, cx)?;
    cx.trace.circle(DANGER, cx.me.at(), radius);
    if cx.trace.below(("distance", threat.distance), ("radius", radius)) {
        return Some(threat);
    }
    cx.trace
        .why("safe")
        .detail(format_args!("safe: {} is {:.1} m off", threat.agent.name, threat.distance));
    None
}

/// `straight`, unless a wall or a dead end lies that way within `radius`.
fn keep_in_the_open(
    straight: Vec2,
    threat: &Neighbour<'_>,
    radius: f32,
    plan: &mut Option<Plan>,
    cx: &mut Cx<'_>,
) -> Vec2 {
    let (me, open) = (cx.me, open_ground(cx));
    let level = open.as_deref().unwrap_or(cx.senses.level());
    let ahead = straight.normalize_or_zero() * radius;
    if cx.trace.check(
        "the way ahead is open",
        tickscope_nav::sweep_circle(level, me.at(), ahead, me.radius()).is_none(),
    ) {
        *plan = None;
        return straight;
    }
    let (threat_at, threat_velocity) = (me.at() + threat.offset, threat.agent.velocity());
    // Near walls it settles for a lead that it can keep, or it would spend the room that it has.
    let distance = (threat.distance + LEAD.0 * me.radius()).max(LEAD.1 * me.radius()).min(radius);
    let chase = Chase {
        level,
        me,
        at: me.at(),
        threat_at,
        threat_velocity,
        distance,
        speed: straight.length(),
    };
    let plan = plan.get_or_insert_default();
    plan.review(&chase, cx);
    chase.velocity(plan.tactic, cx.senses.dt)
}

/// Fades from the earlier motion to `velocity` just inside the radius, so that it does not shake on the edge.
fn run(velocity: Vec2, inside_by: f32, intent: &mut Intent, cx: &Cx<'_>) {
    let share =
        closing_speed(inside_by, cx.me, cx.senses.dt) / cx.me.body.max_speed().max(f32::EPSILON);
    intent.motion = Motion::Velocity(
        intent.motion.velocity().unwrap_or_default().lerp(velocity, (share * share).min(1.0)),
    );
    // The target is not where it is going.
    (intent.purpose, intent.progress) = (Purpose::Wait, None);
}
