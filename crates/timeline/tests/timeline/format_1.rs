//! `format-1.mcap` stands for what users have stored. It must never be written again.

use crate::toy;
use tickscope_core::{IVec2, Registry, Source};
use tickscope_timeline::{Provenance, Timeline};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1.mcap");

#[test]
fn a_recording_of_format_1_opens_whole_with_an_empty_registry() {
    let mut timeline = Timeline::open(&Registry::new(), FILE).unwrap();
    let branches: Vec<_> = timeline
        .branches()
        .map(|branch| (branch.name.as_str(), branch.forked_at, toy::all(&branch.history).len()))
        .collect();
    assert_eq!(branches, [("main", 0, 80), ("faster", 40, 70)]);
    assert_eq!(**timeline.setup(), toy::setup(3));
    assert_eq!(timeline.current().commands[0].command, toy::set_speed(4.0));

    let explained = timeline.explain(50, "walker-1").unwrap();
    let (tick, at) = (&explained.tick, explained.tick.frame.agents[0].at());
    assert_eq!(explained.provenance, Provenance::Recorded);
    assert_eq!(at.to_array(), [15.990691, 15.382073]);
    assert!(tick.frame.level.grid().unwrap().is_wall(IVec2::new(1, 2)));
    assert_eq!(tick.frame.facts.number("whole"), Some(3.0));
    assert_eq!(tick.decisions.events[0].what, "looked round");

    let (note, detail) = tick.layers(explained.source).next().unwrap();
    assert_eq!(note.text(detail), "roaming at 4.0 m/s");
    assert_eq!(detail.unwrap().state.value()["mode"], note.mode.unwrap().as_str());
    assert!(detail.unwrap().gizmos.iter().map(|gizmo| &gizmo.shape).eq(&toy::every_shape(at)));
    let (note, detail) = tick.layers(Source::Agent(tick.frame.agents[2].id)).next().unwrap();
    assert_eq!((note.why.as_str(), detail), ("roaming", None));
}

#[test]
fn a_recording_of_format_1_still_reproduces_and_forks() {
    let mut timeline = Timeline::open(&toy::registry(), FILE).unwrap();
    assert_eq!(timeline.check_reproduction().unwrap(), None);
    timeline.edit(60, toy::set_speed(1.0)).unwrap();
    assert_eq!(timeline.current().forked_at, 60);
}
