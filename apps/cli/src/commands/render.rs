//! `tickscope render`

use crate::files::{is_png, keep_apart, write_picture};
use crate::input::RunArgument;
use crate::outcome::{Context, Outcome};
use crate::viewport::View;
use std::path::PathBuf;
use tickscope_core::{Registry, Watch};
use tickscope_scene::{Scene, Trails};

/// Draw one tick as the inspector's viewport would, to an SVG or PNG file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope render bug.mcap --tick 212 --out bug.svg
  tickscope render bug.mcap --tick 212 --out bug.png --agent grunt --span 12 --theme light
  tickscope render driving/classic --tick 600 --out derby.png --camera orbit")]
pub(crate) struct Render {
    /// The tick, counted from 0
    #[arg(long, value_name = "N")]
    tick: u64,
    /// The file to write, ending in .svg or .png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Select this agent, so that it is ringed and its gizmos stand out
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    run: RunArgument,
}

impl Render {
    pub(crate) fn run(self, registry: &Registry) -> Outcome {
        is_png("--out", &self.out)?;
        let run = self.run.open(registry)?;
        run.check_tick(self.tick)?;
        keep_apart("--out", &self.out, &run.files)?;

        let trail_start = run.tick_before(self.tick, Trails::SECONDS)?;
        let watch = self.agent.iter().fold(Watch::default(), |watch, name| watch.and(&**name));
        let mut ticks = run.detailed_ticks(trail_start, watch);
        let mut trails = Trails::default();
        let wanted = ticks.find(|tick| {
            let selected = self.agent.as_ref().and_then(|name| tick.frame.named(name));
            trails.push(&tick.frame, selected.map(|agent| agent.id));
            tick.frame.tick == self.tick
        });
        let verdict = ticks.finish()?;
        let Some(tick) = wanted else { return Ok(verdict) };

        let selected = self.agent.as_ref().map(|name| tick.frame.find(name));
        let selected = selected.transpose().about("--agent")?;
        let mut scene = Scene::new(&tick, &run.setup);
        (scene.trails, scene.selected) = (Some(&trails), selected.map(|agent| agent.id));
        let picture = scene.draw(&self.view.camera(&tick, selected), &self.view.options(&tick));
        write_picture("--out", &self.out, &picture)?;
        Ok(verdict)
    }
}
