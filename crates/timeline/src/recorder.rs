//! Writes a run to a file as it goes.

use crate::format::block::{self, is_full};
use crate::writer::{FileWriter, Opening};
use crate::{Branch, BranchId, Error, History};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use tickscope_core::{Origin, Scheduled, Setup, Tick};

/// Who moved the agents of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mover {
    /// Our [`tickscope_core::World`], so the run can be forked.
    World,
    /// A game with physics of its own. Only its decisions can be made again.
    Game,
}

type Batch = Vec<Arc<Tick>>;

/// Writes a run to a file as it goes. A killed process loses at most the last simulated second.
///
/// Packing and writing happen on a thread of their own. Dropping the recorder closes the file, but
/// only [`Recorder::finish`] says whether that worked.
pub struct Recorder {
    path: PathBuf,
    filling: Batch,
    next_tick: Option<u64>,
    worker: Option<Worker>,
}

struct Worker {
    batches: SyncSender<Batch>,
    /// Written ticks come back to be freed, which is much cheaper on the thread that made them.
    /// The lock is never contended; it is there so that a recorder is `Sync`.
    written: Mutex<Receiver<Batch>>,
    thread: JoinHandle<io::Result<()>>,
}

impl Recorder {
    /// Starts a recording of a run that begins from `setup`, in place of any file at `path`.
    pub fn create(path: impl AsRef<Path>, setup: &Setup, mover: Mover) -> Result<Self, Error> {
        let (path, branch) = (path.as_ref(), Branch::first(History::default()));
        let opening = Opening::new(setup, mover, &[&branch], branch.id)?;
        let file = File::create(path).map_err(Error::io(path))?;
        let mut writer = FileWriter::start(file, &opening).map_err(Error::io(path))?;
        // With no queue, only one block is ever on its way to the file.
        let ((batches, to_write), (give_back, written)) = (sync_channel::<Batch>(0), channel());
        let work = move || {
            for ticks in to_write {
                writer.ticks(BranchId::default(), &ticks, &user_commands(&ticks))?;
                let _ = give_back.send(ticks);
            }
            writer.finish()
        };
        let thread = std::thread::Builder::new()
            .name("recorder".to_owned())
            .spawn(work)
            .map_err(Error::io(path))?;
        Ok(Self {
            path: path.to_owned(),
            filling: Vec::new(),
            next_tick: None,
            worker: Some(Worker { batches, written: written.into(), thread }),
        })
    }

    /// Adds the next tick. The first may have any number, and each after it must be one higher.
    pub fn push(&mut self, tick: impl Into<Arc<Tick>>) -> Result<(), Error> {
        let tick = tick.into();
        let number = tick.frame.tick;
        if let Some(next) = self.next_tick.filter(|&next| next != number) {
            return Err(Error::refused(format!(
                "the recording needs tick {next} next, not tick {number}"
            )));
        }
        block::check(&tick)?;
        self.next_tick = Some(number.saturating_add(1));
        self.filling.push(tick);
        if is_full(&self.filling) { self.flush() } else { Ok(()) }
    }

    /// Sends the ticks so far on their way to the file, as when the game pauses.
    pub fn flush(&mut self) -> Result<(), Error> {
        let ticks = std::mem::take(&mut self.filling);
        let Some(worker) = &self.worker else {
            return Err(Error::io(&self.path)(io::Error::other(
                "the recording stopped at an earlier error",
            )));
        };
        if !ticks.is_empty() && worker.batches.send(ticks).is_err() {
            return self.join();
        }
        worker.written.lock().iter().flat_map(|written| written.try_iter()).for_each(drop);
        Ok(())
    }

    /// Writes what is left and closes the file.
    pub fn finish(mut self) -> Result<(), Error> {
        self.flush().and_then(|()| self.join())
    }

    fn join(&mut self) -> Result<(), Error> {
        let Some(Worker { batches, thread, .. }) = self.worker.take() else { return Ok(()) };
        drop(batches);
        thread
            .join()
            .unwrap_or_else(|_| Err(io::Error::other("the writer panicked")))
            .map_err(Error::io(&self.path))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let _ = self.flush().and_then(|()| self.join());
    }
}

fn user_commands(ticks: &[Arc<Tick>]) -> Vec<Scheduled> {
    let applied = ticks
        .iter()
        .flat_map(|tick| tick.commands.iter().map(|applied| (tick.frame.tick, applied)));
    let by_user = applied.filter(|(_, applied)| applied.origin == Origin::User);
    by_user.map(|(tick, applied)| Scheduled { tick, command: applied.command.clone() }).collect()
}
