//! One chaser and one target, and measurements from their positions alone.

use crate::{registry, weave::Weave};
use std::sync::LazyLock;
use tickscope_core::{Registry, Rng, Setup, Vec2, Watch, World, math};

static REGISTRY: LazyLock<Registry> = LazyLock::new(registry);

pub(crate) const RATES: [f32; 3] = [30.0, 60.0, 240.0];
/// Every length is multiplied by these: a range of 1 km, and one of 10 m.
pub(crate) const SCALES: [f32; 2] = [1.0, 0.01];

/// Lengths are given, and measured, before `scale`. The chaser starts at the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Duel {
    pub(crate) behaviour: &'static str,
    pub(crate) parameters: &'static str,
    pub(crate) rate: f32,
    pub(crate) scale: f32,
    pub(crate) seconds: f32,
    pub(crate) wrap: Option<Vec2>,
    pub(crate) speed: f32,
    pub(crate) accel: Option<f32>,
    pub(crate) launch: Vec2,
    pub(crate) target: Vec2,
    pub(crate) target_velocity: Vec2,
    pub(crate) weave: Weave,
}

impl Duel {
    /// Range 1000 and speed 300, on a random bearing, at every tick rate and scale. The chaser
    /// points at the target, which flees at aspect 0.
    pub(crate) fn all(behaviour: &'static str, target_speed: f32, aspect_deg: f32) -> Vec<Self> {
        let mut rng = Rng::new(aspect_deg.to_bits().into(), behaviour);
        let mut duel = |rate, scale| {
            let sight = rng.direction();
            Self {
                behaviour,
                parameters: "",
                rate,
                scale,
                seconds: 8.0,
                wrap: None,
                speed: 300.0,
                accel: None,
                launch: sight * 300.0,
                target: sight * 1000.0,
                target_velocity: math::rotate(sight, aspect_deg.to_radians()) * target_speed,
                weave: Weave::default(),
            }
        };
        RATES.iter().flat_map(|&rate| SCALES.map(|scale| duel(rate, scale))).collect()
    }

    /// [`Duel::all`], at every 15° of aspect.
    pub(crate) fn all_aspects(behaviour: &'static str, speed: f32) -> impl Iterator<Item = Self> {
        (0..24).flat_map(move |step| Self::all(behaviour, speed, step as f32 * 15.0))
    }

    /// The target's speed along the line of sight, and across it.
    fn aspect(&self) -> (f32, f32) {
        let sight = self.target.normalize();
        (sight.dot(self.target_velocity), sight.perp_dot(self.target_velocity))
    }

    /// R(p + v·cos a)/(p² − v²).
    pub(crate) fn pursuit_time(&self) -> f32 {
        let (p, v) = (self.speed, self.target_velocity.length());
        self.target.length() * (p + self.aspect().0) / (p * p - v * v)
    }

    /// R/(√(p² − v²·sin²a) − v·cos a). It is negative or NaN if they cannot meet.
    pub(crate) fn intercept_time(&self) -> f32 {
        let (along, across) = self.aspect();
        self.target.length() / ((self.speed * self.speed - across * across).sqrt() - along)
    }

    pub(crate) fn setup(&self) -> Setup {
        let Self { behaviour, parameters, rate, scale, .. } = *self;
        let pair = |it: Vec2| format!("{:?}", (it.x * scale, it.y * scale));
        let level = self.wrap.map(|it| format!("level: Open(size: {}, edges: Wrap),", pair(it)));
        let accel = self.accel.map(|accel| format!("max_accel: {}", accel * scale));
        let Weave { accel: pull, period, phase, square } = self.weave;
        let text = format!(
            r#"Scenario(tick_rate: {rate}, ticks: {ticks}, {level}
            kinds: {{
                "chaser": (body: Disc(radius: {scale}, max_speed: {speed}, {accel}),
                    stack: [("chase.{behaviour}", ({parameters}))]),
                "target": (body: Disc(radius: {scale}, max_speed: 10000), stack: [("test.weave",
                    (accel: {pull}, period: {period}, phase: {phase}, square: {square}))]),
            }},
            agents: [
                (name: "chaser", kind: "chaser", at: (0, 0), velocity: {launch}, target: "target"),
                (name: "target", kind: "target", at: {target}, velocity: {velocity}),
            ])"#,
            ticks = (self.seconds * rate) as u64,
            level = level.unwrap_or_default(),
            speed = self.speed * scale,
            accel = accel.unwrap_or_default(),
            pull = pull * scale,
            launch = pair(self.launch),
            target = pair(self.target),
            velocity = pair(self.target_velocity),
        );
        tickscope_testkit::setup(&REGISTRY, &text)
    }

    /// Each tick in turn, simulated as it is asked for.
    pub(crate) fn steps(self) -> impl Iterator<Item = Step> {
        let mut world = World::new(&REGISTRY, self.setup()).unwrap();
        (0..world.setup().ticks).map(move |tick| {
            let places = |world: &World| [0, 1].map(|index| world.frame().agents[index].at());
            let before = places(&world);
            assert!(world.step(&Watch::NONE).decisions.failures.is_empty(), "{self:?}");
            let after = places(&world);
            let offset = |from, to| world.frame().level.offset(from, to) / self.scale;
            let (gap, moved) = (offset(before[0], before[1]), offset(before[0], after[0]));
            let next_gap = gap + offset(before[1], after[1]) - moved;
            Step { time: tick as f32 / self.rate, gap, next_gap, velocity: moved * self.rate }
        })
    }

    /// When the centres first come within `radius`, between ticks too.
    pub(crate) fn capture(self, radius: f32) -> Option<Capture> {
        let step = self.steps().find(|step| step.nearest().length() <= radius)?;
        let (way, length) = (step.next_gap - step.gap).normalize_and_length();
        let half_chord = (radius * radius - way.perp_dot(step.gap).powi(2)).max(0.0).sqrt();
        let travelled = (-way.dot(step.gap) - half_chord).max(0.0);
        let time = step.time + travelled / length / self.rate;
        Some(Capture { time, rest: Self { target: step.gap + way * travelled, ..self } })
    }

    /// The closest approach before the gap first grows again.
    pub(crate) fn first_pass(self) -> f32 {
        let mut steps = self.steps().skip_while(|step| !step.is_closing());
        steps.find(|step| !step.is_closing()).map_or(f32::INFINITY, |it| it.nearest().length())
    }
}

/// One tick. A gap runs from the chaser to the target.
pub(crate) struct Step {
    pub(crate) time: f32,
    pub(crate) gap: Vec2,
    pub(crate) next_gap: Vec2,
    /// The chaser's.
    pub(crate) velocity: Vec2,
}

impl Step {
    pub(crate) fn nearest(&self) -> Vec2 {
        math::nearest_on_segment(Vec2::ZERO, self.gap, self.next_gap)
    }

    /// Whether the gap is still shrinking at the end of the tick.
    fn is_closing(&self) -> bool {
        self.next_gap.dot(self.next_gap - self.gap) < 0.0
    }
}

pub(crate) struct Capture {
    pub(crate) time: f32,
    /// The chase that is left, by which a formula allows for the capture radius.
    pub(crate) rest: Duel,
}

/// Fails unless every duel measures at most `limit`. With `--nocapture`, prints the worst.
#[track_caller]
pub(crate) fn assert_at_most(
    what: &str,
    limit: f32,
    duels: impl IntoIterator<Item = Duel>,
    measure: impl Fn(Duel) -> f32,
) {
    let results: Vec<_> = duels.into_iter().map(|duel| (measure(duel).abs(), duel)).collect();
    let (worst, duel) = results.iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("{what}: at worst {worst} in {} runs", results.len());
    let over = results.iter().filter(|result| result.0 > limit).count();
    assert!(*worst <= limit, "{what}: {over} are above {limit}; the worst is {worst} in {duel:?}");
}
