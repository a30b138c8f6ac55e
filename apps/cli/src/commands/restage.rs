//! `tickscope restage`

use crate::files::keep_apart;
use crate::input::open_timeline;
use crate::outcome::{Context, Outcome, Verdict};
use crate::streams::{Out, note};
use serde_json::json;
use std::path::PathBuf;
use tickscope_core::{Name, Registry, edit};
use tickscope_scenario::write_scenario;
use tickscope_timeline::RestageOptions;

/// Write a scenario whose tick 0 is a moment of a recording, and say how far it drifts from that
#[derive(clap::Args)]
#[command(
    after_help = "Agents with a stack think and move. The others, and those that took a player's input, follow
their recorded trails. Whatever else the game did is replayed.

Examples:
  tickscope restage bug.mcap --tick 36000 --out moment.ron
  tickscope restage bug.mcap --tick 36000 --out moment.ron --follow guard-2 --physics Rapier2d"
)]
pub(crate) struct Restage {
    /// A recording, of a game or of our own world
    recording: PathBuf,
    /// The moment
    #[arg(long, value_name = "N")]
    tick: u64,
    /// The scenario to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The scenario's length [default: the rest of the recording, from 10 to 30 seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    ticks: Option<u64>,
    /// Have this agent follow its recorded trail
    #[arg(long, value_name = "NAME")]
    follow: Vec<String>,
    /// Have this agent move in our world
    #[arg(long, value_name = "NAME")]
    think: Vec<String>,
    /// What moves the bodies [default: as the recording's scenario or kinds say]
    #[arg(long, value_parser = ["Kinematic", "Rapier2d", "Rapier3d"])]
    physics: Option<String>,
    /// Restage this branch [default: the one in view when it was saved]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Print the drift and who follows a trail as JSON
    #[arg(long)]
    json: bool,
}

impl Restage {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let mut timeline = open_timeline(&self.recording, self.branch.as_deref(), registry)?;
        let kinds_file = timeline.recording().and_then(|it| it.kinds_file()).map(PathBuf::from);
        let inputs = Vec::from_iter(kinds_file.into_iter().chain([self.recording.clone()]));
        keep_apart("--out", &self.out, &inputs)?;
        timeline.current().history.tick(self.tick).about("--tick")?;

        let mut options = RestageOptions::default();
        options.ticks = self.ticks;
        options.physics = self.physics.map(|name| edit::read(&name.into())).transpose()?;
        options.follow = self.follow.into_iter().map(Name::from).collect();
        options.think = self.think.into_iter().map(Name::from).collect();
        let restaging = timeline.restage(self.tick, &options).about(self.recording.display())?;
        write_scenario(&restaging.setup, &self.out)?;
        restaging.notes.iter().for_each(note);

        let restaged = restaging.setup.restaged.unwrap_or_default();
        if self.json {
            let drift = edit::to_json(&restaging.drift);
            out.json_line(
                &json!({"ticks": restaging.setup.ticks, "follow": restaged.follow, "drift": drift}),
            )?;
            return Ok(Verdict::Fine);
        }
        let (all, following) = (restaged.agents.len(), restaged.follow.len());
        out.line(format_args!(
            "{}: {} ticks; agents that think: {}, that follow their trails: {following}",
            self.out.display(),
            restaging.setup.ticks,
            all - following
        ))?;
        restaged
            .drift_text(restaging.setup.tick_rate)
            .into_iter()
            .try_for_each(|text| out.line(text))?;
        Ok(Verdict::Fine)
    }
}
