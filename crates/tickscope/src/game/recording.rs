//! Recording a game's frames and decisions.

use super::Game;
use crate::timeline::{Error, Mover, Recorder};
use crate::{Tick, Watch};
use std::path::Path;
use std::sync::Arc;

#[derive(Default)]
pub(super) enum Recording {
    #[default]
    Off,
    On(Recorder),
    /// A full disk must not stop the game's AI, so the error waits to be asked for.
    Failed(Error),
}

impl Recording {
    pub(super) fn push(&mut self, tick: &Arc<Tick>) {
        if let Self::On(recorder) = self
            && let Err(error) = recorder.push(tick.clone())
        {
            *self = Self::Failed(error);
        }
    }
}

impl Game {
    /// Records every frame from now on, and traces the first 64 agents unless others were chosen.
    ///
    /// The inspector can follow the file while it grows. Start before the first frame if you will
    /// want to explain unwatched agents or try other parameters, as both think the run through again.
    pub fn record(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.stop_recording()?;
        self.recording = Recording::On(Recorder::create(path, &self.setup, Mover::Game)?);
        if self.watch == Watch::NONE {
            self.watch = Watch::default();
        }
        Ok(())
    }

    /// Closes the recording, and says whether all of it was written. Dropping the game closes it too.
    pub fn stop_recording(&mut self) -> Result<(), Error> {
        match std::mem::take(&mut self.recording) {
            Recording::Off => Ok(()),
            Recording::On(recorder) => recorder.finish(),
            Recording::Failed(error) => Err(error),
        }
    }
}
