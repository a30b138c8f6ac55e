//! Ordinary heavy scenes, on one thread. A unit is the mean tick of the crush of 1,000.

use crate::crowd::crush;
use crate::scenes::{self, load, moved};
use crate::{BenchResult, report, time};
use std::time::Duration;
use tickscope::{Command, LayerSpec, Setup, Watch, World, registry};

/// A load is run so often, and each tick counts at its quickest. That leaves out the machine's own hiccups.
const ROUNDS: usize = 3;
const SPIKY: [&str; 5] =
    ["wide-bodies", "one-muddy-tile", "mud-and-a-door", "squads-and-a-door", "player-stops"];
const OTHER_MAPS: [&str; 6] = [
    "bg512/AR0011SR",
    "rooms/16room_000",
    "mazes/maze512-32-0",
    "mazes/maze512-1-0",
    "random/random512-10-0",
    "random/random512-40-0",
];

struct Timed {
    /// Reading the files, and all else before tick 0.
    prepare: Duration,
    ticks: Vec<Duration>,
    /// The seconds after which 95% of the agents have a route, or need none.
    under_way: f64,
}

impl Timed {
    fn of(make: impl Fn() -> Setup) -> Self {
        let rounds = std::iter::repeat_with(|| Self::once(&make)).take(ROUNDS);
        let quickest = |one: Self, other: Self| {
            let ticks = one.ticks.iter().zip(other.ticks).map(|(a, b)| b.min(*a)).collect();
            Self { prepare: one.prepare.min(other.prepare), ticks, ..one }
        };
        rounds.reduce(quickest).expect("there are rounds")
    }

    fn once(make: &impl Fn() -> Setup) -> Self {
        let mut made = None;
        let prepare = time(|| made = World::new(&registry(), make()).ok());
        let (mut world, mut ticks, mut under_way) =
            (made.expect("the load is valid"), Vec::new(), f64::INFINITY);
        for _ in 0..world.setup().ticks {
            let mut made = None;
            let stepping = time(|| made = Some(world.step(&Watch::NONE)));
            let tick = made.expect("it has stepped");
            let waits = |&index: &usize| {
                tick.decisions
                    .notes(index)
                    .iter()
                    .any(|it| it.why.starts_with("waiting for its turn to search"))
            };
            if 20 * (0..tick.frame.agents.len()).filter(waits).count() <= tick.frame.agents.len() {
                under_way = under_way.min(tick.frame.time);
            }
            ticks.push(stepping + time(|| drop(tick)));
        }
        Self { prepare, ticks, under_way }
    }

    fn mean(&self) -> Duration {
        self.ticks.iter().sum::<Duration>() / self.ticks.len() as u32
    }

    fn worst(&self) -> (usize, Duration) {
        self.ticks.iter().copied().enumerate().max_by_key(|it| it.1).unwrap_or_default()
    }

    fn report(&self, what: &str, time: Duration, unit: Duration) {
        let (Self { prepare, under_way, .. }, mean, (tick, worst)) =
            (self, self.mean(), self.worst());
        report(
            what,
            time.div_duration_f64(unit),
            format_args!(
                "mean {mean:.2?}, tick {tick} {worst:.2?}, under way in {under_way:.2} s, loaded in {prepare:.0?}"
            ),
        );
    }
}

fn unit() -> Duration {
    let unit = Timed::of(|| crush(1000).with_ticks(300)).mean();
    println!("  a unit is {unit:.2?}");
    unit
}

pub(crate) fn measure() -> BenchResult {
    if scenes::maps().is_none() {
        return Ok(());
    }
    let unit = unit();
    for name in ["1000-hunt", "1000-horde", "1000-goals"] {
        let timed = Timed::of(|| load(name));
        timed.report(&format!("{name}: mean tick, in units"), timed.mean(), unit);
    }
    let timed = Timed::of(|| thinking_less_often(load("1000-hunt")));
    timed.report("  1000-hunt, every 4th tick beyond 10 m", timed.mean(), unit);
    for name in SPIKY {
        let timed = Timed::of(|| load(name));
        timed.report(&format!("{name}: worst tick, in units"), timed.worst().1, unit);
    }

    let against = |name: &str, other: &str, first_tick: usize, less: fn(&mut Setup)| {
        let with = Timed::of(|| load(name));
        let without = Timed::of(|| {
            let mut setup = load(name);
            less(&mut setup);
            setup
        });
        let [with, without] = [with, without].map(|it| {
            it.ticks[first_tick..].iter().sum::<Duration>() / (it.ticks.len() - first_tick) as u32
        });
        report(
            &format!("{name}, against {other}"),
            with.div_duration_f64(without),
            format_args!("{with:.2?} and {without:.2?}"),
        );
    };
    against("33-squads", "32 squads", 0, |setup| {
        let last = setup.agents.last().and_then(|agent| agent.goal);
        setup.agents.retain(|agent| agent.goal != last);
    });
    against("one-bullet", "no bullet, once it flies", 20, |setup| setup.commands.clear());
    against("one-parked-far-off", "nobody parked", 0, |setup| drop(setup.agents.pop()));
    let [far, near] = [1000, 20].map(|metres| {
        Timed::of(|| {
            let mut setup = load("far-keep-away");
            setup
                .set("kinds/k0/steering.keep_away/distance", metres.into())
                .expect("it has that layer");
            setup
        })
    });
    far.report("far-keep-away, against a distance of 20 m", far.mean(), near.mean());
    Ok(())
}

/// The worst ticks of the same loads on other levels.
pub(crate) fn elsewhere() -> BenchResult {
    let unit = unit();
    let maps = scenes::maps().ok_or("the loads need their own maps too")?;
    let others = OTHER_MAPS.map(|name| maps.join(format!("{name}.map")));
    for file in scenes::meshes().map(|it| it.join("aurora-merged.mesh")).into_iter().chain(others) {
        for name in SPIKY {
            let Some(setup) = moved(load(name), &file) else { continue };
            let timed =
                Timed::of(|| with_wider_mud(setup.clone().with_level(scenes::level(&file))));
            let level = file.file_stem().unwrap_or_default().display();
            timed.report(&format!("{level}, {name}: worst tick"), timed.worst().1, unit);
        }
    }
    Ok(())
}

/// On polygons, a painted square of mud is made large enough to lie across some routes.
fn with_wider_mud(mut setup: Setup) -> Setup {
    for due in setup.commands.iter_mut().filter(|_| setup.level.polygons().is_some()) {
        if let Command::Paint { tiles, cost: 2.. } = &mut due.command {
            *tiles = Vec::from_iter(
                (0..9).map(|index| tiles[0] + tickscope::IVec2::new(index % 3, index / 3)),
            );
        }
    }
    setup
}

fn thinking_less_often(mut setup: Setup) -> Setup {
    let kind = setup.kinds.get_mut("k0").expect("every load has it");
    let stack = Vec::from_iter(kind.stack.iter().map(|layer| (&layer.name, &layer.params)));
    let params =
        serde_json::json!({"ticks": 4, "unless_near": ["player"], "within": 10, "stack": stack});
    kind.stack = vec![LayerSpec { params, ..LayerSpec::new("decide.every") }];
    setup
}
