//! Every built-in scenario, loaded as the gallery loads it.

use rayon::prelude::*;
use tickscope::analysis::verify;
use tickscope::scenario::Scenario;
use tickscope::{Registry, Setup, Watch, World};
use tickscope_sweep::Headless;

/// How many ticks of a fixture the ordinary tests verify.
const SHORT_STRETCH: u64 = 40;
/// A fixture with more agent-ticks than this runs to its end only in the ignored tests.
const SMALL_RUN: u64 = 20_000;

type Checked = Result<(), Box<dyn std::error::Error>>;

/// Reports every fixture that fails, and not only the first.
fn check_each(check: impl Fn(&Registry, Setup) -> Checked + Sync) {
    let (registry, fixtures) = (tickscope::registry(), tickscope_fixtures::all());
    assert!(!fixtures.is_empty());
    let failures = fixtures.par_iter().filter_map(|fixture| {
        let loaded =
            Scenario::parse(fixture.text, fixture.path, &tickscope_fixtures::file, &registry);
        let checked = loaded.map_err(Into::into).and_then(|it| check(&registry, it.into_setup()));
        checked.err().map(|error| format!("{}: {error}", fixture.path))
    });
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn passes(registry: &Registry, setup: Setup) -> Checked {
    let summary = Headless::new(World::new(registry, setup)?, Watch::NONE)?.finish()?;
    let unmet = summary.verdicts.iter().filter(|it| !it.passed()).map(ToString::to_string);
    summary.failures.iter().cloned().chain(unmet).next().map_or(Ok(()), |cause| Err(cause.into()))
}

fn verifies(registry: &Registry, setup: Setup) -> Checked {
    Ok(verify(registry, &setup).map(drop)?)
}

fn shortened(mut setup: Setup) -> Setup {
    setup.ticks = setup.ticks.min(SHORT_STRETCH);
    setup.expect.clear();
    setup
}

#[test]
fn every_fixture_has_a_name_and_one_line_about_it() {
    check_each(|_, setup| match (setup.name.trim(), setup.about.lines().count()) {
        ("", _) => Err("it has no name".into()),
        (_, 1) => Ok(()),
        _ => Err("`about` must be one line".into()),
    });
}

#[test]
fn every_fixture_starts_without_failures_and_the_small_ones_meet_their_expectations() {
    check_each(|registry, setup| {
        let agents: usize = setup.agents.iter().map(|spec| spec.count).sum();
        let is_small = agents as u64 * setup.ticks <= SMALL_RUN;
        passes(registry, if is_small { setup } else { shortened(setup) })
    });
}

#[test]
fn the_start_of_every_fixture_is_the_same_when_rewound_threaded_or_traced() {
    check_each(|registry, setup| verifies(registry, shortened(setup)));
}

#[test]
#[ignore = "runs every fixture to its end several times"]
fn the_whole_of_every_fixture_meets_its_expectations_and_verifies() {
    check_each(|registry, setup| passes(registry, setup.clone()).and(verifies(registry, setup)));
}
