//! `tickscope level`

use crate::input::load_scenario;
use crate::outcome::{Outcome, Refusal, Verdict};
use crate::streams::{Out, note};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use tickscope_core::Registry;
use tickscope_scenario::{LevelOptions, Walls, load_level_with_notes};

/// Print a grid level as rows of `#` and `.`, as it was understood
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  tickscope level den312d.map
  tickscope level cave.tmx --walls 'Layer("Rocks")'
  tickscope level world.ldtk --level Entrance --walls 'IntGrid([1, 3])'"#)]
pub(crate) struct Level {
    /// A Moving AI .map, a Tiled .tmx, .tmj or .json, an .ldtk project, or a .ron scenario
    file: PathBuf,
    /// What is wall: Layer("name"), Tiles([id, ..]), Shapes, Property("name") or IntGrid([value, ..]) [default: guessed]
    #[arg(long, value_name = "RULE")]
    walls: Option<Walls>,
    /// Which level of an LDtk project [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
}

impl Level {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let level = self.load(registry)?;
        let grid = level.grid().ok_or(Refusal::new(format_args!(
            "{}: this is a race track or open ground, not a grid; `render` draws a scenario with any level",
            self.file.display()
        )))?;
        grid.to_rows().iter().try_for_each(|row| writeln!(out, "{row}"))?;
        Ok(Verdict::Fine)
    }

    fn load(&self, registry: &Registry) -> Result<Arc<tickscope_core::Level>, Refusal> {
        if !self.file.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron")) {
            let mut options = LevelOptions::default();
            (options.walls, options.level) = (self.walls.clone(), self.level.clone());
            let (level, notes) = load_level_with_notes(&self.file, &options)?;
            notes.iter().for_each(note);
            return Ok(level.into());
        }
        if self.walls.is_some() || self.level.is_some() {
            return Err(Refusal::new(
                "a scenario chooses its own walls and level; give the map's file to try others",
            ));
        }
        Ok(load_scenario(&self.file, registry)?.into_setup().level)
    }
}
