//! `run` and its options.

use crate::sandbox::{HUNT, Sandbox, assert_has};
use serde_json::{Value, json};

fn hash(sandbox: &Sandbox, options: &str) -> Value {
    sandbox.ok(&format!("run hunt.ron --json {options}")).json()["hash"].take()
}

#[test]
fn the_summary_gives_ticks_hash_and_facts() {
    let summary = Sandbox::new().ok("run soccer/classic --ticks 5 --json").json();
    assert_eq!(summary["ticks"], 5);
    assert_eq!(summary["hash"].as_str().unwrap().len(), 16);
    assert_eq!(summary["facts"]["score_blue"], 0);
}

#[test]
fn the_hash_follows_the_seed_and_not_threads_or_tracing() {
    let sandbox = Sandbox::new();
    let plain = hash(&sandbox, "--threads 1");
    assert_eq!(plain, hash(&sandbox, "--threads 3 --dump lines.jsonl --record run.mcap"));
    assert_ne!(plain, hash(&sandbox, "--seed 5"));
}

#[test]
fn the_hash_covers_a_detour_that_leaves_the_last_tick_the_same() {
    let sandbox = Sandbox::new();
    let back = "--edit 3:agents/hero/at=(0,0)";
    let detour = format!("--edit 1:agents/hero/at=(-9,0) {back}");
    let last =
        |edits: &str| sandbox.ok(&format!("run hunt.ron --dump - {edits}")).json_lines().pop();
    assert_eq!(last(back), last(&detour));
    assert_ne!(hash(&sandbox, back), hash(&sandbox, &detour));
}

#[test]
fn a_dump_has_standard_output_to_itself() {
    let lines = Sandbox::new().ok("run hunt.ron --dump - --every 25 --json").json_lines();
    assert_eq!(lines.iter().map(|line| &line["tick"]).collect::<Vec<_>>(), [0, 25, 50]);
}

#[test]
fn set_changes_the_start_and_an_edit_lands_before_its_frame() {
    let options = "--set agents/hero/at=(1,2) --edit `2:agents/hero/at=(5.5, 7)`";
    let lines = Sandbox::new().ok(&format!("run hunt.ron --dump - {options}")).json_lines();
    let place = |tick: usize| &lines[tick]["agents"][0]["pos"];
    assert_eq!((place(0)[1].as_f64(), place(1)[1].as_f64()), (Some(2.0), Some(2.0)));
    assert_eq!((place(2)[0].as_f64(), place(2)[1].as_f64()), (Some(5.5), Some(7.0)));
}

#[test]
fn a_disabled_plugin_passes_the_intent_through() {
    let lines = Sandbox::new().ok("run hunt.ron --dump - --disable monster").json_lines();
    let [hero, grunt] = [0, 1].map(|index| &lines[59]["agents"][index]);
    assert_eq!(
        (&grunt["motion"], &grunt["layers"][0]["why"]),
        (&json!("hold"), &json!("disabled"))
    );
    assert_ne!(hero["motion"], "hold");
}

#[test]
fn only_watched_agents_have_a_state_whatever_the_expectations_need() {
    let sandbox = Sandbox::new();
    let state = |options: &str| {
        let lines = sandbox.ok(&format!("run crowd.ron --dump - {options}")).json_lines();
        lines[0]["agents"][69]["layers"][0]["state"].clone()
    };
    assert_eq!(state(""), Value::Null);
    assert_eq!(state("--watch late")["mode"], "Tracking");
}

#[test]
fn a_bad_option_is_named_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (option, cause) in [
        ("--set agents/grunt/monster.classic/radus=3", "`radius`"),
        ("--set agents/grunt/monster.classic/radius=-1", "-1"),
        ("--set agents/grunt/at=(1,", "--set"),
        ("--set agents/grunt/at=(NaN,1)", "--set"),
        ("--set radius", "PATH=VALUE"),
        ("--edit 5:agents/grant/at=(1,1)", "`grunt`"),
        ("--edit agents/grunt/at=(1,1)", "TICK:PATH=VALUE"),
        ("--disable monstre", "`monster`"),
        ("--watch grant", "`grunt`"),
        ("--threads 0", "0"),
        ("--every 0", "0"),
        ("--ticks many", "many"),
    ] {
        let line = format!("run hunt.ron --record run.mcap --dump - {option}");
        sandbox.refuses(&line, &[option.split(' ').next().unwrap(), cause]);
    }
}

#[test]
fn a_bad_scenario_is_refused_with_its_place() {
    let sandbox = Sandbox::recorded();
    sandbox.write("typo.ron", HUNT.replace("radius: 6", "radios: 6"));
    sandbox.refuses("run typo.ron", &["typo.ron:6:", "`radius`"]);
    sandbox.refuses("run nowhere.ron", &["nowhere.ron", "no such file"]);
    sandbox.refuses("run hunt.mcap", &["this is a recording"]);
}

#[test]
fn a_file_comes_before_a_built_in_scenario_of_the_same_name() {
    let sandbox = Sandbox::new();
    let has_score = || sandbox.ok("run soccer/classic.ron --ticks 1").out.contains("score_blue");
    assert!(has_score());
    sandbox.write("soccer/classic.ron", HUNT);
    assert!(!has_score());
}

#[test]
fn expectations_decide_the_status() {
    let sandbox = Sandbox::new();
    sandbox.write_expecting("met.ron", r#"Eventually("agent.target == 'hero'")"#);
    sandbox.write_expecting("unmet.ron", r#"Never("agent.target == 'hero'")"#);
    sandbox.write_expecting("typo.ron", r#"Never("agent.sped > 1")"#);
    assert_has(&sandbox.ok("run met.ron").out, &["passed"]);
    assert_has(&sandbox.exits(1, "run unmet.ron").out, &["failed", "grunt at tick"]);
    let output = sandbox.exits(1, "run unmet.ron --json");
    assert_eq!(output.json()["ticks"], 60);
    assert_has(&output.err, &["failed"]);
    sandbox.refuses("run typo.ron", &["typo.ron:12:", "`speed`"]);
}

#[test]
fn an_edit_that_never_lands_is_a_warning() {
    let output = Sandbox::new().ok("run hunt.ron --edit 60:agents/hero/at=(1,1)");
    assert_has(&output.err, &["warning", "never lands"]);
}

#[test]
fn timing_is_reported_and_changes_nothing_else() {
    let sandbox = Sandbox::new();
    let (plain, mut timed) = (
        sandbox.ok("run hunt.ron --json").json(),
        sandbox.ok("run hunt.ron --json --timing").json(),
    );
    let timing = timed.as_object_mut().unwrap().remove("timing").unwrap();
    let [prepare, mean, most, worst] =
        ["prepare_ms", "mean_ms", "p99_ms", "worst_ms"].map(|key| timing[key].as_f64().unwrap());
    assert!(prepare > 0.0 && 0.0 < mean && mean <= worst && most <= worst && timed == plain);
    assert_has(&sandbox.ok("run hunt.ron --timing --ticks 0").out, &["ms to prepare"]);
}

#[test]
fn only_the_first_few_and_those_named_are_watched() {
    let sandbox = Sandbox::new();
    let watched = |options: &str| {
        let line =
            sandbox.ok(&format!("run pathing/flow-field --ticks 1 --dump - {options}")).json();
        line["agents"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| !it["layers"][0]["state"].is_null())
            .count()
    };
    assert_eq!(
        ["--watch-first 0", "--watch-first 3 --watch walker-9", ""].map(watched),
        [0, 4, 60]
    );
}
