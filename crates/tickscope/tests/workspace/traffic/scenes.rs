//! Generated scenes, as scenario text.

use tickscope::{Rng, Vec2};

const STACK: &str = r#"[("pathing.follow", ()), ("steering.avoid", ())]"#;

fn walker(radius: f32, speed: f32) -> String {
    format!("(body: Disc(radius: {radius}, max_speed: {speed}, max_accel: 15), stack: {STACK})")
}

fn rows(width: usize, height: usize, is_floor: impl Fn(usize, usize) -> bool) -> String {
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

fn agent(kind: &str, at: Vec2, goal: Vec2) -> String {
    format!("(kind: {kind:?}, at: ({}, {}), goal: ({}, {})),\n", at.x, at.y, goal.x, goal.y)
}

/// `count` places between two corners, no two nearer than `apart`.
fn places(count: usize, low: Vec2, high: Vec2, apart: f32, rng: &mut Rng) -> Vec<Vec2> {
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
