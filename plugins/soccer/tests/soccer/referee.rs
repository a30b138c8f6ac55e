use crate::*;
use tickscope_core::LayerSpec;

/// Asks on every tick for a kick far beyond the rules, away from itself.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Greedy {}

impl Behaviour for Greedy {
    const NAME: &'static str = "test.greedy";
    type State = ();

    fn decide(&self, _: &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let ball = ball(cx.senses);
        let velocity = cx.offset_to(ball.at()).normalize() * 1000.0;
        intent.action = Some(Action::Kick { ball: ball.id, velocity });
    }
}

/// Greedy players who stand round a ball on the centre spot.
fn greedy(players: &[(&str, [f32; 2])], seed: u64) -> World {
    let mut setup = fixture("classic").only(&[&[("ball", [30.0, 15.0])], players].concat());
    setup.kinds.get_mut("classic-player").unwrap().stack = vec![LayerSpec::new(Greedy::NAME)];
    let mut registry = REGISTRY.clone();
    registry.behaviour::<Greedy>();
    World::new(&registry, setup.with_seed(seed)).unwrap()
}

fn next_ball_velocity(world: &mut World) -> Vec2 {
    world.step(&Watch::NONE);
    ball(world.frame()).velocity()
}

fn rolled(at: [f32; 2], velocity: [f32; 2]) -> Setup {
    fixture("classic").only(&[("ball", at)]).with("agents/ball/velocity", velocity)
}

#[test]
fn a_kick_is_held_to_the_rules_reach_strength_and_error() {
    assert_eq!(next_ball_velocity(&mut greedy(&[("blue-1", [28.95, 15.0])], 0)), Vec2::ZERO);
    let kicks =
        (0..100).map(|seed| next_ball_velocity(&mut greedy(&[("blue-1", [29.0, 15.0])], seed)));
    let squares = kicks.map(|kick| {
        assert!((kick.length() - 26.0).abs() < 1e-3);
        math::angle_of(kick).to_degrees().powi(2)
    });
    let deviation = (squares.sum::<f32>() / 100.0).sqrt();
    assert!((1.6..2.4).contains(&deviation), "{deviation}°");
}

#[test]
fn a_player_kicks_once_in_each_cooldown() {
    let mut world = greedy(&[("blue-1", [29.2, 15.0])], 0);
    let place = Command::Place { agent: AgentId(0), at: Vec2::new(30.0, 15.0), heading: 0.0 };
    let kicks = (0..40).filter(|_| {
        world.apply(place.clone()).unwrap();
        next_ball_velocity(&mut world) != Vec2::ZERO
    });
    assert_eq!(Vec::from_iter(kicks), [0, 15, 30]);
}

#[test]
fn competing_kicks_are_won_equally_often() {
    let players = [("blue-1", [29.2, 15.0]), ("red-1", [30.8, 15.0])];
    let blue = (0..200).filter(|&seed| next_ball_velocity(&mut greedy(&players, seed)).x > 0.0);
    assert!((80..=120).contains(&blue.count()));
}

#[test]
fn a_fast_ball_cannot_skip_a_goal_and_scores_only_between_the_posts() {
    for rate in [60, 10, 2] {
        for (y, goals) in [(15.0, 1), (11.1, 1), (18.9, 1), (10.9, 0), (19.1, 0)] {
            let end = |x, speed| {
                score(run(rolled([x, y], [speed, 0.0]).with("tick_rate", rate).lasting(rate)).end())
            };
            assert_eq!(
                (end(7.3, -40.0), end(55.1, 40.0)),
                ([0, goals], [goals, 0]),
                "{rate} Hz, y {y}"
            );
        }
    }
}

#[test]
fn after_a_goal_the_teams_line_up_in_their_halves_and_the_losers_kick_off() {
    let setup = fixture("match").with("agents/ball/at", [1.0, 18.0]);
    let run = run(setup.with("agents/ball/velocity", [-20.0, 0.0]).lasting(110));
    let whistle = &run.ticks()[run.events("kick-off")[0].0 as usize].frame;
    assert_eq!((score(whistle), ball(whistle).at()), ([0, 1], Vec2::new(30.0, 15.0)));
    for player in whistle.agents.iter().filter(|agent| agent.team.is_some()) {
        assert_eq!(player.pos.x < 30.0, player.name.starts_with("blue"), "{}", player.name);
    }
    assert_eq!(run.facts().text("last_kicker"), Some("blue-4"));
}

#[test]
fn a_run_starts_from_the_places_in_the_file() {
    let setup = fixture("match").with("agents/ball/at", [44.0, 3.0]);
    let run = run(setup.with("agents/blue-1/at", [50.0, 25.0]).lasting(3));
    assert_near(run.agent("ball").at(), [44.0, 3.0], 0.0);
    assert_near(run.agent("blue-1").at(), [50.0, 25.0], 0.1);
}

#[test]
fn after_full_time_nothing_counts_and_everyone_stops() {
    let late = run(rolled([20.0, 15.0], [-18.0, 0.0])
        .with("rules/soccer.referee/duration", 1)
        .lasting(150));
    assert_eq!((late.facts().text("phase"), score(late.end())), (Some("full_time"), [0, 0]));
    assert_eq!(late.facts().number("clock"), Some(1.0));
    assert!(late.path("ball").iter().any(|at| at.x < 0.4), "the ball did reach the goal");

    let over =
        run(fixture("blue-vs-classic").with("rules/soccer.referee/duration", 1).lasting(120));
    assert!(over.end().agents.iter().all(|agent| agent.speed() == 0.0));
}

#[test]
fn it_marks_the_pitch_and_announces_its_measures() {
    let tick = first_tick(fixture("match").resized(2.0, 5));
    let measures = ["pitch_length", "pitch_width", "pitch_goal_width"];
    assert_eq!(measures.map(|name| tick.frame.facts.number(name).unwrap()), [120.0, 60.0, 8.0]);
    assert_eq!(gizmos(&tick, "soccer.referee", "markings").len(), 6);
}

#[test]
fn without_a_referee_a_pitch_or_a_ball_everyone_stands_and_says_why() {
    let game = || fixture("blue-vs-classic").lasting(5);
    let mut lawless = game();
    lawless.rules.clear();
    for (setup, why) in [
        (lawless, "soccer.referee"),
        (game().with_level(tickscope_core::Level::default()), "walled level"),
        (game().only(&[("blue-1", [9.0, 9.0]), ("red-1", [20.0, 9.0])]), "no ball"),
    ] {
        let run = run(setup);
        assert!(run.end().agents.iter().all(|agent| agent.speed() == 0.0));
        assert!(run.reasons("blue-1", "soccer.outfield")[0].contains(why));
        assert!(run.reasons("red-1", "soccer.classic_outfield")[0].contains(why));
    }
}
