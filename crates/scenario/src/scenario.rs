//! Loading a scenario, and pointing at the line that is wrong.

use crate::files::Reader;
use crate::syntax::{self, Node};
use crate::text::Text;
use crate::{FORMAT_VERSION, Files, Folder, ScenarioError, assemble};
use std::path::{Path, PathBuf};
use tickscope_core::{Brain, Error, Registry, Setup, World};

/// A scenario that has been read and checked: a world can be built from its setup.
#[derive(Clone, Debug)]
pub struct Scenario {
    setup: Setup,
    pub(crate) text: Text,
    files: Vec<PathBuf>,
    notes: Vec<String>,
    objects: Vec<String>,
}

impl Scenario {
    /// Reads a scenario, and the level and sprites that it names, from disk.
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<Self, ScenarioError> {
        let disk = Folder::default();
        Self::from_text(Reader::new(&disk).text(path.as_ref())?, &disk, registry)
    }

    /// Reads a scenario from its text. Errors name `file_name`, and the paths in the text start
    /// from its folder within `files`.
    pub fn parse(
        text: &str,
        file_name: impl AsRef<Path>,
        files: &dyn Files,
        registry: &Registry,
    ) -> Result<Self, ScenarioError> {
        Self::from_text(Text::new(file_name.as_ref(), text), files, registry)
    }

    /// The setup of a scenario's text, whether or not a world can be built from it.
    pub(crate) fn parse_unchecked(
        text: &str,
        file_name: &Path,
        files: &dyn Files,
    ) -> Result<Setup, ScenarioError> {
        Self::read(Text::new(file_name, text), files, |_| Ok(Vec::new()), true)
            .map(Self::into_setup)
    }

    pub(crate) fn from_text(
        text: Text,
        files: &dyn Files,
        registry: &Registry,
    ) -> Result<Self, ScenarioError> {
        Self::with_world(text, files, registry, false).map(|(scenario, _)| scenario)
    }

    /// The scenario, and the world that was built to check it.
    pub(crate) fn with_world(
        text: Text,
        files: &dyn Files,
        registry: &Registry,
        is_for_game: bool,
    ) -> Result<(Self, World), ScenarioError> {
        let mut world = None;
        let check = |setup: &Setup| {
            let built = match is_for_game {
                true => World::standing_still(registry, setup.clone())?,
                false => World::new(registry, setup.clone())?,
            };
            Ok(world.insert(built).brain().warnings())
        };
        let scenario = Self::read(text, files, check, !is_for_game)?;
        Ok((scenario, world.expect("a scenario that loads has been checked")))
    }

    fn read(
        text: Text,
        files: &dyn Files,
        check: impl FnOnce(&Setup) -> Result<Vec<Error>, Error>,
        needs_agents: bool,
    ) -> Result<Self, ScenarioError> {
        let root = syntax::parse(&text)?;
        check_version(&root, &text)?;
        let reader = Reader::new(files);
        let setup = assemble::setup(root.read(&text)?, &text.file, &reader).map_err(|refusal| {
            let here = locate(&root, &text, &refusal.error);
            refusal.in_file.map_or_else(|| here.clone(), |there| there.named_by(&here))
        })?;
        if needs_agents && root.child("agents").is_none() && setup.agents.is_empty() {
            return Err(text.error_at(
                root.span.start,
                "missing field `agents`; list them as `agents: [(kind: \"..\", at: (x, y))]`",
            ));
        }
        let warnings = check(&setup)
            .map_err(|error| locate(&root, &text, &blame_map(&root, &setup, error)))?;
        let mut notes = reader.take_notes();
        // A note is one line, without the excerpt that an error has.
        let placed = warnings.iter().map(|warning| locate(&root, &text, warning).to_string());
        notes.extend(placed.filter_map(|note| Some(note.lines().next()?.to_owned())));
        let objects = reader.objects.take();
        let files = [text.file.clone()].into_iter().chain(reader.into_paths()).collect();
        Ok(Self { setup, text, files, notes, objects })
    }

    /// What a run starts from.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// What a run starts from.
    pub fn into_setup(self) -> Setup {
        self.setup
    }

    /// The scenario's own file, then every file that was read for it. Reload when one changes.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What was guessed in reading its level, and what its stacks probably do not mean. Show these to the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What became of the objects in its level's file, a line for each.
    #[doc(hidden)]
    pub fn objects(&self) -> &[String] {
        &self.objects
    }

    /// Gives a line and column to an error whose place follows the text, such as `expect`, `0`.
    pub fn locate(&self, error: &Error) -> ScenarioError {
        syntax::parse(&self.text).map_or_else(|own| own, |root| locate(&root, &self.text, error))
    }
}

/// Reads the kinds for a game with physics of its own: a scenario that needs no `agents`, and whose
/// bodies no backend of ours need carry. Its paths start from the working folder.
pub fn parse_kinds(text: &str, registry: &Registry) -> Result<Setup, ScenarioError> {
    read_kinds(Text::new(Path::new("kinds"), text), registry)
}

/// [`parse_kinds`] for a file on disk.
pub fn load_kinds(path: impl AsRef<Path>, registry: &Registry) -> Result<Setup, ScenarioError> {
    read_kinds(Reader::new(&Folder::default()).text(path.as_ref())?, registry)
}

fn read_kinds(text: Text, registry: &Registry) -> Result<Setup, ScenarioError> {
    let check = |setup: &Setup| Ok(Brain::new(registry, setup)?.warnings());
    Scenario::read(text, &Folder::default(), check, false).map(Scenario::into_setup)
}

/// This comes first, because a newer file would otherwise be blamed for its new fields.
fn check_version(root: &Node, text: &Text) -> Result<(), ScenarioError> {
    let Some(node) = root.child("version") else { return Ok(()) };
    let message = match node.read(text)? {
        1..=FORMAT_VERSION => return Ok(()),
        0 => format!("there is no version 0; write `version: {FORMAT_VERSION}`"),
        newer => format!(
            "format version {newer} is newer than this program, which reads version {FORMAT_VERSION}; update Tickscope"
        ),
    };
    Err(text.error_at(node.span.start, message))
}

/// An agent or a region that the text does not have came from the level's file, by its `objects`.
fn blame_map(root: &Node, setup: &Setup, error: Error) -> Error {
    let [list, entry, rest @ ..] = error.place() else { return error };
    let agent = || setup.agents.get(entry.parse::<usize>().ok()?)?.name.as_deref();
    let name = match &**list {
        _ if root.child(list).and_then(|it| it.child(entry)).is_some() => None,
        "agents" => agent(),
        "regions" => Some(&**entry),
        _ => None,
    };
    let Some(name) = name else { return error };
    let message = format!("{name}, from the map: {}: {}", rest.join("/"), error.message());
    Error::new(message).within("objects").within("level")
}

/// Follows the error's place as far as the text goes.
fn locate(root: &Node, text: &Text, error: &Error) -> ScenarioError {
    let (mut node, mut offset) = (root, root.span.start);
    for part in error.place().iter().map(String::as_str).chain(within_command(error)) {
        let Some(child) = node.child(part) else { continue };
        let name = node
            .field(part)
            .filter(|_| calls_unknown(error.message(), part))
            .map(|field| field.start);
        (node, offset) = (child, name.unwrap_or(child.span.start));
    }
    text.error_at(offset, error)
}

/// The fields of a refused command that may be at fault. Core's place ends at the command, and its
/// message starts with the rest.
fn within_command(error: &Error) -> Vec<&str> {
    if !matches!(error.place(), [first, _] if first == "commands") {
        return Vec::new();
    }
    let (place, cause) = error.message().split_once(": ").unwrap_or_default();
    let blames_path = place.split('/').any(|part| calls_unknown(cause, part));
    let half = if blames_path { "set" } else { "to" };
    [half, "input", "spawn", "remove", "paint", "emit"]
        .into_iter()
        .chain(place.split('/'))
        .collect()
}

/// Whether the message is that this very name is unknown.
fn calls_unknown(message: &str, name: &str) -> bool {
    message.starts_with("unknown ") && message.contains(&format!("`{name}`;"))
}
