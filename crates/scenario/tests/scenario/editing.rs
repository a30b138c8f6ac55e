//! Editing a scenario's text as the inspector does.

use crate::common::{Scratch, hashes, registry, sample, sample_text, seeded};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;
use tickscope_core::{AgentSpec, Command, Expectation, IVec2, Vec2};
use tickscope_scenario::{Document, Edit, Folder, LevelEdit, Scenario, parse_value};

const YARD: &str = include_str!("../files/yard.ron");

fn document(text: &str) -> Document {
    Document::parse(text, Path::new("test.ron"), Arc::new(Folder(sample(""))), &registry()).unwrap()
}

fn set(path: &str, ron: &str) -> Edit {
    Edit::Start(Command::set(path, parse_value(ron).unwrap()).unwrap())
}

fn remove(name: &str) -> Edit {
    Edit::Start(Command::Remove(name.into()))
}

#[track_caller]
fn edited(text: &str, edits: &[Edit]) -> String {
    document(text).edited(edits).unwrap().text().to_owned()
}

#[test]
fn a_layer_that_moves_takes_its_comments_along() {
    let stack = r#"[("test.walk", (velocity: (0, 1))), ("test.walk", (gait: Limp(every: 3), follows: ["post"]))]"#;
    let (first, second) = (
        YARD.find("                // It limps").unwrap(),
        YARD.find("                (\"test.walk\", (velocity").unwrap(),
    );
    let end = YARD.find("            ],").unwrap();
    let swapped = [&YARD[..first], &YARD[second..end], &YARD[first..second], &YARD[end..]].concat();
    assert_eq!(edited(YARD, &[set("kinds/walker/stack", stack)]), swapped);
}

#[test]
fn a_layer_that_goes_leaves_its_comments_and_takes_the_agents_values_for_it() {
    let text = edited(YARD, &[set("kinds/walker/stack", r#"[("test.walk", (velocity: (0, 1)))]"#)]);
    assert!(text.contains("// It limps.\n                // first\n                (\"test.walk\", (velocity: Vec2(0, 1))), /* second */"), "{text}");
    assert!(
        text.contains(
            "Agent(name: \"hero\", kind: \"walker\", at: (1.5, 1.5), target: \"post-1\"),"
        ),
        "{text}"
    );
}

#[test]
fn painting_changes_its_rows_alone_and_moves_an_agent_out_of_the_wall() {
    let paint = Edit::Start(Command::Paint { tiles: vec![IVec2::new(4, 2)], cost: 0 });
    let new = document(YARD).edited(&[paint]).unwrap();
    assert!(
        new.text().contains("\"#...#.#\", // the path\n        \"#.....#\","),
        "{}",
        new.text()
    );
    let post = new.setup().agents[2].at;
    assert!(!new.setup().level.is_wall(post) && post.distance(Vec2::new(4.5, 2.5)) < 1.5);
}

#[test]
fn a_level_that_is_sized_keeps_its_wall_round_the_edge() {
    let resize = |x, y| Edit::Level(LevelEdit::Resize { size: IVec2::new(x, y), cell: 1.0 });
    let larger = document(YARD).edited(&[resize(8, 5)]).unwrap();
    assert_eq!(
        larger.setup().level.grid().unwrap().to_rows().join(" "),
        "######## #......# #......# #......# ########"
    );
    assert!(larger.text().contains("// the path"));
    let error = document(YARD).edited(&[resize(2000, 5)]).err().unwrap();
    assert!(error.message().contains("from 1 to 1024"), "{error}");
}

#[test]
fn removing_an_agent_keeps_the_names_of_the_others() {
    let new = document(YARD).edited(&[remove("post-1")]).unwrap();
    assert_eq!(
        (new.setup().agents[1].name.as_deref(), &new.setup().agents[0].target),
        (Some("post-2"), &None)
    );
    assert!(new.text().contains("// by the gate"));
}

#[test]
fn removing_an_agent_keeps_the_names_of_a_later_group() {
    let text = YARD.replace("at: (4.5, 2.5))", "at: (4.5, 2.5), count: 3, scatter: 0.2)");
    let new = document(&text).edited(&[remove("post-1")]).unwrap();
    let names: Vec<_> = new.setup().agents.iter().filter_map(|spec| spec.name.as_deref()).collect();
    assert_eq!(names, ["hero", "post-2", "post-3", "post-4"]);
}

#[test]
fn a_new_name_is_used_wherever_the_old_one_was() {
    let edits = [
        Edit::RenameKind("post".into(), "Pole".into()),
        Edit::RenameAgent("hero".into(), "the hero".into()),
    ];
    let expected = (YARD.replace("\"post\"", "\"Pole\"").replace("'post'", "'Pole'"))
        .replace("\"hero\"", "\"the hero\"")
        .replace("agents.hero", "agents['the hero']")
        .replace("(kind: \"Pole\", at: (3", "(name: \"post-1\", kind: \"Pole\", at: (3")
        .replace("(kind: \"Pole\", at: (4", "(name: \"post-2\", kind: \"Pole\", at: (4");
    assert_eq!(document(&edited(YARD, &edits)).setup(), document(&expected).setup());

    for (path, old) in [
        ("kinds/walker/stack", r#"[("test.walk", (follows: ["post"]))]"#),
        ("agents/hero/test.walk#2/follows", r#"["walker", "post"]"#),
        ("kinds/walker/test.walk/follows/3", r#""post""#),
        ("kinds/post/body/radius", "1"),
    ] {
        let command =
            |path: &str, ron: &str| Command::set(path, parse_value(ron).unwrap()).unwrap();
        let followed = edits[0].follow(&command(path, old), &registry());
        assert_eq!(followed, command(&path.replace("post", "Pole"), &old.replace("post", "Pole")));
    }
}

#[test]
fn one_of_a_group_gets_an_entry_of_its_own_and_the_run_is_the_same() {
    let old = document(&sample_text("format-1.ron"));
    let new = old.edited(&[set("agents/post-3/heading_deg", "0")]).unwrap();
    assert_eq!((new.setup().agents.len(), &new.setup().commands), (5, &old.setup().commands));
    assert_eq!(hashes(new.setup()), hashes(old.setup()));

    let crowd = document(&sample_text("format-1.ron").replace("count: 3", "count: 300"));
    let error = crowd.edited(&[remove("post-3")]).err().unwrap();
    assert!(error.message().contains("up to 256"), "{error}");
}

#[test]
fn differences_give_old_values_even_where_the_file_has_none() {
    let old = document(YARD);
    let edits = [
        set("kinds/walker/body/max_speed", "2.5"),
        set("agents/hero/test.walk/limit", "3"),
        remove("post-2"),
        Edit::Expect(Expectation::Never("tick > 9".into())),
    ];
    let listed = old.differences(&old.edited(&edits).unwrap()).into_iter();
    let listed: Vec<_> =
        listed.map(|it| format!("{}: {:?} -> {:?}", it.label, it.old, it.new)).collect();
    let speed = old.setup().kinds["walker"].body.max_speed();
    assert_eq!(
        listed,
        [
            format!(r#"kinds/walker/body/max_speed: Some("{speed}") -> Some("2.5")"#),
            r#"agents/post-2: Some("post at (4.5, 2.5)") -> None"#.to_owned(),
            r#"agents/hero/test.walk/limit: Some("None") -> Some("3")"#.to_owned(),
            r#"expectation: None -> Some("Never: tick > 9")"#.to_owned(),
        ]
    );
}

#[test]
fn a_scenario_written_to_another_folder_still_finds_its_files() {
    let scratch = Scratch::with_samples();
    let old = Document::load(scratch.path("format-1.ron"), &registry()).unwrap();
    let moved = old.write_to(&scratch.path("new/deep/copy.ron")).unwrap();
    assert_eq!(moved.text(), old.text().replace("\"blink_", "\"../../blink_"));
    assert_eq!(
        Scenario::load(scratch.path("new/deep/copy.ron"), &registry()).unwrap().setup(),
        old.setup()
    );
}

fn any_edit() -> impl Strategy<Value = Edit> {
    let name = || prop::sample::select(vec!["hero", "post-1", "post-2", "new"]);
    let place = || (1..6, 1..3).prop_map(|(x, y)| Vec2::new(x as f32, y as f32) + 0.25);
    let layer = (0..4, any::<bool>()).prop_map(|(limit, limps)| match limps {
        true => json!(["test.walk", {"gait": {"Limp": {"every": 3}}, "follows": ["post"]}]),
        false => json!(["test.walk", {"limit": limit}]),
    });
    let command = |path: String, value: Value| Edit::Start(Command::set(&path, value).unwrap());
    prop_oneof![
        name().prop_map(remove),
        (name(), place())
            .prop_map(move |(name, at)| command(format!("agents/{name}/at"), json!(at))),
        (name(), 0..3).prop_map(move |(name, value)| command(
            format!("agents/{name}/props/HP"),
            json!(value)
        )),
        (name(), place()).prop_map(|(name, at)| Edit::Start(Command::Spawn(Box::new(
            AgentSpec::new("walker", at).named(name)
        )))),
        (0..9).prop_map(move |limit| command("kinds/walker/test.walk/limit".into(), json!(limit))),
        (1..4).prop_map(move |tenths| command(
            "kinds/post/body/radius".into(),
            json!(f64::from(tenths) / 10.0)
        )),
        prop::collection::vec(layer, 0..5)
            .prop_map(move |stack| command("kinds/walker/stack".into(), stack.into())),
        (7..10, 4..7).prop_map(|(x, y)| Edit::Level(LevelEdit::Resize {
            size: IVec2::new(x, y),
            cell: 1.0
        })),
        (0..3).prop_map(|tick| Edit::Expect(Expectation::Never(format!("tick == {tick}")))),
    ]
}

/// The same scenario as people lay it out.
fn layouts() -> Vec<String> {
    let bare: Vec<_> = YARD.lines().map(|line| line.split("//").next().unwrap().trim()).collect();
    vec![
        YARD.to_owned(),
        YARD.replace('\n', "\r\n").replace("    ", "\t"),
        bare.concat().replace(",]", "]").replace(",)", ")").replace(",}", "}"),
        YARD.replace(",\n    ],", " // last\n    ],")
            .replace("), // first", ") /* before, the comma */ , // first"),
    ]
}

fn comments(text: &str) -> Vec<&str> {
    [
        "The yard.",
        "the path",
        "It limps.",
        "first",
        "second",
        "by the gate",
        "last",
        "before, the comma",
    ]
    .into_iter()
    .filter(|it| text.contains(it))
    .collect()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn any_edits_give_one_scenario_in_every_layout_and_lose_no_comment(edits in prop::collection::vec(any_edit(), 1..7)) {
        let mut setups = Vec::new();
        for text in layouts() {
            let old = document(&text);
            let new = edits.iter().fold(old.clone(), |so_far, edit| so_far.edited(std::slice::from_ref(edit)).unwrap_or(so_far));
            prop_assert_eq!(comments(new.text()), comments(&text), "{}", new.text());
            prop_assert!(!text.contains('\r') || !new.text().replace("\r\n", "").contains('\n'), "{}", new.text());

            let differences = old.differences(&new);
            let copied = old.edited(&[Edit::Copy(differences.clone())]).unwrap();
            prop_assert_eq!(copied.differences(&new), []);
            let back = new.edited(&[Edit::Copy(differences.iter().map(|it| it.reversed()).collect())]).unwrap();
            prop_assert_eq!(back.differences(&old), []);
            setups.push(new.setup().clone());
        }
        prop_assert!(setups.iter().all(|setup| *setup == setups[0]));
    }
}
