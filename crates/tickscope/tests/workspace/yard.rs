//! A game that does most of what a game can do, for the tests of recording, restaging and tuning.

use std::path::Path;
use std::sync::Arc;
use tickscope::prelude::*;
use tickscope::timeline::Timeline;
use tickscope::{Game, Grid, Region, RegionKind, Stimulus, Tick};

pub(crate) const KINDS: &str = r#"(
    level: Rows(rows: [
        "........................",
        "........................",
        "...........#............",
        "...........#............",
        "...........#......##....",
        "..................##....",
        "..................##....",
        "...........#............",
        "...........#............",
        "........................",
    ]),
    regions: {"gate": (is: Door, polygon: [(11, 3), (12, 3), (12, 5), (11, 5)])},
    kinds: {
        "hero": (body: Disc(radius: 0.3, max_speed: 3)),
        "guard": (
            body: Disc(radius: 0.3, max_speed: 3, turn_rate_deg: 400),
            props: {"health": 100},
            stack: [
                // It sees far.
                ("decide.select", (options: [
                    (name: "rest", when: "agent.props.health < 50", cooldown: 1, stack: [("steering.wander", ())]),
                    (name: "watch", stack: [("monster.hunter", (notices: ["hero"], radius: 5, hears: ["stone"]))]),
                ])),
                ("pathing.follow", ()),
                ("steering.avoid", ()),
            ],
        ),
        "porter": (body: Disc(radius: 0.3, max_speed: 2), stack: [("pathing.follow", ())]),
    },
)"#;
/// A game's ids can be anything.
const FIRST_GUARD: u64 = u64::MAX - 1000;

pub(crate) struct Yard {
    pub(crate) ai: Game,
    pub(crate) frame: u64,
    /// The length of each frame, in turn.
    pub(crate) steps: &'static [f32],
    guards: Vec<Vec2>,
    porter: Vec2,
    time: f32,
}

impl Yard {
    pub(crate) fn new(guards: usize) -> Self {
        let registry = tickscope::registry();
        let ai = Game::new(&registry, tickscope::scenario::parse_kinds(KINDS, &registry).unwrap());
        let place = |index: usize| Vec2::new(0.5 + (index % 10) as f32, 0.5 + (index / 10) as f32);
        let guards = (0..guards).map(|index| place(index * 7 % 100)).collect();
        Self {
            ai: ai.unwrap(),
            frame: 0,
            steps: &[1.0 / 60.0],
            guards,
            porter: Vec2::new(22.0, 1.0),
            time: 0.0,
        }
    }

    pub(crate) fn play(&mut self, frames: u64) -> Vec<Arc<Tick>> {
        (0..frames).map(|_| self.step()).collect()
    }

    /// All that it does repeats every 400 frames.
    pub(crate) fn step(&mut self) -> Arc<Tick> {
        let (now, dt) = (self.frame % 400, self.steps[self.frame as usize % self.steps.len()]);
        let is_odd_round = self.frame / 400 % 2 == 1;
        match now {
            30 | 230 => self.ai.set("regions/gate/shut", now == 30).unwrap(),
            60 => self.ai.suspend(FIRST_GUARD + 1).unwrap(),
            70 => self.ai.set("kinds/guard/monster.hunter/memory", 2 + self.frame / 400).unwrap(),
            90 | 290 => {
                let cart =
                    Region::new(RegionKind::Obstacle, [(15.0, 8.0), (16.0, 8.0), (16.0, 9.0)]);
                self.ai.set_region("cart", (now == 90).then_some(cart)).unwrap();
            }
            110 => {
                let level = self.ai.setup().level.clone();
                let mut rows = level.grid().unwrap().to_rows();
                rows[0].replace_range(21..22, if is_odd_round { "." } else { "#" });
                self.ai.set_level(Grid::from_rows(&rows, 1.0).unwrap());
                level
                    .regions()
                    .for_each(|(name, it)| self.ai.set_region(name, it.clone()).unwrap());
            }
            150 => self.guards[0] = Vec2::new(if is_odd_round { 2.0 } else { 22.0 }, 8.0),
            _ => {}
        }
        let mut frame = self.ai.frame(dt);
        let hero = Vec2::new(12.0, 1.0) + Vec2::X * 9.0 * math::sin(self.time / 4.0);
        frame.agent(5, "hero", hero).name("hero");
        frame.fact("round", (self.frame / 100) as u32);
        if now % 130 == 20 {
            frame.emit(Stimulus::new("stone", (8.0, 6.0), 9.0).by(AgentId(5)));
        }
        for (index, &at) in self.guards.iter().enumerate() {
            if index == 1 && (60..180).contains(&now) {
                continue;
            }
            let guard = frame.agent(FIRST_GUARD + index as u64, "guard", at);
            guard
                .name(&format!("guard-{index}"))
                .suspended(index == 2 && (300..330).contains(&now));
            guard.prop("health", if (now + 37 * index as u64) % 400 < 80 { 20 } else { 100 });
            if guard.is_new() {
                guard.set("monster.hunter/patrol", [at, Vec2::new(15.0, 5.0)]);
            }
            if index == 3 {
                guard.log("yard.mood").trace.why("bored").detail(format_args!("bored for {now}"));
            }
        }
        if now >= 100 {
            frame.agent(7, "porter", self.porter).goal((if now < 250 { 14.0 } else { 22.0 }, 6.0));
        }
        frame
            .agent(9, "crow", (11.5, 6.5))
            .body(Body::disc(0.2, 1.0))
            .log("crow.sit")
            .trace
            .why("on the wall");
        let tick = frame.think().unwrap();

        for (agent, intent) in tick.agents() {
            let Body::Disc(disc) = agent.body else { continue };
            let velocity = disc.next_velocity(agent.velocity(), intent.motion, dt);
            let next = self.ai.level().slide(agent.at(), disc.radius, velocity, dt);
            match agent.id.0 {
                7 => self.porter = next,
                id @ FIRST_GUARD.. => self.guards[(id - FIRST_GUARD) as usize] = next,
                _ => {}
            }
        }
        (self.frame, self.time) = (self.frame + 1, self.time + dt);
        tick
    }
}

pub(crate) fn open(path: &Path) -> Timeline {
    Timeline::open(&tickscope::registry(), path).unwrap()
}

/// Steps a game until `is_done` says so, giving its other threads up to ten seconds.
#[track_caller]
pub(crate) fn until<T>(mut is_done: impl FnMut() -> Option<T>) -> T {
    let tries = (0..2000).map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        is_done()
    });
    tries.flatten().next().expect("it did not happen in time")
}
