//! The recording of `run --record`, which is kept however the run ends.

use crate::outcome::{Context, Refusal};
use std::path::{Path, PathBuf};
use tickscope_core::{Setup, Tick, World};
use tickscope_files::Draft;
use tickscope_timeline::{Mover, Recorder, Recording};

/// It replaces an older file of its name only when the run has come to its end.
pub(crate) struct RecordingFile {
    path: PathBuf,
    /// `None` once it is closed.
    recorder: Option<Recorder>,
    draft: Draft,
}

impl RecordingFile {
    pub(crate) fn create(path: &Path, setup: &Setup) -> Result<Self, Refusal> {
        let draft = Draft::create_in_view(path).writing(path)?;
        let recorder = Recorder::create(draft.path(), setup, Mover::World)?;
        Ok(Self { path: path.into(), recorder: Some(recorder), draft })
    }

    /// `world` is as that tick left it.
    pub(crate) fn push(&mut self, tick: Tick, world: &World) -> Result<(), Refusal> {
        let Some(recorder) = &mut self.recorder else { return Ok(()) };
        recorder.push(tick)?;
        recorder.offer_checkpoint(world.brain(), world.setup());
        Ok(())
    }

    /// Writes what is left.
    pub(crate) fn close(&mut self) -> Result<(), Refusal> {
        Ok(self.recorder.take().map_or(Ok(()), Recorder::finish)?)
    }

    pub(crate) fn commit(&mut self) -> Result<(), Refusal> {
        self.draft.commit().writing(&self.path)
    }

    /// Keeps what was written of a run that went wrong, and says where. With no tick, it is removed.
    pub(crate) fn keep_partial(mut self) -> Option<String> {
        // The error that ended the run is the one to report.
        let _ = self.close();
        let written = Some(self.draft.path()).filter(|path| path.is_file())?;
        let ticks = Recording::open(written).ok()?.current().history.range().count();
        let partial = (ticks > 0).then(|| self.draft.keep_partial())??;
        let mut message =
            format!("the recording of {ticks} ticks is kept as {}", partial.display());
        if partial != self.path {
            message += &format!("; the older {} is as it was", self.path.display());
        }
        Some(message)
    }
}
