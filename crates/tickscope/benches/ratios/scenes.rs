//! The scenarios of `benches/loads`, and the same on other levels.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickscope::nav::{Berth, Planner, Search, has_room};
use tickscope::scenario::{Folder, LevelOptions, Scenario, load_level};
use tickscope::{Command, Level, Rng, Setup, Vec2, registry};

/// The folder that an environment variable names, or else one beside the project. Without it, a part is skipped.
fn folder(variable: &str, default: &str, holds: &str) -> Option<PathBuf> {
    let default = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(default);
    let folder =
        Some(std::env::var_os(variable).map_or(default, Into::into)).filter(|it| it.is_dir());
    folder.ok_or_else(|| println!("  skipped: set {variable} to a folder {holds}")).ok()
}

pub(crate) fn maps() -> Option<PathBuf> {
    folder("MOVINGAI", "data/movingai", "of Moving AI maps, such as dao/den520d.map with its .scen")
}

pub(crate) fn meshes() -> Option<PathBuf> {
    folder(
        "MESHES",
        "meshes",
        "with Polyanya's arena.mesh, aurora-merged.mesh and their .anyangle.scen",
    )
}

/// With a level of its own, and so with no tables from an earlier run.
pub(crate) fn load(name: &str) -> Setup {
    let text =
        std::fs::read_to_string(format!("{}/benches/loads/{name}.ron", env!("CARGO_MANIFEST_DIR")));
    let files = Folder(maps().unwrap_or_default());
    let scenario = Scenario::parse(&text.expect("the load is there"), name, &files, &registry());
    scenario.unwrap_or_else(|error| panic!("{error}")).into_setup()
}

pub(crate) fn level(file: &Path) -> Arc<Level> {
    load_level(file, &LevelOptions::default()).unwrap_or_else(|error| panic!("{error}")).into()
}

/// The same load at random places of another level that are joined, unless its bodies fit too little of that.
/// What it paints lies on the floor there, and on polygons that is an obstacle or a costly region.
pub(crate) fn moved(mut setup: Setup, file: &Path) -> Option<Setup> {
    const WANTED: usize = 64;
    let (probe, rng) = (level(file), &mut Rng::new(1, "places"));
    let radius = setup.kinds.values().map(|kind| kind.body.radius()).fold(0.0, f32::max);
    let (bounds, planner) =
        (probe.bounds()?, Planner::new(&probe, Berth::new(&probe, radius, 0.0)));
    let middle = if radius > 0.5 { 0.0 } else { 0.5 };
    let anywhere = || {
        Vec2::new(rng.range(bounds.min.x, bounds.max.x), rng.range(bounds.min.y, bounds.max.y))
            .floor()
            + middle
    };
    let mut places = std::iter::repeat_with(anywhere)
        .take(1 << 20)
        .filter(|&at| has_room(&probe, at, at, radius));
    let is_joined = |from, to| planner.plan(from, to, Search::Alone).obstacle.is_none();
    let sample = Vec::from_iter(places.by_ref().take(WANTED));
    let hub = *sample
        .iter()
        .take(8)
        .find(|&&hub| 2 * sample.iter().filter(|&&it| is_joined(hub, it)).count() > WANTED)?;
    let mut places = places.filter(|&at| is_joined(hub, at));
    // Those who shared a goal or a tile still do.
    let mut known = Vec::<(Vec2, Vec2)>::new();
    let mut new_for = |old: Vec2| {
        let new = known.iter().find(|it| it.0 == old).map(|it| it.1).or_else(|| places.next())?;
        known.push((old, new));
        Some(new)
    };
    for agent in &mut setup.agents {
        (agent.at, agent.goal) = (new_for(agent.at)?, agent.goal.and_then(&mut new_for));
    }
    for due in &mut setup.commands {
        if let Command::Paint { tiles, .. } = &mut due.command {
            tiles[0] = new_for(tiles[0].as_vec2())?.as_ivec2();
        }
    }
    let rounds = [1.0, 2.0].map(|it| new_for(Vec2::splat(-it)).unwrap_or(hub).to_array());
    setup.set("kinds/player/script.waypoints/points", serde_json::json!(rounds)).ok()?;
    Some(setup.with_level(level(file)))
}
