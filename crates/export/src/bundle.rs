//! A set of new files that is written whole or not at all.

use crate::ExportError;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Bundle {
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Bundle {
    pub(crate) fn add(&mut self, path: PathBuf, contents: impl Into<Vec<u8>>) {
        self.files.push((path, contents.into()));
    }

    /// Writes every file and returns their paths. It never replaces a file.
    pub(crate) fn write(self) -> Result<Vec<PathBuf>, ExportError> {
        if let Some((path, _)) = self.files.iter().find(|(path, _)| path.exists()) {
            return Err(ExportError::Exists(path.clone()));
        }
        let mut made = Vec::new();
        for (path, contents) in &self.files {
            if let Err(cause) = create(path, contents, &mut made) {
                for path in made.iter().rev() {
                    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
                }
                return Err(ExportError::Write { path: path.clone(), cause });
            }
        }
        Ok(self.files.into_iter().map(|(path, _)| path).collect())
    }
}

/// Creates a file and the folders above it, and adds each of them to `made`.
fn create(path: &Path, contents: &[u8], made: &mut Vec<PathBuf>) -> io::Result<()> {
    let folders: Vec<&Path> = path.ancestors().skip(1).collect();
    for folder in folders.into_iter().rev() {
        if !folder.as_os_str().is_empty() && !folder.exists() {
            fs::create_dir(folder)?;
            made.push(folder.to_owned());
        }
    }
    let mut file = File::create_new(path)?;
    made.push(path.to_owned());
    file.write_all(contents)
}
