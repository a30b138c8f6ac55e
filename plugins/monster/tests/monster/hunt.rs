//! A scenario with one hunter, `grunt`, and random mazes to put it in.

use crate::registry;
use tickscope_core::{Agent, IVec2, Rng, Vec2};
use tickscope_testkit::Run;

pub(crate) const PLAYER_RADIUS: f32 = 0.3;

#[derive(Clone, Debug)]
pub(crate) struct Hunt {
    pub(crate) seed: u64,
    pub(crate) tick_rate: f32,
    pub(crate) physics: &'static str,
    pub(crate) mover: &'static str,
    pub(crate) radius: f32,
    pub(crate) speed: f32,
    pub(crate) accel: Option<f32>,
    pub(crate) at: Vec2,
    pub(crate) heading: f32,
    pub(crate) params: String,
    pub(crate) rows: Vec<String>,
    pub(crate) players: Vec<String>,
    pub(crate) players_find_paths: bool,
    pub(crate) commands: Vec<String>,
}

impl Hunt {
    /// At the origin of an endless plane, facing east.
    pub(crate) fn plain(params: &str) -> Self {
        Self {
            seed: 0,
            tick_rate: 60.0,
            physics: "Kinematic",
            mover: "pathing.follow",
            radius: 0.45,
            speed: 3.0,
            accel: None,
            at: Vec2::ZERO,
            heading: 0.0,
            params: params.into(),
            rows: Vec::new(),
            players: Vec::new(),
            players_find_paths: false,
            commands: Vec::new(),
        }
    }

    /// With a tick rate, physics, body and heading that the seed picks.
    pub(crate) fn varied(seed: u64, params: &str) -> (Self, Rng) {
        let mut rng = Rng::new(seed, "hunt");
        let hunt = Self {
            seed,
            tick_rate: [10.0, 30.0, 60.0, 144.0][rng.below(4)],
            physics: ["Kinematic", "Rapier2d", "Rapier3d"][seed as usize % 3],
            radius: [0.3, 0.45, 0.49][rng.below(3)],
            speed: rng.range(2.0, 6.0),
            accel: [None, Some(6.0), Some(20.0)][rng.below(3)],
            heading: rng.range(-3.0, 3.0),
            ..Self::plain(params)
        };
        (hunt, rng)
    }

    /// The same, somewhere in a random maze with corridors one tile wide.
    pub(crate) fn in_maze(seed: u64, params: &str) -> (Self, Rng) {
        let (mut hunt, mut rng) = Self::varied(seed, params);
        hunt.rows = maze(&mut rng);
        hunt.at = hunt.floor(&mut rng);
        (hunt, rng)
    }

    /// A random place with room for a player.
    pub(crate) fn floor(&self, rng: &mut Rng) -> Vec2 {
        loop {
            let place = IVec2::new(rng.below(SIDE) as i32, rng.below(SIDE) as i32).as_vec2() + 0.5;
            if !self.is_wall(place) {
                return place;
            }
        }
    }

    fn is_wall(&self, place: Vec2) -> bool {
        self.rows[self.rows.len() - 1 - place.y as usize].as_bytes()[place.x as usize] == b'#'
    }

    /// How many of a thousand points between two places are in a wall, with the line moved `aside`.
    /// It shares no code with the hunter's own sight lines.
    pub(crate) fn walls_between(&self, from: Vec2, to: Vec2, aside: f32) -> usize {
        let shift = (to - from).normalize_or_zero().perp() * aside;
        (0..1000).filter(|&step| self.is_wall(from.lerp(to, step as f32 / 1e3) + shift)).count()
    }

    /// Adds `p0`, `p1` and so on. It starts on the first point and goes round them at `speed`.
    pub(crate) fn player(self, points: &[Vec2], speed: f32) -> Self {
        self.walker(points, &format!("speed: {speed}"))
    }

    /// A player that stops on the last point.
    pub(crate) fn runner(self, points: &[Vec2], speed: f32) -> Self {
        self.walker(points, &format!("speed: {speed}, repeat: false"))
    }

    pub(crate) fn still_player(self, at: Vec2) -> Self {
        self.runner(&[at], 0.0)
    }

    fn walker(mut self, points: &[Vec2], params: &str) -> Self {
        let points: Vec<(f32, f32)> = points.iter().map(|&point| point.into()).collect();
        self.players.push(format!(
            r#"(name: "p{}", kind: "player", at: {:?},
                overrides: {{"script.waypoints": (points: {points:?}, {params})}})"#,
            self.players.len(),
            points[0]
        ));
        self
    }

    /// Moves `p0`.
    pub(crate) fn teleport(mut self, seconds: f32, Vec2 { x, y }: Vec2) -> Self {
        let tick = self.tick(seconds);
        self.commands.push(format!(r#"(tick: {tick}, set: "agents/p0/at", to: ({x}, {y}))"#));
        self
    }

    pub(crate) fn tick(&self, seconds: f32) -> usize {
        (seconds * self.tick_rate) as usize
    }

    pub(crate) fn run(&self, seconds: f32) -> Run {
        let Self { seed, tick_rate, physics, mover, radius, speed, accel, params, rows, .. } = self;
        let level =
            if rows.is_empty() { String::new() } else { format!("level: Rows(rows: {rows:?}),") };
        let (ticks, Vec2 { x, y }, heading) =
            (self.tick(seconds), self.at, self.heading.to_degrees());
        let (players, commands) = (self.players.join(","), self.commands.join(","));
        let follow = if self.players_find_paths { r#"("pathing.follow", (speed: 4))"# } else { "" };
        let text = format!(
            r#"Scenario(seed: {seed}, tick_rate: {tick_rate}, ticks: {ticks}, physics: {physics}, {level}
            kinds: {{
                "player": (body: Disc(radius: {PLAYER_RADIUS}, max_speed: 20), stack: [("script.waypoints", ()), {follow}]),
                "monster": (
                    body: Disc(radius: {radius}, max_speed: {speed}, max_accel: {accel:?}),
                    stack: [("monster.hunter", (notices: ["player"], {params})), ("{mover}", ())],
                ),
            }},
            agents: [(name: "grunt", kind: "monster", at: ({x}, {y}), heading_deg: {heading}), {players}],
            commands: [{commands}])"#
        );
        Run::text(&registry(), &text)
    }

    /// The first tick on which the grunt is within 5 cm of touching a player.
    pub(crate) fn catch(&self, run: &Run, player: &str) -> Option<usize> {
        let touching = self.radius + PLAYER_RADIUS + 0.05;
        run.path("grunt").iter().zip(run.path(player)).position(|(a, b)| a.distance(b) < touching)
    }
}

pub(crate) fn grunts(run: &Run) -> Vec<&Agent> {
    run.history("grunt").into_iter().map(|(agent, _)| agent).collect()
}

/// How often the grunt's target changes after tick 0.
pub(crate) fn target_changes(run: &Run) -> usize {
    run.history("grunt").windows(2).filter(|pair| pair[0].1.target != pair[1].1.target).count()
}

/// How often the grunt turns back along `axis`, however short the move, if it is faster than a crawl.
pub(crate) fn reversals(run: &Run, axis: Vec2) -> usize {
    let speeds = grunts(run).into_iter().map(|grunt| grunt.velocity().dot(axis));
    let mut ways: Vec<bool> =
        speeds.filter(|speed| speed.abs() > 0.1).map(|speed| speed > 0.0).collect();
    ways.dedup();
    ways.len().saturating_sub(1)
}

const SIDE: usize = 15;

/// A depth-first maze, with a few more walls knocked out to make loops and diagonal views.
fn maze(rng: &mut Rng) -> Vec<String> {
    let mut tiles = [['#'; SIDE]; SIDE];
    let is_inner = |at: IVec2| at.min_element() > 0 && at.max_element() < SIDE as i32 - 1;
    let mut trail = vec![IVec2::ONE];
    while let Some(&at) = trail.last() {
        tiles[at.y as usize][at.x as usize] = '.';
        let mut next =
            [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|step| at + step * 2).to_vec();
        next.retain(|&to| is_inner(to) && tiles[to.y as usize][to.x as usize] == '#');
        match next.get(rng.below(next.len())) {
            Some(&to) => {
                tiles[(at.y + to.y) as usize / 2][(at.x + to.x) as usize / 2] = '.';
                trail.push(to);
            }
            None => _ = trail.pop(),
        }
    }
    for _ in 0..rng.below(40) {
        tiles[1 + rng.below(SIDE - 2)][1 + rng.below(SIDE - 2)] = '.';
    }
    tiles.iter().map(String::from_iter).collect()
}
