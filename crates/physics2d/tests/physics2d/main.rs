//! The backend, judged by where bodies end up.

mod balls;
mod discs;
mod edits;

use tickscope_core::prelude::*;
use tickscope_core::{
    AgentSpec, Contact, Disc, Grid, Kind, LayerSpec, PhysicsKind, Setup, Terrain, Watch, World,
};
use tickscope_physics2d::Rapier2d;

/// Runs flat out at the goal.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Charge {}

impl Behaviour for Charge {
    const NAME: &'static str = "test.charge";
    type State = ();

    fn decide(&self, _: &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        if let Some(goal) = intent.goal {
            let way = cx.offset_to(goal).normalize_or_zero();
            intent.motion = Motion::Velocity(way * cx.me.body.max_speed());
        }
    }
}

/// Announces the first contact of the run as facts.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct FirstContact {}

impl Rule for FirstContact {
    const NAME: &'static str = "test.first_contact";
    type State = Option<(bool, f32, f32)>;

    fn judge(&self, first: &mut Self::State, cx: &mut RuleCx<'_>) {
        let summary = |hit: &Contact| (hit.other.is_none(), hit.normal.x, hit.impulse);
        *first = first.or(cx.contacts.first().map(summary));
    }

    fn announce(&self, first: &Self::State, _: &Frame, facts: &mut Facts) {
        if let Some((wall, normal_x, impulse)) = *first {
            facts.set("with", if wall { "wall" } else { "body" });
            facts.set("normal_x", normal_x);
            facts.set("impulse", impulse);
        }
    }
}

/// A scenario in the making. Each agent has a kind of its own.
struct Scene(Setup);

impl Scene {
    fn plane() -> Self {
        let rule = LayerSpec::new(FirstContact::NAME);
        Self(Setup::default().with_physics(PhysicsKind::Rapier2d).with_rule(rule))
    }

    fn rows(rows: &[&str], cell: f32) -> Self {
        let level = Level::new(Terrain::Grid(Grid::from_rows(rows, cell).unwrap())).unwrap();
        Self(Self::plane().0.with_level(level))
    }

    fn rate(self, tick_rate: f64) -> Self {
        Self(self.0.with_tick_rate(tick_rate))
    }

    fn add(mut self, body: Body, at: [f32; 2], edit: impl FnOnce(&mut AgentSpec)) -> Self {
        let kind = Label::intern(&format!("kind{}", self.0.agents.len()));
        let stack = vec![LayerSpec::new(Charge::NAME)];
        self.0.kinds.insert(kind, Kind::new(body, stack));
        let mut spec = AgentSpec::new(kind, at.into());
        edit(&mut spec);
        self.0.agents.push(spec);
        self
    }

    fn charger(self, body: Body, at: [f32; 2], goal: [f32; 2]) -> Self {
        self.add(body, at, |spec| spec.goal = Some(goal.into()))
    }

    fn world(self) -> World {
        let mut registry = Registry::new().with_physics(PhysicsKind::Rapier2d, Rapier2d::default());
        registry.behaviour::<Charge>().rule::<FirstContact>();
        World::new(&registry, self.0).unwrap()
    }
}

/// Steps the world, shows `each` the agents after every tick, and returns them as they end.
fn run(world: &mut World, ticks: u32, mut each: impl FnMut(&[Agent])) -> Vec<Agent> {
    for _ in 0..ticks {
        world.step(&Watch::NONE);
        each(&world.frame().agents);
    }
    world.frame().agents.clone()
}

fn nimble(radius: f32, max_speed: f32) -> Body {
    Body::Disc(Disc::new(radius, max_speed, Some(20.0)))
}

/// Forty discs that all want the same corner of a room.
fn crowd() -> World {
    let crowd = |spec: &mut AgentSpec| {
        (spec.count, spec.scatter, spec.goal) = (40, 5.0, Some(Vec2::ZERO));
    };
    Scene::rows(&["......"; 6], 2.0).add(nimble(0.4, 4.0), [6.0, 6.0], crowd).world()
}
