use crate::hunt::{Hunt, grunts, target_changes};
use crate::registry;
use tickscope_core::{Vec2, math};
use tickscope_testkit::{Run, assert_deterministic, assert_transcript};

fn first_target(run: &Run) -> Option<usize> {
    run.history("grunt").iter().position(|(_, intent)| intent.target.is_some())
}

/// A room with a block in it. The grunt is in the south-west corner, facing east.
fn room(params: &str) -> Hunt {
    let (open, block) = ("..........", "######....");
    let rows = [open, open, block, block, open].map(String::from).to_vec();
    Hunt { rows, at: Vec2::new(1.5, 0.5), ..Hunt::plain(params) }
}

/// The way round that block, to a place behind it.
const ROUND_THE_BLOCK: [Vec2; 4] =
    [Vec2::new(5.0, 0.5), Vec2::new(7.0, 0.5), Vec2::new(7.0, 4.0), Vec2::new(3.0, 4.0)];

#[test]
fn it_notices_within_its_cone_and_right_behind_it() {
    let at_once = |degrees: f32, distance: f32| {
        let place = math::direction(degrees.to_radians()) * distance;
        first_target(&Hunt::plain("radius: 6, view_deg: 90").still_player(place).run(0.5)).is_some()
    };
    assert!(at_once(44.0, 5.9) && at_once(-44.0, 3.0) && at_once(180.0, 1.2) && at_once(0.0, 0.0));
    assert!(!at_once(46.0, 3.0) && !at_once(0.0, 6.1) && !at_once(180.0, 1.4));
}

#[test]
fn it_turns_on_the_spot_and_finds_a_still_player_behind_it() {
    for seed in 0..18 {
        let (hunt, _) = Hunt::varied(seed, ["view_deg: 10", ""][seed as usize % 2]);
        let behind = math::direction(hunt.heading) * -5.0;
        let hunt = hunt.still_player(behind);
        let run = hunt.run(8.0);
        let tick = first_target(&run).unwrap_or_else(|| panic!("{hunt:?}"));
        let grunt = grunts(&run)[tick];
        assert_eq!(grunt.at(), Vec2::ZERO, "{hunt:?}");
        assert!(math::angle_between(grunt.forward(), behind).abs() < 71_f32.to_radians());
        assert!(hunt.catch(&run, "p0").is_some(), "{hunt:?}");
    }
}

#[test]
fn it_follows_a_player_round_a_corner_by_its_memory() {
    let hunt = room("").runner(&ROUND_THE_BLOCK, 8.0);
    let run = hunt.run(12.0);
    assert!(hunt.catch(&run, "p0").is_some(), "{run}");
    assert_eq!((run.events("noticed a target").len(), run.events("lost its target").len()), (2, 1));

    let forgetful = room("memory: 0.2, wander: 0").runner(&ROUND_THE_BLOCK, 8.0).run(12.0);
    assert!(forgetful.path("grunt").iter().all(|at| at.x < 5.0));
}

#[test]
fn it_comes_home_round_a_corner_with_a_mover_that_only_goes_straight() {
    let hunt = Hunt { mover: "steering.arrive", ..room("wander: 0, memory: 2") };
    let mut hunt = hunt.runner(&ROUND_THE_BLOCK, 2.0);
    hunt.commands.push(r#"(tick: 420, remove: "p0")"#.into());
    let run = hunt.run(25.0);
    assert!(run.path("grunt").iter().any(|at| at.x < 5.0 && at.y > 3.0));
    assert!(run.agent("grunt").at().distance(hunt.at) < 0.3, "{run}");
}

#[test]
fn a_player_who_peeks_on_every_other_tick_draws_it_without_flicker() {
    let [seen, hidden] = [Vec2::new(8.5, 0.5), Vec2::new(1.5, 4.5)];
    let peek = |hunt: Hunt, tick: usize| {
        hunt.teleport((tick as f32 + 0.5) / 60.0, [seen, hidden][tick % 2])
    };
    let run = (1..120).fold(room("").still_player(seen), peek).run(2.0);
    assert_eq!(target_changes(&run), 1);
    assert!(run.agent("grunt").at().x > 7.0);
}

#[test]
fn it_turns_to_a_rival_who_is_much_nearer() {
    let hunt = Hunt { speed: 0.5, ..Hunt::plain("") }.still_player(Vec2::new(7.0, 0.0));
    let hunt = hunt.runner(&[Vec2::new(3.0, 12.0), Vec2::new(3.0, 1.5)], 6.0);
    let run = hunt.run(8.0);
    assert_eq!(target_changes(&run), 1);
    assert!(hunt.catch(&run, "p1").is_some());
}

#[test]
fn after_the_leash_it_still_hunts_a_player_who_comes_within_it() {
    let hunt = Hunt::plain("leash: 4, view_deg: 360").still_player(Vec2::new(7.0, 0.0));
    let hunt = hunt.teleport(6.0, Vec2::new(0.0, 3.4));
    assert!(hunt.catch(&hunt.run(10.0), "p0").is_some());
}

#[test]
fn an_archer_stands_at_its_range_and_attacks_on_the_beat() {
    let hunt = Hunt::plain("attack_range: 3, closes_in: false, attack_every: 0.5");
    let run = hunt.still_player(Vec2::new(7.0, 0.0)).run(4.0);
    assert!((3.65..3.76).contains(&run.distance("grunt", "p0")));
    let attacks = run.events("attacked");
    assert!(attacks.len() > 4 && attacks.windows(2).all(|pair| pair[1].0 - pair[0].0 == 30));
}

#[test]
fn alone_in_a_maze_it_wanders_near_home_with_either_mover() {
    for seed in 0..12 {
        let (mut hunt, _) = Hunt::in_maze(seed, "");
        hunt.mover = ["pathing.follow", "steering.arrive"][seed as usize % 2];
        let run = hunt.run(30.0);
        let furthest = run.path("grunt").iter().map(|at| at.distance(hunt.at)).fold(0.0, f32::max);
        assert!((0.3..3.3).contains(&furthest), "{furthest} in {hunt:#?}");
        assert!(run.faults().is_empty(), "{:?} in {hunt:#?}", run.faults());
    }
}

#[test]
fn a_patrol_visits_its_points_in_turn_and_skips_one_in_a_wall() {
    let run = room("patrol: [(8.5, 0.5), (2.5, 1.5), (1.5, 4)], pause: 0").run(40.0);
    let stops = [Vec2::new(8.5, 0.5), Vec2::new(1.5, 4.0)];
    let stop_at = |at: &Vec2| stops.iter().position(|stop| stop.distance(*at) < 0.3);
    let mut visits: Vec<usize> = run.path("grunt").iter().filter_map(stop_at).collect();
    visits.dedup();
    assert!(visits.starts_with(&[0, 1, 0, 1]), "{visits:?}");
}

#[test]
fn a_sentry_that_never_looks_about_faces_its_old_way_again() {
    let hunt =
        Hunt::plain("wander: 0, look_rate_deg: 0, memory: 1").still_player(Vec2::new(5.0, 2.0));
    let run = hunt.teleport(1.0, Vec2::splat(50.0)).run(8.0);
    let grunt = run.agent("grunt");
    assert!(grunt.at().length() < 0.3 && grunt.heading.abs() < 0.03 && grunt.speed() == 0.0);
}

#[test]
fn it_hunts_across_a_wrapped_edge_and_drops_a_starting_target_that_it_cannot_see() {
    let text = r#"Scenario(level: Open(size: (40, 40), edges: Wrap), ticks: 180,
        kinds: {
            "player": (body: Disc()),
            "monster": (body: Disc(max_speed: 3), stack: [("monster.hunter", (notices: ["player"])), ("pathing.follow", ())]),
        },
        agents: [
            (name: "hero", kind: "player", at: (3, 5)),
            (name: "near", kind: "monster", at: (38, 5)),
            (name: "far", kind: "monster", at: (20, 20), target: "hero"),
        ])"#;
    let run = Run::text(&registry(), text);
    assert!(run.distance("near", "hero") < 1.05);
    assert!(run.agent("far").at().distance(Vec2::splat(20.0)) < 0.05);
}

#[test]
fn the_thief_loses_the_sentry_and_the_dog_but_not_the_patrol() {
    let run = Run::fixture(&registry(), "monster/hunter.ron");
    run.assert_expectations();
    assert!(run.distance("patrol", "thief") < 1.0);
    for name in ["sentry", "dog"] {
        assert!(run.agent(name).at().distance(run.path(name)[0]) < 0.5);
    }
    assert!(run.faults().is_empty(), "{:?}", run.faults());
    assert_deterministic(&registry(), run.setup());
    assert_transcript!(run.transcript().layers(&["monster.hunter"]).lines_per_layer(30));
}
