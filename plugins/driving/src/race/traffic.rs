//! Trying a lane: driving it in thought for a few seconds, among the rivals.

use super::lane::Lane;
use super::layout::{FIRST_VERGE, RACING_LINE};
use super::rivals::{PARKED, Rival, STEPS};
use crate::footprint::Footprint;
use crate::handling::Pose;
use tickscope_core::Car;
use tickscope_core::prelude::*;

/// The shortest forecast, in seconds.
const SHORTEST_FORECAST: f32 = 4.0;
/// A forecast lasts at least this share of the time that it would take to stop.
const STOPPING_SHARE: f32 = 0.8;
/// A lane is scored in metres gained. Its final speed counts for this many seconds more.
const MOMENTUM_TIME: f32 = 1.0;
/// The metres that it costs, for each second, to be a metre too close to a car, a metre into it,
/// or a metre off the road.
const CLOSE_COST: f32 = 30.0;
const TOUCH_COST: f32 = 800.0;
const OFF_ROAD_COST: f32 = 300.0;
/// The metres that it costs to take a verge.
const VERGE_COST: f32 = 15.0;
/// A car that is slower than this, in m/s, is not even pulling away from the grid.
const MOTIONLESS: f32 = 0.05;
/// A cost of fewer metres than this leaves a lane clear.
const NEGLIGIBLE: f32 = 1.0;
/// Straying this many metres past the margin still leaves the car on the road.
const HARMLESS_STRAY: f32 = 0.3;
/// It likes more room at speed: as much again as it covers in this many seconds.
const ROOM_TIME: f32 = 0.02;
/// How many seconds ahead it minds a car that is beside it or behind it.
const SIDE_TIME: f32 = 2.5;
/// The most by which it drops back, in m/s.
const YIELD_SPEED: f32 = 4.0;
/// It follows this many seconds behind, and stops this many of its lengths short.
const HEADWAY: f32 = 0.12;
const STAND_OFF: f32 = 2.0;
/// The share of its grip with which it plans to brake for a rival, and the seconds in which it
/// closes the last of a gap.
const FOLLOW_GRIP: f32 = 0.6;
const FOLLOW_TIME: f32 = 0.5;

/// A car and what is round it.
pub(super) struct Traffic<'a> {
    pub(super) car: Car,
    pub(super) pose: Pose,
    /// Its station on the racing line.
    pub(super) station: f32,
    pub(super) lanes: &'a [Lane],
    pub(super) rivals: Vec<Rival<'a>>,
    /// The seconds in each step of a forecast.
    pub(super) step: f32,
    /// The space that it wants to each side, in metres.
    pub(super) elbow_room: f32,
}

/// What would come of taking a lane.
pub(super) struct Trial<'a> {
    pub(super) path: [Footprint; STEPS + 1],
    /// The metres gained, less the cost of the risks.
    pub(super) score: f32,
    /// Whether nothing is in the way or too close.
    pub(super) clear: bool,
    /// The rival that holds it back most.
    pub(super) block: Option<Block<'a>>,
}

/// A rival that is in the way.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) agent: &'a Agent,
    /// Where they would touch.
    pub(super) impact: Vec2,
    /// The metres of clear road to it.
    pub(super) gap: f32,
    /// The speed that keeps off it.
    pub(super) speed: f32,
}

/// The seconds in each step of a forecast at this speed.
pub(super) fn step_time(speed: f32, car: &Car) -> f32 {
    SHORTEST_FORECAST.max(STOPPING_SHARE * speed / car.grip) / STEPS as f32
}

/// How far short of a parked car it stops, which leaves room to steer round.
pub(super) fn stand_off(car: &Car) -> f32 {
    STAND_OFF * car.length
}

impl<'a> Traffic<'a> {
    /// How many of the lanes it may choose from. The verges are only for getting round a parked car.
    pub(super) fn open_lanes(&self, present: usize) -> usize {
        let parked = self.rivals.iter().any(|rival| rival.agent.speed() < MOTIONLESS);
        if parked || present >= FIRST_VERGE { self.lanes.len() } else { FIRST_VERGE }
    }

    pub(super) fn try_lane(&self, lane: usize) -> Trial<'a> {
        let (path, gained, mut cost) = self.drive(&self.lanes[lane]);
        cost += if lane >= FIRST_VERGE { VERGE_COST } else { 0.0 };
        let (mut held_up, mut block) = (0.0_f32, None::<Block<'a>>);
        for rival in &self.rivals {
            let meeting = self.meet(&path, rival);
            cost += meeting.cost;
            held_up = held_up.max(meeting.held_up);
            block =
                block.into_iter().chain(meeting.block).min_by(|a, b| a.speed.total_cmp(&b.speed));
        }
        Trial { path, score: gained - held_up - cost, clear: held_up + cost < NEGLIGIBLE, block }
    }

    /// Drives the lane as if it were empty. Returns the path, the metres gained, and the cost of
    /// any time off the road.
    fn drive(&self, lane: &Lane) -> ([Footprint; STEPS + 1], f32, f32) {
        let (car, mut pose) = (&self.car, self.pose);
        let mut station = lane.line.locate(pose.axle, self.station);
        let (mut gone, mut cost) = (0.0, 0.0);
        let path = std::array::from_fn(|index| {
            if index > 0 {
                let guidance = lane.guide(station, &pose, car, self.step);
                let from = pose.axle;
                pose.advance(guidance.demand(&pose, car, self.step), car, self.step);
                gone += from.distance(pose.axle);
                station = lane.line.locate(pose.axle, station);
                let stray = lane.line.at(station).outside(pose.axle) - HARMLESS_STRAY;
                cost += stray.max(0.0) * OFF_ROAD_COST * self.step;
            }
            Footprint::posed(&pose, car, gone)
        });
        let racing = &self.lanes[RACING_LINE].line;
        let count = racing.points.len() as f32;
        let mut stations = (racing.locate(pose.axle, station) - self.station).rem_euclid(count);
        // A short circuit can be lapped within one forecast, and a spun car can lose ground.
        let spacing = racing.points[0].step;
        stations += ((gone / spacing - stations) / count).round() * count;
        (path, stations * spacing + pose.speed * MOMENTUM_TIME, cost)
    }

    fn meet(&self, path: &[Footprint; STEPS + 1], rival: &Rival<'a>) -> Meeting<'a> {
        let (me, other) = (&path[0], &rival.path[0]);
        let leads = (other.at - me.at).dot(me.forward) > 0.0;
        let clear = me.gap_along(other, me.forward) > 0.0;
        let mut meeting = Meeting::default();
        if clear && !leads && me.gap_along(other, me.forward.perp()) < 0.0 {
            // It is right behind, so keeping off is its job.
            return meeting;
        }
        let is_obstacle = (clear && leads) || rival.agent.speed() < PARKED;
        for index in 1..=STEPS {
            let time = index as f32 * self.step;
            let room = self.elbow_room + ROOM_TIME * path[index].velocity.length();
            let crowding = self.crowding(&path[index], &rival.path[index], room);
            if crowding <= 0.0 || (!is_obstacle && time > SIDE_TIME) {
                continue;
            }
            let touching = (crowding - room + self.elbow_room / 2.0).max(0.0);
            if touching > 0.0 && leads && meeting.block.is_none() {
                meeting.block = Some(self.block(&path[index], rival, index));
                if is_obstacle {
                    meeting.held_up = self.held_up(path, rival, index);
                    break;
                }
            }
            meeting.cost +=
                (crowding * CLOSE_COST + touching * TOUCH_COST) * self.step / (1.0 + time * time);
        }
        meeting
    }

    /// How far the rival is inside the `room` that the car wants round it.
    fn crowding(&self, me: &Footprint, other: &Footprint, room: f32) -> f32 {
        // Longer by what they close in a step, so that neither jumps over the other.
        let stretch = me.velocity.distance(other.velocity) * self.step / 2.0;
        let half = me.half + Vec2::new(stretch, 0.0) + room;
        if me.at.distance_squared(other.at) > (half + other.half).element_sum().powi(2) {
            return 0.0;
        }
        -Footprint { half, ..*me }.gap(other).0
    }

    fn following_gap(&self, rival: &Rival<'_>) -> f32 {
        match rival.agent.speed() {
            speed if speed < PARKED => stand_off(&self.car),
            speed => self.car.length / 2.0 + HEADWAY * speed,
        }
    }

    /// The metres lost by falling in behind the rival from step `index` on.
    fn held_up(&self, path: &[Footprint; STEPS + 1], rival: &Rival<'_>, index: usize) -> f32 {
        let onwards = |path: &[Footprint; STEPS + 1]| {
            let end = path[STEPS];
            let momentum = if end.gone > 0.0 { end.velocity.length() * MOMENTUM_TIME } else { 0.0 };
            end.gone - path[index].gone + momentum
        };
        (onwards(path) - onwards(&rival.path)).max(0.0) + self.following_gap(rival)
    }

    fn block(&self, me: &Footprint, rival: &Rival<'a>, index: usize) -> Block<'a> {
        let other = &rival.path[index];
        let gap = me.gone - other.gone + me.gap_along(other, me.forward);
        let spare = gap - self.following_gap(rival);
        let braking = FOLLOW_GRIP * self.car.grip;
        let speed = if other.gone > 0.0 {
            // From this speed, steady braking keeps it behind the rival at step `later`.
            let behind_at = |later: usize| {
                let time = later as f32 * self.step;
                let room = rival.path[later].gone + spare;
                let stopping = (2.0 * braking * room.max(0.0)).sqrt();
                if stopping < braking * time {
                    stopping
                } else {
                    room / time + braking * time / 2.0
                }
            };
            let its_speed = rival.agent.speed();
            let settling = its_speed + spare / FOLLOW_TIME;
            (index..=STEPS)
                .map(behind_at)
                .fold(settling, f32::min)
                .max(its_speed - YIELD_SPEED)
                .max(0.0)
        } else {
            (2.0 * braking * spare.max(0.0)).sqrt().min(spare.max(0.0) / FOLLOW_TIME)
        };
        Block { agent: rival.agent, impact: me.at.midpoint(other.at), gap, speed }
    }
}

/// What one rival means for a lane.
#[derive(Default)]
struct Meeting<'a> {
    cost: f32,
    held_up: f32,
    block: Option<Block<'a>>,
}
