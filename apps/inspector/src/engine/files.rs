//! Opening, reloading, following and saving.

use super::baseline::Baseline;
use super::{Engine, Fallible, News, Scene};
use crate::notice::Notice;
use crate::work::Progress;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickscope_core::{Expectation, Registry, Scheduled, Setup};
use tickscope_export::{TestOptions, export_test};
use tickscope_open::{Opened, RunSource};
use tickscope_scenario::{Document, Edit, write_scenario};
use tickscope_timeline::{Mover, Recording, Timeline};

pub(super) const CONFLICT: &str = "The file has changed in a way that does not fit the unsaved changes. Saving would write over that; see Changes.";

/// How the run stands to the files on disk.
#[derive(Default)]
pub(super) struct Disk {
    /// Where Save writes without asking.
    pub(super) save_to: Option<PathBuf>,
    /// The file has changed, but reloading it would lose unsaved work.
    pub(super) stale: bool,
    /// Commands of the run that have been saved as the scenario's own, and so must not be repeated when it starts again.
    pub(super) in_file: Vec<Scheduled>,
    /// The scenario would not load when it was last read.
    is_broken: bool,
}

/// A test to write from the current branch.
#[derive(Clone, Debug)]
pub(crate) struct Export {
    pub(crate) folder: PathBuf,
    pub(crate) name: String,
    pub(crate) expect: Option<Expectation>,
}

impl Disk {
    pub(super) fn of(timeline: &Timeline, place: &RunSource) -> Self {
        // A game may still be writing one that is not whole.
        let whole = timeline.recording().is_some_and(Recording::is_whole);
        Self { save_to: whole.then(|| place.path().to_owned()), ..Self::default() }
    }
}

/// A run that has just been read.
pub(super) struct Loaded {
    pub(super) timeline: Timeline,
    pub(super) scene: Option<Scene>,
    /// The files that it came from.
    pub(super) files: Vec<PathBuf>,
    /// What was guessed in reading them.
    pub(super) notices: Vec<Notice>,
}

pub(super) fn load(registry: &Registry, place: &RunSource) -> Fallible<Loaded> {
    match place.open_with(|| place.document(registry))? {
        Opened::Recording(recording) if recording.current().history.range().is_empty() => {
            Err(format!("{}: the recording has no ticks yet", place.path().display()).into())
        }
        Opened::Recording(recording) => {
            let timeline = Timeline::from_recording(registry, *recording)?;
            Ok(Loaded {
                timeline,
                scene: None,
                files: vec![place.path().to_owned()],
                notices: Vec::new(),
            })
        }
        Opened::Scenario(document) => Ok(Loaded {
            timeline: Timeline::new(registry, document.setup().clone())?,
            files: place.files_of(document.scenario()),
            notices: notes(&document).collect(),
            scene: Some(Scene::new(*document)),
        }),
    }
}

/// What was guessed in reading it.
pub(super) fn notes(document: &Document) -> impl Iterator<Item = Notice> {
    document.scenario().notes().iter().map(Notice::warning)
}

/// The first tick of a recording that today's code does not reproduce. It opens the file anew, so
/// that the run can be looked at meanwhile. An error means that the run cannot be repeated here.
pub(crate) fn check_reproduction(
    registry: &Registry,
    path: &Path,
    branch: tickscope_timeline::BranchId,
    progress: &Progress,
) -> Fallible<Option<u64>> {
    const STRIDE: usize = 30;
    let mut timeline = Timeline::open(registry, path)?;
    timeline.switch(branch)?;
    let range = timeline.current().history.range();
    for tick in range.clone().step_by(STRIDE) {
        match timeline.mover() {
            Mover::World => drop(timeline.world_at(tick)?),
            Mover::Game => drop(timeline.brain_at(tick)?),
            // It is checked all at once below, with no progress to show.
            _ => break,
        }
        let differs = timeline.current().differs_from;
        if differs.is_some() || !progress.report(tick - range.start, range.end - range.start) {
            return Ok(differs);
        }
    }
    Ok(timeline.check_reproduction()?)
}

impl Engine {
    pub(super) fn has_unsaved_work(&self) -> bool {
        self.timeline.has_unsaved_work() || self.scene.as_ref().is_some_and(Scene::is_changed)
    }

    pub(super) fn file_changed(&mut self) -> Fallible {
        let Some(scene) = self.scene.clone() else {
            if let Ok(has_grown) = self.timeline.refresh() {
                self.has_grown |= has_grown;
                return Ok(());
            }
            self.disk.stale = self.has_unsaved_work();
            return if self.disk.stale { Ok(()) } else { self.reload() };
        };
        let was_broken = std::mem::replace(&mut self.disk.is_broken, true);
        let theirs = Arc::new(self.place.document(&self.registry)?);
        self.disk.is_broken = false;
        // Unsaved changes to the start are made again to the new text.
        let document = match () {
            () if !scene.is_changed() => Some(theirs.clone()),
            () if theirs.text() == scene.saved.text() => {
                Some(Arc::new(theirs.with_text(scene.document.text())?))
            }
            () => theirs
                .edited(&[Edit::Copy(scene.saved.differences(&scene.document))])
                .ok()
                .map(Arc::new),
        };
        let Some(document) = document else {
            (self.disk.stale, self.scene) = (true, Some(Scene { saved: theirs, ..scene }));
            return Err(CONFLICT.into());
        };
        let is_same =
            document.text() == scene.document.text() && document.setup() == scene.document.setup();
        let document = if document.reads_as(&theirs) { theirs.clone() } else { document };
        if is_same && !was_broken {
            self.scene = Some(Scene { document, saved: theirs });
            return Ok(());
        }
        self.replay(Scene { document, saved: theirs })
    }

    /// Reads the file again, drops what is unsaved of it, and goes back to the same tick.
    pub(super) fn reload(&mut self) -> Fallible {
        let Loaded { mut timeline, scene, files, .. } = load(&self.registry, &self.place)?;
        if let Some(scene) = scene.clone().filter(|_| self.scene.is_some()) {
            return self.replay(scene);
        }
        timeline.set_budget(self.timeline.budget());
        (self.scene, self.files, self.baseline) = (scene, files, None);
        self.go_on_with(timeline).map(drop)
    }

    /// Plays every branch on a scenario that has changed on disk. The old run stays as ghosts.
    fn replay(&mut self, scene: Scene) -> Fallible {
        let timeline =
            self.timeline.reloaded(scene.document.setup().clone(), &self.disk.in_file)?;
        let level_is_new = timeline.setup().level != self.timeline.setup().level;
        self.news.notices.extend(notes(&scene.document).filter(|_| level_is_new));
        self.set_scene(scene);
        let old = self.go_on_with(timeline)?;
        self.baseline = Some(Baseline::Run("before the reload".to_owned(), Box::new(old)));
        Ok(())
    }

    /// Gives the timeline that it replaces.
    fn go_on_with(&mut self, timeline: Timeline) -> Fallible<Timeline> {
        (self.disk, self.steps, self.start) =
            (Disk::of(&timeline, &self.place), Default::default(), None);
        let old = std::mem::replace(&mut self.timeline, timeline);
        self.revision += 1;
        self.news.tell("Reloaded", self.place.path());
        self.seek(self.destination()).map(|()| old)
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Fallible {
        self.timeline.save(&path)?;
        self.news.tell("Saved", &path);
        (self.disk.save_to, self.news.saved) = (Some(path), true);
        Ok(())
    }

    pub(super) fn save_scenario(&mut self, path: &Path) -> Fallible {
        self.catch_up_with_file(Some(path))?;
        let setup = self.branch_as_setup()?;
        if self.is_own_scenario(path) {
            // The file then says what is on the screen, so every branch can stay just as it is.
            let document = self.scene()?.document.edited(&[Edit::Run(Box::new(setup))])?;
            document.write()?;
            (self.scene, self.disk.in_file) =
                (Some(Scene::new(document)), self.timeline.current().commands.to_vec());
            self.steps = Default::default();
            if self.timeline.branches().count() == 1 {
                self.timeline.mark_saved();
            }
        } else {
            write_scenario(&setup, path)?;
        }
        self.news.tell("Saved", path);
        Ok(())
    }

    pub(super) fn is_own_scenario(&self, path: &Path) -> bool {
        let RunSource::File(own) = &self.place else { return false };
        let is_same = own.canonicalize().is_ok_and(|own| path.canonicalize().ok() == Some(own));
        is_same && self.timeline.recording().is_none()
    }

    /// A setup that plays the current branch, for at least as long as the scenario did.
    pub(super) fn branch_as_setup(&mut self) -> Fallible<Setup> {
        let start = self.timeline.setup().clone();
        // Only running a command shows whether it is refused, and one that is cannot be saved.
        let own = start.commands.iter().filter(|due| due.tick < start.ticks);
        let last = own.chain(self.timeline.current().commands.iter()).map(|due| due.tick).max();
        self.timeline.extend_to(last.unwrap_or_default())?;
        let mut setup = self.timeline.to_setup();
        let all = start.commands.iter().chain(self.timeline.current().commands.iter());
        setup.commands.extend(all.filter(|due| due.tick >= setup.ticks).cloned());
        setup.ticks = setup.ticks.max(start.ticks);
        Ok(setup)
    }

    pub(super) fn export(&mut self, export: &Export) -> Fallible {
        // After a change to the start, a branch has been made again only as far as the playhead.
        self.timeline.restore_lengths()?;
        let mut options = TestOptions::default();
        options.name = Some(export.name.clone());
        options.expect.extend(export.expect.clone());
        let exported = export_test(&self.registry, &self.timeline, &export.folder, &options)?;
        self.news.tell("Wrote the test to", &export.folder);
        self.news
            .notices
            .extend(exported.notes.iter().map(|note| Notice::warning(format!("Note: {note}"))));
        Ok(())
    }
}

impl News {
    pub(super) fn tell(&mut self, done: &str, path: &Path) {
        self.notices.push(Notice::info(format!("{done} {}", path.display())));
    }
}
