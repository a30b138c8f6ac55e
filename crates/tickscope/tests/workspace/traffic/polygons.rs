//! The same trials on polygons at odd angles, and corridors that no grid could hold.

use super::trials::{MAPS, assert_benchmarks};
use super::{failures, failures_of, scenes, setup};
use std::ops::Range;
use tickscope::{Body, Rng, Vec2, math};
use tickscope_testkit::turned;

fn turned_failures(name: &str, seeds: Range<u64>, scene: fn(u64) -> String) -> usize {
    failures_of(&format!("turned-{name}"), seeds, |seed| turned(setup(&scene(seed)), seed))
}

/// Two rooms at angles of their own, and a corridor 1 m wide with up to two bends between them.
fn crooked_corridor(seed: u64) -> String {
    let rng = &mut Rng::new(seed, "crooked");
    let (radius, mut angle) = (rng.range(0.3, 0.48), rng.range(0.0, 6.0));
    let (mut at, mut floors, mut rooms) = (rng.in_circle(300.0), Vec::new(), Vec::new());
    let mut add_room = |door: Vec2, inwards: f32, floors: &mut Vec<Vec<Vec2>>, rng: &mut Rng| {
        let angle = inwards + rng.range(-0.4, 0.4);
        let place = move |own: Vec2| door + math::rotate(own, angle);
        floors.push(
            [(-0.3, -4.0), (8.0, -5.0), (9.0, 5.0), (-0.3, 4.0)].map(|it| place(it.into())).into(),
        );
        let spots = [(); 2]
            .map(|()| scenes::places(6, Vec2::new(1.5, -3.2), Vec2::new(7.0, 3.2), 1.2, rng));
        rooms.push(spots.map(|spots| Vec::from_iter(spots.into_iter().map(place))));
    };
    add_room(at, angle + std::f32::consts::PI, &mut floors, rng);
    let mut last_side = None;
    for leg in 0..1 + rng.below(3) {
        angle += if leg == 0 { 0.0 } else { rng.range(-0.9, 0.9) };
        let (next, side) = (
            at + math::direction(angle) * rng.range(2.0, 3.5),
            math::direction(angle).perp() / 2.0,
        );
        floors.push(vec![at - side, next - side, next + side, at + side]);
        // The outside of a bend is mitred, so that it is no narrower there.
        if let Some(last) = last_side.replace(side) {
            let mitre = (last + side) * 0.25 / (0.25 + last.dot(side));
            floors.extend(
                [1.0, -1.0]
                    .map(|hand| [Vec2::ZERO, last, mitre, side].map(|it| at + it * hand).to_vec()),
            );
        }
        at = next;
    }
    add_room(at, angle, &mut floors, rng);
    let mut agents = String::new();
    for side in 0..2 {
        for (at, goal) in rooms[side][0].iter().zip(&rooms[1 - side][1]).take(2 + rng.below(5)) {
            agents += &scenes::agent("unit", *at, *goal);
        }
    }
    let floors: Vec<Vec<_>> =
        floors.iter().map(|it| it.iter().map(|at| (at.x, at.y)).collect()).collect();
    format!(
        r#"(tick_rate: 30, ticks: 2700, physics: {}, level: Polygons(floors: {floors:?}), kinds: {{"unit": {}}}, agents: [{agents}])"#,
        ["Rapier2d", "Kinematic"][seed as usize % 2],
        scenes::walker(radius, 3.0),
    )
}

#[test]
fn a_few_turned_streets_and_doors_and_crooked_corridors_are_got_through() {
    assert_eq!(turned_failures("few-streets", 1000..1020, scenes::street), 0);
    assert_eq!(turned_failures("few-doors", 1000..1004, scenes::door), 0);
    assert_eq!(failures("few-crooked", 1000..1004, crooked_corridor), 0);
}

#[test]
#[ignore = "many long runs"]
fn the_walker_gets_past_the_crates_in_every_turned_street() {
    assert_eq!(turned_failures("street", 0..500, scenes::street), 0);
}

#[test]
#[ignore = "many long runs"]
fn two_way_traffic_clears_a_turned_door() {
    assert!(turned_failures("door", 0..200, scenes::door) <= 4);
    assert!(turned_failures("mixed", 0..100, scenes::mixed_door) <= 2);
}

#[test]
#[ignore = "many long runs"]
fn so_do_bodies_that_all_but_fill_the_door() {
    let scene = |seed| {
        let mut scene = setup(&scenes::door(seed));
        for kind in scene.kinds.values_mut() {
            let Body::Disc(disc) = &mut kind.body else { continue };
            disc.radius = 0.48;
        }
        scene
    };
    let on_tiles = failures_of("tight-door", 0..60, scene);
    assert!(
        failures_of("turned-tight-door", 0..60, |seed| turned(scene(seed), seed)) <= on_tiles + 1
    );
}

#[test]
#[ignore = "many long runs"]
fn two_way_traffic_clears_a_crooked_corridor() {
    assert!(failures("crooked", 0..300, crooked_corridor) <= 3);
}

#[test]
#[ignore = "many long runs"]
fn crowds_cross_turned_maps() {
    assert!(turned_failures("map", 0..24, scenes::generated_map) <= 1);
}

#[test]
#[ignore = "needs the shared data"]
fn the_first_queries_of_each_turned_benchmark_are_walked_at_once() {
    assert_benchmarks(&MAPS.map(|(map, count)| (map, 0, count)), |setup| {
        let seed = setup.agents.len() as u64;
        turned(setup, seed)
    });
}
