//! The steps of `docs/games.md`, on its example game.

#[path = "../../examples/night_watch/game.rs"]
mod game;

use crate::yard::{open, until};
use game::{MIDNIGHT, NightWatch};
use tickscope::analysis::{Detectors, FaultKind};
use tickscope::scenario::{Document, Edit, Scenario, write_scenario};
use tickscope::timeline::Timeline;
use tickscope::{Command, Expectation, Notice};
use tickscope_export::{TestOptions, export_test};
use tickscope_testkit::Run;

fn faults(timeline: &mut Timeline) -> Vec<FaultKind> {
    timeline.extend_to(timeline.setup().ticks - 1).unwrap();
    let mut detectors = Detectors::new();
    timeline.current().history.ticks().for_each(|tick| detectors.push(&tick.unwrap()));
    detectors.finish().iter().map(|finding| finding.kind).collect()
}

#[test]
fn a_late_fault_is_caught_restaged_cured_sent_back_and_kept_as_a_test() {
    let (registry, folder) = (tickscope::registry(), tempfile::tempdir().unwrap());
    let mut game = NightWatch::new(folder.path()).unwrap();
    while game.frame < MIDNIGHT + 1500 {
        game.step().unwrap();
    }
    game.ai.wait_for_files();
    let notices = game.ai.notices();
    let [Notice::Fault(fault), Notice::Saved(file)] = &notices[..] else { panic!("{notices:?}") };
    assert!(fault.from > MIDNIGHT && !game.is_caught());

    let staged = tickscope_search::stage(&registry, &mut open(file), None, None).unwrap();
    assert!(staged.tick.is_some_and(|tick| (fault.from - 301..fault.from).contains(&tick)));
    let found =
        tickscope_search::CureSearch::new(staged.setup.clone()).run(&registry, |_| {}).unwrap();
    assert!(
        found.cures.iter().any(|it| it.edits[0].change() == "pathing.classic → pathing.follow"),
        "{found:?}"
    );
    let shrunk = tickscope_search::Shrink::new(staged.setup).run(&registry).unwrap().unwrap();
    write_scenario(&shrunk.setup, folder.path().join("small.ron")).unwrap();
    assert_eq!(
        Run::file(&registry, folder.path().join("small.ron")).faults()[0].kind,
        FaultKind::Stuck
    );

    let restaging = open(file).restage(fault.from, &Default::default()).unwrap();
    assert!(restaging.drift.iter().all(|&metres| metres < 0.1), "{:?}", restaging.drift);
    let moment = folder.path().join("moment.ron");
    write_scenario(&restaging.setup, &moment).unwrap();
    let mut timeline =
        Timeline::new(&registry, Scenario::load(&moment, &registry).unwrap().into_setup()).unwrap();
    assert_eq!(faults(&mut timeline), [FaultKind::Stuck]);

    let mut stack = timeline.get(0, &"kinds/guard/stack".parse().unwrap()).unwrap();
    stack[2][0] = "pathing.follow".into();
    let cure = Command::set("kinds/guard/stack", stack).unwrap();
    timeline.edit(0, cure.clone()).unwrap();
    assert_eq!(faults(&mut timeline), []);

    let kinds = folder.path().join("kinds.ron");
    let before = std::fs::read_to_string(&kinds).unwrap();
    Document::load_kinds(&kinds, &registry)
        .unwrap()
        .edited(&[Edit::Start(cure)])
        .unwrap()
        .write()
        .unwrap();
    assert_eq!(
        std::fs::read_to_string(&kinds).unwrap(),
        before.replace("pathing.classic", "pathing.follow")
    );
    until(|| game.step().ok().filter(|()| game.is_caught()));

    let mut options = TestOptions::default();
    options
        .expect
        .push(Expectation::Eventually("distance(agents.guard, agents.thief) < 1.0".into()));
    let exported =
        export_test(&registry, &timeline, &folder.path().join("test"), &options).unwrap();
    assert_eq!(exported.notes, [""; 0]);
    let scenario = exported.files.iter().find(|it| it.ends_with("replay.ron")).unwrap();
    assert!(!std::fs::read_to_string(scenario).unwrap().contains("kinds.ron"));
    Run::file(&registry, scenario).assert_expectations();
}
