//! Opening, reloading, following and saving.

use super::baseline::Baseline;
use super::{Engine, Fallible, News};
use crate::notice::Notice;
use crate::work::Progress;
use serde_json::Value;
use std::path::{Path, PathBuf};
use tickscope_core::{Command, Expectation, Registry, Scheduled, Setup, edit};
use tickscope_export::{TestOptions, export_test};
use tickscope_open::{Opened, RunSource};
use tickscope_scenario::{Scenario, save_run, save_value, write_scenario};
use tickscope_timeline::{Mover, Recording, Timeline};

/// How the run stands to the files on disk.
#[derive(Default)]
pub(super) struct Disk {
    /// Where Save writes without asking.
    pub(super) save_to: Option<PathBuf>,
    /// The recording has changed, but reloading it would lose unsaved branches.
    pub(super) stale: bool,
    /// Edits that are in the scenario's file now, and so must not be repeated on a reload.
    in_file: Vec<Scheduled>,
    /// What the run was last saved as, over its own scenario.
    saved_as: Option<Setup>,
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
    /// The files that it came from.
    pub(super) files: Vec<PathBuf>,
    /// What was guessed in reading them.
    pub(super) notices: Vec<Notice>,
}

pub(super) fn load(registry: &Registry, place: &RunSource) -> Fallible<Loaded> {
    load_with(registry, place, |setup| Timeline::new(registry, setup))
}

/// `start` makes the timeline for a scenario.
fn load_with(
    registry: &Registry,
    place: &RunSource,
    start: impl FnOnce(Setup) -> Result<Timeline, tickscope_timeline::Error>,
) -> Fallible<Loaded> {
    let opened = place.open(registry)?;
    let files = place.files(&opened);
    match opened {
        Opened::Recording(recording) if recording.current().history.range().is_empty() => {
            Err(format!("{}: the recording has no ticks yet", place.path().display()).into())
        }
        Opened::Recording(recording) => {
            let timeline = Timeline::from_recording(registry, *recording)?;
            Ok(Loaded { timeline, files, notices: Vec::new() })
        }
        Opened::Scenario(scenario) => {
            let notices = scenario.notes().iter().map(Notice::warning).collect();
            Ok(Loaded { timeline: start(scenario.into_setup())?, files, notices })
        }
    }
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
        // Undo can bring a run back to what its file gives.
        let branch = self.timeline.current();
        let is_plain = self.timeline.branches().count() == 1
            && (branch.recorded || *branch.commands == self.disk.in_file);
        self.timeline.has_unsaved_work() && !is_plain
    }

    pub(super) fn file_changed(&mut self) -> Fallible {
        if self.timeline.recording().is_some() {
            if self.timeline.refresh().is_ok() {
                return Ok(());
            }
            if self.has_unsaved_work() {
                self.disk.stale = true;
                return Ok(());
            }
        }
        // The file says what is on the screen, and every branch can stay just as it is.
        if let Some(saved) = &self.disk.saved_as
            && Scenario::load(self.place.path(), &self.registry).is_ok_and(|it| it.setup() == saved)
        {
            return Ok(());
        }
        self.reload()
    }

    /// Reads the file again and goes back to the same tick. A scenario keeps every branch, and its
    /// old run stays as ghosts.
    pub(super) fn reload(&mut self) -> Fallible {
        let start = |setup| match self.timeline.recording() {
            None => self.timeline.reloaded(setup, &self.disk.in_file),
            Some(_) => Timeline::new(&self.registry, setup),
        };
        let Loaded { mut timeline, files, notices } =
            load_with(&self.registry, &self.place, start)?;
        timeline.set_budget(self.timeline.budget());
        let is_live = timeline.recording().is_none();
        self.disk = Disk::of(&timeline, &self.place);
        let old = std::mem::replace(&mut self.timeline, timeline);
        let level_is_new = old.setup().level != self.timeline.setup().level;
        self.news.notices.extend(notices.into_iter().filter(|_| level_is_new));
        self.baseline =
            is_live.then(|| Baseline::Run("before the reload".to_owned(), Box::new(old)));
        (self.files, self.start) = (files, None);
        self.revision += 1;
        self.news.tell("Reloaded", self.place.path());
        self.seek(self.destination())
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Fallible {
        self.timeline.save(&path)?;
        self.news.tell("Saved", &path);
        (self.disk.save_to, self.news.saved) = (Some(path), true);
        Ok(())
    }

    pub(super) fn save_scenario(&mut self, path: &Path) -> Fallible {
        let setup = self.branch_as_setup()?;
        if self.is_own_scenario(path) {
            self.disk.saved_as = Some(save_run(path, &setup, &self.registry)?.into_setup());
            self.disk.in_file = self.timeline.current().commands.to_vec();
        } else {
            write_scenario(&setup, path)?;
        }
        self.news.tell("Saved", path);
        Ok(())
    }

    fn is_own_scenario(&self, path: &Path) -> bool {
        let RunSource::File(own) = &self.place else { return false };
        let is_same = own.canonicalize().is_ok_and(|own| path.canonicalize().ok() == Some(own));
        is_same && self.timeline.recording().is_none()
    }

    /// A setup that plays the current branch, for at least as long as the scenario did.
    fn branch_as_setup(&mut self) -> Fallible<Setup> {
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

    /// The watcher then sees the file change, and the run is reloaded with the value from its start.
    pub(super) fn save_value(&mut self, path: edit::Path, value: &Value) -> Fallible {
        save_value(self.place.path(), &path, value, &self.registry)?;
        self.news.tell(&format!("Wrote {path} to"), self.place.path());
        let sets_it = |due: &&Scheduled| matches!(&due.command, Command::Set { path: set, .. } if *set == path);
        self.disk.in_file.extend(self.timeline.current().commands.iter().filter(sets_it).cloned());
        Ok(())
    }

    pub(super) fn export(&mut self, export: &Export) -> Fallible {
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
    fn tell(&mut self, done: &str, path: &Path) {
        self.notices.push(Notice::info(format!("{done} {}", path.display())));
    }
}
