//! A scenario that is being edited. The text is what is edited, and the setup is read from it
//! again, so the file that is saved always runs as what was on the screen.
//!
//! An edit changes the text's tree, as JSON, and the text is then made to say the same.

mod agents;
mod commands;
mod difference;
mod draft;
mod kinds;
mod level;
mod renaming;
mod tree;
mod values;

pub use commands::{read_commands, write_commands};
pub use difference::Difference;
pub(crate) use draft::Draft;
pub use draft::Edit;
pub use level::LevelEdit;
pub use tree::entry as json_entry;

use crate::files::{Reader, beside, tidy, write_atomically};
use crate::text::Text;
use crate::{Files, Folder, Scenario, ScenarioError, syntax, write_scenario};
use serde_json::Value;
use std::path::{Path, absolute};
use std::sync::Arc;
use tickscope_core::{Error, Frame, Registry, Setup, World, edit};

/// A scenario's text, which loads. An edit gives another, and leaves this one as it is.
#[derive(Clone)]
pub struct Document {
    scenario: Scenario,
    /// At tick 0.
    world: World,
    tree: Value,
    files: Arc<dyn Files + Send + Sync>,
    registry: Registry,
    /// It is read as [`crate::load_kinds`] reads it.
    is_for_game: bool,
}

impl Document {
    /// As [`Scenario::load`].
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<Self, ScenarioError> {
        let disk = Folder::default();
        Self::read(Reader::new(&disk).text(path.as_ref())?, Arc::new(disk), registry)
    }

    /// As [`crate::load_kinds`].
    pub fn load_kinds(path: impl AsRef<Path>, registry: &Registry) -> Result<Self, ScenarioError> {
        let disk = Folder::default();
        Self::read_as(Reader::new(&disk).text(path.as_ref())?, Arc::new(disk), registry, true)
    }

    /// As [`Scenario::parse`].
    pub fn parse(
        text: &str,
        file_name: &Path,
        files: Arc<dyn Files + Send + Sync>,
        registry: &Registry,
    ) -> Result<Self, ScenarioError> {
        Self::read(Text::new(file_name, text), files, registry)
    }

    fn read(
        text: Text,
        files: Arc<dyn Files + Send + Sync>,
        registry: &Registry,
    ) -> Result<Self, ScenarioError> {
        Self::read_as(text, files, registry, false)
    }

    fn read_like(&self, text: Text) -> Result<Self, ScenarioError> {
        Self::read_as(text, self.files.clone(), &self.registry, self.is_for_game)
    }

    fn read_as(
        text: Text,
        files: Arc<dyn Files + Send + Sync>,
        registry: &Registry,
        is_for_game: bool,
    ) -> Result<Self, ScenarioError> {
        let tree = tree::of(&syntax::parse(&text)?);
        let (scenario, world) = Scenario::with_world(text, &*files, registry, is_for_game)?;
        Ok(Self { scenario, world, tree, files, registry: registry.clone(), is_for_game })
    }

    /// What its text loads as.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// What a run starts from.
    pub fn setup(&self) -> &Setup {
        self.scenario.setup()
    }

    /// The value with which it starts at a path.
    pub fn get(&self, path: &edit::Path) -> Result<Value, Error> {
        self.world.get(path)
    }

    /// Its first frame.
    pub fn frame(&self) -> &Frame {
        self.world.frame()
    }

    /// Its text, comments and all.
    pub fn text(&self) -> &str {
        &self.scenario.text.body
    }

    /// The same file with other text.
    pub fn with_text(&self, body: &str) -> Result<Self, ScenarioError> {
        let mut text = self.scenario.text.clone();
        text.body = body.to_owned();
        self.read_like(text)
    }

    /// The path of its level, as it is written, if that is in a file of its own.
    pub fn level_file(&self) -> Option<&str> {
        self.tree["level"]["File"]["path"].as_str()
    }

    /// The scenario after all of the edits, or why one of them cannot be made.
    pub fn edited(&self, edits: &[Edit]) -> Result<Self, Error> {
        let mut draft = Draft::new(self);
        edits.iter().try_for_each(|edit| draft.apply(edit))?;
        draft.finish().map_err(refusal)
    }

    /// Writes it to its own file, atomically.
    pub fn write(&self) -> Result<(), ScenarioError> {
        write_atomically(&self.scenario.text.file, &self.scenario.text.encode())
    }

    pub(crate) fn write_over(&self, old: &Self) -> Result<(), ScenarioError> {
        if self.text() == old.text() { Ok(()) } else { self.write() }
    }

    /// Writes it to another file, and gives it as it loads from there. The files that it names are
    /// named from there. If they are not on disk, the level goes inside it and the sprites beside it.
    pub fn write_to(&self, path: &Path) -> Result<Self, ScenarioError> {
        let mut draft = Draft::new(self);
        if self.scenario.files()[1..].iter().all(|file| file.is_file()) {
            for name in tree::file_names(&mut draft.tree) {
                *name = relative(&beside(&self.scenario.text.file, name), path);
            }
        } else {
            // That has no comments, so only its level and its names for the sprites are taken.
            write_scenario(self.setup(), path)?;
            let mut whole = Self::load(path, &self.registry)?.tree;
            if self.level_file().is_some() {
                draft.write_map_objects();
                draft.tree["level"] = whole["level"].take();
            }
            let kinds = draft.tree.get_mut("kinds").and_then(Value::as_object_mut);
            for (name, kind) in kinds.into_iter().flatten() {
                if let Some(frames) = tree::sprite_frames(kind) {
                    *frames = whole["kinds"][name]["sprite"]["frames"].take();
                }
            }
        }
        let mut text = draft.text()?;
        text.file = path.to_owned();
        // A path that leads out of the new folder can be followed only once that is there.
        path.parent().inspect(|folder| drop(std::fs::create_dir_all(folder)));
        let moved = Self::read(text, Arc::new(Folder::default()), &self.registry)?;
        moved.write().map(|()| moved)
    }

    pub(crate) fn error(&self, message: String) -> ScenarioError {
        self.scenario.text.error(message)
    }
}

/// A line and column mean nothing to someone who is not looking at the text.
fn refusal(error: ScenarioError) -> Error {
    Error::new(if error.file().extension().is_some_and(|it| it == "ron") {
        error.message().to_owned()
    } else {
        error.to_string()
    })
}

/// How the scenario at `from` names `file`.
fn relative(file: &Path, from: &Path) -> String {
    // `..` must lead where the system takes it, even through a link.
    let folder = |path: &Path| {
        let folder = absolute(path).ok()?.parent()?.to_owned();
        Some(folder.canonicalize().unwrap_or(folder))
    };
    let way = folder(file).zip(folder(from)).and_then(|(to, from)| pathdiff::diff_paths(to, from));
    match way.filter(|way| way.is_relative()).zip(file.file_name()) {
        Some((way, name)) => tidy(&way.join(name)),
        None => file.display().to_string(),
    }
}
