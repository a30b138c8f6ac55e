//! Opens a run for the command line and the inspector alike. It is their plumbing, and not an
//! interface for other programs.
#![doc(hidden)]

use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickscope_core::Registry;
use tickscope_scenario::{Document, Files, Folder, Scenario, ScenarioError};
use tickscope_timeline::Recording;

/// Reads a file that is built into the program, by its path within the gallery.
pub type EmbeddedFiles = fn(&str) -> Option<&'static [u8]>;

/// Where a run comes from.
#[derive(Clone, Debug)]
pub enum RunSource {
    /// A scenario or a recording on disk.
    File(PathBuf),
    /// A scenario that is built into the program.
    Embedded {
        /// Its path within the gallery.
        path: &'static str,
        /// Its text.
        text: &'static str,
        /// The levels and sprites that it names.
        files: EmbeddedFiles,
    },
}

/// A run that has been read.
pub enum Opened<S = Scenario> {
    /// It is still to be simulated.
    Scenario(Box<S>),
    /// It has happened.
    Recording(Box<Recording>),
}

/// Why a run did not open.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// It is a scenario that does not load.
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// It is a recording that cannot be read.
    #[error(transparent)]
    Recording(#[from] tickscope_timeline::Error),
}

impl RunSource {
    /// Reads the run, as a recording or a scenario by its content.
    pub fn open(&self, registry: &Registry) -> Result<Opened, OpenError> {
        self.open_with(|| self.scenario(registry))
    }

    /// The same, with another way to read a scenario.
    pub fn open_with<S>(
        &self,
        scenario: impl FnOnce() -> Result<S, ScenarioError>,
    ) -> Result<Opened<S>, OpenError> {
        let recording = || Ok(Opened::Recording(Box::new(Recording::open(self.path())?)));
        if self.is_recording() {
            return recording();
        }
        match scenario() {
            Ok(scenario) => Ok(Opened::Scenario(Box::new(scenario))),
            // A syntax error would mislead someone whose recording is empty or damaged.
            Err(_) if self.is_named_as_recording() => recording(),
            Err(error) => Err(error.into()),
        }
    }

    /// Reads it as a scenario.
    pub fn scenario(&self, registry: &Registry) -> Result<Scenario, ScenarioError> {
        match self {
            Self::File(path) => Scenario::load(path, registry),
            Self::Embedded { path, text, files } => Scenario::parse(text, path, files, registry),
        }
    }

    /// Reads it as a scenario that is to be edited.
    pub fn document(&self, registry: &Registry) -> Result<Document, ScenarioError> {
        match *self {
            Self::File(ref path) => Document::load(path, registry),
            Self::Embedded { path, text, files } => {
                Document::parse(text, Path::new(path), Arc::new(BuiltIn(files)), registry)
            }
        }
    }

    /// Whether it begins as a recording does.
    pub fn is_recording(&self) -> bool {
        // Looking into a pipe would use up its first bytes.
        matches!(self, Self::File(path) if path.is_file() && Recording::is_one(path))
    }

    /// The files on disk that `opened` was read from.
    pub fn files(&self, opened: &Opened) -> Vec<PathBuf> {
        match opened {
            Opened::Scenario(scenario) => self.files_of(scenario),
            Opened::Recording(_) => vec![self.path().to_owned()],
        }
    }

    /// The files on disk that its scenario was read from.
    pub fn files_of(&self, scenario: &Scenario) -> Vec<PathBuf> {
        let is_on_disk = |file: &&PathBuf| matches!(self, Self::File(_)) || file.is_absolute();
        scenario.files().iter().filter(is_on_disk).cloned().collect()
    }

    /// Its path on disk, or within the gallery.
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Embedded { path, .. } => Path::new(path),
        }
    }

    /// The file's name without its extension.
    pub fn stem(&self) -> String {
        self.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn is_named_as_recording(&self) -> bool {
        let path = self.path();
        path.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("mcap"))
    }
}

/// The files of a built-in scenario. It can be given a level from disk, by a whole path.
struct BuiltIn(EmbeddedFiles);

impl Files for BuiltIn {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        if path.is_absolute() { Folder::default().read(path) } else { self.0.read(path) }
    }
}
