//! `driving.derby`: tries a handful of tactics in thought, and drives the one that ends best.
//!
//! `tactic` lists them, `forecast` plays one out among the `ghost`s of the other cars, and `score`
//! weighs the ending. Leading the target, finding its flank, guarding its own and missing the
//! walls all come from that one comparison.

mod choice;
pub(crate) mod damage;
mod forecast;
mod ghost;
mod report;
mod score;
mod sides;
mod tactic;
mod target;

use crate::footprint::Footprint;
use crate::handling::{self, Pose};
use crate::stall::Stall;
use forecast::Arena;
use sides::{Harm, Side};
use tactic::Tactic;
use tickscope_core::prelude::*;
use tickscope_core::{Car, Neighbour};

/// Cars nearer than this, in metres, have touched.
const TOUCHING: f32 = 0.1;
/// It backs off for at most this many times what the run-up should take.
const BACK_OFF_PATIENCE: f32 = 1.3;
/// A car that is faster than this, in m/s, is not pinned.
const ROLLING: f32 = 1.5;

/// Rams other cars nose first, in the flank where it can, and keeps its own flanks and the walls
/// out of it. After a hit it backs off for another run, and it works itself free when pinned.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Derby {
    /// The fastest that it charges, in m/s.
    #[schemars(range(min = 1.0, max = 150.0))]
    ram_speed: f32,
    /// The fastest that it reverses, in m/s.
    #[schemars(range(min = 1.0, max = 50.0))]
    reverse_speed: f32,
    /// The gap that it opens after a hit, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    run_up: f32,
    /// The gap that is enough if the target is on the move, so that it hits again before the target
    /// has turned to meet it.
    #[schemars(range(min = 0.0, max = 100.0))]
    short_run_up: f32,
    /// How many times more it minds harm to itself than it values harm to a rival.
    #[schemars(range(min = 0.0, max = 10.0))]
    caution: f32,
    /// The harm that it would give up to hit a second sooner.
    #[schemars(range(min = 0.01, max = 10.0))]
    haste: f32,
    /// The harm that it would give up to stay away from one more car or wall that could pin it.
    #[schemars(range(min = 0.0, max = 10.0))]
    open_ground: f32,
    /// How far meeting a charge head on counts as a hit.
    #[schemars(range(min = 0.0, max = 1.0))]
    head_on: f32,
    /// How much better another tactic must score before it changes.
    #[schemars(range(min = 0.0, max = 10.0))]
    loyalty: f32,
    /// How much better again it must score if it means changing gear.
    #[schemars(range(min = 0.0, max = 10.0))]
    gear_loyalty: f32,
    /// The most that chance adds to a score, so that two equal cars do not mirror each other.
    #[schemars(range(min = 0.0, max = 10.0))]
    whim: f32,
    /// How far ahead it thinks, in seconds. A sluggish car thinks further.
    #[schemars(range(min = 0.5, max = 10.0))]
    horizon: f32,
    /// Seconds between choices of target and tactic.
    #[schemars(range(min = 0.0, max = 5.0))]
    think_time: f32,
    /// The seconds that it pushes against something before it tries to work itself free.
    #[schemars(range(min = 0.1, max = 30.0))]
    patience: f32,
    harm: Harm,
}

impl Default for Derby {
    fn default() -> Self {
        Self {
            ram_speed: 18.0,
            reverse_speed: 9.0,
            run_up: 7.0,
            short_run_up: 3.5,
            caution: 2.0,
            haste: 0.5,

            open_ground: 2.5,
            head_on: 0.0,
            loyalty: 0.25,
            gear_loyalty: 1.5,
            whim: 0.1,
            horizon: 5.0,
            think_time: 0.15,
            patience: 0.7,
            harm: Harm::default(),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// What it is doing.
    mode: Mode,
    /// The car that it has chosen.
    target: Option<AgentId>,
    tactic: Tactic,
    /// The corners between it and the target.
    #[schemars(with = "Vec<[f32; 2]>")]
    route: Vec<Vec2>,
    /// Whether walls shut it off from the target.
    shut_off: bool,
    /// Seconds until it chooses again.
    think_in: f32,
    /// The most seconds that it will go on backing off.
    back_off_for: f32,
    stall: Stall,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Mode {
    #[default]
    Attack,
    BackOff,
    Unstick,
    Wait,
}

impl Behaviour for Derby {
    const NAME: &'static str = "driving.derby";
    const JOB: Option<Job> = Some(Job::Other("ram"));
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(car) = handling::car_or_halt(intent, cx) else { return };
        state.count_down(cx.senses.dt);
        let given = cx.target(intent).is_some();
        let target = match self.find_target(state, intent, &car, cx) {
            Ok(target) => target,
            Err(why) => {
                state.mode = Mode::Wait;
                state.stall.reset(cx.me);
                handling::halt(intent);
                cx.trace.why(why);
                return;
            }
        };
        let (level, pose) = (cx.senses.level(), Pose::of(cx.me, &car));
        let all_corners = std::mem::take(&mut state.route);
        let route = tactic::corners_left(&all_corners, &pose, &car);
        let ghosts = target::ghosts(&target, given, cx);
        let arena = Arena { driver: self, level, car, pose, ghosts, route };

        self.update_mode(state, &arena, cx);
        if state.think_in <= 0.0 {
            state.think_in = self.think_time;
            state.tactic = self.choose_tactic(state, &arena, cx);
        }
        let demand = state.tactic.demand(self, &pose, &car, &ghosts, route);
        intent.motion = Motion::Drive(demand.pedals(cx.me, &car));
        report::explain(state, &arena, &mut cx.trace);
        handling::draw_slip(cx.me, &mut cx.trace);
        let passed = all_corners.len() - route.len();
        state.route = all_corners;
        state.route.drain(..passed);
    }
}

impl State {
    fn count_down(&mut self, dt: f32) {
        self.think_in = (self.think_in - dt).max(0.0);
        self.back_off_for = (self.back_off_for - dt).max(0.0);
        self.tactic = self.tactic.after(dt);
    }

    fn enter(&mut self, mode: Mode) {
        (self.mode, self.tactic, self.think_in) = (mode, Tactic::default(), 0.0);
    }
}

impl Derby {
    /// Settles the target and the route to it, or gives the reason to wait.
    fn find_target<'a>(
        &self,
        state: &mut State,
        intent: &mut Intent,
        car: &Car,
        cx: &Cx<'a>,
    ) -> Result<Neighbour<'a>, &'static str> {
        if car.max_speed == 0.0 {
            return Err("wrecked");
        }
        if cx.target(intent).is_none() {
            if state.think_in <= 0.0 || state.target.and_then(|id| cx.senses.agent(id)).is_none() {
                state.target = target::choose(state.target, car, cx);
            }
            intent.target = state.target;
        }
        let target = cx.target(intent).ok_or("no rival is left")?;
        if state.think_in <= 0.0 {
            let route = target::route(cx.senses.level(), cx.me.at(), target.agent.at(), car);
            (state.shut_off, state.route) = (route.is_none(), route.unwrap_or_default());
            state.think_in = if state.shut_off { self.think_time } else { 0.0 };
        }
        if state.shut_off { Err("walls shut it off from the target") } else { Ok(target) }
    }

    fn update_mode(&self, state: &mut State, arena: &Arena<'_>, cx: &mut Cx<'_>) {
        if state.mode != Mode::Unstick
            && state.stall.is_stuck(self.patience, &arena.car, cx)
            && cx.me.speed() < ROLLING
        {
            state.enter(Mode::Unstick);
            return;
        }
        let distance = arena.ghosts.target.body.at.distance(cx.me.at());
        cx.trace.value("distance", distance);
        match state.mode {
            Mode::Attack => {
                if let Some(victim) = on_nose(cx.me, arena, TOUCHING) {
                    cx.trace.event("rammed", Some(victim));
                    state.enter(Mode::BackOff);
                    let should_take =
                        (2.0 * self.run_up / arena.car.engine_accel.max(f32::EPSILON)).sqrt();
                    state.back_off_for = BACK_OFF_PATIENCE * should_take;
                }
            }
            Mode::BackOff => {
                let far_enough =
                    cx.trace.at_least(("distance", distance), ("run-up", arena.run_up()));
                let nose_clear = on_nose(cx.me, arena, arena.car.length / 2.0).is_none();
                if (far_enough && cx.trace.check("its nose is clear", nose_clear))
                    || state.back_off_for <= 0.0
                {
                    state.enter(Mode::Attack);
                }
            }
            Mode::Unstick if state.tactic.opening > 0.0 => {}
            Mode::Unstick | Mode::Wait => {
                state.enter(Mode::Attack);
                state.stall.reset(cx.me);
            }
        }
    }
}

/// A car that is `within` so many metres of its nose.
fn on_nose(me: &Agent, arena: &Arena<'_>, within: f32) -> Option<AgentId> {
    let body = Footprint::of(me);
    let is_there = |other: &Footprint| {
        body.gap(other).0 < within && Side::of(&body, body.touch_point(other)) == Side::Nose
    };
    { arena.ghosts }.each().find(|ghost| is_there(&ghost.body)).map(|ghost| ghost.agent.id)
}
