//! Shared stacks, and changing a tree while it runs.

use crate::{ages, modes, registry};
use serde_json::{Value, json};
use tickscope_analysis::Runs;
use tickscope_core::{Command, Tick, Watch, World};
use tickscope_scenario::{Scenario, save_value};
use tickscope_testkit::setup;

const SCENE: &str = r#"(tick_rate: 1, kinds: {
    "walking": (stack: [("decide.select", (options: [
        (name: "rest", when: "tick > 50"),
        // The usual way.
        (name: "walk", stack: [("test.leaf", (speed: 1))]),
    ]))]),
    "plain": (stack: [("decide.include", (stack_of: "walking"))]),
    "quick": (stack: [("decide.include", (stack_of: "walking", overrides: {"test.leaf": (speed: 2)}))]),
    "lazy": (stack: [("decide.include", (stack_of: "walking", overrides: {"rest": (when: "tick > 1")}))]),
}, agents: [
    (name: "w", kind: "walking", at: (0, 0)), (name: "p", kind: "plain", at: (0, 1)), (name: "q", kind: "quick", at: (0, 2)),
    (name: "l", kind: "lazy", at: (0, 3)), (name: "own", kind: "plain", at: (0, 4), overrides: {"test.leaf": (speed: 0.5)}),
])"#;

fn world() -> World {
    World::new(&registry(), setup(&registry(), SCENE)).unwrap()
}

fn set(world: &mut World, path: &str, value: Value) -> Result<(), String> {
    world.apply(Command::set(path, value).unwrap()).map_err(|error| error.to_string())
}

fn speeds(tick: &Tick) -> Vec<f32> {
    tick.agents().map(|(_, intent)| intent.motion.velocity().unwrap_or_default().x).collect()
}

#[test]
fn kinds_share_a_stack_with_their_own_parameters_and_follow_changes_to_it() {
    let mut world = world();
    let mut after = |edit: Option<(&str, Value)>| {
        edit.into_iter().for_each(|(path, value)| set(&mut world, path, value).unwrap());
        speeds(&world.step(&Watch::ALL))
    };
    assert_eq!(after(None), [1.0, 1.0, 2.0, 1.0, 0.5]);
    assert_eq!(
        after(Some(("kinds/walking/walk:test.leaf/speed", json!(3)))),
        [3.0, 3.0, 2.0, 3.0, 0.5]
    );
    assert_eq!(after(Some(("kinds/plain/test.leaf/speed", json!(1.5)))), [3.0, 1.5, 2.0, 0.0, 0.5]);
    assert_eq!(
        after(Some(("agents/w/decide.select/options/0/when", json!("true")))),
        [0.0, 1.5, 2.0, 0.0, 0.5]
    );
    assert_eq!(
        after(Some(("kinds/walking/decide.select/options/0/when", json!("true")))),
        [0.0; 5]
    );
}

#[test]
fn a_new_stack_keeps_the_states_of_the_layers_that_stay() {
    let mut world = world();
    let mut ticks = vec![world.step(&Watch::ALL), world.step(&Watch::ALL)];
    let mut stack = world.get(&"kinds/walking/stack".parse().unwrap()).unwrap();
    stack[0][1]["options"]
        .as_array_mut()
        .unwrap()
        .insert(0, json!({"name": "new", "when": "tick == 4"}));
    set(&mut world, "kinds/walking/stack", stack).unwrap();
    ticks.extend((0..5).map(|_| world.step(&Watch::ALL)));
    assert_eq!(
        (modes(&ticks), ages(&ticks, "walk:test.leaf")),
        ("wwwwnww".into(), "1234-12".into())
    );

    // The tree that is drawn follows, from the ticks alone.
    set(&mut world, "kinds/plain/decide.select/options/1/when", json!("tick > 90")).unwrap();
    ticks.push(world.step(&Watch::NONE));
    let mut runs = Runs::new(world.setup(), "p");
    ticks.iter().for_each(|tick| runs.push(tick));
    assert_eq!(
        [1, 2, 7].map(|tick| runs.outline(tick).unwrap().stack("new").is_ok()),
        [false, true, true]
    );
}

#[test]
fn a_refused_change_says_why_and_alters_nothing() {
    let (mut world, mut untouched) = (world(), world());
    for (path, value, words) in [
        (
            "kinds/walking/decide.select/options/0/when",
            json!("agent.props.x > 1"),
            "unknown prop `x`",
        ),
        ("agents/w/decide.select/options/0/when", json!("agent.props.x > 1"), "unknown prop `x`"),
        ("kinds/walking/decide.select/options/0/name", json!("walk"), "already one named"),
        (
            "kinds/walking/decide.select/options/0/name",
            json!("nap"),
            "unknown option, state or step `rest`",
        ),
        ("agents/w/decide.select/options", json!([]), "belong to the kind `walking`"),
        ("kinds/plain/decide.select/options/1/stack", json!([]), "belong to the kind `walking`"),
        ("kinds/walking/stack", json!([["decide.include", {"stack_of": "plain"}]]), "holds itself"),
    ] {
        let error = set(&mut world, path, value).unwrap_err();
        assert!(error.contains(words), "{path}: {error}");
        assert_eq!(world.step(&Watch::ALL), untouched.step(&Watch::ALL));
    }
}

#[test]
fn a_nested_value_is_saved_where_it_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scene.ron");
    std::fs::write(&file, SCENE).unwrap();
    let save = |path: &str, value: Value| {
        save_value(&file, &path.parse().unwrap(), &value, &registry()).unwrap()
    };
    save("kinds/walking/walk:test.leaf/speed", json!(3));
    save("kinds/walking/decide.select/options/0/when", json!("tick > 60"));
    let expected = SCENE.replace("(speed: 1)", "(speed: 3)").replace("tick > 50", "tick > 60");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), expected);

    save("kinds/plain/walking:walk:test.leaf/speed", json!(1.5));
    save("kinds/quick/walking:walk:test.leaf/speed", json!(2.5));
    let mut world =
        World::new(&registry(), Scenario::load(&file, &registry()).unwrap().into_setup()).unwrap();
    assert_eq!(speeds(&world.step(&Watch::NONE)), [3.0, 1.5, 2.5, 3.0, 0.5]);
}
