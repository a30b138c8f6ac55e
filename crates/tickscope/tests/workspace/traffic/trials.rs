//! Generated streets and doors, and the benchmarks of multi-agent path finding.

use super::{Outcome, failures, scenes, setup};
use rayon::prelude::*;
use std::f32::consts::PI;
use tickscope::{Rng, Setup, Vec2, math};

pub(super) const MAPS: [(&str, usize); 4] = [
    ("random-32-32-10", 100),
    ("room-32-32-4", 60),
    ("maze-32-32-2", 40),
    ("warehouse-10-20-10-2-1", 80),
];

#[test]
fn a_few_streets_and_doors_are_got_through() {
    assert_eq!(failures("few-streets", 1000..1030, scenes::street), 0);
    assert_eq!(failures("few-doors", 1000..1006, scenes::door), 0);
}

#[test]
fn a_walker_that_starts_against_a_crate_by_a_wall_gets_away() {
    let scene = |seed| {
        let mut rng = Rng::new(seed, "nook");
        let at = Vec2::new(rng.range(3.0, 6.0), rng.range(1.36, 2.0));
        let body = at + math::direction(rng.range(0.0, PI)) * rng.range(0.65, 0.7);
        let goal = Vec2::new(rng.range(1.0, 9.0), rng.range(3.8, 5.5));
        let (floor, wall) = (r#""..........","#.repeat(5), "..####....");
        format!(
            r#"(tick_rate: 30, ticks: 450, level: Rows(rows: [{floor} "{wall}"]), kinds: {{
            "crate": (body: Disc(radius: 0.3, max_speed: 0)),
            "walker": (body: Disc(radius: 0.35, max_accel: 20), stack: [("pathing.follow", ()), ("steering.avoid", ())])}},
            agents: [(kind: "walker", at: {at}, goal: {goal}), (kind: "crate", at: {body})])"#
        )
    };
    assert_eq!(failures("nook", 0..300, scene), 0);
}

#[test]
#[ignore = "many long runs"]
fn the_walker_gets_past_the_crates_in_every_street() {
    assert_eq!(failures("street", 0..500, scenes::street), 0);
}

#[test]
#[ignore = "many long runs"]
fn two_way_traffic_clears_a_door() {
    assert!(failures("door", 0..200, scenes::door) <= 4);
}

#[test]
#[ignore = "many long runs"]
fn bodies_of_mixed_sizes_clear_a_door() {
    assert!(failures("mixed", 0..100, scenes::mixed_door) <= 2);
}

#[test]
#[ignore = "many long runs"]
fn crowds_cross_generated_maps() {
    assert!(failures("map", 0..24, scenes::generated_map) <= 1);
}

/// Each is a map, the queries to skip and the number to take.
pub(super) fn assert_benchmarks(runs: &[(&str, usize, usize)], change: fn(Setup) -> Setup) {
    let judge = |&(map, skip, count): &(&str, usize, usize)| {
        let scene = scenes::benchmark(map, skip, count);
        let outcome = Outcome::of(change(setup(&scene)));
        let Outcome { closest, all_there_at, shufflers, faults, .. } = &outcome;
        let late = outcome.late();
        println!(
            "{map}, {count} from {skip}: all there after {all_there_at:.0?} s; late {late:?}; closest {closest:.3}; {} shuffling; {} findings",
            shufflers.len(),
            faults.len()
        );
        std::fs::write(format!("{}/{map}-{skip}-{count}.ron", env!("CARGO_TARGET_TMPDIR")), scene)
            .unwrap();
        100 * late.len() <= count && *closest >= 0.9 && shufflers.is_empty()
    };
    assert!(runs.par_iter().map(judge).collect::<Vec<_>>().iter().all(|&is_sound| is_sound));
}

#[test]
#[ignore = "needs the shared data"]
fn the_first_queries_of_each_benchmark_are_walked_at_once() {
    assert_benchmarks(&MAPS.map(|(map, count)| (map, 0, count)), |same| same);
}

#[test]
#[ignore = "needs the shared data"]
fn so_are_later_queries_and_more_of_them() {
    let later = MAPS.map(|(map, count)| [(map, 100, count), (map, 200, count), (map, 20, 150)]);
    assert_benchmarks(later.as_flattened(), |same| same);
}
