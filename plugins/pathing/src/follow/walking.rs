//! From a way to a velocity: slow for bends and stop at the end.

use super::bodies::Bodies;
use super::braking::{clearance, rounding, safe_velocity};
use super::state::{Mode, Route};
use super::{Errand, Follow};
use crate::pens::{ROUTE, UNREACHED};
use tickscope_core::prelude::*;
use tickscope_nav::{Obstacle, no_wall_between, stopping_speed, sweep_circle};

/// This near to the end, in metres, it has arrived.
const THERE: f32 = 0.002;
/// How wide it may swing in a bend, as a share of its radius.
const SWING: f32 = 0.25;
/// The share of its acceleration that it plans to brake with. The rest is for steering meanwhile.
const BRAKING: f32 = 0.8;
/// How far along its way [`Intent::via`] is, in its own widths.
const VIA: f32 = 8.0;
/// A wait for a route of up to so many seconds is not worth a change of course.
const SHORT_WAIT: f32 = 0.25;

/// What lies ahead on this tick.
pub(super) struct Way<'a> {
    aim: Vec2,
    /// The points after the aim.
    bends: &'a [Vec2],
    /// How far before its last point it stops; negative if the route goes on.
    short: f32,
    /// The radius that it brakes to keep clear of walls.
    guard: f32,
    blocked: Option<Obstacle>,
    reason: &'static str,
    /// The body that the reason is about.
    body: Option<&'a Agent>,
}

impl<'a> Way<'a> {
    pub(super) fn straight(errand: &Errand<'_>) -> Self {
        let (aim, short, guard) = (errand.goal, errand.reach, errand.berth.guard);
        Self {
            aim,
            bends: &[],
            short,
            guard,
            blocked: None,
            reason: "going straight there",
            body: None,
        }
    }

    pub(super) fn along(route: &'a Route, errand: &Errand<'_>, cx: &mut Cx<'_>) -> Self {
        let (at, level) = (cx.me.at(), cx.senses.level());
        let ahead = route.points.get(route.next..).unwrap_or_default();
        cx.trace.path(ROUTE, [at, route.aim].into_iter().chain(ahead.iter().copied()));

        let gap = route.end.distance(route.goal);
        let near_enough = gap < errand.reach && no_wall_between(level, route.end, route.goal);
        let mut way = Self {
            aim: route.aim,
            bends: ahead.strip_prefix(&[route.aim]).unwrap_or(ahead),
            short: -route.beyond,
            guard: route.berth(errand).guard,
            body: None,
            blocked: route.blocked.filter(|_| !near_enough),
            reason: if route.shared {
                "following a shared flow field"
            } else {
                "following a route"
            },
        };
        if way.bends.is_empty() && route.beyond == 0.0 {
            way.finish(route, errand, cx);
        }
        if way.blocked.is_some() {
            cx.trace.line(UNREACHED, route.end, route.goal);
            cx.trace.cross(UNREACHED, route.goal);
        }
        way
    }

    /// Says so if bodies shaped the route, or bar it.
    pub(super) fn past<'b: 'a>(
        mut self,
        route: &Route,
        bodies: Option<&Bodies>,
        cx: &mut Cx<'b>,
    ) -> Self {
        if let Some(bodies) = bodies.filter(|it| route.detour.is_some() || it.retry_in.is_some()) {
            self.body = bodies.show(cx);
            self.reason = match route.detour {
                Some(_) => "going round a body",
                None => "no way round a body",
            };
        }
        self
    }

    /// The place `distance` along it.
    fn ahead(&self, mut at: Vec2, mut distance: f32) -> Vec2 {
        for leg in self.legs(at) {
            at += leg.clamp_length_max(distance);
            distance -= leg.length();
            if distance <= 0.0 {
                break;
            }
        }
        at
    }

    /// On the last leg it gives up its margin, if that is what it takes to reach the end.
    fn finish(&mut self, route: &Route, errand: &Errand<'_>, cx: &Cx<'_>) {
        let (at, level) = (cx.me.at(), cx.senses.level());
        let room = clearance(level, route.end, self.guard);
        if route.end != self.aim && sweep_circle(level, at, route.end - at, room).is_none() {
            (self.aim, self.guard) = (route.end, room);
        }
        if self.blocked == Some(Obstacle::DoesNotFit) {
            self.aim = at;
        } else if self.blocked.is_none() && no_wall_between(level, at, errand.goal) {
            let past_reach = (at.distance(errand.goal) - errand.reach).max(0.0);
            self.short = (at.distance(self.aim) - past_reach).max(0.0);
        }
    }

    /// The lines from `at` through the aim and each bend.
    fn legs(&self, at: Vec2) -> impl Iterator<Item = Vec2> {
        let points = || std::iter::once(self.aim).chain(self.bends.iter().copied());
        points().zip(std::iter::once(at).chain(points())).map(|(to, from)| to - from)
    }

    /// The highest speed up to `most` from which it can take every bend without swinging wide.
    fn cornering_speed(&self, most: f32, me: &Agent, dt: f32) -> f32 {
        let mut speed = most.min(me.at().distance(self.aim) / dt);
        let Some(accel) = braking(me) else { return speed };
        let mut distance = 0.0;
        for (before, after) in self.legs(me.at()).zip(self.legs(me.at()).skip(1)) {
            distance += before.length();
            if (2.0 * accel * distance).sqrt() >= speed {
                break;
            }
            let (before, after) = (before.normalize_or_zero(), after.normalize_or_zero());
            // The share of its velocity that the new direction has no use for.
            let wasted = if before.dot(after) > 0.0 { before.perp_dot(after).abs() } else { 1.0 };
            let run_out = distance + SWING * me.radius() / (wasted * wasted).max(f32::EPSILON);
            speed = speed.min((2.0 * accel * run_out).sqrt());
        }
        speed
    }
}

impl Follow {
    /// Sets the motion, says why, and returns the new mode.
    pub(super) fn walk(
        &self,
        way: &Way<'_>,
        errand: &Errand<'_>,
        mode: Mode,
        intent: &mut Intent,
        cx: &mut Cx<'_>,
    ) -> Mode {
        let (me, dt) = (cx.me, cx.senses.dt);
        let direction = (way.aim - me.at()).normalize_or_zero();
        let left = way.legs(me.at()).map(Vec2::length).sum::<f32>() - way.short;
        let there = THERE + 4.0 * rounding(me.at());
        // Close behind a target it matches its speed, rather than stop and start.
        let quarry = errand.quarry.filter(|_| way.bends.is_empty() && way.blocked.is_none());
        let its_speed = quarry.map_or(0.0, |quarry| quarry.velocity().dot(direction).max(0.0));
        cx.trace.value("distance left", left.max(0.0));
        // A nudge at the end of the way is not a new journey.
        let is_nudged = matches!(mode, Mode::Arrived | Mode::Blocked) && left < me.radius();
        intent.progress = Some(match way.blocked {
            // A goal beside a wall is reached when the body covers it.
            Some(obstacle) if obstacle != Obstacle::BesideWall => MoveStatus::NoRoute,
            _ if is_nudged || left <= there + its_speed * dt => MoveStatus::Arrived,
            _ => MoveStatus::OnItsWay { to_go: left },
        });

        intent.via = Some(way.ahead(me.at(), left.clamp(0.0, VIA * 2.0 * me.radius())));

        if cx.trace.at_most(("distance left", left), ("near enough", there))
            && left + its_speed * dt <= there
        {
            (intent.motion, intent.purpose) = (Motion::Hold, Purpose::Wait);
            let rest = explain_rest(way, errand, cx);
            let in_pursuit = errand.quarry.is_some_and(|quarry| quarry.speed() * dt > there);
            return if in_pursuit && mode == Mode::Walking { mode } else { rest };
        }
        let stop = stopping_speed(left, braking(me), dt) + its_speed + left.min(0.0) / dt;
        let mut speed = intent.paced(self.speed.unwrap_or(me.body.max_speed())).min(stop);
        if !way.bends.is_empty() {
            speed = way.cornering_speed(speed, me, dt).min(speed_out_of_bend(me, direction));
        }
        intent.move_at(safe_velocity(direction * speed, way.guard, cx));
        intent.purpose = Purpose::Travel;
        explain_walk(way, left, cx);
        if is_nudged { mode } else { Mode::Walking }
    }
}

impl Follow {
    /// With no route yet, it goes on as it was for as long as that is safe. If the wait drags on, it
    /// heads for the goal where the floor that way is clear, and else slows down.
    pub(super) fn walk_blind(
        &self,
        waited: f32,
        errand: &Errand<'_>,
        intent: &mut Intent,
        cx: &mut Cx<'_>,
    ) {
        let (me, guard) = (cx.me, errand.berth.guard);
        let ahead = (errand.goal - me.at()).clamp_length_max(VIA * 2.0 * me.radius());
        let velocity = if waited < SHORT_WAIT {
            me.velocity()
        } else if sweep_circle(cx.senses.level(), me.at(), ahead, guard).is_none()
            && errand.bodies.is_empty()
        {
            let speed = intent.paced(self.speed.unwrap_or(me.body.max_speed()));
            ahead.normalize_or_zero()
                * speed.min(stopping_speed(ahead.length(), braking(me), cx.senses.dt))
        } else {
            Vec2::ZERO
        };
        intent.move_at(safe_velocity(velocity, guard, cx));
        intent.progress = Some(MoveStatus::AwaitingRoute { to_go: me.at().distance(errand.goal) });
        intent.purpose = Purpose::Wait;
        cx.trace.why("waiting for its turn to search");
    }
}

/// Speeding up takes acceleration away from turning, so it waits until the turn is nearly made.
fn speed_out_of_bend(me: &Agent, direction: Vec2) -> f32 {
    let sideways = me.velocity().perp_dot(direction).abs();
    let Some(accel) = me.body.max_accel().filter(|_| sideways > 0.0) else { return f32::INFINITY };
    // It drifts at half its sideways speed for as long as the change of velocity takes.
    let most_change = 2.0 * accel * SWING * me.radius() / sideways;
    let gain = (most_change * most_change - sideways * sideways).max(0.0).sqrt();
    (me.velocity().dot(direction) + gain).max(sideways)
}

fn braking(me: &Agent) -> Option<f32> {
    me.body.max_accel().map(|accel| accel * BRAKING)
}

fn explain_rest(way: &Way<'_>, errand: &Errand<'_>, cx: &mut Cx<'_>) -> Mode {
    let (gap, radius) = (cx.me.at().distance(errand.goal), errand.berth.body);
    if let Some(reason) = way.blocked.map(Obstacle::reason) {
        let text = format_args!("{reason}; waiting {gap:.1} from the goal (radius {radius:.2})");
        cx.trace.why(reason).detail(text);
        return Mode::Blocked;
    }
    cx.trace.why("arrived");
    if let Some(quarry) = errand.quarry {
        cx.trace.detail(format_args!("arrived beside {} (distance {gap:.1})", quarry.name));
    }
    Mode::Arrived
}

fn explain_walk(way: &Way<'_>, left: f32, cx: &mut Cx<'_>) {
    cx.trace.cross(ROUTE, way.aim);
    let (reason, plan) = match way.blocked {
        Some(obstacle) => (obstacle.reason(), "; getting as near as it can"),
        None => (way.reason, ""),
    };
    let (left, trace) = (left.max(0.0), cx.trace.why(reason));
    match way.body {
        Some(body) => trace.detail(format_args!("{reason} ({}){plan}, {left:.1} to go", body.name)),
        None => trace.detail(format_args!("{reason}{plan}, {left:.1} to go")),
    }
}
