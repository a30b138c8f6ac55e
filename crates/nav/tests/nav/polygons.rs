//! Routes among polygons, judged against plain geometry.

use pathfinding::prelude::{bfs_reach, dijkstra};
use std::f32::consts::TAU;
use tickscope_core::{IVec2, Level, Polygons, Region, RegionKind, Rng, Vec2, math};
use tickscope_nav::{Berth, Obstacle, Plan, Planner, Search, has_room, in_sight, shortest_line};

const SIDE: f32 = 16.0;

type Polygon = Vec<Vec2>;

fn rect(min: (f32, f32), max: (f32, f32)) -> Polygon {
    tickscope_core::Rect { min: min.into(), max: max.into() }.corners().into()
}

fn level(floors: Vec<Polygon>, walls: Vec<Polygon>) -> Level {
    Polygons::new(floors, walls).unwrap().into()
}

fn with_obstacles(level: &Level, walls: &[Polygon]) -> Level {
    let obstacle = |wall: &Polygon| Some(Region::new(RegionKind::Obstacle, wall.clone()));
    let named = walls.iter().enumerate().map(|(index, wall)| (index.to_string(), obstacle(wall)));
    level.with_regions(named).unwrap()
}

/// A square room full of stars, boxes and thin planks, which overlap each other and its sides.
struct Clutter {
    floor: Polygon,
    walls: Vec<Polygon>,
}

impl Clutter {
    fn new(rng: &mut Rng) -> Self {
        let corner = [Vec2::ZERO, Vec2::new(-310.3, 140.7)][rng.below(2)];
        let is_square = rng.chance(0.3);
        let wall = |rng: &mut Rng| {
            let middle = corner + Vec2::new(rng.range(0.0, SIDE), rng.range(0.0, SIDE));
            let (turn, corners) = (rng.range(0.0, TAU), 3 + rng.below(7));
            let half = Vec2::new(rng.range(0.3, 3.0), rng.range(0.02, 0.6));
            let plank = rect((-half).into(), half.into()).into_iter();
            match rng.below(2) {
                _ if is_square => {
                    let size = Vec2::new(1.0 + rng.below(3) as f32, 1.0 + rng.below(2) as f32);
                    let min = corner + (middle - corner).floor();
                    rect(min.into(), (min + size).into())
                }
                0 => plank.map(|it| middle + math::rotate(it, turn)).collect(),
                _ => Vec::from_iter((0..corners).map(|step| {
                    let way = math::direction(turn + TAU * step as f32 / corners as f32);
                    middle + way * rng.range(0.3, 1.6)
                })),
            }
        };
        let walls = (0..8 + rng.below(28)).map(|_| wall(rng)).collect();
        Self { floor: rect(corner.into(), (corner + SIDE).into()), walls }
    }

    /// With its walls in the terrain, as obstacles, and as half of each.
    fn levels(&self) -> [Level; 3] {
        [self.walls.len(), 0, self.walls.len() / 2].map(|fixed| {
            let terrain = level(vec![self.floor.clone()], self.walls[..fixed].into());
            with_obstacles(&terrain, &self.walls[fixed..])
        })
    }

    fn edges(polygon: &Polygon) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
        polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
    }

    /// 0 inside a wall.
    fn clearance(&self, at: Vec2) -> f32 {
        let holds = |polygon| {
            let is_east = |&(a, b): &(Vec2, Vec2)| {
                (a.y <= at.y) != (b.y <= at.y) && ((b - a).perp_dot(at - a) > 0.0) == (b.y > a.y)
            };
            Self::edges(polygon).filter(is_east).count() % 2 == 1
        };
        let edges = self.walls.iter().chain([&self.floor]).flat_map(Self::edges);
        let nearest = edges.map(|(a, b)| math::nearest_on_segment(at, a, b).distance(at));
        let is_free = holds(&self.floor) && !self.walls.iter().any(holds);
        if is_free { nearest.fold(f32::MAX, f32::min) } else { 0.0 }
    }

    fn free_place(&self, rng: &mut Rng, radius: f32) -> Option<Vec2> {
        let place = |_| self.floor[0] + Vec2::new(rng.range(0.0, SIDE), rng.range(0.0, SIDE));
        (0..500).map(place).find(|&at| self.clearance(at) > radius)
    }
}

fn plan(level: &Level, radius: f32, from: Vec2, goal: Vec2) -> Plan {
    Planner::new(level, Berth::new(level, radius, 0.2 * radius)).plan(from, goal, Search::Alone)
}

fn length(points: &[Vec2]) -> f32 {
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

fn check_bodies(seeds: std::ops::Range<u64>) {
    const STEP: f32 = 0.1;
    for seed in seeds {
        let rng = &mut Rng::new(seed, "bodies");
        let (clutter, radius) = (Clutter::new(rng), rng.range(0.1, 0.7));
        let Some(from) = clutter.free_place(rng, radius + STEP) else { continue };
        let place = |spot: IVec2| from + spot.as_vec2() * STEP;
        let (levels, room) = (clutter.levels(), 1.01 * radius + STEP / 2.0);
        let beside = |&spot: &IVec2| {
            let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| spot + side);
            sides.into_iter().filter(|&it| levels[0].nearest_wall(place(it), room).is_none())
        };
        let reached: Vec<_> = bfs_reach(IVec2::ZERO, beside).collect();
        for trip in 0..8 {
            let anywhere =
                clutter.floor[0] + Vec2::new(rng.range(-1.0, 17.0), rng.range(-1.0, 17.0));
            let goal = if trip < 4 { place(reached[rng.below(reached.len())]) } else { anywhere };
            let nearest =
                reached.iter().map(|&it| place(it).distance(goal)).fold(f32::MAX, f32::min);
            let plans = levels.each_ref().map(|level| plan(level, radius, from, goal));
            for (plan, which) in plans.iter().zip(0..) {
                let case = format!("seed {seed}, trip {trip}, level {which}: {plan:?}");
                assert!(trip >= 4 || plan.obstacle.is_none(), "{case}");
                assert_eq!(plan.obstacle.is_none(), plans[0].obstacle.is_none(), "{case}");
                assert!(plan.end.distance(goal) <= nearest + 2.0 * radius, "{nearest} in {case}");
                let last = (plan.beyond == 0.0).then_some(plan.end);
                let way: Vec<_> =
                    [from].into_iter().chain(plan.points.clone()).chain(last).collect();
                for leg in way.windows(2) {
                    let steps = (leg[0].distance(leg[1]) / STEP) as usize + 1;
                    let along = (0..=steps).map(|it| leg[0].lerp(leg[1], it as f32 / steps as f32));
                    let least = along.map(|at| clutter.clearance(at)).fold(f32::MAX, f32::min);
                    assert!(least > 0.99 * radius, "{least} at {leg:?} in {case}");
                }
            }
        }
    }
}

#[test]
fn a_body_gets_wherever_it_fits_and_touches_no_wall() {
    check_bodies(0..40);
}

#[test]
#[ignore = "many long runs"]
fn it_does_so_in_a_thousand_rooms() {
    check_bodies(40..1000);
}

#[test]
fn a_points_line_is_as_short_as_any_from_corner_to_corner() {
    for seed in 0..150 {
        let rng = &mut Rng::new(seed, "points");
        let clutter = Clutter::new(rng);
        let levels = clutter.levels();
        let ends = [(); 2].map(|()| clutter.free_place(rng, 0.01).unwrap());
        let off_corners = clutter.walls.iter().flat_map(|wall| {
            let sides = Clutter::edges(wall).zip(Clutter::edges(wall).cycle().skip(1));
            sides.map(|((a, b), (_, c))| {
                b + ((b - a).normalize() + (b - c).normalize()).normalize() * 0.002
            })
        });
        let places: Vec<_> = ends.into_iter().chain(off_corners).collect();
        let steps = |&from: &usize| {
            let (places, level) = (&places, &levels[0]);
            let seen =
                (0..places.len()).filter(move |&to| in_sight(level, places[from], places[to]));
            seen.map(move |to| (to, (places[from].distance(places[to]) * 1e5) as u64))
        };
        let best = dijkstra(&0, steps, |&it| it == 1).map(|(_, cost)| cost as f32 / 1e5);
        for level in &levels {
            let found = shortest_line(level, ends[0], ends[1]).map(|line| length(&line));
            let agree = found.zip(best).map_or(found == best, |(a, b)| (a - b).abs() < 0.03);
            assert!(agree, "seed {seed}: {found:?} against {best:?}");
        }
    }
}

#[test]
fn a_gap_is_passed_if_and_only_if_the_body_fits_to_within_a_hundredth() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed, "gap");
        let (gap, turn) = (rng.range(0.2, 3.0), rng.range(0.0, TAU));
        let shift = Vec2::new(rng.range(-400.0, 400.0), rng.range(-400.0, 400.0));
        let moved = |at: Vec2| shift + math::rotate(at, turn);
        // A spike or a block hangs over a long flat wall, or over another spike.
        let (x, flat) = (rng.range(12.0, 28.0), [0.0, 3.0][rng.below(2)]);
        let low = [0.0, 2.0][rng.below(2)];
        let upper = [(x, low + gap), (x + flat, low + gap), (x + 4.0, 21.0), (x - 3.0, 21.0)];
        let lower = [(x, low), (x - 1.0, -1.0), (x + 2.0, -1.0)];
        let polygon = |corners: &[(f32, f32)]| corners.iter().map(|&it| moved(it.into())).collect();
        let floor = rect((0.0, 0.0), (40.0, 20.0)).into_iter().map(moved).collect();
        let clutter = Clutter { floor, walls: vec![polygon(&lower), polygon(&upper)] };
        let [from, goal] = [(3.0, 10.0), (37.0, 10.0)].map(|it| moved(it.into()));
        for level in &clutter.levels() {
            assert_eq!(plan(level, 0.498 * gap, from, goal).obstacle, None, "seed {seed}");
            let too_wide = plan(level, 0.502 * gap, from, goal).obstacle;
            assert_eq!(too_wide, Some(Obstacle::TooNarrow), "seed {seed}");
        }
    }
}

#[test]
fn floors_join_along_an_edge_and_not_at_a_corner() {
    let (from, to) = (Vec2::splat(1.0), Vec2::splat(3.0));
    let corner = level(vec![rect((0.0, 0.0), (2.0, 2.0)), rect((2.0, 2.0), (4.0, 4.0))], vec![]);
    assert_eq!(shortest_line(&corner, from, to), None);
    assert!(!in_sight(&corner, from, to));
    assert_eq!(plan(&corner, 0.1, from, to).obstacle, Some(Obstacle::WalledIn));
    let edge = level(vec![rect((0.0, 0.0), (2.0, 2.5)), rect((4.0, 4.0), (2.0, 1.5))], vec![]);
    assert_eq!(shortest_line(&edge, from, to), Some(vec![from, to]));
}

#[test]
fn cracks_at_t_junctions_slivers_and_repeated_points_leave_no_wall() {
    for seed in 0..200 {
        let rng = &mut Rng::new(seed, "export");
        let (turn, shift) = (rng.range(0.0, TAU), Vec2::splat(rng.range(-900.0, 900.0)));
        // An exporter that writes three decimals.
        let moved = |at: Vec2| ((shift + math::rotate(at, turn)) * 1000.0).round() / 1000.0;
        let mut floors = vec![rect((3.0, 3.0), (3.0, 9.0)), rect((1.0, 1.0), (9.0, 1.0001))];
        for row in 0..6 {
            let mut x = 0.0;
            while x < 12.0 {
                let next = f32::min(x + rng.range(0.3, 4.0), 12.0);
                let mut brick = rect((x, 2.0 * row as f32), (next, 2.0 * row as f32 + 2.0));
                brick.extend(rng.chance(0.3).then_some(brick[0]));
                rng.chance(0.5).then(|| brick.reverse());
                floors.push(brick);
                x = next;
            }
        }
        let level = level(
            floors.iter().map(|it| it.iter().copied().map(moved).collect()).collect(),
            vec![],
        );
        let wall = level.nearest_wall(moved(Vec2::splat(6.0)), 7.0).unwrap();
        assert!(wall.distance > 5.99, "seed {seed}: {wall:?}");
        let [from, to] = [(0.6, 0.6), (11.4, 11.0)].map(|it| moved(it.into()));
        assert_eq!(plan(&level, 0.4, from, to).points, [from, to], "seed {seed}");
    }
}

#[test]
fn a_route_goes_round_costly_ground_and_crosses_it_where_that_is_cheapest() {
    let room = level(vec![rect((0.0, 0.0), (30.0, 20.0))], vec![rect((3.0, 14.0), (5.0, 16.0))]);
    let with = |mud: Polygon| {
        let mut region = Region::new(RegionKind::Zone, mud);
        region.cost = 9;
        room.with_regions([("mud", Some(region))]).unwrap()
    };
    let in_mud = |level: &Level, from: (f32, f32), to: (f32, f32)| {
        let points = plan(level, 0.4, from.into(), to.into()).points;
        let steps = points.windows(2).flat_map(|leg| {
            (0..200).map(|it| {
                (leg[0].lerp(leg[1], (it as f32 + 0.5) / 200.0), leg[0].distance(leg[1]) / 200.0)
            })
        });
        (
            steps.filter(|it| level.is_in_region("mud", it.0)).map(|it| it.1).sum::<f32>(),
            length(&points),
        )
    };
    let (wet, whole) = in_mud(&with(rect((12.0, 6.0), (18.0, 14.0))), (2.0, 10.0), (28.0, 10.0));
    // It runs along the rim, where a place is in or out by rounding.
    assert!(wet < 0.2 && whole < 27.9, "{wet} of {whole}");
    // The straight line wades 4.9 m through a river that is 4 m wide.
    let (wet, whole) = in_mud(&with(rect((13.0, -1.0), (17.0, 21.0))), (2.0, 1.0), (28.0, 19.0));
    assert!(wet < 4.1 && whole < 33.0, "{wet} of {whole}");
    let (wet, _) = in_mud(&with(rect((2.0, 2.0), (28.0, 6.0))), (4.0, 5.0), (29.0, 4.0));
    assert!(wet < 1.2, "{wet}");
}

#[test]
fn among_costly_regions_a_route_costs_about_as_little_as_the_best_on_a_fine_grid() {
    const STEP: f32 = 0.25;
    let mut ratios = Vec::new();
    for seed in 0..40 {
        let rng = &mut Rng::new(seed, "costs");
        let (mut clutter, radius) = (Clutter::new(rng), 0.2);
        let muds =
            clutter.walls.split_off(4).into_iter().take(6).enumerate().map(|(index, polygon)| {
                let mut mud = Region::new(
                    RegionKind::Zone,
                    polygon.iter().map(|it| polygon[0] + (it - polygon[0]) * 2.5),
                );
                mud.cost = 2 + rng.below(8) as u8;
                (index.to_string(), Some(mud))
            });
        let level =
            level(vec![clutter.floor.clone()], clutter.walls.clone()).with_regions(muds).unwrap();
        let cost = |from: Vec2, to: Vec2| {
            let steps = (from.distance(to) / 0.05) as usize + 1;
            let extra = |at: Vec2| {
                level
                    .regions()
                    .filter(|it| level.is_in_region(it.0, at))
                    .map(|it| f32::from(it.1.cost - 1))
                    .sum::<f32>()
            };
            let extras =
                (0..steps).map(|it| extra(from.lerp(to, (it as f32 + 0.5) / steps as f32)));
            from.distance(to) * (1.0 + extras.sum::<f32>() / steps as f32)
        };
        let from = clutter.free_place(rng, 2.0 * radius).unwrap();
        let place = |spot: IVec2| from + spot.as_vec2() * STEP;
        let goal =
            ((clutter.free_place(rng, 3.0 * radius).unwrap() - from) / STEP).round().as_ivec2();
        let steps = |&spot: &IVec2| {
            let around = (0..25).map(move |it| spot + IVec2::new(it % 5 - 2, it / 5 - 2));
            let clear = around.filter(|&it| has_room(&level, place(spot), place(it), 1.2 * radius));
            Vec::from_iter(clear.map(|it| (it, (cost(place(spot), place(it)) * 1e4) as u64)))
        };
        let Some((_, best)) = dijkstra(&IVec2::ZERO, steps, |&it| it == goal) else { continue };
        let points = plan(&level, radius, from, place(goal)).points;
        ratios.push(
            points.windows(2).map(|leg| cost(leg[0], leg[1])).sum::<f32>() * 1e4 / best as f32,
        );
    }
    let (mean, worst) = (
        ratios.iter().sum::<f32>() / ratios.len() as f32,
        ratios.iter().copied().fold(0.0, f32::max),
    );
    println!("cost against the grid's: mean {mean:.3}, worst {worst:.3}");
    assert!(mean < 1.01 && worst < 1.06, "{ratios:?}");
}

#[test]
fn slivers_that_overlap_far_from_the_origin_are_cut_out_without_losing_the_way_round() {
    for seed in 0..3000 {
        let rng = &mut Rng::new(seed, "slivers");
        let corner = Vec2::splat([500.0, 3000.0][rng.below(2)]);
        let sliver = |_| {
            let [from, to] =
                [(); 2].map(|()| corner + Vec2::new(rng.range(4.0, 12.0), rng.range(4.0, 12.0)));
            vec![from, to, to + rng.in_circle(0.03)]
        };
        let room = level(vec![rect(corner.into(), (corner + SIDE).into())], Vec::new());
        let level = with_obstacles(&room, &Vec::from_iter((0..5).map(sliver)));
        assert_eq!(plan(&level, 0.4, corner + 1.0, corner + 15.0).obstacle, None, "seed {seed}");
    }
}

/// Only a mesh of thousands of triangles gets landmarks, and an empty room with obstacles has none.
#[test]
fn landmarks_never_make_a_line_longer() {
    let rng = &mut Rng::new(7, "landmarks");
    let mut walls = Vec::new();
    for room in 0..36 {
        let (clutter, corner) =
            (Clutter::new(rng), IVec2::new(room % 6, room / 6).as_vec2() * SIDE);
        let moved = |wall: &Polygon| wall.iter().map(|it| it - clutter.floor[0] + corner).collect();
        walls.extend(clutter.walls.iter().map(moved));
    }
    let clutter = Clutter { floor: rect((0.0, 0.0), (6.0 * SIDE, 6.0 * SIDE)), walls };
    let (levels, mut joined) = (clutter.levels(), 0);
    for _ in 0..300 {
        let [from, to] = [(); 2].map(|()| Vec2::new(rng.unit(), rng.unit()) * 6.0 * SIDE);
        let [with, without, half] = levels
            .each_ref()
            .map(|level| shortest_line(level, from, to).map_or(-1.0, |it| length(&it)));
        assert!(
            (with - without).abs() < 0.02 && (half - without).abs() < 0.02,
            "{with}, {without}, {half}"
        );
        joined += usize::from(with > 0.0);
    }
    assert!(joined > 100, "{joined}");
}
