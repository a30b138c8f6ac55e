//! Times [`JumpMap`] beside `pathfinding::astar` on Moving AI maps, each with its `.scen` beside it.
//!
//! `cargo run --release -p tickscope-nav --example search_speed -- MAP..`

#[path = "../tests/nav/oracle.rs"]
mod oracle;

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};
use tickscope_nav::JumpMap;
use tickscope_scenario::{LevelOptions, load_level, load_queries};

/// About so many queries are taken, evenly, from each file.
const QUERIES: usize = 150;
/// Fast work is repeated, to last long enough to time.
const ROUNDS: u32 = 10;

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        let level = load_level(&path, &LevelOptions::default())?;
        let grid = level.grid().ok_or("the level has no tiles")?;
        let all = load_queries(format!("{path}.scen"), grid)?;
        let queries: Vec<_> = all.iter().step_by((all.len() / QUERIES).max(1)).collect();
        let map = JumpMap::new(grid);

        let prepare = time(ROUNDS, || _ = black_box(JumpMap::new(grid)));
        let ours = time(ROUNDS, || {
            queries.iter().for_each(|query| _ = black_box(map.route(query.start, query.goal)));
        }) / queries.len() as u32;
        let astar = time(1, || {
            for query in &queries {
                black_box(oracle::cheapest(grid, query.start, query.goal));
            }
        }) / queries.len() as u32;
        let (ratio, cost) = (astar.div_duration_f64(ours), prepare.div_duration_f64(astar));
        println!(
            "{path}: {ours:.1?} a query, astar {astar:.1?}, {ratio:.1} times as fast; \
             preparing {prepare:.1?}, or {cost:.1} astar queries"
        );
    }
    Ok(())
}

/// The mean time of a round: this thread's CPU time where Linux gives it, or else the clock's.
#[expect(clippy::disallowed_methods, reason = "a benchmark needs a clock")]
fn time(rounds: u32, mut work: impl FnMut()) -> Duration {
    let (clock, before) = (Instant::now(), cpu_time());
    (0..rounds).for_each(|_| work());
    cpu_time().zip(before).map_or(clock.elapsed(), |(after, before)| after - before) / rounds
}

fn cpu_time() -> Option<Duration> {
    // Yielding brings the scheduler's count up to date.
    std::thread::yield_now();
    let stats = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    stats.split(' ').next()?.parse().ok().map(Duration::from_nanos)
}
