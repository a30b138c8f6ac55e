//! Opens a recording: checks every chunk, and notes where the ticks are.

use crate::block::{Block, BlockCache, Storage, rewritten};
use crate::format::command::ScheduledFile;
use crate::format::container::{self, Found, Reader, Topic};
use crate::format::level::LevelFile;
use crate::format::setup::SetupFile;
use crate::format::{BranchFile, Damage, FORMAT_VERSION, HeaderFile, MarkFile, SpanFile, unpack};
use crate::levels::StoredLevel;
use crate::{Branch, BranchId, Error, History, Mover};
use mcap::records::{MessageHeader, Record};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickscope_core::{Setup, unknown_name};

/// A note that a game put on a tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// The last tick before it was made.
    pub tick: u64,
    /// What the game said.
    pub text: String,
}

/// A recording on disk. It needs no plugin. In memory it holds an index of its ticks, and the
/// changes to its level.
#[derive(Debug)]
pub struct Recording {
    reader: Arc<Reader>,
    /// Where the next record begins.
    offset: u64,
    topics: BTreeMap<u16, Option<Topic>>,
    messages: u32,
    /// Waits for its block, which another tool may have put in the next chunk.
    span: Option<SpanFile>,
    /// So does this.
    checkpoint: Option<Storage>,
    marks: Vec<Mark>,
    kinds_file: Option<PathBuf>,
    header: Option<(u32, Mover)>,
    levels: Vec<Arc<StoredLevel>>,
    setup: Arc<Setup>,
    branches: Vec<Branch>,
    current: usize,
    ended: bool,
    pub(crate) unpacked: Arc<BlockCache>,
}

impl Recording {
    /// Whether the file begins as a recording does, whatever its name.
    pub fn is_one(path: impl AsRef<Path>) -> bool {
        Reader::open(path.as_ref()).is_ok()
    }

    /// Opens a recording. One that was cut short, or is still being written, opens with a [`Recording::warning`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut recording = Self {
            reader: Arc::new(Reader::open(path.as_ref())?),
            offset: Reader::START,
            topics: BTreeMap::new(),
            messages: 0,
            span: None,
            checkpoint: None,
            marks: Vec::new(),
            kinds_file: None,
            header: None,
            levels: Vec::new(),
            setup: Arc::default(),
            branches: Vec::new(),
            current: 0,
            ended: false,
            unpacked: Arc::default(),
        };
        recording.refresh()?;
        if recording.branches.is_empty() {
            return Err(recording
                .unreadable("the recording was cut short before its first tick; record it again"));
        }
        Ok(recording)
    }

    /// Reads what has been written since, and says whether there was anything.
    pub fn refresh(&mut self) -> Result<bool, Error> {
        if self.reader.len()? < self.offset {
            return Err(rewritten(&self.reader.path));
        }
        // Asked first, since the writer may close the file while it is being read.
        let (closed, before) = (self.reader.is_closed()?, self.messages);
        while !self.ended {
            let (found, next) = self.reader.record(self.offset)?;
            match found {
                Found::Chunk(records, checksum) => {
                    let read = self.read_chunk(&records, checksum);
                    self.check_format()?;
                    read.map_err(|cause| self.reader.damaged(self.offset, cause))?;
                }
                Found::Other => {}
                Found::Nothing if !closed => break,
                Found::DataEnd
                    if self.header.is_none() && !self.topics.values().any(Option::is_some) =>
                {
                    return Err(self
                        .unreadable("this MCAP file is damaged, or was not written by Tickscope"));
                }
                Found::Nothing | Found::DataEnd => {
                    let cause = "the ticks break off before their end";
                    return Err(self.reader.damaged(self.offset, cause));
                }
            }
            self.offset = next;
        }
        Ok(self.messages != before)
    }

    /// What the run began from.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// Who moved the agents.
    pub fn mover(&self) -> Mover {
        self.header.map_or(Mover::World, |(_, mover)| mover)
    }

    /// The game's marks, in order.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// The kinds file that the game was watching.
    #[doc(hidden)]
    pub fn kinds_file(&self) -> Option<&Path> {
        self.kinds_file.as_deref()
    }

    /// Its branches, oldest first.
    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    /// The branch that was in view when it was saved.
    pub fn current(&self) -> &Branch {
        &self.branches[self.current]
    }

    /// The branch of this name.
    pub fn branch(&self, name: &str) -> Result<&Branch, Error> {
        let found = self.branches.iter().find(|branch| branch.name == name);
        Ok(found.ok_or_else(|| {
            unknown_name("branch", name, self.branches.iter().map(|branch| &branch.name))
        })?)
    }

    /// Whether its writer closed it.
    pub fn is_whole(&self) -> bool {
        self.ended && self.reader.is_closed().unwrap_or(false)
    }

    /// What to tell the user if it is not whole.
    pub fn warning(&self) -> Option<String> {
        let ticks = self.current().history.range();
        let (path, count) = (self.reader.path.display(), ticks.end - ticks.start);
        (!self.is_whole()).then(|| {
            format!("{path} was cut short or is still being written; it holds {count} ticks")
        })
    }

    fn unreadable(&self, cause: impl Into<String>) -> Error {
        Error::Unreadable { path: self.reader.path.clone(), cause: cause.into() }
    }

    fn check_format(&self) -> Result<(), Error> {
        match self.header {
            Some((format, _)) if format > FORMAT_VERSION => Err(self.unreadable(format!(
                "the recording has format version {format}, but this release reads up to {FORMAT_VERSION}; use a newer Tickscope"
            ))),
            _ => Ok(()),
        }
    }

    fn read_chunk(&mut self, records: &[u8], checksum: u32) -> Result<(), Damage> {
        let (reader, offset) = (self.reader.clone(), self.offset);
        let storage = |record| Storage::File { reader: reader.clone(), offset, checksum, record };
        for (index, record) in container::records(records).enumerate() {
            match record? {
                Record::Channel(channel) => {
                    self.topics.insert(channel.id, Topic::named(&channel.topic));
                }
                Record::Message { header, data } => match self.next_topic(&header)? {
                    Some(Topic::Span) => self.span = Some(unpack(&data)?),
                    Some(Topic::Checkpoint) => self.checkpoint = Some(storage(index)),
                    Some(Topic::Block) => {
                        let span = self.span.take().ok_or("a block has no span")?;
                        self.add_block(span, header.log_time as f64 / 1e9, storage(index))?;
                    }
                    Some(topic) => self.read_message(topic, &data)?,
                    None => {}
                },
                _ => {}
            }
        }
        Ok(())
    }

    /// A message's topic, unless it is another program's. Ours are numbered, so a lost chunk shows.
    fn next_topic(&mut self, header: &MessageHeader) -> Result<Option<Topic>, Damage> {
        let topic = *self.topics.get(&header.channel_id).ok_or("a message has no channel")?;
        if topic.is_some() {
            if header.sequence != self.messages {
                return Err("a chunk before this one is missing".to_owned());
            }
            self.messages = self.messages.wrapping_add(1);
        }
        Ok(topic)
    }

    fn read_message(&mut self, topic: Topic, bytes: &[u8]) -> Result<(), Damage> {
        match topic {
            Topic::Header => {
                let header: HeaderFile = unpack(bytes)?;
                self.header =
                    Some((header.format, if header.game { Mover::Game } else { Mover::World }));
            }
            Topic::Level => self.levels.push(unpack::<LevelFile>(bytes)?.read(&self.levels)?),
            Topic::Setup => {
                let level = self
                    .levels
                    .first()
                    .ok_or("the scenario has no level")?
                    .get()
                    .map_err(|it| it.to_string())?;
                self.setup = Arc::new(unpack::<SetupFile>(bytes)?.read(level)?);
            }
            Topic::Branch => self.add_branch(unpack(bytes)?)?,
            Topic::End => self.ended = true,
            Topic::Mark => {
                let MarkFile { tick, text } = unpack(bytes)?;
                let place = self.marks.partition_point(|earlier| earlier.tick <= tick);
                self.marks.insert(place, Mark { tick, text });
            }
            Topic::KindsFile => self.kinds_file = Some(unpack::<String>(bytes)?.into()),
            Topic::Span | Topic::Block | Topic::Checkpoint => {}
        }
        Ok(())
    }

    fn add_branch(&mut self, file: BranchFile) -> Result<(), Damage> {
        if file.id == u32::MAX || self.branches.iter().any(|branch| branch.id.0 == file.id) {
            return Err(format!("{} cannot be the number of a new branch", file.id));
        }
        if file.current {
            self.current = self.branches.len();
        }
        self.branches.push(Branch {
            id: BranchId(file.id),
            name: file.name,
            parent: file.parent.map(BranchId),
            forked_at: file.forked_at,
            recorded: true,
            what_if: file.what_if,
            differs_from: None,
            commands: Arc::new(ScheduledFile::read_all(file.commands)?),
            history: History::sharing(self.unpacked.clone()),
        });
        Ok(())
    }

    fn add_block(&mut self, span: SpanFile, time: f64, storage: Storage) -> Result<(), Damage> {
        let level = |&number: &u32| self.levels.get(number as usize).cloned();
        let levels =
            span.levels.iter().map(level).collect::<Option<_>>().ok_or("a block has no level")?;
        let end = span
            .first_tick
            .checked_add(span.count.into())
            .filter(|&end| end > span.first_tick && end < u64::MAX);
        let block = Arc::new(Block {
            range: span.first_tick..end.ok_or("a block has no ticks")?,
            time,
            levels,
            storage,
            checkpoint: self.checkpoint.take(),
            costs: Default::default(),
        });
        let commands = ScheduledFile::read_all(span.commands)?;
        for id in span.branches {
            let branch = self
                .branches
                .iter_mut()
                .find(|branch| branch.id.0 == id)
                .ok_or("a block has no branch")?;
            if !branch.history.push_block(block.clone()) {
                return Err(format!(
                    "tick {} does not follow on from the tick before",
                    span.first_tick
                ));
            }
            if !commands.is_empty() {
                Arc::make_mut(&mut branch.commands).extend(commands.iter().cloned());
            }
        }
        Ok(())
    }
}
