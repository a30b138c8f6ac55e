//! Files that other people's tools wrote.

use crate::common::{rows, walls};
use std::path::{Path, PathBuf};
use tickscope_scenario::{load_level, load_queries};
use tickscope_testkit::shared;

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn files_ending(extension: &str) -> Vec<PathBuf> {
    let mut files = files_in(&shared("data"));
    files.retain(|path| path.extension().is_some_and(|it| it == extension));
    assert!(!files.is_empty());
    files
}

#[test]
#[ignore = "needs ../shared"]
fn every_file_loads_or_is_refused_with_its_cause() {
    for path in files_in(&shared("data")) {
        let Err(error) = load_level(&path, &walls("")) else { continue };
        let name = path.file_name().unwrap().to_str().unwrap();
        let cause = match name.rsplit('.').next().unwrap() {
            "map" | "csv" | "ldtk" => panic!("{error}"),
            "scen" => "query file",
            "tx" => "template",
            _ if name.contains("tileset") || name.ends_with("tsx") => "tileset",
            _ if name.contains("hexagonal") => "hexagonal",
            "tmx" | "tmj" | "json" | "ldtkl" => "The layers are",
            _ => "not a level",
        };
        assert!(error.message().contains(cause), "{error}");
        // The remedy must work: each layer that the message lists can be the walls.
        if let Some((_, layers)) = error.message().split_once("The layers are ") {
            for layer in layers.split(", ") {
                load_level(&path, &walls(&format!("Layer({layer})"))).unwrap();
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_query_starts_and_ends_on_the_floor_of_its_map() {
    for path in files_ending("scen") {
        let name = path.to_str().unwrap().replace("-random-1.scen", ".map").replace(".scen", "");
        let level = load_level(name, &walls("")).unwrap();
        let grid = level.grid().unwrap();
        for query in load_queries(&path, grid).unwrap() {
            assert!(!grid.is_wall(query.start) && !grid.is_wall(query.goal), "{}", path.display());
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn tile_layers_agree_with_the_tiled_crate() {
    let mut compared = 0;
    for path in files_ending("tmx") {
        // It refuses a few, such as those whose tiles are stored as XML elements.
        let Ok(map) = tiled::Loader::new().load_tmx_map(&path) else { continue };
        if map.orientation == tiled::Orientation::Hexagonal || map.infinite() {
            continue;
        }
        for layer in map.layers() {
            let Some(tiles) = layer.as_tile_layer() else { continue };
            let letter =
                |x, y| if tiles.get_tile(x as i32, y as i32).is_some() { '#' } else { '.' };
            let row = |y| (0..map.width).map(|x| letter(x, y)).collect::<String>();
            let expected = (0..map.height).map(row).collect::<Vec<_>>().join(" ");
            let ours = rows(&path, &walls(&format!("Layer({:?})", layer.name))).unwrap();
            assert_eq!(ours, expected, "{} {}", path.display(), layer.name);
            compared += 1;
        }
    }
    assert!(compared >= 19, "only {compared} layers were compared");
}
