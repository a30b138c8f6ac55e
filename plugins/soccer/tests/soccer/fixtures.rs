//! A transcript of each fixture's opening, beside what must come of it.

use crate::*;
use tickscope_testkit::{assert_deterministic, assert_transcript};

#[test]
fn in_the_classic_match_both_sides_score_and_most_players_stand_about() {
    let report = watch(fixture("classic"));
    assert!(report.teams.iter().all(|team| team.goals > 0));
    let run = run(fixture("classic").lasting(600));
    let players = run.ticks().iter().flat_map(|tick| &tick.frame.agents[1..]);
    assert!(players.filter(|player| player.speed() == 0.0).count() > 600 * 10 / 3);
    let cast = ["blue", "blue-keeper", "blue-3", "soccer.referee"];
    assert_transcript!("classic", run.transcript().only(&cast).lines_per_layer(6));
}

#[test]
fn our_side_scores_first_and_makes_passes() {
    for (name, team) in [("blue-vs-classic", BLUE), ("red-vs-classic", RED)] {
        let run = run(fixture(name).lasting(900));
        assert!(
            score(run.end())[team] > score(run.end())[1 - team] && !run.events("pass").is_empty()
        );
        let layers = ["soccer.coach", "soccer.referee"];
        assert_transcript!(name, run.transcript().layers(&layers).lines_per_layer(8));
    }
}

#[test]
fn two_of_our_sides_pass_the_ball_about() {
    for name in ["match", "eleven"] {
        let run = run(fixture(name).lasting(600));
        assert!(run.events("pass").len() >= 3);
        let cast = ["blue", "blue-3", "blue-keeper"];
        assert_transcript!(name, run.transcript().only(&cast).lines_per_layer(6));
    }
}

#[test]
fn the_drills_end_as_they_promise() {
    let [attack, keeper, corner] =
        ["three-on-one", "keeper", "corner"].map(|name| run(fixture(name)));
    assert_eq!((score(attack.end()), score(keeper.end())), ([1, 0], [0, 0]));
    let saves =
        keeper.ticks().windows(2).filter(|two| toucher(&two[0].frame, &two[1].frame).is_some());
    assert!(saves.count() >= 6);
    assert!(corner.path("ball")[120].distance(Vec2::new(60.0, 0.0)) > 3.0);
    let layers = ["soccer.kick", "soccer.keeper"];
    for (name, run) in [("three-on-one", attack), ("keeper", keeper), ("corner", corner)] {
        assert_transcript!(name, run.transcript().layers(&layers).lines_per_layer(8));
    }
}

#[test]
fn rewinding_threads_and_tracing_change_nothing() {
    assert_deterministic(&REGISTRY, &fixture("three-on-one").lasting(300));
    assert_deterministic(&REGISTRY, &fixture("classic").lasting(300));
}

#[test]
fn the_fault_detectors_find_nothing_on_our_side() {
    for name in ["match", "corner", "keeper"] {
        let faults = run(fixture(name).lasting(1200)).faults();
        assert!(faults.is_empty(), "{name}: {faults:?}");
    }
}
