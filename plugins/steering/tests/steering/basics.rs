use crate::{distances, least, run, wall_gap};
use tickscope_core::{Senses, Vec2};
use tickscope_nav::in_sight;
use tickscope_testkit::Run;

/// `it` has this stack and starts at (10, 5). Its target `other` starts at (2, 5) and cruises east.
fn pair(stack: &str, other_speed: f32, extra: &str) -> Run {
    run(&format!(
        r#"({extra} kinds: {{"it": (body: Disc(radius: 0.4, max_speed: 3, max_accel: 15), stack: [{stack}]),
            "other": (body: Disc(radius: 0.4, max_speed: 9), stack: [("script.cruise", (velocity: ({other_speed}, 0)))])}},
        agents: [(name: "it", kind: "it", at: (10, 5), target: "other"), (name: "other", kind: "other", at: (2, 5))])"#
    ))
}

#[test]
fn seek_goes_through_its_target_and_arrive_stops_against_it() {
    assert!(least(distances(&pair(r#"("steering.seek", ())"#, 0.0, ""), "it", "other")) < 0.05);
    for rate in [10, 60, 240] {
        let run = pair(
            r#"("steering.arrive", ())"#,
            0.0,
            &format!("tick_rate: {rate}, ticks: {},", 5 * rate),
        );
        assert!(
            least(distances(&run, "it", "other")) > 0.799 && run.distance("it", "other") < 0.802
        );
        assert_eq!(run.agent("it").speed(), 0.0);
    }
}

#[test]
fn flee_runs_straight_out_to_its_radius_and_rests() {
    let run = pair(r#"("steering.flee", (radius: 15))"#, 0.0, "");
    assert!(
        run.agent("it").at().distance(Vec2::new(17.0, 5.0)) < 0.1 && run.agent("it").speed() < 0.01
    );
}

#[test]
fn evade_steps_out_of_the_path_of_a_faster_target_that_runs_a_fleeing_agent_down() {
    let nearest = |stack| least(distances(&pair(stack, 6.0, ""), "it", "other"));
    assert!(nearest(r#"("steering.flee", ())"#) < 0.8);
    assert!(nearest(r#"("steering.evade", ())"#) > 2.0);
}

#[test]
fn a_wanderer_that_avoids_walls_covers_the_room_and_never_touches_one() {
    for seed in 0..8 {
        let level = r#"level: Rows(cell: 2, rows: ["........", ".##...#.", "......#.", "........", "...#....", "...#...."]),"#;
        let run = pair(
            r#"("steering.wander", ()), ("steering.avoid_walls", ())"#,
            0.0,
            &format!("seed: {seed}, ticks: 3600, {level}"),
        );
        let visited: std::collections::BTreeSet<_> =
            run.path("it").iter().map(|at| (*at / 2.0).as_ivec2().to_array()).collect();
        assert!(
            wall_gap(&run, "it") > 0.01 && visited.len() > 20,
            "seed {seed}: {}",
            visited.len()
        );
    }
}

#[test]
fn each_rule_of_a_flock_does_its_part() {
    // The mean distance to the nearest bird, the mean distance to the middle, and how alike the headings are.
    let flock = |rules: &[&str]| {
        let stack: String =
            rules.iter().map(|rule| format!(r#", ("steering.{rule}", ())"#)).collect();
        let run = run(&format!(
            r#"(ticks: 1200, kinds: {{"bird": (body: Disc(radius: 0.2, max_speed: 4, max_accel: 8), stack: [("steering.wander", ()){stack}])}},
            agents: [(kind: "bird", count: 12, at: (0, 0), scatter: 3)])"#
        ));
        let (birds, senses) = (&run.end().agents, Senses::new(run.end()));
        let middle = birds.iter().map(|bird| bird.at()).sum::<Vec2>() / 12.0;
        (
            birds.iter().map(|bird| senses.nearest(bird, |_| true).unwrap().distance).sum::<f32>()
                / 12.0,
            birds.iter().map(|bird| bird.at().distance(middle)).sum::<f32>() / 12.0,
            birds.iter().map(|bird| bird.forward()).sum::<Vec2>().length() / 12.0,
        )
    };
    let (nearest, spread, alike) = flock(&["separation", "cohesion", "alignment"]);
    assert!(nearest > 0.9 && spread < 4.0 && alike > 0.95, "{nearest} {spread} {alike}");
    assert!(flock(&["cohesion", "alignment"]).0 < 0.6 * nearest);
    assert!(flock(&["separation", "alignment"]).1 > 1.5 * spread);
    assert!(flock(&["separation"]).2 < 0.7);
}

#[test]
fn hide_gets_behind_a_wall_and_moves_when_the_seeker_comes_round() {
    let level = r#"level: Rows(cell: 2, rows: ["........", "........", "........", "...##...", "........"]),"#;
    for speed in [0.0, 1.2] {
        let run = pair(r#"("steering.hide", ())"#, speed, level);
        let seen = run
            .path("it")
            .into_iter()
            .zip(run.path("other"))
            .filter(|&(it, other)| in_sight(&run.end().level, it, other));
        assert!(
            seen.count() < 300
                && !in_sight(&run.end().level, run.agent("it").at(), run.agent("other").at()),
            "{speed}"
        );
    }
}

#[test]
fn hide_goes_round_a_rock_into_its_shade() {
    let run = run(
        r#"(kinds: {"it": (body: Disc(), stack: [("steering.hide", (behind: ["rock"]))]), "rock": (body: Disc(radius: 2)), "seeker": (body: Disc())},
        agents: [(name: "it", kind: "it", at: (4, 0), target: "seeker"), (name: "rock", kind: "rock", at: (10, 0)), (name: "seeker", kind: "seeker", at: (0, 0))])"#,
    );
    assert!(run.agent("it").at().distance(Vec2::new(12.75, 0.0)) < 0.01);
    assert!(least(distances(&run, "it", "rock")) > 2.5);
}

#[test]
fn interpose_stays_midway_between_two_that_move() {
    let run = run(
        r#"(kinds: {"guard": (body: Disc(max_accel: 10), stack: [("steering.interpose", (protects: ["king"]))]),
            "king": (body: Disc(), stack: [("script.cruise", (velocity: (1, 0)))]), "thug": (body: Disc(), stack: [("script.cruise", (velocity: (0, 1)))])},
        agents: [(name: "guard", kind: "guard", at: (9, 9), target: "thug"), (name: "king", kind: "king", at: (0, 0)), (name: "thug", kind: "thug", at: (0, 4))])"#,
    );
    assert!(run.agent("guard").at().distance(Vec2::new(5.0, 7.0)) < 0.01);
}

#[test]
fn a_squad_takes_its_slots_by_a_moving_leader() {
    let root = 2.0_f32.sqrt();
    for (shape, slots) in [
        ("Column", [(0.0, -2.0), (0.0, -4.0)]),
        ("Line", [(-2.0, 0.0), (2.0, 0.0)]),
        ("Wedge", [(-root, -root), (root, -root)]),
        ("Ring", [(-2.0, 0.0), (2.0, 0.0)]),
    ] {
        let run = run(&format!(
            r#"(kinds: {{"man": (body: Disc(max_accel: 10), stack: [("steering.formation", (shape: {shape}))]),
                "chief": (body: Disc(), stack: [("script.cruise", (velocity: (0, 1.5)))])}},
            agents: [(kind: "man", count: 2, at: (0, 0), scatter: 4, target: "chief"), (name: "chief", kind: "chief", at: (0, 0))])"#
        ));
        for (name, slot) in ["man-1", "man-2"].into_iter().zip(slots) {
            assert!(
                (run.agent(name).at() - run.agent("chief").at()).distance(slot.into()) < 0.01,
                "{shape} {name}"
            );
        }
    }
}
