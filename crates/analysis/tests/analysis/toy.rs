//! Small behaviours with known habits, and ways to run them.

use std::sync::atomic::{AtomicU32, Ordering};
use tickscope_analysis::{Detectors, Finding};
use tickscope_core::prelude::*;
use tickscope_core::{PhysicsKind, Setup, Tick, Watch, World};

pub(crate) fn registry() -> Registry {
    let mut registry = Registry::new()
        .with(tickscope_script::ScriptPlugin)
        .with(tickscope_chase::ChasePlugin)
        .with(tickscope_driving::DrivingPlugin)
        .with(tickscope_monster::MonsterPlugin)
        .with(tickscope_pathing::PathingPlugin)
        .with(tickscope_steering::SteeringPlugin)
        .with_physics(PhysicsKind::Rapier2d, tickscope_physics2d::Rapier2d::default())
        .with_physics(PhysicsKind::Rapier3d, tickscope_physics3d::Rapier3d::default());
    registry.behaviour::<Toy>().behaviour::<Guard>().rule::<Clock>();
    registry
}

/// A scenario from its fields.
pub(crate) fn setup(fields: &str) -> Setup {
    tickscope_testkit::setup(&registry(), &format!("Scenario({fields})"))
}

pub(crate) fn run(setup: Setup, watch: Watch) -> impl Iterator<Item = Tick> {
    let ticks = setup.ticks;
    let mut world = World::new(&registry(), setup).unwrap();
    (0..ticks).map(move |_| world.step(&watch))
}

pub(crate) fn findings(ticks: impl IntoIterator<Item = Tick>) -> Vec<Finding> {
    let mut detectors = Detectors::new();
    ticks.into_iter().for_each(|tick| detectors.push(&tick));
    detectors.finish()
}

/// Each kind and agent once, as in `deadlock east, deadlock west`.
pub(crate) fn summary(findings: &[Finding]) -> String {
    let mut names: Vec<_> = findings.iter().map(|it| format!("{} {}", it.kind, it.agent)).collect();
    names.sort();
    names.dedup();
    names.join(", ")
}

/// A guard that sees the hero from tick 30 on, a hero who walks west, and a rock with no layers.
pub(crate) fn guarded_hero(more: &str) -> Setup {
    setup(&format!(
        r#"ticks: 60, tick_rate: 10, level: Open(size: (20, 20), edges: Wrap),
        kinds: {{
            "guard": (body: Disc(radius: 0.5, max_speed: 2), stack: [("toy.guard", ()), ("toy.act", (habit: Watch))]),
            "player": (body: Disc(radius: 0.5, max_speed: 2), stack: [("script.cruise", (velocity: (-1, 0)))]),
            "rock": (body: Disc(radius: 0.5, max_speed: 0)),
        }},
        agents: [
            (name: "guard", kind: "guard", at: (1, 5.3)),
            (name: "hero", kind: "player", at: (7.95, 5.3)),
            (name: "rock", kind: "rock", at: (19, 5.3)),
        ],
        rules: [("toy.clock", ())], {more}"#
    ))
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Guard {
    radius: f32,
}

impl Default for Guard {
    fn default() -> Self {
        Self { radius: 4.0 }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Mind {
    mode: Mood,
    count: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Mood {
    #[default]
    Calm,
    Alert,
}

impl Behaviour for Guard {
    const NAME: &'static str = "toy.guard";
    type State = Mind;

    fn decide(&self, mind: &mut Mind, intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(hero) = cx.senses.named("hero") else { return };
        let distance = cx.offset_to(hero.at()).length();
        cx.trace.value("worry", 0.1);
        cx.trace.why("all quiet");
        if cx.trace.at_most(("distance", distance), ("radius", self.radius)) {
            if mind.mode == Mood::Calm {
                cx.trace.event("saw", Some(hero.id));
            }
            (mind.mode, mind.count, intent.target) = (Mood::Alert, mind.count + 1, Some(hero.id));
            cx.trace.choice(format_args!("shout"), 0.75, true);
            cx.trace.choice(format_args!("hide"), 0.25, false);
            cx.trace.why("in range").detail(format_args!("hero is {distance:.2} away"));
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Clock {
    head_start: u32,
}

impl Rule for Clock {
    const NAME: &'static str = "toy.clock";
    type State = ();

    fn judge(&self, (): &mut (), cx: &mut RuleCx<'_>) {
        cx.trace.why("ticking");
    }

    fn announce(&self, (): &(), frame: &Frame, facts: &mut Facts) {
        facts.set("seconds", frame.time as u32 + self.head_start);
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Toy {
    habit: Habit,
    /// In seconds, for the habits that alternate.
    period: f32,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
enum Habit {
    #[default]
    Watch,
    Seek,
    /// Seeks, but waits while anyone is just ahead.
    Polite,
    Pace,
    Zigzag,
    Wander,
    Orbit,
    MeantOrbit,
    Lap,
    SwapMood,
    SwapTarget,
    SwapRole,
    Throttle,
    Coast,
    NotANumber,
    CountInStatic,
    RememberTracing,
    ReadThread,
}

impl Behaviour for Toy {
    const NAME: &'static str = "toy.act";
    type State = Mind;

    fn decide(&self, mind: &mut Mind, intent: &mut Intent, cx: &mut Cx<'_>) {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        let (me, dt) = (cx.me, cx.senses.dt);
        let beat = ((cx.senses.time as f32 + dt / 2.0) / self.period.max(dt)) as u64;
        let sign = if beat.is_multiple_of(2) { 1.0 } else { -1.0 };
        let way = cx.destination(intent).map_or(Vec2::ZERO, |place| cx.offset_to(place));
        let go = |way: Vec2| Motion::Velocity(way.normalize_or_zero() * me.body.max_speed());
        let seek = |way: Vec2| Motion::Velocity((way / dt).clamp_length_max(me.body.max_speed()));
        let round = |way: Vec2| go(way.perp() + way.normalize() * me.body.max_speed() * dt / 2.0);
        match self.habit {
            Habit::Watch => {}
            Habit::Seek => intent.motion = seek(way),
            Habit::Polite => {
                let near = cx.senses.neighbours(me, 3.0 * me.radius());
                if near.iter().any(|other| other.offset.dot(way) > 0.0) {
                    intent.purpose = Purpose::Wait;
                } else {
                    intent.motion = seek(way);
                }
            }
            Habit::Pace => intent.motion = go(Vec2::Y * sign),
            Habit::Zigzag => intent.motion = go(Vec2::new(1.0, sign)),
            Habit::Wander => intent.motion = go(math::direction((beat * beat) as f32)),
            Habit::Orbit => intent.motion = round(way),
            Habit::MeantOrbit => (intent.motion, intent.purpose) = (round(way), Purpose::Circle),
            Habit::Lap => {
                let ahead = math::rotate(me.at().normalize() * 100.0, 0.3);
                (intent.goal, intent.motion) = (Some(ahead), go(ahead - me.at()));
            }
            Habit::SwapMood => mind.mode = if sign > 0.0 { Mood::Calm } else { Mood::Alert },
            Habit::SwapTarget => intent.target = Some(AgentId(1 + beat % 2)),
            Habit::SwapRole => intent.role = Some(["a", "b", "c"][beat as usize % 3].into()),
            Habit::Throttle => {
                intent.motion = Motion::Drive(Pedals { throttle: 1.0, ..Pedals::default() });
            }
            Habit::Coast => intent.motion = Motion::Drive(Pedals::default()),
            Habit::NotANumber if beat == 1 => intent.motion = Motion::Velocity(Vec2::NAN),
            Habit::NotANumber => {}
            Habit::CountInStatic => mind.count = CALLS.fetch_add(1, Ordering::Relaxed),
            Habit::RememberTracing => mind.count += u32::from(beat > 0 && cx.trace.is_on()),
            Habit::ReadThread => {
                let in_pool = std::thread::current().name().is_none();
                intent.motion = go(if in_pool { Vec2::X } else { Vec2::Y });
            }
        }
    }
}
