//! Recording a game's frames and decisions.

use super::{Game, Notice};
use crate::Watch;
use crate::timeline::{Error, Recorder};
use std::path::{Path, PathBuf};

/// A longer mark is cut.
const MOST_MARK_BYTES: usize = 256;

#[derive(Default)]
pub(super) struct Recording {
    recorder: Option<Recorder>,
    /// Why it ended early. A full disk must not stop the game's AI, so this waits to be asked for.
    failure: Option<Error>,
    /// Whether it was the recording that turned tracing on.
    began_tracing: bool,
    /// Those that still have something to write.
    closing: Vec<Recorder>,
    /// One that has failed, and is not to be reported again.
    abandoned: Vec<Recorder>,
}

impl Game {
    /// Records every frame from now on, and traces the first 64 agents unless others were chosen.
    /// The inspector can follow the file while it grows.
    ///
    /// Frames never wait for the disk. If it fails or falls 64 MiB behind, the recording ends
    /// there, with a [`Notice::NotSaved`].
    pub fn record(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.stop_recording()?;
        // Its last bytes would land in the new file.
        let same = self.recording.closing.extract_if(.., |old| old.path() == path.as_ref());
        same.for_each(drop);
        let mut setup = self.setup.clone();
        // A reader takes a setup with a memory as one that has run, whatever its layers make of polygons.
        if self.last.is_some() || setup.level.polygons().is_some() {
            self.brain.describe(&mut setup);
            setup.memory = Some(self.brain.memory().into());
        }
        let mut recorder = Recorder::for_game(path.as_ref(), &setup)?;
        self.kinds_file().inspect(|file| recorder.set_kinds_file(file));
        self.recording.recorder = Some(recorder);
        if self.watch == Watch::NONE {
            (self.watch, self.recording.began_tracing) = (Watch::default(), true);
        }
        Ok(())
    }

    /// Closes the recording, waits for the disk, and says whether all of it was written. Dropping
    /// the game closes it too.
    pub fn stop_recording(&mut self) -> Result<(), Error> {
        let recorder = self.recording.recorder.take();
        self.recording.failure.take().map_or_else(|| recorder.map_or(Ok(()), Recorder::finish), Err)
    }

    /// Ends the recording, and the tracing that it began, without waiting. A [`Notice`] says how it went.
    pub fn close_recording(&mut self) {
        let Recording { recorder, failure, began_tracing, closing, .. } = &mut self.recording;
        closing.extend(recorder.take());
        *failure = None;
        if std::mem::take(began_tracing) && self.watch == Watch::default() {
            self.watch = Watch::NONE;
        }
        self.collect_files(false);
    }

    /// Puts a named mark on the last frame, in the recording and in the flight recorder. Only its
    /// first 256 bytes are kept.
    pub fn mark(&mut self, text: &str) {
        let text = &text[..text.floor_char_boundary(MOST_MARK_BYTES)];
        let next_tick = self.last.as_ref().map_or(0, |last| last.frame.tick + 1);
        self.recording.recorder.iter_mut().for_each(|it| it.mark(next_tick, text));
        self.flights.buffer.iter_mut().for_each(|it| it.mark(next_tick, text));
    }

    /// Waits for every file that the flight recorder has begun, and every recording that was closed.
    pub fn wait_for_files(&mut self) {
        self.collect_files(true);
    }

    /// Gives notice of the files that are done.
    pub(super) fn collect_files(&mut self, waits: bool) {
        self.recording.abandoned.retain_mut(|recorder| !recorder.close());
        let ended = self.recording.closing.extract_if(.., |recorder| recorder.close() || waits);
        let mut outcomes: Vec<_> = ended.map(|mut recorder| recorder.wait()).collect();
        outcomes.extend(self.flights.outcomes(waits));
        for outcome in outcomes {
            self.notices
                .add(outcome.map_or_else(|it| Notice::NotSaved(it.to_string()), Notice::Saved));
        }
    }

    pub(super) fn offer_checkpoints(&mut self) {
        self.recording
            .recorder
            .iter_mut()
            .for_each(|it| it.offer_checkpoint(&self.brain, &self.setup));
        self.flights.buffer.iter_mut().for_each(|it| it.offer_checkpoint(&self.brain, &self.setup));
    }

    pub(super) fn record_last_tick(&mut self) {
        let Some(tick) = self.last.clone() else { return };
        let Recording { recorder, failure, abandoned, .. } = &mut self.recording;
        if let Some(Err(error)) = recorder.as_mut().map(|it| it.push(tick.clone())) {
            self.notices.add(Notice::NotSaved(error.to_string()));
            abandoned.extend(recorder.take());
            *failure = Some(error);
        }
        if let Some(Err(error)) = self.flights.buffer.as_mut().map(|it| it.push(tick)) {
            self.notices.add(Notice::NotSaved(error.to_string()));
            self.stop_flight_recorder();
        }
        self.collect_files(false);
    }

    pub(super) fn kinds_file(&self) -> Option<PathBuf> {
        #[cfg(feature = "scenario")]
        return self.tuning.file.as_ref().map(|file| file.path.clone());
        #[cfg(not(feature = "scenario"))]
        None
    }

    /// Tells whatever is recording where the inspector should save values.
    #[cfg(feature = "scenario")]
    pub(super) fn note_kinds_file(&mut self, path: &Path) {
        self.recording.recorder.iter_mut().for_each(|it| it.set_kinds_file(path));
        self.flights.buffer.iter_mut().for_each(|it| it.set_kinds_file(path));
    }
}
