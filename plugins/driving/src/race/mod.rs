//! `driving.race`: follows a racing line at the limit, and leaves it to pass.
//!
//! `layout` finds the racing line and five passing lanes, and `lane` gives each its speeds. In
//! traffic, `traffic` drives each lane in thought against the forecasts of `rivals`.

mod circuit;
mod course;
mod feel;
mod lane;
pub(crate) mod laps;
mod layout;
mod line;
mod report;
mod rivals;
mod traffic;

use crate::handling::{self, Demand, Pose};
use crate::stall::Stall;
use feel::Feel;
use lane::{Guidance, Lane};
use layout::RACING_LINE;
use rivals::{PARKED, Rival, STEPS};
use tickscope_core::Car;
use tickscope_core::prelude::*;
use traffic::{Block, Traffic, Trial};

/// For this many seconds after a change of lane it is so many times more loyal, or it would weave.
const SETTLING_TIME: f32 = 1.5;
const SETTLING_LOYALTY: f32 = 4.0;
/// A car this many metres from where it should be has been moved, and is looked for afresh.
const LOST: f32 = 25.0;
/// It has spun when its tail is out by this many radians.
const SPUN: f32 = 0.5;
/// It rejoins when the cosine of its angle to the road falls below the first, or when it is this
/// many metres outside its margins. It races again above the second, and within them.
const ASKEW: [f32; 2] = [0.6, 0.95];
const OFF_ROAD: [f32; 2] = [2.5, 0.5];
/// How many times its patience it waits at a blocked road before it backs up to try again.
const ROAD_BLOCK_PATIENCE: f32 = 6.0;
/// The speed at which it backs up, in m/s.
const REVERSING_SPEED: f32 = 4.0;
/// It minds at most this many of the nearest agents.
const MOST_RIVALS: usize = 12;

/// Laps a circuit as fast as its car allows, passes slower cars and obstacles, and rejoins after
/// a spin. The circuit is the level's track, or its own `checkpoints`.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Race {
    /// The share of the car's grip that it plans to corner with.
    #[schemars(range(min = 0.1, max = 1.0))]
    grip_use: f32,
    /// The space that it plans to leave between its side and the edge, in metres.
    #[schemars(range(min = 0.0, max = 10.0))]
    edge_margin: f32,
    /// The space that it wants between its side and another car, in metres.
    #[schemars(range(min = 0.1, max = 5.0))]
    elbow_room: f32,
    /// The metres that another lane must gain over the next few seconds before it changes.
    #[schemars(range(min = 0.0, max = 100.0))]
    lane_loyalty: f32,
    /// Seconds between choices of lane.
    #[schemars(range(min = 0.0, max = 5.0))]
    think_time: f32,
    /// The seconds that it pushes against something before it backs up.
    #[schemars(range(min = 0.1, max = 30.0))]
    patience: f32,
    /// The seconds for which it backs up.
    #[schemars(range(min = 0.1, max = 10.0))]
    reverse_time: f32,
    /// Three or more points to lap in place of the level's track, each in sight of the next.
    #[schemars(with = "Vec<[f32; 2]>")]
    checkpoints: Vec<Vec2>,
    /// How far it may stray to each side of the line between `checkpoints`, in metres.
    #[schemars(range(min = 1.0, max = 100.0))]
    checkpoint_radius: f32,
}

impl Default for Race {
    fn default() -> Self {
        Self {
            grip_use: 0.94,
            edge_margin: 0.3,
            elbow_room: 0.8,
            lane_loyalty: 3.0,
            think_time: 0.2,
            patience: 0.8,
            reverse_time: 1.5,
            checkpoints: Vec::new(),
            checkpoint_radius: 8.0,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// What it is doing.
    mode: Mode,
    /// How far round it is, in points of the racing line.
    station: Option<f32>,
    /// 0 is the racing line, 1 to 5 are the passing lanes from right to left, and 6 and 7 the verges.
    #[schemars(range(min = 0, max = 7))]
    lane: usize,
    /// Seconds until it has settled into that lane.
    settling: f32,
    /// Seconds until it chooses a lane again, or stops backing up.
    timer: f32,
    stall: Stall,
    feel: Feel,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Mode {
    #[default]
    Racing,
    Rejoining,
    Reversing,
}

/// What the driver made of this tick.
struct Decision<'a> {
    lane: &'a Lane,
    station: f32,
    guidance: Guidance,
    demand: Demand,
    /// The rival that sets its speed.
    held_by: Option<Block<'a>>,
}

impl Behaviour for Race {
    const NAME: &'static str = "driving.race";
    type State = State;

    fn prepare(&self, body: &Body, level: &Level) {
        if let Some(car) = body.car() {
            self.lanes(level, car);
        }
    }

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(car) = handling::car_or_halt(intent, cx) else { return };
        // Lanes take long to lay out, so they are for the car at its best and not for each pace.
        let at_its_best = cx.me.body.car().unwrap_or(&car);
        let Some(lanes) = self.lanes(cx.senses.level(), at_its_best) else {
            handling::halt(intent);
            cx.trace.why("no circuit; use a track level, or give it `checkpoints`");
            return;
        };
        for timer in [&mut state.timer, &mut state.settling] {
            *timer = (*timer - cx.senses.dt).max(0.0);
        }
        state.feel.learn(cx.me, &car, cx.senses);
        let traffic = self.look(state, &lanes, car, cx);
        let trial = self.choose_lane(state, &traffic, cx);
        let mut decision = follow(state, &traffic, trial.as_ref(), cx);

        let waiting = decision.held_by.is_some_and(|block| {
            block.speed < PARKED && block.gap > traffic::stand_off(&car) / 2.0
        });
        state.mode = self.next_mode(state, &traffic, waiting, cx);
        if state.mode == Mode::Reversing {
            // The opposite lock swings the nose the way that it wants to go.
            let (lock, seconds) = (-decision.demand.curvature, cx.senses.dt);
            decision.demand = Demand::new(lock, -REVERSING_SPEED, seconds, &traffic.pose, &car);
        }
        let spinning = state.mode != Mode::Reversing && has_spun(cx.me, &traffic);
        intent.motion = Motion::Drive(if spinning {
            Pedals { brake: 1.0, ..Pedals::default() }
        } else {
            let pedals = decision.demand.pedals(cx.me, &car);
            state.feel.steer(pedals, decision.demand.curvature, cx.me, &car)
        });
        intent.purpose = if waiting { Purpose::Wait } else { Purpose::Travel };
        report::explain(state, spinning, &decision, &traffic, &mut cx.trace);
        report::draw(state, &decision, &traffic, &mut cx.trace);
        handling::draw_slip(cx.me, &mut cx.trace);
    }

    fn check(&self) -> Result<(), String> {
        course::check(&self.checkpoints)
    }
}

impl Race {
    /// Finds the car on the circuit, and foresees everyone whom it could meet.
    fn look<'a>(&self, state: &mut State, lanes: &'a [Lane], car: Car, cx: &Cx<'a>) -> Traffic<'a> {
        let (line, pose) = (&lanes[RACING_LINE].line, Pose::of(cx.me, &car));
        let near = state.station.filter(|&last| line.at(last).at.distance(pose.axle) < LOST);
        let station = near.map_or_else(
            || line.search(pose.axle, pose.forward),
            |near| line.locate(pose.axle, near),
        );
        state.station = Some(station);
        state.lane = state.lane.min(lanes.len() - 1);
        let pose = state.feel.pose(cx.me, &car, lanes[state.lane].line.at(station).curvature);

        let step = traffic::step_time(pose.speed, &car);
        let seconds = step * STEPS as f32;
        let reach = (pose.speed.abs() + car.engine_accel * seconds / 2.0) * seconds + LOST;
        let near = cx.senses.nearest_solid(cx.me, reach, MOST_RIVALS);
        let rivals = near.iter().map(|seen| Rival::foresee(seen, lanes, station, step)).collect();
        Traffic { car, pose, station, lanes, rivals, step, elbow_room: self.elbow_room }
    }

    /// Takes the best lane when it is time to choose. Returns the trial of the lane that it is in.
    fn choose_lane<'a>(
        &self,
        state: &mut State,
        traffic: &Traffic<'a>,
        cx: &mut Cx<'_>,
    ) -> Option<Trial<'a>> {
        if traffic.rivals.is_empty() && state.lane == RACING_LINE {
            return None;
        }
        if state.timer > 0.0 {
            return Some(traffic.try_lane(state.lane));
        }
        if state.mode != Mode::Reversing {
            state.timer = self.think_time;
        }
        let loyalty = self.lane_loyalty * if state.settling > 0.0 { SETTLING_LOYALTY } else { 1.0 };
        let worth = |(lane, trial): &(usize, Trial<'_>)| {
            // A clear racing line gains more than a short forecast shows.
            let home =
                if *lane == RACING_LINE && trial.clear { 2.0 * self.lane_loyalty } else { 0.0 };
            trial.score + home + if *lane == state.lane { loyalty } else { 0.0 }
        };
        let trials = (0..traffic.open_lanes(state.lane)).map(|lane| (lane, traffic.try_lane(lane)));
        let (lane, trial) = trials.max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        if state.lane == RACING_LINE && lane != RACING_LINE {
            cx.trace.event("left the racing line", None);
        }
        if lane != state.lane {
            (state.lane, state.settling) = (lane, SETTLING_TIME);
        }
        Some(trial)
    }

    fn next_mode(
        &self,
        state: &mut State,
        traffic: &Traffic<'_>,
        waiting: bool,
        cx: &mut Cx<'_>,
    ) -> Mode {
        if state.mode == Mode::Reversing && state.timer > 0.0 {
            state.stall.reset(cx.me);
            return Mode::Reversing;
        }
        let patience = self.patience * if waiting { ROAD_BLOCK_PATIENCE } else { 1.0 };
        if state.stall.is_stuck(patience, &traffic.car, cx) {
            state.timer = self.reverse_time;
            return Mode::Reversing;
        }
        let road = traffic.lanes[RACING_LINE].line.at(traffic.station);
        let bar = usize::from(state.mode != Mode::Racing);
        let lined_up = road.forward.dot(cx.me.forward()) > ASKEW[bar];
        let on_road = road.outside(traffic.pose.axle) < OFF_ROAD[bar];
        if cx.trace.check("on the road and facing along it", lined_up && on_road) {
            Mode::Racing
        } else {
            Mode::Rejoining
        }
    }
}

/// Steers along the lane, no faster than its corners and the rival in the way allow.
fn follow<'a>(
    state: &State,
    traffic: &Traffic<'a>,
    trial: Option<&Trial<'a>>,
    cx: &Cx<'_>,
) -> Decision<'a> {
    let (Traffic { car, pose, lanes, .. }, dt) = (traffic, cx.senses.dt);
    let lane = &lanes[state.lane];
    let station = lane.line.locate(pose.axle, traffic.station);
    let mut guidance = lane.guide(station, pose, car, dt);
    state.feel.allow_for(&mut guidance, &lane.line, station, cx.me, car);
    let held_by = trial.and_then(|trial| trial.block).filter(|block| block.speed < guidance.speed);
    guidance.speed = held_by.map_or(guidance.speed, |block| block.speed);
    Decision { lane, station, demand: guidance.demand(pose, car, dt), guidance, held_by }
}

fn has_spun(me: &Agent, traffic: &Traffic<'_>) -> bool {
    handling::slip_angle(me, &traffic.car).abs() > SPUN || traffic.pose.speed < -REVERSING_SPEED
}
