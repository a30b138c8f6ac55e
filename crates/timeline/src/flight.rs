//! The last seconds of a game, packed in memory, and written out on demand.
#![allow(missing_docs, reason = "it is plumbing for `Game`, which has the docs")]

use crate::block::Block;
use crate::feed::{Feed, Item, Packer, joined};
use crate::recorder::{CHECKPOINT_EVERY, opening};
use crate::writer::FileWriter;
use crate::{BranchId, Error, Mark, Mover, Rethinker};
use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use tickscope_core::{Brain, Registry, Setup, Tick, Watch};
use tickscope_files::Draft;

/// So many files may wait for the disk, besides the one that is being written.
const MOST_WAITING: usize = 4;
/// The most marks that are kept. The oldest go first.
const MOST_MARKS: usize = 1024;

/// A file to write from a [`FlightBuffer`].
#[derive(Clone)]
pub struct FlightFile {
    pub path: PathBuf,
    /// Whether a file that has the name is replaced. Otherwise this one gets a number.
    pub replaces: bool,
    /// Whose numbers, gizmos and states are worked out for it.
    pub watch: Watch,
}

type Outcome = Result<PathBuf, Error>;

/// Keeps the last seconds of a game. The game's thread only hands ticks over: one thread packs
/// them, and another writes files.
pub struct FlightBuffer {
    feed: Feed<FlightFile>,
    checkpoint_every: f64,
    /// How many files have no outcome yet.
    saving: usize,
    /// The lock is there so that a buffer is `Sync`.
    outcomes: Mutex<Receiver<Outcome>>,
}

/// A checkpoint and the blocks up to the next.
#[derive(Clone)]
struct Segment {
    /// With the stacks and the level that the game had then.
    setup: Arc<Setup>,
    blocks: Vec<Arc<Block>>,
    bytes: usize,
}

/// All that a file is made from.
#[derive(Clone, Default)]
struct Kept {
    segments: VecDeque<Segment>,
    marks: VecDeque<Mark>,
    kinds_file: Option<PathBuf>,
}

struct Ring {
    kept: Kept,
    seconds: f64,
    most_bytes: usize,
    files: SyncSender<(Kept, FlightFile)>,
    outcomes: Sender<Outcome>,
    saver: JoinHandle<io::Result<()>>,
}

impl FlightBuffer {
    /// It keeps at least `seconds`, unless those take more than `most_bytes`.
    pub fn start(registry: &Registry, seconds: f64, most_bytes: usize) -> Result<Self, Error> {
        let ((files, to_save), (done, outcomes)) = (sync_channel(MOST_WAITING), channel());
        let (registry, saved) = (registry.clone(), done.clone());
        let save = move || {
            for (kept, file) in to_save {
                let _ = saved.send(Kept::save(&kept, &file, &registry));
            }
            Ok(())
        };
        let ring = move || {
            let saver =
                std::thread::Builder::new().name("flight recorder".to_owned()).spawn(save)?;
            let kept = Kept::default();
            Ok(Ring { kept, seconds, most_bytes, files, outcomes: done, saver })
        };
        Ok(Self {
            feed: Feed::start(8, ring).map_err(failure)?,
            checkpoint_every: CHECKPOINT_EVERY.min(seconds / 4.0),
            saving: 0,
            outcomes: outcomes.into(),
        })
    }

    /// Comes before each tick, with the brain that is about to think it.
    pub fn offer_checkpoint(&mut self, brain: &Brain, setup: &Setup) {
        if !self.feed.has_had_ticks() || self.feed.wants_checkpoint(self.checkpoint_every) {
            self.feed.checkpoint(brain, setup);
        }
    }

    pub fn push(&mut self, tick: Arc<Tick>) -> Result<(), Error> {
        if self.feed.push(tick)? && self.feed.flush().is_err() {
            return self.feed.join().map_err(failure);
        }
        Ok(())
    }

    pub fn mark(&mut self, next_tick: u64, text: &str) {
        self.feed.mark(next_tick, text);
    }

    pub fn set_kinds_file(&mut self, path: &Path) {
        let _ = self.feed.send(Item::KindsFile(path.to_owned()));
    }

    /// Begins to write all that it holds. [`FlightBuffer::outcomes`] says how that went.
    pub fn save(&mut self, file: FlightFile) {
        let sent = self.feed.flush().and_then(|()| self.feed.send(Item::Other(file)));
        self.saving += usize::from(sent.is_ok());
    }

    /// Each file that has been written since this was last asked, or why it could not be.
    pub fn outcomes(&mut self, wait_for_all: bool) -> Vec<Outcome> {
        let Ok(receiver) = self.outcomes.get_mut() else { return Vec::new() };
        let outcomes: Vec<_> = match wait_for_all {
            true => receiver.iter().take(self.saving).collect(),
            false => receiver.try_iter().collect(),
        };
        self.saving -= outcomes.len();
        outcomes
    }

    /// Takes no more ticks, and says whether dropping it would not wait.
    pub fn close(&mut self) -> bool {
        self.feed.close();
        self.feed.has_ended()
    }
}

impl Drop for FlightBuffer {
    fn drop(&mut self) {
        let _ = self.feed.join();
    }
}

fn failure(error: io::Error) -> Error {
    Error::refused(format!("the flight recorder has stopped: {error}"))
}

impl Packer for Ring {
    type Other = FlightFile;

    fn take(&mut self, item: &Item<FlightFile>) -> io::Result<()> {
        match item {
            Item::Ticks(ticks, _, checkpoint) => {
                let mut block = Block::pack(ticks, self.last_block()).map_err(io::Error::other)?;
                if let Some(checkpoint) = checkpoint {
                    block = block.with_checkpoint(checkpoint.memory()).map_err(io::Error::other)?;
                    let mut setup = checkpoint.setup.clone();
                    checkpoint.brain.describe(&mut setup);
                    let segment = Segment { setup: setup.into(), blocks: Vec::new(), bytes: 0 };
                    self.kept.segments.push_back(segment);
                }
                self.add(block);
            }
            Item::Mark(mark) => {
                self.kept.marks.push_back(mark.clone());
                self.kept.marks.drain(..self.kept.marks.len().saturating_sub(MOST_MARKS));
            }
            Item::KindsFile(path) => self.kept.kinds_file = Some(path.clone()),
            Item::Other(file) => {
                if self.files.try_send((self.kept.clone(), file.clone())).is_err() {
                    let cause =
                        format!("{MOST_WAITING} earlier files are still waiting for the disk");
                    let _ = self.outcomes.send(Err(Error::io(&file.path)(io::Error::other(cause))));
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> io::Result<()> {
        drop(self.files);
        joined(self.saver)
    }
}

impl Ring {
    fn last_block(&self) -> Option<&Block> {
        self.kept
            .segments
            .iter()
            .rev()
            .find_map(|segment| segment.blocks.last())
            .map(|block| &**block)
    }

    fn add(&mut self, block: Block) {
        let old = self.last_block().and_then(|block| block.levels.last());
        let new_levels =
            block.levels.iter().filter(|&level| old.is_none_or(|old| !Arc::ptr_eq(old, level)));
        let level_bytes: usize = new_levels.map(|level| level.bytes()).sum();
        let segments = &mut self.kept.segments;
        let Some(newest) = segments.back_mut() else { return };
        let now = block.time;
        newest.bytes += block.bytes() + level_bytes;
        newest.blocks.push(Arc::new(block));
        while segments.get(1).is_some_and(|second| {
            second.blocks[0].time <= now - self.seconds
                || segments.iter().map(|segment| segment.bytes).sum::<usize>() > self.most_bytes
        }) {
            segments.pop_front();
        }
        let first = segments[0].blocks[0].range.start;
        self.kept.marks.retain(|mark| mark.tick >= first);
    }
}

impl Kept {
    fn save(&self, file: &FlightFile, registry: &Registry) -> Outcome {
        let path = if file.replaces { file.path.clone() } else { free_name(&file.path) };
        let io = Error::io(&path);
        let Some(oldest) = self.segments.front() else {
            return Err(io(io::Error::other("the flight recorder has had no frame yet")));
        };
        let mut setup = Setup::clone(&oldest.setup);
        setup.memory = oldest.blocks[0].memory()?.map(Arc::new);
        let opening = opening(&setup, Mover::Game)?;
        // The game did not trace, so the details are worked out now, while its plugins are at hand.
        let mut rethinker = Rethinker::new(registry, &setup).ok();

        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(&io)?;
        let mut draft = Draft::create(&path).map_err(&io)?;
        let sink = Box::new(draft.file().try_clone().map_err(&io)?);
        let mut writer = FileWriter::start(sink, &opening).map_err(&io)?;
        self.kinds_file.iter().try_for_each(|path| writer.kinds_file(path)).map_err(&io)?;
        self.marks.iter().try_for_each(|mark| writer.mark(mark.clone())).map_err(&io)?;
        for (index, block) in self.segments.iter().flat_map(|it| &it.blocks).enumerate() {
            if let Some(memory) = block.memory()?.filter(|_| index > 0) {
                rethinker = Rethinker::from_checkpoint(registry, &setup, &memory).ok();
                writer.checkpoint(memory).map_err(&io)?;
            }
            let detailed = |tick: &Arc<Tick>| match &mut rethinker {
                Some(rethinker) => Arc::new(rethinker.detail(tick, &file.watch)),
                None => tick.clone(),
            };
            let ticks = Vec::from_iter(block.unpack()?.iter().map(detailed));
            writer.ticks(BranchId::default(), (&ticks, None), &[]).map_err(&io)?;
        }
        writer.finish().and_then(|()| draft.commit()).map_err(&io)?;
        Ok(path.clone())
    }
}

/// `path`, or if that is taken the same with a number.
fn free_name(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().display();
    let numbered = (2..).map(|number| path.with_file_name(format!("{stem}-{number}.mcap")));
    let mut names = std::iter::once(path.to_owned()).chain(numbered);
    names.find(|name| !name.exists()).unwrap_or_default()
}
