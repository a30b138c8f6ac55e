//! `tests/exported` is written by `export_test` and never by hand, so cargo proves that such a
//! test passes as written. `UPDATE_EXPORTED=1` writes it anew.

use serde_json::json;
use std::fs;
use std::path::Path;
use tickscope_core::{Command, Expectation, Input, Vec2};
use tickscope_export::{TestOptions, export_test};
use tickscope_timeline::Timeline;

/// A player who walks east from tick 3, and is put back on tick 10.
fn played() -> Timeline {
    let registry = tickscope::registry();
    let scenario = r#"(
        tick_rate: 10,
        kinds: {"player": (body: Disc(radius: 0.5, max_speed: 2), stack: [("script.player", ())])},
        agents: [(name: "hero", kind: "player", at: (0, 0))],
    )"#;
    let mut timeline =
        Timeline::new(&registry, tickscope_testkit::setup(&registry, scenario)).unwrap();
    timeline.extend_to(2).unwrap();
    timeline.set_input(3, Input::from_stick(Vec2::X)).unwrap();
    timeline.extend_to(10).unwrap();
    timeline.edit(10, Command::set("agents/hero/at", json!([-5, 1])).unwrap()).unwrap();
    timeline.extend_to(19).unwrap();
    timeline
}

#[test]
fn the_committed_export_is_what_is_exported_today() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    fs::write(root.join("Cargo.toml"), "[package]\nname = \"game\"\n").unwrap();
    let mut options = TestOptions::default();
    options.expect.push(Expectation::Eventually("agents.hero.pos[0] < -4.0".into()));
    let exported =
        export_test(&tickscope::registry(), &played(), &root.join("tests/exported"), &options);

    let files = exported.unwrap().files;
    assert_eq!(files.len(), 3);
    for file in files {
        let committed =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(file.strip_prefix(&root).unwrap());
        let today = fs::read_to_string(&file).unwrap();
        if std::env::var_os("UPDATE_EXPORTED").is_some() {
            fs::create_dir_all(committed.parent().unwrap()).unwrap();
            fs::write(&committed, &today).unwrap();
        }
        assert_eq!(today, fs::read_to_string(committed).unwrap().replace('\r', ""));
    }
}

#[test]
fn with_no_expectation_it_checks_where_the_agents_end_and_can_stand_alone() {
    let folder = tempfile::tempdir().unwrap();
    export_test(&tickscope::registry(), &played(), folder.path(), &TestOptions::default()).unwrap();
    // Ten ticks of 0.1 s at 2 m/s, from x = -5.
    let test = fs::read_to_string(folder.path().join("tests/replay.rs")).unwrap();
    assert!(test.contains(r#"run.agent("hero").at().distance((-3.00, 1.00).into())"#), "{test}");
    assert!(crate::new_plugin::resolved(folder.path(), &[]).contains("tickscope-testkit"));
}
