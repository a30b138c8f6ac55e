//! Which stack each layer picks, tick by tick.

use crate::{ages, modes, registry, run, scene};
use tickscope_core::{Watch, World};
use tickscope_testkit::{Run, assert_deterministic, setup};

fn select(first: &str) -> String {
    modes(
        run(&format!(r#"("decide.select", (options: [(name: "a", {first}), (name: "b")]))"#))
            .ticks(),
    )
}

#[test]
fn an_option_runs_by_its_when_until_at_least_and_cooldown() {
    let done = r#"stack: [("test.leaf", (script: "SSSSSSSSSSSS"))]"#;
    assert_eq!(select(r#"when: "tick >= 2 && tick < 5""#), "bbaaabbbbbbb");
    assert_eq!(select(r#"when: "tick == 2", until: "tick == 7""#), "bbaaaaabbbbb");
    assert_eq!(
        select(&format!(r#"when: "tick == 2", until: "tick == 7", {done}"#)),
        "bbaaaaabbbbb"
    );
    assert_eq!(select(r#"until: "tick >= 3""#), "aaabbbbbbbbb");
    assert_eq!(select(r#"when: "tick == 2", at_least: 3"#), "bbaaabbbbbbb");
    assert_eq!(select(r#"when: "tick != 2", cooldown: 4"#), "aabbbbaaaaaa");
    assert_eq!(select(&format!("cooldown: 3, {done}")), "abbbabbbabbb");
    assert_eq!(select(r#"stack: [("test.leaf", (script: "RFFRS"))]"#), "abbaaaaaaaaa");
}

#[test]
fn seconds_are_whole_ticks_at_any_rate() {
    for rate in [7, 10, 30, 60, 144] {
        let stack =
            r#"("decide.sequence", (steps: [(name: "a", seconds: 2), (name: "b", seconds: 1)]))"#;
        let setup = setup(&registry(), &scene(stack, ""))
            .with_tick_rate(rate as f64)
            .with_ticks(3 * rate as u64);
        assert_eq!(
            modes(Run::new(&registry(), setup).ticks()),
            "a".repeat(2 * rate) + &"b".repeat(rate)
        );
    }
}

#[test]
fn a_condition_reads_the_intent_and_the_modes_and_states_of_earlier_layers() {
    let picks = |when: &str| {
        let stack = format!(
            r#"("test.leaf", (speed: 2)), ("script.waypoints", (points: [(5, 0)], speed: 1, repeat: false)),
            ("decide.sequence", (steps: [(name: "x", seconds: 3), (name: "y")])),
            ("decide.select", (options: [(name: "a", when: "{when}"), (name: "b")]))"#
        );
        let mode = |tick: &tickscope_core::Tick| {
            tick.decisions.notes(0).iter().rev().find_map(|it| it.mode).unwrap()
        };
        run(&stack).ticks().iter().map(|tick| mode(tick).as_str()).collect::<String>()
    };
    assert_eq!(picks("has(agent.goal)"), "aaaaabbbbbbb");
    assert_eq!(picks("agent.state.age > 9"), "bbbbbbbbbaaa");
    assert_eq!(picks("agent.layers['script.waypoints'].state.next == 1"), "bbbbbaaaaaaa");
    assert_eq!(picks("agent.mode == 'y' && 'y' in agent.running"), "bbbaaaaaaaaa");
    assert_eq!(picks("agent.props.mood == 'calm' && distance(agent, [0, 0]) < 2"), "aabbbbbbbbbb");
    assert_eq!(picks("agent.target.speed < 1"), "bbbbbbbbbbbb");
}

#[test]
fn a_sequence_goes_by_done_until_and_seconds_and_then_starts_again() {
    let run = run(r#"("decide.sequence", (steps: [
        (name: "out", stack: [("script.waypoints", (points: [(2, 0)], speed: 1, repeat: false))]),
        (name: "rest", seconds: 2),
        (name: "back", until: "agent.pos.x < 0.5", stack: [("test.leaf", (speed: -1))]),
    ]))"#);
    let places: Vec<_> = run.path("a").iter().map(|at| at.x.round() as i32).collect();
    assert_eq!(places[..10], [0, 1, 2, 2, 2, 1, 0, 0, 1, 2]);
    assert_eq!(modes(run.ticks()), "oorrbb-oorrb");
}

#[test]
fn states_follow_conditions_times_and_endings() {
    let run = run(r#"("decide.states", (states: [
        (name: "a", go: [(when: "tick == 9", to: "c"), (when: "tick >= 2", after: 1, to: "b")]),
        (name: "b", stack: [("test.leaf", (script: "RRRSRRRF"))], go: [(on: Done, to: "b"), (on: Failed, to: "a")]),
        (name: "c"),
    ]))"#);
    assert_eq!(modes(run.ticks()), "aabbbbb-accc");
    assert_eq!(ages(run.ticks(), "b:test.leaf"), "--121234----");
}

#[test]
fn utility_takes_the_best_score_and_stickiness_delays_a_change() {
    let picks = |stickiness: f32, script: &str| {
        modes(
            run(&format!(
                r#"("decide.utility", (stickiness: {stickiness}, options: [
                (name: "a", score: 4.5), (name: "m", score: "agent.target.speed"),
                (name: "b", score: "time", stack: [("test.leaf", (script: "{script}"))]),
            ]))"#
            ))
            .ticks(),
        )
    };
    assert_eq!(picks(0.0, ""), "aaaaabbbbbbb");
    assert_eq!(picks(3.0, ""), "aaaaaaaabbbb");
    assert_eq!(picks(0.0, "RRRRRRRF"), "aaaaabbabbbb");
}

#[test]
fn a_random_pick_keeps_to_its_weights_and_to_the_option_that_it_drew() {
    let stack = r#"("decide.random", (options: [
        (name: "a", weight: 3, stack: [("decide.succeed", ())]), (name: "b", stack: [("decide.succeed", ())]),
        (name: "f", weight: 50, stack: [("decide.fail", ())]), (name: "n", when: "tick < 0"),
    ]))"#;
    let picks = modes(
        Run::new(&registry(), setup(&registry(), &scene(stack, "")).with_ticks(2000)).ticks(),
    );
    assert!((1440..1560).contains(&picks.matches('a').count()), "{picks}");
    assert_eq!(picks.matches(['a', 'b']).count(), 2000);
    let kept = modes(
        run(r#"("decide.random", (options: [(name: "a"), (name: "b"), (name: "c")]))"#).ticks(),
    );
    assert_eq!(kept, kept[..1].repeat(12));
}

#[test]
fn wrappers_change_how_a_stack_ends() {
    let ends = |wrapper: &str, more: &str| {
        let leaf = r#"stack: [("test.leaf", (script: "RSFSRSSRRRRR"))]"#;
        let run = run(&format!(
            r#"("test.parallel", (options: [(name: "o", stack: [("decide.{wrapper}", ({more} {leaf}))])]))"#
        ));
        run.ticks()
            .iter()
            .map(|tick| &tick.decisions.notes(0)[1].why.as_str()[..1])
            .collect::<String>()
    };
    assert_eq!(ends("succeed", ""), "rdddrddrrrrr");
    assert_eq!(ends("fail", ""), "rfffrffrrrrr");
    assert_eq!(ends("invert", ""), "rfdfrffrrrrr");
    assert_eq!(ends("repeat", ""), "rrfrrrrrrrrr");
    assert_eq!(ends("repeat", "times: 2,"), "rrfrrdrrrrrr");
    assert_eq!(ends("time_limit", "seconds: 3,"), "rdfdrddrrrfr");
    assert_eq!(select(r#"stack: [("decide.check", (that: "tick % 3 == 0"))]"#), "abbabbabbabb");
}

#[test]
fn a_crowd_of_mixed_kinds_is_the_same_when_rewound_threaded_or_traced() {
    let scene = r#"(ticks: 200, kinds: {
        "flat": (stack: [("test.leaf", (speed: 1))]),
        "tree": (stack: [("decide.random", (options: [
            (name: "a", stack: [("decide.time_limit", (seconds: 0.2, stack: [("test.leaf", (speed: 1))]))]),
            (name: "b", stack: [("decide.sequence", (steps: [(name: "s", seconds: 0.3, stack: [("test.leaf", (speed: -1))])]))]),
        ]))])},
        agents: [(kind: "tree", at: (0, 0), count: 5), (kind: "flat", at: (0, 0), count: 2), (kind: "tree", at: (0, 0), count: 4)],
        commands: [(tick: 50, remove: "tree-2"), (tick: 70, spawn: (kind: "tree", at: (1, 1)))])"#;
    assert_deterministic(&registry(), &setup(&registry(), scene));
    let run = Run::text(&registry(), scene);
    assert_ne!(run.agent("tree-1").at(), run.agent("tree-7").at());
    assert_eq!(run.ticks()[9].decisions.notes(5).len(), 1);
}

#[test]
fn simple_conditions_hold_alike_for_the_watched_and_the_unwatched() {
    let atoms = [
        "agent.props.n < 3",
        "agent.props.n >= 2.5",
        "agent.props.n == 0.3",
        "agent.props.n != 3",
        "agent.props.on",
        "agent.props.mood == 'calm'",
        "has(agent.target)",
        "has(agent.goal)",
    ];
    let pairs = atoms
        .iter()
        .flat_map(|a| atoms.map(|b| [format!("{a} && !({b})"), format!("!({a}) || {b}")]))
        .flatten();
    for when in pairs {
        let scene = format!(
            r#"(kinds: {{"k": (stack: [("decide.select", (options: [(name: "a", when: "{when}")]))])}}, agents: [
            (name: "bare", kind: "k", at: (0, 0)), (kind: "k", at: (0, 0), props: {{"n": 3, "on": true, "mood": "calm"}}, target: "bare"),
            (kind: "k", at: (0, 0), props: {{"n": 0.30000000000000004, "on": false, "mood": "wild"}}, goal: (1, 1)),
            (kind: "k", at: (0, 0), props: {{"n": "text", "on": 1, "mood": true}})])"#
        );
        let world = World::new(&registry(), setup(&registry(), &scene)).unwrap();
        let [watched, unwatched] =
            [Watch::ALL, Watch::NONE].map(|watch| world.clone().step(&watch).decisions);
        assert!((0..4).all(|index| watched.notes(index) == unwatched.notes(index)), "{when}");
    }
}
