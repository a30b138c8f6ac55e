//! The exact search and the planner of `pathing.follow`, beside `pathfinding::astar`.

use crate::{BenchResult, best_of, report};
use std::hint::black_box;
use std::path::Path;
use tickscope::nav::{Berth, JumpMap, Planner, Search};
use tickscope::scenario::load_queries;
use tickscope::{Grid, IVec2, Level, Rng, Vec2};

const GAME_MAPS: [&str; 4] = ["dao/den520d", "dao/brc202d", "sc1/Aftershock", "rooms/16room_000"];
const RANDOM_MAP: &str = "random/random512-10-0";
/// About so many queries are taken, evenly, from each file.
const QUERIES: usize = 150;

pub(crate) fn measure() -> BenchResult {
    let Some(folder) = crate::scenes::maps() else { return Ok(()) };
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
    for (what, radius, has_costs) in [
        ("on plain floor", 0.4, false),
        ("with terrain costs", 0.4, true),
        ("for a wide body", 0.6, false),
    ] {
        let (mut product, mut costs) = (1.0, Vec::new());
        for name in GAME_MAPS {
            product *= plans_on_map(&folder, name, (radius, has_costs), &mut costs)?;
        }
        costs.sort_by(f64::total_cmp);
        let (mean, count) = (costs.iter().sum::<f64>() / costs.len() as f64, costs.len());
        report(
            &format!("times as fast as astar, a whole plan {what}"),
            f64::sqrt(product).sqrt(),
            format_args!(
                "it costs {mean:.3} of astar's; 99% at most {:.3}, and at worst {:.3}",
                costs[count * 99 / 100],
                costs[count - 1]
            ),
        );
    }
    Ok(())
}

/// Returns how many times faster the planner is, and adds what each of its routes costs against the cheapest on the tiles.
fn plans_on_map(
    folder: &Path,
    name: &str,
    (radius, has_costs): (f32, bool),
    costs: &mut Vec<f64>,
) -> Result<f64, Box<dyn std::error::Error>> {
    let plain = crate::scenes::level(&folder.join(format!("{name}.map")));
    let plain = plain.grid().ok_or("the level has no tiles")?;
    // No wide body passes the one-tile doors of a map of rooms, so that is made twice as large.
    let scale = if radius > 0.5 && name.starts_with("rooms") { 2 } else { 1 };
    // Squares of 12 tiles, of which one in five costs from 2 to 5.
    let mud = |tile: IVec2| {
        let mut rng = Rng::new((tile.x / 12) as u64, "mud").keyed((tile.y / 12) as u64);
        if has_costs && rng.chance(0.2) { 2 + rng.below(4) as u8 } else { 1 }
    };
    let grid =
        Grid::from_fn(plain.size() * scale, 1.0, |tile| plain.cost(tile / scale) * mud(tile))?;
    // A wide body stands on the corner between four tiles of floor.
    let side = if radius > 0.5 { 2 } else { 1 };
    let fits = |tile: IVec2| {
        (0..side * side).all(|it| !grid.is_wall(tile + IVec2::new(it % side, it / side)))
    };
    let peer =
        Peer::new(&Grid::from_fn(grid.size(), 1.0, |tile| grid.cost(tile) * u8::from(fits(tile)))?);
    let all = load_queries(folder.join(format!("{name}.map.scen")), plain)?;
    let some = all
        .iter()
        .step_by((all.len() / QUERIES).max(1))
        .map(|it| (it.start * scale, it.goal * scale))
        .filter(|&(from, to)| fits(from) && fits(to) && from != to);
    let queries = Vec::from_iter(
        some.filter_map(|(from, to)| Some((from, to, peer.route::<true>(from, to)?.1))),
    );

    let level = Level::from(grid.clone());
    let (planner, place) =
        (Planner::new(&level, Berth::new(&level, radius, 0.0)), |tile: IVec2| {
            tile.as_vec2() + side as f32 / 2.0
        });
    planner.prepare();
    for &(from, to, cheapest) in &queries {
        let (mut points, mut is_whole) = (vec![place(from)], false);
        while !is_whole {
            let plan = planner.plan(points[points.len() - 1], place(to), Search::Alone);
            is_whole = plan.beyond == 0.0;
            points.extend(plan.points);
        }
        let cost_of = |leg: &[Vec2]| {
            let (length, count) =
                (leg[0].distance(leg[1]), (20.0 * leg[0].distance(leg[1])).ceil());
            let samples = (0..count as u32)
                .map(|it| grid.cost(grid.tile_at(leg[0].lerp(leg[1], (it as f32 + 0.5) / count))));
            samples.map(|cost| f64::from(f32::from(cost) * length / count)).sum::<f64>()
        };
        costs.push(points.windows(2).map(cost_of).sum::<f64>() / cheapest);
    }
    let each = |tries, ask: &dyn Fn(IVec2, IVec2)| {
        best_of(tries, || queries.iter().for_each(|it| ask(it.0, it.1))) / queries.len() as u32
    };
    let ours =
        each(5, &|from, to| drop(black_box(planner.plan(place(from), place(to), Search::Alone))));
    let astar = each(2, &|from, to| {
        drop(black_box(if has_costs {
            peer.route::<true>(from, to)
        } else {
            peer.route::<false>(from, to)
        }))
    });
    println!("  {name}: {ours:.1?} a plan, astar {astar:.1?}");
    Ok(astar.div_duration_f64(ours))
}

/// Returns how many times faster the exact search is.
fn on_map(folder: &Path, name: &str) -> Result<f64, Box<dyn std::error::Error>> {
    let level = crate::scenes::level(&folder.join(format!("{name}.map")));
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
            peer.route::<false>(from, to).map(|(_, length)| length),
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
    let astar = best_of(2, || {
        queries.iter().for_each(|&(from, to)| _ = black_box(peer.route::<false>(from, to)))
    }) / count;
    let ratio = astar.div_duration_f64(our_query);
    println!("  {name}: {our_query:.1?} a query, astar {astar:.1?}, {ratio:.0} times as fast");
    Ok(ratio)
}

/// `pathfinding::astar` at its best: flat indices, each tile's legal steps worked out beforehand,
/// whole-number costs, the octile estimate, and no allocation in the successor function.
struct Peer {
    width: i32,
    /// For each tile, a bit for each of `STEPS` that is legal.
    steps: Vec<u8>,
    costs: Vec<u8>,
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
        Self {
            width,
            steps: (0..grid.costs().len() as i32).map(legal).collect(),
            costs: grid.costs().to_vec(),
        }
    }

    fn route<const HAS_COSTS: bool>(&self, from: IVec2, to: IVec2) -> Option<(Vec<i32>, f64)> {
        let (width, goal) = (self.width, to.y * self.width + to.x);
        let offsets = STEPS.map(|(x, y)| y * width + x);
        let successors = |&here: &i32| {
            let mut legal = self.steps[here as usize];
            std::iter::from_fn(move || {
                let bit = (legal != 0).then(|| legal.trailing_zeros() as usize)?;
                legal &= legal - 1;
                let (next, length) =
                    (here + offsets[bit], if bit < 4 { STRAIGHT } else { DIAGONAL });
                let both = || u32::from(self.costs[here as usize] + self.costs[next as usize]);
                Some((next, if HAS_COSTS { length * both() / 2 } else { length }))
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
