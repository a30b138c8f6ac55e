//! The flight recorder: the last seconds of a game, kept in memory until they are wanted.

use super::{Game, Notice};
use crate::timeline::{self, FlightBuffer, FlightFile};
use crate::{Error, Watch};
use std::path::{Path, PathBuf};

/// The longest that it keeps, or goes on after a trigger, in seconds.
const LONGEST: f32 = 3600.0;

/// What a flight recorder keeps, and when it writes a file by itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FlightRecorder {
    /// It keeps at least so many seconds, from 0.1 to 3600, and at most 5 more.
    pub seconds: f32,
    /// Past this, the oldest seconds go. By default, 64 MiB.
    pub most_bytes: usize,
    /// Where it puts the files that it writes by itself. By default, the working folder.
    pub folder: PathBuf,
    /// How long it goes on after a fault or a match before it writes. By default, 2 seconds.
    pub seconds_after: f32,
    /// The most files that it writes by itself. By default, 16.
    pub most_files: usize,
    #[cfg(feature = "analysis")]
    pub(super) on_fault: bool,
    #[cfg(feature = "analysis")]
    pub(super) queries: Vec<String>,
}

impl FlightRecorder {
    /// One that keeps so many seconds, and writes only on [`Game::save_flight`].
    pub fn new(seconds: f32) -> Self {
        Self {
            seconds,
            most_bytes: 64 << 20,
            folder: PathBuf::new(),
            seconds_after: 2.0,
            most_files: 16,
            #[cfg(feature = "analysis")]
            on_fault: false,
            #[cfg(feature = "analysis")]
            queries: Vec::new(),
        }
    }

    /// The same with this folder, which is made when it is needed.
    #[must_use]
    pub fn in_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// The same, also writing when a detector finds something, once for each agent and kind of fault.
    /// It turns on [`Game::detect_faults`].
    #[cfg(feature = "analysis")]
    #[must_use]
    pub fn on_fault(self) -> Self {
        Self { on_fault: true, ..self }
    }

    /// The same, also writing when this query begins to hold.
    #[cfg(feature = "analysis")]
    #[must_use]
    pub fn on_query(mut self, query: impl Into<String>) -> Self {
        self.queries.push(query.into());
        self
    }

    fn check(&self) -> Result<(), Error> {
        for (field, value, least) in
            [("seconds", self.seconds, 0.1), ("seconds_after", self.seconds_after, 0.0)]
        {
            if !(least..=LONGEST).contains(&value) {
                return Err(
                    Error::new(format!("it must be from {least} to {LONGEST}")).within(field)
                );
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Flights {
    pub(super) buffer: Option<FlightBuffer>,
    /// Those that have been stopped, and still have files to write.
    closing: Vec<FlightBuffer>,
    #[cfg(feature = "analysis")]
    pub(super) triggers: super::triggers::Triggers,
}

impl Flights {
    pub(super) fn is_on(&self) -> bool {
        self.buffer.is_some()
    }

    pub(super) fn outcomes(&mut self, waits: bool) -> Vec<Result<PathBuf, timeline::Error>> {
        let mut outcomes = Vec::new();
        self.closing.retain_mut(|buffer| {
            let has_ended = buffer.close();
            outcomes.extend(buffer.outcomes(waits));
            !has_ended
        });
        outcomes.extend(self.buffer.iter_mut().flat_map(|buffer| buffer.outcomes(waits)));
        outcomes
    }

    /// Writes at once the file that a trigger has called for, if there is one.
    pub(super) fn save_triggered(&mut self) {
        #[cfg(feature = "analysis")]
        if let Some((file, buffer)) = self.triggers.take_file().zip(self.buffer.as_mut()) {
            buffer.save(file);
        }
    }
}

/// A game that ends, or panics, just after a fault still gets its file.
impl Drop for Flights {
    fn drop(&mut self) {
        self.save_triggered();
    }
}

impl Game {
    /// Keeps the last seconds from now on, in place of any earlier flight recorder. Nobody is traced
    /// for it: a file's numbers and gizmos are worked out as it is written, on another thread.
    pub fn start_flight_recorder(&mut self, recorder: FlightRecorder) -> Result<(), Error> {
        recorder.check()?;
        #[cfg(feature = "analysis")]
        let triggers = super::triggers::Triggers::new(&recorder)?;
        let seconds = f64::from(recorder.seconds);
        let buffer = FlightBuffer::start(&self.registry, seconds, recorder.most_bytes);
        let mut buffer = buffer.map_err(|error| Error::new(error.to_string()))?;
        self.kinds_file().inspect(|file| buffer.set_kinds_file(file));
        self.stop_flight_recorder();
        self.flights.buffer = Some(buffer);
        #[cfg(feature = "analysis")]
        {
            self.detect_faults(recorder.on_fault || self.detectors.is_some());
            self.flights.triggers = triggers;
        }
        Ok(())
    }

    /// Drops the seconds that were kept. Files that have been called for are still written.
    pub fn stop_flight_recorder(&mut self) {
        self.flights.save_triggered();
        self.flights.closing.extend(self.flights.buffer.take());
        #[cfg(feature = "analysis")]
        {
            self.flights.triggers = Default::default();
        }
    }

    /// Begins to write what the flight recorder holds, in place of any file at `path`, and returns
    /// at once. A [`Notice`] says how it went.
    pub fn save_flight(&mut self, path: impl AsRef<Path>) {
        let file = FlightFile {
            path: path.as_ref().into(),
            replaces: true,
            watch: self.watched_in_files(),
        };
        match &mut self.flights.buffer {
            Some(buffer) => buffer.save(file),
            None => self.notices.add(Notice::NotSaved(format!(
                "{}: the flight recorder is off; call `start_flight_recorder` first",
                file.path.display()
            ))),
        }
    }

    pub(super) fn watched_in_files(&self) -> Watch {
        let mut watch = self.watch.clone();
        watch.first = watch.first.max(Watch::default().first);
        watch
    }
}
