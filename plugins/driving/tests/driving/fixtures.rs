//! The gallery's scenes: what happens in them, what the drivers say, and that they replay.

use crate::rig::*;
use tickscope_core::prelude::*;
use tickscope_core::{Input, Scheduled, Setup};
use tickscope_testkit::{Run, assert_deterministic, assert_transcript, fixture_setup};

fn opening(name: &str, ticks: u64) -> Setup {
    fixture_setup(&registry(), &format!("driving/{name}.ron")).with_ticks(ticks)
}

#[test]
fn the_classic_scene_opens_with_a_pile_up() {
    let run = Run::new(&registry(), opening("classic", 400));
    let touching = |cars: &[Agent]| {
        cars.iter()
            .filter(|car| cars.iter().any(|other| other.id != car.id && gap(car, other) < 0.1))
            .count()
    };
    assert!(run.ticks().iter().any(|tick| touching(&tick.frame.agents) >= 3));
    run.assert_expectations();
    assert_transcript!("classic", run.transcript().only(&["west", "rook"]));
}

#[test]
fn the_detectors_are_quiet_on_the_hot_lap() {
    let run = Run::fixture(&registry(), "driving/hot-lap.ron");
    run.assert_expectations();
    assert_eq!(run.faults(), []);
    assert_transcript!("hot_lap", run.transcript().ticks(..900));
}

#[test]
fn the_derby_opens_with_hits_and_run_ups() {
    let run = Run::new(&registry(), opening("derby", 480));
    assert!(
        run.end()
            .agents
            .iter()
            .any(|car| run.facts().number(&format!("health_{}", car.name)) < Some(50.0))
    );
    assert_transcript!("derby", run.transcript().only(&["you", "driving.damage"]));
}

#[test]
fn a_person_takes_over_the_yellow_car_with_the_first_key() {
    let mut setup = opening("derby", 0);
    let reverse = Input::from_stick(Vec2::NEG_Y);
    setup.commands.push(Scheduled { tick: 0, command: Command::Input(reverse) });
    let start = setup.agents[0].at;
    assert!(drive(setup, 0.8, |_| false).agents[0].at().distance(start + Vec2::NEG_Y * 1.6) < 0.1);
}

#[test]
fn the_race_opens_with_the_fast_cars_coming_through() {
    let run = Run::new(&registry(), opening("race", 720));
    let place = |name: &str| run.facts().number(&format!("position_{name}")).unwrap();
    assert_eq!(run.ticks()[0].frame.facts.text("leader"), Some("robin"));
    assert!(place("robin") + place("finch") > 3.0, "nobody has passed the front row");
    assert_transcript!("race", run.transcript().only(&["falcon"]));
}

#[test]
fn rewinding_threads_and_tracing_change_nothing() {
    for name in ["classic", "derby", "race"] {
        assert_deterministic(&registry(), &opening(name, 240));
    }
}

#[test]
#[ignore = "long"]
fn the_derby_and_the_race_end_as_they_should_with_no_faults() {
    for name in ["driving/derby.ron", "driving/race.ron"] {
        let run = Run::fixture(&registry(), name);
        run.assert_expectations();
        assert_eq!(run.faults(), [], "{name}");
    }
}
