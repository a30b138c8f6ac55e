//! Curing, shrinking and exploring, judged by running what they give apart from the search.

mod cure;
mod explore;
mod gallery;
mod generated;
mod shrink;

use tickscope::analysis::Expectations;
use tickscope::scenario::parse_value;
use tickscope::{Setup, World};
use tickscope_search::{Cure, CureSearch, Cures};
use tickscope_testkit::Run;

const SNAG: &str = "pathing/corner-snag.ron";

fn fixture(name: &str) -> Setup {
    tickscope_testkit::fixture_setup(&tickscope::registry(), name)
}

fn scene(ron: &str) -> Setup {
    tickscope_testkit::setup(&tickscope::registry(), ron)
}

fn run(setup: Setup) -> Run {
    Run::new(&tickscope::registry(), setup)
}

/// As the command line's `--set` does it.
fn with(mut setup: Setup, arguments: &[impl AsRef<str>]) -> Setup {
    for argument in arguments {
        let (path, value) = argument.as_ref().split_once('=').unwrap();
        setup.set(path, parse_value(value).unwrap()).unwrap();
    }
    setup
}

fn cured(setup: &Setup, cure: &Cure) -> Setup {
    with(setup.clone(), &Vec::from_iter(cure.edits.iter().map(|edit| edit.argument())))
}

fn cures(setup: &Setup) -> Cures {
    CureSearch::new(setup.clone()).run(&tickscope::registry(), |_| {}).unwrap()
}

/// Whether its expectations hold and the detectors find nothing.
fn passes(setup: &Setup) -> bool {
    let mut expectations =
        Expectations::for_world(&World::new(&tickscope::registry(), setup.clone()).unwrap())
            .unwrap();
    let run = run(setup.clone());
    run.ticks().iter().for_each(|tick| expectations.push(tick).unwrap());
    run.faults().is_empty()
        && expectations.finish().is_ok_and(|all| all.iter().all(|it| it.passed()))
}
