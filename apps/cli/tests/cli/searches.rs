//! `cure`, `shrink` and `explore`.

use crate::sandbox::{Output, Sandbox, assert_has};

const SNAG: &str = "pathing/corner-snag";

#[test]
fn each_cure_is_arguments_for_set_after_which_there_is_no_fault() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, &format!("run {SNAG} --record snag.mcap"));
    let found = sandbox.ok(&format!("cure {SNAG} --json")).json();
    assert_eq!(found["cures"][0]["set"], serde_json::json!(["kinds/monster/body/radius=0.4"]));
    assert_eq!(found["cures"], sandbox.ok("cure snag.mcap --json --threads 1").json()["cures"]);
    for cure in found["cures"].as_array().unwrap() {
        let mut faults = sandbox.command(&format!("faults {SNAG}"));
        Output::of(faults.args(["--set", cure["set"][0].as_str().unwrap()]), 0);
    }
    let said = sandbox.ok("cure snag.mcap --tick 100 --only kinds/*/stack");
    assert_has(
        &said.out,
        &["1. monster, stack: pathing.classic → pathing.follow", "nearby seeds and starts"],
    );
    assert_has(&said.err, &["restaged at tick 100"]);
}

#[test]
fn with_nothing_to_find_each_says_so_and_what_it_tried() {
    let sandbox = Sandbox::new();
    let said = sandbox.exits(1, &format!("cure {SNAG} --only kinds/monster/monster.classic")).out;
    assert_has(
        &said,
        &["No cure was found", "kinds/monster/monster.classic/radius", "tries on 5 paths"],
    );
    assert_has(&sandbox.ok("cure pathing/corner-cured").out, &["nothing to cure", "600 ticks"]);
    assert_has(
        &sandbox.exits(1, "shrink pathing/corner-cured --out a.ron").out,
        &["nothing to shrink"],
    );
    let said = sandbox.ok("explore pathing/corner-cured --runs 20 --out found").out;
    assert_has(
        &said,
        &[
            "No faults.",
            "monster.classic: Idle",
            "20 runs, varying 2 starts, the input and the seed",
        ],
    );
    assert!(!sandbox.path("a.ron").exists() && !sandbox.path("found").exists());
}

#[test]
fn what_shrink_and_explore_write_has_the_fault() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.ok(&format!("shrink {SNAG} --out small.ron")).out,
        &["stuck: grunt", "1 of 28 walls"],
    );
    sandbox.exits(1, "faults small.ron");
    for shard in ["1/2", "2/2"] {
        let line = format!(
            "explore {SNAG} --runs 40 --out found --shard {shard} --map found/map.svg --json"
        );
        assert_eq!(sandbox.exits(1, &line).json()["runs"], 20);
    }
    let files =
        Vec::from_iter(sandbox.names("found").into_iter().filter(|it| it.ends_with(".ron")));
    assert!(files.len() >= 2, "{files:?}");
    files.iter().for_each(|file| {
        assert_has(&sandbox.exits(1, &format!("faults found/{file}")).out, &["stuck: grunt"])
    });
    assert_has(&sandbox.read("found/map.svg"), &["1. stuck"]);
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.refuses("shrink hunt.ron --out hunt.ron", &["overwrite"]);
    sandbox.refuses("explore hunt.ron --out hunt.ron", &["must be a folder"]);
    sandbox.refuses("explore hunt.ron --out found --map map.jpg", &[".svg or .png"]);
    sandbox.refuses("cure hunt.ron --tick 3", &["need a recording"]);
    sandbox.refuses("cure hunt.ron --runs 0", &["--runs"]);
    sandbox.refuses(&format!("shrink {SNAG} --agent grant --out a.ron"), &["`grunt`"]);
    sandbox.write_expecting("typo.ron", r#"Never("agents.heor.speed > 1")"#);
    for command in ["cure typo.ron", "shrink typo.ron --out a.ron", "explore typo.ron --out found"]
    {
        sandbox.refuses(command, &["typo.ron:", "`hero`"]);
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_gives_what_has_been_found() {
    use std::process::{Command, Stdio};
    let sandbox = Sandbox::new();
    let mut explore = sandbox.command(&format!("explore {SNAG} --runs 100000000 --out found"));
    let child = explore.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // By the time that a whole search has ended, the other is well past its first run.
    sandbox.ok(&format!("cure {SNAG}"));
    sandbox.ok(&format!("cure {SNAG}"));
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_has(&String::from_utf8_lossy(&output.stdout), &["not shrunk: found/stuck-grunt-0.ron"]);
    sandbox.exits(1, "faults found/stuck-grunt-0.ron");
}
