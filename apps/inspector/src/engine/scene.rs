//! Changes to the scene's start. Each makes another text, and every branch starts again from that.

use super::baseline::Baseline;
use super::duplicate::FreeNames;
use super::undo::Step;
use super::{Engine, Fallible, Subject};
use crate::notice::Notice;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickscope_core::{Command, Scheduled, World};
use tickscope_open::RunSource;
use tickscope_scenario::{Document, Edit};
use tickscope_timeline::{Branch, BranchId, Timeline};

/// Other commands for some branches.
pub(super) type Commands = BTreeMap<BranchId, Arc<Vec<Scheduled>>>;

/// What the ghosts are called after a change to the start.
const BEFORE: &str = "before the change";

#[derive(Clone)]
pub(crate) struct Scene {
    /// As the run starts from it.
    pub(crate) document: Arc<Document>,
    /// As it is on disk or in the gallery.
    pub(crate) saved: Arc<Document>,
}

/// An empty room that has no file yet.
pub(crate) fn new_scene() -> RunSource {
    RunSource::Embedded {
        path: "untitled.ron",
        text: include_str!("new_scene.ron"),
        files: |_| None,
    }
}

impl Scene {
    pub(super) fn new(document: Document) -> Self {
        let document = Arc::new(document);
        Self { saved: document.clone(), document }
    }

    pub(crate) fn is_changed(&self) -> bool {
        !Arc::ptr_eq(&self.document, &self.saved)
    }
}

impl Engine {
    pub(super) fn scene(&self) -> Fallible<Scene> {
        Ok(self
            .scene
            .clone()
            .ok_or("a recording's start cannot be changed; restage a moment of it")?)
    }

    /// The world at the start, if that is being edited and the branch has edits that would hide it.
    pub(super) fn bare_start(&self, at_start: bool) -> Fallible<Option<World>> {
        let is_hidden = at_start
            && self.now == 0
            && self.timeline.current().commands.first().is_some_and(|due| due.tick == 0);
        Ok(is_hidden
            .then(|| World::new(&self.registry, self.timeline.setup().clone()))
            .transpose()?)
    }

    pub(super) fn go_to_start(&mut self) -> Fallible {
        if self.timeline.current().history.range().start > 0 {
            self.timeline =
                self.timeline.restarted(self.timeline.setup().clone(), |it| it.commands.clone())?;
            self.revision += 1;
        }
        self.seek(0)
    }

    /// Away from the start, the run as it was stays as ghosts.
    pub(super) fn edit_scene(&mut self, mut edits: Vec<Edit>) -> Fallible {
        let old = self.scene()?.document;
        let start = self.timeline.current().history.tick(0).ok();
        let mut names = FreeNames::new(start.iter().flat_map(|tick| &tick.frame.agents));
        for edit in &mut edits {
            // Numbered names would shift when an earlier agent goes.
            if let Edit::Start(Command::Spawn(spec)) = edit {
                spec.name.get_or_insert_with(|| names.take(&spec.kind));
            }
        }
        let document = old.edited(&edits)?;
        let is_new =
            |note: &String| !old.scenario().notes().iter().any(|it| cause(it) == cause(note));
        let notes = document.scenario().notes().iter().filter(|note| is_new(note));
        self.news.notices.extend(notes.map(|note| Notice::warning(cause(note))));
        let renamed = self.commands_with(|_, due| {
            let command = edits
                .iter()
                .fold(due.command.clone(), |command, edit| edit.follow(&command, &self.registry));
            Some(Scheduled { tick: due.tick, command })
        });
        if let Some(before) =
            self.change(Arc::new(document), &renamed)?.filter(|_| self.destination() > 0)
        {
            self.baseline = Some(Baseline::Run(BEFORE.to_owned(), Box::new(before)));
        }
        if let [Edit::RemoveKind(kind)] = &edits[..] {
            self.news.notices.push(Notice::info(format!(
                "Removed the kind {kind} with its agents, and took it out of every list of kinds."
            )));
        }
        self.news.made.extend(edits.last().and_then(|edit| match edit {
            Edit::AddKind(name, _) | Edit::RenameKind(_, name) => Some(Subject::Kind(*name)),
            Edit::RenameAgent(_, name) => Some(Subject::Agent(name.clone())),
            _ => None,
        }));
        Ok(())
    }

    /// The commands of each branch for which `change` changes or drops any.
    pub(super) fn commands_with(
        &self,
        change: impl Fn(&Branch, &Scheduled) -> Option<Scheduled>,
    ) -> Commands {
        let changed = |branch: &Branch| {
            let commands: Vec<_> =
                branch.commands.iter().filter_map(|due| change(branch, due)).collect();
            (commands != *branch.commands).then(|| (branch.id, Arc::new(commands)))
        };
        self.timeline.branches().filter_map(changed).collect()
    }

    /// [`Engine::restart`] as a step that can be undone, unless it changes nothing.
    pub(super) fn change(
        &mut self,
        document: Arc<Document>,
        commands: &Commands,
    ) -> Fallible<Option<Timeline>> {
        if document.text() == self.scene()?.document.text() && commands.is_empty() {
            return Ok(None);
        }
        let (step, before) = self.restart(document, commands)?;
        self.steps.push(step);
        Ok(before)
    }

    /// Runs every branch from this scene, to the same tick. Gives the step back, and the old run if it has been replaced.
    pub(super) fn restart(
        &mut self,
        document: Arc<Document>,
        commands: &Commands,
    ) -> Fallible<(Step, Option<Timeline>)> {
        let scene = self.scene()?;
        // A change that has been taken back leaves no trace in the layout.
        let document = if document.reads_as(&scene.saved) { scene.saved.clone() } else { document };
        let in_file = &self.disk.in_file;
        let not_in_file = |all: &[Scheduled]| {
            Arc::new(all.iter().filter(|due| !in_file.contains(due)).cloned().collect())
        };
        let changed = self.timeline.branches().filter(|branch| commands.contains_key(&branch.id));
        let step = Step::Scene(
            scene.document.text().to_owned(),
            changed.map(|it| (it.id, not_in_file(&it.commands))).collect(),
        );

        let mut before = None;
        if !(commands.is_empty() && in_file.is_empty() && self.timeline.retitle(document.setup())) {
            let of_branch =
                |branch: &Branch| not_in_file(commands.get(&branch.id).unwrap_or(&branch.commands));
            let timeline = self.timeline.restarted(document.setup().clone(), of_branch)?;
            before = Some(std::mem::replace(&mut self.timeline, timeline));
            self.baseline
                .take_if(|baseline| matches!(baseline, Baseline::Run(name, _) if name == BEFORE));
        }
        if !std::mem::take(&mut self.disk.in_file).is_empty() {
            // Undoing one of these would bring back commands that the scene now has.
            self.steps = Default::default();
            self.note_if_all_is_saved();
        }
        self.set_scene(Scene { document, ..scene });
        self.seek(self.destination())?;
        Ok((step, before))
    }

    pub(super) fn set_scene(&mut self, scene: Scene) {
        self.files = self.place.files_of(scene.document.scenario());
        (self.scene, self.start) = (Some(scene), None);
        self.revision += 1;
    }

    /// Branches with no commands left are all the same run, and the file gives it.
    pub(super) fn note_if_all_is_saved(&mut self) {
        if self.timeline.branches().all(|branch| branch.commands.is_empty()) {
            self.timeline.mark_saved();
        }
    }

    pub(super) fn save_scene(&mut self, to: Option<PathBuf>) -> Fallible {
        self.catch_up_with_file(to.as_deref())?;
        let document = self.scene()?.document;
        self.write_scene(&document, document.clone(), to, &Commands::new())
    }

    /// Saves the values that these commands set, and drops the edits that set them.
    pub(super) fn save_values(&mut self, sets: Vec<Command>, to: Option<PathBuf>) -> Fallible {
        self.catch_up_with_file(to.as_deref())?;
        let Scene { document, saved } = self.scene()?;
        let path_of = |command: &Command| match command {
            Command::Set { path, .. } => Some(path.clone()),
            _ => None,
        };
        let sets_one =
            |due: &Scheduled| sets.iter().any(|set| path_of(set) == path_of(&due.command));
        let own = self.timeline.current().commands.clone();
        let commands = self.commands_with(|_, due| {
            Some(due.clone()).filter(|due| !(sets_one(due) && own.contains(due)))
        });
        let edits = Vec::from_iter(sets.into_iter().map(Edit::Start));
        self.write_scene(&saved.edited(&edits)?, Arc::new(document.edited(&edits)?), to, &commands)
    }

    /// A save must not write over what another program has just put in the file.
    pub(super) fn catch_up_with_file(&mut self, to: Option<&Path>) -> Fallible {
        if to.is_none_or(|to| self.is_own_scenario(to))
            && matches!(&self.place, RunSource::File(own) if own.exists())
        {
            self.file_changed()?;
        }
        Ok(())
    }

    /// Writes `saved`, and goes on from `document`, which has all of that and perhaps more.
    pub(super) fn write_scene(
        &mut self,
        saved: &Document,
        document: Arc<Document>,
        to: Option<PathBuf>,
        commands: &Commands,
    ) -> Fallible {
        let saved = if saved.reads_as(&document) { &*document } else { saved };
        let old = self.scene()?.document;
        let (written, document) = match to.filter(|to| !self.is_own_scenario(to)) {
            None if matches!(self.place, RunSource::Embedded { .. }) => {
                return Err("this scene has no file yet".into());
            }
            None => (saved.write().map(|()| saved.clone())?, document),
            Some(to) => {
                let written = saved.write_to(&to)?;
                let unsaved = saved.differences(&document);
                let moved = Arc::new(written.edited(&[Edit::Copy(unsaved)])?);
                self.place = RunSource::File(to);
                (written, moved)
            }
        };
        let files =
            [&written, &*old, &*self.scene()?.saved].map(|it| it.scenario().files().to_vec());
        let has_other_paths =
            files[0][0] != files[1][0] && files.iter().any(|files| files.len() > 1);
        let written = Arc::new(written);
        let document = if document.reads_as(&written) { written.clone() } else { document };
        self.scene = Some(Scene { document: old, saved: written.clone() });
        self.change(document.clone(), commands)?;
        self.set_scene(Scene { document, saved: written });
        if has_other_paths {
            // The older texts name their files from another folder.
            self.steps = Default::default();
        }
        self.note_if_all_is_saved();
        self.news.tell("Saved", self.place.path());
        (self.news.saved, self.disk.stale) = (true, false);
        Ok(())
    }
}

/// A note without its place, which moves as the text changes.
fn cause(note: &str) -> &str {
    note.split_once(": ").map_or(note, |(_, cause)| cause)
}
