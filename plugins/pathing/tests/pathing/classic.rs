use crate::registry;
use tickscope_core::{Motion, Vec2};
use tickscope_testkit::{Run, assert_transcript, fixture_setup, shared};

/// The first motion of a chaser of speed 1, a little east of the centre of the south-west tile.
fn first_motion(rows: &[&str], diagonals: bool, goal: Option<(f32, f32)>) -> Motion {
    let text = format!(
        r#"Scenario(ticks: 1, level: Rows(rows: {rows:?}),
        kinds: {{"it": (body: Disc(radius: 0.1, max_speed: 1), stack: [("pathing.classic", (diagonals: {diagonals}))])}},
        agents: [(name: "it", kind: "it", at: (0.75, 0.5), goal: {goal:?})])"#
    );
    Run::text(&registry(), &text).history("it")[0].1.motion
}

#[track_caller]
fn assert_heads_for(rows: &[&str], diagonals: bool, goal: (f32, f32), aim: (f32, f32)) {
    let velocity = first_motion(rows, diagonals, Some(goal)).velocity().unwrap();
    let expected = (Vec2::from(aim) - Vec2::new(0.75, 0.5)).normalize();
    assert!(velocity.abs_diff_eq(expected, 1e-4), "{velocity} is not {expected}");
}

#[test]
fn a_clear_straight_run_is_taken_whatever_it_costs() {
    assert_heads_for(&["....", ".99."], false, (3.5, 0.9), (1.5, 0.5));
}

#[test]
fn a_searched_route_goes_round_costly_floor() {
    let rows = |near_way| [".....", ".###.", ".###.", near_way];
    assert_heads_for(&rows("....."), false, (4.5, 1.5), (1.5, 0.5));
    assert_heads_for(&rows(".9..."), false, (4.5, 1.5), (0.5, 1.5));
}

#[test]
fn only_diagonals_cut_corners() {
    assert_heads_for(&["..", ".#"], false, (1.5, 1.5), (0.5, 1.5));
    assert_heads_for(&["..", ".#"], true, (1.5, 1.5), (1.5, 1.5));
}

#[test]
fn on_the_targets_tile_or_with_no_route_it_heads_straight_there() {
    for goal in [(0.2, 0.9), (2.5, 0.8), (1.5, 0.2), (-900_000.0, 700_000.0)] {
        assert_heads_for(&[".#."], false, goal, goal);
    }
}

#[test]
fn with_nowhere_to_go_it_leaves_the_intent_alone() {
    assert_eq!(first_motion(&[".."], false, None), Motion::Hold);
}

#[test]
fn both_monsters_reach_the_hero_in_the_maze() {
    let run = Run::fixture(&registry(), "pathing/classic.ron");
    for monster in ["grunt", "brute"] {
        let gaps = run.path(monster).into_iter().zip(run.path("hero")).map(|(a, b)| a.distance(b));
        let closest = gaps.fold(f32::MAX, f32::min);
        assert!(closest < 1.0, "{monster} got no closer than {closest}");
    }
    assert_transcript!(run);
}

#[test]
fn a_wide_body_snags_on_the_corner_for_good_and_a_smaller_one_does_not() {
    let mut setup = fixture_setup(&registry(), "pathing/corner-snag.ron");
    let run = Run::new(&registry(), setup.clone());
    let snag = run.agent("grunt").at();
    assert!(run.path("grunt")[300..].iter().all(|at| at.distance(snag) < 0.02));
    assert!(snag.distance(Vec2::new(6.0, 4.0)) < 0.7, "{snag} is not at the corner");
    assert_transcript!(run);

    setup.set("kinds/monster/body/radius", 0.4.into()).unwrap();
    assert!(Run::new(&registry(), setup).distance("grunt", "hero") < 0.9);
}

#[test]
#[ignore = "needs ../shared"]
fn on_a_real_map_the_monster_notices_through_the_wall_and_walks_round_it() {
    let run = Run::file(&registry(), shared("scenarios/first-run.ron"));
    let noticed = &run.ticks()[run.events("entered the sphere")[0].0 as usize].frame;
    let [grunt, hero] = ["grunt", "hero"].map(|name| noticed.named(name).unwrap().at());
    assert!(!tickscope_nav::in_sight(&noticed.level, grunt, hero));
    assert!(run.distance("grunt", "hero") < 0.8, "{}", run.distance("grunt", "hero"));
}
