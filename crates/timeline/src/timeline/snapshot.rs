//! Reading the value at a path, on any tick of any run.

use super::Timeline;
use crate::{Error, Mover};
use serde_json::Value;
use tickscope_core::edit::Path;
use tickscope_core::{Brain, Frame, World};

/// All that can be read of a run as one tick is decided.
#[doc(hidden)]
pub enum Snapshot {
    /// Our world moves the agents.
    World(Box<World>),
    /// A game does, so there are only the brain and the frame.
    Game(Box<Brain>, Box<Frame>),
}

impl Snapshot {
    /// The brain, and the frame that it is about to decide on.
    pub fn parts(&self) -> (&Brain, &Frame) {
        match self {
            Self::World(world) => (world.brain(), world.frame()),
            Self::Game(brain, frame) => (brain, frame),
        }
    }

    /// The value at a path.
    pub fn get(&self, path: &Path) -> Result<Value, Error> {
        Ok(match self {
            Self::World(world) => world.get(path)?,
            Self::Game(brain, frame) => brain.value_at(path, frame)?,
        })
    }
}

impl Timeline {
    /// The value at a path as it is when `tick` is decided.
    pub fn get(&mut self, tick: u64, path: &Path) -> Result<Value, Error> {
        self.snapshot(tick)?.get(path)
    }

    /// The run as it is when `tick` is decided, for reading many values.
    #[doc(hidden)]
    pub fn snapshot(&mut self, tick: u64) -> Result<Snapshot, Error> {
        if self.mover() == Mover::World {
            return Ok(Snapshot::World(Box::new(self.world_at(tick)?)));
        }
        let frame = self.current().history.tick(tick)?.frame.clone();
        Ok(Snapshot::Game(Box::new(self.brain_at(tick)?), Box::new(frame)))
    }
}
