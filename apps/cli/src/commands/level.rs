//! `tickscope level`

use crate::outcome::{Outcome, Refusal, Verdict};
use crate::streams::Out;
use std::io::Write;
use std::path::PathBuf;
use tickscope_scenario::{LevelOptions, Walls, load_level};

/// Print a grid level as rows of `#` and `.`, as it was understood
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  tickscope level den312d.map
  tickscope level cave.tmx --walls 'Layer("Rocks")'
  tickscope level world.ldtk --level Entrance --walls 'IntGrid([1, 3])'"#)]
pub(crate) struct Level {
    /// A Moving AI .map, a Tiled .tmx, .tmj or .json, or an .ldtk project
    file: PathBuf,
    /// What is wall: Layer("name"), Tiles([id, ..]), Shapes or IntGrid([value, ..]) [default: guessed]
    #[arg(long, value_name = "RULE")]
    walls: Option<Walls>,
    /// Which level of an LDtk project [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
}

impl Level {
    pub(crate) fn run(self, out: &mut Out) -> Outcome {
        let mut options = LevelOptions::default();
        (options.walls, options.level) = (self.walls, self.level);
        let level = load_level(&self.file, &options)?;
        let grid = level.grid().ok_or(Refusal::new(format_args!(
            "{}: this is a race track, not a grid; name it in a scenario and use `render` to see it",
            self.file.display()
        )))?;
        grid.to_rows().iter().try_for_each(|row| writeln!(out, "{row}"))?;
        Ok(Verdict::Fine)
    }
}
