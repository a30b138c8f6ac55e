//! Where the files that a scenario names come from.

use crate::text::Text;
use crate::{ScenarioError, limits};
use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use tickscope_files::Draft;

/// A source of levels and sprites: a [`Folder`], or a closure from a path to embedded bytes.
///
/// A closure gets paths like `chase/ghost_0.png`, with forward slashes and no `..`.
pub trait Files {
    /// The bytes of a file. The path is already joined to the folder of the file that names it.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// The files on disk, with relative paths starting from this folder. The default is the current one.
#[derive(Clone, Debug, Default)]
pub struct Folder(pub PathBuf);

impl Files for Folder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let too_large = || {
            let most = limits::FILE_BYTES >> 20;
            io::Error::other(format!("it is past the limit of {most} MiB; use a smaller file"))
        };
        let file = File::open(self.0.join(path))?;
        let (size, most) = (file.metadata()?.len(), limits::FILE_BYTES as u64);
        if size > most {
            return Err(too_large());
        }
        // A pipe has no size to check beforehand.
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(most + 1).read_to_end(&mut bytes)?;
        if bytes.len() > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
    }
}

impl<F: Fn(&str) -> Option<B>, B: AsRef<[u8]>> Files for F {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self(&tidy(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes.as_ref().to_vec())
    }
}

/// Reads files, and remembers which, and what was guessed of them.
pub(crate) struct Reader<'a> {
    files: &'a dyn Files,
    read: RefCell<Vec<PathBuf>>,
    notes: RefCell<Vec<String>>,
    /// What became of the objects of a map, a line for each.
    pub(crate) objects: RefCell<Vec<String>>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            read: RefCell::default(),
            notes: RefCell::default(),
            objects: RefCell::default(),
        }
    }

    pub(crate) fn bytes(&self, path: &Path) -> Result<Vec<u8>, ScenarioError> {
        let bytes = self.files.read(path).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::NotFound => "there is no such file; check the path".to_owned(),
                io::ErrorKind::IsADirectory => "this is a folder; name a file in it".to_owned(),
                _ => format!("cannot read it: {error}"),
            };
            ScenarioError::in_file(path, cause)
        })?;
        if bytes.is_empty() {
            return Err(ScenarioError::in_file(path, "the file is empty; save or export it again"));
        }
        let mut read = self.read.borrow_mut();
        if !read.iter().any(|other| other == path) {
            read.push(path.to_owned());
        }
        Ok(bytes)
    }

    pub(crate) fn text(&self, path: &Path) -> Result<Text, ScenarioError> {
        Text::decode(path, self.bytes(path)?)
    }

    pub(crate) fn note(&self, file: &Path, note: &str) {
        self.notes.borrow_mut().push(format!("{}: {note}", file.display()));
    }

    pub(crate) fn take_notes(&self) -> Vec<String> {
        self.notes.take()
    }

    pub(crate) fn into_paths(self) -> Vec<PathBuf> {
        self.read.into_inner()
    }
}

/// The file that `name` means when it is written in `file`. A backslash parts folders everywhere.
pub(crate) fn beside(file: &Path, name: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"))
}

/// A path with forward slashes, and with `.` and `..` worked out.
pub(crate) fn tidy(path: &Path) -> String {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if parts.pop_if(|last| *last != "..").is_some() => {}
            _ => parts.push(part.as_os_str().to_string_lossy()),
        }
    }
    parts.join("/")
}

/// Writes a file so that it is either as it was or whole, whatever happens meanwhile.
/// Missing folders are made, and a file that was there keeps its permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), ScenarioError> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut draft = Draft::create(path)?;
        draft.write_all(bytes)?;
        draft.commit()
    };
    write().map_err(|error| ScenarioError::in_file(path, format!("cannot write it: {error}")))
}
