//! The search that `pathing.follow` uses, beside `pathfinding::astar`.

use crate::{BenchResult, best_of, report};
use std::hint::black_box;
use std::path::Path;
use tickscope::nav::JumpMap;
use tickscope::scenario::{LevelOptions, load_level, load_queries};
use tickscope::{Command, Grid, IVec2, Setup, World};

const GAME_MAPS: [&str; 4] = ["dao/den520d", "dao/brc202d", "sc1/Aftershock", "rooms/16room_000"];
const RANDOM_MAP: &str = "random/random512-10-0";
/// About so many queries are taken, evenly, from each file.
const QUERIES: usize = 150;

pub(crate) fn measure() -> BenchResult {
    let default = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/movingai");
    let folder = std::env::var_os("MOVINGAI").map_or(default, Into::into);
    if !folder.is_dir() {
        println!(
            "  skipped: set MOVINGAI to a folder of Moving AI maps, such as dao/den520d.map with its .scen"
        );
        return Ok(());
    }
    let mut product = 1.0;
    for name in GAME_MAPS {
        product *= on_map(&folder, name)?;
    }
    let mean = product.sqrt().sqrt();
    report("times as fast as astar, game maps (geometric mean)", mean, format_args!(""));
    report(
        "times as fast as astar, random512-10-0",
        on_map(&folder, RANDOM_MAP)?,
        format_args!(""),
    );
    Ok(())
}

/// Reports the cost of preparing one map, and returns how many times faster its queries are.
fn on_map(folder: &Path, name: &str) -> Result<f64, Box<dyn std::error::Error>> {
    let level = std::sync::Arc::new(load_level(
        folder.join(format!("{name}.map")),
        &LevelOptions::default(),
    )?);
    let grid = level.grid().ok_or("the level has no tiles")?;
    let all = load_queries(folder.join(format!("{name}.map.scen")), grid)?;
    let queries: Vec<_> = all
        .iter()
        .step_by((all.len() / QUERIES).max(1))
        .map(|query| (query.start, query.goal))
        .collect();
    let (ours, peer) = (JumpMap::new(grid), Peer::new(grid));
    for &(from, to) in queries.iter().step_by(10) {
        let (ours, theirs) = (
            ours.route(from, to).map(|route| route.length()),
            peer.route(from, to).map(|(_, length)| length),
        );
        assert!(
            (ours.unwrap_or(-1.0) - theirs.unwrap_or(-1.0)).abs() < 1e-3,
            "the two searches disagree"
        );
    }

    let count = queries.len() as u32;
    let our_query =
        best_of(10, || queries.iter().for_each(|&(from, to)| _ = black_box(ours.route(from, to))))
            / count;
    let astar =
        best_of(2, || queries.iter().for_each(|&(from, to)| _ = black_box(peer.route(from, to))))
            / count;
    let ratio = astar.div_duration_f64(our_query);
    println!("  {name}: {our_query:.1?} a query, astar {astar:.1?}, {ratio:.0} times as fast");

    // Painting makes a new level, whose tables are built whole, so this bounds preparing too.
    let world =
        World::new(&tickscope::Registry::new(), Setup::default().with_level(level.clone()))?;
    let repair = best_of(10, || {
        let mut world = world.clone();
        world
            .apply(Command::Paint { tiles: vec![queries[0].0], cost: Grid::WALL })
            .expect("the tile is on the map");
        world.frame().level.grid().map(JumpMap::new)
    });
    report(
        "  painting a wall and preparing anew, in astar queries",
        repair.div_duration_f64(astar),
        format_args!("{repair:.1?}"),
    );
    Ok(ratio)
}

/// `pathfinding::astar` at its best: flat indices, each tile's legal steps worked out beforehand,
/// whole-number costs, the octile estimate, and no allocation in the successor function.
struct Peer {
    width: i32,
    /// For each tile, a bit for each of `STEPS` that is legal.
    steps: Vec<u8>,
}

const STEPS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
const STRAIGHT: u32 = 2378;
const DIAGONAL: u32 = 3363;

impl Peer {
    fn new(grid: &Grid) -> Self {
        let width = grid.size().x;
        let legal = |index: i32| {
            let is_floor = |x, y| !grid.is_wall(IVec2::new(index % width + x, index / width + y));
            let bit = |(bit, &(x, y)): (usize, &(i32, i32))| {
                u8::from(is_floor(x, y) && is_floor(x, 0) && is_floor(0, y)) << bit
            };
            STEPS.iter().enumerate().map(bit).sum()
        };
        Self { width, steps: (0..grid.costs().len() as i32).map(legal).collect() }
    }

    fn route(&self, from: IVec2, to: IVec2) -> Option<(Vec<i32>, f64)> {
        let (width, goal) = (self.width, to.y * self.width + to.x);
        let offsets = STEPS.map(|(x, y)| y * width + x);
        let successors = |&here: &i32| {
            let mut legal = self.steps[here as usize];
            std::iter::from_fn(move || {
                let bit = (legal != 0).then(|| legal.trailing_zeros() as usize)?;
                legal &= legal - 1;
                Some((here + offsets[bit], if bit < 4 { STRAIGHT } else { DIAGONAL }))
            })
        };
        let estimate = |&here: &i32| {
            let (x, y) = ((here % width).abs_diff(to.x), (here / width).abs_diff(to.y));
            STRAIGHT * x.max(y) + (DIAGONAL - STRAIGHT) * x.min(y)
        };
        let (route, cost) = pathfinding::prelude::astar(
            &(from.y * width + from.x),
            successors,
            estimate,
            |&here| here == goal,
        )?;
        Some((route, f64::from(cost) / f64::from(STRAIGHT)))
    }
}
