//! Generated scenes, as scenario text.

use tickscope::{IVec2, Rng, Vec2};

const STACK: &str = r#"[("pathing.follow", ()), ("steering.avoid", ())]"#;

pub(super) fn walker(radius: f32, speed: f32) -> String {
    format!("(body: Disc(radius: {radius}, max_speed: {speed}, max_accel: 15), stack: {STACK})")
}

pub(super) fn rows(width: usize, height: usize, is_floor: impl Fn(usize, usize) -> bool) -> String {
    let tile = |x, y| {
        if (1..=width).contains(&x) && (1..=height).contains(&y) && is_floor(x, y) {
            '.'
        } else {
            '#'
        }
    };
    let rows: Vec<String> =
        (0..height + 2).rev().map(|y| (0..width + 2).map(|x| tile(x, y)).collect()).collect();
    format!("Rows(rows: {rows:#?})")
}

pub(super) fn agent(kind: &str, at: Vec2, goal: Vec2) -> String {
    format!("(kind: {kind:?}, at: ({}, {}), goal: ({}, {})),\n", at.x, at.y, goal.x, goal.y)
}

/// `count` places between two corners, no two nearer than `apart`.
pub(super) fn places(count: usize, low: Vec2, high: Vec2, apart: f32, rng: &mut Rng) -> Vec<Vec2> {
    let mut places: Vec<Vec2> = Vec::new();
    while places.len() < count {
        let place = Vec2::new(rng.range(low.x, high.x), rng.range(low.y, high.y));
        if places.iter().all(|other| other.distance(place) >= apart) {
            places.push(place);
        }
    }
    places
}

/// A street 3 to 6 m wide, with one to three crates near its walls, and one walker.
pub(super) fn street(seed: u64) -> String {
    let rng = &mut Rng::new(seed, "street");
    let (width, radius) = (3 + rng.below(4), rng.range(0.25, 0.45));
    let beside_wall = |radius: f32, rng: &mut Rng| {
        let off = radius + rng.range(0.0, 0.7);
        if rng.chance(0.5) { 1.0 + off } else { 1.0 + width as f32 - off }
    };
    let (count, size) = (1 + rng.below(3), rng.range(0.3, 0.5));
    let mut crates: Vec<Vec2> = Vec::new();
    while crates.len() < count {
        let place = Vec2::new(rng.range(7.0, 17.0), beside_wall(size, rng));
        // Crates from opposite walls could shut the street, so they leave room between them.
        let is_apart = |other: &Vec2| {
            let is_opposite = (other.y - place.y).abs() > 0.7;
            other.distance(place)
                > 2.0 * size + if is_opposite || width == 3 { 2.1 * radius } else { 0.0 }
        };
        if crates.iter().all(is_apart) {
            crates.push(place);
        }
    }
    let mut lane = || {
        if rng.chance(0.6) {
            crates[0].y.clamp(1.5, 0.5 + width as f32)
        } else {
            rng.range(1.5, 0.5 + width as f32)
        }
    };
    let mut ends = [Vec2::new(3.0, lane()), Vec2::new(21.0, lane())];
    ends.rotate_left(rng.below(2));
    let crates: String =
        crates.iter().map(|at| format!("(kind: \"crate\", at: ({}, {})),\n", at.x, at.y)).collect();
    format!(
        r#"(tick_rate: 30, ticks: 900, physics: {}, level: {}, kinds: {{"unit": {}, "crate": (body: Disc(radius: {size}))}}, agents: [{}{crates}])"#,
        ["Kinematic", "Rapier2d"][seed as usize % 2],
        rows(22, width, |_, _| true),
        walker(radius, 3.0),
        agent("unit", ends[0], ends[1]),
    )
}

/// Two rooms and a one-tile door 1 to 4 m deep, with 3 to 10 walkers each way.
pub(super) fn door(seed: u64) -> String {
    let rng = &mut Rng::new(seed, "door");
    let radius = rng.range(0.3, 0.45);
    two_rooms(seed, 1, &[radius], rng)
}

/// The same with a door of two tiles, and bodies of three sizes up to 1.7 m across.
pub(super) fn mixed_door(seed: u64) -> String {
    let rng = &mut Rng::new(seed, "mixed door");
    let radii = [rng.range(0.2, 0.35), rng.range(0.35, 0.5), rng.range(0.55, 0.85)];
    two_rooms(seed, 2, &radii, rng)
}

fn two_rooms(seed: u64, door_width: usize, radii: &[f32], rng: &mut Rng) -> String {
    let (depth, door) = (1 + rng.below(4), 2 + rng.below(8));
    let level = rows(22 + depth, 11, |x, y| {
        !(12..12 + depth).contains(&x) || (door..door + door_width).contains(&y)
    });
    let (largest, counts) = (radii[radii.len() - 1], [(); 2].map(|()| 3 + rng.below(8)));
    let mut room = |side: usize, count: usize| {
        let low = Vec2::new(1.0 + (side * (11 + depth)) as f32, 1.0);
        places(count, low + largest + 0.1, low + 10.9 - largest, 2.0 * largest + 0.2, rng)
    };
    let mut agents = String::new();
    for (side, count) in counts.into_iter().enumerate() {
        for (index, (at, goal)) in
            room(side, count).into_iter().zip(room(1 - side, count)).enumerate()
        {
            agents += &agent(&format!("size{}", index % radii.len()), at, goal);
        }
    }
    let kinds: String = radii
        .iter()
        .enumerate()
        .map(|(index, &radius)| format!("\"size{index}\": {},", walker(radius, 3.0)))
        .collect();
    let physics = ["Rapier2d", "Kinematic"][seed as usize % 2];
    format!(
        "(tick_rate: 30, ticks: 2700, physics: {physics}, level: {level}, kinds: {{{kinds}}}, agents: [{agents}])"
    )
}

/// A map of 32 by 32 with a walker on every fifth to twelfth tile: by turns, a fifth of it blocked at
/// random, a maze of two-tile streets, small rooms, and one-tile aisles.
pub(super) fn generated_map(seed: u64) -> String {
    const SIDE: usize = 32;
    let rng = &mut Rng::new(seed, "map");
    let noise = rng.clone();
    let chance = |x: usize, y: usize, odds: f32| noise.keyed((x * 100 + y) as u64).chance(odds);
    let is_floor = |x: usize, y: usize| match seed % 4 {
        0 => !chance(x, y, 0.2),
        1 => match (x.is_multiple_of(3), y.is_multiple_of(3)) {
            (false, false) => true,
            (true, true) => false,
            (is_across, _) => {
                chance(2 * x.div_ceil(3) + usize::from(is_across), y.div_ceil(3), 0.65)
            }
        },
        2 => match (x % 6, y % 6) {
            (0, 0) => false,
            (0, along) | (along, 0) => {
                along == 1 + noise.keyed((x / 6 * 100 + y / 6) as u64).below(5)
            }
            _ => true,
        },
        _ => !(3..=30).contains(&x) || y % 3 == 1 || x % 9 == 7,
    };
    let mut floor = largest_region(SIDE, is_floor);
    let count = (floor.len() / (5 + rng.below(8))).min(150);
    let [starts, goals] = [(); 2].map(|()| {
        (0..count).for_each(|index| {
            let other = index + rng.below(floor.len() - index);
            floor.swap(index, other);
        });
        floor[..count].to_vec()
    });
    let agents: String = starts
        .iter()
        .zip(goals)
        .map(|(at, goal)| agent("unit", at.as_vec2() + 0.5, goal.as_vec2() + 0.5))
        .collect();
    format!(
        r#"(tick_rate: 20, ticks: 4800, physics: Rapier2d, level: {}, kinds: {{"unit": {}}}, agents: [{agents}])"#,
        rows(SIDE, SIDE, is_floor),
        walker(0.35, 2.0)
    )
}

fn largest_region(side: usize, is_floor: impl Fn(usize, usize) -> bool) -> Vec<IVec2> {
    let tiles = (1..=side).flat_map(|y| (1..=side).map(move |x| (x, y)));
    let floor: Vec<_> = tiles
        .filter(|&(x, y)| is_floor(x, y))
        .map(|(x, y)| IVec2::new(x as i32, y as i32))
        .collect();
    let beside = |&tile: &IVec2| {
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| tile + side);
        sides.into_iter().filter(|it| floor.contains(it))
    };
    let regions = floor
        .iter()
        .step_by(97)
        .map(|&tile| pathfinding::prelude::bfs_reach(tile, beside).collect::<Vec<_>>());
    regions.max_by_key(Vec::len).unwrap()
}

/// `count` queries of a Moving AI benchmark, all at once, after skipping some.
pub(super) fn benchmark(map: &str, skip: usize, count: usize) -> String {
    let folder = tickscope_testkit::shared("data/movingai/mapf");
    let queries = std::fs::read_to_string(folder.join(format!("{map}-random-1.scen"))).unwrap();
    let query = |line: &str| {
        let numbers: Vec<f32> = line.split('\t').skip(3).map(|it| it.parse().unwrap()).collect();
        let place = |at: usize| Vec2::new(numbers[at] + 0.5, numbers[0] - numbers[at + 1] - 0.5);
        agent("unit", place(1), place(3))
    };
    let agents: String = queries.lines().skip(1 + skip).take(count).map(query).collect();
    let map = std::fs::read_to_string(folder.join(format!("{map}.map"))).unwrap();
    let row = |line: &str| line.chars().map(|tile| if tile == '.' { '.' } else { '#' }).collect();
    let rows: Vec<String> = map.lines().skip(4).map(row).collect();
    format!(
        r#"(tick_rate: 20, ticks: 4800, physics: Rapier2d, level: Rows(rows: {rows:#?}), kinds: {{"unit": {}}}, agents: [{agents}])"#,
        walker(0.35, 2.0)
    )
}
