use crate::*;
use tickscope_core::Input;

fn training_ground() -> Setup {
    fixture("match").only(&[
        ("ball", [40.0, 15.0]),
        ("blue-1", [38.0, 15.0]),
        ("blue-2", [44.0, 25.0]),
        ("blue-3", [44.0, 4.0]),
    ])
}

/// Holds these keys for so many ticks, and returns the last tick.
fn hold(world: &mut World, input: Input, ticks: u32) -> Tick {
    world.apply(Command::Input(input)).unwrap();
    (0..ticks).map(|_| world.step(&Watch::NONE)).last().unwrap()
}

fn steered(tick: &Tick) -> Option<&str> {
    let person = tick.agents().find(|(_, intent)| intent.role == Some("person".into()));
    person.map(|(agent, _)| &*agent.name)
}

fn stick(x: f32, y: f32) -> Input {
    Input::from_stick(Vec2::new(x, y))
}

#[test]
fn the_stick_takes_the_player_nearest_the_ball_and_runs_with_it() {
    let tick = hold(&mut world(training_ground()), stick(1.0, 0.0), 120);
    let (player, ball) = (tick.named("blue-1").unwrap().0.at(), ball(&tick.frame).at());
    assert_eq!(steered(&tick), Some("blue-1"));
    assert!(player.x > 48.0 && player.distance(ball) < 2.0, "{player}, {ball}");
}

#[test]
fn the_first_button_shoots() {
    let mut shoot = stick(1.0, 0.0);
    shoot.primary = true;
    let tick = hold(&mut world(training_ground()), shoot, 100);
    assert_eq!(score(&tick.frame), [1, 0]);
}

#[test]
fn the_second_button_passes_the_way_of_the_stick_and_control_goes_with_the_ball() {
    for (y, receiver) in [(1.0, "blue-2"), (-1.0, "blue-3")] {
        let mut world = world(training_ground().with("agents/blue-1/at", [39.2, 15.0]));
        let mut pass = stick(0.0, y);
        pass.secondary = true;
        hold(&mut world, pass, 1);
        let tick = hold(&mut world, Input::default(), 120);
        assert_eq!(steered(&tick), Some(receiver));
        assert!(tick.named(receiver).unwrap().0.at().distance(ball(&tick.frame).at()) < 1.5);
    }
}

#[test]
fn one_press_of_switch_is_one_switch_and_an_idle_person_hands_back() {
    let mut world = world(training_ground().with("teams/blue/soccer.coach/hand_back", 1));
    assert_eq!(steered(&hold(&mut world, stick(-1.0, 0.0), 1)), Some("blue-1"));
    let mut switch = Input::default();
    switch.switch = true;
    for _ in 0..4 {
        let tick = hold(&mut world, switch, 1);
        assert_eq!(steered(&tick), Some("blue-2"));
    }
    assert_eq!(steered(&hold(&mut world, Input::default(), 50)), Some("blue-2"));
    assert_eq!(steered(&hold(&mut world, Input::default(), 20)), None);
}

#[test]
fn a_person_keeps_control_through_a_kick_off() {
    let setup = fixture("match").with("agents/ball/at", [0.5, 18.0]);
    let mut world = world(setup.with("agents/ball/velocity", [-20.0, 0.0]));
    let tick = hold(&mut world, stick(1.0, 0.0), 100);
    assert_eq!((score(&tick.frame), steered(&tick)), ([0, 1], Some("blue-4")));
}

#[test]
fn a_team_that_is_not_joinable_ignores_the_keys() {
    let mut world = world(training_ground().with("teams/blue/soccer.coach/joinable", false));
    assert_eq!(steered(&hold(&mut world, stick(-1.0, 0.0), 5)), None);
}
