//! The side of a run that lives on the worker thread. It takes orders and answers with a [`View`].

mod baseline;
mod changes;
mod duplicate;
mod editables;
mod effects;
mod files;
mod game;
mod order;
mod places;
mod play;
mod restore;
mod scene;
mod searches;
mod subject;
mod undo;
mod view;

pub(crate) use changes::{Change, Listed};
pub(crate) use editables::{Block, Editables, Scoped, stack_path};
pub(crate) use files::{Export, check_reproduction};
pub(crate) use game::RECORDING;
pub(crate) use order::Order;
pub(crate) use places::Places;
pub(crate) use scene::{Scene, new_scene};
pub(crate) use searches::{Prepared, Symptom, Task};
pub(crate) use subject::Subject;
pub(crate) use view::{Focus, View};

use crate::notice::Notice;
use crate::work::Progress;
use baseline::Baseline;
use egui::Id;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use tickscope_analysis::{Query, rounding_warning};
use tickscope_core::{Command, Input, Name, Registry};
use tickscope_open::RunSource;
use tickscope_timeline::{Snapshot, Timeline};

/// Whatever went wrong, in words for the user.
type Fallible<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(crate) struct Engine {
    registry: Registry,
    place: RunSource,
    /// The files to watch for changes.
    files: Vec<PathBuf>,
    timeline: Timeline,
    /// A recording has none.
    scene: Option<Scene>,
    sent: Option<game::Sent>,
    /// The recording has grown since it was opened, so its game is running.
    has_grown: bool,
    steps: undo::Steps,
    /// The scene with the branch's edits, once the Changes tab has asked for it.
    tuned: Option<Arc<changes::Tuned>>,
    /// The tick that is shown.
    now: u64,
    /// Where a seek that has not arrived yet began, and where it is going.
    journey: Option<Range<u64>>,
    baseline: Option<Baseline>,
    /// Goes up when ticks that have been shown are replaced, as opposed to added to.
    revision: u64,
    /// The keys that the player was last known to hold.
    held: Input,
    breakpoint: Option<Query>,
    /// The values before any edit, once the edit tab has asked for them.
    start: Option<Snapshot>,
    disk: files::Disk,
    news: News,
    warned_of_rounding: bool,
}

/// What has happened since the last view.
#[derive(Default)]
pub(crate) struct News {
    pub(crate) notices: Vec<Notice>,
    /// Play cannot or must not go on.
    pub(crate) pause: bool,
    /// Whom a breakpoint or a failure concerns.
    pub(crate) culprit: Option<Subject>,
    pub(crate) saved: bool,
    /// A file that has been written, and is to be opened.
    pub(crate) open: Option<PathBuf>,
    /// What an edit has made or renamed, to be selected.
    pub(crate) made: Vec<Subject>,
    pub(crate) refusal: Option<Refusal>,
    pub(crate) search: Option<Prepared>,
}

/// Why a change was not made, and the field that asked for it.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(crate) field: Id,
    pub(crate) cause: String,
}

impl Refusal {
    /// Beside its field, a cause needs no path.
    fn new(field: Id, error: &(dyn std::error::Error + 'static)) -> Self {
        let own = error.downcast_ref().or_else(|| match error.downcast_ref()? {
            tickscope_timeline::Error::Refused(error) => Some(error),
            _ => None,
        });
        Self {
            field,
            cause: own.map_or_else(
                || error.to_string(),
                |own: &tickscope_core::Error| own.message().to_owned(),
            ),
        }
    }
}

impl Engine {
    pub(crate) fn open(registry: Registry, place: RunSource) -> Fallible<Self> {
        let files::Loaded { timeline, scene, files, notices } = files::load(&registry, &place)?;
        let mut engine = Self {
            sent: scene.as_ref().map(|scene| game::Sent::opened(&scene.document)),
            has_grown: false,
            now: timeline.current().history.range().start,
            disk: files::Disk::of(&timeline, &place),
            registry,
            place,
            files,
            timeline,
            scene,
            steps: undo::Steps::default(),
            tuned: None,
            journey: None,
            baseline: None,
            revision: 0,
            held: Input::default(),
            breakpoint: None,
            start: None,
            news: News { notices, ..News::default() },
            warned_of_rounding: false,
        };
        if engine.scene.is_some() {
            engine.compare_with_recording()?;
        }
        Ok(engine)
    }

    /// Carries out an order. One that is refused changes nothing, and the next view says why.
    pub(crate) fn obey(&mut self, order: Order, progress: &Progress) {
        let branch = self.timeline.current().id;
        if let Err(error) = self.try_to_obey(order, progress) {
            self.complain(&*error);
        }
        if self.timeline.current().id != branch {
            self.revision += 1;
            self.keep_baseline_apart(branch);
        }
        let range = self.timeline.current().history.range();
        self.now = self.now.min(range.end.saturating_sub(1)).max(range.start);
        self.warn_of_rounding();
    }

    fn warn_of_rounding(&mut self) {
        if !self.warned_of_rounding
            && let Ok(tick) = self.timeline.current().history.tick(self.now)
            && let Some(warning) = rounding_warning(&tick)
        {
            self.news.notices.push(Notice::warning(warning));
            self.warned_of_rounding = true;
        }
    }

    fn try_to_obey(&mut self, order: Order, progress: &Progress) -> Fallible {
        if !matches!(order, Order::Play(..) | Order::FileChanged) {
            self.release_keys()?;
        }
        match order {
            Order::Seek(tick) => self.seek(tick)?,
            Order::SeekOn => self.seek_on()?,
            Order::StopSeeking => self.journey = None,
            Order::Shift(ticks) => self.seek(self.destination().saturating_add_signed(ticks))?,
            Order::Play(ticks, input) => {
                self.play(ticks, input).inspect_err(|_| self.news.pause = true)?;
            }
            Order::BreakOn(query) => self.breakpoint = query,
            Order::ToStart => self.go_to_start()?,
            Order::Edit(commands) => self.selecting_newcomers(|engine| engine.edit(commands))?,
            Order::EditScene(edits) => {
                self.selecting_newcomers(|engine| engine.edit_scene(edits))?
            }
            Order::Duplicate { agents, at_start } => {
                self.selecting_newcomers(|engine| engine.duplicate(&agents, at_start))?
            }
            Order::From(field, order) => {
                let refused = self.try_to_obey(*order, progress).err();
                self.news.refusal = refused.map(|error| Refusal::new(field, &*error));
            }
            Order::Undo => self.undo()?,
            Order::Redo => self.redo()?,
            Order::Fork => drop(self.timeline.fork(self.now)?),
            Order::Switch(branch) => {
                self.timeline.switch(branch)?;
                self.seek(self.destination())?;
            }
            Order::Rename(branch, name) => self.timeline.rename(branch, &name)?,
            Order::Delete(branch) => {
                self.timeline.delete(branch).map(|()| self.steps.forget(branch))?
            }
            Order::Compare(branch) => self.baseline = branch.map(Baseline::Branch),
            Order::CompareWith(path) => self.compare_with(path, progress)?,
            Order::SetBudget(bytes) => self.timeline.set_budget(bytes),
            Order::Save(path) => self.save(path)?,
            Order::SaveScene(to) => self.save_scene(to)?,
            Order::SaveChanges(chosen, to) => self.save_changes(&chosen, to, progress)?,
            Order::Revert(change) => self.revert(&change, progress)?,
            Order::SaveScenario(path) => self.save_scenario(&path)?,
            Order::SaveValue(path, value) => {
                self.save_values(vec![Command::Set { path, value }], None)?
            }
            Order::Export(export) => self.export(&export)?,
            Order::Restage(path) => self.restage(path)?,
            Order::CompareWithRecording => self.compare_with_recording()?,
            Order::TuneGame(commands) => self.tune_game(commands)?,
            Order::SendTuning => self.send_tuning(progress)?,
            Order::Search(task) => self.prepare(task)?,
            Order::RestageBefore(symptom, path) => self.restage_before(&symptom, path)?,
            Order::TryCure(branch, cure, name) => self.try_cure(branch, &cure, &name)?,
            Order::SaveCure(cure, to) => self.save_cure(&cure, to)?,
            Order::WriteAndOpen(setup, path) => self.write_and_open(&setup, path)?,
            Order::FileChanged => self.file_changed()?,
            Order::Reload => self.reload()?,
        }
        Ok(())
    }

    /// After a fork, the old future is shown as ghosts unless something else already is.
    fn edit(&mut self, commands: Vec<Command>) -> Fallible {
        let parent = self.timeline.current().id;
        self.journey = None;
        self.timeline.edit_all(self.now, commands)?;
        self.steps.push(undo::Step::Run([parent, self.timeline.current().id]));
        self.revision += 1;
        if self.timeline.current().id != parent {
            self.baseline.get_or_insert(Baseline::Branch(parent));
        }
        Ok(())
    }

    /// Makes an edit, and has the agents that it adds selected.
    fn selecting_newcomers(&mut self, edit: impl FnOnce(&mut Self) -> Fallible) -> Fallible {
        let before = self.timeline.current().history.tick(self.now)?;
        edit(self)?;
        if let Ok(after) = self.timeline.current().history.tick(self.now)
            && after.frame.agents.len() > before.frame.agents.len()
        {
            let known: BTreeSet<&Name> =
                before.frame.agents.iter().map(|agent| &agent.name).collect();
            let new = after.frame.agents.iter().filter(|agent| !known.contains(&agent.name));
            self.news.made = new.map(|agent| Subject::Agent(agent.name.clone())).collect();
        }
        Ok(())
    }

    fn complain(&mut self, error: &(dyn std::error::Error + 'static)) {
        match error.downcast_ref() {
            Some(tickscope_timeline::Error::Cancelled) => self.news.pause = true,
            _ => self.news.notices.push(Notice::error(error)),
        }
    }
}
