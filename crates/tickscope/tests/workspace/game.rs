//! A game that never touches `World`.

#[path = "../../examples/own_game.rs"]
mod own_game;

use tickscope::analysis::{Detectors, FaultKind};
use tickscope::timeline::{Recording, Timeline};
use tickscope::{AgentId, Body, Command, Game, Motion, Registry, Setup, Vec2, registry};

const KINDS: &str = r#"(kinds: {"walker": (body: Disc(max_speed: 2), stack: [("steering.arrive", ())]), "truck": (body: Car(mass: 9000))})"#;

fn game() -> Game {
    Game::new(&registry(), tickscope::scenario::parse_kinds(KINDS, &registry()).unwrap()).unwrap()
}

fn faults(path: &std::path::Path) -> Vec<FaultKind> {
    let mut detectors = Detectors::new();
    Recording::open(path)
        .unwrap()
        .current()
        .history
        .ticks()
        .for_each(|tick| detectors.push(&tick.unwrap()));
    detectors.finish().iter().map(|finding| finding.kind).collect()
}

#[test]
fn the_examples_ghouls_walk_round_the_walls_to_the_hero_and_its_recording_can_be_debugged() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.mcap");
    let distances = own_game::play(path.to_str()).unwrap();
    assert!(
        distances.len() == 2 && distances.iter().all(|&distance| distance < 2.0),
        "{distances:?}"
    );
    assert_eq!(distances, own_game::play(None).unwrap(), "recording changes nothing");
    assert_eq!(faults(&path), []);

    let mut bare = Timeline::open(&Registry::new(), &path).unwrap();
    assert!(bare.current().history.ticks().all(|tick| {
        let frame = &tick.as_ref().unwrap().frame;
        frame.agents.iter().all(|agent| agent.kind == "crow" || !frame.level.is_wall(agent.at()))
    }));
    let crow = bare.explain(0, "crow-99").unwrap();
    let (note, detail) = crow.tick.layers(crow.source).next().unwrap();
    assert_eq!(
        (note.text(detail), note.mode),
        ("flying to a perch 10.0 m off", Some("East".into()))
    );
    assert_eq!(detail.unwrap().gizmos.len(), 1);

    let mut timeline = Timeline::open(&registry(), &path).unwrap();
    assert_eq!(timeline.check_reproduction().unwrap(), None);
    let recorded = timeline.current().history.tick(20).unwrap();
    timeline.edit(20, Command::set("kinds/ghoul/monster.classic/radius", 1).unwrap()).unwrap();
    let what_if = timeline.current().history.tick(20).unwrap();
    assert!(timeline.current().what_if && what_if.frame == recorded.frame);
    assert_eq!(
        [&recorded, &what_if].map(|tick| tick.intent(AgentId(7)).unwrap().target),
        [Some(AgentId(1001)), None]
    );
    assert!(
        what_if.layers(crow.source).eq(recorded.layers(crow.source)),
        "the game's own AI stays as logged"
    );
}

#[test]
fn the_detectors_find_an_agent_of_the_games_own_ai_that_is_stuck() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut game) =
        (folder.path().join("game.mcap"), Game::new(&Registry::new(), Setup::default()).unwrap());
    game.record(&path).unwrap();
    for _ in 0..300 {
        let mut frame = game.frame(1.0 / 30.0);
        frame.agent(u64::MAX, "mule", [1.0, 2.0]).body(Body::default()).log("mule").intent.motion =
            Motion::Velocity(Vec2::X);
        frame.think().unwrap();
    }
    drop(game);
    assert_eq!(faults(&path), [FaultKind::Stuck]);
}

#[test]
fn velocity_and_heading_follow_from_positions_unless_given() {
    let mut game = game();
    let mut describe = |y: f32| {
        let mut frame = game.frame(0.5);
        frame.agent(2, "truck", (0.0, y)).heading(1.0).velocity((3.0, 0.0)).name("lorry");
        frame.agent(1, "walker", (0.0, y));
        frame.think().unwrap()
    };
    let [_, moved, rested] = [0.0, 1.0, 1.0].map(&mut describe);
    assert_eq!(
        (moved.frame.tick, moved.frame.time, moved.frame.agents[0].velocity()),
        (1, 0.5, Vec2::new(0.0, 2.0))
    );
    assert_eq!(rested.frame.named("walker-1").unwrap().heading, std::f32::consts::FRAC_PI_2);
    assert_eq!(
        rested.frame.named("lorry").map(|lorry| (lorry.heading, lorry.speed())),
        Some((1.0, 3.0))
    );
}

#[test]
fn a_parameter_can_be_set_while_the_game_runs() {
    let mut game = game();
    let speed = |game: &mut Game| {
        let mut frame = game.frame(0.1);
        frame.agent(5, "walker", (0.0, 0.0)).goal((9.0, 0.0));
        frame.think().unwrap().decisions.intents()[0].motion.velocity().unwrap().x
    };
    assert_eq!(speed(&mut game), 2.0);
    game.set("agents/walker-5/steering.arrive/speed", 0.5).unwrap();
    assert_eq!(speed(&mut game), 0.5);
    assert!(
        game.set("kinds/walker/steering.arrive/sped", 1)
            .unwrap_err()
            .to_string()
            .contains("did you mean `speed`")
    );
}

#[test]
fn a_bad_frame_is_refused_with_its_cause_and_changes_nothing() {
    let mut game = game();
    for (dt, agents, cause) in [
        (0.0, [(1, "walker", "a"), (2, "walker", "b")], "dt is 0"),
        (0.1, [(1, "walker", "a"), (2, "wlaker", "b")], "did you mean `walker`"),
        (0.1, [(1, "walker", "a"), (1, "walker", "b")], "the id 1 is in the frame twice"),
        (0.1, [(1, "walker", "a"), (2, "walker", "a")], "a name is unique"),
    ] {
        let mut frame = game.frame(dt);
        for (id, kind, name) in agents {
            frame.agent(id, kind, Vec2::ZERO).name(name);
        }
        assert!(frame.think().unwrap_err().to_string().contains(cause));
    }
    assert_eq!(game.frame(0.1).think().unwrap().frame.tick, 0);
}

#[test]
fn bad_kinds_are_refused_at_their_line() {
    for (kinds, place) in [
        ("(kinds: {\n\"a\": (body: Disc(radius: -1))})", ":2:"),
        ("(kinds: {\"a\": (body: Disc(),\n\nstack: [(\"nope\", ())])})", ":3:"),
    ] {
        let error = tickscope::scenario::parse_kinds(kinds, &registry()).unwrap_err().to_string();
        assert!(error.contains(place), "{error}");
    }
}

#[test]
fn a_fact_stays_until_it_is_withdrawn_and_a_recording_shows_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut game) = (folder.path().join("game.mcap"), game());
    game.record(&path).unwrap();
    let lap = |tick: &tickscope::Tick| tick.frame.facts.number("lap");
    let live = [0, 1, 2, 3, 4].map(|tick| {
        let mut frame = game.frame(0.1);
        match tick {
            0 | 4 => frame.fact("lap", tick + 1),
            2 => frame.withdraw_fact("lap"),
            _ => frame.withdraw_fact("never announced"),
        }
        lap(&frame.think().unwrap())
    });
    assert_eq!(live, [Some(1.0), Some(1.0), None, None, Some(5.0)]);
    drop(game);
    let recording = Recording::open(&path).unwrap();
    assert!(recording.current().history.ticks().map(|tick| lap(&tick.unwrap())).eq(live));
}

#[test]
fn a_game_that_is_recording_can_be_shared_between_threads() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game();
    game.record(folder.path().join("game.mcap")).unwrap();
    let resource: Box<dyn std::any::Any + Send + Sync> = Box::new(game);
    let think = move || resource.downcast::<Game>().unwrap().frame(0.1).think().unwrap().frame.tick;
    assert_eq!(std::thread::spawn(think).join().unwrap(), 0);
}

#[test]
fn a_game_swaps_a_stack_and_its_recording_reproduces() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), game());
    let path = folder.path().join("game.mcap");
    game.record(&path).unwrap();
    let way = |game: &mut Game| {
        let mut frame = game.frame(0.1);
        frame.agent(1, "walker", (0.0, 0.0)).goal((9.0, 0.0));
        frame.think().unwrap().intent(AgentId(1)).unwrap().motion.velocity().unwrap().normalize()
    };
    assert_eq!(way(&mut game), Vec2::X);
    let stack =
        tickscope::scenario::parse_value(r#"[("script.cruise", (velocity: (0, 1)))]"#).unwrap();
    game.set("kinds/walker/stack", stack).unwrap();
    assert_eq!(way(&mut game), Vec2::Y);
    game.stop_recording().unwrap();
    assert_eq!(Timeline::open(&registry(), &path).unwrap().check_reproduction().unwrap(), None);
}

#[test]
fn every_ready_kind_loads() {
    let kinds = format!("(kinds: {})", tickscope::READY_KINDS);
    let setup = tickscope::scenario::parse_kinds(&kinds, &registry()).unwrap();
    assert!(["player", "walker", "guard"].iter().all(|name| setup.kinds.contains_key(*name)));
}
