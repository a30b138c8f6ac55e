//! `tickscope paths`

use crate::outcome::{Outcome, Refusal, Verdict};
use crate::streams::{Out, tell};
use serde::Serialize;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use tickscope_nav::JumpMap;
use tickscope_scenario::{LevelOptions, load_level, load_queries};

/// Answer a Moving AI query file with the search that `pathing.follow` uses
///
/// Routes have eight neighbours and cut no corners. Each is built in full, on one thread.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope paths den520d.map den520d.map.scen
  tickscope paths den520d.map den520d.map.scen --json")]
pub(crate) struct Paths {
    /// A Moving AI .map, or another grid level
    map: PathBuf,
    /// Its .scen file
    scen: PathBuf,
    /// Print the lengths and the times as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answers {
    /// In tiles; `None` where there is no route.
    lengths: Vec<Option<f64>>,
    prepare_ms: f64,
    /// The mean for a query.
    query_us: f64,
}

impl Paths {
    pub(crate) fn run(self, out: &mut Out) -> Outcome {
        let level = load_level(&self.map, &LevelOptions::default())?;
        let grid = level.grid().ok_or(Refusal::new(format_args!(
            "{}: this level has no tiles to search; give a Moving AI .map",
            self.map.display()
        )))?;
        let queries = load_queries(&self.scen, grid)?;

        let (map, preparing) = timed(|| JumpMap::new(grid));
        let routes = queries.iter().map(|query| map.route(query.start, query.goal));
        let (lengths, searching) = timed(|| routes.map(|route| Some(route?.length())).collect());
        let answers = Answers {
            lengths,
            prepare_ms: preparing.as_secs_f64() * 1e3,
            query_us: searching.as_secs_f64() * 1e6 / queries.len().max(1) as f64,
        };
        if self.json {
            out.json_line(&answers)?
        } else {
            answers.write(out)?
        }
        Ok(Verdict::Fine)
    }
}

impl Answers {
    fn write(&self, out: &mut Out) -> std::io::Result<()> {
        for length in &self.lengths {
            match length {
                Some(length) => writeln!(out, "{length:.4}")?,
                None => writeln!(out, "no route")?,
            }
        }
        out.flush()?;
        let Self { lengths, prepare_ms, query_us } = self;
        let count = lengths.len();
        tell(format_args!(
            "{count} queries, {query_us:.1} µs each, after {prepare_ms:.1} ms of preparing"
        ));
        Ok(())
    }
}

#[expect(clippy::disallowed_methods, reason = "the times are reported, and decide nothing")]
fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}
