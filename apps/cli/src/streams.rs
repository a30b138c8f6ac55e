//! Results go to standard output; progress and warnings go to standard error.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use tickscope_analysis::rounding_warning;
use tickscope_core::Tick;

/// A rule can repeat one refused command on every tick, and a whole crowd can break at once.
const MOST_MESSAGES: usize = 10;

/// Standard output. Once its reader has gone, it drops what it is given, so that a closed pipe
/// changes neither the exit status nor the files that a command writes.
///
/// Names come from files, and could hold a terminal's codes, so control characters are escaped.
pub(crate) struct Out {
    stdout: BufWriter<Stdout>,
    closed: bool,
}

impl Out {
    pub(crate) fn new() -> Self {
        Self { stdout: BufWriter::new(io::stdout()), closed: false }
    }

    /// Whether the reader has gone. Work that only prints can stop.
    pub(crate) fn is_closed(&self) -> bool {
        self.closed
    }

    pub(crate) fn json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut *self, value)?;
        writeln!(self)
    }

    /// Writes one item of a list, so that a line break in a name cannot pass for another item.
    pub(crate) fn line(&mut self, item: impl Display) -> io::Result<()> {
        writeln!(self, "{}", one_line(item))
    }

    /// For text of our own that needs its tabs.
    pub(crate) fn write_unescaped(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.attempt(|stdout| stdout.write_all(bytes))
    }

    fn attempt(&mut self, work: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        if self.closed {
            return Ok(());
        }
        work(&mut self.stdout).or_else(|error| {
            self.closed = error.kind() == ErrorKind::BrokenPipe;
            if self.closed {
                return Ok(());
            }
            Err(io::Error::new(error.kind(), format!("cannot write to standard output: {error}")))
        })
    }
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
            self.write_unescaped(bytes)?;
        } else {
            self.write_unescaped(escaped(&String::from_utf8_lossy(bytes), &['\n']).as_bytes())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|stdout| stdout.flush())
    }
}

/// Control characters as JSON writes them, so that the result is right within JSON too.
fn escaped(text: &str, but_not: &[char]) -> String {
    let mut result = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() && !but_not.contains(&letter) {
            result += &format!("\\u{:04x}", u32::from(letter));
        } else {
            result.push(letter);
        }
    }
    result
}

pub(crate) fn one_line(item: impl Display) -> String {
    escaped(&item.to_string(), &[])
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub(crate) fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escaped(&message.to_string(), &['\n', '\t']));
}

pub(crate) fn warn(message: impl Display) {
    tell(format_args!("warning: {}", one_line(message)));
}

pub(crate) fn note(message: impl Display) {
    tell(format_args!("note: {}", one_line(message)));
}

/// Reports the layers that broke on one tick.
pub(crate) fn tell_failures(failures: impl ExactSizeIterator<Item: Display>) {
    let more = failures.len().saturating_sub(MOST_MESSAGES);
    failures.take(MOST_MESSAGES).for_each(|failure| tell(format_args!("error: {failure}")));
    if more > 0 {
        tell(format_args!("error: and {more} more on that tick"));
    }
}

/// The warnings of one run, of which only the first few are shown.
#[derive(Default)]
pub(crate) struct Warnings {
    count: usize,
    told_of_rounding: bool,
}

impl Warnings {
    pub(crate) fn add(&mut self, message: impl Display) {
        self.count += 1;
        if self.count <= MOST_MESSAGES {
            warn(message);
        } else if self.count == MOST_MESSAGES + 1 {
            warn("further warnings are left out");
        }
    }

    /// Warns of the tick's refused commands, and once of an agent that is too far out to move.
    pub(crate) fn look_at(&mut self, tick: &Tick) {
        if !self.told_of_rounding
            && let Some(warning) = rounding_warning(tick)
        {
            self.told_of_rounding = true;
            warn(warning);
        }
        for applied in &tick.commands {
            if let Some(why) = &applied.refused {
                let (tick, command) = (tick.frame.tick, &applied.command);
                self.add(format_args!("tick {tick}: `{command}` was refused: {why}"));
            }
        }
    }
}

/// A progress bar that is drawn only if standard error is a terminal, and cleared when dropped.
pub(crate) fn progress(length: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear)
}

/// Writes rows with their columns aligned.
pub(crate) fn table(out: &mut dyn Write, indent: &str, rows: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    for row in rows {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}"));
        writeln!(out, "{indent}{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}
