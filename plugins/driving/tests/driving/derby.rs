//! The derby driver.

use crate::rig::*;
use std::collections::VecDeque;
use std::sync::Arc;
use tickscope_core::prelude::*;
use tickscope_core::*;
use tickscope_testkit::{Run, shared};

const DERBY: &str = "driving.derby";

fn open(width: f32, height: f32) -> Arc<Level> {
    let size = Vec2::new(width, height);
    Level::new(Terrain::Open { size, edges: Edges::Walls }).unwrap().into()
}

fn rows(rows: &[&str], cell: f32) -> Arc<Level> {
    Level::new(Terrain::Grid(Grid::from_rows(rows, cell).unwrap())).unwrap().into()
}

/// 64 m square, with four pillars and a wall.
fn pillars() -> Arc<Level> {
    let is_wall = |IVec2 { x, y }| {
        let pillar = |at: i32| (8..10).contains(&at) || (22..24).contains(&at);
        (pillar(x) && pillar(y)) || (y == 16 && (13..19).contains(&x))
    };
    let grid = Grid::from_fn(IVec2::splat(32), 2.0, |tile| u8::from(!is_wall(tile)));
    Level::new(Terrain::Grid(grid.unwrap())).unwrap().into()
}

/// The first two cars at the moment that `reached` holds, which must be within `seconds`.
#[track_caller]
fn approach(setup: Setup, seconds: f64, reached: impl Fn(&Agent, &Agent) -> bool) -> Frame {
    let end = drive(setup, seconds, |frame| reached(&frame.agents[0], &frame.agents[1]));
    assert!(end.time < seconds, "it never got there: {:?}", end.agents[0].at());
    let (car, rival) = (&end.agents[0], &end.agents[1]);
    let off_nose = math::angle_between(car.forward(), rival.at() - car.at()).abs().to_degrees();
    assert!(off_nose < 45.0 && car.velocity().dot(car.forward()) > 2.0, "{off_nose}° off the nose");
    end
}

fn hits(car: &Agent, rival: &Agent) -> bool {
    gap(car, rival) < 0.3
}

/// Seconds to come within 5 m of a parked rival 30 m away, nose first.
fn reach_parked(car: Car, bearing_deg: f32, its_heading_deg: f32) -> f64 {
    let mut setup = on(Level::default());
    let direction = |degrees: f32| math::direction(degrees.to_radians());
    add(&mut setup, car, DERBY, Vec2::ZERO, Vec2::X);
    let at = (direction(bearing_deg) * 30e3).round() / 1e3;
    add(&mut setup, Car::default(), "", at, direction(its_heading_deg));
    approach(setup, 7.0, |car, rival| car.at().distance(rival.at()) < 5.0).time
}

#[test]
fn it_reaches_a_parked_rival_nose_first_from_ahead_abeam_and_astern() {
    for bearing in [0.0, 45.0, 90.0, 135.0, 180.0, -90.0] {
        reach_parked(Car::default(), bearing, 0.0);
    }
}

#[test]
#[ignore = "many runs"]
fn it_reaches_a_parked_rival_nose_first_from_every_bearing() {
    for car in [Car::default(), other_cars()[0]] {
        let starts =
            (0..72).flat_map(|bearing| (0..8).map(move |heading| (bearing * 5, heading * 45)));
        let times =
            starts.map(|(bearing, heading)| reach_parked(car, bearing as f32, heading as f32));
        println!("{:?} drive: at most {:.2} s", car.drive, times.fold(0.0, f64::max));
    }
}

#[test]
fn it_finds_the_flank_of_a_rival_that_faces_it() {
    for car in [Car::default(), other_cars()[0], other_cars()[2], other_cars()[3]] {
        let mut setup = on(Level::default());
        add(&mut setup, car, DERBY, Vec2::ZERO, Vec2::X);
        add(&mut setup, Car::default(), "", Vec2::X * 35.0, Vec2::NEG_X);
        let end = approach(setup, 12.0, hits);
        assert!(end.agents[0].at().y.abs() > 1.4, "{car:?} hit from {}", end.agents[0].at());
    }
}

#[test]
fn any_car_hits_a_rival_behind_it_nose_first() {
    for car in other_cars() {
        let mut setup = on(open(90.0, 90.0));
        add(&mut setup, car, DERBY, Vec2::new(60.0, 45.0), Vec2::X);
        add(&mut setup, Car::default(), "", Vec2::new(30.0, 45.0), Vec2::X);
        approach(setup, 15.0, hits);
    }
}

#[test]
fn it_leads_a_target_that_crosses_in_front_of_it() {
    let mut setup = on(Level::default());
    add(&mut setup, Car::default(), DERBY, Vec2::ZERO, Vec2::X);
    add(&mut setup, Car::default(), "script.cruise", Vec2::new(35.0, -20.0), Vec2::Y).velocity =
        Vec2::Y * 10.0;
    setup.set("agents/1/script.cruise/velocity", vec![0, 10].into()).unwrap();
    let end = approach(setup, 5.0, hits);
    assert!(end.agents[0].forward().x > 0.5, "it should come from the side, not up its tail");
}

#[test]
fn it_backs_off_and_hits_again_at_speed() {
    let mut setup = on(open(80.0, 80.0));
    add(&mut setup, Car::default(), DERBY, Vec2::new(25.0, 40.0), Vec2::X);
    add(&mut setup, Car::default(), "", Vec2::new(40.0, 40.0), Vec2::Y);
    let (mut speeds, mut apart) = (Vec::new(), true);
    drive(setup, 20.0, |frame| {
        let gap = gap(&frame.agents[0], &frame.agents[1]);
        if apart && gap < 0.4 {
            speeds.push(frame.agents[0].speed());
        }
        apart = gap > 4.0 || (apart && gap >= 0.4);
        false
    });
    assert!(speeds.len() >= 3 && speeds.iter().all(|&speed| speed > 6.0), "{speeds:?}");
}

#[test]
fn it_backs_away_from_a_wall_and_hits_nose_first() {
    let mut setup = on(open(80.0, 80.0));
    add(&mut setup, Car::default(), DERBY, Vec2::new(77.7, 40.0), Vec2::X);
    add(&mut setup, Car::default(), "", Vec2::new(45.0, 40.0), Vec2::Y);
    approach(setup, 12.0, hits);
}

#[test]
#[ignore = "reads a shared scenario"]
fn nose_to_wall_gives_its_stated_result() {
    let run = Run::file(&registry(), shared("scenarios/nose-to-wall.ron"));
    println!("hit after {:.1} s", approach(run.setup().clone(), 12.0, hits).time);
}

#[test]
fn it_drives_round_walls_and_cars_that_are_not_its_target() {
    let pocket = [
        "............",
        "............",
        "....####....",
        ".......#....",
        ".......#....",
        "....####....",
        "............",
        "............",
    ];
    for car in [Car::default(), other_cars()[0], other_cars()[2]] {
        let mut setup = on(rows(&pocket, 5.0));
        add(&mut setup, car, DERBY, Vec2::new(28.0, 20.0), Vec2::X);
        add(&mut setup, Car::default(), "", Vec2::new(52.0, 20.0), Vec2::X);
        approach(setup, 16.0, hits);
    }
    let mut setup = on(Level::default());
    add(&mut setup, Car::default(), DERBY, Vec2::ZERO, Vec2::X).target = Some("1".into());
    for x in [40.0, 20.0] {
        add(&mut setup, Car::default(), "", Vec2::X * x, Vec2::Y);
    }
    assert!(approach(setup, 8.0, hits).agents[2].at().distance(Vec2::X * 20.0) < 0.01);
}

#[test]
fn it_spares_its_own_team_and_waits_when_walled_off() {
    let mut setup = on(rows(&["....#...", "....#...", "....#..."], 6.0));
    let team = Some(Label::new("blue"));
    add(&mut setup, Car::default(), DERBY, Vec2::new(5.0, 9.0), Vec2::X).team = team;
    add(&mut setup, Car::default(), "", Vec2::new(16.0, 9.0), Vec2::Y).team = team;
    add(&mut setup, Car::default(), "", Vec2::new(40.0, 9.0), Vec2::Y);
    assert!(drive(setup, 3.0, |_| false).agents[0].at().distance(Vec2::new(5.0, 9.0)) < 0.01);
}

/// Puts cars at random, clear of the walls and of each other.
fn scatter(level: &Arc<Level>, seed: u64, cars: &[(Car, &str)]) -> Setup {
    let (mut setup, mut rng) = (on(level.clone()).with_seed(seed), Rng::new(seed, "starts"));
    let size = level.bounds().unwrap().max;
    for &(car, driver) in cars {
        let spots = std::iter::repeat_with(|| size * Vec2::new(rng.unit(), rng.unit()));
        let is_free = |at: &Vec2| {
            level.nearest_wall(*at, 4.0).is_none()
                && setup.agents.iter().all(|other| other.at.distance(*at) > 11.0)
        };
        let at = spots.take(10_000).find(is_free).unwrap();
        add(&mut setup, car, driver, at, rng.direction());
    }
    setup
}

/// Wins against the classic driver by the damage rule within three minutes. Each start is played
/// from both sides.
fn duels(level: &Arc<Level>, car: Car, count: u64) -> usize {
    let duel = |index: u64| {
        let mut cars = [(car, "driving.classic"); 2];
        cars[index as usize % 2].1 = DERBY;
        let mut setup = scatter(level, index / 2, &cars);
        setup.rules.push(LayerSpec::new("driving.damage"));
        let end = drive(setup, 180.0, |frame| frame.facts.number("running") != Some(2.0));
        (end.facts.text("winner") == Some(&(index % 2).to_string()), end.time)
    };
    let results: Vec<_> = (0..count).map(duel).collect();
    let wins = results.iter().filter(|(won, _)| *won).count();
    let mean = results.iter().map(|(_, time)| time).sum::<f64>() / count as f64;
    println!("{wins} of {count} duels won with {:?} drive, in {mean:.0} s on average", car.drive);
    wins
}

#[test]
fn it_beats_the_classic_driver() {
    assert!(duels(&open(60.0, 60.0), Car::default(), 8) >= 6);
}

#[test]
#[ignore = "many long runs"]
fn it_wins_three_quarters_of_a_hundred_duels() {
    let wins = [
        duels(&open(80.0, 80.0), Car::default(), 100),
        duels(&open(50.0, 40.0), other_cars()[0], 40),
        duels(&pillars(), Car::default(), 20),
    ];
    assert!(wins[0] >= 75 && wins[1] >= 30 && wins[2] >= 15);
}

/// The share of the time that eight cars are within a metre of where they were 3 s before.
fn stuck_share(level: &Arc<Level>, car: Car, seed: u64, seconds: f64) -> f32 {
    let (mut past, mut stuck, mut samples) = (VecDeque::<Vec<Vec2>>::new(), 0, 0);
    drive(scatter(level, seed, &[(car, DERBY); 8]), seconds, |frame| {
        past.push_back(frame.agents.iter().map(Agent::at).collect::<Vec<_>>());
        if past.len() > 180 {
            let then = past.pop_front().unwrap();
            stuck += frame
                .agents
                .iter()
                .zip(then)
                .filter(|(car, at)| car.at().distance(*at) < 1.0)
                .count();
            samples += 8;
        }
        false
    });
    stuck as f32 / samples as f32
}

#[test]
fn eight_cars_are_seldom_stuck() {
    assert!(stuck_share(&open(60.0, 60.0), Car::default(), 0, 30.0) <= 0.02);
}

#[test]
#[ignore = "many long runs"]
fn eight_cars_are_stuck_at_most_a_fiftieth_of_the_time_in_any_arena() {
    let arenas = [("80 m", open(80.0, 80.0)), ("45 m", open(45.0, 45.0)), ("pillars", pillars())];
    let mut worst = 0.0_f32;
    for (name, level) in arenas {
        let cars = [(1, Car::default()), (2, Car::default()), (3, other_cars()[0])];
        let shares = cars.map(|(seed, car)| stuck_share(&level, car, seed, 90.0) * 100.0);
        println!("{name}: stuck {shares:.2?} % of the time");
        worst = shares.into_iter().fold(worst, f32::max);
    }
    assert!(worst <= 2.0);
}

#[test]
fn a_mirrored_head_on_start_does_not_repeat() {
    for seed in 0..3 {
        let mut setup = on(open(60.0, 60.0)).with_seed(seed);
        add(&mut setup, Car::default(), DERBY, Vec2::new(15.0, 30.0), Vec2::X);
        add(&mut setup, Car::default(), DERBY, Vec2::new(45.0, 30.0), Vec2::NEG_X);
        let end = drive(setup, 20.0, |frame| {
            // Mirrored or turned about the centre, the two would be equally far from it.
            let [one, other] =
                [0, 1].map(|index| frame.agents[index].at().distance(Vec2::splat(30.0)));
            (one - other).abs() > 3.0
        });
        assert!(end.time < 20.0);
    }
}
