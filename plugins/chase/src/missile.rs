//! `chase.missile`: proportional navigation.
//!
//! Two bodies collide if the line of sight between them does not turn. So the missile turns `gain`
//! times as fast as that line does, until it stops. That law alone fails from rest, facing away and
//! with the target inside the turn, so each of those has a mode.

use crate::approach::top_speed;
use crate::flight::Flight;
use crate::quarry::Quarry;
use std::f32::consts::FRAC_PI_2;
use tickscope_core::prelude::*;

const CLEAR: Pen = Pen::new("turning circle", Meaning::Safe);
const TOO_TIGHT: Pen = Pen::new("turning circle", Meaning::Rejected);
/// Below this share of its speed, it is still being launched.
const UP_TO_SPEED: f32 = 0.9;

/// Flies at constant speed and steers by proportional navigation, within the body's `max_accel`.
/// After a hit or a miss it comes round again. If its target goes, it flies straight on.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Missile {
    /// How many times faster than the line of sight it turns. From 3 to 5 is usual.
    #[schemars(range(min = 1.0, max = 100.0))]
    gain: f32,
    /// In m/s. Left out, it is the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
    /// Further off the collision course than this, in degrees, it turns as hard as it can.
    #[schemars(range(min = 5.0, max = 90.0))]
    homing_deg: f32,
    /// How far outside its turning circle the target must be before it turns back, in radii.
    #[schemars(range(min = 0.05, max = 10.0))]
    room: f32,
    /// How long it flies straight on after a hit, in seconds.
    #[schemars(range(min = 0.0, max = 3600.0))]
    fly_on: f32,
}

impl Default for Missile {
    fn default() -> Self {
        Self { gain: 4.0, speed: None, homing_deg: 32.0, room: 0.5, fly_on: 1.0 }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// What it is doing.
    mode: Mode,
    /// The seconds of straight flight that are left after a hit.
    flying_on: f32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Mode {
    #[default]
    Idle,
    Launching,
    Homing,
    Turning,
    Opening,
    FlyingOn,
}

impl Behaviour for Missile {
    const NAME: &'static str = "chase.missile";
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(quarry) = Quarry::of(intent, cx) else {
            return self.fly_blind(state, intent, cx);
        };
        let flight = Flight::new(quarry, top_speed(self.speed, intent, cx.me), cx);
        state.mode = self.next_mode(state, &flight, cx);
        let angle = self.steer(state.mode, &flight, cx);
        let velocity = math::rotate(flight.heading, angle) * flight.speed;
        (intent.motion, intent.purpose) = (Motion::Velocity(velocity), Purpose::Travel);

        state.flying_on = (state.flying_on - cx.senses.dt).max(0.0);
        if state.mode != Mode::FlyingOn && hits(&quarry, intent.motion, cx) {
            state.flying_on = self.fly_on;
            cx.trace.event("hit", quarry.agent.map(|agent| agent.id));
        }
    }
}

impl Missile {
    /// One that is in flight keeps its course, unless an earlier layer has other plans.
    fn fly_blind(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let is_left_alone = intent.motion == Motion::Hold && intent.purpose == Purpose::Travel;
        let course = cx.me.velocity().try_normalize();
        let Some(course) = course.filter(|_| state.mode != Mode::Idle && is_left_alone) else {
            *state = State::default();
            cx.trace.why("nothing to chase");
            return;
        };
        *state = State { mode: Mode::FlyingOn, flying_on: 0.0 };
        intent.motion = Motion::Velocity(course * top_speed(self.speed, intent, cx.me));
        cx.trace.why("its target has gone; flying on");
    }

    fn next_mode(&self, state: &State, flight: &Flight<'_>, cx: &mut Cx<'_>) -> Mode {
        if state.flying_on > 0.0 {
            return Mode::FlyingOn;
        }
        let flying_speed = ("flying speed", UP_TO_SPEED * flight.speed);
        if cx.trace.at_most(("speed", cx.me.speed()), flying_speed) {
            return Mode::Launching;
        }
        let off_course = flight.off_course.abs();
        let degrees = ("degrees off course", off_course.to_degrees());
        if cx.trace.at_most(degrees, ("homing_deg", self.homing_deg)) {
            let mid_turn = state.mode == Mode::Turning && off_course > flight.turn.per_tick;
            return if mid_turn { Mode::Turning } else { Mode::Homing };
        }
        if self.has_room(state.mode, flight, cx) { Mode::Turning } else { Mode::Opening }
    }

    /// Whether a hard turn can reach the aim. A point inside the turning circle would be circled.
    fn has_room(&self, mode: Mode, flight: &Flight<'_>, cx: &mut Cx<'_>) -> bool {
        // Ask for spare room before a turn back, but do not give up a turn that can still hit.
        let turns_back = flight.off_course.abs() > FRAC_PI_2 && mode != Mode::Turning;
        let needed = flight.turn.radius * if turns_back { 1.0 + self.room } else { 1.0 };
        let centre = flight.turn.centre(flight.heading, flight.aim);
        let aim = flight.aim_after_turn(centre);
        cx.trace.check("a hard turn comes on course", aim.is_some());
        let clear = aim.is_some_and(|aim| {
            let clearance = ("aim from the turn's centre", aim.distance(centre));
            cx.trace.at_least(clearance, ("room needed", needed))
        });
        let pen = if clear { CLEAR } else { TOO_TIGHT };
        cx.trace.circle(pen, cx.me.at() + centre, flight.turn.radius);
        clear
    }

    /// The angle to turn through on this tick.
    fn steer(&self, mode: Mode, flight: &Flight<'_>, cx: &mut Cx<'_>) -> f32 {
        let (name, distance) = (flight.quarry.name(), flight.quarry.offset.length());
        let within_limit = |angle: f32| angle.clamp(-flight.turn.per_tick, flight.turn.per_tick);
        match mode {
            Mode::Idle | Mode::Launching => {
                cx.trace.why("getting up to speed").detail(format_args!("launching at {name}"));
                flight.off_course
            }
            Mode::Homing if flight.can_meet => {
                cx.trace.why("homing").detail(format_args!("homing on {name}, {distance:.1} away"));
                within_limit(self.navigate(flight, cx))
            }
            Mode::Homing => {
                cx.trace
                    .why("no meeting is possible; pursuing")
                    .detail(format_args!("cannot cut off {name}; pursuing"));
                within_limit(flight.off_course)
            }
            Mode::Turning => {
                let degrees = flight.off_course.abs().to_degrees();
                cx.trace
                    .why("turning hard")
                    .detail(format_args!("turning hard, {degrees:.0}° off course for {name}"));
                within_limit(flight.off_course)
            }
            Mode::Opening => {
                cx.trace.why("opening the distance").detail(format_args!(
                    "{name} is too near for a turn of radius {:.1}; opening the distance",
                    flight.turn.radius
                ));
                0.0
            }
            Mode::FlyingOn => {
                cx.trace.why("flying on after a hit");
                0.0
            }
        }
    }

    /// Proportional navigation.
    fn navigate(&self, flight: &Flight<'_>, cx: &mut Cx<'_>) -> f32 {
        let Some(sight) = flight.quarry.offset.try_normalize() else { return 0.0 };
        let relative = flight.quarry.velocity - flight.heading * flight.speed;
        let sight_rate = sight.perp_dot(relative) / flight.quarry.offset.length();
        let closing = -sight.dot(relative);
        cx.trace.value("sight line °/s", sight_rate.to_degrees());
        cx.trace.value("closing speed", closing);
        // Where the target does much of the closing there is less time, so it must turn faster.
        let own_closing = (sight.dot(flight.heading) * flight.speed).max(f32::EPSILON);
        let rate = self.gain * sight_rate * (closing / own_closing).max(1.0);
        // The line of sight whirls in the last few ticks. Never turn past the collision course.
        (rate * cx.senses.dt).clamp(-flight.off_course.abs(), flight.off_course.abs())
    }
}

/// Whether the closest approach comes within this tick, with the bodies touching.
fn hits(quarry: &Quarry<'_>, motion: Motion, cx: &Cx<'_>) -> bool {
    let (me, dt) = (cx.me, cx.senses.dt);
    let velocity = match me.body {
        Body::Disc(disc) => disc.next_velocity(me.velocity(), motion, dt),
        _ => me.velocity(),
    };
    let step = (quarry.velocity - velocity) * dt;
    let (before, after) = (quarry.offset, quarry.offset + step);
    let reach = me.radius() + quarry.agent.map_or(0.0, Agent::radius);
    // Rounding can put the closest approach just behind a tick's start, so it may be past already.
    after.dot(step) > 0.0 && math::nearest_on_segment(Vec2::ZERO, before, after).length() <= reach
}
