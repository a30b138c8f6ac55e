//! Opening, reloading, following and saving.

use super::rival::Rival;
use super::{Engine, News, Outcome};
use crate::gallery::Place;
use crate::notice::Notice;
use crate::work::Progress;
use serde_json::Value;
use std::path::{Path, PathBuf};
use tickscope_core::{Command, Expectation, Registry, Scheduled, edit};
use tickscope_export::{TestOptions, export_test};
use tickscope_scenario::{Scenario, save_value, write_scenario};
use tickscope_timeline::{Branch, Mover, Recording, Timeline};

/// How the run stands to the files on disk.
#[derive(Default)]
pub(super) struct Disk {
    /// Where Save writes without asking.
    pub(super) save_to: Option<PathBuf>,
    /// The file has changed, but reloading it would lose unsaved branches.
    pub(super) stale: bool,
    /// Unsaved edits were carried over a reload.
    carried: bool,
    /// Values that are in the scenario now, so that their edits need not be repeated.
    written: Vec<edit::Path>,
}

/// A test to write from the current branch.
#[derive(Clone, Debug)]
pub(crate) struct Export {
    pub(crate) folder: PathBuf,
    pub(crate) name: String,
    pub(crate) expect: Option<Expectation>,
}

impl Disk {
    pub(super) fn of(timeline: &Timeline, place: &Place) -> Self {
        // A game may still be writing one that is not whole.
        let whole = timeline.recording().is_some_and(Recording::is_whole);
        Self { save_to: whole.then(|| place.path().to_owned()), ..Self::default() }
    }
}

/// A timeline, and the files that it came from. A scenario's repeats `commands`.
pub(super) fn load(
    registry: &Registry,
    place: &Place,
    commands: Vec<Scheduled>,
) -> Outcome<(Timeline, Vec<PathBuf>)> {
    let (scenario, files) = match place {
        Place::File(path) if is_recording(path) => {
            let timeline = Timeline::open(registry, path)?;
            if timeline.current().history.range().is_empty() {
                return Err(format!("{}: the recording has no ticks yet", path.display()).into());
            }
            return Ok((timeline, vec![path.clone()]));
        }
        Place::File(path) => {
            let scenario = Scenario::load(path, registry)?;
            let files = scenario.files().to_vec();
            (scenario, files)
        }
        Place::Embedded { path, text, files } => {
            (Scenario::parse(text, path, files, registry)?, Vec::new())
        }
    };
    Ok((Timeline::replaying(registry, scenario.into_setup(), commands)?, files))
}

fn is_recording(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("mcap")) || Recording::is_one(path)
}

/// The first tick of a recording that today's code does not reproduce. It opens the file anew, so
/// that the run can be looked at meanwhile. An error means that the run cannot be repeated here.
pub(crate) fn check_reproduction(
    registry: &Registry,
    path: &Path,
    branch: tickscope_timeline::BranchId,
    progress: &Progress,
) -> Outcome<Option<u64>> {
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
            && (branch.recorded || branch.commands.is_empty());
        (self.timeline.has_unsaved_work() || self.disk.carried) && !is_plain
    }

    pub(super) fn file_changed(&mut self) -> Outcome {
        let is_recording = self.timeline.recording().is_some();
        if is_recording && self.timeline.refresh().is_ok() {
            return Ok(());
        }
        // A reload repeats the current branch, and so all that led to it, but no other.
        let kept = &self.timeline.current().commands;
        let has_more = |branch: &Branch| branch.commands.iter().any(|due| !kept.contains(due));
        let would_lose = is_recording || self.timeline.branches().any(has_more);
        if self.has_unsaved_work() && would_lose {
            self.disk.stale = true;
            return Ok(());
        }
        self.reload()
    }

    /// Reads the file again and goes back to the same tick. A scenario's old run stays as ghosts.
    pub(super) fn reload(&mut self) -> Outcome {
        let is_written = |due: &&Scheduled| matches!(&due.command, Command::Set { path, .. } if self.disk.written.contains(path));
        let commands = self.timeline.current().commands.iter().filter(|due| !is_written(due));
        let (mut timeline, files) = load(&self.registry, &self.place, commands.cloned().collect())?;
        timeline.set_budget(self.timeline.budget());
        let is_live = timeline.recording().is_none();
        let carried = is_live && self.has_unsaved_work() && !timeline.current().commands.is_empty();
        self.disk = Disk { carried, ..Disk::of(&timeline, &self.place) };
        let old = std::mem::replace(&mut self.timeline, timeline);
        self.rival = is_live.then(|| Rival::Run("before the reload".to_owned(), Box::new(old)));
        (self.files, self.start) = (files, None);
        self.revision += 1;
        self.news.tell("Reloaded", self.place.path());
        self.seek(self.destination())
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Outcome {
        self.timeline.save(&path)?;
        self.news.tell("Saved", &path);
        (self.disk.save_to, self.disk.carried, self.news.saved) = (Some(path), false, true);
        Ok(())
    }

    pub(super) fn save_scenario(&mut self, path: &Path) -> Outcome {
        write_scenario(&self.timeline.to_setup(), path)?;
        self.news.tell("Saved", path);
        Ok(())
    }

    /// The watcher then sees the file change, and the run is reloaded with the value from its start.
    pub(super) fn save_value(&mut self, path: edit::Path, value: &Value) -> Outcome {
        save_value(self.place.path(), &path, value, &self.registry)?;
        self.news.tell(&format!("Wrote {path} to"), self.place.path());
        self.disk.written.push(path);
        Ok(())
    }

    pub(super) fn export(&mut self, export: &Export) -> Outcome {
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
