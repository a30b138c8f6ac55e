use crate::{distances, registry, run, wall_gap};
use tickscope_core::{Rng, Vec2};
use tickscope_testkit::Run;

/// A minute against a player of half its speed, who gives chase or walks between random points.
fn duel(level: &str, seed: u64) -> Run {
    let mut rng = Rng::new(seed, "duel");
    let ground =
        tickscope_testkit::setup(&registry(), &format!("({level} kinds: {{}}, agents: [])")).level;
    let size = ground.bounds().map_or(Vec2::splat(30.0), |bounds| bounds.max);
    let mut spot = |wanted: &dyn Fn(Vec2) -> bool| {
        let mut spots = std::iter::repeat_with(|| Vec2::new(rng.unit(), rng.unit()) * size);
        spots.find(|&at| ground.nearest_wall(at, 1.0).is_none() && wanted(at)).unwrap()
    };
    let player = spot(&|_| true);
    let coward = spot(&|at| (6.0..10.0).contains(&at.distance(player)));
    let points: Vec<(f32, f32)> = (0..12).map(|_| spot(&|_| true).into()).collect();
    let walk = match seed % 3 {
        0 => format!(r#"("script.waypoints", (points: {points:?}))"#),
        _ => r#"("pathing.classic", (diagonals: true)), ("steering.seek", ())"#.to_owned(),
    };
    let accel = ["None", "20"][seed as usize % 2];
    run(&format!(
        r#"(ticks: 1800, tick_rate: 30, {level} kinds: {{"player": (body: Disc(radius: 0.4, max_speed: 2), stack: [{walk}]),
            "coward": (body: Disc(radius: 0.4, max_speed: 4, max_accel: {accel}), stack: [("steering.keep_away", (distance: 5))])}},
        agents: [(name: "player", kind: "player", at: {:?}, target: "coward"), (name: "coward", kind: "coward", at: {:?}, target: "player")])"#,
        <(f32, f32)>::from(player),
        <(f32, f32)>::from(coward)
    ))
}

fn hold_the_distance(seeds: u64) {
    let pillars: Vec<String> = (0..26)
        .map(|y| (0..30).map(|x| if x % 10 >= 8 && y % 9 >= 7 { '#' } else { '.' }).collect())
        .collect();
    let pillars = format!("level: Rows(rows: {pillars:?}),");
    for level in [
        "",
        "level: Open(size: (40, 40)),",
        "level: Open(size: (30, 20)),",
        "level: Open(size: (20, 20)),",
        "level: Open(size: (16, 16)),",
        &pillars,
    ] {
        let mut worst = 1.0_f32;
        for seed in 0..seeds {
            let run = duel(level, seed);
            let distances = distances(&run, "coward", "player");
            worst = worst.min(
                distances.iter().filter(|&&distance| distance >= 4.5).count() as f32
                    / distances.len() as f32,
            );
            assert!(wall_gap(&run, "coward") > 0.01, "{level} {seed}");
            assert!(
                distances.iter().sum::<f32>() / (distances.len() as f32) < 6.5,
                "it should not just run off"
            );
        }
        println!("{:30.30} worst share of the time at 90%: {worst:.3}", level);
        assert!(worst >= 0.95);
    }
}

#[test]
fn it_holds_its_distance_against_a_player_of_half_its_speed() {
    hold_the_distance(3);
}

#[test]
#[ignore = "many long runs"]
fn it_holds_its_distance_from_many_starts() {
    hold_the_distance(24);
}

#[test]
fn it_comes_to_rest_at_its_distance_from_a_still_target() {
    for start in [0.0, 1.0, 20.0] {
        let run = run(&format!(
            r#"(kinds: {{"player": (body: Disc()), "coward": (body: Disc(max_accel: 10), stack: [("steering.keep_away", (distance: 5))])}},
            agents: [(name: "player", kind: "player", at: (0, 0)), (name: "coward", kind: "coward", at: ({start}, 0), target: "player")])"#
        ));
        assert!(
            (run.distance("coward", "player") - 5.0).abs() < 1e-3
                && run.agent("coward").speed() < 1e-3
        );
    }
}
