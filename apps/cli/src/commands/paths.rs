//! `tickscope paths`

use crate::input::load_scenario;
use crate::outcome::{Outcome, Refusal, Verdict};
use crate::streams::{Out, tell};
use serde::Serialize;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use tickscope_core::{Registry, Vec2};
use tickscope_nav::{JumpMap, route_tiles, shortest_line};
use tickscope_scenario::{LevelOptions, load_level, load_line_queries, load_queries};

/// Answer a Moving AI query file with shortest routes
///
/// On tiles, routes have eight neighbours and cut no corners. On polygons they are for a point, at any
/// angle, in the level's own coordinates. Each is built in full, on one thread.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope paths den520d.map den520d.map.scen
  tickscope paths den520d.map den520d.map.scen --json")]
pub(crate) struct Paths {
    /// A Moving AI .map, another level of tiles or polygons, or a .ron scenario that has one
    map: PathBuf,
    /// Its .scen file
    scen: PathBuf,
    /// Print the lengths and the times as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answers {
    /// In tiles, or on polygons in metres; `None` where there is no route.
    lengths: Vec<Option<f64>>,
    prepare_ms: f64,
    /// The mean for a query.
    query_us: f64,
}

impl Paths {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let level = match self.map.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron")) {
            true => load_scenario(&self.map, registry)?.into_setup().level,
            false => load_level(&self.map, &LevelOptions::default())?.into(),
        };
        let answers = if let Some(grid) = level.grid() {
            let queries = load_queries(&self.scen, grid)?;
            let (map, preparing) = timed(|| JumpMap::new(&route_tiles(&level, grid)));
            Answers::of(&queries, preparing, |it| Some(map.route(it.start, it.goal)?.length()))
        } else if level.polygons().is_some() {
            let queries = load_line_queries(&self.scen)?;
            let (_, preparing) = timed(|| shortest_line(&level, Vec2::ZERO, Vec2::ZERO));
            Answers::of(&queries, preparing, |query| {
                let line = shortest_line(&level, query.start, query.goal)?;
                Some(line.windows(2).map(|leg| leg[0].as_dvec2().distance(leg[1].as_dvec2())).sum())
            })
        } else {
            return Err(Refusal::new(format_args!(
                "{}: this level has no tiles or polygons to search; give a Moving AI .map, or a mesh",
                self.map.display()
            )));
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
    fn of<Q>(queries: &[Q], preparing: Duration, length: impl Fn(&Q) -> Option<f64>) -> Self {
        let (lengths, searching) = timed(|| queries.iter().map(length).collect());
        Self {
            lengths,
            prepare_ms: preparing.as_secs_f64() * 1e3,
            query_us: searching.as_secs_f64() * 1e6 / queries.len().max(1) as f64,
        }
    }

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
