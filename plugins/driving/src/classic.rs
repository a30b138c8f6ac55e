//! The derby car of the tutorials: two angles decide the pedals, two rings decide the mode.

use tickscope_core::prelude::*;
use tickscope_core::{Neighbour, Shape};

const PLANES: Pen = Pen::new("angle planes", Meaning::Guide);
const INNER_RING: Pen = Pen::new("retreat rings", Meaning::Threat);
const OUTER_RING: Pen = Pen::new("retreat rings", Meaning::Safe);
const TARGET: Pen = Pen::new("target lines", Meaning::Target);

/// The angle at which a target changes from ahead to astern, or from left to right.
const ABEAM_DEG: f32 = 90.0;

/// Drives at the nearest car, backs off when it is close, and drives at it again.
///
/// It never moves from rest with the target abeam, rams tail first, backs off before the hit
/// lands, and does not notice being stuck. `driving.derby` has none of those faults.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Classic {
    /// Seconds between looks for the nearest car.
    #[schemars(range(min = 0.0, max = 60.0))]
    retarget_time: f32,
    /// It retreats from a target nearer than this, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    retreat_distance: f32,
    /// It attacks again when the target is this much further off, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    retreat_margin: f32,
    /// The most that it steers, in degrees.
    #[schemars(range(min = 0.0, max = 60.0))]
    steer_limit_deg: f32,
    /// The most throttle that it uses.
    #[schemars(range(min = 0.0, max = 1.0))]
    throttle_limit: f32,
    /// Above this speed, in m/s, throttle against the way it rolls works the brake.
    #[schemars(range(min = 0.01, max = 10.0))]
    rolling_speed: f32,
}

impl Default for Classic {
    fn default() -> Self {
        Self {
            retarget_time: 2.0,
            retreat_distance: 5.0,
            retreat_margin: 4.0,
            steer_limit_deg: 30.0,
            throttle_limit: 1.0,
            rolling_speed: 0.1,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// Whether it drives at the target or away.
    mode: Mode,
    /// The car that was nearest when it last looked.
    target: Option<AgentId>,
    /// Seconds until it looks again.
    retarget_in: f32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Mode {
    #[default]
    Attack,
    Retreat,
}

impl Behaviour for Classic {
    const NAME: &'static str = "driving.classic";
    const JOB: Option<Job> = Some(Job::Other("ram"));
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        if cx.target(intent).is_none() {
            intent.target = self.pick_target(state, cx);
        }
        let Some(target) = cx.target(intent) else {
            (intent.target, intent.purpose) = (None, Purpose::Wait);
            intent.motion = Motion::Drive(Pedals::default());
            cx.trace.why("no target, so no throttle");
            return;
        };
        intent.motion = Motion::Drive(self.pedals(state.mode, &target, cx));
        self.draw(&target, cx);

        // The mode changes only after this tick's controls are set.
        let distance = ("distance", target.distance);
        let retreating = match state.mode {
            Mode::Attack => cx.trace.below(distance, ("retreat distance", self.retreat_distance)),
            Mode::Retreat => !cx.trace.above(distance, ("attack distance", self.attack_distance())),
        };
        state.mode = if retreating { Mode::Retreat } else { Mode::Attack };
    }
}

impl Classic {
    fn attack_distance(&self) -> f32 {
        self.retreat_distance + self.retreat_margin
    }

    fn pick_target(&self, state: &mut State, cx: &Cx<'_>) -> Option<AgentId> {
        // Half a tick of slack keeps rounding from making it a tick late.
        if state.retarget_in < cx.senses.dt / 2.0 {
            let nearest = cx.senses.nearest(cx.me, |other| other.body.car().is_some());
            (state.target, state.retarget_in) =
                (nearest.map(|car| car.agent.id), self.retarget_time);
        }
        state.retarget_in -= cx.senses.dt;
        state.target
    }

    fn pedals(&self, mode: Mode, target: &Neighbour<'_>, cx: &mut Cx<'_>) -> Pedals {
        let nose = cx.me.forward();
        let angle_from = |axis| math::angle_between(axis, target.offset).abs().to_degrees();
        let (front, left) = (angle_from(nose), angle_from(nose.perp()));
        cx.trace.value("angle from nose", front);
        cx.trace.value("angle from left", left);
        cx.trace.value("distance", target.distance);

        let ahead = cx.trace.below(("angle from nose", front), ("abeam", ABEAM_DEG));
        let (throttle, steer, why) = match mode {
            Mode::Attack if ahead => (ABEAM_DEG - front, ABEAM_DEG - left, "attacking nose first"),
            Mode::Attack => (ABEAM_DEG - front, left - ABEAM_DEG, "attacking tail first"),
            Mode::Retreat => (front - ABEAM_DEG, left - ABEAM_DEG, "retreating"),
        };
        let throttle = throttle.clamp(-self.throttle_limit, self.throttle_limit);
        let steer_deg = steer.clamp(-self.steer_limit_deg, self.steer_limit_deg);

        let against = -cx.me.velocity().dot(nose) * throttle.signum();
        let brakes = cx.trace.above(("speed against throttle", against), ("", self.rolling_speed));
        let (name, distance) = (&target.agent.name, target.distance);
        let braking = if brakes { ", braking first" } else { "" };
        cx.trace.why(why).detail(format_args!(
            "{why}: {name} is {distance:.1} m off, {front:.0}° from the nose{braking}"
        ));
        Pedals { throttle, steer_deg, brake: if brakes { throttle.abs() } else { 0.0 } }
    }

    fn draw(&self, target: &Neighbour<'_>, cx: &mut Cx<'_>) {
        let (at, size) = (cx.me.at(), cx.me.radius());
        // The throttle changes sign at one plane, and the steering at the other.
        for axis in [cx.me.forward(), cx.me.forward().perp()] {
            let reach = axis * 2.0 * size;
            cx.trace.draw(PLANES, || Shape::Plane(at - reach, at + reach, size));
        }
        cx.trace.circle(INNER_RING, at, self.retreat_distance);
        cx.trace.circle(OUTER_RING, at, self.attack_distance());
        cx.trace.line(TARGET, at, at + target.offset);
    }
}
