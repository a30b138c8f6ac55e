//! Lays a recording's messages out in a file.

use crate::Branch;
use crate::block::Block;
use crate::format::command::ScheduledFile;
use crate::format::container::{Sink, Topic, Writer};
use crate::format::level::LevelFile;
use crate::format::memory::MemoryFile;
use crate::format::setup::SetupFile;
use crate::format::{
    BranchFile, FORMAT_VERSION, HeaderFile, MarkFile, SpanFile, Written, block, pack,
};
use crate::{BranchId, Error, Mark, Mover, Recording};
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;
use tickscope_core::{Level, Memory, Scheduled, Setup, Tick};
use tickscope_files::Draft;

pub(crate) struct FileWriter {
    out: Writer,
    /// The number of each level written, by fingerprint.
    levels: BTreeMap<u64, u32>,
    /// The last of those.
    last_level: Option<Arc<Level>>,
    time: f64,
}

/// The messages that a file begins with. They are made before any file is touched.
pub(crate) struct Opening {
    header: Vec<u8>,
    level: Arc<Level>,
    setup: Vec<u8>,
    branches: Vec<Vec<u8>>,
}

impl Opening {
    pub(crate) fn new(
        setup: &Setup,
        mover: Mover,
        branches: &[&Branch],
        current: BranchId,
    ) -> Written<Self> {
        let written_by = concat!("tickscope ", env!("CARGO_PKG_VERSION")).to_owned();
        let header = HeaderFile { format: FORMAT_VERSION, written_by, game: mover == Mover::Game };
        let branch = |branch: &&Branch| {
            pack(&BranchFile {
                id: branch.id.0,
                name: branch.name.clone(),
                parent: branch.parent.map(|parent| parent.0),
                forked_at: branch.forked_at,
                what_if: branch.what_if,
                current: branch.id == current,
                commands: ScheduledFile::write_all(&branch.commands)?,
            })
        };
        Ok(Self {
            header: pack(&header)?,
            level: setup.level.clone(),
            setup: pack(&SetupFile::write(setup)?)?,
            branches: branches.iter().map(branch).collect::<Written<_>>()?,
        })
    }
}

impl FileWriter {
    pub(crate) fn start(sink: Sink, opening: &Opening) -> io::Result<Self> {
        let mut writer =
            Self { out: Writer::new(sink)?, levels: BTreeMap::new(), last_level: None, time: 0.0 };
        writer.write(Topic::Header, &opening.header)?;
        writer.level(&opening.level)?;
        writer.write(Topic::Setup, &opening.setup)?;
        opening.branches.iter().try_for_each(|branch| writer.write(Topic::Branch, branch))?;
        writer.out.flush()?;
        Ok(writer)
    }

    /// Writes some ticks in a row as a chunk; there must be at least one.
    pub(crate) fn ticks(
        &mut self,
        branch: BranchId,
        (ticks, traces): (&[Arc<Tick>], Option<&block::TraceWriter>),
        commands: &[Scheduled],
    ) -> io::Result<()> {
        let (bytes, levels) = block::encode(ticks, traces)?;
        let (first, commands) = (&ticks[0].frame, ScheduledFile::write_all(commands)?);
        let span = SpanFile {
            branches: vec![branch.0],
            first_tick: first.tick,
            count: ticks.len() as u32,
            levels: Vec::new(),
            commands,
        };
        self.block(span, first.time, &levels, &bytes)
    }

    /// It belongs to the ticks that are written next. In a chunk of its own, a seek never unpacks it.
    pub(crate) fn checkpoint(&mut self, memory: Memory) -> io::Result<()> {
        self.alone(Topic::Checkpoint, &pack(&MemoryFile::write(memory)?)?)
    }

    pub(crate) fn mark(&mut self, Mark { tick, text }: Mark) -> io::Result<()> {
        self.alone(Topic::Mark, &pack(&MarkFile { tick, text })?)
    }

    pub(crate) fn kinds_file(&mut self, path: &Path) -> io::Result<()> {
        self.alone(Topic::KindsFile, &pack(&path.to_string_lossy())?)
    }

    fn alone(&mut self, topic: Topic, bytes: &[u8]) -> io::Result<()> {
        self.write(topic, bytes).and_then(|()| self.out.flush())
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.write(Topic::End, &pack(&())?)?;
        self.out.finish()
    }

    fn block(
        &mut self,
        mut span: SpanFile,
        time: f64,
        levels: &[Arc<Level>],
        bytes: &[u8],
    ) -> io::Result<()> {
        self.time = time;
        span.levels = levels.iter().map(|level| self.level(level)).collect::<io::Result<_>>()?;
        self.write(Topic::Span, &pack(&span)?)?;
        self.write(Topic::Block, bytes)?;
        self.out.flush()
    }

    /// The level's number. A new one gets a chunk of its own, so that seeking never unpacks it.
    fn level(&mut self, level: &Arc<Level>) -> io::Result<u32> {
        if let Some(&number) = self.levels.get(&level.fingerprint()) {
            return Ok(number);
        }
        let number = self.levels.len() as u32;
        self.levels.insert(level.fingerprint(), number);
        let last = self.last_level.replace(level.clone());
        let file = LevelFile::write(level, last.as_deref().zip(number.checked_sub(1)))?;
        self.alone(Topic::Level, &pack(&file)?)?;
        Ok(number)
    }

    fn write(&mut self, topic: Topic, bytes: &[u8]) -> io::Result<()> {
        self.out.write(topic, self.time, bytes)
    }
}

/// Writes whole branches beside `path`, and then swaps the file in. A shared block is written once.
pub(crate) fn save(
    path: &Path,
    setup: &Setup,
    source: Option<&Recording>,
    branches: &[&Branch],
    current: BranchId,
) -> Result<(), Error> {
    let (io, mover) = (Error::io(path), source.map_or(Mover::World, Recording::mover));
    let opening = Opening::new(setup, mover, branches, current)?;
    let mut draft = Draft::create(path).map_err(&io)?;
    let file = draft.file().try_clone().map_err(&io)?;
    let mut writer = FileWriter::start(Box::new(file), &opening).map_err(&io)?;
    if let Some(source) = source {
        source.kinds_file().map_or(Ok(()), |it| writer.kinds_file(it)).map_err(&io)?;
        source.marks().iter().try_for_each(|mark| writer.mark(mark.clone())).map_err(&io)?;
    }

    let mut blocks: Vec<(&Arc<Block>, u32)> = branches
        .iter()
        .flat_map(|branch| branch.history.blocks().iter().map(|block| (block, branch.id.0)))
        .collect();
    blocks.sort_by_key(|(block, _)| block.range.start);
    for sharers in blocks.chunk_by(|a, b| Arc::ptr_eq(a.0, b.0)) {
        let block = sharers[0].0;
        let span = SpanFile {
            branches: sharers.iter().map(|&(_, branch)| branch).collect(),
            first_tick: block.range.start,
            count: (block.range.end - block.range.start) as u32,
            levels: Vec::new(),
            commands: Vec::new(),
        };
        if let Some(checkpoint) = &block.checkpoint {
            writer.alone(Topic::Checkpoint, &checkpoint.read()?).map_err(&io)?;
        }
        writer.block(span, block.time, &block.levels()?, &block.storage.read()?).map_err(&io)?;
    }
    for branch in branches.iter().filter(|branch| !branch.history.tail().is_empty()) {
        writer.ticks(branch.id, (branch.history.tail(), None), &[]).map_err(&io)?;
    }
    writer.finish().and_then(|()| draft.commit()).map_err(&io)
}
