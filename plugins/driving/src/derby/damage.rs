//! `driving.damage`: the referee of a derby.

use super::sides::{Harm, Side};
use crate::footprint::Footprint;
use crate::marshal::{self, Records};
use tickscope_core::Contact;
use tickscope_core::prelude::*;

const HEALTH: Pen = Pen::new("health", Meaning::Guide);
const HIT: Pen = Pen::new("hits", Meaning::Threat);

/// Takes health for each hit by the side that it lands on, stops and tows away wrecks, puts
/// overturned cars back on their wheels, and names the last one running.
///
/// Facts: `running` (a count), `winner` (empty until there is one), and `health_NAME` for each car.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Damage {
    /// What each car starts with.
    #[schemars(range(min = 1.0, max = 1_000_000.0))]
    health: f32,
    /// The health lost for each m/s by which a hit jolts a car, at a weight of 1.
    #[schemars(range(min = 0.0, max = 1000.0))]
    severity: f32,
    harm: Harm,
    /// Whether hitting a wall hurts too.
    walls_hurt: bool,
    /// The kinds that take part. Left out, every car does.
    kinds: Vec<KindName>,
    /// The seconds that a wreck stands before it is towed away.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    towing_time: f32,
    /// The seconds that a car lies overturned before it is put back on its wheels.
    #[schemars(range(min = 0.1, max = 600.0))]
    righting_time: f32,
}

impl Default for Damage {
    fn default() -> Self {
        Self {
            health: 100.0,
            severity: 5.0,
            harm: Harm::default(),
            walls_hurt: true,
            kinds: Vec::new(),
            towing_time: 3.0,
            righting_time: 2.0,
        }
    }
}

/// One car's derby.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Condition {
    /// The health that it has lost.
    damage: f32,
    /// The seconds since it was wrecked.
    wrecked: Option<f32>,
    /// The seconds that it has lain overturned.
    overturned: f32,
}

impl Rule for Damage {
    const NAME: &'static str = "driving.damage";
    type State = Records<Condition>;

    fn judge(&self, cars: &mut Self::State, cx: &mut RuleCx<'_>) {
        let frame = cx.after;
        let decided = self.winner(cars, frame).is_some();
        for car in self.entrants(frame) {
            let condition = cars.entry(car.id).or_default();
            if condition.wrecked.is_some() {
                self.tow(car, condition, cx);
            } else if !decided {
                self.assess(car, condition, cx);
            }
        }
        let running = self.running(cars, frame).count();
        match self.winner(cars, frame) {
            Some(car) => {
                if !decided {
                    cx.trace.event("won", Some(car.id));
                }
                cx.trace
                    .why("one car is left")
                    .detail(format_args!("{} is the last one running", car.name));
            }
            None if running == 0 => _ = cx.trace.why("no car is left"),
            None => {
                cx.trace.why("the derby is on").detail(format_args!("{running} cars are running"))
            }
        }
    }

    fn announce(&self, cars: &Self::State, frame: &Frame, facts: &mut Facts) {
        for car in self.entrants(frame) {
            let damage = cars.get(&car.id).map_or(0.0, |condition| condition.damage);
            facts.set(&format!("health_{}", car.name), (self.health - damage).max(0.0));
        }
        facts.set("running", self.running(cars, frame).count() as i64);
        facts.set("winner", self.winner(cars, frame).map_or("", |car| &car.name));
    }
}

impl Damage {
    fn entrants<'f>(&self, frame: &'f Frame) -> impl Iterator<Item = &'f Agent> {
        frame.agents.iter().filter(|agent| marshal::takes_part(&self.kinds, agent))
    }

    fn running<'f>(
        &self,
        cars: &Records<Condition>,
        frame: &'f Frame,
    ) -> impl Iterator<Item = &'f Agent> {
        let is_wreck = |condition: &Condition| condition.wrecked.is_some();
        self.entrants(frame).filter(move |car| !cars.get(&car.id).is_some_and(is_wreck))
    }

    fn winner<'f>(&self, cars: &Records<Condition>, frame: &'f Frame) -> Option<&'f Agent> {
        let mut running = self.running(cars, frame);
        running.next().filter(|_| running.next().is_none() && cars.len() > 1)
    }

    fn assess(&self, car: &Agent, condition: &mut Condition, cx: &mut RuleCx<'_>) {
        for contact in cx.contacts {
            condition.damage += self.damage_from(contact, car, &mut cx.trace);
        }
        let health = self.health - condition.damage;
        if health > 0.0 {
            let above = car.at() + Vec2::Y * car.radius();
            cx.trace.text(HEALTH, above, format_args!("{:.0}", health.ceil()));
            marshal::right_if_overturned(car, &mut condition.overturned, self.righting_time, cx);
            return;
        }
        condition.wrecked = Some(0.0);
        cx.trace.event("wrecked", Some(car.id));
        // The body enforces this, so it stops whoever is driving.
        cx.commands.extend(Command::set(&format!("agents/{}/body/max_speed", car.name), 0.0));
    }

    fn damage_from(&self, contact: &Contact, car: &Agent, trace: &mut Trace) -> f32 {
        let involved = contact.agent == car.id || contact.other == Some(car.id);
        let counts = involved && (self.walls_hurt || contact.other.is_some());
        let Some(body) = car.body.car().filter(|_| counts) else { return 0.0 };
        let side = Side::of(&Footprint::of(car), contact.point.truncate());
        let damage = self.severity * self.harm.of(side, contact.impulse / body.mass);
        if damage > 0.0 {
            let what = match side {
                Side::Nose => "hit on the nose",
                Side::Flank => "hit on the flank",
                Side::Tail => "hit on the tail",
            };
            trace.event(what, Some(car.id));
            trace.cross(HIT, contact.point.truncate());
        }
        damage
    }

    fn tow(&self, car: &Agent, condition: &mut Condition, cx: &mut RuleCx<'_>) {
        let seconds = condition.wrecked.get_or_insert_default();
        *seconds += cx.after.dt;
        if *seconds >= self.towing_time {
            cx.trace.event("towed away", Some(car.id));
            cx.commands.push(Command::Remove(car.name.clone()));
        }
    }
}
