//! Output files. A command that fails changes no existing file, and never replaces its input.

use crate::outcome::{Context, Refusal};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tickscope_files::Draft;
use tickscope_scene::Picture;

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

/// Whether a picture's name asks for PNG, and not SVG.
pub(crate) fn is_png(option: &str, path: &Path) -> Result<bool, Refusal> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => Ok(true),
        Some("svg") => Ok(false),
        _ => Err(Refusal::new(format_args!(
            "{option} {}: the name must end in .svg or .png",
            path.display()
        ))),
    }
}

pub(crate) fn write_picture(option: &str, path: &Path, picture: &Picture) -> Result<(), Refusal> {
    let mut file = NewFile::create(path)?;
    file.write_all(&if is_png(option, path)? {
        picture.to_png()?
    } else {
        picture.to_svg().into()
    })?;
    file.keep()
}

/// The path without links or `..`, even if its last part does not exist yet.
fn resolve(path: &Path) -> PathBuf {
    let in_real_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

/// A file that takes its name only when it is kept, and whose errors name it.
pub(crate) struct NewFile {
    writer: BufWriter<Draft>,
    path: PathBuf,
}

impl NewFile {
    pub(crate) fn create(path: &Path) -> Result<Self, Refusal> {
        Ok(Self { writer: BufWriter::new(Draft::create(path).writing(path)?), path: path.into() })
    }

    pub(crate) fn keep(mut self) -> Result<(), Refusal> {
        self.writer.flush().and_then(|()| self.writer.get_mut().commit()).writing(&self.path)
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
