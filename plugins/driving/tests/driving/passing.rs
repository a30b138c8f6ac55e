//! Cars among other cars.

use crate::circuits::*;
use crate::rig::*;
use std::sync::Arc;
use tickscope_core::prelude::*;
use tickscope_core::*;

/// Nearer than this, in metres, counts as contact.
const TOUCH: f32 = 0.05;

/// Two readings of "15% slower": only its top speed, or its speed everywhere.
fn slower_cars() -> [Car; 2] {
    let (stock, share) = (Car::default(), 0.85);
    let capped = tuned(stock, |car| car.max_speed = stock.max_speed * share);
    let scale = |accel: f32| accel * share * share;
    [
        capped,
        tuned(capped, |car| {
            (car.grip, car.engine_accel) = (scale(stock.grip), scale(stock.engine_accel));
        }),
    ]
}

/// Whether a car that starts 30 m behind is 10 m ahead within a lap, untouched and inside the edges.
fn passes(level: &Arc<Level>, slower: Car, start: f32) -> bool {
    let mut setup = on(level.clone());
    let mut fast = enter(&mut setup, Car::default(), start, 0.0).1;
    let mut slow = enter(&mut setup, slower, start + 30.0, 0.0).1;
    let (finish, mut least_gap) = (start + length(level), f32::MAX);
    drive(setup, 400.0, |frame| {
        fast.watch(&frame.agents[0], frame.time);
        slow.watch(&frame.agents[1], frame.time);
        least_gap = least_gap.min(gap(&frame.agents[0], &frame.agents[1]));
        fast.progress > finish || fast.progress > slow.progress + 40.0
    });
    let lead = fast.progress - slow.progress;
    let clean = lead > 10.0 && least_gap > TOUCH && fast.least_room.min(slow.least_room) > 0.0;
    if !clean {
        let room = [fast.least_room, slow.least_room];
        println!("from {start:.0} m: lead {lead:.0} m, gap {least_gap:.2} m, room {room:.2?}");
    }
    clean
}

#[test]
fn it_passes_a_slower_car_without_contact() {
    // These laps are short and all bends, so there is not always a place to do it.
    let clean = (0..8).filter(|&seed| passes(&made_up(seed), slower_cars()[1], 0.0)).count();
    assert!(clean >= 6, "{clean} of 8");
}

#[test]
#[ignore = "reads the real circuits, and is long"]
fn it_passes_a_slower_car_in_nine_tries_out_of_ten() {
    let levels = REAL.map(|(name, _)| real(name));
    for slower in slower_cars() {
        let tries =
            levels.iter().flat_map(|level| (0..5).map(move |fifth| (level, fifth as f32 / 5.0)));
        let clean =
            tries.filter(|(level, share)| passes(level, slower, share * length(level))).count();
        println!("{clean} of 40 clean passes with grip {}", slower.grip);
        assert!(clean >= 36);
    }
}

/// The least gap between any two cars.
fn tightest(frame: &Frame) -> f32 {
    let cars = &frame.agents;
    let pairs = (0..cars.len()).flat_map(|a| (0..a).map(move |b| gap(&cars[a], &cars[b])));
    pairs.fold(f32::MAX, f32::min)
}

/// Parks cars about the road, one every `every` metres, and laps past them.
fn slalom(level: Arc<Level>, every: f32) {
    let (mut setup, mut rng) = (on(level.clone()), Rng::new(3, "parking"));
    let mut stewards = [enter(&mut setup, Car::default(), 0.0, 0.0).1];
    for index in 0..(length(&level) / every) as usize {
        let (at, forward) = spot(&level, 9.0 + index as f32 * every, rng.range(-3.0, 3.0));
        add(&mut setup, Car::default(), "", at, math::rotate(forward, rng.range(-0.5, 0.5)));
    }
    let mut least = f32::MAX;
    let end = race(setup, &mut stewards, 1, |frame| {
        least =
            frame.agents[1..].iter().map(|car| gap(&frame.agents[0], car)).fold(least, f32::min);
    });
    println!("{:.1} s, gap {least:.2} m, room {:.2} m", end.time, stewards[0].least_room);
    assert!(least > TOUCH && stewards[0].least_room > 0.0);
}

#[test]
fn it_steers_round_parked_cars() {
    slalom(made_up(4), 90.0);
}

#[test]
#[ignore = "reads the real circuits, and is long"]
fn it_steers_round_parked_cars_on_the_real_circuits() {
    REAL.iter().for_each(|(name, _)| slalom(real(name), 210.0));
}

#[test]
fn it_stops_for_a_blocked_road_and_goes_on_when_it_clears() {
    let level = ring(200.0);
    let mut setup = on(level.clone());
    let mut stewards = [enter(&mut setup, Car::default(), 0.0, 0.0).1];
    for (name, left) in ["1", "2", "3"].into_iter().zip([-4.5, 0.0, 4.5]) {
        let (at, forward) = spot(&level, 400.0, left);
        add(&mut setup, Car::default(), "", at, forward.perp());
        setup.commands.push(Scheduled { tick: 1500, command: Command::Remove(name.into()) });
    }
    race(setup, &mut stewards, 1, |frame| assert!(tightest(frame) > TOUCH, "at {}", frame.tick));
}

/// Eight cars start two abreast with the slowest in front. All must finish, and the rule must
/// agree with the stewards.
fn race_of_eight(level: Arc<Level>, laps: usize) {
    let mut setup = on(level);
    setup.rules.push(LayerSpec::new("driving.laps"));
    setup.set("rules/driving.laps/laps", laps.into()).unwrap();
    let mut stewards: Vec<_> = (0..8)
        .map(|index| {
            let pace = 0.86 + 0.02 * index as f32;
            let car = tuned(Car::default(), |car| {
                (car.max_speed, car.grip) = (50.0 * pace, 10.0 * pace);
            });
            enter(&mut setup, car, -4.0 - 9.0 * (index / 2) as f32, [-2.0, 2.0][index % 2]).1
        })
        .collect();
    let (mut touches, mut touching) = (0, false);
    let end = race(setup, &mut stewards, laps, |frame| {
        let was = std::mem::replace(&mut touching, tightest(frame) < TOUCH);
        touches += u32::from(touching && !was);
    });
    let times: Vec<_> = stewards.iter().map(|steward| steward.laps[laps - 1]).collect();
    let room = stewards.iter().map(|steward| steward.least_room).fold(f32::MAX, f32::min);
    println!("finished at {times:.1?} with {touches} touches, room {room:.2} m");
    for (index, time) in times.iter().enumerate().filter(|(_, time)| **time < end.time as f32 - 0.1)
    {
        let fact = |name: &str| end.facts.number(&format!("{name}_{index}")).unwrap();
        assert!((fact("time") as f32 - time).abs() < 0.05, "car {index}: {}", fact("time"));
        assert_eq!(fact("laps") as usize, laps);
        // The stewards cannot split two cars that finish in the same tick.
        let count =
            |ahead: fn(&f32, &f32) -> bool| times.iter().filter(|other| ahead(other, time)).count();
        assert!((count(f32::lt) + 1..=count(f32::le)).contains(&(fact("position") as usize)));
    }
}

#[test]
fn eight_cars_finish_a_race() {
    race_of_eight(made_up(2), 1);
}

#[test]
#[ignore = "reads the real circuits, and is long"]
fn eight_cars_finish_races_on_real_circuits() {
    for (name, laps) in [("Norisring", 3), ("Suzuka", 1), ("Budapest", 1)] {
        race_of_eight(real(name), laps);
    }
}
