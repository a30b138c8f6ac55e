//! `explain`, `find` and `faults`, on scenarios and recordings alike.

use crate::sandbox::{HUNT, Sandbox, assert_has};
use serde_json::json;

#[test]
fn explain_gives_the_numbers_of_an_agent_that_was_not_watched() {
    let sandbox = Sandbox::new();
    sandbox.ok("run crowd.ron --record unwatched.mcap");
    sandbox.ok("run crowd.ron --record watched.mcap --watch late");
    let explain = |run| sandbox.ok(&format!("explain {run} --tick 12 --agent late")).out;
    assert_has(&explain("watched.mcap"), &["tick 12", "monster.classic", "distance", "yes"]);
    assert_eq!(explain("unwatched.mcap"), explain("watched.mcap"));
    assert_eq!(explain("crowd.ron"), explain("watched.mcap"));
}

#[test]
fn explain_says_why_an_option_did_not_run_and_when_it_does() {
    let sandbox = Sandbox::new();
    // So short a run ends before the first shot, which the scenario expects.
    sandbox.exits(1, "run decide/guards --ticks 300 --record guards.mcap");
    let ask =
        |run: &str, option: &str| format!("explain {run} --tick 60 --agent bo --why-not {option}");
    let why_not = |option| sandbox.ok(&ask("guards.mcap", option)).out;
    assert_has(&why_not("heal"), &["agent.props.health 100.0 < 40.0: no", "has not run before"]);
    assert_has(&why_not("flank"), &["inside `fight`", "agent.state.age < 4"]);
    assert_has(&why_not("investigate"), &["next begins at tick 120"]);
    assert_eq!(
        why_not("investigate"),
        sandbox.ok(&ask("decide/guards --ticks 300", "investigate")).out
    );
    sandbox.refuses(&ask("guards.mcap", "flnak"), &["--why-not", "did you mean `flank`?"]);
    sandbox.refuses("explain hunt.ron --tick 1 --agent grunt --why-not x", &["no choosing layer"]);
}

#[test]
fn explain_takes_a_coach_or_a_rule() {
    let sandbox = Sandbox::new();
    let explain =
        |name: &str| sandbox.ok(&format!("explain soccer/classic --tick 3 --agent {name}"));
    assert_has(&explain("blue").out, &["coach", "soccer.classic"]);
    let rules = sandbox.ok("list soccer --json").json()["rules"].take();
    assert_has(&explain(rules[0]["name"].as_str().unwrap()).out, &["(rule)"]);
}

#[test]
fn explain_refuses_an_agent_or_a_tick_that_is_not_there() {
    let sandbox = Sandbox::recorded();
    for run in ["hunt.ron", "hunt.mcap"] {
        sandbox.refuses(&format!("explain {run} --tick 60 --agent grunt"), &["--tick", "0 to 59"]);
        sandbox.refuses(&format!("explain {run} --tick 5 --agent grant"), &["--agent", "`grunt`"]);
    }
}

#[test]
fn find_includes_both_ends_of_a_match() {
    let sandbox = Sandbox::recorded();
    for run in ["hunt.ron", "hunt.mcap"] {
        let query = "agent.kind == 'player' && agent.pos[0] > 0.95 && agent.pos[0] < 2.05";
        let found = sandbox.ok(&format!("find {run} `{query}` --json")).json();
        assert_eq!(found, json!({"matches": [{"agent": "hero", "from": 10, "to": 20}]}));
    }
    assert_eq!(
        sandbox.ok("find hunt.mcap `agent.speed > 99` --json").json(),
        json!({"matches": []})
    );
}

#[test]
fn find_reads_the_state_of_an_agent_that_was_not_watched() {
    let sandbox = Sandbox::new();
    sandbox.ok("run crowd.ron --record crowd.mcap");
    for run in ["crowd.ron", "crowd.mcap"] {
        let found = sandbox.ok(&format!("find {run} `agent.state.calm_for >= 0`"));
        assert_eq!((&*found.out, &*found.err), ("late, ticks 0 to 19\n", ""));
    }
}

#[test]
fn a_misspelt_field_is_an_error_and_not_an_empty_result() {
    let sandbox = Sandbox::recorded();
    sandbox.refuses("find hunt.mcap `agent.sped > 1`", &["`speed`"]);
    sandbox.refuses("find hunt.mcap `agent.state.calm_four > 1`", &["`calm_for`"]);
}

#[test]
fn faults_exits_1_only_if_it_finds_one() {
    let sandbox = Sandbox::new();
    let calm = "--disable monster --json";
    assert_eq!(sandbox.ok(&format!("faults hunt.ron {calm}")).json(), json!({"faults": []}));

    sandbox.write("twitchy.ron", HUNT.replace("radius: 6", "radius: 0, reroll_every_tick: true"));
    sandbox.ok("run twitchy.ron --set tick_rate=60 --ticks 300 --record twitchy.mcap");
    let found = sandbox.exits(1, "faults twitchy.mcap --json").json();
    let flicker =
        found["faults"].as_array().unwrap().iter().find(|it| it["kind"] == "flicker").unwrap();
    assert_eq!(flicker["agent"], "grunt");
    assert!(flicker["from"].as_u64().unwrap() < flicker["to"].as_u64().unwrap());
    assert_eq!(
        sandbox.exits(1, "faults twitchy.ron --set tick_rate=60 --ticks 300 --json").json(),
        found
    );
}
