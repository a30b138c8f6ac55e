//! Sizing, painting and choosing the level.

use super::values::last_starting_command;
use super::{Draft, refusal, relative, tree};
use crate::{Scenario, limits, write};
use serde_json::json;
use std::path::PathBuf;
use tickscope_core::edit::{Path, to_json};
use tickscope_core::{Command, Error, Grid, IVec2, Level, Terrain};

/// A change to the level. An agent that it leaves in a wall starts on the nearest floor.
#[derive(Clone, Debug, PartialEq)]
pub enum LevelEdit {
    /// So many tiles of this side. The south-west corner stays, and a wall round the edge stays round it.
    Resize {
        /// Columns and rows.
        size: IVec2,
        /// In metres.
        cell: f32,
    },
    /// A level in a file of its own.
    File(PathBuf),
    /// Writes the level of such a file into the scenario, where it can be painted.
    Embed,
}

impl Draft<'_> {
    pub(super) fn edit_level(&mut self, edit: &LevelEdit) -> Result<(), Error> {
        let (level, own_file) = (self.base.setup().level.clone(), &self.base.scenario.text.file);
        match edit {
            &LevelEdit::Resize { size, cell } => {
                let most = limits::SIZED_LEVEL_SIDE;
                if size.min_element() < 1 || size.max_element() > most as i32 {
                    return Err(Error::new(format!("each side must have from 1 to {most} tiles")));
                }
                self.write_level(&match *level.terrain() {
                    Terrain::Open { edges, .. } => {
                        Terrain::Open { size: size.as_vec2() * cell, edges }
                    }
                    _ => Terrain::Grid(resized(level.grid(), size, cell)?),
                })
            }
            LevelEdit::File(path) => {
                // A scenario that is not on disk yet has no folder to start from.
                let name = if own_file.is_file() {
                    relative(path, own_file)
                } else {
                    std::path::absolute(path).unwrap_or(path.clone()).display().to_string()
                };
                self.tree["level"] = json!({"File": {"path": name}});
                self.dig_out()
            }
            LevelEdit::Embed => {
                self.write_map_objects();
                self.write_level(level.terrain())
            }
        }
    }

    /// Writes down the regions and agents that the level's file gives.
    pub(super) fn write_map_objects(&mut self) {
        let setup = self.base.setup();
        if setup.level.regions().len() > 0 {
            *tree::entry(&mut self.tree, &["regions".to_owned()]) = write::regions(&setup.level);
        }
        let placed = setup.agents[self.base.entry_count()..].iter().map(write::agent);
        tree::list(&mut self.tree, "agents").extend(placed);
    }

    /// Writes the region or the polygons that `path` leads into, as they now are in the world.
    /// Returns false if that takes a command: they are in another file, or a command sets them too.
    pub(super) fn write_part_of_level(&mut self, path: &Path) -> Result<bool, Error> {
        let level = self.world.frame().level.clone();
        let is_free = |whole| last_starting_command(self.base.setup(), &whole).is_none();
        match path {
            Path::Region(name, _) if is_free(Path::Region(name.clone(), Vec::new())) => {
                let is_in_map = self.base.setup().level.region(name).is_some()
                    && self.base.tree["regions"].get(&**name).is_none();
                let place = ["regions".to_owned(), name.to_string()];
                match level.region(name) {
                    _ if is_in_map => return Ok(false),
                    Some(region) => *tree::entry(&mut self.tree, &place) = write::region(region),
                    None => tree::remove(&mut self.tree, &place),
                }
            }
            Path::Level(_)
                if is_free(Path::Level(Vec::new())) && self.base.level_file().is_none() =>
            {
                self.tree["level"] = write::level(level.terrain()).map_err(Error::new)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn paint(&mut self, tiles: &[IVec2], cost: u8) -> Result<(), Error> {
        if self.base.setup().level.polygons().is_some() {
            self.world.apply(Command::Paint { tiles: tiles.to_vec(), cost })?;
            for &tile in tiles {
                self.write_part_of_level(&Path::Region(
                    Level::painted_name(tile).into(),
                    Vec::new(),
                ))?;
            }
            return self.dig_out();
        }
        if let Some(file) = self.base.level_file() {
            return Err(Error::new(format!(
                "the level is read from {file}; paint it in its own editor, or copy it into the scene first"
            )));
        }
        self.write_level(self.base.setup().level.painted(tiles, cost)?.terrain())
    }

    fn write_level(&mut self, terrain: &Terrain) -> Result<(), Error> {
        let mut level = write::level(terrain).map_err(Error::new)?;
        let had_cell = self.tree["level"]["Rows"].get("cell").is_some();
        if let Terrain::Grid(grid) = terrain
            && had_cell
        {
            level["Rows"]["cell"] = to_json(&grid.cell());
        }
        self.tree["level"] = level;
        self.dig_out()
    }

    pub(super) fn dig_out(&mut self) -> Result<(), Error> {
        let text = self.text().map_err(refusal)?;
        let setup = Scenario::parse_unchecked(&text.body, &text.file, &*self.base.files)
            .map_err(refusal)?;
        for (entry, spec) in tree::list(&mut self.tree, "agents").iter_mut().zip(&setup.agents) {
            let radius = setup.kinds.get(&spec.kind).map_or(0.0, |kind| kind.body.radius());
            let level = setup.level.for_kind(spec.kind);
            if level.is_wall(spec.at)
                && let Some(floor) = level.nearest_floor(spec.at, radius)
            {
                entry["at"] = to_json(&floor);
            }
        }
        Ok(())
    }
}

/// With no old tiles, it is an empty room.
fn resized(old: Option<&Grid>, size: IVec2, cell: f32) -> Result<Grid, Error> {
    let is_edge =
        |tile: IVec2, size: IVec2| tile.min_element() == 0 || (size - tile).min_element() == 1;
    let is_walled = old.is_none_or(|old| {
        let (width, height) = old.size().into();
        let tiles = (0..height).flat_map(|y| (0..width).map(move |x| IVec2::new(x, y)));
        tiles.filter(|&tile| is_edge(tile, old.size())).all(|tile| old.is_wall(tile))
    });
    Grid::from_fn(size, cell, |tile| match old.filter(|old| old.index_of(tile).is_some()) {
        _ if is_walled && is_edge(tile, size) => Grid::WALL,
        Some(old) if !(is_walled && is_edge(tile, old.size())) => old.cost(tile),
        _ => Grid::FLOOR,
    })?
    .with_origin(old.map(Grid::origin).unwrap_or_default())
}
