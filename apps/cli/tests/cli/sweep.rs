//! `sweep`

use crate::sandbox::{Sandbox, assert_has};
use serde_json::json;

const RADIUS: &str = "kinds/monster/monster.classic/radius";

#[test]
fn each_line_is_the_run_that_run_makes() {
    let sandbox = Sandbox::new();
    let lines = sandbox
        .ok("sweep hunt.ron --seeds 3..5 --vary agents/hero/at=(0,1),(2,3) --json")
        .json_lines();
    assert_eq!(lines.iter().map(|line| &line["seed"]).collect::<Vec<_>>(), [3, 4, 3, 4]);
    let alone = sandbox.ok("run hunt.ron --seed 4 --set agents/hero/at=(2,3) --json").json();
    assert_eq!((&lines[3]["hash"], &lines[3]["facts"]), (&alone["hash"], &alone["facts"]));
    assert_eq!(lines[3]["vary"], json!({"agents/hero/at": [2, 3]}));
    assert!(lines[3]["faults"].is_array());
}

#[test]
fn shards_add_up_to_the_whole_whether_counted_from_0_or_1() {
    let sandbox = Sandbox::new();
    let lines = |options: String| {
        let line = format!("sweep hunt.ron --seeds 0..5 --vary {RADIUS}=2,6 --json {options}");
        sandbox.ok(&line).out.lines().map(str::to_owned).collect::<Vec<_>>()
    };
    let mut whole = lines("--threads 1".into());
    assert_eq!((whole.len(), &whole), (10, &lines("--threads 4".into())));
    whole.sort();
    for shards in [0..3, 1..4] {
        let mut parts: Vec<_> =
            shards.flat_map(|index| lines(format!("--shard {index}/3"))).collect();
        parts.sort();
        assert_eq!(parts, whole);
    }
}

#[test]
fn only_failed_runs_are_kept_and_the_table_counts_them() {
    let sandbox = Sandbox::new();
    sandbox.write_expecting("seen.ron", r#"Eventually("agent.target == 'hero'")"#);
    let sweep = format!("sweep seen.ron --seeds 0..2 --vary {RADIUS}=20,0");
    sandbox.exits(1, &format!("{sweep} --no-keep"));
    assert!(!sandbox.path("seen-failures").exists());

    let output = sandbox.exits(1, &sweep);
    let rows: Vec<Vec<&str>> =
        output.out.lines().map(|it| it.split_whitespace().take(3).collect()).collect();
    assert!(
        rows.ends_with(&[vec!["radius=20", "2", "0"], vec!["radius=0", "2", "2"]]),
        "{}",
        output.out
    );
    assert_eq!(sandbox.names("seen-failures"), ["case-1-seed-0.mcap", "case-1-seed-1.mcap"]);
    sandbox.exits(1, &format!("run seen.ron --seed 1 --set {RADIUS}=0 --record again.mcap"));
    sandbox.ok("diff again.mcap seen-failures/case-1-seed-1.mcap");
}

#[test]
fn faults_fail_a_run_only_on_request() {
    let sandbox = Sandbox::new();
    let sweep = "sweep pathing/corner-snag --seeds 0..1 --keep kept";
    assert_has(&sandbox.ok(sweep).out, &["stuck"]);
    sandbox.exits(1, &format!("{sweep} --fail-on-faults"));
    assert_eq!(sandbox.names("kept"), ["seed-0.mcap"]);
}

#[test]
fn bad_options_are_refused_before_any_run() {
    let sandbox = Sandbox::new();
    sandbox.refuses("sweep hunt.ron", &["--seeds"]);
    sandbox.refuses("sweep hunt.ron --seeds 5..5", &["--seeds"]);
    sandbox.refuses("sweep hunt.ron --seeds 0..2 --shard 4/3", &["--shard"]);
    sandbox.refuses("sweep hunt.ron --seeds 0..2 --shard 0/0", &["--shard"]);
    sandbox.refuses(&format!("sweep hunt.ron --vary {RADIUS}=1,-1"), &["--vary", "-1"]);
    sandbox.refuses(&format!("sweep hunt.ron --vary {RADIUS}="), &["--vary", "at least one"]);
    sandbox.refuses("sweep hunt.ron --vary seed=1,2", &["--vary", "already varies"]);
}

#[test]
fn the_table_has_the_mean_of_each_fact_that_a_run_changed() {
    // The ball is put in red's goal.
    let line = "sweep soccer/classic --seeds 0..2 --ticks 200 --edit 150:agents/ball/at=(60.5,15)";
    let text = Sandbox::new().ok(line).out;
    assert_has(&text, &["score_blue=1", "mean score_blue"]);
    assert!(!text.contains("score_red"), "{text}");
}
