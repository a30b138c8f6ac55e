//! A program written against release 0.1.0: a game, a plugin of its own, and their tests.
//!
//! Never edit this file. If it stops compiling or passing, a user's program has broken too.

use std::path::Path;
use tickscope::prelude::*;
use tickscope::timeline::{Recording, Timeline};
use tickscope::{
    AgentSpec, Game, Grid, Input, Kind, LayerSpec, Setup, Source, Threads, Watch, World,
};
use tickscope_testkit::{FaultKind, Run, assert_deterministic, assert_transcript};

type Failure = Box<dyn std::error::Error>;

const RANGE: Pen = Pen::new("shyness", Meaning::Threat);

/// Runs from whoever comes too close.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Shy {
    /// In metres.
    #[schemars(range(min = 0.0, max = 50.0))]
    range: f32,
}

impl Default for Shy {
    fn default() -> Self {
        Self { range: 2.0 }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
enum Mood {
    #[default]
    Calm,
    Fleeing,
}

impl Behaviour for Shy {
    const NAME: &'static str = "wild.shy";
    type State = Mood;

    fn decide(&self, mood: &mut Mood, intent: &mut Intent, cx: &mut Cx<'_>) {
        cx.trace.circle(RANGE, cx.me.at(), self.range);
        let nearest = cx.senses.nearest(cx.me, |_| true);
        match nearest.filter(|it| cx.trace.below(("distance", it.distance), ("range", self.range)))
        {
            Some(threat) => {
                if matches!(mood, Mood::Calm) {
                    cx.trace.event("bolted", Some(threat.agent.id));
                }
                *mood = Mood::Fleeing;
                let away = (-threat.offset).normalize_or(cx.me.forward());
                intent.motion = Motion::Velocity(away * cx.me.body.max_speed());
                cx.trace.why("too close").detail(format_args!("{} is close", threat.agent.name));
            }
            None => {
                *mood = Mood::Calm;
                cx.trace.why("nobody is near");
            }
        }
    }

    fn check(&self) -> Result<(), String> {
        if self.range == 13.0 { Err("that is unlucky".to_owned()) } else { Ok(()) }
    }
}

/// Gives every member the same role.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Herd {}

impl Coach for Herd {
    const NAME: &'static str = "wild.herd";
    type State = ();

    fn direct(&self, _: &mut (), orders: &mut [Order<'_>], cx: &mut CoachCx<'_>) {
        orders.iter_mut().for_each(|order| order.intent.role = Some(Label::new("grazer")));
        cx.trace.why("grazing");
    }
}

/// Counts the ticks.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Clock {}

impl Rule for Clock {
    const NAME: &'static str = "wild.clock";
    type State = u32;

    fn judge(&self, count: &mut u32, cx: &mut RuleCx<'_>) {
        *count += 1;
        cx.trace.why("ticking");
    }

    fn announce(&self, count: &u32, _: &Frame, facts: &mut Facts) {
        facts.set("count", *count);
    }
}

struct Wild;

impl Plugin for Wild {
    fn name(&self) -> &'static str {
        "wild"
    }

    fn register(&self, registry: &mut Registry) {
        registry.behaviour::<Shy>().coach::<Herd>().rule::<Clock>();
    }
}

pub fn registry() -> Registry {
    tickscope::registry().with(Wild)
}

const MEADOW: &str = r#"(
    ticks: 30,
    tick_rate: 10,
    kinds: {
        "deer": (body: Disc(radius: 0.4, max_speed: 2), stack: [("wild.shy", ())]),
        "walker": (body: Disc(radius: 0.4, max_speed: 1), stack: [("script.waypoints", (points: [(3, 0)], repeat: false))]),
    },
    agents: [(name: "doe", kind: "deer", team: "herd", at: (3.55, 0)), (name: "ann", kind: "walker", at: (0, 0))],
    teams: {"herd": (coach: ("wild.herd", ()))},
    rules: [("wild.clock", ())],
    expect: [Eventually("agent.mode == 'Fleeing'"), Never("distance('doe', 'ann') < 1")],
)"#;

const KINDS: &str = r#"(kinds: {
    "hero": (body: Disc(radius: 0.4, max_speed: 4)),
    "deer": (body: Disc(radius: 0.3, max_speed: 1), stack: [("wild.shy", ())]),
    "ghoul": (
        body: Disc(radius: 0.4, max_speed: 3),
        stack: [("monster.classic", (radius: 9, notices: ["hero"])), ("pathing.follow", ())],
    ),
})"#;

/// Plays a game with uneven frames, and returns how far the ghoul ends from the hero.
pub fn play(recording: &Path) -> Result<f32, Failure> {
    let registry = registry();
    let mut ai = Game::new(&registry, tickscope::scenario::parse_kinds(KINDS, &registry)?)?;
    ai.set_level(Grid::from_rows(&["......", "..#...", "..#..."], 1.0)?);
    ai.set_threads(Threads::new(1)?);
    ai.set_watch(Watch::ALL);
    ai.record(recording)?;

    let (hero, mut ghoul) = (Vec2::new(5.5, 0.5), Vec2::new(0.5, 0.5));
    for step in 0..40 {
        let dt = if step % 2 == 0 { 0.08 } else { 0.12 };
        if step == 20 {
            ai.set("kinds/deer/wild.shy/range", 0.5)?;
        }
        let mut frame = ai.frame(dt);
        frame.fact("wave", step / 10);
        frame.input(Input::from_stick(Vec2::X));
        frame.agent(1, "hero", hero).name("hero").team("living").heading(1.0).z(0.5);
        frame.agent(2, "ghoul", ghoul);
        if (10..30).contains(&step) {
            frame.agent(7, "deer", (4.5, 1.5)).velocity([0.0, 0.0]).goal((4.5, 2.5)).target(1);
        }
        let log = frame.agent(99, "crow", (1.0, 2.5)).body(Body::disc(0.2, 2.0)).log("crow.perch");
        log.trace.why("resting").detail(format_args!("resting on step {step}"));
        log.trace.line(Pen::new("gaze", Meaning::Route), Vec2::new(1.0, 2.5), ghoul);
        log.intent.purpose = Purpose::Wait;
        log.state(&step);

        let tick = frame.think()?;
        let wanted = tick.intent(AgentId(2)).and_then(|intent| intent.motion.velocity());
        ghoul += wanted.unwrap_or_default() * dt;
    }
    ai.stop_recording()?;
    Ok(ghoul.distance(hero))
}

/// Saves a run of the meadow with three branches.
pub fn edit_the_past(recording: &Path) -> Result<(), Failure> {
    let registry = registry();
    let mut timeline = Timeline::new(&registry, tickscope_testkit::setup(&registry, MEADOW))?;
    timeline.extend_to(19)?;
    timeline.edit(8, Command::set("kinds/deer/wild.shy/range", 3)?)?;
    timeline.rename(timeline.current().id, "warier")?;
    timeline.extend_to(19)?;
    let fawn = AgentSpec::new("deer", Vec2::new(2.0, 1.0)).named("fawn").in_team("herd");
    timeline.edit(12, Command::Spawn(Box::new(fawn)))?;
    timeline.rename(timeline.current().id, "with a fawn")?;
    timeline.set_input(13, Input::from_stick(Vec2::Y))?;
    timeline.extend_to(16)?;
    timeline.edit(16, Command::Remove("ann".into()))?;
    timeline.extend_to(19)?;
    Ok(timeline.save(recording)?)
}

#[test]
fn the_ghoul_reaches_the_hero_and_the_recording_says_why() -> Result<(), Failure> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("game.mcap");
    assert!(play(&path)? < 1.0);

    let recording = Recording::open(&path)?;
    assert!(recording.is_whole());
    let tick = recording.current().history.tick(15)?;
    assert_eq!(tick.frame.facts.number("wave"), Some(1.0));
    let (note, _) = tick.layers(Source::Agent(AgentId(7))).next().ok_or("no layer")?;
    assert_eq!((note.why.as_str(), note.mode), ("too close", Some(Label::new("Fleeing"))));
    Ok(())
}

#[test]
fn branches_are_saved_by_name() -> Result<(), Failure> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("meadow.mcap");
    edit_the_past(&path)?;
    let timeline = Timeline::open(&registry(), &path)?;
    let names: Vec<&str> = timeline.branches().map(|branch| branch.name.as_str()).collect();
    assert_eq!(names, ["main", "warier", "with a fawn"]);
    Ok(())
}

#[test]
fn the_deer_keeps_its_distance() {
    let run = Run::text(&registry(), MEADOW);
    run.assert_expectations();
    assert_deterministic(&registry(), run.setup());
    assert!(run.distance("doe", "ann") > 1.8);
    assert_eq!(run.facts().number("count"), Some(30.0));
    assert_eq!(run.modes("doe", "wild.shy")[..2], ["Calm", "Fleeing"]);
    assert_eq!(run.events("bolted")[0].0, 16);
    assert_eq!(run.history("doe")[0].1.role, Some(Label::new("grazer")));
    assert_transcript!(run.transcript().only(&["doe"]).ticks(..17), @r"
    tick  0  doe  wild.shy  Calm     nobody is near
    tick 16  doe  wild.shy  Fleeing  ann is close
    tick 16  doe  wild.shy           event: bolted (ann)
    ");
}

#[test]
fn the_classic_monster_still_snags_on_its_corner() {
    let run = Run::fixture(&registry(), "pathing/corner-snag.ron");
    assert!(run.faults().iter().any(|finding| finding.kind == FaultKind::Stuck));
}

#[test]
fn a_world_is_built_in_code_and_refuses_a_bad_edit() -> Result<(), Failure> {
    let setup = Setup::default()
        .with_seed(7)
        .with_kind("deer", Kind::new(Body::disc(0.4, 3.0), [LayerSpec::new("wild.shy")]))
        .with_agent(AgentSpec::new("deer", Vec2::ZERO).named("doe"))
        .with_agent(AgentSpec::new("deer", Vec2::X).named("stag"));
    let mut world = World::new(&registry(), setup)?;
    let refused = world.apply(Command::set("kinds/deer/wild.shy/range", 13)?);
    assert!(refused.is_err_and(|error| error.to_string().contains("unlucky")));
    world.step(&Watch::NONE);
    assert!(world.frame().find("doe")?.at().x < 0.0);
    Ok(())
}
