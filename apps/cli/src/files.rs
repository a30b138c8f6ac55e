//! Output files. A command that fails changes no existing file, and never replaces its input.

use crate::outcome::{Context, Refusal};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Refuses an output that is one of the `others`, however either is spelt.
pub(crate) fn keep_apart(option: &str, output: &Path, others: &[PathBuf]) -> Result<(), Refusal> {
    let real = resolve(output);
    match others.iter().find(|other| resolve(other) == real) {
        Some(other) => Err(Refusal::new(format_args!(
            "{option}: it would overwrite {}, which this command also uses; choose another name",
            other.display()
        ))),
        None => Ok(()),
    }
}

/// The path without links or `..`, even if its last part does not exist yet.
fn resolve(path: &Path) -> PathBuf {
    let in_real_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

/// An unused name in the same folder, so that a rename to or from it is atomic.
fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{}.{ending}", std::process::id()));
    name.into()
}

/// A file that takes its name only when it is whole.
pub(crate) struct NewFile {
    writer: BufWriter<File>,
    path: PathBuf,
    /// `None` for a device or a pipe, which is written directly.
    draft: Option<PathBuf>,
}

impl NewFile {
    pub(crate) fn create(path: &Path) -> Result<Self, Refusal> {
        let is_special = path.exists() && !path.is_file();
        let real = if is_special { path.to_owned() } else { resolve(path) };
        let draft = (!is_special).then(|| beside(&real, "part"));
        let file = File::create(draft.as_ref().unwrap_or(&real)).writing(path)?;
        Ok(Self { writer: BufWriter::new(file), path: real, draft })
    }

    pub(crate) fn keep(mut self) -> Result<(), Refusal> {
        self.writer.flush().writing(&self.path)?;
        self.draft.iter().try_for_each(|draft| fs::rename(draft, &self.path)).writing(&self.path)
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot write {}: {error}", self.path.display()))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Drop for NewFile {
    fn drop(&mut self) {
        if let Some(draft) = &self.draft {
            let _ = fs::remove_file(draft);
        }
    }
}

/// Makes way for a file that must grow under its own name, as a recording does to outlive a killed
/// process. Unless it is kept, dropping it puts back what was there.
pub(crate) struct Replacement {
    path: PathBuf,
    previous: Option<PathBuf>,
    undo: bool,
}

impl Replacement {
    pub(crate) fn begin(path: &Path) -> Result<Self, Refusal> {
        let real = resolve(path);
        let previous = real.is_file().then(|| beside(&real, "old"));
        if let Some(previous) = &previous {
            fs::rename(&real, previous).writing(path)?;
        }
        // What still exists is a device or a folder, and is not ours to remove.
        Ok(Self { undo: !path.exists(), path: real, previous })
    }

    pub(crate) fn keep(mut self) {
        self.undo = false;
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        let _ = match (&self.previous, self.undo) {
            (Some(previous), true) => fs::rename(previous, &self.path),
            (Some(previous), false) => fs::remove_file(previous),
            (None, true) => fs::remove_file(&self.path),
            (None, false) => Ok(()),
        };
    }
}
