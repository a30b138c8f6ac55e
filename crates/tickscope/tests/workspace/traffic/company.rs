//! Shared destinations, making way, and walls that land on a body.

use super::scenes::{places, rows, walker};
use super::{Outcome, setup};
use rayon::prelude::*;
use std::ops::Range;
use tickscope::{Rng, Vec2, registry};
use tickscope_testkit::Run;

const PHYSICS: [&str; 3] = ["Kinematic", "Rapier2d", "Rapier3d"];

/// Fails with each seed's complaint.
pub(super) fn for_seeds(seeds: Range<u64>, complaint: impl Fn(u64) -> Option<String> + Sync) {
    let complain = |seed| complaint(seed).map(|text| format!("seed {seed}: {text}"));
    let complaints: Vec<_> = seeds.into_par_iter().filter_map(complain).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

fn at_each(kind: &str, places: &[Vec2], more: &str) -> String {
    places.iter().map(|at| format!("(kind: {kind:?}, at: ({}, {}), {more}),", at.x, at.y)).collect()
}

/// Runs the scene, which is left in the target folder.
fn outcome(name: &str, seed: u64, scene: String) -> Outcome {
    std::fs::write(format!("{}/{name}-{seed}.ron", env!("CARGO_TARGET_TMPDIR")), &scene).unwrap();
    Outcome::of(setup(&scene))
}

fn rally(seed: u64) -> Option<String> {
    let rng = &mut Rng::new(seed, "rally");
    let (depth, door, radius) = (1 + rng.below(3), 2 + rng.below(8), rng.range(0.25, 0.45));
    let level = rows(22 + depth, 11, |x, y| !(12..12 + depth).contains(&x) || y == door);
    let inside = (12 + depth) as f32;
    let goal = Vec2::new(inside + rng.range(0.8, 4.0), door as f32 + rng.range(-0.5, 1.5));
    let starts = places(6 + rng.below(25), Vec2::splat(1.5), Vec2::splat(11.5), 1.0, rng);
    let agents = at_each("unit", &starts, &format!("goal: ({}, {})", goal.x, goal.y));
    let Outcome { end, closest, shufflers, .. } = outcome(
        "rally",
        seed,
        format!(
            r#"(tick_rate: 30, ticks: 2100, physics: {}, level: {level}, kinds: {{"unit": {}}}, agents: [{agents}])"#,
            PHYSICS[seed as usize % 2],
            walker(radius, 3.0)
        ),
    );
    let outside = end.agents.iter().filter(|agent| agent.at().x < inside).count();
    (outside > 0 || closest < 0.9 || !shufflers.is_empty())
        .then(|| format!("{outside} outside, closest {closest}, shuffling {shufflers:?}"))
}

/// The hero stands in the open or against a wall, with room for all.
fn siege(seed: u64) -> Option<String> {
    let rng = &mut Rng::new(seed, "siege");
    let (is_by_wall, radius) = (seed % 3 == 2, rng.range(0.3, 0.42));
    let count = if is_by_wall { 2 + rng.below(3) } else { 3 + rng.below(6) };
    let hero =
        Vec2::new(rng.range(11.0, 15.0), if is_by_wall { 1.45 } else { rng.range(4.0, 9.0) });
    let starts = places(count, Vec2::new(3.0, 1.5), Vec2::new(8.0, 8.0), 1.0, rng);
    let Outcome { end, closest, shufflers, faults, .. } = outcome(
        "siege",
        seed,
        format!(
            r#"(tick_rate: 30, ticks: 600, physics: {}, level: {}, kinds: {{"player": (body: Disc(radius: 0.4)),
            "monster": (body: Disc(radius: {radius}, max_speed: 3, max_accel: 15), stack: [
                ("monster.hunter", (notices: ["player"], radius: 16, view_deg: 360)), ("pathing.follow", ()), ("steering.avoid", ())])}},
            agents: [(kind: "player", at: ({}, {})), {}])"#,
            PHYSICS[seed as usize % 2],
            rows(20, 12, |_, _| true),
            hero.x,
            hero.y,
            at_each("monster", &starts, "")
        ),
    );
    let gaps = end.agents[1..].iter().map(|it| it.at().distance(end.agents[0].at()) - radius - 0.4);
    let (widest, pushed) = (gaps.fold(0.0, f32::max), end.agents[0].at().distance(hero));
    (widest > 0.5 || pushed > 0.3 || closest < 0.9 || !shufflers.is_empty() || !faults.is_empty())
        .then(|| {
            format!(
                "gap {widest}, hero pushed {pushed}, closest {closest}, {shufflers:?} {faults:?}"
            )
        })
}

#[test]
fn a_group_ordered_to_a_point_inside_a_door_all_get_in_and_stand_still() {
    for_seeds(0..4, rally);
}

#[test]
fn attackers_spread_round_their_target() {
    for_seeds(0..12, siege);
}

#[test]
#[ignore = "many long runs"]
fn so_they_do_in_many_more_scenes() {
    for_seeds(4..100, rally);
    for_seeds(12..300, siege);
}

#[test]
fn one_at_rest_in_the_only_door_makes_way_and_returns() {
    for physics in PHYSICS {
        for (errand, within) in [("goal: (7.5, 3.5)", 0.05), ("", 0.5)] {
            let run = Run::text(
                &registry(),
                &format!(
                    r#"(tick_rate: 30, ticks: 600, physics: {physics}, level: {}, kinds: {{"unit": {}}}, agents: [
                    (name: "walker", kind: "unit", at: (2, 2), goal: (13, 4)), (name: "porter", kind: "unit", at: (7.5, 3.5), {errand})])"#,
                    rows(13, 5, |x, y| !(6..9).contains(&x) || y == 3),
                    walker(0.4, 3.0)
                ),
            );
            let off = |name, place| run.agent(name).at().distance(place);
            let (walker, porter) =
                (off("walker", Vec2::new(13.0, 4.0)), off("porter", Vec2::new(7.5, 3.5)));
            assert!(walker < 0.05 && porter < within, "{physics}, {errand:?}: {walker} {porter}");
            assert!(
                run.reasons("porter", "steering.avoid").contains(&"making way")
                    || run
                        .reasons("porter", "steering.avoid")
                        .contains(&"coming out to change places")
            );
            assert_eq!(run.faults(), []);
        }
    }
}

#[test]
fn a_wall_painted_on_a_body_puts_it_on_the_nearest_floor() {
    let block: Vec<_> = (4..9).flat_map(|x| (1..6).map(move |y| (x, y))).collect();
    for physics in PHYSICS {
        for (radius, x, floor) in
            [(0.4, 4.3, 3.6), (0.4, 5.5, 3.6), (0.4, 7.0, 9.4), (0.9, 8.9, 9.9)]
        {
            let run = Run::text(
                &registry(),
                &format!(
                    r#"(ticks: 30, physics: {physics}, level: {}, kinds: {{"unit": (body: Disc(radius: {radius}))}},
                    agents: [(name: "unit", kind: "unit", at: ({x}, 3.5))], commands: [(tick: 5, paint: (tiles: {block:?}))])"#,
                    rows(13, 5, |_, _| true)
                ),
            );
            let at = run.agent("unit").at();
            assert!(at.distance(Vec2::new(floor, 3.5)) < 0.03, "{physics}, from {x}: {at}");
            assert_eq!(run.faults(), []);
        }
    }
}
