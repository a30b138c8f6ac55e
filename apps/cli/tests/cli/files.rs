//! What happens to files and streams when things go wrong.

use crate::sandbox::{HUNT, Sandbox, assert_has};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn an_output_never_overwrites_an_input_or_another_output() {
    let sandbox = Sandbox::new();
    sandbox.write("room.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
    sandbox.write("room.ron", r#"(level: File(path: "room.map"), kinds: {}, agents: [])"#);
    sandbox.ok("run hunt.ron --record run.svg");
    for line in [
        "run hunt.ron --record ./hunt.ron",
        "run hunt.ron --dump hunt.ron",
        "run room.ron --dump room.map",
        "run hunt.ron --dump same --record ./same",
        "render run.svg --tick 0 --out run.svg",
    ] {
        sandbox.refuses(line, &["would overwrite"]);
    }
    assert_eq!(sandbox.read("hunt.ron"), HUNT);
}

#[test]
fn a_command_that_fails_late_leaves_existing_files_as_they_were() {
    let sandbox = Sandbox::new();
    // No tick has this fact, which shows only at the end.
    sandbox.write_expecting("late.ron", r#"Never("facts.lap > 1")"#);
    let files = ["old.mcap", "old.jsonl", "old.svg"];
    files.iter().for_each(|name| sandbox.write(name, "precious"));

    sandbox.refuses("run late.ron --dump old.jsonl", &["lap"]);
    sandbox.refuses("run late.ron --dump new.jsonl", &["lap"]);
    sandbox.refuses("run hunt.ron --record old.mcap --dump no/folder", &["--dump", "no/folder"]);
    sandbox.refuses("run hunt.ron --record no/folder --dump old.jsonl", &["--record", "no/folder"]);
    sandbox.refuses("render hunt.ron --tick 1 --agent nobody --out old.svg", &["--agent"]);
    assert_eq!(files.map(|name| sandbox.read(name)), ["precious"; 3]);
}

#[test]
fn a_command_that_works_replaces_its_outputs_and_leaves_nothing_else() {
    let sandbox = Sandbox::new();
    ["run.mcap", "run.jsonl"].iter().for_each(|name| sandbox.write(name, "old"));
    let before = sandbox.names(".");
    sandbox.ok("run hunt.ron --record run.mcap --dump run.jsonl");
    assert_eq!(sandbox.ok("dump run.mcap").out, sandbox.read("run.jsonl"));
    assert_eq!(sandbox.names("."), before);
}

#[test]
fn a_closed_pipe_ends_the_output_quietly_and_the_recording_goes_on() {
    let sandbox = Sandbox::new();
    for line in [
        "run hunt.ron --dump - --ticks 1000000000",
        "run hunt.ron --dump - --ticks 2000 --record run.mcap",
        "dump run.mcap",
        "sweep hunt.ron --seeds 0..1000000000",
    ] {
        let mut command = sandbox.command(line);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]), "{line}");
    }
    assert_eq!(sandbox.ok("dump run.mcap --every 1999").json_lines()[1]["tick"], 1999);
}

#[test]
fn level_prints_the_grid_of_a_scenario() {
    let sandbox = Sandbox::new();
    sandbox.write("room.RON", r#"(level: Rows(rows: [".#", ".."]), kinds: {}, agents: [])"#);
    assert_eq!(sandbox.ok("level room.RON").out, ".#\n..\n");
    sandbox.refuses("level room.RON --walls Shapes", &["its own walls"]);
}

#[test]
fn walls_that_were_guessed_are_told_of_until_a_rule_is_given() {
    let sandbox = Sandbox::new();
    let size = r#"orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8""#;
    let layer =
        r#"<layer name="Walls" width="2" height="1"><data encoding="csv">1,0</data></layer>"#;
    sandbox.write("room.tmx", format!("<map {size}>{layer}</map>"));
    sandbox.write("room.ron", r#"(level: File(path: "room.tmx"), kinds: {}, agents: [])"#);
    for line in ["level room.tmx", "level room.ron", "run room.ron"] {
        assert_has(&sandbox.ok(line).err, &["note:", "guessed", "\"Walls\"", "give `walls` as"]);
    }
    assert_eq!(sandbox.ok(r#"level room.tmx --walls Layer("Walls")"#).err, "");
}
