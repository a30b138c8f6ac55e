//! The racing driver's reasons and gizmos. Nothing here changes a decision.

use super::lane::Lane;
use super::layout::{NAMES, RACING_LINE};
use super::rivals::{PARKED, Rival};
use super::traffic::Traffic;
use super::{Decision, Mode, State};
use tickscope_core::Shape;
use tickscope_core::prelude::*;

const LINE: Pen = Pen::new("racing line", Meaning::Route);
const LOOK_AHEAD: Pen = Pen::new("look-ahead point", Meaning::Target);
const BRAKING: Pen = Pen::new("braking point", Meaning::Threat);
const CLEAR: Pen = Pen::new("obstacle probes", Meaning::Safe);
const BLOCKED: Pen = Pen::new("obstacle probes", Meaning::Rejected);
const IMPACT: Pen = Pen::new("predicted impact", Meaning::Threat);

/// So many points of the lane ahead are drawn, each this many stations on. Every tick keeps its
/// own copy, so the whole circuit would swamp a recording.
const DRAWN_POINTS: usize = 48;
const DRAWN_STRIDE: usize = 2;
/// Every so many steps of a probe are drawn.
const PROBE_STRIDE: usize = 3;
/// It is said to brake, or to corner, when that takes these shares of its grip.
const BRAKING_GRIP: f32 = 0.2;
const CORNERING_GRIP: f32 = 0.6;

pub(super) fn explain(
    state: &State,
    spinning: bool,
    decision: &Decision<'_>,
    traffic: &Traffic<'_>,
    trace: &mut Trace,
) {
    let (speed, offset) = (traffic.pose.speed, decision.guidance.offset);
    trace.value("wanted speed", decision.guidance.speed);
    trace.value("offset from lane", offset);
    trace.above(("speed", speed), ("wanted speed", decision.guidance.speed));
    if spinning {
        trace.why("spun, so braking to a halt");
    } else if state.mode == Mode::Reversing {
        trace.why("stuck, so backing up");
    } else if let Some(block) = decision.held_by {
        let (name, gap) = (&block.agent.name, block.gap.max(0.0));
        if block.agent.speed() < PARKED {
            trace
                .why("slowing for an obstacle")
                .detail(format_args!("slowing for {name} in {gap:.0} m"));
        } else {
            let text = format_args!("following {name} at {gap:.0} m until there is a way past");
            trace.why("following a car").detail(text);
        }
    } else if state.mode == Mode::Rejoining {
        let text = format_args!("rejoining from {:.0} m off the line", offset.abs());
        trace.why("rejoining the circuit").detail(text);
    } else if state.lane != RACING_LINE {
        let is_ahead = |rival: &&Rival<'_>| {
            (rival.agent.at() - traffic.pose.axle).dot(traffic.pose.forward) > 0.0
        };
        let (aim, rival) = match traffic.rivals.iter().find(is_ahead) {
            Some(ahead) => ("to get past", Some(ahead)),
            None => ("to keep clear of", traffic.rivals.first()),
        };
        let (lane, name) =
            (NAMES[state.lane], rival.map_or("the traffic", |rival| &rival.agent.name));
        trace.why("off the line for traffic").detail(format_args!("on the {lane} {aim} {name}"));
    } else {
        explain_pace(decision, traffic, trace);
    }
}

fn explain_pace(decision: &Decision<'_>, traffic: &Traffic<'_>, trace: &mut Trace) {
    let Decision { lane, station, demand, .. } = decision;
    let (speed, grip) = (traffic.pose.speed, traffic.car.grip);
    let corner = lane.speeds_at(*station).corner;
    if demand.accel < -BRAKING_GRIP * grip {
        trace.why("braking for a corner");
        if trace.is_on() {
            let radius = 1.0 / lane.line.points[corner].curvature.abs().max(f32::EPSILON);
            let distance = lane.line.distance(*station, corner);
            trace.detail(format_args!("braking for a {radius:.0} m corner in {distance:.0} m"));
        }
    } else if demand.curvature.abs() * speed * speed > CORNERING_GRIP * grip {
        let radius = 1.0 / demand.curvature.abs();
        trace
            .why("cornering")
            .detail(format_args!("taking a {radius:.0} m corner at {speed:.0} m/s"));
    } else {
        trace.why("flat out").detail(format_args!("flat out at {speed:.0} m/s"));
    }
}

pub(super) fn draw(
    state: &State,
    decision: &Decision<'_>,
    traffic: &Traffic<'_>,
    trace: &mut Trace,
) {
    if !trace.is_on() {
        return;
    }
    let racing = &traffic.lanes[RACING_LINE];
    let graded = indices_from(racing, traffic.station).step_by(DRAWN_STRIDE).map(|index| {
        let grade = racing.speeds[index].flying / traffic.car.max_speed.max(f32::EPSILON);
        (racing.line.points[index].at, grade)
    });
    trace.draw(LINE, || Shape::GradedPath(graded.collect()));
    trace.circle(LOOK_AHEAD, decision.guidance.aim, traffic.car.width / 3.0);
    if let Some(index) = braking_point(decision.lane, decision.station) {
        let point = decision.lane.line.points[index];
        let across = point.forward.perp();
        trace.line(BRAKING, point.at + across * point.room[0], point.at - across * point.room[1]);
        trace.cross(BRAKING, point.at);
    }
    if !traffic.rivals.is_empty() {
        draw_probes(state, traffic, trace);
    }
}

/// Tries the lanes again, so that they show on the ticks between choices too.
fn draw_probes(state: &State, traffic: &Traffic<'_>, trace: &mut Trace) {
    if state.lane == RACING_LINE && traffic.try_lane(RACING_LINE).block.is_none() {
        return;
    }
    for (lane, name) in NAMES.iter().enumerate().take(traffic.open_lanes(state.lane)) {
        let (trial, chosen) = (traffic.try_lane(lane), lane == state.lane);
        let path = trial.path.iter().step_by(PROBE_STRIDE).map(|print| print.at);
        let Some(block) = trial.block else {
            trace.choice(format_args!("{name}: clear"), trial.score, chosen);
            trace.path(CLEAR, path);
            continue;
        };
        trace.choice(
            format_args!("{name}: {} is in the way", block.agent.name),
            trial.score,
            chosen,
        );
        trace.path(BLOCKED, path);
        if chosen || lane == RACING_LINE {
            trace.cross(IMPACT, block.impact);
        }
    }
}

fn indices_from(lane: &Lane, station: f32) -> impl Iterator<Item = usize> {
    let (first, count) = (lane.line.split(station).0, lane.speeds.len());
    (first..first + count.min(DRAWN_POINTS * DRAWN_STRIDE)).map(move |index| index % count)
}

/// The next point at which a flying lap stops speeding up and begins to slow in earnest.
fn braking_point(lane: &Lane, station: f32) -> Option<usize> {
    /// Losing less than this share of the speed is only a lift.
    const LIFT: f32 = 0.05;
    indices_from(lane, station).find(|&index| {
        let [before, here, after] = super::circuit::around(&lane.speeds, index);
        let peak = before.flying <= here.flying && here.flying > after.flying;
        peak && lane.speeds[after.corner].limit < here.flying * (1.0 - LIFT)
    })
}
