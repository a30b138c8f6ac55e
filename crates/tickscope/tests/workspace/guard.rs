//! The guard of `decide/guards.ron`, in generated situations on two levels, judged from positions and actions.

use rayon::prelude::*;
use serde_json::json;
use tickscope::nav::{Berth, Planner, Search, has_room, in_sight};
use tickscope::timeline::{Recording, Rethinker};
use tickscope::{
    Action, Agent, AgentSpec, Command, Game, Intent, Prop, Rng, Scheduled, Setup, Vec2, Watch,
    math, registry,
};
use tickscope_testkit::{Run, fixture_setup, setup, shared};

type Verdict = Result<(), String>;
type Trial = (&'static str, fn(Stage) -> Verdict);

const TRIALS: [Trial; 6] = [
    ("patrols", patrols),
    ("investigates", investigates),
    ("fights", fights),
    ("heals", heals),
    ("is stunned", is_stunned),
    ("searches", searches),
];

/// A level with guards on their rounds. The first is the one that things happen to.
#[derive(Clone)]
struct Stage {
    setup: Setup,
    rounds: Vec<Vec<Vec2>>,
    rng: Rng,
}

fn gallery() -> (Setup, Vec<Vec<Vec2>>) {
    let mut setup = fixture_setup(&registry(), "decide/guards.ron");
    setup.name = "yard".into();
    let round = |spec: &AgentSpec| {
        serde_json::from_value(spec.overrides.get("script.waypoints")?["points"].clone()).ok()
    };
    let rounds = setup.agents.iter().filter_map(round).collect();
    (setup, rounds)
}

fn ldtk() -> (Setup, Vec<Vec<Vec2>>) {
    let (path, mut stage) = (shared("cases/stealth/level.ldtk"), gallery().0);
    stage.level = setup(
        &registry(),
        &format!(
            r#"(level: File(path: {path:?}, level: "World_Level_0"), kinds: {{}}, agents: [])"#
        ),
    )
    .level;
    stage.name = "ldtk".into();
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let list = |value: &serde_json::Value| value.as_array().unwrap().clone();
    let entities = list(&file["levels"][0]["layerInstances"])
        .into_iter()
        .flat_map(|it| list(&it["entityInstances"]));
    let height = stage.level.bounds().unwrap().max.y;
    let place = |cell: serde_json::Value| {
        Vec2::new(
            cell["cx"].as_f64().unwrap() as f32 + 0.5,
            height - cell["cy"].as_f64().unwrap() as f32 - 0.5,
        )
    };
    let guards = entities.filter(|it| it["__identifier"] == "Guard");
    let rounds: Vec<Vec<_>> = guards
        .map(|it| list(&it["fieldInstances"][0]["__value"]).into_iter().map(place).collect())
        .collect();
    assert_eq!(rounds.len(), 4);
    (stage, rounds)
}

impl Stage {
    fn new((setup, mut rounds): (Setup, Vec<Vec<Vec2>>), seed: u64) -> Self {
        let mut setup = setup.with_seed(seed).with_tick_rate(30.0);
        let count = rounds.len();
        rounds.rotate_left(seed as usize % count);
        let guard = |round: &Vec<Vec2>| {
            let mut spec = AgentSpec::new("guard", round[round.len() - 1]);
            spec.heading_deg = Some(math::angle_of(round[0] - spec.at).to_degrees());
            spec.overrides.insert("script.waypoints".into(), json!({"points": round}));
            spec
        };
        (setup.agents, setup.commands, setup.expect) =
            (rounds.iter().map(guard).collect(), Vec::new(), Vec::new());
        // With no keys held and no walk of its own, the player stands still.
        setup.kinds.get_mut("player").unwrap().stack.clear();
        Self { setup, rounds, rng: Rng::new(seed, "stage") }
    }

    /// A place with room to stand, between so many metres' walk from the first guard.
    fn place(&mut self, metres: std::ops::Range<f32>, is_wanted: impl Fn(Vec2) -> bool) -> Vec2 {
        let (level, from) = (self.setup.level.clone(), self.setup.agents[0].at);
        let planner = Planner::new(&level, Berth::new(&level, 0.35, 0.0));
        let mut places = (0..100_000).map(|_| from + self.rng.in_circle(metres.end));
        let found = places.find(|&at| {
            has_room(&level, at, at, 0.4) && is_wanted(at) && {
                let plan = planner.plan(from, at, Search::Alone);
                plan.obstacle.is_none()
                    && metres
                        .contains(&plan.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum())
            }
        });
        found.expect("the level has such a place")
    }

    /// Puts the player where the first guard is looking.
    fn add_player(&mut self) -> Vec2 {
        let (level, guard) = (self.setup.level.clone(), self.setup.agents[0].clone());
        let others: Vec<_> = self.setup.agents.iter().map(|it| it.at).collect();
        let at = self.place(2.0..5.0, |at| {
            has_room(&level, guard.at, at, 0.35) && others.iter().all(|it| it.distance(at) > 1.0)
        });
        self.setup.agents[0].heading_deg = Some(math::angle_of(at - guard.at).to_degrees());
        self.setup.agents[0].overrides.insert("tactics.see".into(), json!({"notice": 0}));
        self.setup.agents.push(AgentSpec::new("player", at).named("you"));
        at
    }

    fn at(&mut self, second: u64, command: Command) {
        self.setup.commands.push(Scheduled { tick: 30 * second, command });
    }

    /// The scene is left in the target folder, ready for the inspector.
    fn run(&self, trial: &str, seconds: u64) -> Result<Run, String> {
        let setup = self.setup.clone().with_ticks(30 * seconds);
        let file =
            format!("{}/{}-{trial}-{}.ron", env!("CARGO_TARGET_TMPDIR"), setup.name, setup.seed);
        tickscope::scenario::write_scenario(&setup, file).unwrap();
        let run = Run::new(&registry(), setup);
        match run.faults().first() {
            Some(fault) => Err(fault.to_string()),
            None => Ok(run),
        }
    }

    /// Whether each guard walks the whole of its round, at a walk, from this second on.
    fn are_on_their_rounds(&self, run: &Run, second: usize) -> Verdict {
        self.rounds.iter().zip(1..).try_for_each(|(round, number)| {
            let history = &run.history(&format!("guard-{number}"))[30 * second..];
            let is_visited =
                |point: &Vec2| history.iter().any(|(it, _)| it.at().distance(*point) < 0.6);
            let walks = history.iter().all(|(it, _)| it.speed() < 1.25);
            need(
                round.iter().all(is_visited) && walks,
                &format!("guard-{number} is not walking its round"),
            )
        })
    }
}

fn need(holds: bool, otherwise: &str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

fn uses(intent: &Intent, action: &str) -> bool {
    matches!(intent.action, Some(Action::Use { name, .. }) if name == action)
}

fn prop(agent: &Agent, key: &str) -> f64 {
    if let Some(&Prop::Number(number)) = agent.props.get(key) { number } else { f64::NAN }
}

fn patrols(stage: Stage) -> Verdict {
    stage.are_on_their_rounds(&stage.run("patrols", 25)?, 0)
}

fn investigates(mut stage: Stage) -> Verdict {
    let at = stage.place(4.0..9.0, |_| true);
    let range = at.distance(stage.setup.agents[0].at) + 0.1;
    stage.at(0, Command::Emit { what: "stone".into(), at, range, source: None });
    let run = stage.run("investigates", 55)?;
    need(
        run.path("guard-1")[..30 * 12].iter().any(|it| it.distance(at) < 1.6),
        "it did not go to the stone",
    )?;
    stage.are_on_their_rounds(&run, 25)
}

/// Shouting, flanking, strafing, firing, and reloading in cover.
fn fights(mut stage: Stage) -> Verdict {
    let player = stage.add_player();
    let run = stage.run("fights", 45)?;
    let (level, names) =
        (&run.end().level, (1..=stage.rounds.len()).map(|number| format!("guard-{number}")));
    let histories: Vec<_> = names.map(|name| run.history(&name)).collect();
    let shooters =
        histories.iter().filter(|history| history.iter().any(|(_, intent)| uses(intent, "fire")));
    need(shooters.count() >= 3, "fewer than three came and fired")?;

    let shots =
        || histories.iter().flatten().filter(|(_, intent)| uses(intent, "fire")).map(|it| it.0);
    let is_aimed = |it: &Agent| {
        in_sight(level, it.at(), player)
            && math::angle_between(it.forward(), player - it.at()).abs() < 0.18
    };
    need(shots().all(is_aimed), "a shot was not aimed")?;
    need(
        prop(run.agent("you"), "health") == 100.0 - 2.0 * shots().count() as f64,
        "shots and damage differ",
    )?;
    // In a one-tile corridor there is no room to strafe or to flank.
    let is_in_a_corridor = (0..16)
        .filter(|&ray| {
            in_sight(
                level,
                player,
                player + 2.0 * math::direction(ray as f32 * std::f32::consts::TAU / 16.0),
            )
        })
        .count()
        <= 4;
    let is_strafing = |it: &&Agent| it.velocity().perp_dot(it.forward()).abs() > 0.7;
    need(
        shots().filter(is_strafing).count() >= 3 || is_in_a_corridor,
        "it hardly fired on the move",
    )?;

    let is_crossfire = |tick: usize| {
        let ways = histories
            .iter()
            .map(|it| it[tick].0.at())
            .filter(|&at| at.distance(player) < 6.0 && in_sight(level, at, player));
        let ways: Vec<_> = ways.map(|at| at - player).collect();
        ways.iter()
            .any(|a| ways.iter().any(|b| math::angle_between(*a, *b).abs().to_degrees() > 60.0))
    };
    let crossfire = (0..run.ticks().len()).filter(|&tick| is_crossfire(tick)).count();
    need(crossfire > 30 || is_in_a_corridor, "they never flanked")?;

    let reloads = histories.iter().flat_map(|history| history.windows(2));
    let reloads: Vec<_> = reloads
        .filter(|pair| prop(pair[1].0, "ammo") > prop(pair[0].0, "ammo"))
        .map(|pair| pair[1].0.at())
        .collect();
    // One that the player has cornered has no way to cover.
    let hidden = reloads.iter().filter(|&&at| !in_sight(level, at, player)).count();
    need(
        2 * hidden > reloads.len(),
        &format!("{hidden} of {} reloads were in cover", reloads.len()),
    )
}

fn heals(mut stage: Stage) -> Verdict {
    let player = stage.add_player();
    // The player could fill a corridor, so the medkit is not beyond him.
    let (level, from) = (stage.setup.level.clone(), stage.setup.agents[0].at);
    let planner = Planner::new(&level, Berth::new(&level, 0.35, 0.0));
    let is_clear =
        |leg: &[Vec2]| math::nearest_on_segment(player, leg[0], leg[1]).distance(player) > 1.5;
    let medkit = stage.place(2.5..14.0, |at| {
        planner.plan(from, at, Search::Alone).points.windows(2).all(is_clear)
    });
    stage.setup.agents.push(AgentSpec::new("medkit", medkit));
    stage.at(2, Command::set("agents/guard-1/props/health", 20).unwrap());
    let run = stage.run("heals", 20)?;
    let hurt = &run.history("guard-1")[60..];
    let healed =
        hurt.iter().position(|(it, _)| prop(it, "health") >= 80.0).ok_or("it never healed")?;
    need(hurt[healed].0.at().distance(medkit) < 1.1, "it healed away from the medkit")?;
    need(!hurt[..healed].iter().any(|(_, intent)| uses(intent, "fire")), "it fought on while hurt")
}

fn is_stunned(mut stage: Stage) -> Verdict {
    stage.add_player();
    stage.at(2, Command::set("agents/guard-1/props/stunned", 3).unwrap());
    let run = stage.run("stunned", 12)?;
    let history = run.history("guard-1");
    // It takes a few ticks to stop.
    let (stunned, after) = (&history[66..140], &history[150..]);
    need(
        stunned.iter().all(|(it, intent)| {
            it.at().distance(stunned[0].0.at()) < 0.01 && !uses(intent, "fire")
        }),
        "it did not stand",
    )?;
    need(after.iter().any(|(it, _)| it.speed() > 1.0), "it never came round")
}

fn searches(mut stage: Stage) -> Verdict {
    let player = stage.add_player();
    stage.at(1, Command::Remove("you".into()));
    let run = stage.run("searches", 70)?;
    let path = &run.path("guard-1")[30..30 * 18];
    let there = path
        .iter()
        .position(|at| at.distance(player) < 1.6)
        .ok_or("it did not go to where the player was")?;
    need(path[there..].iter().any(|at| at.distance(player) > 2.0), "it looked nowhere else")?;
    stage.are_on_their_rounds(&run, 40)
}

fn failures(level: &(Setup, Vec<Vec<Vec2>>), seeds: std::ops::Range<u64>) -> Vec<String> {
    let cases: Vec<_> = seeds.flat_map(|seed| TRIALS.map(|trial| (seed, trial))).collect();
    let failure = |&(seed, (name, trial)): &(u64, Trial)| {
        trial(Stage::new(level.clone(), seed))
            .err()
            .map(|why| format!("{name}, seed {seed}: {why}"))
    };
    let failures: Vec<_> = cases.par_iter().filter_map(failure).collect();
    println!("{} of {} are right {failures:#?}", cases.len() - failures.len(), cases.len());
    failures
}

#[test]
fn the_guard_does_all_that_it_should_on_the_gallerys_level() {
    assert_eq!(failures(&gallery(), 0..3), [""; 0]);
}

#[test]
#[ignore = "needs the shared folder"]
fn so_it_does_in_many_more_situations_and_on_an_ldtk_level() {
    assert_eq!([failures(&gallery(), 3..27), failures(&ldtk(), 0..24)], [[""; 0]; 2]);
}

#[test]
fn the_gallerys_scenes_load_with_no_warning_and_no_finding() {
    for name in ["guards", "needs"] {
        let path = tickscope_testkit::fixture_path(&format!("decide/{name}.ron"));
        let scenario = tickscope::scenario::Scenario::load(path, &registry()).unwrap();
        assert_eq!(scenario.notes(), [""; 0]);
        assert_eq!(Run::new(&registry(), scenario.into_setup()).faults(), []);
    }
}

#[test]
fn the_keys_throw_a_stone_and_stun_a_guard() {
    let mut setup = gallery().0.with_ticks(120);
    setup.set("agents/you/at", json!([6.5, 10.5])).unwrap();
    let press = |tick, primary, secondary| {
        let mut input = tickscope::Input::default();
        (input.primary, input.secondary) = (primary, secondary);
        Scheduled { tick, command: Command::Input(input) }
    };
    setup.commands = vec![press(1, false, true), press(3, true, false), press(5, false, false)];
    let run = Run::new(&registry(), setup);
    assert_eq!((prop(run.agent("ann"), "health"), run.agent("ann").speed()), (65.0, 0.0));
    assert_eq!(
        run.ticks()
            .iter()
            .flat_map(|tick| &tick.frame.stimuli)
            .filter(|it| &*it.what == "stone")
            .count(),
        1
    );
}

#[test]
fn in_a_game_it_spends_its_ammo_and_the_recording_is_thought_through_again_with_the_games_logs() {
    let folder = tempfile::tempdir().unwrap();
    let (mut game, file) =
        (Game::new(&registry(), gallery().0).unwrap(), folder.path().join("game.mcap"));
    game.record(&file).unwrap();
    let mut last = None;
    for _ in 0..600 {
        let mut frame = game.frame(1.0 / 60.0);
        frame.agent(1, "guard", (10.5, 10.5)).log("game.mood").trace.why("grim");
        frame.agent(2, "player", (14.5, 10.5));
        last = frame.think().ok();
    }
    game.stop_recording().unwrap();
    let agents = &last.unwrap().frame.agents;
    assert_eq!((prop(&agents[0], "ammo"), prop(&agents[1], "health")), (0.0, 84.0));

    let recording = Recording::open(&file).unwrap();
    let mut rethinker = Rethinker::new(&registry(), recording.setup()).unwrap();
    recording
        .current()
        .history
        .ticks()
        .for_each(|tick| drop(rethinker.detail(&tick.unwrap(), &Watch::ALL)));
    assert_eq!(rethinker.first_disagreement(), None);
}
