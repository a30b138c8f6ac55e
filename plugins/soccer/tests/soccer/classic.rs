use crate::*;

fn scene(places: &[(&str, [f32; 2])]) -> Setup {
    fixture("classic").only(places)
}

fn heading(tick: &Tick, name: &str) -> Vec2 {
    intent(tick, name).motion.velocity().unwrap_or_default().normalize_or_zero()
}

#[test]
fn the_keeper_guards_where_the_ray_to_the_ball_meets_its_circle() {
    for (ball, keeper, guard_point) in [
        ([20.0, 15.0], "blue-keeper", [5.0, 15.0]),
        ([10.0, 5.0], "blue-keeper", [3.320503, 9.452998]),
        ([15.0, 30.0], "blue-keeper", [3.0, 21.0]),
        ([50.0, 25.0], "red-keeper", [56.679497, 20.547002]),
        ([0.0, 0.0], "blue-keeper", [-1.837722, 5.513167]),
    ] {
        let tick = first_tick(fixture("classic").with("agents/ball/at", ball));
        assert_near(intent(&tick, keeper).goal.unwrap(), guard_point, 1e-4);
    }
}

#[test]
fn the_keeper_draws_its_circle_its_ray_and_its_guard_point() {
    let tick = first_tick(fixture("classic").with("agents/ball/at", [20.0, 15.0]));
    let shapes: Vec<_> =
        gizmos(&tick, "blue-keeper", "defensive circle").iter().map(|it| it.1.clone()).collect();
    let at = |x| Vec2::new(x, 15.0);
    let ray = Shape::Path(vec![at(-5.0), at(20.0)]);
    assert_eq!(shapes, [Shape::Circle(at(-5.0), 10.0), ray, Shape::Cross(at(5.0))]);
}

#[test]
fn the_keeper_rushes_a_near_ball_waits_on_a_leaving_one_and_goes_home_from_a_far_one() {
    let goal = |x, speed| {
        let setup = scene(&[("ball", [x, 15.0]), ("blue-keeper", [5.0, 15.0])]);
        intent(&first_tick(setup.with("agents/ball/velocity", [speed, 0.0])), "blue-keeper").goal
    };
    assert_eq!(goal(12.9, 0.0), Some(Vec2::new(12.9, 15.0)));
    assert_eq!(goal(13.1, 0.0), Some(Vec2::new(5.0, 15.0)));
    assert_eq!(goal(19.5, 26.0), None);
    assert_eq!(goal(25.0, 0.0), Some(Vec2::new(2.0, 15.0)));
}

#[test]
fn only_the_outfielder_nearest_the_predicted_ball_runs() {
    let setup =
        scene(&[("ball", [30.0, 15.0]), ("blue-1", [25.0, 15.0]), ("blue-2", [40.0, 20.0])]);
    let runs = |tick: &Tick| ["blue-1", "blue-2"].map(|name| heading(tick, name) != Vec2::ZERO);
    assert_eq!(runs(&first_tick(setup.clone())), [true, false]);
    assert_eq!(runs(&first_tick(setup.with("agents/ball/velocity", [20.0, 0.0]))), [false, true]);
}

#[test]
fn any_outfielder_goes_for_a_ball_that_is_near_and_slow() {
    for (distance, speed, goes) in [(3.8, 11.9, true), (3.9, 11.9, false), (3.8, 12.1, false)] {
        let second = ("blue-2", [30.0, 15.0 + distance]);
        let setup = scene(&[("ball", [30.0, 15.0]), ("blue-1", [33.0, 14.0]), second]);
        let tick = first_tick(setup.with("agents/ball/velocity", [speed, 0.0]));
        assert_eq!(heading(&tick, "blue-2") == Vec2::NEG_Y, goes, "{distance} m, {speed} m/s");
    }
}

#[test]
fn two_players_within_a_metre_back_away_from_each_other_and_from_the_ball() {
    let setup = scene(&[("ball", [30.0, 15.0]), ("blue-1", [28.0, 15.4]), ("red-1", [28.0, 14.5])]);
    let tick = first_tick(setup);
    assert_near(heading(&tick, "blue-1"), [0.0, 1.0], 1e-4);
    assert_near(heading(&tick, "red-1"), [0.0, -1.0], 1e-4);
}

#[test]
fn a_kick_goes_at_the_far_goal_and_past_an_opponent_in_the_way() {
    let aim = |opponent| {
        let setup = scene(&[("ball", [30.0, 15.0]), ("red-1", [30.8, 15.0]), ("blue-1", opponent)]);
        kick(&first_tick(setup), "red-1").unwrap()
    };
    assert_near(aim([20.0, 25.0]), [-26.0, 0.0], 1e-4);
    let past = aim([20.0, 15.5]).normalize();
    assert!(past.y < 0.0 && (past.perp_dot(Vec2::new(-10.0, 0.5)).abs() - 4.0).abs() < 1e-3);
}
