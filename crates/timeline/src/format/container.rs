//! The MCAP container: topics, chunks and checksums.
//!
//! `mcap` writes it and parses its records. The framing is walked here, because following a growing
//! file and seeking in one that was cut short both need the offsets that its readers keep to themselves.

use super::{Damage, MOST_CHUNK_BYTES};
use crate::Error;
use lz4_flex::frame::FrameDecoder;
use mcap::records::{MessageHeader, Record, op};
use mcap::write::NoSeek;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// An opcode and a 64-bit length.
const FRAMING: usize = 9;
/// The fastest level: recording must keep up with the simulation.
pub(crate) const ZSTD_LEVEL: i32 = 1;

/// What a message holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Header,
    Level,
    Setup,
    Branch,
    Span,
    Block,
    End,
    Checkpoint,
    Mark,
    KindsFile,
}

impl Topic {
    const NAMES: [(Self, &str); 10] = [
        (Self::Header, "/tickscope/header"),
        (Self::Level, "/tickscope/level"),
        (Self::Setup, "/tickscope/setup"),
        (Self::Branch, "/tickscope/branch"),
        (Self::Span, "/tickscope/span"),
        (Self::Block, "/tickscope/block"),
        (Self::End, "/tickscope/end"),
        (Self::Checkpoint, "/tickscope/checkpoint"),
        (Self::Mark, "/tickscope/mark"),
        (Self::KindsFile, "/tickscope/kinds_file"),
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|(_, other)| *other == name).map(|(topic, _)| topic)
    }
}

/// Where a recording's bytes go.
pub(crate) type Sink = Box<dyn Write + Send>;

pub(crate) struct Writer {
    mcap: mcap::Writer<NoSeek<BufWriter<Sink>>>,
    channels: Vec<u16>,
    sequence: u32,
    unflushed: u64,
}

impl Writer {
    pub(crate) fn new(sink: Sink) -> std::io::Result<Self> {
        // Without seeking, a chunk reaches the file whole or not at all, and never with a blank length.
        let options = mcap::WriteOptions::new()
            .library(concat!("tickscope ", env!("CARGO_PKG_VERSION")))
            .compression(Some(mcap::Compression::Zstd))
            .compression_level(ZSTD_LEVEL as u32)
            .compression_threads(0)
            .chunk_size(None)
            .disable_seeking(true);
        let mut mcap = options.create(NoSeek::new(BufWriter::new(sink))).map_err(as_io)?;
        let channel = |(_, name)| mcap.add_channel(0, name, "msgpack", &BTreeMap::new());
        let channels =
            Topic::NAMES.into_iter().map(channel).collect::<Result<_, _>>().map_err(as_io)?;
        Ok(Self { mcap, channels, sequence: 0, unflushed: 0 })
    }

    /// Adds a message to the open chunk. `time` is in simulated seconds.
    pub(crate) fn write(&mut self, topic: Topic, time: f64, bytes: &[u8]) -> std::io::Result<()> {
        // Leaves room for the framing, so that nothing is written that could not be read.
        self.unflushed += bytes.len() as u64 + 1024;
        if self.unflushed > MOST_CHUNK_BYTES {
            return Err(std::io::Error::other(
                "half a second of this run is past the limit of 256 MiB; watch fewer agents",
            ));
        }
        let log_time = (time * 1e9) as u64;
        let header = MessageHeader {
            channel_id: self.channels[topic as usize],
            sequence: self.sequence,
            log_time,
            publish_time: log_time,
        };
        self.sequence = self.sequence.wrapping_add(1);
        self.mcap.write_to_known_channel(&header, bytes).map_err(as_io)
    }

    /// Ends the chunk and hands it to the system.
    pub(crate) fn flush(&mut self) -> std::io::Result<()> {
        self.unflushed = 0;
        self.mcap.flush().map_err(as_io)
    }

    pub(crate) fn finish(mut self) -> std::io::Result<()> {
        self.mcap.finish().map_err(as_io)?;
        self.mcap.into_inner().flush()
    }
}

fn as_io(error: mcap::McapError) -> std::io::Error {
    match error {
        mcap::McapError::Io(error) => error,
        other => std::io::Error::other(other),
    }
}

/// What is found at some offset of a file.
pub(crate) enum Found {
    /// The checked and unpacked records of a chunk, or one that is in no chunk, and their checksum.
    Chunk(Vec<u8>, u32),
    /// An index or the like.
    Other,
    /// The data has ended.
    DataEnd,
    /// The file ends before the record does.
    Nothing,
}

/// An open recording, shared by the blocks that live in it.
#[derive(Debug)]
pub(crate) struct Reader {
    pub(crate) path: PathBuf,
    file: Mutex<File>,
    /// The library that wrote the file, if it is not ours.
    other_writer: Option<String>,
}

impl Reader {
    /// The offset of the first record.
    pub(crate) const START: u64 = mcap::MAGIC.len() as u64;

    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let mut reader = Self {
            path: path.to_owned(),
            other_writer: None,
            file: Mutex::new(File::open(path).map_err(Error::io(path))?),
        };
        if reader.read(0, Self::START)?.as_deref() != Some(mcap::MAGIC) {
            let cause = "this is not a recording; `tickscope run SCENARIO --record FILE` makes one"
                .to_owned();
            return Err(Error::Unreadable { path: path.to_owned(), cause });
        }
        reader.other_writer = reader.library().filter(|name| !name.starts_with("tickscope"));
        Ok(reader)
    }

    fn library(&self) -> Option<String> {
        const MOST_HEADER_BYTES: u64 = 4096;
        let (opcode, length) = split_framing(&self.read(Self::START, FRAMING as u64).ok()??)?;
        let body =
            self.read(Self::START + FRAMING as u64, length.min(MOST_HEADER_BYTES)).ok()??;
        match mcap::parse_record(opcode, &body) {
            Ok(Record::Header(header)) => Some(header.library),
            _ => None,
        }
    }

    pub(crate) fn damaged(&self, offset: u64, cause: impl std::fmt::Display) -> Error {
        let Some(writer) = &self.other_writer else {
            return Error::damaged(&self.path, offset, cause);
        };
        let cause = format!(
            "another tool ({writer}) repacked this recording, and left it damaged at byte {offset}: {cause}; \
             open the original, or repack that with every message, in its own order and with its sequence number"
        );
        Error::Unreadable { path: self.path.clone(), cause }
    }

    pub(crate) fn len(&self) -> Result<u64, Error> {
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(file.metadata().map_err(Error::io(&self.path))?.len())
    }

    /// Whether the writer closed the file.
    pub(crate) fn is_closed(&self) -> Result<bool, Error> {
        let end = self.len()?.saturating_sub(Self::START);
        Ok(end > 0 && self.read(end, Self::START)?.as_deref() == Some(mcap::MAGIC))
    }

    /// The record at `offset`, and the offset of the next.
    pub(crate) fn record(&self, offset: u64) -> Result<(Found, u64), Error> {
        let framing = self.read(offset, FRAMING as u64)?;
        // A crash can leave zeros where the last writes should be.
        let Some((opcode @ 1.., length)) = framing.as_deref().and_then(split_framing) else {
            return Ok((Found::Nothing, offset));
        };
        let (body, next) =
            (offset + FRAMING as u64, (offset + FRAMING as u64).saturating_add(length));
        let damaged = |cause: Damage| self.damaged(offset, cause);
        let found = match opcode {
            _ if next > self.len()? => return Ok((Found::Nothing, offset)),
            op::CHUNK | op::CHANNEL | op::MESSAGE if length > 2 * MOST_CHUNK_BYTES => {
                return Err(damaged(too_large(length)));
            }
            op::CHANNEL | op::MESSAGE => {
                let record = self.read(offset, next - offset)?.unwrap_or_default();
                let checksum = crc32fast::hash(&record);
                Found::Chunk(record, checksum)
            }
            op::CHUNK => {
                unpack_chunk(&self.read(body, length)?.unwrap_or_default()).map_err(damaged)?
            }
            op::DATA_END => Found::DataEnd,
            _ => Found::Other,
        };
        Ok((found, next))
    }

    /// These bytes, unless the file ends first.
    fn read(&self, offset: u64, length: u64) -> Result<Option<Vec<u8>>, Error> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = Vec::with_capacity(length as usize);
        let read = file
            .seek(SeekFrom::Start(offset))
            .and_then(|_| Read::by_ref(&mut *file).take(length).read_to_end(&mut bytes));
        Ok((read.map_err(Error::io(&self.path))? as u64 == length).then_some(bytes))
    }
}

fn split_framing(bytes: &[u8]) -> Option<(u8, u64)> {
    let (&opcode, rest) = bytes.split_first()?;
    Some((opcode, u64::from_le_bytes(*rest.first_chunk()?)))
}

fn too_large(length: u64) -> Damage {
    format!("a chunk of {length} bytes is past the limit of {MOST_CHUNK_BYTES}")
}

fn unpack_chunk(body: &[u8]) -> Result<Found, Damage> {
    let Ok(Record::Chunk { header, data }) = mcap::parse_record(op::CHUNK, body) else {
        return Err("a chunk's header makes no sense".to_owned());
    };
    if header.uncompressed_size > MOST_CHUNK_BYTES {
        return Err(too_large(header.uncompressed_size));
    }
    let size = header.uncompressed_size;
    let records = match header.compression.as_str() {
        "" => Ok(data.into_owned()),
        "zstd" => zstd::bulk::decompress(&data, size as usize),
        "lz4" => {
            let (mut frames, mut records) = (FrameDecoder::new(&*data).take(size), Vec::new());
            frames.read_to_end(&mut records).map(|_| records)
        }
        other => return Err(format!("a chunk is packed with {other:?}, and not zstd or lz4")),
    };
    let records = records.map_err(|error| format!("a chunk does not unpack ({error})"))?;
    let checksum = crc32fast::hash(&records);
    if header.uncompressed_crc != checksum && header.uncompressed_crc != 0 {
        return Err("a chunk's checksum is wrong".to_owned());
    }
    Ok(Found::Chunk(records, checksum))
}

/// The records of an unpacked chunk.
pub(crate) fn records(mut bytes: &[u8]) -> impl Iterator<Item = Result<Record<'_>, Damage>> {
    std::iter::from_fn(move || {
        let all = std::mem::take(&mut bytes);
        if all.is_empty() {
            return None;
        }
        let framed = split_framing(all).and_then(|(opcode, length)| {
            Some((opcode, all[FRAMING..].split_at_checked(length.try_into().ok()?)?))
        });
        let Some((opcode, (body, rest))) = framed else {
            return Some(Err("a record runs past its chunk".to_owned()));
        };
        bytes = rest;
        Some(mcap::parse_record(opcode, body).map_err(|error| error.to_string()))
    })
}
