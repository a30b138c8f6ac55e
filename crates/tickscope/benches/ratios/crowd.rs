//! A whole tick of the crush, beside `dodgy_2d`'s avoidance alone.

use crate::{BenchResult, report, time};
use std::borrow::Cow;
use std::f32::consts::TAU;
use std::time::Duration;
use tickscope::{AgentSpec, Frame, Setup, Threads, Vec2, Watch, World, math};

/// The first 30 s, in which both sizes of crush are at their thickest.
const TICKS: usize = 300;
/// The worlds take turns of so many ticks, so that a busy moment falls on all alike.
const TURN: usize = 10;

/// Discs 1.5 m apart on rings 1.5 m apart, each walking to the opposite point.
pub(crate) fn crush(count: usize) -> Setup {
    let kinds = r#"(tick_rate: 10, ticks: 1000, kinds: {"walker": (body: Disc(radius: 0.5, max_speed: 2),
        stack: [("steering.arrive", ()), ("steering.avoid", ())])})"#;
    let mut setup = tickscope::scenario::parse_kinds(kinds, &tickscope::registry())
        .expect("the kinds are valid");
    let places = (0..).flat_map(|ring| {
        let radius = 10.0 + 1.5 * ring as f32;
        let seats = (TAU * radius / 1.5) as usize;
        (0..seats).map(move |seat| math::direction(TAU * seat as f32 / seats as f32) * radius)
    });
    setup.agents =
        places.take(count).map(|at| AgentSpec::new("walker", at).with_goal(-at)).collect();
    setup
}

pub(crate) fn measure() -> BenchResult {
    let mut worlds = [10_000, 10_000, 1000]
        .map(|count| World::new(&tickscope::registry(), crush(count)).expect("the crush is valid"));
    worlds[1].set_threads(Threads::new(2)?);
    let (mut ours, mut peer) = ([Duration::ZERO; 3], Duration::ZERO);
    for _ in 0..TICKS / TURN {
        let mut hashes = [0; 3];
        for ((world, total), hash) in worlds.iter_mut().zip(&mut ours).zip(&mut hashes) {
            *total += median((0..TURN).map(|_| time(|| *hash = world.step(&Watch::NONE).hash)));
        }
        assert_eq!(hashes[0], hashes[1], "threads must change nothing");
        let mut dodgy = Dodgy::new(worlds[0].frame());
        peer += median((0..3).map(|_| time(|| dodgy.avoid())));
    }
    let [one, two, small, peer] =
        [ours[0], ours[1], ours[2], peer].map(|total| total / (TICKS / TURN) as u32);
    report(
        "a tick of 10,000 against dodgy_2d's avoidance",
        one.div_duration_f64(peer),
        format_args!("{one:.2?} and {peer:.2?}"),
    );
    report("times as fast on two threads", one.div_duration_f64(two), format_args!("{two:.2?}"));
    report(
        "cost for each agent, 10,000 against 1,000",
        one.div_duration_f64(small * 10),
        format_args!("{small:.2?} for 1,000"),
    );
    Ok(())
}

pub(crate) fn median(times: impl Iterator<Item = Duration>) -> Duration {
    let mut times: Vec<_> = times.collect();
    times.sort();
    times[times.len() / 2]
}

/// The same frame for the peer. Copying it over is not timed, and nor is moving anyone.
struct Dodgy {
    agents: Vec<dodgy_2d::Agent>,
    wanted: Vec<dodgy_2d::Vec2>,
    dt: f32,
    cells: Vec<Vec<u32>>,
}

impl Dodgy {
    const NEIGHBOURS: usize = 10;
    const RANGE: f32 = 5.0;
    /// Half the range, which searches a third less ground than cells as wide as the range.
    const CELL: f32 = 2.5;
    const CELLS_ACROSS: i32 = 96;

    fn new(frame: &Frame) -> Self {
        let theirs = |ours: Vec2| dodgy_2d::Vec2::new(ours.x, ours.y);
        let agents = frame.agents.iter().map(|agent| dodgy_2d::Agent {
            position: theirs(agent.at()),
            velocity: theirs(agent.velocity()),
            radius: agent.radius(),
            avoidance_responsibility: 1.0,
        });
        let wanted = frame.agents.iter().map(|agent| {
            theirs((agent.goal.unwrap_or_default() - agent.at()).clamp_length_max(2.0))
        });
        let cells = vec![Vec::with_capacity(8); Self::CELLS_ACROSS.pow(2) as usize];
        Self { agents: agents.collect(), wanted: wanted.collect(), dt: frame.dt, cells }
    }

    fn avoid(&mut self) -> Vec<dodgy_2d::Vec2> {
        let along = |metres: f32| {
            ((metres / Self::CELL + Self::CELLS_ACROSS as f32 / 2.0) as i32)
                .clamp(0, Self::CELLS_ACROSS - 1)
        };
        self.cells.iter_mut().for_each(Vec::clear);
        for (index, agent) in self.agents.iter().enumerate() {
            self.cells
                [(along(agent.position.y) * Self::CELLS_ACROSS + along(agent.position.x)) as usize]
                .push(index as u32);
        }
        let options = dodgy_2d::AvoidanceOptions {
            obstacle_margin: 0.0,
            time_horizon: 1.0,
            obstacle_time_horizon: 1.0,
        };
        let (mut near, mut neighbours) = (Vec::<u64>::new(), Vec::new());
        let avoid = |(index, (agent, &wanted)): (usize, (&dodgy_2d::Agent, &dodgy_2d::Vec2))| {
            // In a crowd the nearest ten are within half the range, and then it need look no farther.
            for range in [Self::RANGE / 2.0, Self::RANGE] {
                near.clear();
                let (low, high) = (agent.position - range, agent.position + range);
                for y in along(low.y)..=along(high.y) {
                    let row = |x| (y * Self::CELLS_ACROSS + along(x)) as usize;
                    for &other in self.cells[row(low.x)..=row(high.x)].iter().flatten() {
                        let squared =
                            self.agents[other as usize].position.distance_squared(agent.position);
                        if squared <= range * range && other as usize != index {
                            near.push(u64::from(squared.to_bits()) << 32 | u64::from(other));
                        }
                    }
                }
                if near.len() >= Self::NEIGHBOURS {
                    near.select_nth_unstable(Self::NEIGHBOURS - 1);
                    break;
                }
            }
            neighbours.clear();
            neighbours.extend(
                near.iter()
                    .take(Self::NEIGHBOURS)
                    .map(|&key| Cow::Borrowed(&self.agents[key as u32 as usize])),
            );
            agent.compute_avoiding_velocity(&neighbours, &[], wanted, 2.0, self.dt, &options)
        };
        self.agents.iter().zip(&self.wanted).enumerate().map(avoid).collect()
    }
}
