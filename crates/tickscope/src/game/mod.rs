//! The brain inside a game that keeps its own positions, physics, ids and time step.

mod frame;
#[cfg(feature = "timeline")]
mod recording;

pub use frame::{GameAgent, GameFrame};

use crate::edit::Path;
use crate::{Brain, BrainEdit, Error, Frame, Level, Registry, Setup, Threads, Tick, Watch};
use std::sync::Arc;

/// Tickscope's AI for your own game: describe a frame, think, and apply the intents.
///
/// `docs/games.md` is the guide.
pub struct Game {
    setup: Setup,
    brain: Brain,
    watch: Watch,
    /// The tick before, from which names, headings and velocities carry over.
    last: Option<Arc<Tick>>,
    #[cfg(feature = "timeline")]
    recording: recording::Recording,
}

impl Game {
    /// Takes the setup's seed, plugins, kinds, teams and level. The rest is the game's own business.
    pub fn new(registry: &Registry, mut setup: Setup) -> Result<Self, Error> {
        let brain = Brain::new(registry, &setup)?;
        setup.agents.clear();
        setup.rules.clear();
        setup.commands.clear();
        Ok(Self {
            brain,
            setup,
            watch: Watch::NONE,
            last: None,
            #[cfg(feature = "timeline")]
            recording: recording::Recording::default(),
        })
    }

    /// Sets the walls, from the next frame on.
    pub fn set_level(&mut self, level: impl Into<Level>) {
        self.setup.level = Arc::new(level.into());
    }

    /// Sets whose numbers, gizmos and states are traced. By default nobody's are, until it records.
    pub fn set_watch(&mut self, watch: Watch) {
        self.watch = watch;
    }

    /// Sets the threads that the brain may use. By default it uses only the caller's.
    pub fn set_threads(&mut self, threads: Threads) {
        self.brain.set_threads(threads);
    }

    /// Sets a parameter or a state field, by a path such as `kinds/guard/monster.hunter/radius`.
    /// An agent can be named once it has been in a frame.
    pub fn set(&mut self, path: &str, value: impl serde::Serialize) -> Result<(), Error> {
        let empty = Frame::new(self.setup.level.clone(), 0.0);
        let frame = self.last.as_ref().map_or(&empty, |tick| &tick.frame);
        let edit = BrainEdit::at(&path.parse::<Path>()?, &crate::edit::to_json(&value), frame);
        edit.and_then(|edit| self.brain.edit(edit))
            .map_err(|error| Error::new(error.message()).within(path))
    }

    /// Begins the next frame, whose intents will be applied for `dt` seconds.
    pub fn frame(&mut self, dt: f32) -> GameFrame<'_> {
        GameFrame::new(self, dt)
    }
}
