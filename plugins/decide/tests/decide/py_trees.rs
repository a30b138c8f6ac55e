//! Random trees, tick for tick against what py_trees 2.6.0 did with them.

use crate::{registry, state};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use tickscope_core::{AgentSpec, Body, Event, Kind, LayerSpec, Setup, Status, Vec2, Watch, World};

/// The layer for a node. Each leaf lies in a stack of its own name, however its parent holds it.
fn layer(node: &Value) -> Value {
    if let Some(name) = node["leaf"].as_str() {
        let option = json!({"name": name, "stack": [["test.leaf", {"script": node["script"]}]]});
        return json!(["test.parallel", {"options": [option]}]);
    }
    let children = node["children"].as_array().unwrap().iter().enumerate();
    let named: Vec<_> = children
        .map(|(index, it)| json!({"name": format!("c{index}"), "stack": [layer(it)]}))
        .collect();
    match node["node"].as_str().unwrap() {
        "select" => json!(["decide.select", {"options": named}]),
        "select_stays" => json!(["decide.select", {"options": named, "stays": true}]),
        "sequence" => json!(["decide.sequence", {"steps": named}]),
        "sequence_rechecks" => json!(["decide.sequence", {"steps": named, "rechecks": true}]),
        "invert" => json!(["decide.invert", {"stack": named[0]["stack"]}]),
        other => panic!("{other}"),
    }
}

fn leaf_of(stack: &str) -> Option<&str> {
    stack.trim_end_matches("test.leaf").rsplit(':').nth(1).filter(|name| name.starts_with('l'))
}

#[test]
#[ignore = "needs the shared folder"]
fn statuses_and_the_leaves_that_ran_and_were_halted_all_match() {
    let text =
        std::fs::read_to_string(tickscope_testkit::shared("cases/trees/py_trees.jsonl")).unwrap();
    assert_eq!(text.lines().count(), 200);
    for (number, line) in text.lines().enumerate() {
        let case: Value = serde_json::from_str(line).unwrap();
        let params = json!({"options": [{"name": "root", "stack": [layer(&case["tree"])]}]});
        let kind = Kind::new(Body::default(), [LayerSpec { name: "test.parallel".into(), params }]);
        let setup =
            Setup::default().with_kind("k", kind).with_agent(AgentSpec::new("k", Vec2::ZERO));
        let (mut world, mut ages) = (World::new(&registry(), setup).unwrap(), BTreeMap::new());
        for expected in case["ticks"].as_array().unwrap() {
            let tick = world.step(&Watch::ALL);
            let (notes, place) =
                (tick.decisions.notes(0), format!("tree {number}, tick {}", tick.frame.tick));
            let letter = match notes[1].status().unwrap() {
                Status::Running => "R",
                Status::Done => "S",
                Status::Failed => "F",
            };
            assert_eq!(expected["status"], letter, "{place}");

            let leaves = || notes.iter().filter(|note| note.layer.ends_with("test.leaf"));
            assert_eq!(
                expected["ran"],
                json!(Vec::from_iter(leaves().map(|it| leaf_of(&it.layer)))),
                "{place}"
            );

            let cut = tick.decisions.events.iter().filter(|event| event.what == Event::CUT_OFF);
            let halted: BTreeSet<_> =
                cut.filter_map(|event| leaf_of(event.layer.as_str())).collect();
            let theirs = expected["halted"].as_array().unwrap().iter().filter_map(Value::as_str);
            assert_eq!(halted, theirs.collect(), "{place}");

            // A leaf keeps its state only from one running tick to the next.
            let before = std::mem::take(&mut ages);
            for note in leaves() {
                let age = state(&tick, &note.layer, "age").unwrap();
                assert_eq!(age, before.get(&note.layer).unwrap_or(&0.0) + 1.0, "{place}");
                let stack =
                    notes.iter().find(|it| it.layer == note.layer.trim_end_matches("test.leaf"));
                ages.extend(
                    (stack.unwrap().status() == Some(Status::Running)).then_some((note.layer, age)),
                );
            }
        }
    }
}
