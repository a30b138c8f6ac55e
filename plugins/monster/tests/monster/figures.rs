//! The figures of docs/monster.md. Each seed picks a maze, a body, a physics and a tick rate.

use crate::hunt::{Hunt, grunts, reversals, target_changes};
use tickscope_core::{MoveStatus, Rng, Vec2, math};
use tickscope_testkit::Run;

/// Makes a quick and a full test of a trial, which asserts its bar and returns what it measured.
macro_rules! figure {
    ($name:ident, $trial:ident, $quick:literal, $full:literal) => {
        mod $name {
            #[test]
            fn in_a_few_runs() {
                super::measure(super::$trial, $quick);
            }

            #[test]
            #[ignore = "many long runs"]
            fn in_many_runs() {
                super::measure(super::$trial, $full);
            }
        }
    };
}

figure!(it_reacts_within_a_quarter_of_a_second, reaction, 24, 600);
figure!(it_never_has_a_target_through_a_wall, sight_lines, 9, 200);
figure!(it_does_the_same_wherever_the_hidden_player_goes, hidden_player, 9, 200);
figure!(it_catches_a_still_target_that_it_has_noticed, catching, 24, 600);
figure!(it_does_not_flicker_on_the_edge_of_its_radius, edge_of_radius, 9, 100);
figure!(it_does_not_flicker_between_two_equal_targets, equal_targets, 9, 100);
figure!(it_does_not_flicker_at_the_end_of_its_leash, end_of_leash, 9, 100);
figure!(it_comes_home_through_a_maze, coming_home, 9, 200);
figure!(the_detectors_are_quiet_while_it_hunts_through_a_maze, running_player, 6, 100);
figure!(it_goes_to_a_noise_anywhere_in_a_maze_and_walks_home, noise_in_a_maze, 9, 300);

fn measure(trial: fn(u64) -> f32, seeds: u64) {
    let worst = (0..seeds).map(trial).fold(f32::MIN, f32::max);
    println!("the worst of {seeds} runs: {worst:.3}");
}

fn floor_where(hunt: &Hunt, rng: &mut Rng, wanted: impl Fn(Vec2) -> bool) -> Option<Vec2> {
    (0..2000).map(|_| hunt.floor(rng)).find(|&place| place != hunt.at && wanted(place))
}

/// A maze, and a place within 8 m that can be seen from the grunt's start. The grunt faces it.
fn maze_with_a_view(seed: u64, params: &str) -> (Hunt, Rng, Vec2) {
    let (mut hunt, mut rng) = Hunt::in_maze(seed, params);
    let is_seen = |place: Vec2| {
        place.distance(hunt.at) < 7.9
            && [-0.01, 0.01].iter().all(|&aside| hunt.walls_between(hunt.at, place, aside) == 0)
    };
    // The furthest of several, as most places in view are close by.
    let places = (0..4).filter_map(|_| floor_where(&hunt, &mut rng, is_seen));
    let Some(place) = places.max_by(|a, b| a.distance(hunt.at).total_cmp(&b.distance(hunt.at)))
    else {
        return maze_with_a_view(seed + 3_000_000, params);
    };
    hunt.heading = math::angle_of(place - hunt.at) + rng.range(-1.0, 1.0);
    (hunt, rng, place)
}

/// A walled-in strip along the north, in which a player is out of every view but within the radius.
fn add_hiding_place(hunt: &mut Hunt) -> [Vec2; 2] {
    let side = hunt.rows.len();
    hunt.rows.insert(0, format!("#{}#", ".".repeat(side - 2)));
    [1.5, side as f32 - 1.5].map(|x| Vec2::new(x, side as f32 + 0.5))
}

fn assert_no_faults(hunt: &Hunt, run: &Run) {
    let mut faults = run.faults();
    faults.retain(|fault| &*fault.agent == "grunt");
    assert!(faults.is_empty(), "{faults:?} in {hunt:#?}");
}

/// Seconds from a player's appearing in its cone, at any point of its calm round, until its path
/// leaves that of a twin run in which nobody appears.
fn reaction(seed: u64) -> f32 {
    let (mut hunt, mut rng) = Hunt::varied(seed, "");
    hunt.mover = ["pathing.follow", "steering.arrive"][rng.below(2)];
    let (hunt, when) = (hunt.still_player(Vec2::splat(50.0)), rng.range(0.2, 8.0));
    let (alone, tick) = (hunt.run(when + 1.0), hunt.tick(when));
    let grunt = grunts(&alone)[tick];
    let aside = rng.range(0.2, 1.2) * [-1.0, 1.0][rng.below(2)];
    let place = grunt.at() + math::direction(grunt.heading + aside) * rng.range(2.0, 7.9);
    let run = hunt.clone().teleport(when, place).run(when + 1.0);
    let leads = run.path("grunt").into_iter().zip(alone.path("grunt")).skip(tick);
    let ticks = leads.take_while(|(with, without)| with.distance(*without) < 0.01).count();
    let seconds = ticks as f32 / hunt.tick_rate;
    assert!(seconds <= 0.25, "{seconds} s in {hunt:?}");
    seconds
}

/// The player jumps about a maze. Returns the ticks on which a wall hides its target.
fn sight_lines(seed: u64) -> f32 {
    let (hunt, mut rng, place) = maze_with_a_view(seed, "view_deg: 360");
    let mut hunt = hunt.still_player(place);
    for jump in 1..20 {
        let place = hunt.floor(&mut rng);
        hunt = hunt.teleport(jump as f32 * 0.5, place);
    }
    let run = hunt.run(10.0);
    let (mut seen, mut hidden) = (0, 0);
    for ((grunt, intent), player) in run.history("grunt").into_iter().zip(run.path("p0")) {
        if intent.target.is_some() {
            hidden += usize::from(hunt.walls_between(grunt.at(), player, 0.0) > 0);
            seen += 1;
        }
    }
    assert!(seen > 0 && hidden == 0, "{hunt:#?}");
    hidden as f32
}

/// The player is seen and then hides, in two different ways. Returns how far the paths differ.
fn hidden_player(seed: u64) -> f32 {
    let (mut hunt, mut rng, place) = maze_with_a_view(seed, "memory: 4");
    let [west, east] = add_hiding_place(&mut hunt);
    let hunt = hunt.still_player(place);
    let [one, other] = [(); 2].map(|()| {
        let hide = |hunt: Hunt, jump| hunt.teleport(0.2 + jump as f32, west.lerp(east, rng.unit()));
        (0..12).fold(hunt.clone(), hide).run(12.0)
    });
    assert_ne!(one.path("p0"), other.path("p0"));
    assert!(one.history("grunt")[0].1.target.is_some());
    assert!(one.history("grunt") == other.history("grunt"), "{hunt:#?}");
    let told = |run: &Run| run.transcript().only(&["grunt"]).to_string();
    assert_eq!(told(&one), told(&other));
    one.agent("grunt").at().distance(other.agent("grunt").at())
}

/// Seconds until it touches the player.
fn catching(seed: u64) -> f32 {
    let (hunt, _, place) = maze_with_a_view(seed, "");
    let hunt = hunt.still_player(place);
    let run = hunt.run(8.0);
    let caught = hunt.catch(&run, "p0").unwrap_or_else(|| panic!("{hunt:#?}\n{run}"));
    assert_no_faults(&hunt, &run);
    assert!(run.agent("grunt").speed() < 0.05, "it rests on its catch in {hunt:#?}");
    caught as f32 / hunt.tick_rate
}

/// The player shakes across the radius for noticing, or the one for losing, of a monster that
/// cannot close in. Returns the changes of target.
fn edge_of_radius(seed: u64) -> f32 {
    let (mut hunt, mut rng) = Hunt::varied(seed, "radius: 6, view_deg: 360");
    hunt.speed = 0.0;
    let (way, edge, shake) = (rng.direction(), [6.0, 9.0][rng.below(2)], rng.range(0.05, 0.5));
    let mut points = vec![way * 5.9];
    points.extend([way * (edge + shake), way * (edge - shake)].repeat(100));
    let run = hunt.clone().runner(&points, 4.0).run(10.0);
    assert!(run.history("grunt")[0].1.target.is_some());
    assert!(target_changes(&run) <= 1, "{hunt:?}\n{run}");
    target_changes(&run) as f32
}

/// Two players on either side take turns to be the nearer. Returns the changes of target.
fn equal_targets(seed: u64) -> f32 {
    let (mut hunt, mut rng) = Hunt::varied(seed, "view_deg: 360");
    let (way, is_slow) = (rng.direction(), rng.chance(0.5));
    if is_slow {
        hunt.speed = 0.12;
    }
    let [near, far] = [way * 4.8, way * 5.2];
    let hunt = hunt.player(&[near, far], 1.5).player(&[-far, -near], 1.5);
    let run = hunt.run(6.0);
    assert_eq!(target_changes(&run), 0, "{hunt:?}\n{run}");
    assert!(is_slow || hunt.catch(&run, "p0").is_some(), "{hunt:?}");
    assert!(grunts(&run).iter().all(|grunt| grunt.at().dot(way) > -0.01), "{hunt:?}");
    target_changes(&run) as f32
}

/// The player paces in full view just beyond the leash. Returns how far it overran the leash.
fn end_of_leash(seed: u64) -> f32 {
    let (mut hunt, mut rng) = Hunt::varied(seed, "");
    let (way, leash) = (rng.direction(), rng.range(2.0, 8.0));
    hunt.params = format!("radius: 12, view_deg: 360, leash: {leash}, wander: 0");
    hunt.mover = ["pathing.follow", "steering.arrive"][rng.below(2)];
    let hunt = hunt.player(&[way * (leash + 3.0), way * (leash + 1.0)], rng.range(0.0, 0.5));
    let run = hunt.run(15.0);
    let overrun = run.path("grunt").iter().map(|at| at.length() - leash).fold(f32::MIN, f32::max);
    let two_steps = 2.0 * hunt.speed / hunt.tick_rate;
    assert!((-two_steps - 0.05..0.01).contains(&overrun), "{overrun} in {hunt:?}");
    assert_eq!((target_changes(&run), reversals(&run, way)), (1, 1), "{hunt:?}\n{run}");
    assert!(run.agent("grunt").at().length() < hunt.radius, "{hunt:?}");
    assert_no_faults(&hunt, &run);
    overrun
}

/// A sentry's target vanishes. Returns how far from its post it ends.
fn coming_home(seed: u64) -> f32 {
    let (mut hunt, _, place) = maze_with_a_view(seed, "wander: 0");
    let [hidden, _] = add_hiding_place(&mut hunt);
    let hunt = hunt.still_player(place).teleport(0.2, hidden);
    let run = hunt.run(20.0);
    assert!(
        run.path("grunt").iter().any(|at| at.distance(place) < hunt.radius),
        "{hunt:#?}\n{run}"
    );
    let from_home = run.agent("grunt").at().distance(hunt.at);
    assert!(from_home < hunt.radius, "{hunt:#?}\n{run}");
    assert_no_faults(&hunt, &run);
    from_home
}

/// The player runs from place to place in a maze. Returns the changes of target in a second.
fn running_player(seed: u64) -> f32 {
    const SECONDS: f32 = 20.0;
    let (mut hunt, mut rng, place) = maze_with_a_view(seed, "memory: 4");
    // Bodies pass through each other here, so that neither can block the other's corridor.
    (hunt.physics, hunt.players_find_paths) = ("Kinematic", true);
    let points = [place, hunt.floor(&mut rng), hunt.floor(&mut rng), hunt.floor(&mut rng)];
    let hunt = hunt.player(&points, 5.0);
    let run = hunt.run(SECONDS);
    assert_no_faults(&hunt, &run);
    target_changes(&run) as f32 / SECONDS
}

/// How near it gets to the noise, in metres.
fn noise_in_a_maze(seed: u64) -> f32 {
    let params = r#"hears: ["stone"], wander: 0, memory: 1, calm_pace: 1.5"#;
    let (mut hunt, mut rng) = Hunt::in_maze(seed, params);
    let place = hunt.floor(&mut rng);
    let Vec2 { x, y } = place;
    hunt.commands.push(format!(r#"(tick: 3, emit: (what: "stone", at: ({x}, {y}), range: 20))"#));
    let run = hunt.run(90.0);
    let path = run.path("grunt");
    let nearest = path.iter().map(|at| at.distance(place)).fold(f32::MAX, f32::min);
    assert!(nearest < hunt.radius, "{hunt:?}");
    assert!(path[path.len() - 1].distance(hunt.at) < hunt.radius, "{hunt:?}");
    assert!(run.faults().is_empty(), "{:?} {hunt:?}", run.faults());

    // Nothing is in its way, and it slows to the pace within the second that its brakes need.
    let history = run.history("grunt");
    let is_held = |status| matches!(status, Some(MoveStatus::HeldUp { .. } | MoveStatus::NoRoute));
    let held = history.iter().filter(|(grunt, _)| is_held(grunt.move_status)).count();
    assert!(held <= hunt.tick(0.3), "held up on {held} ticks: {hunt:?}");
    let calm_from = history.iter().rposition(|(_, intent)| intent.pace.is_none()).unwrap();
    assert!(
        history[calm_from + hunt.tick(1.0)..].iter().all(|(it, _)| it.speed() < 1.52),
        "{hunt:?}"
    );
    nearest
}
