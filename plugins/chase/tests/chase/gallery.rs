//! The fixtures.

use crate::registry;
use tickscope_testkit::{Run, assert_deterministic, assert_transcript};

/// Runs a fixture, whose `expect` lines judge the outcome from positions.
fn sound_run(name: &str) -> Run {
    let run = Run::fixture(&registry(), name);
    run.assert_expectations();
    assert_eq!(run.faults(), []);
    assert_deterministic(&registry(), run.setup());
    run
}

#[test]
fn the_interceptor_reaches_the_hare_before_the_pursuer() {
    assert_transcript!(sound_run("chase/pursue-and-intercept.ron"));
}

#[test]
fn the_mosquitoes_stay_on_the_ghost_through_the_edges() {
    assert_transcript!(sound_run("chase/through-the-edge.ron"));
}

#[test]
fn every_missile_hits_the_drone() {
    assert_transcript!(sound_run("chase/missiles.ron"));
}
