//! Layers that choose a target or a way, and learn from how the move went.

use super::cases::case;
use super::company::for_seeds;
use super::scenes::rows;
use tickscope::{Rng, Vec2, registry};
use tickscope_testkit::Run;

/// Metres walked from this tick on.
fn walked(run: &Run, name: &str, from: usize) -> f32 {
    run.path(name)[from..].windows(2).map(|step| step[0].distance(step[1])).sum()
}

#[test]
fn a_hunter_that_sees_someone_through_a_slit_gets_round_to_them_or_gives_up() {
    for_seeds(0..24, |seed| {
        let rng = &mut Rng::new(seed, "slit");
        // The gate is near, or beyond the leash, or shut.
        let (height, has_gate, slit) = (14 + rng.below(36), seed % 4 != 0, 2 + rng.below(3));
        let level = rows(22, height, |x, y| x != 12 || y == slit || (has_gate && y + 3 > height));
        let y = slit as f32 + 0.5;
        let run = Run::text(
            &registry(),
            &format!(
                r#"(tick_rate: 15, ticks: 2250, level: {level}, kinds: {{"player": (body: Disc(radius: 0.3)),
                "monster": (body: Disc(radius: 0.7, max_speed: {}, max_accel: 15), stack: [
                    ("monster.hunter", (notices: ["player"], wander: 0)), ("pathing.follow", ()), ("steering.avoid", ())])}},
                agents: [(name: "ogre", kind: "monster", at: (9, {y})), (name: "hero", kind: "player", at: ({}, {y}))])"#,
                rng.range(2.0, 4.0),
                rng.range(14.5, 16.5)
            ),
        );
        let (walked, apart) = (walked(&run, "ogre", 1650), run.distance("ogre", "hero"));
        let must_get_there = has_gate && height < 28;
        (walked > 1.0 || (must_get_there && apart > 1.5) || !run.faults().is_empty()).then(|| {
            format!(
                "height {height}: walked {walked} at the end, {apart} apart, {:?}",
                run.faults()
            )
        })
    });
}

#[test]
fn one_that_has_given_up_tries_again_when_they_move_or_a_wall_goes() {
    let scene = case("stuck/long-way-round").replace("wander: 0", "wander: 0, leash: 12");
    let with = |commands: &str| {
        let run = Run::text(
            &registry(),
            &scene.replace("    agents: [", &format!("commands: [{commands}], agents: [")),
        );
        (run.events("reached the end of its leash").len(), run.distance("ogre", "hero") < 1.5)
    };
    assert_eq!(with(""), (1, false));
    assert_eq!(with("(tick: 3000, paint: (tiles: [(12, 3), (12, 5)], cost: 1))"), (1, true));
    assert_eq!(with(r#"(tick: 3000, set: "agents/hero/at", to: (11, 5))"#), (1, true));
}

#[test]
fn those_who_get_away_keep_out_of_blind_alleys() {
    for_seeds(0..36, |seed| {
        let rng = &mut Rng::new(seed, "alley");
        let (width, side, depth) = (1 + rng.below(4), 3 + rng.below(12), 4 + rng.below(10));
        let level = rows(20 + depth, 20, |x, y| x <= 20 || (side..side + width).contains(&y));
        let deer = Vec2::new(rng.range(15.0, 19.5), side as f32 + width as f32 / 2.0);
        let layer = ["keep_away", "flee", "evade"][seed as usize % 3];
        let run = Run::text(
            &registry(),
            &format!(
                r#"(tick_rate: 30, ticks: 900, level: {level}, kinds: {{
                "deer": (body: Disc(radius: 0.4, max_speed: 4, max_accel: 15), stack: [("steering.{layer}", ())]),
                "wolf": (body: Disc(radius: 0.4, max_speed: 2, max_accel: 15), stack: [("pathing.follow", ())])}},
                agents: [(name: "deer", kind: "deer", at: ({}, {y}), target: "wolf"), (name: "wolf", kind: "wolf", at: ({}, {y}), target: "deer")])"#,
                deer.x,
                deer.x - 5.0,
                y = deer.y
            ),
        );
        let (deer, wolf) = (run.path("deer"), run.path("wolf"));
        let closest = deer.iter().zip(wolf).map(|(a, b)| a.distance(b)).fold(f32::MAX, f32::min);
        let deepest = deer.iter().map(|at| at.x).fold(0.0, f32::max);
        (closest < 1.5 || deepest > 21.0)
            .then(|| format!("{layer}: closest {closest}, as far as x = {deepest}"))
    });
}
