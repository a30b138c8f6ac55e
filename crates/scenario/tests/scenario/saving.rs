use crate::common::{Scratch, format_1, hashes, parse, registry, sample_text, seeded, utf16};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::fs;
use tickscope_core::{Command, Vec2, World};
use tickscope_scenario::{
    Scenario, ScenarioError, parse_value, save_value, to_ron, write_scenario,
};

fn save(file: &std::path::Path, path: &str, ron: &str) -> Result<(), ScenarioError> {
    save_value(file, &path.parse().unwrap(), &parse_value(ron).unwrap(), &registry())
}

/// The text after a save, which must start as the edited world does.
#[track_caller]
fn saved(text: &str, path: &str, ron: &str) -> String {
    let scratch = Scratch::with_samples();
    let file = scratch.write("edited.ron", text);
    save(&file, path, ron).unwrap();
    let new = fs::read_to_string(&file).unwrap();
    let world = |text| World::new(&registry(), parse(text).unwrap().into_setup()).unwrap();
    let mut edited = world(text);
    edited.apply(Command::set(path, parse_value(ron).unwrap()).unwrap()).unwrap();
    let path = path.parse().unwrap();
    assert_eq!(world(&new).get(&path), edited.get(&path), "{new}");
    new
}

#[test]
fn saving_a_value_changes_or_adds_one_line() {
    let cases = [
        ("agents/hero/at", "(3.5, 3.0)", "at: (3.5, 3), // by the door"),
        ("agents/hero/at", "(3.5, 4.5)", "at: (3.5, 4.5), // by the door"),
        ("agents/hero/goal", "None", "goal: None,"),
        ("agents/extra/heading_deg", "45", "at: (5, 3), heading_deg: 45),"),
        ("agents/hero/test.walk#2/limit", "3.5", "limit: 3.5)},"),
        ("agents/hero/test.walk/limit", "1", "limit: 2), \"test.walk\": (limit: 1)},"),
        ("agents/extra/test.walk/limit", "1", "overrides: {\"test.walk\": (limit: 1)}),"),
        ("agents/extra/test.walk/velocity/1", "2", "{\"test.walk\": (velocity: (1.0, 2.0))}),"),
        ("kinds/walker/test.walk/gait", "Steady", "gait: Steady, follows: [\"post\"])), // first"),
        ("kinds/walker/test.walk/gait/Limp/every", "5", "gait: Limp(every: 5),"),
        ("kinds/walker/test.walk/follows", "[\"post\", \"walker\"]", "[\"post\", \"walker\"]"),
        ("kinds/walker/test.walk#2/sway/width", "2", "(sway: (width: 2.0, period: 0.0))),"),
        ("kinds/walker/test.walk#2", "(limit: 1, gait: Steady)", "(limit: 1, gait: Steady)),"),
        ("kinds/walker/body/max_speed", "2.5", "max_speed: 2.5, max_accel: 20),"),
        ("kinds/post/body/radius", "0.25", "Disc(radius: 0.25),"),
        ("teams/blue/test.coach/rally/0", "8", "rally: (8, 5)"),
        ("rules/test.clock/step", "9", "(step: 9)"),
        ("agents/post-1/at", "(3, 5)", "        (tick: 0, set: \"agents/post-1/at\", to: (3, 5)),"),
        ("agents/hero/body/radius", "0.2", "(tick: 0, set: \"agents/hero/body/radius\", to: 0.2),"),
        ("rules/test.clock/state", "4", "(tick: 0, set: \"rules/test.clock/state\", to: 4),"),
        ("plugins/test", "false", "(tick: 0, set: \"plugins/test\", to: false),"),
    ];
    let old = sample_text("format-1.ron");
    for (path, ron, expected) in cases {
        let new = saved(&old, path, ron);
        let only_in = |one: &'_ str, other: &str| -> Vec<String> {
            one.lines()
                .filter(|line| !other.lines().any(|it| it == *line))
                .map(Into::into)
                .collect()
        };
        let added = only_in(&new, &old);
        assert!(added.len() == 1 && added[0].contains(expected), "{path}: {added:?}");
        assert!(only_in(&old, &new).len() <= 1, "{new}");
    }
}

#[test]
fn a_body_and_a_list_of_commands_are_added_when_there_are_none() {
    let old = "(\n  kinds: {\"a\": (), \"b\": (body: Disc)},\n  agents: [(kind: \"a\", at: (0, 0))], // one\n)";
    assert!(saved(old, "kinds/a/body/radius", "2").contains("\"a\": (body: Disc(radius: 2))"));
    assert!(saved(old, "kinds/b/body/radius", "2").contains("\"b\": (body: Disc(radius: 2))"));
    assert!(saved(old, "agents/a-1/at", "(1, 0)").contains("at: (1, 0))], // one"));
    let once = saved(old, "agents/a-1/body/radius", "2");
    assert!(
        once.ends_with(
            "// one\n  commands: [(tick: 0, set: \"agents/a-1/body/radius\", to: 2)],\n)"
        )
    );
    assert_eq!(saved(&once, "agents/a-1/body/radius", "3"), once.replace("to: 2", "to: 3"));
}

#[test]
fn comments_inside_a_replaced_value_are_kept() {
    let list = "[\n\"post\", // a \"tall\" one\n/* and /* also */ */ \"walker\"]";
    let old = sample_text("format-1.ron").replace("[\"post\"]", list);
    let new = saved(&old, "kinds/walker/test.walk/follows", "[]");
    assert!(new.contains("// a \"tall\" one\n") && new.contains("/* and /* also */ */"), "{new}");
}

#[test]
fn a_save_keeps_the_encoding_and_the_line_ends() {
    let encode =
        |text: &str| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_be_bytes);
    let (scratch, old) = (Scratch::with_samples(), sample_text("format-1.ron"));
    let file = scratch.write("windows.ron", encode(&old));
    save(&file, "plugins/test", "false").unwrap();
    assert_eq!(fs::read(file).unwrap(), encode(&saved(&old, "plugins/test", "false")));
}

#[test]
fn a_value_that_would_not_load_leaves_the_file_alone() {
    let scratch = Scratch::with_samples();
    let file = scratch.path("format-1.ron");
    let before = fs::read(&file).unwrap();
    for (path, ron, words) in [
        ("agents/hero/at", "(7, 5)", "inside a wall"),
        ("kinds/walker/test.walk/limit", "99", "at most 10"),
        ("agents/hera/at", "(3, 3)", "`hero`"),
    ] {
        let error = save(&file, path, ron).unwrap_err();
        assert!(error.message().contains(words), "{error}");
        assert_eq!(fs::read(&file).unwrap(), before);
    }
}

#[cfg(unix)]
#[test]
fn a_save_follows_a_link_and_keeps_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::with_samples();
    let (file, link) = (scratch.path("format-1.ron"), scratch.path("link.ron"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    save(&link, "rules/test.clock/step", "9").unwrap();
    assert!(link.is_symlink() && fs::read_to_string(&file).unwrap().contains("step: 9"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_written_scenario_loads_back_by_itself_to_the_same_hashes() {
    let mut setups = vec![format_1()];
    for level in ["Plane", "Open(size: (9.5, 9), edges: Wrap)", "File(path: \"oval.csv\")"] {
        let text = format!(
            "(level: {level}, kinds: {{\"A\": ()}}, agents: [(kind: \"A\", at: (0.1, 1e-7))])"
        );
        let mut setup = parse(&text).unwrap().into_setup();
        setup.about = "Ünï \"quoted\" \\' and\nbroken".to_owned();
        (setup.seed, setup.ticks, setup.agents[0].velocity) = (u64::MAX, 3, Vec2::new(-0.0, 0.0));
        setups.push(setup);
    }
    for setup in setups {
        let scratch = Scratch::new();
        let file = scratch.path("new folder/case.ron");
        write_scenario(&setup, &file).unwrap();
        let back = Scenario::load(&file, &registry()).unwrap().into_setup();
        assert_eq!(back, setup);
        assert_eq!(hashes(&back), hashes(&setup));
    }
}

#[test]
fn a_written_scenario_has_one_line_for_each_agent_and_command() {
    let scratch = Scratch::new();
    write_scenario(&format_1(), scratch.path("case.ron")).unwrap();
    let text = fs::read_to_string(scratch.path("case.ron")).unwrap();
    for line in [
        "(kind: \"post\", at: (9.0, 3.0), count: 3, scatter: 1.5),",
        "(tick: 8, input: (stick: (1.0, -1.0), primary: true)),",
        "\"#..#.3#\",",
        "Eventually(\"agent.name == 'late'\"),",
    ] {
        assert!(text.contains(&format!("\n        {line}\n")), "{text}");
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let name = || "None|Some|true|inf|NaNf32|r|b|[A-Za-z_][a-z0-9]{0,3}|(?s:.{0,6})| \\.5";
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (-1e30..1e30, 0..60)
            .prop_map(|(number, power): (f64, i32)| json!(number / 10f64.powi(power))),
        name().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((name(), inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_value_is_read_back_as_it_was_printed(value in any_value()) {
        prop_assert_eq!(parse_value(&to_ron(&value)), Ok(value.clone()), "{}", to_ron(&value));
    }
}
