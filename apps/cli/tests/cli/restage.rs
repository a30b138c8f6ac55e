//! `restage` and `marks`.

use crate::sandbox::{Sandbox, assert_has};

const FLIGHT: &[u8] = include_bytes!("../../../../crates/timeline/tests/format-2-flight.mcap");

#[test]
fn a_restaged_moment_goes_on_as_the_recording_did() {
    let sandbox = Sandbox::recorded();
    assert_has(
        &sandbox.ok("restage hunt.mcap --tick 20 --out a/moment.ron").out,
        &["does not drift"],
    );
    let hashes = |run: &str| {
        Vec::from_iter(
            sandbox.ok(&format!("dump {run}")).json_lines().iter().map(|it| it["hash"].clone()),
        )
    };
    let recorded = hashes("hunt.mcap");
    assert_eq!(hashes("a/moment.ron")[..recorded.len() - 20], recorded[20..]);

    sandbox
        .refuses("restage hunt.mcap --tick 99999 --out b.ron", &["--tick", "not in the history"]);
    sandbox.refuses("restage hunt.mcap --tick 1 --out hunt.mcap", &["would overwrite"]);
    sandbox.refuses("restage hunt.ron --tick 1 --out b.ron", &["not a recording"]);
    sandbox.refuses("restage hunt.mcap --tick 1 --out b.ron --think her", &["`hero`"]);
    assert!(!sandbox.path("b.ron").exists());
}

#[test]
fn a_games_file_lists_its_marks_and_becomes_a_test_by_way_of_a_restaging() {
    let sandbox = Sandbox::new();
    sandbox.write("flight.mcap", FLIGHT);
    assert_eq!(sandbox.ok("marks flight.mcap").out, "tick 659: that looked wrong\n");
    assert_eq!(sandbox.ok("marks flight.mcap --json").json()["marks"][0]["tick"], 659);
    sandbox.refuses("export-test flight.mcap --out case", &["restage"]);

    let told = sandbox
        .ok("restage flight.mcap --tick 620 --out moment.ron --follow guard-2 --json")
        .json();
    assert_eq!(told["follow"], serde_json::json!(["crow-9", "guard-2", "hero"]));
    assert!(told["drift"][0].as_f64().unwrap() < 0.5);
    sandbox.ok("run moment.ron --ticks 30 --record run.mcap");
    sandbox.ok("export-test run.mcap --out case");
    sandbox.ok("diff case/tests/replay.ron run.mcap");
}
