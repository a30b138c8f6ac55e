//! `NAME.BRANCH.jsonl` is what the release's `tickscope dump` printed for that branch.

use crate::program;
use serde_json::Value;
use tickscope::analysis::DumpLine;
use tickscope::timeline::{Recording, Timeline};
use tickscope_compat::frozen;

const RECORDINGS: [(&str, &[&str]); 4] = [
    ("branches", &["main", "warier", "with a fawn"]),
    ("game", &["main"]),
    ("cars", &["main"]),
    ("keeper", &["main"]),
];

/// Where `new` departs from `old` by more than added keys.
fn first_change(old: &Value, new: &Value) -> Option<String> {
    let within = |step: &dyn ToString, old, new: Option<&Value>| {
        let change = new.map_or(Some(" is gone".into()), |new| first_change(old, new))?;
        Some(format!("/{}{change}", step.to_string()))
    };
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().find_map(|(key, old)| within(key, old, new.get(key)))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().enumerate().find_map(|(index, old)| within(&index, old, new.get(index)))
        }
        _ => (old != new).then(|| format!(" was {old}, and is {new}")),
    }
}

#[test]
fn a_dump_may_gain_keys_and_nothing_else() {
    let change = |old: &str, new: &str| first_change(&old.parse().unwrap(), &new.parse().unwrap());
    assert_eq!(change(r#"{"a": [{"b": 1}]}"#, r#"{"a": [{"b": 1, "c": 2}], "d": 3}"#), None);
    assert_eq!(change(r#"{"a": [{"b": null}]}"#, r#"{"a": [{}]}"#).unwrap(), "/a/0/b is gone");
    assert_eq!(change("[1]", "[1,2]").unwrap(), " was [1], and is [1,2]");
}

#[test]
fn every_branch_of_every_released_recording_dumps_as_it_did() {
    for (name, branches) in RECORDINGS {
        let recording = Recording::open(frozen(&format!("recordings/{name}.mcap"))).unwrap();
        assert!(recording.is_whole());
        assert!(recording.branches().iter().map(|it| &it.name).eq(branches), "{name}");
        for branch in recording.branches() {
            let file = format!("recordings/{name}.{}.jsonl", branch.name.replace(' ', "-"));
            let dump = std::fs::read_to_string(frozen(&file)).unwrap();
            assert_eq!(dump.lines().count(), branch.history.range().count(), "{file}");
            for (old, tick) in dump.lines().zip(branch.history.ticks()) {
                let new = DumpLine::new(&tick.unwrap()).to_string();
                let change = first_change(&old.parse().unwrap(), &new.parse().unwrap());
                assert_eq!(change, None, "{file}");
            }
        }
    }
}

#[test]
fn the_edits_of_a_released_recording_replay_to_the_same_bits_and_it_forks() {
    let path = frozen("recordings/branches.mcap");
    let mut timeline = Timeline::open(&program::registry(), path).unwrap();
    assert_eq!((&*timeline.current().name, timeline.current().commands.len()), ("with a fawn", 4));
    for branch in timeline.branches().map(|branch| branch.id).collect::<Vec<_>>() {
        timeline.switch(branch).unwrap();
        assert_eq!(timeline.check_reproduction().unwrap(), None);
    }
    timeline.fork(19).unwrap();
    timeline.extend_to(29).unwrap();
    assert_eq!(timeline.current().history.range(), 0..30);
}
