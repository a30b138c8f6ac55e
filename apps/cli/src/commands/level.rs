//! `tickscope level`

use crate::input::load_scenario;
use crate::outcome::{Outcome, Refusal, Verdict};
use crate::streams::{Out, note, tell};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use tickscope_core::Registry;
use tickscope_scenario::{LevelOptions, Walls, level_to_ron, load_level_with_objects};

/// Print a level as it was understood
///
/// Tiles are rows of `#` and `.`, and polygons are as a scenario has them. What became of a map's
/// objects goes to stderr.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  tickscope level den312d.map
  tickscope level cave.tmx --walls 'Layer("Rocks")'
  tickscope level world.ldtk --level Entrance --walls 'IntGrid([1, 3])'"#)]
pub(crate) struct Level {
    /// A Moving AI .map, a Tiled .tmx, .tmj or .json, an .ldtk project, an .obj, a .mesh, or a .ron scenario
    file: PathBuf,
    /// What is wall: Layer("name"), Tiles([id, ..]), Shapes, Property("name") or IntGrid([value, ..]) [default: guessed]
    #[arg(long, value_name = "RULE")]
    walls: Option<Walls>,
    /// Which level of an LDtk project [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Take the shapes of a Tiled or LDtk map as they are drawn, and not as tiles
    #[arg(long)]
    polygons: bool,
}

impl Level {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let (level, objects) = self.load(registry)?;
        objects.iter().for_each(|line| tell(format_args!("{line}")));
        if level.polygons().is_some() {
            writeln!(out, "{}", level_to_ron(&level).map_err(Refusal::new)?)?;
            return Ok(Verdict::Fine);
        }
        let grid = level.grid().ok_or(Refusal::new(format_args!(
            "{}: this is a race track or open ground, not a grid; `render` draws a scenario with any level",
            self.file.display()
        )))?;
        grid.to_rows().iter().try_for_each(|row| writeln!(out, "{row}"))?;
        Ok(Verdict::Fine)
    }

    /// The level, and what became of its map's objects.
    fn load(
        &self,
        registry: &Registry,
    ) -> Result<(Arc<tickscope_core::Level>, Vec<String>), Refusal> {
        if !self.file.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron")) {
            let mut options = LevelOptions::default();
            (options.walls, options.level) = (self.walls.clone(), self.level.clone());
            options.polygons = self.polygons;
            let (level, notes, objects) = load_level_with_objects(&self.file, &options)?;
            notes.iter().for_each(note);
            return Ok((level.into(), objects));
        }
        if self.walls.is_some() || self.level.is_some() || self.polygons {
            return Err(Refusal::new(
                "a scenario chooses its own walls and level; give the map's file to try others",
            ));
        }
        let scenario = load_scenario(&self.file, registry)?;
        Ok((scenario.setup().level.clone(), scenario.objects().to_vec()))
    }
}
