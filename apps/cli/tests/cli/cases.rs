//! The files in `tests/cases`. Each scenario there opens with its right result.

use crate::sandbox::{Sandbox, assert_has};
use std::path::Path;

fn with(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name);
    sandbox.write(name, std::fs::read(path).unwrap());
    sandbox
}

#[test]
fn five_broken_expectations_all_fail() {
    let out = with("false-passes.ron").exits(1, "run false-passes.ron").out;
    assert_eq!(out.matches(") failed: ").count(), 5, "{out}");
}

#[test]
fn a_value_that_was_never_traced_fails_and_the_recording_is_kept() {
    let sandbox = with("never-turns-up.ron");
    let output = sandbox.exits(1, "run never-turns-up.ron --record run.mcap");
    assert_has(&output.out, &["failed", "`distance left` was never traced"]);
    assert_eq!(sandbox.ok("dump run.mcap --every 2999").json_lines()[1]["tick"], 2999);
}

#[test]
fn no_speed_takes_a_body_through_a_wall() {
    let sandbox = with("through-a-wall.ron");
    let text = sandbox.read("through-a-wall.ron");
    for physics in ["Kinematic", "Rapier2d", "Rapier3d"] {
        for speed in ["20", "300", "5000", "100000"] {
            let text = text.replace("(ticks", &format!("(physics: {physics}, ticks"));
            sandbox.write("fast.ron", text.replace("5000", speed));
            sandbox.ok("run fast.ron");
            let last = sandbox.ok("run fast.ron --dump -").json_lines().remove(2);
            assert!(last["agents"][0]["pos"][0].as_f64() > Some(2.0), "{physics} {speed}: {last}");
        }
    }
}

#[test]
fn a_crowd_presses_nobody_into_a_wall() {
    let sandbox = with("pressed-into-a-wall.ron");
    let level = sandbox.ok("level pressed-into-a-wall.ron").out;
    let rows: Vec<_> = level.lines().rev().map(str::as_bytes).collect();
    for physics in ["Kinematic", "Rapier2d", "Rapier3d"] {
        let run = format!("run pressed-into-a-wall.ron --dump - --set physics={physics}");
        for tick in sandbox.ok(&run).json_lines() {
            for agent in tick["agents"].as_array().unwrap() {
                let [x, y] = [0, 1].map(|axis| agent["pos"][axis].as_f64().unwrap() / 0.25);
                assert_eq!(rows[y as usize][x as usize], b'.', "{physics}: {}", agent["pos"]);
            }
        }
    }
}

#[test]
fn small_discs_that_meet_head_on_never_swap_sides() {
    let sandbox = with("head-on-3d.ron");
    let text = sandbox.read("head-on-3d.ron");
    for (physics, speed) in [("Rapier3d", "10"), ("Rapier3d", "80"), ("Rapier2d", "10")] {
        let text = text.replace("Rapier3d,", &format!("{physics},"));
        sandbox.write("meet.ron", text.replace("10", speed));
        let find = |query| sandbox.ok(&format!("find meet.ron `{query}`")).out;
        assert_has(&find("distance('a', 'b') < 0.25"), &["to 119"]);
        assert_eq!(find("agents.a.pos.x > agents.b.pos.x"), "", "{physics} {speed}");
    }
}

#[test]
fn a_step_that_rounds_away_is_a_warning_with_a_distance_that_works() {
    let sandbox = with("too-far-out.ron");
    let warning = sandbox.ok("run too-far-out.ron").err;
    assert_has(&warning, &["warning", "999 km from the origin", "within 8 km"]);
    assert_eq!(warning.lines().count(), 1);

    sandbox.write("near.ron", sandbox.read("too-far-out.ron").replace("999000", "8000"));
    let near = sandbox.ok("run near.ron --dump - --every 600");
    let walked = near.json_lines()[1]["agents"][0]["pos"][0].as_f64().unwrap() - 8000.0;
    assert!(near.err.is_empty() && (walked / 15.0 - 1.0).abs() < 0.02, "{walked} {}", near.err);
}

#[test]
fn no_command_prints_a_raw_control_character() {
    let sandbox = with("escapes-in-a-name.ron");
    let text = sandbox.read("escapes-in-a-name.ron").replace("\\u{7}", "\\u{7}\\u{9b}\\u{7f}\\r");
    sandbox.write("a.ron", text.replace("ticks:", r#"expect: [Never("agent.speed > 0")], ticks:"#));
    let name = "\u{1b}[31mred\u{1b}]0;title\u{7}\u{9b}\u{7f}\r";
    let mut names_shown = 0;
    for line in [
        "run a.ron --record a.mcap",
        "run a.ron --json",
        "run a.ron --dump -",
        "run a.ron --watch nobody",
        "run a.ron --ticks 9 --set kinds/walker/body/radius=0.1 --record b.mcap",
        "dump a.mcap",
        "diff a.mcap b.mcap",
        "diff a.mcap b.mcap --json",
        "faults a.mcap",
        "faults a.mcap --json",
        "find a.mcap `agent.speed > 0`",
        "find a.mcap `agent.speed > 0` --json",
        &format!("explain a.mcap --tick 9 --agent `{name}`"),
        "render a.mcap --tick 9 --out a.svg",
        "sweep a.ron --seeds 0..2",
        "verify a.ron",
        "export-test a.mcap --out test",
    ] {
        let output = sandbox.command(line).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!said.contains("Usage:"), "{line}: {said}");
        assert!(said.chars().all(|it| it == '\n' || !it.is_control()), "{line}: {said:?}");
        names_shown += usize::from(said.contains("[31mred"));
    }
    assert!(names_shown >= 12, "{names_shown}");
    let picture = sandbox.read("a.svg");
    assert!(picture.contains("[31mred") && !picture.contains(['\u{1b}', '\u{7}']));
    let dumped = sandbox.ok("dump a.mcap").json_lines().remove(0);
    assert_eq!(dumped["agents"][0]["name"], name, "JSON keeps the name whole");
}

#[test]
fn a_recording_that_another_tool_repacked_with_lz4_opens() {
    let dump = with("rewritten-lz4.mcap").ok("dump rewritten-lz4.mcap");
    assert!(dump.json_lines().len() > 100 && dump.err.is_empty(), "{}", dump.err);
}
