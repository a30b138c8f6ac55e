//! Saving a whole run: back into its own file, or as a new one.

use crate::common::{Scratch, assert_refused, format_1, hashes, registry, sample_text};
use std::fs;
use tickscope_core::{AgentSpec, Command, Scheduled, Setup, Vec2};
use tickscope_scenario::{Scenario, save_run, write_scenario};

const BARE: &str = "// Mine.\nScenario(\n    kinds: {\"w\": ()}, // none yet\n    agents: [],\n)\n";

fn spawn(tick: u64, kind: &'static str) -> Scheduled {
    let spec = AgentSpec::new(kind, Vec2::new(2.5, 3.0));
    Scheduled { tick, command: Command::Spawn(Box::new(spec)) }
}

#[test]
fn a_run_saved_over_its_scenario_keeps_every_comment_and_runs_the_same() {
    let with_list = BARE.replace("agents: [],", "agents: [],\n    commands: [], // later");
    let texts = [(BARE.into(), "w"), (with_list, "w"), (sample_text("format-1.ron"), "walker")];
    for (text, kind) in texts {
        let scratch = Scratch::with_samples();
        let file = scratch.write("mine.ron", text.replace('\n', "\r\n"));
        let mut setup = Scenario::load(&file, &registry()).unwrap().into_setup();
        for tick in [0, 7] {
            setup.commands.push(spawn(tick, kind));
            setup.ticks += 10;
            save_run(&file, &setup, &registry()).unwrap();
            assert_eq!(hashes(Scenario::load(&file, &registry()).unwrap().setup()), hashes(&setup));
        }
        let saved = fs::read_to_string(&file).unwrap();
        let mut comments = text.lines().filter_map(|line| line.split_once("//"));
        assert!(comments.all(|(_, comment)| saved.contains(comment)), "{saved}");
        assert_eq!(saved.matches('\n').count(), saved.matches("\r\n").count(), "{saved}");
    }
}

#[test]
fn a_file_that_has_changed_meanwhile_is_left_alone() {
    let scratch = Scratch::new();
    let file = scratch.write("mine.ron", BARE);
    let mut setup = Scenario::load(&file, &registry()).unwrap().into_setup();
    setup.commands.push(spawn(0, "w"));
    let newer = BARE.replace("()}", "(), \"v\": ()}");
    fs::write(&file, &newer).unwrap();
    assert_refused(save_run(&file, &setup, &registry()), "`kinds` and the file's differ");
    assert_eq!(fs::read_to_string(&file).unwrap(), newer);
}

#[test]
fn what_a_scenario_cannot_hold_is_an_error_and_leaves_the_older_file() {
    let changes: [fn(&mut Setup); 3] = [
        |setup| setup.agents[0].at.x = f32::NAN,
        |setup| setup.tick_rate = f64::INFINITY,
        |setup| {
            let deep = (0..300).fold(serde_json::json!(1), |inner, _| serde_json::json!([inner]));
            setup.rules[0].params["step"] = deep;
        },
    ];
    for change in changes {
        let (scratch, mut setup) = (Scratch::new(), format_1());
        let file = scratch.write("old.ron", "precious");
        change(&mut setup);
        assert_refused(write_scenario(&setup, &file), "cannot write it");
        assert_eq!(fs::read_to_string(&file).unwrap(), "precious");
        assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
    }
}
