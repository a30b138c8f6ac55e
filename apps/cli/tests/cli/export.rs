//! `export-test` and `new-plugin`. The tests of `tickscope-export` compile what they write.

use crate::recordings::with_branches;
use crate::sandbox::{Sandbox, assert_has};
use std::path::Path;

#[test]
fn the_exported_scenario_replays_the_branch_with_its_edits_and_input() {
    let sandbox = with_branches();
    sandbox.ok("export-test branches.mcap --out case --eventually `agent.pos[1] > 2.9`");
    assert_has(&sandbox.read("case/tests/replay.ron"), &["agents/hero/at", "input", "Eventually"]);
    sandbox.ok("run case/tests/replay.ron");
    sandbox.ok("diff case/tests/replay.ron branches.mcap");

    sandbox.ok("export-test branches.mcap --out case --branch main --name first");
    sandbox.ok("diff case/tests/first.ron hunt.ron");
}

#[test]
fn an_expectation_that_does_not_hold_writes_nothing() {
    let sandbox = Sandbox::recorded();
    let output = sandbox.exits(1, "export-test hunt.mcap --out case --never `agent.speed > 0`");
    assert_has(&output.err, &["failed"]);
    assert!(!sandbox.path("case").exists());
    sandbox.refuses("export-test hunt.mcap --out case --never `agent.sped > 0`", &["`speed`"]);
    sandbox.refuses("export-test hunt.ron --out case", &["not a recording"]);
}

#[test]
fn the_scenarios_own_unmet_expectation_is_left_out_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write_expecting("bug.ron", r#"Never("agent.speed > 0")"#);
    sandbox.exits(1, "run bug.ron --record bug.mcap");
    assert_has(
        &sandbox.ok("export-test bug.mcap --out case").err,
        &["agent.speed > 0", "left out"],
    );
    sandbox.ok("run case/tests/replay.ron");
}

#[test]
fn a_test_joins_a_crate_and_uses_its_registry() {
    let sandbox = Sandbox::recorded();
    sandbox.ok("new-plugin wild-life");
    let manifest = sandbox.read("wild-life/Cargo.toml");
    for (out, test) in [
        ("wild-life --name one", "one.rs"),
        ("wild-life/tests --name two", "two.rs"),
        ("wild-life/tests/three", "three/main.rs"),
    ] {
        assert_eq!(sandbox.ok(&format!("export-test hunt.mcap --out {out}")).err, "");
        assert_has(&sandbox.read(&format!("wild-life/tests/{test}")), &["wild_life::registry()"]);
    }
    assert_eq!(sandbox.read("wild-life/Cargo.toml"), manifest);
    sandbox.refuses("export-test hunt.mcap --out wild-life --name one", &["already exists"]);
}

#[test]
fn a_crate_is_told_which_dependencies_it_lacks() {
    let sandbox = Sandbox::new();
    sandbox.ok("run hunt.ron --set physics=Rapier2d --record hunt.mcap");
    sandbox.write(
        "game/Cargo.toml",
        "[package]\nname = \"game\"\n[dependencies]\ntickscope = \"0.1\"\n",
    );
    assert_has(
        &sandbox.ok("export-test hunt.mcap --out game").err,
        &["rapier2d", "tickscope-testkit"],
    );
}

#[test]
fn a_new_plugin_takes_its_name_and_depends_on_the_source_of_this_build() {
    let sandbox = Sandbox::new();
    for file in sandbox.ok("new-plugin `Wild Life`").out.lines() {
        let text = sandbox.read(file).to_lowercase().replace(['-', '_'], "");
        assert!(!text.contains("myplugin"), "{file}");
    }
    assert_has(&sandbox.read("Wild Life/src/lib.rs"), &["WildLifePlugin", "\"wild_life\""]);
    let this_crate = Path::new(env!("CARGO_MANIFEST_DIR")).canonicalize().unwrap();
    let escaped = this_crate.to_str().unwrap().trim_start_matches(r"\\?\").replace('\\', r"\\");
    assert_has(&sandbox.read("Wild Life/Cargo.toml"), &["name = \"wild-life\"", &escaped]);
}

#[test]
fn source_gives_a_git_url_in_place_of_the_path() {
    let sandbox = Sandbox::new();
    sandbox.ok("new-plugin ai --name herd --source file:///srv/tickscope#v1");
    let manifest = sandbox.read("ai/Cargo.toml");
    assert_has(
        &manifest,
        &["name = \"herd\"", r#"tickscope = { git = "file:///srv/tickscope", rev = "v1""#],
    );
}

#[test]
fn new_plugin_refuses_a_bad_name_or_source_and_replaces_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/src/lib.rs", "precious");
    sandbox.refuses("new-plugin mine", &["already exists"]);
    assert_eq!(
        (sandbox.names("mine"), &*sandbox.read("mine/src/lib.rs")),
        (vec!["src".into()], "precious")
    );
    sandbox.refuses("new-plugin 3d", &["start with a letter"]);
    sandbox.refuses("new-plugin match", &["already uses"]);
    sandbox.refuses("new-plugin herd --source mine", &["--source", "not in mine"]);
}
