//! Packed ticks, in memory or in a file, and a cache of the ones unpacked last.

use crate::Error;
use crate::costs::Costs;
use crate::format::block as codec;
use crate::format::container::{self, Found, Reader, ZSTD_LEVEL};
use crate::format::memory::MemoryFile;
use crate::format::{pack, unpack};
use crate::levels::StoredLevel;
use mcap::records::Record;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use tickscope_core::{Agent, Intent, LayerDetail, Level, Memory, Note, Tick};

pub(crate) type Ticks = Arc<[Arc<Tick>]>;

#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) range: Range<u64>,
    /// The simulated time of its first tick.
    pub(crate) time: f64,
    pub(crate) levels: Vec<Arc<StoredLevel>>,
    pub(crate) storage: Storage,
    /// The brain as it was about to think its first tick, with that tick's edits made.
    pub(crate) checkpoint: Option<Storage>,
    pub(crate) costs: Costs,
}

#[derive(Clone, Debug)]
pub(crate) enum Storage {
    /// Compressed, with the length that it unpacks to.
    Memory(Arc<[u8]>, usize),
    /// The `record`th record of the chunk at `offset`.
    File { reader: Arc<Reader>, offset: u64, checksum: u32, record: usize },
}

impl Block {
    /// Packs some ticks in a row; there must be at least one. `before` is the block that they follow.
    pub(crate) fn pack(ticks: &[Arc<Tick>], before: Option<&Self>) -> Result<Self, Error> {
        let (bytes, levels) = codec::encode(ticks, None)?;
        let mut last = before.and_then(|block| block.levels.last()).cloned();
        let mut store = |level| {
            let stored = StoredLevel::new(level, last.as_ref());
            last.insert(stored).clone()
        };
        let levels = levels.iter().map(&mut store).collect();
        let first = &ticks[0].frame;
        let range = first.tick..first.tick + ticks.len() as u64;
        Ok(Self {
            range,
            time: first.time,
            levels,
            storage: Storage::of(&bytes)?,
            checkpoint: None,
            costs: Costs::default(),
        })
    }

    pub(crate) fn with_checkpoint(self, memory: Memory) -> Result<Self, Error> {
        Ok(Self { checkpoint: Some(Storage::of_checkpoint(memory)?), ..self })
    }

    pub(crate) fn memory(&self) -> Result<Option<Memory>, Error> {
        let Some(storage) = &self.checkpoint else { return Ok(None) };
        let file: MemoryFile = unpack(&storage.read()?).map_err(|cause| storage.damaged(cause))?;
        Ok(Some(file.read()))
    }

    /// The memory that dropping it would free. One in a file counts as nothing.
    pub(crate) fn bytes(&self) -> usize {
        let each = self.checkpoint.iter().chain([&self.storage]).map(|storage| match storage {
            Storage::Memory(packed, _) => size_of::<Self>() + packed.len(),
            Storage::File { .. } => 0,
        });
        each.sum::<usize>() + self.costs.bytes()
    }

    pub(crate) fn levels(&self) -> Result<Vec<Arc<Level>>, Error> {
        self.levels
            .iter()
            .map(|level| level.get().map_err(|cause| self.storage.damaged(cause)))
            .collect()
    }

    pub(crate) fn unpack(&self) -> Result<Ticks, Error> {
        let ticks = codec::decode(&self.storage.read()?, self.range.start, &self.levels()?)
            .map_err(|cause| self.storage.damaged(cause))?;
        if ticks.len() as u64 != self.range.end - self.range.start {
            return Err(self.storage.damaged("a block does not hold the ticks that it should"));
        }
        Ok(ticks.into())
    }
}

impl Storage {
    fn of(bytes: &[u8]) -> Result<Self, Error> {
        let packed =
            zstd::bulk::compress(bytes, ZSTD_LEVEL).map_err(Error::io(Path::new("history")))?;
        Ok(Self::Memory(packed.as_slice().into(), bytes.len()))
    }

    pub(crate) fn of_checkpoint(memory: Memory) -> Result<Self, Error> {
        Self::of(&pack(&MemoryFile::write(memory)?)?)
    }

    /// Its bytes as a file's message holds them.
    pub(crate) fn read(&self) -> Result<Vec<u8>, Error> {
        match self {
            Self::Memory(packed, length) => {
                zstd::bulk::decompress(packed, *length).map_err(|error| self.damaged(error))
            }
            Self::File { reader, offset, checksum, record } => {
                if let (Found::Chunk(records, found), _) = reader.record(*offset)?
                    && found == *checksum
                    && let Some(Ok(Record::Message { data, .. })) =
                        container::records(&records).nth(*record)
                {
                    return Ok(data.into_owned());
                }
                Err(rewritten(&reader.path))
            }
        }
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        match self {
            Self::Memory(..) => Error::damaged(Path::new("history"), 0, cause),
            Self::File { reader, offset, .. } => reader.damaged(*offset, cause),
        }
    }
}

pub(crate) fn rewritten(path: &Path) -> Error {
    Error::Unreadable {
        path: path.to_owned(),
        cause: "the file was written anew since it was opened; open it again".to_owned(),
    }
}

/// Roughly the memory that an unpacked tick takes.
pub(crate) fn tick_bytes(tick: &Tick) -> usize {
    /// A layer's detail with a reason, a few checks, a gizmo and its state.
    const DETAIL: usize = size_of::<LayerDetail>() + 800;
    const AGENT: usize = size_of::<Agent>() + size_of::<Intent>() + 2 * size_of::<Note>();
    let details = tick.decisions.details.values().map(|detail| detail.layers.len()).sum::<usize>();
    size_of::<Tick>()
        + tick.frame.agents.len() * AGENT
        + (details + tick.decisions.reports.len()) * DETAIL
}

/// The blocks that were unpacked last, so that scrubbing and trails do not unpack them again.
#[derive(Debug)]
pub(crate) struct BlockCache(Mutex<CacheEntries>);

#[derive(Debug)]
struct CacheEntries {
    /// Least recently used first, each with its bytes.
    entries: Vec<(Weak<Block>, Ticks, usize)>,
    most_bytes: usize,
}

impl Default for BlockCache {
    fn default() -> Self {
        Self(Mutex::new(CacheEntries { entries: Vec::new(), most_bytes: 64 << 20 }))
    }
}

impl BlockCache {
    /// Keeps looking a block up cheap.
    const MOST_BLOCKS: usize = 256;

    pub(crate) fn find(&self, block: &Arc<Block>) -> Option<Ticks> {
        let entries = &mut self.lock().entries;
        let index = entries.iter().rposition(|(other, ..)| other.as_ptr() == Arc::as_ptr(block))?;
        entries[index..].rotate_left(1);
        entries.last().map(|(_, ticks, _)| ticks.clone())
    }

    pub(crate) fn keep(&self, block: &Arc<Block>, ticks: Ticks) {
        let painted = ticks
            .chunk_by(|a, b| {
                a.frame.level.terrain_fingerprint() == b.frame.level.terrain_fingerprint()
            })
            .skip(1);
        let grids =
            painted.filter_map(|alike| alike[0].frame.level.grid()).map(|grid| grid.costs().len());
        let bytes = ticks.iter().map(|tick| tick_bytes(tick)).chain(grids).sum();
        let mut cache = self.lock();
        cache.entries.push((Arc::downgrade(block), ticks, bytes));
        cache.trim();
    }

    pub(crate) fn set_most_bytes(&self, most_bytes: usize) {
        let mut cache = self.lock();
        cache.most_bytes = most_bytes;
        cache.trim();
    }

    pub(crate) fn bytes(&self) -> usize {
        self.lock().bytes()
    }

    fn lock(&self) -> MutexGuard<'_, CacheEntries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl CacheEntries {
    fn bytes(&self) -> usize {
        self.entries.iter().map(|(.., bytes)| bytes).sum()
    }

    /// The newest stays whatever its size: it is the one being looked at.
    fn trim(&mut self) {
        while self.entries.len() > 1
            && (self.entries.len() > BlockCache::MOST_BLOCKS || self.bytes() > self.most_bytes)
        {
            self.entries.remove(0);
        }
    }
}
