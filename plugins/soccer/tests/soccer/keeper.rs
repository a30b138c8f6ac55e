use crate::*;
use rayon::prelude::*;

/// A keeper alone with the ball and a shooter who stands behind it.
fn facing(name: &str, ball: Vec2) -> Setup {
    let shooter = ball + (ball - Vec2::new(0.0, 15.0)).normalize() * 0.9;
    let places = [("ball", ball.into()), ("blue-keeper", [2.0, 15.0]), ("red-1", shooter.into())];
    let mut setup = fixture(name).only(&places);
    let kind = setup.agents[2].kind;
    setup.kinds.get_mut(&kind).unwrap().stack.clear();
    setup
}

/// Goals from shots at two speeds and seven points of the goal, from each of `spots`, after the
/// keeper has had `ticks_to_set` to take its place.
fn conceded(keeper: fn(Vec2) -> Setup, spots: &[Vec2], ticks_to_set: u32) -> usize {
    let from = |&spot: &Vec2| {
        let mut set = world(keeper(spot));
        (0..ticks_to_set).for_each(|_| drop(set.step(&Watch::NONE)));
        assert_eq!(ball(set.frame()).at(), spot);
        let scores = |&(aim, speed): &(i32, f32)| {
            let way = (Vec2::new(0.0, 15.0 + 1.15 * aim as f32) - spot).normalize();
            let mut world = set.clone();
            world.apply(Command::Launch { agent: AgentId(0), velocity: way * speed }).unwrap();
            while ball(world.frame()).vel.x < 0.0 {
                world.step(&Watch::NONE);
            }
            score(world.frame())[RED] > 0
        };
        (-3..=3).flat_map(|aim| [(aim, 19.0), (aim, 26.0)]).filter(scores).count()
    };
    spots.par_iter().map(from).sum()
}

#[test]
fn on_a_grid_of_shots_it_concedes_less_than_the_classic_keeper_or_one_at_the_centre() {
    let grid = [4.0, 8.0, 12.0, 16.0, 20.0]
        .map(|x| (-3..=3).map(move |y| Vec2::new(x, 15.0 + 4.0 * y as f32)));
    // The classic keeper would run out and kick a nearer ball away before the shot.
    let spots = Vec::from_iter(
        grid.into_iter().flatten().filter(|at| at.distance([2.0, 15.0].into()) > 7.0),
    );
    let ours = |spot| facing("match", spot);
    let classic = |spot| facing("classic", spot);
    let centre = |spot| {
        let setup = facing("match", spot).with("agents/blue-keeper/at", [0.4, 15.0]);
        setup.with("kinds/keeper/soccer.keeper/shift", 0)
    };
    let [ours, classic, centre] =
        [ours, classic, centre].map(|keeper| conceded(keeper, &spots, 45));
    println!("of {} shots: ours {ours}, classic {classic}, centre {centre}", spots.len() * 14);
    assert!(ours < classic && ours <= centre);
}

#[test]
fn it_halves_the_angle_between_the_posts() {
    let spot = Vec2::new(10.0, 25.0);
    let keeper = run(facing("match", spot).lasting(90)).agent("blue-keeper").at();
    let angle = |post_y| math::angle_between(Vec2::new(0.0, post_y) - spot, keeper - spot);
    assert!((angle(11.0) + angle(19.0)).abs() < 0.03);
}

#[test]
fn it_comes_out_only_when_it_wins_the_race() {
    for (opponent_x, comes) in [(24.0, true), (14.0, false)] {
        let places = [
            ("ball", [9.0, 15.0]),
            ("blue-keeper", [2.0, 15.0]),
            ("blue-1", [40.0, 15.0]),
            ("red-1", [opponent_x, 15.0]),
        ];
        let x = run(fixture("match").only(&places).lasting(50)).agent("blue-keeper").pos.x;
        assert_eq!(x > 3.0, comes, "with the opponent at {opponent_x} it went to {x}");
    }
}

#[test]
fn wherever_the_ball_lies_round_it_the_keeper_kicks_up_the_pitch() {
    for step in 0..16 {
        let ball =
            Vec2::new(2.0, 15.0) + math::direction(step as f32 * 22.5_f32.to_radians()) * 0.7;
        let setup = fixture("match").with("agents/ball/at", ball.to_array());
        let velocity = kick(&first_tick(setup), "blue-keeper").unwrap();
        assert!(velocity.x > 0.0, "from {ball} it kicked at {velocity}");
    }
}

#[test]
fn in_a_match_it_is_never_behind_its_line_and_never_kicks_towards_it() {
    let mut kicks = 0;
    for name in ["match", "blue-vs-classic"] {
        let mut world = world(fixture(name).resized(0.5, 3));
        for _ in 0..5400 {
            let tick = world.step(&Watch::NONE);
            let (keeper, intent) = tick.named("blue-keeper").unwrap();
            assert!([Some(keeper.at()), intent.goal].iter().flatten().all(|at| at.x > 0.39));
            if let Some(velocity) = kick(&tick, "blue-keeper") {
                assert!(velocity.x > 0.0);
                kicks += 1;
            }
        }
    }
    assert!(kicks >= 5, "only {kicks} kicks were seen");
}
