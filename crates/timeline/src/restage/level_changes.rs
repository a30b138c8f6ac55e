//! The commands that make one version of a game's level into the next.

use std::collections::BTreeMap;
use tickscope_core::edit::{Path, to_json};
use tickscope_core::{Command, IVec2, Level, Terrain};

/// Fails if the game has gone on to another level altogether.
pub(super) fn between(old: &Level, new: &Level) -> Result<Vec<Command>, String> {
    if old == new {
        return Ok(Vec::new());
    }
    let mut commands = terrain(old, new).ok_or("after it, the game has another level")?;
    let gone = old.regions().filter(|(name, _)| new.region(name).is_none());
    for (name, _) in gone.chain(new.regions()) {
        let (was, region) = (old.region(name), new.region(name));
        let only_shut = was.zip(region).filter(|&(was, region)| {
            let mut toggled = was.clone();
            toggled.shut = !was.shut;
            toggled == *region
        });
        let (fields, value) = match only_shut {
            Some((_, region)) => (vec!["shut".to_owned()], region.shut.into()),
            None if was == region => continue,
            None => (Vec::new(), to_json(&region)),
        };
        commands.push(Command::Set { path: Path::Region(name.into(), fields), value });
    }
    Ok(commands)
}

fn terrain(old: &Level, new: &Level) -> Option<Vec<Command>> {
    /// More changed tiles than this are another level, and would not fit in a scenario.
    const MOST_TILES: usize = 10_000;
    match (old.terrain(), new.terrain()) {
        _ if old.terrain_fingerprint() == new.terrain_fingerprint() => Some(Vec::new()),
        (Terrain::Grid(old), Terrain::Grid(new))
            if (old.size(), old.cell(), old.origin()) == (new.size(), new.cell(), new.origin()) =>
        {
            let (width, mut by_cost) = (new.size().x, BTreeMap::<u8, Vec<IVec2>>::new());
            let tiles = old.costs().iter().zip(new.costs()).zip(0..);
            for (count, ((_, &cost), index)) in tiles.filter(|((a, b), _)| a != b).enumerate() {
                (count < MOST_TILES).then_some(())?;
                by_cost.entry(cost).or_default().push(IVec2::new(index % width, index / width));
            }
            Some(by_cost.into_iter().map(|(cost, tiles)| Command::Paint { tiles, cost }).collect())
        }
        (Terrain::Polygons(old), Terrain::Polygons(new)) => {
            let lists =
                [("floors", old.floors(), new.floors()), ("walls", old.walls(), new.walls())];
            let changed = lists.into_iter().filter(|(_, old, new)| old != new);
            let set = |(name, _, new): (&str, _, _)| Command::Set {
                path: Path::Level(vec![name.to_owned()]),
                value: to_json(&new),
            };
            Some(changed.map(set).collect())
        }
        _ => None,
    }
}
