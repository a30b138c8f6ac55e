//! What the flight recorder costs a game's own thread, and its memory over an hour.

use crate::{BenchResult, memory, report, time};
use std::time::Duration;
use tickscope::scenario::parse_kinds;
use tickscope::{FlightRecorder, Game, Grid, Vec2, math, registry};

const KINDS: &str = r#"(kinds: {
    "hero": (body: Disc(radius: 0.4, max_speed: 4)),
    "hunter": (
        body: Disc(radius: 0.4, max_speed: 3),
        stack: [("monster.hunter", (notices: ["hero"])), ("pathing.follow", ()), ("steering.avoid", ())],
    ),
})"#;
const DT: f32 = 1.0 / 60.0;
const SECONDS: f32 = 30.0;
const TURNS: usize = 24;
/// Long enough to hold a checkpoint, since the mean of every frame is taken.
const TURN: usize = 300;
const MINUTE: u64 = 3600;

/// 100 hunters among pillars, and a hero who walks up and down between them.
pub(crate) struct Hunt {
    ai: Game,
    hunters: Vec<Vec2>,
    time: f32,
}

impl Hunt {
    pub(crate) fn new(
        recorder: Option<FlightRecorder>,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let mut ai = Game::new(&registry(), parse_kinds(KINDS, &registry())?)?;
        let cost = |tile: tickscope::IVec2| u8::from(tile.x % 6 != 0 || tile.y % 6 != 0);
        ai.set_level(Grid::from_fn((60, 60).into(), 1.0, cost)?);
        recorder.map_or(Ok(()), |recorder| ai.start_flight_recorder(recorder))?;
        let place = |index| Vec2::new((index % 10) as f32, (index / 10) as f32) * 6.0 + 2.5;
        Ok(Self { ai, hunters: (0..100).map(place).collect(), time: 0.0 })
    }

    /// Gives the time that the frame took Tickscope, without the game's own movement.
    pub(crate) fn step(&mut self) -> Duration {
        let took = time(|| {
            let mut frame = self.ai.frame(DT);
            frame.agent(100, "hero", (30.0 + 27.0 * math::sin(self.time / 8.0), 33.5));
            self.hunters.iter().zip(0..).for_each(|(&at, id)| _ = frame.agent(id, "hunter", at));
            frame.think().expect("the frame is sound");
        });
        let intents = self.ai.last_tick().map_or(&[][..], |tick| tick.decisions.intents());
        for (at, intent) in self.hunters.iter_mut().zip(intents) {
            *at = self.ai.level().slide(*at, 0.4, intent.motion.velocity().unwrap_or_default(), DT);
        }
        self.time += DT;
        took
    }

    /// For the process whose memory is measured.
    pub(crate) fn play(frames: u64) -> BenchResult {
        let mut hunt = Self::new(Some(on_fault()))?;
        (0..frames).for_each(|_| _ = hunt.step());
        Ok(())
    }
}

fn on_fault() -> FlightRecorder {
    let mut recorder = FlightRecorder::new(SECONDS).on_fault();
    recorder.most_files = 0;
    recorder
}

pub(crate) fn measure() -> BenchResult {
    let mut games = [
        Hunt::new(None)?,
        Hunt::new(Some(FlightRecorder::new(SECONDS)))?,
        Hunt::new(Some(on_fault()))?,
    ];
    let mut totals = [Duration::ZERO; 3];
    for _ in 0..TURNS {
        for (game, total) in games.iter_mut().zip(&mut totals) {
            *total += (0..TURN).map(|_| game.step()).sum::<Duration>();
        }
    }
    let [plain, others @ ..] = totals.map(|total| total / (TURNS * TURN) as u32);
    for (what, frame) in
        ["100 hunters with the flight recorder, against without", "  with the detectors too"]
            .into_iter()
            .zip(others)
    {
        report(
            what,
            frame.div_duration_f64(plain),
            format_args!("{frame:.0?} and {plain:.0?} a frame"),
        );
    }
    if memory::can_measure() {
        let (short, long) =
            (memory::child("flight", 6 * MINUTE)?, memory::child("flight", 60 * MINUTE)?);
        report(
            "peak memory of an hour, against six minutes",
            long / short,
            format_args!("{short:.1} and {long:.1} MiB"),
        );
    }
    Ok(())
}
