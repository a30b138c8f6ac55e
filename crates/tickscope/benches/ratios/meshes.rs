//! Routes among polygons, beside the `polyanya` crate.

use crate::{BenchResult, best_of, report, time};
use std::hint::black_box;
use std::path::Path;
use tickscope::nav::{Berth, Planner, Search, shortest_line};
use tickscope::scenario::{LevelOptions, LineQuery, load_level, load_line_queries};
use tickscope::{Level, Polygons, Region, RegionKind, Vec2};

const RADIUS: f32 = 0.45;
/// So many obstacles are added one by one, and then removed in the same order.
const OBSTACLES: usize = 40;

pub(crate) fn measure() -> BenchResult {
    let Some(folder) = crate::scenes::meshes() else { return Ok(()) };
    for (name, file) in [("arena", "arena.mesh"), ("aurora", "aurora-merged.mesh")] {
        let level = load_level(folder.join(file), &LevelOptions::default())?;
        let queries = load_line_queries(folder.join(format!("{name}.anyangle.scen")))?;
        lengths(name, &level, &queries)?;
        if name == "aurora" {
            speed(&folder.join(file), &level, &queries)?;
            obstacles(&level, &queries)?;
        }
    }
    Ok(())
}

fn lengths(name: &str, level: &Level, queries: &[LineQuery]) -> BenchResult {
    let ratio = |query: &LineQuery| {
        let line = shortest_line(level, query.start, query.goal).ok_or("a query has no route")?;
        Ok(line.windows(2).map(|leg| f64::from(leg[0].distance(leg[1]))).sum::<f64>()
            / query.length)
    };
    let ratios = queries.iter().map(ratio).collect::<Result<Vec<_>, &str>>()?;
    let (least, most) =
        ratios.iter().fold((f64::MAX, 0.0_f64), |(a, b), &it| (a.min(it), b.max(it)));
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    report(
        &format!("{name}: length against the published, mean"),
        mean,
        format_args!("from {least:.5} to {most:.5}"),
    );
    Ok(())
}

fn speed(file: &Path, level: &Level, queries: &[LineQuery]) -> BenchResult {
    let peer: polyanya::Mesh =
        polyanya::PolyanyaFile::from_bytes(&std::fs::read(file)?).try_into()?;
    let each = |ask: &dyn Fn(Vec2, Vec2)| {
        best_of(2, || queries.iter().for_each(|it| ask(it.start, it.goal))) / queries.len() as u32
    };
    let theirs = each(&|from, to| drop(black_box(peer.path(from, to))));
    let ours = each(&|from, to| drop(black_box(shortest_line(level, from, to))));
    report(
        "aurora: a query, in polyanya's time",
        ours.div_duration_f64(theirs),
        format_args!("{ours:.1?} against {theirs:.1?}"),
    );
    // The queries are from the corners of tiles, and a body fits at their centres.
    let planner = planner(level);
    let body = each(&|from, to| drop(black_box(planner.plan(from + 0.5, to + 0.5, Search::Alone))));
    report(
        "  a plan for a body, which polyanya does not make",
        body.div_duration_f64(theirs),
        format_args!("{body:.1?}"),
    );
    Ok(())
}

/// Every time ends with all that the next plan needs.
fn obstacles(level: &Level, queries: &[LineQuery]) -> BenchResult {
    let floors = level.polygons().ok_or("a mesh has polygons")?.floors();
    let fresh =
        || Level::from(Polygons::new(floors.into(), Vec::new()).expect("it has loaded once"));
    let build = best_of(3, || drop(planner(&fresh())));
    let mut level = fresh();
    planner(&level);
    let places = || queries.iter().step_by(queries.len() / OBSTACLES).take(OBSTACLES).enumerate();
    for (what, is_adding) in [("adding", true), ("removing", false)] {
        let mut times = Vec::from_iter(places().map(|(index, query)| {
            let corners = [(0.3, 0.2), (1.6, 0.4), (1.4, 1.7), (0.1, 1.5)]
                .map(|it| query.start + Vec2::from(it));
            let change =
                (index.to_string(), is_adding.then(|| Region::new(RegionKind::Obstacle, corners)));
            time(|| {
                level = level.with_regions([change]).expect("the obstacle is sound");
                planner(&level);
            })
        }));
        times.sort();
        let (usual, worst) = (times[times.len() / 2], times[times.len() - 1]);
        report(
            &format!("aurora: times quicker than building, {what} an obstacle"),
            build.div_duration_f64(usual),
            format_args!("{usual:.1?} (worst {worst:.1?}) against {build:.1?}"),
        );
    }
    Ok(())
}

fn planner(level: &Level) -> Planner<'_> {
    Planner::new(level, Berth::new(level, RADIUS, 0.2 * RADIUS))
}
