//! The stealth example, judged by where its entities went and what became of them.

#[path = "../../examples/stealth/game.rs"]
mod game;
#[path = "../../examples/stealth/layers.rs"]
mod layers;

use game::{DT, Stealth};
use std::f32::consts::PI;
use tickscope::analysis::{Detectors, Query};
use tickscope::timeline::Timeline;
use tickscope::{Vec2, math};

/// The west room, out of everyone's sight.
const HIDDEN: (f32, f32) = (1.5, 1.5);

/// Plays for so long, and gives where one entity was after each frame.
fn play(game: &mut Stealth, seconds: f32, id: usize) -> Vec<Vec2> {
    let step = |_| {
        game.step().unwrap();
        let at = game.entities[id].at;
        assert!(!game.ai.level().is_wall(at));
        at
    };
    (0..(seconds / DT) as u32).map(step).collect()
}

fn nearest(path: &[Vec2], place: impl Into<Vec2>) -> f32 {
    let place = place.into();
    path.iter().map(|at| at.distance(place)).fold(f32::MAX, f32::min)
}

fn top_speed(path: &[Vec2]) -> f32 {
    path.windows(2).map(|step| step[0].distance(step[1]) / DT).fold(0.0, f32::max)
}

#[test]
fn each_guard_walks_its_own_round_from_the_first_frame() {
    let rounds =
        [[(9.0, 8.0), (12.0, 1.5)], [(15.0, 8.0), (18.0, 4.0)]].map(|it| it.map(Vec2::from));
    for id in [1, 2] {
        let mut game = Stealth::new(HIDDEN).unwrap();
        rounds.iter().for_each(|round| game.add("guard", round[0]).patrol = round.to_vec());
        let path = play(&mut game, 20.0, id);
        assert!(nearest(&path, rounds[id - 1][1]) < 0.3);
        assert!((top_speed(&path) - 1.2).abs() < 0.01, "it walks, and does not run");
    }
}

#[test]
fn a_stone_draws_the_guards_in_earshot_and_they_run_there_and_walk_back() {
    let mut game = Stealth::new((6.0, 8.0)).unwrap();
    game.add("guard", (8.5, 8.0));
    game.add("guard", (18.0, 8.0));
    assert!(!game.throw_stone((10.0, 8.0)), "the wall is in the way");
    game.entities[0].at = Vec2::new(5.0, 4.5);
    assert!(game.throw_stone((11.5, 4.5)));
    game.entities[0].at = HIDDEN.into();

    let there = play(&mut game, 3.0, 1);
    assert!(nearest(&there, (11.5, 4.5)) < 0.3 && top_speed(&there) > 3.4);
    assert_eq!(game.entities[2].at, Vec2::new(18.0, 8.0), "7.4 m is out of earshot");
    play(&mut game, 3.0, 1);
    let back = play(&mut game, 12.0, 1);
    assert!(back[back.len() - 1].distance(Vec2::new(8.5, 8.0)) < 0.3 && top_speed(&back) < 1.21);
}

#[test]
fn a_camera_turns_on_the_spot_and_its_alarm_brings_a_guard_who_shoots() {
    let mut game = Stealth::new((5.5, 1.5)).unwrap();
    game.add("camera", (5.5, 5.0)).heading = PI / 2.0;
    game.add("guard", (12.0, 8.0));
    play(&mut game, 2.0, 2);
    assert_eq!(game.entities[2].at, Vec2::new(12.0, 8.0), "the camera has not come round yet");
    assert!(
        (math::wrap_angle(game.entities[1].heading - PI / 2.0).to_degrees() - 120.0).abs() < 3.0
    );

    play(&mut game, 7.0, 2);
    assert_eq!(game.entities[1].at, Vec2::new(5.5, 5.0));
    assert!(game.entities[0].health <= 70.0, "{}", game.entities[0].health);
}

#[test]
fn a_guard_that_is_disarmed_does_no_harm() {
    let mut game = Stealth::new((10.0, 4.5)).unwrap();
    game.add("guard", (8.0, 4.5));
    play(&mut game, 0.5, 1);
    assert_eq!(game.entities[0].health, 90.0);
    game.ai.set("agents/guard-1/props/armed", false).unwrap();
    play(&mut game, 5.0, 1);
    assert_eq!(game.entities[0].health, 90.0);
}

#[test]
fn a_hurt_guard_backs_away_facing_the_hero_to_the_medkit_that_it_can_reach() {
    let mut game = Stealth::new((8.0, 4.5)).unwrap();
    let guard = game.add("guard", (10.0, 4.5));
    (guard.heading, guard.health) = (PI, 30.0);
    game.add("medkit", (14.5, 4.5));
    // Nearer, but inside a pillar that the level gains.
    game.add("medkit", (10.5, 7.5));
    let mut rows = game.ai.level().grid().unwrap().to_rows();
    rows[2].replace_range(10..11, "#");
    game.ai.set_level(tickscope::Grid::from_rows(&rows, 1.0).unwrap());

    play(&mut game, 1.0, 1);
    let guard = &game.entities[1];
    assert!(guard.at.x > 13.0 && math::direction(guard.heading).x < -0.99, "it strafes");
    play(&mut game, 1.0, 1);
    assert_eq!(game.entities[1].health, 90.0);
    assert!(!game.entities[2].is_loaded && game.entities[3].is_loaded);
}

#[test]
fn a_fit_guard_walks_straight_over_a_medkit() {
    let walk = |with_medkit: bool| {
        let mut game = Stealth::new(HIDDEN).unwrap();
        game.add("guard", (9.0, 4.5)).patrol = vec![Vec2::new(17.0, 4.5)];
        with_medkit.then(|| game.add("medkit", (11.0, 4.5)));
        play(&mut game, 12.0, 1)
    };
    assert!(nearest(&walk(true), (11.0, 4.5)) < 0.02);
    assert_eq!(walk(true), walk(false));
}

#[test]
fn a_guard_that_is_stunned_or_unloaded_goes_on_with_its_round_where_it_left_off() {
    let round_with = |pause: fn(&mut Stealth)| {
        let mut game = Stealth::new(HIDDEN).unwrap();
        game.add("guard", (9.0, 8.0)).patrol =
            [(9.0, 8.0), (12.0, 1.5), (17.0, 7.0)].map(Vec2::from).into();
        play(&mut game, 9.0, 1);
        pause(&mut game);
        play(&mut game, 20.0, 1)
    };
    let plain = round_with(|_| ());
    assert!(nearest(&plain, (17.0, 7.0)) < 0.3);
    let stunned = round_with(|game| {
        game.entities[1].stunned_for = 100.0;
        assert_eq!(top_speed(&play(game, 3.0, 1)), 0.0);
        game.entities[1].stunned_for = 0.0;
    });
    let unloaded = round_with(|game| {
        game.unload(1).unwrap();
        play(game, 3.0, 1);
        game.entities[1].is_loaded = true;
    });
    for paused in [stunned, unloaded] {
        assert!(paused.iter().zip(&plain).all(|(a, b)| a.distance(*b) < 0.05));
    }
}

#[test]
fn its_recording_holds_all_of_it_and_thinks_through_again_to_the_same_decisions() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stealth.mcap");
    let mut game = Stealth::new((2.5, 4.5)).unwrap();
    game.add("guard", (10.0, 4.5)).health = 30.0;
    game.add("guard", (16.0, 7.0)).patrol = vec![Vec2::new(18.0, 8.0), Vec2::new(15.0, 4.0)];
    game.add("medkit", (12.0, 8.0));
    game.ai.record(&path).unwrap();
    play(&mut game, 5.0, 0);
    game.unload(2).unwrap();
    game.throw_stone((8.5, 4.5));
    play(&mut game, 2.0, 0);
    game.entities[2].is_loaded = true;
    game.send_hero((17.5, 1.5)).unwrap();
    let walked = play(&mut game, 12.0, 0);
    assert!(nearest(&walked, (17.5, 1.5)) < 0.01);
    game.ai.stop_recording().unwrap();

    let registry = tickscope::registry().with(layers::StealthPlugin);
    let mut timeline = Timeline::open(&registry, &path).unwrap();
    assert_eq!(timeline.check_reproduction().unwrap(), None);
    let ticks: Vec<_> = timeline.current().history.ticks().map(Result::unwrap).collect();
    for query in [
        "agent.action.use.name == 'take' && agent.props.health == 30 && !agent.action.use.target.solid",
        "agent.action.use.name == 'fire' && agent.action.use.target.props.health < 100",
        "stimuli.exists(it, it.what == 'stone' && it.source == 'hero-0')",
        "stimuli.exists(it, it.what == 'shout' && it.source.kind == 'guard')",
        "agent.pace == 1.2 && agent.move_status == 'on_its_way' && agent.to_go > 1",
    ] {
        let query = Query::parse(query).unwrap();
        assert!(ticks.iter().any(|tick| !query.matches(tick).unwrap().is_empty()), "{query}");
    }
    let mut detectors = Detectors::new();
    ticks.iter().for_each(|tick| detectors.push(tick));
    assert_eq!(detectors.finish(), []);
}

/// A minute of play by a hero who is sent about at random, throws stones and knocks guards out.
fn random_session(seed: u64, path: &std::path::Path) {
    let mut rng = tickscope::Rng::new(seed, "session");
    let mut game = Stealth::new((2.5, 4.5)).unwrap();
    let level = game.ai.setup().level.clone();
    let place = |rng: &mut tickscope::Rng| {
        let places =
            std::iter::repeat_with(|| Vec2::new(rng.range(1.0, 19.0), rng.range(1.0, 9.0)));
        places
            .into_iter()
            .find(|&at| !level.is_wall(at) && level.nearest_wall(at, 0.5).is_none())
            .unwrap()
    };
    for _ in 0..4 {
        game.add("guard", place(&mut rng)).patrol = vec![place(&mut rng), place(&mut rng)];
    }
    game.add("camera", (8.5, 1.5));
    game.add("medkit", place(&mut rng));
    game.ai.record(path).unwrap();
    for frame in 0..3600 {
        let guard = 1 + rng.below(4);
        match (frame % 180, rng.below(6)) {
            (1, _) => game.send_hero(place(&mut rng)).unwrap(),
            (90, 0 | 1) => _ = game.throw_stone(place(&mut rng)),
            (90, 2) => {
                (game.entities[guard].health, game.entities[guard].stunned_for) = (30.0, 2.0)
            }
            (90, 3) if game.entities[guard].is_loaded => game.unload(guard as u64).unwrap(),
            (170, _) => game.entities[1..5].iter_mut().for_each(|guard| guard.is_loaded = true),
            _ => {}
        }
        game.step().unwrap();
    }
    game.ai.stop_recording().unwrap();
}

#[test]
fn nine_in_ten_restaged_moments_stay_within_half_a_metre_for_three_seconds() {
    let folder = tempfile::tempdir().unwrap();
    let (path, registry) =
        (folder.path().join("run.mcap"), tickscope::registry().with(layers::StealthPlugin));
    let mut drifts = Vec::new();
    for seed in 0..6 {
        random_session(seed, &path);
        let mut timeline = Timeline::open(&registry, &path).unwrap();
        let moments = (0..3400).step_by(101);
        drifts
            .extend(moments.map(|tick| crate::restage::drift(&registry, &mut timeline, tick, 181)));
    }
    drifts.sort_by(f32::total_cmp);
    let within = drifts.iter().filter(|&&drift| drift < 0.5).count();
    let at = |share: usize| drifts[(drifts.len() - 1) * share / 100];
    println!("{within} of {}; median {}, 90% {}, worst {}", drifts.len(), at(50), at(90), at(100));
    assert!(10 * within >= 9 * drifts.len(), "{within} of {}", drifts.len());
}
