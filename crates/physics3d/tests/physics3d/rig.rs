//! A world whose agents are worked by hand.

use serde_json::json;
use tickscope_core::prelude::*;
use tickscope_core::*;
use tickscope_physics3d::Rapier3d;

/// Asks for a velocity, or else for pedals, or else to hold.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Hand {
    velocity: Option<[f32; 2]>,
    pedals: Option<[f32; 3]>,
}

impl Behaviour for Hand {
    const NAME: &'static str = "hand";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, _: &mut Cx<'_>) {
        intent.motion = match (self.velocity, self.pedals) {
            (Some(velocity), _) => Motion::Velocity(velocity.into()),
            (_, Some([throttle, steer_deg, brake])) => {
                Motion::Drive(Pedals { throttle, steer_deg, brake })
            }
            _ => Motion::Hold,
        };
    }
}

/// Announces the hardest contact so far.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Witness {}

impl Rule for Witness {
    const NAME: &'static str = "witness";
    type State = [f32; 4];

    fn judge(&self, state: &mut [f32; 4], cx: &mut RuleCx<'_>) {
        for contact in cx.contacts {
            if contact.impulse > state[0] {
                let wall = f32::from(contact.other.is_none());
                *state = [contact.impulse, contact.normal.x, contact.point.x, wall];
            }
        }
    }

    fn announce(&self, state: &[f32; 4], _: &Frame, facts: &mut Facts) {
        for (name, value) in ["impulse", "normal_x", "point_x", "wall"].iter().zip(state) {
            facts.set(name, *value);
        }
    }
}

#[derive(Clone)]
pub(crate) struct Rig(pub(crate) World);

/// An agent and its body. The agents of a rig are named "0", "1" and so on.
pub(crate) fn place(body: Body, at: [f32; 2], velocity: [f32; 2]) -> (Body, AgentSpec) {
    let mut spec = AgentSpec::new("", at.into());
    spec.velocity = velocity.into();
    (body, spec)
}

pub(crate) fn car() -> Body {
    Body::Car(Car::default())
}

pub(crate) fn yard() -> Terrain {
    Terrain::Open { size: Vec2::splat(40.0), edges: Edges::Walls }
}

impl Rig {
    pub(crate) fn new(
        terrain: Terrain,
        tick_rate: f64,
        agents: impl IntoIterator<Item = (Body, AgentSpec)>,
    ) -> Self {
        let mut registry = Registry::new().with_physics(PhysicsKind::Rapier3d, Rapier3d::default());
        registry.behaviour::<Hand>().rule::<Witness>();
        let mut setup = Setup::default()
            .with_tick_rate(tick_rate)
            .with_physics(PhysicsKind::Rapier3d)
            .with_level(Level::new(terrain).unwrap())
            .with_rule(LayerSpec::new("witness"));
        for (index, (body, mut spec)) in agents.into_iter().enumerate() {
            let kind = Label::intern(&index.to_string());
            let stack = vec![LayerSpec::new("hand")];
            setup.kinds.insert(kind, Kind::new(body, stack));
            spec.kind = kind;
            setup.agents.push(spec.named(kind.as_str()));
        }
        Self(World::new(&registry, setup).unwrap())
    }

    /// One body at the origin of an endless plane, at 60 ticks a second.
    pub(crate) fn alone(body: Body, speed: f32) -> Self {
        Self::new(Terrain::Plane, 60.0, [place(body, [0.0; 2], [speed, 0.0])])
    }

    pub(crate) fn set(&mut self, path: &str, value: serde_json::Value) {
        self.0.apply(Command::set(&format!("agents/{path}"), value).unwrap()).unwrap();
    }

    /// Throttle, steering and brake for the first agent.
    pub(crate) fn pedals(&mut self, pedals: [f32; 3]) {
        self.set("0/hand/pedals", json!(pedals));
    }

    /// Runs on, and returns the first agent after each tick.
    pub(crate) fn run(&mut self, seconds: f32) -> Vec<Agent> {
        let ticks = (seconds / self.0.frame().dt).round() as usize;
        let step = |_| {
            self.0.step(&Watch::NONE);
            self.agent(0).clone()
        };
        (0..ticks).map(step).collect()
    }

    pub(crate) fn agent(&self, index: usize) -> &Agent {
        &self.0.frame().agents[index]
    }

    pub(crate) fn fact(&self, name: &str) -> f32 {
        self.0.frame().facts.number(name).unwrap() as f32
    }
}

/// The cosine of the car's tilt.
pub(crate) fn upright(agent: &Agent) -> f32 {
    (agent.chassis.as_ref().unwrap().rotation * Vec3::Z).z
}

#[track_caller]
pub(crate) fn assert_near(found: f32, wanted: f32, within: f32) {
    assert!((found - wanted).abs() <= within, "{found} is not within {within} of {wanted}");
}
