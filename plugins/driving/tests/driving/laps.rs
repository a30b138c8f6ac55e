//! One car alone on a circuit.

use crate::circuits::*;
use crate::rig::*;
use std::sync::Arc;
use tickscope_core::prelude::*;
use tickscope_core::*;

/// Laps from a standing start on the first point, and insists that it stays inside the edges.
fn lap(mut setup: Setup, car: Car, laps: usize) -> Steward {
    let mut stewards = [enter(&mut setup, car, 0.0, 0.0).1];
    let rate = setup.tick_rate;
    race(setup, &mut stewards, laps, |_| {});
    let [steward] = stewards;
    assert!(steward.least_room > 0.0, "{} m outside at {rate} with {car:?}", -steward.least_room);
    steward
}

#[test]
#[ignore = "reads the real circuits, and is long"]
fn three_laps_of_each_real_circuit_are_inside_the_edges_and_near_the_reference() {
    for (name, reference) in REAL {
        let Steward { laps, least_room, .. } = lap(on(real(name)), Car::default(), 3);
        let flying = (laps[1] - laps[0]).max(laps[2] - laps[1]);
        let ratio = flying / reference;
        println!("{name}: {flying:.1} s, {ratio:.3} of the reference, {least_room:.2} m inside");
        assert!(ratio <= 1.08);
    }
}

#[test]
#[ignore = "reads the real circuits, and is long"]
fn other_cars_lap_the_real_circuits_inside_the_edges() {
    for (name, _) in REAL {
        let room = other_cars().map(|car| lap(on(real(name)), car, 1).least_room);
        println!("{name}: {room:.2?} m inside");
    }
}

#[test]
fn a_lap_of_a_ring_is_near_what_the_grip_allows() {
    let laps = lap(on(ring(60.0)), Car::default(), 2).laps;
    let on_the_centre_line = std::f32::consts::TAU * (60.0_f32 / 10.0).sqrt();
    assert!(laps[1] - laps[0] < 1.08 * on_the_centre_line, "{laps:?}");
}

#[test]
fn any_car_laps_made_up_circuits_at_any_tick_rate() {
    let cars = other_cars().into_iter().chain([Car::default(); 2]);
    for ((seed, car), tick_rate) in (0..).zip(cars).zip([60.0, 30.0, 60.0, 60.0, 20.0, 240.0]) {
        lap(on(made_up(seed)).with_tick_rate(tick_rate), car, 1);
    }
}

#[test]
fn it_keeps_to_its_own_road_where_the_circuit_crosses_itself() {
    lap(on(figure_of_eight()), Car::default(), 2);
}

#[test]
fn it_laps_a_circuit_of_a_few_sharp_corners() {
    let corners = [(0, 0), (120, 0), (120, 90), (40, 50), (-60, 110), (-60, 0)];
    lap(on(track(corners.map(|(x, y)| Vec2::new(x as f32, y as f32)), 7.0)), Car::default(), 2);
}

#[test]
fn it_rejoins_after_a_spin_or_a_trip_to_the_infield() {
    let level: Arc<Level> = made_up(1);
    let clean = lap(on(level.clone()), Car::default(), 1).laps[0];
    let infield = spot(&level, 250.0, 20.0).0.to_array();
    let upsets =
        [0.0, 90.0, 180.0, 270.0].map(|degrees| Command::set("agents/0/heading_deg", degrees));
    for command in upsets.into_iter().chain([Command::set("agents/0/at", infield.to_vec())]) {
        let mut setup = on(level.clone());
        setup.commands.push(Scheduled { tick: 720, command: command.unwrap() });
        let mut stewards = [enter(&mut setup, Car::default(), 0.0, 0.0).1];
        race(setup, &mut stewards, 1, |_| {});
        assert!(stewards[0].laps[0] < clean + 14.0, "{:?} against {clean}", stewards[0].laps);
    }
}
