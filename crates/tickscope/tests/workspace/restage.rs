//! Restaged moments, judged by running their files beside the recording.

use crate::yard::{Yard, open};
use std::path::Path;
use tickscope::scenario::{Document, Edit, Scenario, write_scenario};
use tickscope::timeline::{Mover, Recorder, RestageOptions, Timeline};
use tickscope::{Command, PhysicsKind, Registry, Setup, Tick, Watch, World};

/// The scenario as it loads from its file.
fn restaged(
    registry: &Registry,
    timeline: &mut Timeline,
    tick: u64,
    options: &RestageOptions,
) -> Setup {
    let folder = tempfile::tempdir().unwrap();
    let (restaging, path) =
        (timeline.restage(tick, options).unwrap(), folder.path().join("moment.ron"));
    write_scenario(&restaging.setup, &path).unwrap();
    let scenario = Scenario::load(&path, registry).unwrap();
    assert!(
        !scenario.notes().iter().any(|note| note.contains("restaged")),
        "{:?}",
        scenario.notes()
    );
    scenario.into_setup()
}

fn lasting(ticks: u64) -> RestageOptions {
    let mut options = RestageOptions::default();
    options.ticks = Some(ticks);
    options
}

fn run(registry: &Registry, setup: Setup) -> impl Iterator<Item = Tick> + use<> {
    let (ticks, mut world) = (setup.ticks, World::new(registry, setup).unwrap());
    (0..ticks).map(move |_| world.step(&Watch::NONE))
}

/// The farthest that anyone gets from the recording. It checks that the scenario says the same.
pub(crate) fn drift(registry: &Registry, timeline: &mut Timeline, tick: u64, ticks: u64) -> f32 {
    let setup = restaged(registry, timeline, tick, &lasting(ticks));
    let claimed = setup.restaged.as_ref().unwrap().drift.last().map_or(0.0, |it| it.0);
    let recorded = timeline.current().history.ticks_in(tick..tick + ticks).map(Result::unwrap);
    let mut worst = 0.0_f32;
    for (ours, theirs) in run(registry, setup).zip(recorded) {
        assert_eq!(
            ours.frame.agents.len(),
            theirs.frame.agents.len(),
            "tick {}",
            theirs.frame.tick
        );
        for agent in &theirs.frame.agents {
            let at = ours.frame.find(&agent.name).unwrap().at();
            worst = worst.max(theirs.frame.level.offset(agent.at(), at).length());
        }
    }
    assert!((worst - claimed).abs() < 1e-3, "it says {claimed}, and drifts {worst}");
    worst
}

fn record(registry: &Registry, setup: Setup, path: &Path) -> Timeline {
    let mut recorder = Recorder::create(path, &setup, Mover::World).unwrap();
    run(registry, setup).for_each(|tick| recorder.push(tick).unwrap());
    recorder.finish().unwrap();
    Timeline::open(registry, path).unwrap()
}

#[test]
fn every_gallery_scene_restages_and_a_kinematic_one_does_not_drift() {
    let (registry, folder) = (tickscope::registry(), tempfile::tempdir().unwrap());
    for fixture in tickscope_fixtures::all() {
        let scenario =
            Scenario::parse(fixture.text, fixture.path, &tickscope_fixtures::file, &registry);
        let setup = scenario.unwrap().into_setup().with_ticks(700);
        if setup.agents.iter().map(|spec| spec.count).sum::<usize>() > 300 {
            continue;
        }
        let (physics, mut timeline) =
            (setup.physics, record(&registry, setup, &folder.path().join("run.mcap")));
        let drifts = [0, 131, 397].map(|tick| drift(&registry, &mut timeline, tick, 300));
        println!("{:36} {physics:?} {drifts:.3?}", fixture.path);
        assert!(
            physics != PhysicsKind::Kinematic || drifts == [0.0; 3],
            "{}: {drifts:?}",
            fixture.path
        );
    }
}

const BUSY: &str = r#"(
    ticks: 900,
    level: Rows(rows: ["..............", "......#.......", "..............", "......#.......", ".............."]),
    regions: {"door": (is: Door, polygon: [(6, 2), (7, 2), (7, 3), (6, 3)])},
    kinds: {
        "hero": (stack: [("script.player", ())], body: Disc(radius: 0.3, max_speed: 2)),
        "crate": (),
        "imp": (
            body: Disc(radius: 0.3, max_speed: 2, turn_rate_deg: 200), props: {"zeal": 1},
            stack: [
                ("decide.select", (options: [
                    (name: "hunt", when: "time > 2.5 && agent.props.zeal > 0", stack: [("monster.hunter", (notices: ["hero"], hears: ["bell"]))]),
                    (name: "roam", stack: [("steering.wander", ())]),
                ])),
                ("pathing.follow", ()), ("steering.avoid", ()),
            ],
        ),
    },
    agents: [(name: "hero", kind: "hero", at: (1, 1)), (kind: "crate", at: (9, 4)), (kind: "imp", at: (10, 2), count: 6, scatter: 2)],
    commands: [
        (tick: 20, input: (stick: (1, 0.3))), (tick: 250, input: (stick: (-0.4, 1))), (tick: 400, input: (stick: (0, 0))),
        (tick: 60, remove: "imp-2"), (tick: 80, set: "kinds/imp/body/max_speed", to: 2.5),
        (tick: 90, set: "agents/imp-3/monster.hunter/radius", to: 3), (tick: 100, set: "kinds/imp/monster.hunter/memory", to: 1),
        (tick: 220, spawn: (kind: "imp", at: (3, 3), count: 2, scatter: 1, target: "hero")),
        (tick: 240, set: "regions/door/shut", to: true), (tick: 260, emit: (what: "bell", at: (2, 2), range: 20, source: "hero")),
        (tick: 300, paint: (tiles: [(3, 1)])), (tick: 330, set: "kinds/imp/props/zeal", to: 0), (tick: 350, remove: "imp-4"),
        (tick: 380, remove: "imp-5"), (tick: 380, spawn: (name: "imp-5", kind: "imp", at: (2, 4))), (tick: 390, launch: (id: 10, velocity: (1, 0))),
        (tick: 430, remove: "imp-6"), (tick: 470, set: "kinds/imp/stack", to: [("steering.wander", ())]),
        (tick: 470, spawn: (name: "imp-6", kind: "imp", at: (2, 4), overrides: {"steering.wander": (whim: 2)})),
        (tick: 420, set: "agents/imp-1/at", to: (12, 4)), (tick: 450, set: "kinds/imp/props/zeal", to: 1),
    ],
)"#;

#[test]
fn our_own_world_goes_on_bit_for_bit_whatever_its_commands_and_so_does_a_restaging_of_that() {
    let (registry, folder) = (tickscope::registry(), tempfile::tempdir().unwrap());
    let setup = tickscope_testkit::setup(&registry, BUSY);
    let mut timeline = record(&registry, setup, &folder.path().join("run.mcap"));
    let history = timeline.current().history.clone();
    for tick in (0..600).step_by(20).chain([221, 599]) {
        let setup = restaged(&registry, &mut timeline, tick, &lasting(300));
        for (ours, theirs) in run(&registry, setup).zip(history.ticks_in(tick..900)) {
            assert_eq!(ours.hash, theirs.unwrap().hash, "from {tick}, at {}", ours.frame.tick);
        }
    }
    let setup = restaged(&registry, &mut timeline, 200, &RestageOptions::default());
    assert_eq!(setup.ticks, 700);
    let follow =
        Vec::from_iter(setup.restaged.as_ref().unwrap().follow.iter().map(|it| it.to_string()));
    assert_eq!(follow, ["crate-1", "hero"]);

    let mut again = record(&registry, setup, &folder.path().join("again.mcap"));
    assert_eq!(again.check_reproduction().unwrap(), None);
    assert!(again.explain(50, "imp-1").unwrap().tick.decisions.details.len() == 1);
    let last = run(&registry, restaged(&registry, &mut again, 100, &lasting(300))).last().unwrap();
    assert_eq!(last.hash, history.tick(599).unwrap().hash);
}

fn recorded_yard(steps: &'static [f32], path: &Path) -> Timeline {
    let mut yard = Yard::new(5);
    yard.steps = steps;
    yard.play(350);
    yard.ai.record(path).unwrap();
    yard.play(900);
    yard.ai.stop_recording().unwrap();
    open(path)
}

#[test]
fn whatever_a_game_wrote_replays_as_it_was_recorded() {
    let (registry, folder) = (tickscope::registry(), tempfile::tempdir().unwrap());
    let mut timeline = recorded_yard(&[1.0 / 60.0], &folder.path().join("run.mcap"));
    for tick in [350, 420, 500, 777] {
        let setup = restaged(&registry, &mut timeline, tick, &lasting(400));
        let recorded = timeline.current().history.ticks_in(tick..u64::MAX).map(Result::unwrap);
        for (ours, theirs) in run(&registry, setup).zip(recorded) {
            let written = |tick: &Tick| {
                let agents = tick.frame.agents.iter();
                let agents = agents.map(|it| {
                    (it.id, it.name.clone(), it.props.clone(), it.goal, it.suspended, it.body)
                });
                (
                    Vec::from_iter(agents),
                    tick.frame.facts.clone(),
                    tick.frame.stimuli.clone(),
                    tick.frame.level.fingerprint(),
                )
            };
            assert_eq!(written(&ours), written(&theirs), "tick {}", theirs.frame.tick);
        }
        let drift = drift(&registry, &mut timeline, tick, 180);
        assert!(drift < 0.5, "{drift} from {tick}");
    }
}

#[test]
fn frames_of_uneven_length_keep_their_lengths_and_so_their_random_choices() {
    let (registry, folder) = (tickscope::registry(), tempfile::tempdir().unwrap());
    let mut timeline = recorded_yard(&[0.011, 0.034, 0.015], &folder.path().join("run.mcap"));
    for tick in (400..1000).step_by(67) {
        let drift = drift(&registry, &mut timeline, tick, 150);
        assert!(drift < 0.1, "{drift} from {tick}");
    }
    let setup = restaged(&registry, &mut timeline, 1239, &lasting(14));
    let lengths = Vec::from_iter(run(&registry, setup).map(|tick| tick.frame.dt));
    assert_eq!((&lengths[..3], lengths[13]), (&[0.011, 0.034, 0.015][..], 1.0 / 49.0));
}

#[test]
fn the_user_chooses_who_follows_a_trail_and_an_edit_moves_only_the_others() {
    let (registry, folder) = (tickscope::registry(), tempfile::tempdir().unwrap());
    let mut timeline = recorded_yard(&[1.0 / 60.0], &folder.path().join("run.mcap"));
    let mut options = lasting(100);
    (options.follow, options.think) = (["guard-4".into()].into(), ["hero".into()].into());
    let mut setup = restaged(&registry, &mut timeline, 600, &options);
    setup.set("kinds/guard/body/max_speed", 0.into()).unwrap();
    let end = run(&registry, setup).last().unwrap();
    let [first, last] = [600, 699].map(|tick| timeline.current().history.tick(tick).unwrap());
    for (name, like) in [("guard-4", &last), ("guard-3", &first), ("hero", &first)] {
        let at = |tick: &Tick| tick.frame.find(name).unwrap().at();
        assert_ne!(at(&first), at(&last), "{name}");
        assert_eq!(at(&end), at(like), "{name}");
    }

    options.follow.insert("guard-44".into());
    let error = timeline.restage(600, &options).unwrap_err().to_string();
    assert!(error.contains("unknown agent `guard-44`"), "{error}");
    assert!(
        timeline.restage(5, &lasting(1)).unwrap_err().to_string().contains("ticks 350 to 1249")
    );
    let last = timeline.restage(1249, &RestageOptions::default()).unwrap();
    assert!(last.setup.ticks == 600 && last.drift.is_empty());
    let mut bare = Timeline::open(&Registry::new(), folder.path().join("run.mcap")).unwrap();
    assert!(
        bare.restage(600, &lasting(1))
            .unwrap_err()
            .to_string()
            .contains("this program cannot restage")
    );
}

#[test]
fn a_restaged_scene_is_edited_as_any_other_and_outlives_its_states() {
    let (registry, folder) = (tickscope::registry(), tempfile::tempdir().unwrap());
    let mut timeline = recorded_yard(&[1.0 / 60.0], &folder.path().join("run.mcap"));
    let path = folder.path().join("moment.ron");
    write_scenario(&timeline.restage(600, &lasting(60)).unwrap().setup, &path).unwrap();
    let document = Document::load(&path, &registry).unwrap();
    let end = |document: &Document| run(&registry, document.setup().clone()).last().unwrap();

    let renames = [
        Edit::RenameAgent("hero".into(), "ann".into()),
        Edit::RenameAgent("guard-3".into(), "bob".into()),
        Edit::RenameKind("guard".into(), "sentry".into()),
    ];
    assert_eq!(end(&document.edited(&renames).unwrap()).hash, end(&document).hash);
    let edits = [
        Command::Spawn(Box::new(
            tickscope::AgentSpec::new("porter", (1.0, 9.0).into()).named("new"),
        )),
        Command::Remove("crow-9".into()),
        Command::set("agents/guard-4/at", serde_json::json!([20, 9])).unwrap(),
    ];
    let edited = document.edited(&edits.map(Edit::Start)).unwrap();
    let edited = edited
        .edited(&[Edit::Start(Command::set("agents/new/at", serde_json::json!([2, 9])).unwrap())]);
    let last = end(&edited.unwrap());
    assert!(last.frame.find("new").unwrap().at().x == 2.0 && last.frame.named("crow-9").is_none());

    let place = ["restaged", "agents", "guard-4", "states", "pathing.follow"].map(String::from);
    let stale = document.edited(&[Edit::Field(place.into(), Some(7.into()))]).unwrap();
    assert!(
        stale.scenario().notes()[0].contains("starts afresh"),
        "{:?}",
        stale.scenario().notes()
    );
    let misspelt =
        Edit::Field(vec!["restaged".into(), "follow".into()], Some(serde_json::json!(["her"])));
    assert!(document.edited(&[misspelt]).err().unwrap().message().contains("`hero`"));
}

/// The file stands for what users have stored. Once released, it must never be written again.
#[test]
fn a_stored_restaging_opens_whole() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenario/tests/files/restaged.ron");
    let setup = Scenario::load(path, &tickscope::registry()).unwrap().into_setup();
    let end = run(&tickscope::registry(), setup).last().unwrap();
    let hero = end.frame.find("hero").unwrap();
    assert!(hero.id.0 == 5 && (hero.at().x - 15.81).abs() < 0.01, "{}", hero.at());
}

#[test]
fn so_does_one_with_uneven_frames_a_car_and_a_name_used_twice() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenario/tests/files/restaged-game.ron");
    let setup = Scenario::load(path, &tickscope::registry()).unwrap().into_setup();
    assert_eq!(setup.restaged.as_ref().unwrap().replayed, 2);
    let frames = Vec::from_iter(run(&tickscope::registry(), setup).map(|tick| tick.frame));
    assert_eq!(Vec::from_iter(frames.iter().map(|it| it.dt)), [0.02, 0.01, 0.03, 0.02]);
    let crows = Vec::from_iter(frames.iter().map(|it| it.find("crow").ok().map(|it| it.id.0)));
    assert_eq!(crows, [Some(9), None, Some(12), Some(12)]);
    assert!(frames[1].find("cart").unwrap().heading > 0.02, "it was spinning");
}

#[test]
fn an_edit_that_the_replay_does_not_fit_skips_part_of_it_but_a_users_own_mistake_is_refused() {
    let (registry, folder) = (tickscope::registry(), tempfile::tempdir().unwrap());
    let mut timeline = recorded_yard(&[1.0 / 60.0], &folder.path().join("run.mcap"));
    let restaging = timeline.restage(420, &lasting(300)).unwrap();
    assert!(
        restaging.notes[0].contains("sets kinds/guard/monster.hunter/memory at tick 50"),
        "{:?}",
        restaging.notes
    );
    let mut setup = restaging.setup;
    setup.kinds.get_mut("guard").unwrap().stack =
        vec![tickscope::LayerSpec::new("steering.wander")];
    setup.agents.retain(|spec| spec.name.as_deref() != Some("guard-0"));
    let warnings = World::new(&registry, setup.clone()).unwrap().brain().warnings();
    let warnings = Vec::from_iter(warnings.iter().map(ToString::to_string)).join("\n");
    assert!(
        warnings.contains("no layer `watch:monster.hunter`")
            && warnings.contains("will be skipped"),
        "{warnings}"
    );
    assert!(run(&registry, setup.clone()).last().unwrap().frame.named("guard-1").is_some());

    setup.set("kinds/guard/steering.wander/sped", 1.into()).unwrap();
    assert!(World::new(&registry, setup).is_err());
}

#[test]
fn only_the_bodies_that_are_there_choose_the_physics() {
    let (registry, folder) = (tickscope::registry(), tempfile::tempdir().unwrap());
    let kinds = r#"(kinds: {"car": (body: Car()), "ball": (body: Ball()), "imp": (stack: [("steering.wander", ())])})"#;
    let mut game = tickscope::Game::new(
        &registry,
        tickscope::scenario::parse_kinds(kinds, &registry).unwrap(),
    )
    .unwrap();
    game.record(folder.path().join("run.mcap")).unwrap();
    for now in 0..30 {
        let mut frame = game.frame(if now == 3 { 5.0 } else { 0.02 });
        for (id, kind) in (0..).zip(["imp", "ball", "car"]).take(1 + now / 10) {
            frame.agent(id, kind, (10.0 * id as f32, 0.0));
        }
        frame.think().unwrap();
    }
    drop(game);
    let mut timeline = open(&folder.path().join("run.mcap"));
    let setups = [0, 10, 20].map(|tick| restaged(&registry, &mut timeline, tick, &lasting(5)));
    assert_eq!(setups[0].tick_rate, 50.0);
    assert_eq!(
        setups.map(|it| it.physics),
        [PhysicsKind::Kinematic, PhysicsKind::Rapier2d, PhysicsKind::Rapier3d]
    );
}
