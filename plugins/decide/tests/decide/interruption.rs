//! What becomes of a stack that fails or is cut off.

use crate::{ages, modes, registry, run, scene, state};
use tickscope_analysis::{DumpLine, Runs, Tree, TreeNode};
use tickscope_core::{Source, Watch, World};
use tickscope_testkit::{Run, setup};

const NESTED: &str = r#"("decide.select", (options: [
    (name: "urgent", when: "tick == 4 || agent.props.health < 30", cooldown: 5),
    (name: "work", stack: [("decide.sequence", (steps: [
        (name: "one", seconds: 2, stack: [("test.leaf", (speed: 1))]),
        (name: "two", stack: [("test.leaf", (speed: 2))]),
    ]))]),
    (name: "idle", when: "agent.props.mood == 'bored'"),
]))"#;

#[test]
fn a_stack_that_is_cut_off_stops_on_that_tick_and_starts_afresh() {
    let run = run(NESTED);
    assert_eq!(ages(run.ticks(), "work:one:test.leaf"), "12---12-----");
    assert_eq!(ages(run.ticks(), "work:two:test.leaf"), "--12---12345");
    assert_eq!(run.path("a")[4], run.path("a")[5]);
    let cut: Vec<_> =
        run.events("cut off").iter().filter(|it| it.0 == 4).map(|it| it.1.layer.as_str()).collect();
    assert_eq!(cut, ["work:", "work:two:"]);
}

#[test]
fn a_failed_or_broken_option_leaves_no_intent_and_no_stimulus_and_stops_its_stack() {
    for script in ["F", "P"] {
        let stack = format!(
            r#"("script.cruise", (velocity: (0, 1))), ("decide.select", (options: [(name: "a", stack: [
                ("test.leaf", (speed: 5)), ("test.leaf", (script: "{script}")), ("test.leaf", ()),
            ]), (name: "b")]))"#
        );
        let mut world = World::new(&registry(), setup(&registry(), &scene(&stack, ""))).unwrap();
        let tick = world.step(&Watch::ALL);
        assert_eq!(tick.decisions.intents()[0].motion.velocity(), Some((0.0, 1.0).into()));
        assert_eq!((tick.decisions.emitted.len(), state(&tick, "a:test.leaf#3", "age")), (0, None));
        assert_eq!(tick.decisions.failures.len(), usize::from(script == "P"));
        assert_eq!(state(&world.step(&Watch::ALL), "a:test.leaf", "age"), Some(1.0));
    }
}

#[test]
fn a_suspended_agent_goes_on_where_it_was_and_a_disabled_plugin_cuts_off() {
    let ages_after = |path: &str, off: bool| {
        let commands = format!(
            r#"commands: [(tick: 7, set: "{path}", to: {off}), (tick: 9, set: "{path}", to: {})],"#,
            !off
        );
        ages(
            Run::text(&registry(), &scene(&NESTED.replace("tick == 4", "false"), &commands))
                .ticks(),
            "work:two:test.leaf",
        )
    };
    assert_eq!(ages_after("agents/a/suspended", true), "--12345--678");
    assert_eq!(ages_after("plugins/decide", false), "--12345----1");
}

#[test]
fn a_cooldown_outlasts_the_stack_round_it() {
    let run = run(r#"("test.parallel", (options: [(name: "o", stack: [
        ("decide.select", (options: [(name: "a", cooldown: 3, stack: [("test.leaf", (script: "SSSSSSSSSSSS"))])])),
    ])]))"#);
    assert_eq!(ages(run.ticks(), "o:a:test.leaf"), "1---1---1---");
}

#[test]
fn adding_an_option_does_not_reshuffle_the_others() {
    let draw = |stack: &str| state(&run(stack).ticks()[3], "work:two:test.leaf", "draw").unwrap();
    let more = NESTED.replace(
        r#"(name: "work""#,
        r#"(name: "new", when: "tick > 9", stack: [("test.leaf", ())]), (name: "work""#,
    );
    assert_eq!(draw(NESTED), draw(&more));
}

#[test]
fn a_condition_on_a_prop_of_another_type_is_a_failure_that_names_it() {
    let stack =
        r#"("decide.select", (options: [(name: "a", when: "agent.props.mood > 3"), (name: "b")]))"#;
    let tick =
        World::new(&registry(), setup(&registry(), &scene(stack, ""))).unwrap().step(&Watch::NONE);
    let failure = tick.decisions.failures[0].describe(&tick.frame);
    assert!(
        failure.ends_with("in `agent.props.mood > 3`: `>` cannot take text and a number"),
        "{failure}"
    );
}

#[test]
fn why_not_gives_the_numbers_the_cooldown_the_winner_or_the_ancestor() {
    let run = run(NESTED);
    let mut runs = Runs::new(run.setup(), "a");
    run.ticks().iter().for_each(|tick| runs.push(tick));
    let why_not = |run: &Run, tick: usize, name: &str| {
        let (tick, outline) = (&run.ticks()[tick], runs.outline(0).unwrap());
        let tree = Tree { outline, tick, source: Source::Agent(tick.frame.agents[0].id) };
        let steps = tree.why_not(TreeNode::Stack(outline.stack(name).unwrap()));
        steps.iter().map(ToString::to_string).collect::<String>()
    };
    let has = |answer: String, parts: &[&str]| {
        assert!(parts.iter().all(|part| answer.contains(part)), "{answer}")
    };
    has(
        why_not(&run, 1, "urgent"),
        &["`when` does not hold", "agent.props.health 50.0 < 30.0: no", "tick = 1.00"],
    );
    has(why_not(&run, 1, "idle"), &["`work`, above it, won"]);
    has(why_not(&run, 1, "two"), &["the step `one` has not ended", "seconds left = 1.00"]);
    has(why_not(&run, 4, "two"), &["inside `work`", "`urgent`, above it, won"]);
    let hurt = Run::text(
        &registry(),
        &scene(NESTED, r#"commands: [(tick: 7, set: "agents/a/props/health", to: 5)],"#),
    );
    has(why_not(&hurt, 8, "urgent"), &["2.00 s of 5 s left"]);
    assert_eq!(modes(hurt.ticks()), "wwwwuwwwwwuu");
    assert_eq!(
        (runs.last("work:two:".into(), 5), runs.next("work:two:".into(), 2)),
        (Some(3), Some(7))
    );
}

#[test]
fn a_dump_lists_the_nested_layers_that_ran_after_their_chooser() {
    let run = run(NESTED);
    let line = serde_json::to_value(DumpLine::new(&run.ticks()[2])).unwrap();
    let layers = line["agents"][0]["layers"].as_array().unwrap().iter();
    let layers: Vec<_> = layers
        .map(|it| ["behaviour", "within", "mode"].map(|key| it[key].as_str().unwrap_or("")))
        .collect();
    assert_eq!(
        layers,
        [
            ["decide.select", "", "work"],
            ["decide.sequence", "work", "two"],
            ["test.leaf", "work:two", ""]
        ]
    );
    assert_eq!(line["agents"][0]["stacks"]["urgent"], "its `when` does not hold");
}
