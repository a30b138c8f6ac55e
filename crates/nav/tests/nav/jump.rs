use crate::{oracle, random_level, random_point, seeded};
use proptest::prelude::*;
use tickscope_core::{Grid, IVec2, Rng};
use tickscope_nav::JumpMap;
use tickscope_scenario::{LevelOptions, load_level, load_queries};
use tickscope_testkit::shared;

/// The length of the route, which must be made of legal steps between the right ends.
fn checked_length(grid: &Grid, map: &JumpMap, from: IVec2, to: IVec2) -> Option<f64> {
    let route = map.route(from, to)?;
    assert_eq!((route.tiles().first(), route.tiles().last()), (Some(&from), Some(&to)));
    let mut walked = 0.0;
    for pair in route.tiles().windows(2) {
        let (a, b) = (pair[0], pair[1]);
        assert_eq!((b - a).abs().max_element(), 1);
        assert!(![b, a.with_x(b.x), a.with_y(b.y)].into_iter().any(|tile| grid.is_wall(tile)));
        walked += (b - a).as_dvec2().length();
    }
    assert!((walked - route.length()).abs() < 1e-6);
    Some(walked)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn routes_are_as_short_as_those_of_plain_a_star(seed: u64) {
        let mut rng = Rng::new(seed, "jump");
        let level = random_level(&mut rng, 1.0, 0.45, 1);
        let grid = level.grid().unwrap();
        let map = JumpMap::new(grid);
        for _ in 0..20 {
            let [from, to] = [(); 2].map(|()| grid.tile_at(random_point(&mut rng, &level)));
            let (ours, best) = (checked_length(grid, &map, from, to), oracle::cheapest(grid, from, to));
            prop_assert!((ours.unwrap_or(-1.0) - best.unwrap_or(-1.0)).abs() < 1e-4, "{ours:?} {best:?}");
        }
    }
}

#[test]
fn an_end_off_the_map_has_no_route() {
    let map = JumpMap::new(&Grid::from_rows(&[".."], 1.0).unwrap());
    for outside in [IVec2::NEG_X, IVec2::Y, IVec2::new(2, 0), IVec2::MAX, IVec2::MIN] {
        assert_eq!(map.route(IVec2::ZERO, outside), None);
        assert_eq!(map.route(outside, IVec2::ZERO), None);
    }
}

#[test]
fn a_corridor_longer_than_the_longest_jump_is_crossed() {
    let grid = Grid::from_fn(IVec2::new(100_000, 2), 1.0, |_| Grid::FLOOR).unwrap();
    let length = checked_length(&grid, &JumpMap::new(&grid), IVec2::ZERO, IVec2::new(99_999, 1));
    assert!((length.unwrap() - 99_999.414).abs() < 1e-3);
}

#[test]
fn searches_stay_right_after_their_counter_wraps() {
    let map = JumpMap::new(&Grid::from_rows(&["...", ".#."], 1.0).unwrap());
    for _ in 0..70_000 {
        assert_eq!(map.route(IVec2::ZERO, IVec2::new(2, 0)).unwrap().length(), 4.0);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_published_length_matches_and_unreachable_queries_have_no_route() {
    let list = |folder| std::fs::read_dir(folder).into_iter().flatten().map(|e| e.unwrap().path());
    let files = list(shared("data/movingai")).flat_map(list);
    let (mut answered, mut unreachable) = (0, 0);
    for scen in files.filter(|file| file.extension().is_some_and(|end| end == "scen")) {
        let name = scen.to_str().unwrap().replace("-random-1.scen", ".map");
        let level = load_level(name.trim_end_matches(".scen"), &LevelOptions::default()).unwrap();
        let grid = level.grid().unwrap();
        let map = JumpMap::new(grid);
        for query in load_queries(&scen, grid).unwrap() {
            let length = checked_length(grid, &map, query.start, query.goal);
            if query.length == 0.0 && query.start != query.goal {
                assert_eq!(length, None, "{name} {query:?}");
                unreachable += 1;
            } else {
                let error = (length.unwrap() - query.length).abs();
                assert!(error <= 0.0051 + 1e-5 * query.length, "{name} {query:?} {length:?}");
                answered += 1;
            }
        }
    }
    println!("{answered} lengths match, and {unreachable} queries have no route");
    assert!(answered > 45_000 && unreachable >= 10);
}
