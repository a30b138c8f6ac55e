//! The classic behaviours supply real faults.

use crate::toy::{findings, registry, run, summary};
use tickscope_core::{Setup, Watch};
use tickscope_testkit::{Run, fixture_setup, shared};

/// The same number of seconds at several tick rates.
#[track_caller]
fn assert_faults(setup: &Setup, holds: impl Fn(&str) -> bool) {
    for tick_rate in [20.0, 60.0, 140.0] {
        let ticks = (setup.ticks as f64 * tick_rate / setup.tick_rate) as u64;
        let found =
            findings(run(setup.clone().with_tick_rate(tick_rate).with_ticks(ticks), Watch::NONE));
        assert!(holds(&summary(&found)), "at {tick_rate} ticks a second: {found:#?}");
    }
}

fn shared_setup(name: &str) -> Setup {
    Run::file(&registry(), shared(&format!("scenarios/{name}.ron"))).setup().clone()
}

#[test]
fn the_chaser_snagged_on_a_corner_is_stuck_until_its_body_shrinks() {
    let mut setup = fixture_setup(&registry(), "pathing/corner-snag.ron");
    assert_faults(&setup, |found| found.contains("stuck grunt") && !found.contains("hero"));
    setup.set("kinds/monster/body/radius", 0.2.into()).unwrap();
    assert_faults(&setup, |found| !found.contains("stuck"));
}

#[test]
fn the_classic_orbit_is_jitter_but_not_circling() {
    assert_faults(&fixture_setup(&registry(), "steering/classic.ron"), |found| {
        found.contains("jitter circler") && !found.contains("circling") && !found.contains("hero")
    });
}

#[test]
fn the_classic_car_with_its_target_abeam_is_stuck() {
    let setup = crate::toy::setup(
        r#"ticks: 300, physics: Rapier3d,
        kinds: {"bot": (body: Car(), stack: [("driving.classic", ())]), "parked": (body: Car())},
        agents: [(name: "bot", kind: "bot", at: (0, 0)), (kind: "parked", at: (0, 20))]"#,
    );
    assert_faults(&setup, |found| found == "stuck bot");
}

#[test]
fn a_car_that_idles_just_short_of_its_target_is_stuck() {
    let setup = crate::toy::setup(
        r#"ticks: 300, physics: Rapier3d,
        kinds: {"bot": (body: Car(), stack: [("driving.classic", ())]), "cone": (body: Disc())},
        agents: [(name: "bot", kind: "bot", at: (0, 0), target: "cone-1"), (kind: "cone", at: (0, 4))]"#,
    );
    assert_faults(&setup, |found| found == "stuck bot");
}

#[test]
#[ignore = "needs the shared folder"]
fn the_monster_that_reaches_the_heros_side_is_quiet() {
    assert_eq!(findings(run(shared_setup("first-run"), Watch::NONE)), []);
}

#[test]
fn scripted_walks_are_quiet() {
    assert_faults(&fixture_setup(&registry(), "script/walks.ron"), str::is_empty);
}

#[test]
#[ignore = "needs the shared folder"]
fn only_the_monster_that_rerolls_flickers() {
    assert_faults(&shared_setup("flicker"), |found| {
        found.contains("flicker twitchy") && !found.contains("calm")
    });
}

#[test]
#[ignore = "needs the shared folder"]
fn only_the_classic_chaser_jitters() {
    let mut setup = shared_setup("jitter");
    // From the file's start, whole steps land it exactly on the target at 144 ticks a second.
    setup.set("agents/classic/at", serde_json::json!([350.3, 280.3])).unwrap();
    assert_faults(&setup, |found| found == "jitter classic");
}

#[test]
#[ignore = "needs the shared folder"]
fn the_passing_bay_deadlocks_only_when_it_is_walled_up() {
    let mut setup = shared_setup("passing-bay");
    assert_faults(&setup, str::is_empty);
    setup.level = crate::toy::setup(
        r#"kinds: {}, agents: [], level: Rows(rows: ["XXXXXXXXXXX", "X.........X", "XXXXXXXXXXX"])"#
            .replace('X', "#")
            .as_str(),
    )
    .level;
    assert_faults(&setup, |found| found == "deadlock east, deadlock west");
}
