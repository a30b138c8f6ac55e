//! Setting up matches, and watching them as a spectator would: by where the ball and players go.

use rayon::prelude::*;
use serde_json::Value;
use std::ops::Range;
use std::sync::{Arc, LazyLock};
use tickscope_core::prelude::*;
use tickscope_core::{AgentSpec, Edges, PhysicsKind, Setup, Terrain, Tick, Watch, World};
use tickscope_physics2d::Rapier2d;
use tickscope_soccer::SoccerPlugin;

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    Registry::new().with(SoccerPlugin).with_physics(PhysicsKind::Rapier2d, Rapier2d::default())
});

pub(crate) const BLUE: usize = 0;
pub(crate) const RED: usize = 1;
/// A ball that goes this many metres between touches was passed, unless it was shot.
const PASS_LENGTH: f32 = 4.0;

pub(crate) fn fixture(name: &str) -> Setup {
    tickscope_testkit::fixture_setup(&REGISTRY, &format!("soccer/{name}.ron"))
}

pub(crate) fn world(setup: Setup) -> World {
    World::new(&REGISTRY, setup).unwrap()
}

/// Changes to a fixture.
pub(crate) trait Staging: Sized {
    fn with(self, path: &str, value: impl Into<Value>) -> Self;
    fn lasting(self, ticks: u64) -> Self;
    /// Keeps only these agents, and puts them in these places.
    fn only(self, places: &[(&str, [f32; 2])]) -> Self;
    /// Scales the pitch, and gives each team a keeper and `a_side - 1` outfielders.
    fn resized(self, scale: f32, a_side: usize) -> Self;
}

impl Staging for Setup {
    fn with(mut self, path: &str, value: impl Into<Value>) -> Self {
        self.set(path, value.into()).unwrap();
        self
    }

    fn lasting(self, ticks: u64) -> Self {
        self.with_ticks(ticks)
    }

    fn only(mut self, places: &[(&str, [f32; 2])]) -> Self {
        let place = |&(name, at): &(&str, [f32; 2])| moved(spec(&self, name), at.into());
        self.agents = places.iter().map(place).collect();
        self
    }

    fn resized(mut self, scale: f32, a_side: usize) -> Self {
        let size = Vec2::new(60.0, 30.0) * scale;
        self.level = Arc::new(Level::new(Terrain::Open { size, edges: Edges::Walls }).unwrap());
        let mut agents = vec![moved(spec(&self, "ball"), size / 2.0)];
        for team in ["blue", "red"] {
            let mirrored = |at: Vec2| if team == "blue" { at } else { size - at };
            let at = mirrored(Vec2::new(2.0, size.y / 2.0));
            agents.push(moved(spec(&self, &format!("{team}-keeper")), at));
            for number in 1..a_side {
                let share = Vec2::new([0.2, 0.38][number % 2], number as f32 / a_side as f32);
                let (name, at) = (format!("{team}-{number}"), mirrored(share * size));
                agents.push(moved(spec(&self, &format!("{team}-1")), at).named(name));
            }
        }
        self.agents = agents;
        self
    }
}

fn spec(setup: &Setup, name: &str) -> AgentSpec {
    setup.agents.iter().find(|spec| spec.name.as_deref() == Some(name)).unwrap().clone()
}

/// What one team did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub goals: u32,
    /// Goals whose scorer had the ball from a team-mate's pass.
    pub goals_from_passes: u32,
    pub own_goals: u32,
    /// Every ball that it sent `PASS_LENGTH` or more, but for shots and balls that the sender ran
    /// on to. Clearances and deflections count as passes.
    pub passes: u32,
    /// Those that a team-mate touched next.
    pub passes_received: u32,
}

/// What a spectator saw of one match.
#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub teams: [Tally; 2],
    /// The longest that the ball stayed within a metre of one point in open play, in seconds.
    pub longest_stall: f32,
    /// Where and when that ended.
    pub stalled: (Vec2, u64),
    pub hash: u64,
}

#[derive(Clone, Copy)]
struct Touch {
    player: AgentId,
    team: usize,
    at: Vec2,
    is_shot: bool,
    from_a_pass: bool,
}

#[derive(Default)]
struct Spectator {
    report: Report,
    /// The last touch, and the last by the other team before it.
    touch: Option<Touch>,
    earlier: Option<Touch>,
    /// Where the ball has been since it last left a box of 2 m, which holds any circle of 1 m.
    lingering: std::collections::VecDeque<Vec2>,
}

pub(crate) fn ball(frame: &Frame) -> &Agent {
    frame.named("ball").unwrap()
}

pub(crate) fn score(frame: &Frame) -> [u32; 2] {
    ["score_blue", "score_red"].map(|fact| frame.facts.number(fact).unwrap() as u32)
}

pub(crate) fn in_play(frame: &Frame) -> bool {
    frame.facts.text("phase") == Some("play")
}

/// Who turned the ball between two frames: the nearest player, if it did not just roll or rebound.
pub(crate) fn toucher<'a>(before: &Frame, after: &'a Frame) -> Option<&'a Agent> {
    let (was, now) = (ball(before), ball(after));
    let rolled = was.body.ball()?.next_velocity(was.velocity(), before.dt);
    if rolled.distance(now.velocity()) < 1e-3 || !in_play(before) || !in_play(after) {
        return None;
    }
    let distance = |player: &Agent| {
        let earlier = before.agent(player.id).map_or(f32::MAX, |it| it.at().distance(was.at()));
        player.at().distance(now.at()).min(earlier)
    };
    let near = after.agents.iter().filter(|agent| agent.team.is_some() && distance(agent) < 1.03);
    // When two are in reach, positions cannot tell whose kick won.
    let has_kicked = after.facts.number("last_kick_tick") == Some(before.tick as f64);
    let kicker = after.facts.text("last_kicker").filter(|_| has_kicked);
    let near = near.filter(|player| kicker.is_none_or(|name| name == &*player.name));
    near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

impl Spectator {
    fn see(&mut self, Tick { frame: before, hash, .. }: &Tick, after: &Frame) {
        self.report.hash = *hash;
        if let Some(player) = toucher(before, after) {
            self.see_touch(player, after);
        }
        for team in [BLUE, RED].into_iter().filter(|&team| score(after)[team] > score(before)[team])
        {
            self.see_goal(team, after);
        }
        self.see_stall(after);
    }

    fn see_touch(&mut self, player: &Agent, frame: &Frame) {
        let (ball, size) = (ball(frame), frame.level.bounds().unwrap().max);
        let team = if player.team == Some("blue".into()) { BLUE } else { RED };
        let mut from_a_pass = false;
        if let Some(last) = self.touch {
            let is_pass = last.player != player.id && last.at.distance(ball.at()) >= PASS_LENGTH;
            let tally = &mut self.report.teams[last.team];
            tally.passes += u32::from(is_pass && (last.team == team || !last.is_shot));
            tally.passes_received += u32::from(is_pass && last.team == team);
            from_a_pass = last.team == team && (is_pass || last.from_a_pass);
            self.earlier = if last.team == team { self.earlier } else { Some(last) };
        }
        let to_line = if team == BLUE { size.x - ball.pos.x } else { -ball.pos.x };
        let crossing = ball.at() + ball.velocity() * (to_line / ball.vel.x);
        let range = ball.speed() * ball.speed() / (2.0 * ball.body.ball().unwrap().friction);
        let is_shot = to_line * ball.vel.x > 0.0
            && ball.speed() > 24.0
            && (crossing.y - size.y / 2.0).abs() < 5.0
            && crossing.distance(ball.at()) < range;
        self.touch = Some(Touch { player: player.id, team, at: ball.at(), is_shot, from_a_pass });
    }

    fn see_goal(&mut self, team: usize, frame: &Frame) {
        let (at, size) = (ball(frame).at(), frame.level.bounds().unwrap().max);
        let line = if team == BLUE { size.x } else { 0.0 };
        let post = frame.facts.number("pitch_goal_width").unwrap() as f32 / 2.0;
        assert!((at.x - line).abs() < 0.3 && (at.y - size.y / 2.0).abs() < post, "a goal at {at}");
        let (last, earlier) = (self.touch.take(), self.earlier.take());
        let shot = [last, earlier].into_iter().flatten().find(|touch| touch.team == team);
        self.report.teams[team].goals += 1;
        self.report.teams[team].goals_from_passes +=
            u32::from(shot.is_some_and(|it| it.from_a_pass));
        self.report.teams[1 - team].own_goals += u32::from(last.is_some_and(|it| it.team != team));
    }

    fn see_stall(&mut self, frame: &Frame) {
        if !in_play(frame) {
            return self.lingering.clear();
        }
        let at = ball(frame).at();
        let left = self.lingering.iter().rposition(|&earlier| earlier.distance(at) > 2.0);
        self.lingering.drain(..left.map_or(0, |index| index + 1));
        self.lingering.push_back(at);
        let stall = self.lingering.len() as f32 * frame.dt;
        if stall > self.report.longest_stall {
            (self.report.longest_stall, self.report.stalled) = (stall, (at, frame.tick));
        }
    }
}

pub(crate) fn watch(setup: Setup) -> Report {
    let (ticks, mut world, mut spectator) = (setup.ticks, world(setup), Spectator::default());
    for _ in 0..ticks {
        let tick = world.step(&Watch::NONE);
        assert_eq!(tick.decisions.failures, []);
        spectator.see(&tick, world.frame());
    }
    spectator.report
}

/// Plays one match for each seed.
pub(crate) fn series(setup: &Setup, seeds: Range<u64>) -> Vec<Report> {
    seeds.into_par_iter().map(|seed| watch(setup.clone().with_seed(seed))).collect()
}

/// The ball at rest in a corner or against a wall, with a player of each team somewhere near.
pub(crate) fn trapped_ball(setup: &Setup, seed: u64) -> Setup {
    let spots =
        [[0.22, 0.22], [59.78, 0.22], [0.22, 29.78], [59.78, 29.78], [30.0, 0.22], [0.22, 6.0]];
    let mut setup = setup.clone().with_seed(seed).with_ticks(360);
    let spot = Vec2::from(spots[seed as usize % spots.len()]);
    let mut rng = tickscope_core::Rng::new(seed, "trapped ball");
    let mut taken = vec![spot];
    for spec in &mut setup.agents {
        if matches!(spec.name.as_deref(), Some("blue-1" | "red-1")) {
            let is_free = |at: &Vec2| {
                setup.level.nearest_wall(*at, 0.4).is_none()
                    && taken.iter().all(|other| other.distance(*at) > 0.8)
            };
            spec.at = std::iter::repeat_with(|| spot + rng.in_circle(3.0)).find(is_free).unwrap();
            taken.push(spec.at);
        }
    }
    setup.with("agents/ball/at", spot.to_array())
}

fn moved(mut spec: AgentSpec, at: Vec2) -> AgentSpec {
    spec.at = at;
    spec
}
