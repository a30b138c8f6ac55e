use crate::*;

fn scene(places: &[(&str, [f32; 2])]) -> Setup {
    fixture("match").only(places)
}

fn with_role<'a>(tick: &'a Tick, team: &str, role: &str) -> Vec<&'a str> {
    let has_it = |(agent, intent): &(&Agent, &Intent)| {
        agent.name.starts_with(team) && intent.role.is_some_and(|it| it == role)
    };
    tick.agents().filter(has_it).map(|(agent, _)| &*agent.name).collect()
}

/// Blue has the ball. One team-mate is hidden behind an opponent, and one is free.
fn two_lanes() -> Setup {
    scene(&[
        ("ball", [35.0, 15.0]),
        ("blue-1", [34.2, 15.0]),
        ("blue-2", [45.0, 25.0]),
        ("blue-3", [46.0, 8.0]),
        ("blue-4", [20.0, 15.0]),
        ("red-1", [38.0, 18.0]),
        ("red-2", [40.0, 16.0]),
        ("red-keeper", [58.0, 15.0]),
    ])
}

#[test]
fn the_prediction_follows_a_rebound() {
    let setup = scene(&[("ball", [20.0, 20.0]), ("blue-1", [58.0, 2.0])]);
    let setup = setup.with("kinds/player/body/max_speed", 0.1);
    let run = run(setup.with("agents/ball/velocity", [9.0, 17.0]).lasting(260));
    assert!(run.path("ball").iter().any(|at| at.y > 29.5) && run.agent("ball").speed() == 0.0);
    let predicted = intent(&run.ticks()[0], "blue-1").goal.unwrap();
    assert_near(predicted, run.agent("ball").at().into(), 0.4);
}

#[test]
fn the_chaser_is_the_soonest_to_the_ball_and_not_the_nearest() {
    let setup =
        scene(&[("ball", [30.0, 15.0]), ("blue-1", [28.0, 15.0]), ("blue-2", [45.0, 16.0])]);
    let tick = first_tick(setup.with("agents/ball/velocity", [18.0, 0.0]));
    assert_eq!(with_role(&tick, "blue", "chase"), ["blue-2"]);
}

#[test]
fn two_who_are_as_near_as_each_other_do_not_take_turns_to_chase() {
    let setup =
        scene(&[("ball", [30.0, 15.0]), ("blue-1", [20.0, 10.0]), ("blue-2", [20.0, 20.0])]);
    let run = run(setup.lasting(90));
    assert!(run.ticks().iter().all(|tick| with_role(tick, "blue", "chase") == ["blue-1"]));
}

#[test]
fn it_passes_down_the_open_lane_and_shows_what_it_rejected() {
    let run = run(two_lanes().lasting(120));
    let touches = run.ticks().windows(2).filter_map(|two| toucher(&two[0].frame, &two[1].frame));
    assert_eq!(Vec::from_iter(touches.take(2).map(|it| &*it.name)), ["blue-1", "blue-3"]);

    let tick = &run.ticks()[0];
    let choices = Vec::from_iter(details(tick, "blue-1").flat_map(|detail| &detail.choices));
    assert!(
        choices[0].chosen
            && choices[1..].iter().all(|it| !it.chosen && it.score <= choices[0].score)
    );
    for play in
        ["shoot", "pass to feet for blue-2", "cut by red-1", "into space", "dribble", "clear"]
    {
        assert!(choices.iter().any(|choice| choice.text.contains(play)), "{play}: {choices:?}");
    }
    let lanes = Vec::from_iter(gizmos(tick, "blue-1", "pass lanes").iter().map(|it| it.0));
    assert!(lanes.contains(&Meaning::Safe) && lanes.contains(&Meaning::Rejected));
    assert_eq!(gizmos(tick, "blue-1", "shots")[0].0, Meaning::Rejected);
    assert!(matches!(gizmos(tick, "blue", "support spots")[0].1, Shape::Heat(..)));
}

#[test]
fn both_colours_make_the_same_choices_from_opposite_ends() {
    let mut turned = two_lanes();
    for spec in &mut turned.agents {
        spec.at = Vec2::new(60.0, 30.0) - spec.at;
        spec.team = spec.team.map(|team| if team == "blue" { "red" } else { "blue" }.into());
    }
    let (tick, turned) = (first_tick(two_lanes()), first_tick(turned));
    assert_near(-kick(&turned, "blue-1").unwrap(), kick(&tick, "blue-1").unwrap().into(), 1e-3);
    for ((_, one), (_, other)) in tick.agents().zip(turned.agents()) {
        let wanted = |intent: &Intent| intent.motion.velocity().unwrap_or_default();
        assert_eq!(one.role, other.role);
        assert_near(-wanted(other), wanted(one).into(), 1e-3);
    }
}

/// Red's players cannot move or kick, and one of them stands on the ball.
fn frozen_attack(ball_x: f32) -> Setup {
    let mut setup = fixture("blue-vs-classic").with("agents/ball/at", [ball_x, 15.0]);
    setup.kinds.get_mut("classic-player").unwrap().stack.clear();
    let setup =
        setup.with("agents/red-1/at", [ball_x + 0.8, 15.0]).with("agents/red-2/at", [12.0, 24.0]);
    setup.with("agents/blue-3/at", [9.0, 4.0]).with("agents/blue-4/at", [9.0, 26.0]).lasting(240)
}

#[test]
fn without_the_ball_it_presses_blocks_marks_and_covers() {
    // Told not to press so high, the team leaves the ball where it is and settles.
    let setup = frozen_attack(20.0).with("teams/blue/soccer.coach/press_height", 0.1);
    let held = run(setup.with("teams/blue/soccer.coach/swap_margin", 0.5));
    let spots = Vec::from_iter((1..=4).map(|number| held.agent(&format!("blue-{number}")).at()));
    for station in [[13.0, 15.0], [8.0, 15.0]] {
        assert!(spots.iter().any(|at| at.distance(station.into()) < 0.6), "{station:?}: {spots:?}");
    }
    let marked = held.agent("red-2").at();
    assert!(spots.iter().any(|at| at.distance(marked) < 2.6 && at.y < marked.y), "{spots:?}");
    assert!(gizmos(&held.ticks()[200], "blue", "marking").iter().any(|it| it.0 == Meaning::Threat));

    let pressed = run(frozen_attack(20.0));
    assert!(
        pressed.path("ball").iter().any(|at| at.distance([20.0, 15.0].into()) > 5.0),
        "the presser takes the ball"
    );
}

#[test]
fn the_formation_follows_the_ball_and_tactics_change_it_during_play() {
    let back_line = |ball_x: f32, height: f32| {
        let setup = fixture("match").resized(1.0, 7).with("agents/ball/at", [ball_x, 15.0]);
        let mut world = world(setup.with("agents/blue-1/at", [ball_x - 3.0, 15.0]));
        world.step(&Watch::NONE);
        world.apply(Command::set("teams/blue/soccer.coach/line_height", height).unwrap()).unwrap();
        let tick = world.step(&Watch::NONE);
        intent(&tick, with_role(&tick, "blue", "hold")[0]).goal.unwrap().x
    };
    assert!(back_line(42.0, 0.5) > back_line(26.0, 0.5) + 7.0);
    assert!(back_line(42.0, 0.8) > back_line(42.0, 0.5) + 10.0);
}

#[test]
fn teams_of_one_to_eleven_keep_the_ball_moving() {
    for a_side in [1, 2, 4, 11] {
        for name in ["match", "red-vs-classic"] {
            let setup = fixture(name).resized(0.6, a_side).lasting(900);
            let report = watch(setup);
            assert!(report.longest_stall < 3.0, "{a_side} a side in {name}: {report:?}");
        }
    }
}

#[test]
fn the_match_goes_on_when_players_leave_and_join() {
    let mut world = world(fixture("match"));
    for name in ["blue-3", "red-keeper", "red-1", "blue-4", "red-2", "ball"] {
        for _ in 0..50 {
            assert_eq!(world.step(&Watch::ALL).decisions.failures, []);
        }
        let mut substitute = world.setup().agents[2].clone();
        (substitute.name, substitute.at) = (None, Vec2::new(30.0, 1.0));
        world.apply(Command::Remove(name.into())).unwrap();
        world.apply(Command::Spawn(Box::new(substitute))).unwrap();
    }
    assert!(world.frame().named("player-1").unwrap().pos.y > 3.0);
    assert_eq!(world.step(&Watch::ALL).decisions.failures, []);
}

#[test]
fn bodies_at_the_ends_of_their_ranges_break_nothing() {
    for path in ["player/body/max_speed", "player/body/max_accel", "ball/body/friction"] {
        let run = run(fixture("match").with(&format!("kinds/{path}"), 0).lasting(150));
        assert!(run.ticks().iter().all(|tick| tick.decisions.failures.is_empty()), "{path}");
    }
}
