//! Where the other cars, and anything else on the road, will be.

use super::lane::Lane;
use super::layout::RACING_LINE;
use crate::footprint::Footprint;
use tickscope_core::Neighbour;
use tickscope_core::prelude::*;

/// A forecast takes this many steps.
pub(super) const STEPS: usize = 27;
/// Slower than this, in m/s, a car is in the way and not in the race.
pub(super) const PARKED: f32 = 2.0;
/// A car follows the road if the cosine of its angle to it is above this.
const ALONG_THE_ROAD: f32 = 0.8;
/// A car this many metres outside the edges is on another part of the circuit.
const OFF_THE_ROAD: f32 = 4.0;
/// The seconds for which a car is expected to go on drifting across its lane.
const DRIFT_TIME: f32 = 0.7;

pub(super) struct Rival<'a> {
    pub(super) agent: &'a Agent,
    /// Now, and after each step.
    pub(super) path: [Footprint; STEPS + 1],
}

impl<'a> Rival<'a> {
    /// A car on the road keeps to the lane that fits it best, and to its share of that lane's
    /// speed. Anything else goes straight on. `near` is the station of the car that is looking.
    pub(super) fn foresee(seen: &Neighbour<'a>, lanes: &[Lane], near: f32, step: f32) -> Self {
        let (agent, now) = (seen.agent, Footprint::of(seen.agent));
        let Some((lane, mut station)) = lane_of(agent, lanes, near) else {
            let at = |index: usize| now.at + now.velocity * step * index as f32;
            return Self { agent, path: std::array::from_fn(|i| Footprint { at: at(i), ..now }) };
        };
        let here = lane.line.at(station);
        let (offset, drift) = (here.offset(now.at), here.forward.perp_dot(now.velocity));
        let pace = agent.speed() / lane.speeds_at(station).flying.max(PARKED);
        let mut path = [now; STEPS + 1];
        for index in 1..=STEPS {
            let speed = (pace * lane.speeds_at(station).flying).min(agent.body.max_speed());
            station = lane.line.ahead(station, speed * step);
            let point = lane.line.at(station);
            let offset = offset + drift * DRIFT_TIME.min(index as f32 * step);
            path[index] = Footprint {
                at: point.at + point.forward.perp() * offset,
                forward: point.forward,
                velocity: point.forward * speed,
                gone: path[index - 1].gone + speed * step,
                ..now
            };
        }
        Self { agent, path }
    }
}

fn lane_of<'l>(agent: &Agent, lanes: &'l [Lane], near: f32) -> Option<(&'l Lane, f32)> {
    let near = lanes[RACING_LINE].line.locate(agent.at(), near);
    let road = lanes[RACING_LINE].line.at(near);
    let racing = agent.speed() > PARKED
        && road.outside(agent.at()) < OFF_THE_ROAD
        && road.forward.dot(agent.velocity()) > ALONG_THE_ROAD * agent.speed();
    let misfit = |&(lane, station): &(&Lane, f32)| {
        let point = lane.line.at(station);
        point.offset(agent.at()).abs() + DRIFT_TIME * point.forward.perp_dot(agent.velocity()).abs()
    };
    let placed =
        lanes.iter().filter(|_| racing).map(|lane| (lane, lane.line.locate(agent.at(), near)));
    placed.min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
}
