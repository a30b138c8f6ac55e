//! The game: a guard on its rounds, and a thief who waits ten minutes before creeping up.

use crate::collision::out_of_walls;
use std::error::Error;
use std::path::Path;
use tickscope::{AgentId, FlightRecorder, Game, Vec2, math};

pub(crate) const DT: f32 = 1.0 / 60.0;
/// The frame on which the thief leaves the far end of the yard.
pub(crate) const MIDNIGHT: u64 = 36_000;
const HIDEOUT: Vec2 = Vec2::new(9.25, 1.25);
const THIEF: u64 = 0;
const GUARD: u64 = 1;

pub(crate) struct NightWatch {
    pub(crate) ai: Game,
    pub(crate) frame: u64,
    thief: Vec2,
    guard: Vec2,
}

impl NightWatch {
    /// Writes its kinds to `folder`, where they can be tuned. The flight recorder's files go there too.
    pub(crate) fn new(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let kinds = folder.join("kinds.ron");
        std::fs::create_dir_all(folder)?;
        std::fs::write(&kinds, include_str!("kinds.ron"))?;

        let registry = tickscope::registry();
        let mut ai = Game::new(&registry, tickscope::scenario::load_kinds(&kinds, &registry)?)?;
        ai.watch_kinds(&kinds)?;
        ai.start_flight_recorder(FlightRecorder::new(20.0).on_fault().in_folder(folder))?;
        Ok(Self { ai, frame: 0, thief: Vec2::new(18.0, 4.0), guard: Vec2::new(1.75, 1.75) })
    }

    pub(crate) fn step(&mut self) -> Result<(), tickscope::Error> {
        let mut frame = self.ai.frame(DT);
        frame.agent(THIEF, "thief", self.thief).name("thief");
        frame.agent(GUARD, "guard", self.guard).name("guard");
        let tick = frame.think()?;

        if let (Some(guard), Some(intent), Some(grid)) =
            (tick.frame.agent(AgentId(GUARD)), tick.intent(AgentId(GUARD)), self.ai.level().grid())
        {
            let wanted = intent.motion.velocity().unwrap_or_default();
            let step = wanted.clamp_length_max(guard.body.max_speed()) * DT;
            self.guard = out_of_walls(grid, self.guard + step, guard.radius());
        }
        let lurking = Vec2::new(17.0, 4.0) + math::direction(self.frame as f32 * DT);
        let bound_for = if self.frame < MIDNIGHT { lurking } else { HIDEOUT };
        self.thief = self.thief.move_towards(bound_for, 2.0 * DT);
        self.frame += 1;
        Ok(())
    }

    pub(crate) fn is_caught(&self) -> bool {
        self.guard.distance(self.thief) < 1.0
    }
}
