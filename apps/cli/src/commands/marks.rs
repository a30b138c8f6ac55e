//! `tickscope marks`

use crate::outcome::{Outcome, Verdict};
use crate::streams::{Out, warn};
use serde_json::{Value, json};
use std::io::Write;
use std::path::PathBuf;
use tickscope_timeline::Recording;

/// List the marks that a game put in its recording
#[derive(clap::Args)]
#[command(after_help = "Example:
  tickscope marks bugs/stuck-guard-1-36120.mcap")]
pub(crate) struct Marks {
    /// A recording
    recording: PathBuf,
    /// Print them as JSON
    #[arg(long)]
    json: bool,
}

impl Marks {
    pub(crate) fn run(self, out: &mut Out) -> Outcome {
        let recording = Recording::open(&self.recording)?;
        recording.warning().into_iter().for_each(warn);
        let marks = recording.marks();
        if self.json {
            let marks = marks.iter().map(|mark| json!({"tick": mark.tick, "text": mark.text}));
            out.json_line(&json!({ "marks": Value::from_iter(marks) }))?;
        } else if marks.is_empty() {
            writeln!(out, "no marks")?;
        } else {
            marks
                .iter()
                .try_for_each(|it| out.line(format_args!("tick {}: {}", it.tick, it.text)))?;
        }
        Ok(Verdict::Fine)
    }
}
