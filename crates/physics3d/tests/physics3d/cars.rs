use crate::rig::*;
use serde_json::json;
use tickscope_core::{Agent, Body, Car, Drivetrain, Rng, Terrain, Vec2, math};

fn garage() -> [Car; 5] {
    let stock = Car::default();
    [
        stock,
        tuned(stock, |car| car.drive = Drivetrain::Rear),
        tuned(stock, |car| {
            (car.mass, car.length, car.width) = (30_000.0, 12.0, 2.5);
            (car.grip, car.engine_accel) = (6.0, 2.0);
        }),
        tuned(stock, |car| {
            (car.mass, car.length, car.width) = (50.0, 1.0, 0.8);
            (car.grip, car.engine_accel) = (25.0, 12.0);
        }),
        tuned(stock, |car| {
            (car.length, car.width) = (20.0, 0.8);
        }),
    ]
}

/// The acceleration over each 0.3 s, from positions alone.
fn accelerations(path: &[Agent], tick_rate: f64) -> Vec<f32> {
    let half = (0.15 * tick_rate).round() as usize;
    let seconds = half as f32 / tick_rate as f32;
    let bend = |w: &[Agent]| (w[2 * half].at() - w[half].at()) - (w[half].at() - w[0].at());
    path.windows(2 * half + 1).map(|w| bend(w).length() / (seconds * seconds)).collect()
}

#[test]
fn a_parked_car_stays_where_it_was_put_on_all_four_wheels() {
    for car in garage() {
        let mut rig = Rig::alone(Body::Car(car), 0.0);
        let start = rig.agent(0).pos;
        let end = rig.run(3.0).pop().unwrap();
        assert!(end.pos.distance(start) < 1e-3 && end.vel.length() < 1e-3, "{end:?}");
        for wheel in end.chassis.unwrap().wheels {
            assert!(wheel.grounded);
            assert_near(end.pos.z + wheel.hub.z, car.wheel_radius(), 1e-3);
        }
    }
}

#[test]
fn full_throttle_gives_the_engines_acceleration_up_to_the_top_speed() {
    for car in garage() {
        let mut rig = Rig::alone(Body::Car(tuned(car, |car| car.max_speed = 15.0)), 0.0);
        rig.pedals([1.0, 0.0, 0.0]);
        assert_near(rig.run(1.0)[59].speed(), car.engine_accel, 0.05);
        assert!(rig.run(8.0).iter().all(|agent| agent.speed() <= 15.001));
        assert_near(rig.agent(0).speed(), 15.0, 0.01);
        rig.pedals([-7.0, 0.0, 0.0]);
        assert_near(rig.run(1.0)[59].speed(), 15.0 - car.engine_accel, 0.05);
        assert_near(rig.run(15.0).pop().unwrap().vel.x, -15.0, 0.01);
    }
}

#[test]
fn hold_brakes_in_the_distance_that_the_grip_allows() {
    let mut rig = Rig::alone(car(), 50.0);
    rig.run(6.0);
    assert_near(rig.agent(0).pos.x, 125.0, 1.0);
    assert!(rig.agent(0).speed() < 1e-3);
}

#[test]
fn steering_stops_at_full_lock_and_left_is_positive() {
    let mut rig = Rig::alone(Body::Car(tuned(Car::default(), |car| car.max_speed = 3.0)), 3.0);
    rig.pedals([1.0, 80.0, 0.0]);
    let path = rig.run(12.0);
    let across = path.iter().map(|agent| agent.pos.y).fold(0.0, f32::max);
    // The rear axle circles at 2.6 m / tan 30° = 4.5 m, and the centre a little further out.
    assert_near(across, 4.5 + 4.69, 0.3);
    assert_near(path[9].chassis.as_ref().unwrap().wheels[0].steer.to_degrees(), 30.0, 1e-3);
}

#[test]
fn no_use_of_the_controls_beats_the_grip_or_tips_the_car() {
    for (car, tick_rate) in
        garage().into_iter().flat_map(|car| [30.0, 60.0, 240.0].map(|r| (car, r)))
    {
        let far_out = place(Body::Car(car), [3000.0, -2000.0], [50.0, 0.0]);
        let mut rig = Rig::new(Terrain::Plane, tick_rate, [far_out]);
        let (mut rng, mut path) = (Rng::new(1, "controls"), Vec::new());
        for _ in 0..16 {
            let throttle = [1.0, 1.0, 0.0, -1.0][rng.below(4)];
            rig.pedals([throttle, rng.range(-40.0, 40.0), f32::from(rng.chance(0.2))]);
            path.extend(rig.run(0.6));
        }
        let most = accelerations(&path, tick_rate).into_iter().fold(0.0, f32::max);
        assert!((0.95..=1.05).contains(&(most / car.grip)), "{most} at {tick_rate} for {car:?}");
        for agent in &path {
            assert!(upright(agent) > 0.9 && agent.speed() < 50.1, "at {tick_rate}: {agent:?}");
        }
    }
}

#[test]
fn a_corner_can_use_nearly_all_of_the_grip_without_a_spin() {
    for (speed, steer_deg) in [(15.0, 8.0), (50.0, 1.0), (50.0, 10.0)] {
        for tick_rate in [30.0, 60.0, 240.0] {
            let mut rig =
                Rig::new(Terrain::Plane, tick_rate, [place(car(), [0.0; 2], [speed, 0.0])]);
            rig.pedals([0.05, steer_deg, 0.0]);
            rig.run(1.0);
            let path = rig.run(2.0);
            assert!(
                accelerations(&path, tick_rate).iter().all(|accel| (9.5..10.1).contains(accel))
            );
            let drift = |agent: &Agent| math::angle_between(agent.forward(), agent.velocity());
            assert!(path.iter().all(|agent| drift(agent).abs() < 0.1));
        }
    }
}

#[test]
fn it_leans_out_of_a_corner_and_its_front_tyres_slide_first() {
    let mut rig = Rig::alone(car(), 30.0);
    rig.pedals([0.0, 10.0, 0.0]);
    let [front_left, front_right, rear_left, _] = rig.run(1.0)[59].chassis.as_ref().unwrap().wheels;
    assert!(front_right.hub.z > front_left.hub.z + 0.03);
    assert!(front_left.slip > 1.0 && rear_left.slip < 0.1 && rear_left.spin != 0.0);
}

#[test]
fn a_velocity_is_turned_into_pedals() {
    for wanted in [[10.0, 0.0], [0.0, 20.0], [-8.0, 0.0], [0.0, 0.0]] {
        let mut rig = Rig::alone(car(), 5.0);
        rig.set("0/hand/velocity", json!(wanted));
        rig.run(9.0);
        assert!(rig.agent(0).velocity().distance(Vec2::from(wanted)) < 0.2, "{wanted:?}");
    }
}

#[test]
fn a_dropped_car_has_no_grip_until_it_lands_and_then_settles() {
    let mut rig = Rig::alone(car(), 0.0);
    let rest = rig.agent(0).pos.z;
    rig.set("0/z", json!(6.0));
    rig.pedals([1.0, 0.0, 0.0]);
    assert!(rig.run(0.9).iter().all(|agent| agent.speed() == 0.0));
    assert_near(rig.run(3.0).pop().unwrap().pos.z, rest, 0.01);
}

/// This car with some of its numbers changed.
fn tuned(mut car: Car, change: impl FnOnce(&mut Car)) -> Car {
    change(&mut car);
    car
}
