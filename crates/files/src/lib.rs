//! How Tickscope replaces a file: whole, or not at all.
//!
//! This is plumbing for Tickscope's own crates, and no part of its interface.
#![doc(hidden)]

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A file that takes its name only when it is whole. Until then it is `NAME.partial.EXT`, in the
/// same folder, so that the rename is atomic. Dropping it removes that.
#[derive(Debug)]
pub struct Draft {
    file: File,
    target: PathBuf,
    /// Where the bytes are now. `None` for a device or a pipe, which is written directly.
    partial: Option<PathBuf>,
}

impl Draft {
    /// Starts a file to replace any at `path`, whose permissions it keeps. Through a link, it is
    /// the linked file that will change.
    pub fn create(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self { file: File::create(path)?, target: path.into(), partial: None });
        }
        let permissions = old.map(|old| old.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        let target = follow_links(path)?;
        let (file, partial) = create_beside(&target)?;
        let draft = Self { file, target, partial: Some(partial) };
        permissions.map_or(Ok(()), |it| draft.file.set_permissions(it))?;
        Ok(draft)
    }

    /// Like [`Draft::create`], but if nothing is at `path` the file grows under that name, where
    /// it can be followed, and is found even after its program is killed.
    pub fn create_in_view(path: &Path) -> io::Result<Self> {
        match File::create_new(path) {
            Ok(file) => Ok(Self { file, target: path.into(), partial: Some(path.into()) }),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Self::create(path),
            Err(error) => Err(error),
        }
    }

    /// The open file.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Where the bytes are until it is committed.
    pub fn path(&self) -> &Path {
        self.partial.as_deref().unwrap_or(&self.target)
    }

    /// Waits until the bytes are on the disk, and gives the file its name.
    pub fn commit(&mut self) -> io::Result<()> {
        let Some(partial) = &self.partial else { return Ok(()) };
        self.file.sync_all()?;
        fs::rename(partial, &self.target)?;
        self.partial = None;
        // The name is on the disk once its folder is. Not every system can open a folder.
        let folder = std::path::absolute(&self.target)?.with_file_name(".");
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Leaves what has been written where it is. `None` for a device or a pipe.
    pub fn keep_partial(mut self) -> Option<PathBuf> {
        self.partial.take()
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(partial) = &self.partial {
            let _ = fs::remove_file(partial);
        }
    }
}

/// The file that `path` leads to, even if that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(linked) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(linked);
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// A new file with a name that no other has: an earlier partial file is someone's evidence.
fn create_beside(target: &Path) -> io::Result<(File, PathBuf)> {
    /// Leaves room for the ending within the 255 bytes that a name may have.
    const MOST_STEM_BYTES: usize = 200;
    let stem = target.file_stem().unwrap_or_default().to_string_lossy();
    let stem = &stem[..stem.floor_char_boundary(MOST_STEM_BYTES)];
    let ending = target.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
    let mut number = 1_u64;
    loop {
        let count = if number == 1 { String::new() } else { format!("-{number}") };
        let path = target.with_file_name(format!("{stem}.partial{count}{ending}"));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return Ok((created?, path)),
        }
    }
}
