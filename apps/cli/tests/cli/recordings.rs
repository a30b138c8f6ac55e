//! `dump`, `diff`, and what every command makes of a recording.

use crate::sandbox::{Sandbox, assert_has};
use serde_json::json;
use tickscope_core::{Command, Input, Vec2, Watch, World};
use tickscope_scenario::Scenario;
use tickscope_timeline::{Mover, Recorder, Timeline};

/// Saves `branches.mcap`. On its current branch, `moved`, the hero is put at y = 3 on tick 20.
pub(crate) fn with_branches() -> Sandbox {
    let (sandbox, registry) = (Sandbox::new(), tickscope::registry());
    let setup = Scenario::load(sandbox.path("hunt.ron"), &registry).unwrap().into_setup();
    let mut timeline = Timeline::new(&registry, setup).unwrap();
    timeline.extend_to(59).unwrap();
    timeline.edit(20, Command::set("agents/hero/at", json!([2, 3])).unwrap()).unwrap();
    timeline.set_input(21, Input::from_stick(Vec2::X)).unwrap();
    timeline.extend_to(59).unwrap();
    timeline.rename(timeline.current().id, "moved").unwrap();
    timeline.save(sandbox.path("branches.mcap")).unwrap();
    sandbox
}

#[test]
fn dump_prints_the_very_lines_that_the_run_did() {
    let sandbox = Sandbox::new();
    for run in [
        "hunt.ron --edit 9:agents/hero/at=(7,1)",
        "crowd.ron",
        "crowd.ron --watch late",
        "soccer/classic --ticks 70",
    ] {
        // The name says nothing of the content.
        let live = sandbox.ok(&format!("run {run} --dump - --record recording.ron"));
        assert!(live.out.lines().count() >= 20);
        assert!(sandbox.ok("dump recording.ron").out == live.out, "{run}");
    }
}

#[test]
fn a_recording_cut_short_opens_with_a_warning() {
    let sandbox = Sandbox::new();
    let whole = sandbox.ok("run hunt.ron --ticks 600 --dump - --record run.mcap").out;
    let bytes = sandbox.bytes("run.mcap");
    sandbox.write("cut.mcap", &bytes[..bytes.len() / 2]);
    let cut = sandbox.ok("dump cut.mcap");
    assert!(!cut.out.is_empty() && cut.out.len() < whole.len() && whole.starts_with(&cut.out));
    assert_has(&cut.err, &["warning", "cut short"]);
}

#[test]
fn a_damaged_recording_is_refused() {
    let sandbox = Sandbox::recorded();
    let mut bytes = sandbox.bytes("hunt.mcap");
    bytes[200..260].fill(0xAA);
    sandbox.write("bad.mcap", bytes);
    for line in ["dump bad.mcap", "faults bad.mcap", "export-test bad.mcap --out test"] {
        sandbox.refuses(line, &["bad.mcap", "damaged"]);
    }
}

#[test]
fn a_recording_takes_no_changes_and_a_scenario_has_no_branches() {
    let sandbox = Sandbox::recorded();
    sandbox.refuses("faults hunt.mcap --seed 2", &["--seed", "need a scenario"]);
    sandbox.refuses("faults hunt.ron --branch main", &["--branch"]);
}

#[test]
fn branch_picks_a_branch() {
    let sandbox = with_branches();
    let hero_y = |option: &str| {
        let lines = sandbox.ok(&format!("dump branches.mcap {option}")).json_lines();
        lines[20]["agents"][0]["pos"][1].as_f64()
    };
    assert_eq!([hero_y(""), hero_y("--branch main")], [Some(3.0), Some(0.0)]);
    sandbox.refuses("dump branches.mcap --branch mowed", &["--branch", "`moved`"]);
    let diff =
        sandbox.exits(1, "diff branches.mcap branches.mcap --branch main --branch moved --json");
    assert_eq!(diff.json()["first"]["tick"], 20);
}

#[test]
fn diff_names_the_first_tick_agent_and_field() {
    let sandbox = Sandbox::recorded();
    assert_eq!(sandbox.ok("diff hunt.mcap hunt.ron --json").json(), json!({"first": null}));

    sandbox.ok("run hunt.ron --record moved.mcap --edit 7:agents/grunt/at=(20,0)");
    let first = sandbox.exits(1, "diff hunt.mcap moved.mcap --json").json()["first"].take();
    assert_eq!(json!([first["tick"], first["agent"], first["field"]]), json!([7, "grunt", "pos"]));
    assert_has(&sandbox.exits(1, "diff hunt.ron moved.mcap").out, &["tick 7", "grunt", "pos"]);
    sandbox.refuses("diff hunt.ron nowhere", &["nowhere"]);
}

#[test]
fn diff_says_which_ticks_it_compared_when_the_runs_begin_apart() {
    let (sandbox, registry) = (Sandbox::new(), tickscope::registry());
    let setup = Scenario::load(sandbox.path("hunt.ron"), &registry).unwrap().into_setup();
    for (name, ticks) in [("late.mcap", 25..60), ("early.mcap", 0..10)] {
        let mut world = World::new(&registry, setup.clone()).unwrap();
        let mut recorder = Recorder::create(sandbox.path(name), &setup, Mover::World).unwrap();
        let run = (0..ticks.end).map(|_| world.step(&Watch::default()));
        run.skip(ticks.start).for_each(|tick| recorder.push(tick).unwrap());
        recorder.finish().unwrap();
    }
    assert_has(&sandbox.ok("diff hunt.ron late.mcap").out, &["compared ticks 25 to 59"]);
    let json = sandbox.ok("diff late.mcap hunt.ron --json").json();
    assert_eq!(json, json!({"first": null, "compared": {"from": 25, "to": 59}}));
    assert_has(&sandbox.exits(1, "diff early.mcap late.mcap").out, &["no ticks in common"]);
}

#[test]
fn a_refused_command_is_a_warning() {
    let (sandbox, registry) = (Sandbox::new(), tickscope::registry());
    let mut setup = Scenario::load(sandbox.path("hunt.ron"), &registry).unwrap().into_setup();
    let command = Command::set("agents/hero/at", json!([1, 1])).unwrap();
    setup.commands.push(tickscope_core::Scheduled { tick: 5, command });
    let mut timeline = Timeline::new(&registry, setup).unwrap();
    timeline.edit(0, Command::Remove("hero".into())).unwrap();
    timeline.extend_to(9).unwrap();
    timeline.save(sandbox.path("gone.mcap")).unwrap();
    assert_has(&sandbox.ok("dump gone.mcap").err, &["warning: tick 5", "refused"]);
}

/// More agents than are watched, and one that comes later.
const MANY: &str = r#"(ticks: 20, kinds: {"m": (stack: [("monster.classic", ())])},
    agents: [(kind: "m", at: (0, 0), count: 70, scatter: 9)],
    commands: [(tick: 5, spawn: (name: "late", kind: "m", at: (1, 1)))])"#;

#[test]
fn a_diff_names_the_state_of_an_agent_that_was_not_watched() {
    let sandbox = Sandbox::new();
    sandbox.write("many.ron", MANY);
    let field = "monster.classic/state/calm_for";
    sandbox.ok(&format!("run many.ron --record edited.mcap --edit 9:agents/m-69/{field}=0.5"));
    let first = &sandbox.exits(1, "diff many.ron edited.mcap --json").json()["first"];
    assert!(first["tick"] == 9 && first["agent"] == "m-69" && first["field"] == field, "{first}");
}

#[test]
fn a_dump_can_watch_an_agent_that_the_recording_did_not() {
    let sandbox = Sandbox::new();
    sandbox.write("many.ron", MANY);
    let plain = sandbox.ok("run many.ron --dump - --every 3 --record many.mcap").out;
    let options = "--every 3 --watch m-70 --watch late";
    let watched = sandbox.ok(&format!("run many.ron --dump - {options}")).out;
    assert!(watched != plain);
    assert!(sandbox.ok(&format!("dump many.mcap {options}")).out == watched);
    sandbox.refuses("dump many.mcap --watch lat", &["--watch", "`late`"]);
    sandbox.refuses("dump many.mcap --every 0", &["at least 1"]);
}

#[test]
fn a_whole_stack_is_set_edited_recorded_and_verified() {
    let sandbox = Sandbox::new();
    let stack = r#"kinds/monster/stack=[("monster.classic",(radius:10,notices:["player"])),("pathing.follow",())]"#;
    let arrives = |record: &str, change: [&str; 2]| {
        let mut run = sandbox.command(&format!("run pathing/corner-snag --record {record}"));
        crate::sandbox::Output::of(run.args(change), 0);
        let last = Timeline::open(&tickscope::registry(), sandbox.path(record))
            .unwrap()
            .current()
            .history
            .tick(599)
            .unwrap();
        last.frame.agents[0].at().distance(last.frame.agents[1].at()) < 1.5
    };
    assert!(!arrives("plain.mcap", ["--set", "seed=0"]));
    assert!(arrives("set.mcap", ["--set", stack]));
    assert!(arrives("edit.mcap", ["--edit", &format!("300:{stack}")]));
    assert_has(&sandbox.ok("explain edit.mcap --tick 300 --agent grunt").out, &["pathing.follow"]);
    let mut verify = sandbox.command("verify pathing/corner-snag --edit");
    crate::sandbox::Output::of(verify.arg(format!("300:{stack}")), 0);
}
