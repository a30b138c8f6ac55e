//! Lays a recording's messages out in a file.

use crate::Branch;
use crate::block::Block;
use crate::format::command::ScheduledFile;
use crate::format::container::{Topic, Writer};
use crate::format::setup::{LevelFile, SetupFile};
use crate::format::{BranchFile, FORMAT_VERSION, HeaderFile, SpanFile, block, pack};
use crate::{BranchId, Error, Mover};
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use tickscope_core::{Level, Scheduled, Setup, Tick};

pub(crate) struct FileWriter {
    out: Writer,
    /// The number of each level written, by fingerprint.
    levels: BTreeMap<u64, u32>,
    time: f64,
}

impl FileWriter {
    pub(crate) fn start(
        file: File,
        setup: &Setup,
        mover: Mover,
        branches: &[&Branch],
        current: BranchId,
    ) -> io::Result<Self> {
        let mut writer = Self { out: Writer::new(file)?, levels: BTreeMap::new(), time: 0.0 };
        let written_by = concat!("tickscope ", env!("CARGO_PKG_VERSION")).to_owned();
        writer.write(
            Topic::Header,
            &pack(&HeaderFile { format: FORMAT_VERSION, written_by, game: mover == Mover::Game }),
        )?;
        writer.level(&setup.level)?;
        writer.write(Topic::Setup, &pack(&SetupFile::write(setup)))?;
        for branch in branches {
            let file = BranchFile {
                id: branch.id.0,
                name: branch.name.clone(),
                parent: branch.parent.map(|parent| parent.0),
                forked_at: branch.forked_at,
                what_if: branch.what_if,
                current: branch.id == current,
                commands: ScheduledFile::write_all(&branch.commands),
            };
            writer.write(Topic::Branch, &pack(&file))?;
        }
        writer.out.flush()?;
        Ok(writer)
    }

    /// Writes some ticks in a row as a chunk; there must be at least one.
    pub(crate) fn ticks(
        &mut self,
        branch: BranchId,
        ticks: &[Arc<Tick>],
        commands: &[Scheduled],
    ) -> io::Result<()> {
        let (bytes, levels) = block::encode(ticks);
        let (first, commands) = (&ticks[0].frame, ScheduledFile::write_all(commands));
        let span = SpanFile {
            branches: vec![branch.0],
            first_tick: first.tick,
            count: ticks.len() as u32,
            levels: Vec::new(),
            commands,
        };
        self.block(span, first.time, &levels, &bytes)
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.write(Topic::End, &pack(&()))?;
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
        self.write(Topic::Span, &pack(&span))?;
        self.write(Topic::Block, bytes)?;
        self.out.flush()
    }

    /// The level's number. A new one gets a chunk of its own, so that seeking never unpacks it.
    fn level(&mut self, level: &Level) -> io::Result<u32> {
        if let Some(&number) = self.levels.get(&level.fingerprint()) {
            return Ok(number);
        }
        let number = self.levels.len() as u32;
        self.levels.insert(level.fingerprint(), number);
        self.write(Topic::Level, &pack(&LevelFile::write(level)))?;
        self.out.flush()?;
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
    mover: Mover,
    branches: &[&Branch],
    current: BranchId,
) -> Result<(), Error> {
    let io = Error::io(path);
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Created the ordinary way, since a temporary file is readable by its owner alone.
    let draft =
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map_err(&io)?;
    let file = draft.as_file().try_clone().map_err(&io)?;
    let mut writer = FileWriter::start(file, setup, mover, branches, current).map_err(&io)?;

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
        writer.block(span, block.time, &block.levels, &block.encoded()?).map_err(&io)?;
    }
    for branch in branches.iter().filter(|branch| !branch.history.tail().is_empty()) {
        writer.ticks(branch.id, branch.history.tail(), &[]).map_err(&io)?;
    }
    writer.finish().and_then(|()| draft.as_file().sync_all()).map_err(&io)?;
    draft.persist(path).map(drop).map_err(|error| io(error.error))
}
