//! `steering.keep_away`: holding a distance from the target without being backed into a corner.

use crate::limits::off_walls;
use crate::moves::{is_led_round_a_wall, target, top_speed};
use crate::tactics::{Chase, MARGIN, Plan, Tactic, open_ground};
use tickscope_core::prelude::*;

const RANGE: Pen = Pen::new("keep-away range", Meaning::Threat);
/// Within this share of the distance, it is keeping station and not on its way there.
const STATION: f32 = 1.5;

/// Closes to a distance from the target and holds it. Near walls it slips round the side in good time.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct KeepAway {
    /// The distance to hold between centres, in metres.
    #[schemars(range(min = 0.01, max = 1000.0))]
    distance: f32,
    /// In m/s. By default, the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
}

impl Default for KeepAway {
    fn default() -> Self {
        Self { distance: 5.0, speed: None }
    }
}

impl Behaviour for KeepAway {
    const NAME: &'static str = "steering.keep_away";
    const JOB: Option<Job> = Some(Job::Other("keep away"));
    type State = Plan;

    fn prepare(&self, body: &Body, level: &Level) {
        crate::tactics::without_alleys(level, body);
    }

    fn decide(&self, plan: &mut Plan, intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(target) = target(intent, cx) else { return };
        let (me, name, distance) = (cx.me, &target.agent.name, target.distance);
        cx.trace.circle(RANGE, me.at() + target.offset, self.distance);
        let near = cx
            .trace
            .at_most(("distance", distance), ("keeping station within", STATION * self.distance));
        if !near && is_led_round_a_wall(&target, intent, cx) {
            return cx
                .trace
                .why("the target is behind a wall")
                .detail(format_args!("{name} is behind a wall; following the route"));
        }

        // A target in a dead end must still be closed on.
        let open = open_ground(cx).filter(|_| near);
        let chase = Chase {
            level: open.as_deref().unwrap_or(cx.senses.level()),
            me,
            at: me.at(),
            threat_at: me.at() + target.offset,
            threat_velocity: target.agent.velocity(),
            distance: self.distance,
            speed: top_speed(self.speed, intent, me),
        };
        plan.review(&chase, cx);
        intent.motion = Motion::Velocity(off_walls(
            chase.velocity(plan.tactic, cx.senses.dt),
            MARGIN * me.radius(),
            cx,
        ));
        if near {
            intent.purpose = Purpose::Wait;
        }
        let why = match plan.tactic {
            _ if !near => "closing in",
            Tactic { sideways: 0.0, .. } => "holding its distance",
            _ => "slipping away from a wall",
        };
        cx.trace.why(why).detail(format_args!(
            "{why}: {distance:.1} m from {name}, wanting {:.1}",
            self.distance
        ));
    }
}
