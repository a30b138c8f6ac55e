//! Writes a run to a file as it goes.

use crate::feed::{Feed, Item, Packer, joined};
use crate::spool::{MOST_WAITING, Spool};
use crate::writer::{FileWriter, Opening};
use crate::{Branch, BranchId, Error, History};
use std::convert::Infallible;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use tickscope_core::{Brain, Origin, Scheduled, Setup, Tick};

/// The simulated seconds from one checkpoint to the next.
pub(crate) const CHECKPOINT_EVERY: f64 = 5.0;

/// Who moved the agents of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mover {
    /// Our [`tickscope_core::World`], so the run can be forked.
    World,
    /// A game with physics of its own. Only its decisions can be made again.
    Game,
}

/// Writes a run to a file as it goes. A killed process loses at most the last simulated second.
///
/// Most of the packing, and the writing, happen on a thread of their own. Dropping the recorder closes the file, but
/// only [`Recorder::finish`] says whether that worked.
pub struct Recorder {
    path: PathBuf,
    feed: Feed<Infallible>,
    /// The thread that waits for the disk, if the one that packs must not.
    disk: Option<JoinHandle<io::Result<()>>>,
}

impl Packer for FileWriter {
    type Other = Infallible;

    fn take(&mut self, item: &Item<Infallible>) -> io::Result<()> {
        match item {
            Item::Ticks(ticks, traces, checkpoint) => {
                checkpoint.iter().try_for_each(|it| self.checkpoint(it.memory()))?;
                self.ticks(BranchId::default(), (ticks, traces.as_deref()), &user_commands(ticks))
            }
            Item::Mark(mark) => self.mark(mark.clone()),
            Item::KindsFile(path) => self.kinds_file(path),
            &Item::Other(never) => match never {},
        }
    }

    fn finish(self) -> io::Result<()> {
        FileWriter::finish(self)
    }
}

impl Recorder {
    /// Starts a recording of a run that begins from `setup`, in place of any file at `path`.
    pub fn create(path: impl AsRef<Path>, setup: &Setup, mover: Mover) -> Result<Self, Error> {
        let (path, opening) = (path.as_ref(), opening(setup, mover)?);
        let start = || {
            let writer = FileWriter::start(Box::new(File::create(path)?), &opening)?;
            // With no queue, only one block is ever on its way to the file.
            Feed::start(0, || Ok(writer)).map(Feed::packing_traces_at_once)
        };
        Ok(Self { path: path.to_owned(), feed: start().map_err(Error::io(path))?, disk: None })
    }

    /// The same for a game, which never waits for the disk once the file is open.
    #[doc(hidden)]
    pub fn for_game(path: &Path, setup: &Setup) -> Result<Self, Error> {
        let opening = opening(setup, Mover::Game)?;
        let start = || {
            let (spool, disk) = Spool::start(File::create(path)?, MOST_WAITING)?;
            Ok((Feed::start(2, move || FileWriter::start(Box::new(spool), &opening))?, disk))
        };
        let (feed, disk) = start().map_err(Error::io(path))?;
        Ok(Self { path: path.to_owned(), feed, disk: Some(disk) })
    }

    /// Adds the next tick. The first may have any number, and each after it must be one higher.
    pub fn push(&mut self, tick: impl Into<Arc<Tick>>) -> Result<(), Error> {
        if self.feed.push(tick.into())? { self.flush() } else { Ok(()) }
    }

    /// Every few seconds, keeps the brain that is about to think the next tick. A reader can then
    /// begin from there.
    #[doc(hidden)]
    pub fn offer_checkpoint(&mut self, brain: &Brain, setup: &Setup) {
        if self.feed.wants_checkpoint(CHECKPOINT_EVERY) {
            self.feed.checkpoint(brain, setup);
        }
    }

    #[doc(hidden)]
    pub fn mark(&mut self, next_tick: u64, text: &str) {
        self.feed.mark(next_tick, text);
    }

    #[doc(hidden)]
    pub fn set_kinds_file(&mut self, path: &Path) {
        let _ = self.feed.send(Item::KindsFile(path.to_owned()));
    }

    /// Sends the ticks so far on their way to the file, as when the game pauses.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.feed.flush().map_err(|_| {
            let earlier = || io::Error::other("the recording stopped at an earlier error");
            let cause = self.join_packer().err().unwrap_or_else(earlier);
            Error::io(&self.path)(cause)
        })
    }

    /// Writes what is left and closes the file.
    pub fn finish(mut self) -> Result<(), Error> {
        self.flush().and_then(|()| self.wait().map(drop))
    }

    #[doc(hidden)]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Takes no more ticks, and says whether [`Recorder::wait`] would return at once.
    #[doc(hidden)]
    pub fn close(&mut self) -> bool {
        self.feed.close();
        self.feed.has_ended() && self.disk.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits until a recorder that was closed has written everything, and gives its file.
    #[doc(hidden)]
    pub fn wait(&mut self) -> Result<PathBuf, Error> {
        let packed = self.join_packer();
        let written = packed.and(self.disk.take().map_or(Ok(()), joined));
        written.map(|()| self.path.clone()).map_err(Error::io(&self.path))
    }

    /// After an error, nothing waits for a disk that is slow. One that has failed says why.
    fn join_packer(&mut self) -> io::Result<()> {
        self.feed.join().map_err(|error| {
            let failed = self.disk.take().filter(|_| error.kind() == io::ErrorKind::BrokenPipe);
            failed.and_then(|disk| joined(disk).err()).unwrap_or(error)
        })
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let _ = self.wait();
    }
}

pub(crate) fn opening(setup: &Setup, mover: Mover) -> Result<Opening, Error> {
    let branch = Branch::first(History::default());
    Ok(Opening::new(setup, mover, &[&branch], branch.id)?)
}

fn user_commands(ticks: &[Arc<Tick>]) -> Vec<Scheduled> {
    let applied = ticks
        .iter()
        .flat_map(|tick| tick.commands.iter().map(|applied| (tick.frame.tick, applied)));
    let by_user = applied.filter(|(_, applied)| applied.origin == Origin::User);
    by_user.map(|(tick, applied)| Scheduled { tick, command: applied.command.clone() }).collect()
}
