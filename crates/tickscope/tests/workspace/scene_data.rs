//! Props, stimuli and named actions in our own world, through every tool that shows or stores them.

use serde_json::{Value, json};
use tickscope::analysis::{DumpLine, Explanation, Query, Search, Series, first_difference_of_runs};
use tickscope::prelude::*;
use tickscope::scenario::{Folder, Scenario, save_value, write_scenario};
use tickscope::timeline::{Recording, Timeline};
use tickscope::{Source, Threads, Watch, World, limits};
use tickscope_testkit::{Run, assert_deterministic, setup};

const HEALTH: PropKey<f32> = PropKey::new("health");

/// Every later field, and every way to give one.
const ARENA: &str = r#"(
    ticks: 120,
    kinds: {
        "archer": (
            body: Disc(max_speed: 0, turn_rate_deg: 720),
            props: {"health": 100, "armed": true, "mood": "Calm"},
            stack: [
                ("monster.hunter", (notices: ["deer"], attack: "fire", attack_range: 9, attack_every: 0.5)),
                ("test.bell", ()),
            ],
        ),
        "deer": (props: {"health": 30.5}, stack: [("steering.arrive", ())]),
        "bush": (body: Disc(solid: false)),
    },
    agents: [
        (name: "ann", kind: "archer", at: (0, 0), props: {"HP": 3}),
        (name: "bob", kind: "archer", at: (0, 40), props: {"health": 80}, suspended: true),
        (name: "doe", kind: "deer", at: (4, 0), goal: (4, 3), pace: 1, face_deg: -90),
        (kind: "bush", at: (4, 1)),
    ],
    rules: [("test.wounds", ())],
    commands: [
        (tick: 30, emit: (what: "stone", at: (3, 4), range: 7)),
        (tick: 40, set: "kinds/archer/props/health", to: 50),
        (tick: 50, spawn: (name: "cat", kind: "archer", at: (0, -40), pace: 2, props: {"Rank": "Low"})),
        (tick: 60, set: "agents/bob/suspended", to: false),
    ],
)"#;

/// Rings so many times on every tick that its agent acts, or on every tick.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Bell {
    always: usize,
    reads: Option<PropKey<f32>>,
}

impl Behaviour for Bell {
    const NAME: &'static str = "test.bell";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        for _ in 0..self.always.max(intent.action.iter().count()) {
            cx.emit("twang", cx.me.at(), 5.0);
        }
        self.reads.map(|key| cx.prop(key));
    }
}

/// Takes 10 health for each `fire`.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Wounds {}

impl Rule for Wounds {
    const NAME: &'static str = "test.wounds";
    type State = ();

    fn judge(&self, (): &mut (), cx: &mut RuleCx<'_>) {
        for intent in cx.intents {
            if let Some(Action::Use { name, target: Some(target), .. }) = intent.action
                && name == "fire"
                && let Some(target) = cx.after.agent(target)
                && let Some(health) = cx.prop_of(target, HEALTH)
            {
                cx.commands.push(Command::set_prop(target, HEALTH, health - 10.0));
            }
        }
    }
}

fn registry() -> Registry {
    let mut registry = tickscope::registry();
    registry.behaviour::<Bell>().rule::<Wounds>();
    registry
}

fn dump(run: &Run, tick: usize) -> Value {
    DumpLine::new(&run.ticks()[tick]).to_string().parse().unwrap()
}

fn arena_with(path: &str, value: Value) -> tickscope::Setup {
    let mut setup = setup(&registry(), ARENA);
    setup.set(path, value).unwrap();
    setup
}

#[test]
fn a_rule_answers_a_named_action_and_an_agents_props_lie_over_its_kinds() {
    let run = Run::text(&registry(), ARENA);
    let props = |name| json!(run.agent(name).props);
    assert_eq!(props("doe"), json!({"health": -9.5}));
    assert_eq!(props("ann"), json!({"HP": 3, "armed": true, "health": 50, "mood": "Calm"}));
    assert_eq!((&props("bob")["health"], &props("cat")["health"]), (&json!(80), &json!(50)));
    assert_eq!(run.modes("bob", "monster.hunter"), ["Idle"]);
    assert_eq!(run.reasons("bob", "monster.hunter")[0], "suspended");
    assert_deterministic(&registry(), run.setup());
}

#[test]
fn a_dump_has_each_under_its_fixed_name_and_leaves_out_what_is_empty() {
    let run = Run::text(&registry(), ARENA);
    let (first, second) = (dump(&run, 0), dump(&run, 1));
    assert_eq!(first["agents"][0]["action"], json!({"use": {"name": "fire", "target": "doe"}}));
    assert_eq!(first.get("stimuli"), None);
    assert_eq!(
        second["stimuli"],
        json!([{"what": "twang", "at": [0.0, 0.0], "range": 5.0, "source": "ann"}])
    );
    let doe = &second["agents"][2];
    assert_eq!(
        json!([doe["props"], doe["pace"], doe["face_deg"], doe["move_status"]]),
        json!([{"health": 20.5}, 1.0, -90.0, "on_its_way"])
    );
    let keys: Vec<_> = second["agents"][3].as_object().unwrap().keys().cloned().collect();
    assert_eq!(
        keys.join(" "),
        "name kind team pos vel heading_deg target goal motion role purpose layers"
    );
    let has_stone = |tick: &usize| dump(&run, *tick)["stimuli"].to_string().contains("stone");
    assert_eq!((0..120).filter(has_stone).collect::<Vec<_>>(), [30]);
}

#[test]
fn queries_plots_and_explanations_read_them() {
    let run = Run::text(&registry(), ARENA);
    let first = |query: &str| {
        let mut search = Search::new(Query::parse(query).map_err(|error| error.message)?);
        run.ticks().iter().for_each(|tick| _ = search.push(tick).unwrap());
        search.finish().map(|all| all.first().map(|it| it.from)).map_err(|error| error.message)
    };
    assert_eq!(first("agent.props.health / 100 == 0.5 && agent.props.armed"), Ok(Some(40)));
    assert_eq!(first("has(agent.props.Rank) && 'mood' in agent.props"), Ok(Some(50)));
    assert_eq!(
        first(
            "stimuli.exists(s, s.what == 'stone' && !has(s.source) && distance(agent, s.at) < s.range)"
        ),
        Ok(Some(30))
    );
    assert_eq!(first("agent.action == 'use' && agent.action.use.target == 'doe'"), Ok(Some(0)));
    assert_eq!(first("agent.name == 'bob' && !agent.suspended"), Ok(Some(60)));
    assert!(first("agent.props.helth < 3").unwrap_err().contains("did you mean `health`"));
    assert!(first("agent.move_status == 'held'").unwrap_err().contains("did you mean `held_up`"));
    assert!(first("stimuli.exists(s, s.rang > 1)").unwrap_err().contains("did you mean `range`"));

    let (tick, doe) = (&run.ticks()[1], Source::Agent(run.agent("doe").id));
    let listed = Series::list(tick, doe).into_iter().filter(|it| matches!(it, Series::Field(_)));
    let listed: Vec<_> =
        listed.map(|it| format!("{it} {:.1}", it.read(tick, doe).unwrap())).collect();
    assert_eq!(listed, ["props/health 20.5", "to_go 3.0", "face_deg -90.0", "pace 1.0"]);
    let text = Explanation::new(tick, doe).to_string();
    assert!(
        text.contains("has props/health: 20.5, move_status: on_its_way, to_go: 2.98"),
        "{text}"
    );
}

#[test]
fn a_comparison_names_the_prop_or_the_stimulus() {
    let plain = Run::text(&registry(), ARENA);
    let difference = |other: Run| {
        assert_ne!(plain.ticks()[30].hash, other.ticks()[30].hash);
        first_difference_of_runs(plain.ticks(), other.ticks()).unwrap().to_string()
    };
    let other = Run::new(&registry(), arena_with("agents/ann/props/HP", json!(4)));
    assert_eq!(difference(other), "tick 0, ann, props/HP: 3 against 4");
    let other = Run::text(&registry(), &ARENA.replace("range: 7", "range: 8"));
    assert_eq!(
        difference(other),
        "tick 30, stimuli/0: stone at (3, 4), range 7 against stone at (3, 4), range 8"
    );
}

#[test]
fn a_recording_and_a_written_scenario_give_everything_back() {
    let folder = tempfile::tempdir().unwrap();
    let (recording, scenario) = (folder.path().join("a.mcap"), folder.path().join("a.ron"));
    let mut timeline = Timeline::new(&registry(), setup(&registry(), ARENA)).unwrap();
    timeline.extend_to(119).unwrap();
    timeline.save(&recording).unwrap();
    let mut world = World::new(&registry(), timeline.setup().clone()).unwrap();
    let opened = Recording::open(&recording).unwrap();
    assert_eq!(opened.setup(), timeline.setup());
    for tick in opened.current().history.ticks() {
        assert_eq!(*tick.unwrap(), world.step(&Watch::default()));
    }

    write_scenario(timeline.setup(), &scenario).unwrap();
    let text = std::fs::read_to_string(scenario).unwrap();
    assert!(text.contains(r#"props: {"Rank": "Low"}"#) && !text.contains("solid: true"), "{text}");
}

#[test]
fn saving_a_value_adds_it_to_the_files_own_props_whatever_its_key() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.ron");
    std::fs::write(&file, ARENA).unwrap();
    for (path, value) in [
        ("agents/doe/props/HP", json!(1)),
        ("agents/doe/props/Max HP", json!("Two")),
        ("agents/doe/props/HP", json!(3)),
        ("agents/ann/props/ammo", json!(4)),
        ("kinds/bush/props/Leafy", json!(true)),
        ("agents/ann/pace", json!(2)),
    ] {
        save_value(&file, &path.parse().unwrap(), &value, &registry()).unwrap();
    }
    let expected = ARENA
        .replace("face_deg: -90", r#"face_deg: -90, props: {"HP": 3, "Max HP": "Two"}"#)
        .replace(r#"(0, 0), props: {"HP": 3}"#, r#"(0, 0), props: {"HP": 3, "ammo": 4}, pace: 2"#)
        .replace("solid: false)", r#"solid: false), props: {"Leafy": true}"#);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), expected);
}

#[test]
fn a_bad_prop_or_stimulus_in_a_scenario_is_refused_at_its_line_by_name() {
    for (old, new, line, parts) in [
        (r#"{"health": 80}"#, r#"{"health": "ok"}"#, 17, &["bob", "`health` is a number"][..]),
        (r#"{"health": 80}"#, r#"{"health": NaN}"#, 17, &["bob", "`health`", "not finite"]),
        (r#"{"health": 80}"#, r#"{"health": [8]}"#, 17, &["bob", "`health` must be a number"]),
        ("30.5", "inf", 12, &["deer", "`health`", "not finite"]),
        ("to: 50", "to: true", 24, &["kinds/archer/props/health", "is a number"]),
        (r#"props/health", to: 50"#, r#"props/HP", to: true"#, 24, &["ann", "`HP`"]),
        ("range: 7", "range: -7", 23, &["`stone` needs a range"]),
        ("range: 7", r#"range: 7, source: "an""#, 23, &["did you mean `ann`"]),
        ("pace: 1,", "pace: -1,", 18, &["pace", "negative"]),
    ] {
        let text = ARENA.replace(old, new);
        let error = Scenario::parse(&text, "a.ron", &Folder::default(), &registry()).unwrap_err();
        assert!(parts.iter().all(|part| error.message().contains(part)), "{error}");
        assert!(error.to_string().starts_with(&format!("a.ron:{line}:")), "{error}");
    }
}

#[test]
fn a_layer_that_reads_the_wrong_type_or_emits_too_much_fails_by_name() {
    let failures = |field: &str, value, threads| {
        let setup = arena_with(&format!("kinds/archer/test.bell/{field}"), value);
        let mut world = World::new(&registry(), setup).unwrap();
        world.set_threads(Threads::new(threads).unwrap().even_for_few());
        world.apply(Command::set("agents/bob/suspended", false).unwrap()).unwrap();
        let tick = world.step(&Watch::NONE);
        let all = tick.decisions.failures.iter().map(|it| it.describe(&tick.frame));
        (all.collect::<Vec<_>>(), world.frame().stimuli.len())
    };
    let (wrong_type, emitted) = failures("reads", json!("mood"), 1);
    assert_eq!(
        wrong_type[0],
        "tick 0: layer test.bell of ann failed: the prop `mood` of ann is text, but is read as a number"
    );
    assert_eq!(emitted, 0, "a layer that fails emits nothing");
    assert_eq!(failures("reads", json!("absent"), 1).0, [""; 0]);
    for threads in [1, 2] {
        let cause = "tick 0: layer test.bell of bob failed: the stimulus `twang` is past the limit of 4096 in one frame";
        assert_eq!(failures("always", json!(3000), threads), (vec![cause.into()], limits::STIMULI));
    }
}
