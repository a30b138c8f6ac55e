//! `driving.laps`: the timekeeper of a race.

use super::circuit::around;
use super::course;
use crate::marshal::{self, Records};
use std::sync::Arc;
use tickscope_core::Track;
use tickscope_core::prelude::*;

const NEXT_GATE: Pen = Pen::new("checkpoints", Meaning::Target);
const FINISH: Pen = Pen::new("checkpoints", Meaning::Guide);

/// A track gets a gate about this often, in metres, and at least so many gates.
const GATE_SPACING: f32 = 60.0;
const FEWEST_GATES: f32 = 12.0;
/// A track's gate reaches this many metres past the edges, so that running wide does not cost a lap.
const RUN_OFF: f32 = 12.0;

/// Counts each car's checkpoints in order, and its laps, times and position. It also puts
/// overturned cars back on their wheels.
///
/// Facts: `leader`, `winner` and `finished` (a count); and for each car `laps_NAME`,
/// `checkpoint_NAME` (the next), `position_NAME`, `last_lap_NAME`, `best_lap_NAME` and `time_NAME`.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Laps {
    /// The length of the race.
    #[schemars(range(min = 1, max = 10_000))]
    laps: u32,
    /// Points to pass in order; the first is the start and finish. Left out, they come from the track.
    #[schemars(with = "Vec<[f32; 2]>")]
    checkpoints: Vec<Vec2>,
    /// How near a car must come to each of `checkpoints`, in metres.
    #[schemars(range(min = 1.0, max = 100.0))]
    checkpoint_radius: f32,
    /// The kinds that race. Left out, every car does.
    kinds: Vec<KindName>,
    /// The seconds that a car lies overturned before it is put back on its wheels.
    #[schemars(range(min = 0.1, max = 600.0))]
    righting_time: f32,
}

impl Default for Laps {
    fn default() -> Self {
        let (checkpoints, kinds) = (Vec::new(), Vec::new());
        Self { laps: 3, checkpoints, checkpoint_radius: 10.0, kinds, righting_time: 3.0 }
    }
}

/// One car's race.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Entry {
    /// Its next gate, counted on from the start line. A car on the grid behind the line has 0 or less.
    next: i64,
    /// When this lap began, unless it joined part of the way round.
    lap_began: Option<f32>,
    last_lap: Option<f32>,
    best_lap: Option<f32>,
    /// When it finished the race.
    time: Option<f32>,
    /// The seconds that it has lain overturned.
    overturned: f32,
}

#[derive(Clone, Copy)]
struct Gate {
    at: Vec2,
    radius: f32,
    /// The way through it; zero for a checkpoint that only has to be reached.
    forward: Vec2,
}

impl Rule for Laps {
    const NAME: &'static str = "driving.laps";
    type State = Records<Entry>;

    fn judge(&self, entries: &mut Self::State, cx: &mut RuleCx<'_>) {
        let (before, after) = (cx.before, cx.after);
        let gates = self.gates(&after.level);
        let Some(finish) = gates.first() else {
            cx.trace.why("no circuit; use a track level, or give it `checkpoints`");
            return;
        };
        finish.draw(FINISH, &mut cx.trace);
        let moves = before.agents.iter().zip(&after.agents);
        for (was, car) in moves.filter(|(_, car)| marshal::takes_part(&self.kinds, car)) {
            let entry =
                entries.entry(car.id).or_insert_with(|| Entry::new(was, &gates, before.time));
            marshal::right_if_overturned(car, &mut entry.overturned, self.righting_time, cx);
            let gate = entry.gate(&gates);
            if gate.forward == Vec2::ZERO {
                gate.draw(NEXT_GATE, &mut cx.trace);
            }
            if let Some(share) = gate.passed(was.at(), car.at()).filter(|_| entry.time.is_none()) {
                let time = before.time as f32 + share * before.dt;
                if let Some(event) = entry.pass(time, gates.len(), self.laps) {
                    cx.trace.event(event, Some(car.id));
                }
            }
        }
        let finished = entries.values().filter(|entry| entry.time.is_some()).count();
        let why = if finished == 0 { "the race is on" } else { "the flag is out" };
        let (cars, laps) = (entries.len(), self.laps);
        cx.trace
            .why(why)
            .detail(format_args!("{finished} of {cars} cars have finished lap {laps}"));
    }

    fn announce(&self, entries: &Self::State, frame: &Frame, facts: &mut Facts) {
        let gates = self.gates(&frame.level);
        let cars = frame.agents.iter().filter(|car| marshal::takes_part(&self.kinds, car));
        let entry_of = |car: &Agent| {
            entries.get(&car.id).cloned().unwrap_or_else(|| Entry::new(car, &gates, frame.time))
        };
        let mut order: Vec<_> =
            cars.filter(|_| !gates.is_empty()).map(|car| (car, entry_of(car))).collect();
        order.sort_by(|(a, first), (b, second)| {
            let time = |entry: &Entry| entry.time.unwrap_or(f32::MAX);
            let to_go = |car: &Agent, entry: &Entry| entry.gate(&gates).distance_from(car.at());
            (time(first).total_cmp(&time(second)))
                .then(second.next.cmp(&first.next))
                .then(to_go(a, first).total_cmp(&to_go(b, second)))
        });
        for (position, (car, entry)) in (1_u32..).zip(&order) {
            entry.announce(&car.name, position, gates.len() as i64, facts);
        }
        let leader = order.first();
        let winner = leader.filter(|(_, entry)| entry.time.is_some());
        facts.set("leader", leader.map_or("", |(car, _)| &car.name));
        facts.set("winner", winner.map_or("", |(car, _)| &car.name));
        facts
            .set("finished", order.iter().filter(|(_, entry)| entry.time.is_some()).count() as i64);
    }

    fn check(&self) -> Result<(), String> {
        course::check(&self.checkpoints)
    }
}

impl Laps {
    fn gates(&self, level: &Level) -> Arc<Vec<Gate>> {
        let checkpoint = |&at| Gate { at, radius: self.checkpoint_radius, forward: Vec2::ZERO };
        match level.track().filter(|_| self.checkpoints.is_empty()) {
            Some(track) => level.cached([0, 0], || gates_round(track)),
            None => Arc::new(self.checkpoints.iter().map(checkpoint).collect()),
        }
    }
}

fn gates_round(track: &Track) -> Vec<Gate> {
    let points = track.points();
    let step = |index| {
        let [_, point, next] = around(points, index);
        point.centre.distance(next.centre)
    };
    let spacing = GATE_SPACING.min((0..points.len()).map(step).sum::<f32>() / FEWEST_GATES);
    let (mut gates, mut since_gate) = (Vec::new(), spacing);
    for (index, point) in points.iter().enumerate() {
        if since_gate >= spacing {
            let radius = point.left.max(point.right) + RUN_OFF;
            gates.push(Gate { at: point.centre, radius, forward: -track.normal(index).perp() });
            since_gate = 0.0;
        }
        since_gate += step(index);
    }
    gates
}

impl Gate {
    /// If a move passes the gate, the share of the move that was made by then.
    fn passed(&self, from: Vec2, to: Vec2) -> Option<f32> {
        if math::nearest_on_segment(self.at, from, to).distance(self.at) > self.radius {
            return None;
        }
        let (before, after) =
            ((self.at - from).dot(self.forward), (to - self.at).dot(self.forward));
        (after >= 0.0).then(|| if before > 0.0 { before / (before + after) } else { 1.0 })
    }

    /// The metres to the gate. Near one that has a direction, cars side by side are level.
    fn distance_from(&self, from: Vec2) -> f32 {
        let offset = self.at - from;
        let across = self.forward.perp_dot(offset).abs().min(self.radius - RUN_OFF).max(0.0);
        (offset.length_squared() - across * across).max(0.0).sqrt()
    }

    fn draw(&self, pen: Pen, trace: &mut Trace) {
        if self.forward == Vec2::ZERO {
            trace.circle(pen, self.at, self.radius);
        } else {
            let across = self.forward.perp() * (self.radius - RUN_OFF);
            trace.line(pen, self.at - across, self.at + across);
        }
    }
}

impl Entry {
    /// A car joins at the gate ahead of it. In the second half of a track, it is behind the line.
    fn new(car: &Agent, gates: &[Gate], time: f64) -> Self {
        let remoteness = |index: usize| {
            let [before, gate, _] = around(gates, index);
            let foot = math::nearest_on_segment(car.at(), before.at, gate.at);
            foot.distance(car.at()) - (gate.at - before.at).normalize_or_zero().dot(car.forward())
        };
        let nearest = (0..gates.len()).min_by(|&a, &b| remoteness(a).total_cmp(&remoteness(b)));
        let next = match nearest.filter(|_| gates[0].forward != Vec2::ZERO) {
            Some(index) if 2 * index > gates.len() => index as i64 - gates.len() as i64,
            Some(index) => index as i64,
            None => 1,
        };
        Self { next, lap_began: (next <= 1).then_some(time as f32), ..Self::default() }
    }

    fn gate<'g>(&self, gates: &'g [Gate]) -> &'g Gate {
        &gates[self.next.rem_euclid(gates.len() as i64) as usize]
    }

    /// Notes a gate passed at `time`, and returns the event if that ends a lap.
    fn pass(&mut self, time: f32, gates: usize, laps: u32) -> Option<&'static str> {
        let (passed, gates) = (self.next, gates as i64);
        self.next += 1;
        if passed <= 0 || passed % gates != 0 {
            return None;
        }
        self.last_lap = self.lap_began.replace(time).map(|began| time - began);
        self.best_lap = self.best_lap.into_iter().chain(self.last_lap).reduce(f32::min);
        self.time = (passed / gates >= i64::from(laps)).then_some(time);
        Some(if self.time.is_some() { "finished" } else { "lap" })
    }

    /// Times are 0 until they are set, so that a query can always name them.
    fn announce(&self, name: &str, position: u32, gates: i64, facts: &mut Facts) {
        facts.set(&format!("position_{name}"), position);
        facts.set(&format!("laps_{name}"), (self.next - 1).max(0) / gates);
        facts.set(&format!("checkpoint_{name}"), self.next.rem_euclid(gates));
        for (fact, time) in
            [("last_lap", self.last_lap), ("best_lap", self.best_lap), ("time", self.time)]
        {
            facts.set(&format!("{fact}_{name}"), time.unwrap_or_default());
        }
    }
}
