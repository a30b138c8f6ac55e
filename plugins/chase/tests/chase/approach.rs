//! `chase.pursue` and `chase.intercept`.

use crate::duel::{Duel, RATES, assert_at_most};
use crate::registry;
use tickscope_core::{Rng, Vec2};
use tickscope_testkit::{FaultKind, Run};

const BOTH: [&str; 2] = ["pursue", "intercept"];

/// The share by which the time to come within `radius` differs from the formula's.
fn timing_error(duel: Duel, radius: f32, formula: fn(&Duel) -> f32) -> f32 {
    let Some(capture) = duel.capture(radius) else { return f32::INFINITY };
    (capture.time + formula(&capture.rest)) / formula(&duel) - 1.0
}

fn assert_timing(behaviour: &'static str, formula: fn(&Duel) -> f32) {
    for radius in [1.0, 5.0, 20.0] {
        for rate in RATES {
            // The tick that lands on the target lasts a whole tick, however little is left to go.
            // That shows only where the radius is a tenth of the step.
            let limit = if (radius, rate) == (1.0, 30.0) { 0.0075 } else { 0.005 };
            let duels = Duel::all_aspects(behaviour, 150.0).filter(|duel| duel.rate == rate);
            let what = format!("{behaviour} timing within {radius} at {rate} Hz");
            assert_at_most(&what, limit, duels, |duel| timing_error(duel, radius, formula));
        }
    }
    let duels = [60.0, 240.0].into_iter().flat_map(|speed| Duel::all_aspects(behaviour, speed));
    let duels = duels.map(|duel| Duel { seconds: 20.0, ..duel });
    let what = format!("{behaviour} timing at other speeds");
    assert_at_most(&what, 0.005, duels, |duel| timing_error(duel, 5.0, formula));
}

#[test]
fn pursuit_takes_the_time_of_its_formula() {
    assert!((Duel::all("pursue", 150.0, 90.0)[0].pursuit_time() - 4.444).abs() < 1e-3);
    assert_timing("pursue", Duel::pursuit_time);
}

#[test]
fn an_intercept_takes_the_time_of_its_formula() {
    assert!((Duel::all("intercept", 150.0, 90.0)[0].intercept_time() - 3.849).abs() < 1e-3);
    assert_timing("intercept", Duel::intercept_time);
}

#[test]
fn the_formulas_hold_for_an_agile_body_with_an_acceleration_limit() {
    let formulas: [fn(&Duel) -> f32; 2] = [Duel::pursuit_time, Duel::intercept_time];
    for (behaviour, formula) in BOTH.into_iter().zip(formulas) {
        // It brakes within 20 of the target, at a closing speed of up to 450.
        let duels = Duel::all_aspects(behaviour, 150.0).map(|it| Duel { accel: Some(6e3), ..it });
        let what = format!("{behaviour} timing with a limit");
        assert_at_most(&what, 0.005, duels, |duel| timing_error(duel, 20.0, formula));
    }
}

#[test]
fn they_keep_full_speed_until_they_must_brake_and_never_pass_a_still_target() {
    for accel in [None, Some(200.0), Some(2000.0)] {
        for duel in BOTH.into_iter().flat_map(|it| Duel::all(it, 0.0, 0.0)) {
            let braking = accel.map_or(0.0, |accel| 300.0 * 300.0 / (2.0 * accel));
            for step in (Duel { accel, ..duel }).steps() {
                let has_room = step.gap.length() > braking + 300.0 / duel.rate;
                assert!(!has_room || step.velocity.length() > 299.9, "{accel:?} {duel:?}");
                assert!(step.gap.dot(duel.target.normalize()) > -0.05, "{accel:?} {duel:?}");
            }
        }
    }
}

/// Starts near and far, at rest and flying in any direction, with and without a limit.
fn awkward_starts(target_speed: f32) -> impl Iterator<Item = Duel> {
    let mut rng = Rng::new(1, "starts");
    let duels = BOTH.into_iter().flat_map(move |it| Duel::all_aspects(it, target_speed));
    duels.map(move |duel| Duel {
        accel: [None, Some(200.0), Some(2000.0)][rng.below(3)],
        launch: rng.direction() * [0.0, 300.0][rng.below(2)],
        target: duel.target * rng.range(0.01, 1.0),
        seconds: 20.0,
        ..duel
    })
}

#[test]
fn they_come_to_rest_on_a_still_target_from_any_start() {
    assert_at_most("resting gap", 0.1, awkward_starts(0.0), |duel| {
        let last: Vec<_> = duel.steps().filter(|step| step.time > 15.0).collect();
        assert!(last.iter().all(|step| step.velocity == Vec2::ZERO), "{duel:?}");
        last[0].gap.length()
    });
}

#[test]
fn they_travel_with_a_moving_target_once_they_have_caught_it() {
    assert_at_most("travelling gap", 0.1, awkward_starts(150.0), |duel| {
        let last = duel.steps().filter(|step| step.time > 18.0);
        last.map(|step| step.gap.length()).fold(0.0, f32::max)
    });
}

#[test]
fn two_that_chase_each_other_meet_and_do_not_shake() {
    for behaviour in BOTH {
        for accel in [None, Some(600.0)] {
            let mut setup = Duel { accel, ..Duel::all(behaviour, 0.0, 0.0)[2] }.setup();
            setup.agents[1].kind = setup.agents[0].kind;
            setup.agents[1].target = setup.agents[0].name.clone();
            let run = Run::new(&registry(), setup);
            assert_eq!(run.faults(), [], "{behaviour} {accel:?}");
            assert!(run.distance("chaser", "target") < 0.1, "{behaviour} {accel:?}");
        }
    }
}

#[test]
fn they_stop_short_and_go_slower_when_asked() {
    for behaviour in BOTH {
        let parameters = "speed: 200, stop_at: 50";
        let steps: Vec<_> =
            Duel { parameters, ..Duel::all(behaviour, 0.0, 0.0)[0] }.steps().collect();
        assert!((steps[0].velocity.length() - 200.0).abs() < 0.01);
        assert!((steps.last().unwrap().gap.length() - 50.0).abs() < 0.01);
    }
}

#[test]
fn a_faster_target_is_cut_off_if_it_can_be_and_pursued_if_not() {
    let duels = [300.0, 400.0].into_iter().flat_map(|speed| Duel::all_aspects("intercept", speed));
    let (mut met, mut pursued) = (0, 0);
    for duel in duels {
        let time = duel.intercept_time();
        if (0.0..duel.seconds).contains(&time) {
            assert!(timing_error(duel, 10.0, Duel::intercept_time).abs() < 0.005, "{duel:?}");
            met += 1;
        } else if duel.target_velocity.length() > 350.0 {
            let mut steps = duel.steps().zip(Duel { behaviour: "pursue", ..duel }.steps());
            assert!(steps.all(|(one, other)| one.gap == other.gap), "{duel:?}");
            pursued += 1;
        }
    }
    assert!(met > 50 && pursued > 50, "{met} met and {pursued} pursued");
}

#[test]
fn pursuit_takes_the_short_way_through_an_edge() {
    let (wrap, target) = (Some(Vec2::splat(4000.0)), Vec2::new(3400.0, 3200.0));
    let duels = Duel::all("pursue", 0.0, 0.0).into_iter().map(|it| Duel { wrap, target, ..it });
    assert_at_most("wrapped pursuit", 0.005, duels, |duel| {
        duel.capture(10.0).unwrap().time / (990.0 / 300.0) - 1.0
    });
}

#[test]
fn an_intercept_meets_the_earliest_copy_on_a_wrapped_level() {
    let mut rng = Rng::new(2, "copies");
    let mut through_another_copy = 0;
    for duel in [150.0, 280.0, 900.0].into_iter().flat_map(|it| Duel::all_aspects("intercept", it))
    {
        let size = Vec2::new(3000.0, rng.range(500.0, 3000.0));
        let target = size * Vec2::new(rng.range(0.2, 0.8), rng.unit());
        let duel = Duel { wrap: Some(size), target, ..duel };
        let time = |target| Some(Duel { target, ..duel }.intercept_time()).filter(|&it| it > 0.0);
        let copies =
            (-15..=15).flat_map(|x| (-15..=15).map(move |y| Vec2::new(x as f32, y as f32)));
        let best = copies.filter_map(|it| time(target + it * size)).fold(f32::INFINITY, f32::min);
        through_another_copy +=
            usize::from(time(target - size * (target / size).round()) != Some(best));
        let taken = duel.capture(1.0).map_or(f32::INFINITY, |capture| capture.time);
        assert!(taken <= best + 1.0 / duel.rate, "{taken} s, not {best} s, in {duel:?}");
    }
    assert!(through_another_copy > 100, "{through_another_copy}");
}

#[test]
fn a_goal_comes_before_the_target_and_with_neither_they_keep_still() {
    for behaviour in ["pursue", "intercept", "missile"] {
        let mut setup = Duel::all(behaviour, 150.0, 90.0)[0].setup();
        let goal = Vec2::new(-300.0, 400.0);
        (setup.agents[0].goal, setup.agents[0].velocity) = (Some(goal), Vec2::ZERO);
        let run = Run::new(&registry(), setup.clone());
        assert!(run.path("chaser")[50].distance(goal) < 0.01, "{behaviour}");

        (setup.agents[0].goal, setup.agents[0].target) = (None, None);
        assert_eq!(Run::new(&registry(), setup).agent("chaser").at(), Vec2::ZERO);
    }
}

#[test]
fn bodies_that_cannot_move_and_targets_on_the_same_spot_give_finite_answers() {
    for behaviour in ["pursue", "intercept", "missile"] {
        let duel = Duel { wrap: Some(Vec2::splat(3e3)), ..Duel::all(behaviour, 150.0, 180.0)[0] };
        let (duel, zero) = (Duel { target: Vec2::splat(500.0), ..duel }, Vec2::ZERO);
        for duel in [
            Duel { speed: 0.0, launch: zero, ..duel },
            Duel { speed: 0.0, launch: zero, accel: Some(0.0), ..duel },
            Duel { accel: Some(0.0), ..duel },
            Duel { target: zero, ..duel },
            Duel { target: zero, target_velocity: zero, launch: zero, ..duel },
        ] {
            assert!(duel.steps().all(|step| step.gap.is_finite()), "{duel:?}");
        }
    }
}

#[test]
fn the_classic_jitters_on_a_still_target_where_pursuit_stops_dead() {
    let run = Run::file(&registry(), "tests/scenarios/jitter.ron");
    let [fault] = &run.faults()[..] else { panic!("{:?}", run.faults()) };
    assert_eq!((fault.kind, fault.agent.to_string()), (FaultKind::Jitter, "classic".into()));
    assert!(run.path("smooth")[30..].iter().all(|&at| at == run.agent("ghost").at()));
}
