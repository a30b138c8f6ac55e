//! The gallery's scenes: a transcript of each, beside its outcome.

use crate::{distances, least, registry, wall_gap};
use tickscope_core::{Senses, Vec2};
use tickscope_nav::in_sight;
use tickscope_testkit::{Run, assert_transcript};

fn quiet_run(name: &str) -> Run {
    let run = Run::fixture(&registry(), &format!("steering/{name}.ron"));
    assert_eq!(run.faults(), []);
    run
}

fn off_goal(run: &Run) -> f32 {
    -least(run.end().agents.iter().filter_map(|agent| Some(-agent.goal?.distance(agent.at()))))
}

#[test]
fn the_coward_keeps_away_and_the_circler_circles() {
    let run = quiet_run("keep-away-and-orbit");
    assert!(least(distances(&run, "coward", "hero")) > 4.5 && run.distance("coward", "hero") < 7.0);
    assert!(
        distances(&run, "circler", "hero")[300..]
            .iter()
            .all(|distance| (2.4..3.6).contains(distance))
    );
    assert_transcript!(run.transcript().only(&["coward", "circler"]));
}

#[test]
fn two_crowds_cross_and_everyone_arrives() {
    let run = quiet_run("crowd");
    assert!(off_goal(&run) < 0.05);
    assert_transcript!(run.transcript().only(&["east-1"]));
}

#[test]
fn the_nearer_of_two_backs_into_the_bay() {
    let run = quiet_run("passing-bay");
    assert!(off_goal(&run) < 0.05);
    assert!(run.path("west").iter().any(|at| at.x > 6.0 && at.y > 3.2), "west never used the bay");
    assert_transcript!(run.transcript().ticks(240..).layers(&["steering.avoid"]));
}

#[test]
fn the_two_sides_take_turns_at_the_busy_door() {
    let run = quiet_run("busy-door");
    assert!(off_goal(&run) < 0.05);
    assert_transcript!(run.transcript().only(&["east-2", "west-2"]).layers(&["steering.avoid"]));
}

#[test]
fn the_corridor_clears_and_the_sentry_returns() {
    let run = quiet_run("corridor");
    assert!(off_goal(&run) < 0.05);
    assert_transcript!(run.transcript().only(&["sentry"]).layers(&["steering.avoid"]));
}

#[test]
fn the_flock_stays_together_and_off_the_walls_and_the_hawk() {
    let run = quiet_run("flock");
    let (senses, birds) =
        (Senses::new(run.end()), run.end().agents.iter().filter(|agent| agent.kind == "bird"));
    assert!(birds.clone().all(|bird| wall_gap(&run, &bird.name) > 0.0));
    assert!(birds.filter(|bird| !senses.neighbours(bird, 4.0).is_empty()).count() > 50);
    assert_transcript!(run.transcript().only(&["bird-1"]));
}

#[test]
fn the_escort_keeps_its_stations_and_the_thief_hides() {
    let run = quiet_run("escort");
    assert!((1.0..5.0).contains(&run.distance("guard-4", "captain")));
    let midway = run.agent("captain").at().lerp(run.agent("thief").at(), 0.3);
    assert!(run.agent("bodyguard").at().distance(midway) < 1.0);
    let pairs = run.path("thief").into_iter().zip(run.path("captain"));
    let seen =
        pairs.filter(|&(thief, captain): &(Vec2, Vec2)| in_sight(&run.end().level, thief, captain));
    assert!(seen.count() < run.ticks().len() / 4);
    assert_transcript!(run.transcript().only(&["thief"]));
}
