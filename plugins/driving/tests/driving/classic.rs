//! The classic derby car, weaknesses included.

use crate::rig::*;
use tickscope_core::prelude::*;
use tickscope_core::*;
use tickscope_testkit::Run;

/// A classic car at the origin, facing east, and parked cars at these bearings and distances.
fn among(parked: &[(f32, f32)], ticks: u64) -> Setup {
    let mut setup = on(Level::default()).with_ticks(ticks);
    add(&mut setup, other_cars()[0], "driving.classic", Vec2::ZERO, Vec2::X);
    for (bearing, distance) in parked {
        add(
            &mut setup,
            Car::default(),
            "",
            math::direction(bearing.to_radians()) * *distance,
            Vec2::X,
        );
    }
    setup
}

fn pedals(setup: Setup) -> Vec<Pedals> {
    let of = |(_, intent): (&Agent, &Intent)| match intent.motion {
        Motion::Drive(pedals) => pedals,
        other => panic!("{other:?}"),
    };
    Run::new(&registry(), setup).history("0").into_iter().map(of).collect()
}

#[test]
fn the_worked_values_hold() {
    let table = [
        (10.0, (1.0, 10.0), (-1.0, -10.0)),
        (-20.0, (1.0, -20.0), (-1.0, 20.0)),
        (45.0, (1.0, 30.0), (-1.0, -30.0)),
        (89.5, (0.5, 30.0), (-0.5, -30.0)),
        (135.0, (-1.0, -30.0), (1.0, -30.0)),
        (160.0, (-1.0, -20.0), (1.0, -20.0)),
    ];
    for (bearing, attack, retreat) in table {
        for (mode, (throttle, steer_deg)) in [("Attack", attack), ("Retreat", retreat)] {
            let mut setup = among(&[(bearing, 7.0)], 1);
            setup.set("agents/0/driving.classic/state/mode", mode.into()).unwrap();
            let found = pedals(setup)[0];
            assert!((found.throttle - throttle).abs() < 1e-4, "{mode} at {bearing}: {found:?}");
            assert!((found.steer_deg - steer_deg).abs() < 0.01, "{mode} at {bearing}: {found:?}");
        }
    }
}

#[test]
fn it_retreats_under_five_metres_and_attacks_past_nine_each_a_tick_late() {
    let run = Run::new(&registry(), among(&[(0.0, 8.0)], 400));
    let distances: Vec<_> = run
        .ticks()
        .iter()
        .map(|t| t.frame.agents[0].at().distance(t.frame.agents[1].at()))
        .collect();
    let pedals = pedals(run.setup().clone());
    let near = distances.iter().position(|&distance| distance < 5.0).unwrap();
    let far = distances.iter().position(|&distance| distance > 9.0).unwrap();
    assert_eq!(
        [near, near + 1, far, far + 1].map(|tick| pedals[tick].throttle),
        [1.0, -1.0, -1.0, 1.0]
    );
    assert_eq!([near, near + 1, far, far + 1].map(|tick| pedals[tick].brake), [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn it_looks_for_the_nearest_car_every_two_seconds_unless_it_was_given_one() {
    let mut setup = among(&[(0.0, 60.0), (0.0, 90.0)], 200);
    let command = Command::set("agents/2/at", vec![20, 20]).unwrap();
    setup.commands.push(Scheduled { tick: 10, command });
    let switches = |setup: &Setup| {
        let run = Run::new(&registry(), setup.clone());
        run.history("0").iter().position(|(_, intent)| intent.target == Some(AgentId(2)))
    };
    assert_eq!(switches(&setup), Some(120));
    setup.agents[0].target = Some("1".into());
    assert_eq!(switches(&setup), None);
}

#[test]
fn it_never_moves_with_no_target_or_with_the_target_abeam() {
    for parked in [&[][..], &[(90.0, 30.0)]] {
        assert!(drive(among(parked, 0), 10.0, |_| false).agents[0].at().length() < 0.01);
    }
}

#[test]
fn it_rams_tail_first_when_the_target_is_astern() {
    let end = drive(among(&[(180.0, 30.0)], 0), 10.0, |frame| {
        gap(&frame.agents[0], &frame.agents[1]) < 0.3
    });
    assert!(end.agents[0].velocity().dot(end.agents[0].forward()) < -5.0);
}
