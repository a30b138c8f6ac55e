//! Files in the less usual forms that editors write, from `tests/cases`.

use crate::common::{Scratch, assert_refused, parse, registry, rows_of, walls};
use std::path::{Path, PathBuf};
use tickscope_core::Vec2;
use tickscope_scenario::{Scenario, load_level, load_level_with_notes};

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name)
}

/// Each wall as (column, row from the top), row by row.
fn wall_tiles(name: &str, rule: &str) -> Vec<(usize, usize)> {
    let rows = load_level(case(name), &walls(rule)).unwrap().grid().unwrap().to_rows();
    let in_row = |(y, row): (usize, &String)| -> Vec<_> {
        row.match_indices('#').map(|(x, _)| (x, y)).collect()
    };
    rows.iter().enumerate().flat_map(in_row).collect()
}

fn block(left: usize, top: usize, width: usize, height: usize) -> Vec<(usize, usize)> {
    (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y))).collect()
}

#[test]
fn what_a_map_says_of_collision_comes_before_what_a_name_suggests() {
    for (name, expected) in [
        ("backdrop-named-wall.tmx", block(0, 1, 2, 1)),
        ("collides-property.tmx", vec![(3, 0), (0, 1), (1, 1)]),
        ("name-nocollision.tmx", vec![(0, 0)]),
        ("groups.ldtk", block(0, 0, 4, 1)),
        ("decor-named-wall.ldtk", block(0, 0, 6, 1)),
    ] {
        assert_eq!(wall_tiles(name, ""), expected, "{name}");
    }
}

#[test]
fn walls_are_where_tiled_draws_them() {
    for (name, expected) in [
        ("subrect.tmx", vec![(2, 7)]),
        ("subrect.tmj", vec![(2, 7)]),
        ("rendersize-grid.tmx", vec![(2, 5)]),
        ("bigtile-layer.tmx", block(2, 2, 4, 4)),
        ("fillmode.tmx", block(3, 2, 2, 2)),
        ("iso-center.tmx", vec![(3, 3)]),
        ("template-polyline.tmx", block(0, 0, 7, 1)),
        ("old-1.1.json", vec![(0, 0)]),
    ] {
        assert_eq!(wall_tiles(name, ""), expected, "{name}");
    }
}

#[test]
fn a_capsule_has_round_ends() {
    let tiles = wall_tiles("capsule.tmx", "");
    assert!(block(4, 0, 4, 8).iter().chain(&block(0, 3, 12, 2)).all(|it| tiles.contains(it)));
    assert!([(0, 0), (11, 0), (0, 7), (11, 7)].iter().all(|corner| !tiles.contains(corner)));
}

#[test]
fn an_infinite_map_reaches_as_far_as_its_objects() {
    assert_eq!(wall_tiles("inf-objects-only.tmx", "").len(), 9 + 1 + 4 * 3);
}

#[test]
fn a_guess_is_told_with_how_to_overrule_it() {
    let notes = |name, rule| load_level_with_notes(case(name), &walls(rule)).unwrap().1.concat();
    for (name, words) in [
        ("backdrop-named-wall.tmx", r#"the layer "collision", and not the layer "wall""#),
        ("collides-property.tmx", r#"the property "collides""#),
        ("groups.ldtk", r#"the values [1, 2] of the layer "Terrain""#),
    ] {
        let note = notes(name, "");
        assert!(note.contains(words) && note.contains("give `walls` as"), "{note}");
    }
    assert_eq!(notes("backdrop-named-wall.tmx", r#"Layer("wall")"#), "");
    assert_eq!(wall_tiles("backdrop-named-wall.tmx", r#"Layer("wall")"#), block(0, 0, 4, 2));

    let scenario = parse(r#"(level: File(path: "keep.tmx"), kinds: {}, agents: [])"#).unwrap();
    assert!(scenario.notes().concat().contains("the collision shapes of tiles"));
}

#[test]
fn any_property_can_be_named_as_the_mark_of_a_wall() {
    let map = std::fs::read_to_string(case("collides-property.tmx")).unwrap();
    let rows = |property: &str, rule| rows_of("a.tmx", &map.replace("collides", property), rule);
    assert_eq!(rows("lava", r#"Property("lava")"#).unwrap(), "...# ##..");
    assert_eq!(rows("Solid", "").unwrap(), "...# ##..");
    assert_refused(rows("lava", r#"Property("larva")"#), r#"the property "larva""#);
}

#[test]
fn a_name_that_only_looks_like_a_wall_is_not_one() {
    let layer = |name: &str, data| {
        format!(
            r#"<layer name="{name}" width="2" height="1"><data encoding="csv">{data}</data></layer>"#
        )
    };
    let rows = |first: &str, second: &str| {
        let size = r#"orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8""#;
        let map = format!("<map {size}>{}{}</map>", layer(first, "1,0"), layer(second, "0,1"));
        rows_of("a.tmx", &map, "").unwrap()
    };
    for other in ["no_collision", "Non-Colliding", "collisionless", "Swallows", "Wallpaper"] {
        assert_eq!([rows("Walls", other), rows("Collision", other)], ["#.", "#."], "{other}");
    }
    for scenery in ["bg_wall", "WallShadows", "wall decor"] {
        assert_eq!([rows("Walls", scenery), rows("Floor", scenery)], ["#.", ".#"], "{scenery}");
    }
    assert_eq!(rows("Walls", "StoneWall2"), "##");
}

#[test]
fn a_tracks_columns_go_by_their_names() {
    let level = load_level(case("left-before-right.csv"), &walls("")).unwrap();
    let first = level.track().unwrap().points()[0];
    assert_eq!((first.left, first.right), (2.0, 9.0));
    assert_refused(load_level(case("with-a-height.csv"), &walls("")), "`posZ`");
    assert_refused(load_level(case("in-feet.csv"), &walls("")), "`east_ft`");
}

#[test]
fn numbers_and_points_may_be_written_as_in_rust() {
    for name in ["number-suffixes.ron", "named-vec2.ron"] {
        let setup = Scenario::load(case(name), &registry()).unwrap().into_setup();
        assert_eq!(setup.agents[0].at, Vec2::new(1.5, 2.0), "{name}");
    }
    let scratch = Scratch::new();
    let walked = |velocity: &str| {
        let kinds = format!(r#"{{"w": (stack: [("test.walk", (velocity: {velocity}))])}}"#);
        let text = format!(r#"(ticks: 3u64, kinds: {kinds}, agents: [(kind: "w", at: (0, 0))])"#);
        let scenario = Scenario::load(scratch.write("a.ron", text), &registry()).unwrap();
        crate::common::hashes(scenario.setup())
    };
    assert_eq!(walked("Vec2(1f32, 2i32)"), walked("(1, 2)"));
}
