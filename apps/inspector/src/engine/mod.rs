//! The side of a run that lives on the worker thread. It takes orders and answers with a [`View`].

mod baseline;
mod editables;
mod files;
mod play;
mod subject;
mod view;

pub(crate) use editables::{Block, Editables, Scoped};
pub(crate) use files::{Export, check_reproduction};
pub(crate) use subject::Subject;
pub(crate) use view::{Focus, View};

use crate::notice::Notice;
use crate::work::Progress;
use baseline::Baseline;
use serde_json::Value;
use std::ops::Range;
use std::path::PathBuf;
use tickscope_analysis::{Query, rounding_warning};
use tickscope_core::{Command, Input, Registry, edit};
use tickscope_open::RunSource;
use tickscope_timeline::{BranchId, Snapshot, Timeline};

/// Whatever went wrong, in words for the user.
type Fallible<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(crate) enum Order {
    Seek(u64),
    /// Goes on with a seek that has far to simulate, or gives it up.
    SeekOn,
    StopSeeking,
    /// So many ticks on, or back.
    Shift(i64),
    /// Like `Shift`, with the player's keys, and stopping at a breakpoint.
    Play(u64, Input),
    BreakOn(Option<Query>),
    Edit(Command),
    Undo,
    Redo,
    Fork,
    Switch(BranchId),
    Rename(BranchId, String),
    Delete(BranchId),
    Compare(Option<BranchId>),
    CompareWith(PathBuf),
    SetBudget(usize),
    Save(PathBuf),
    SaveScenario(PathBuf),
    SaveValue(edit::Path, Value),
    Export(Export),
    /// A file that the run came from has changed.
    FileChanged,
    Reload,
}

impl Order {
    /// What the progress bar says meanwhile.
    pub(crate) fn doing(&self) -> &'static str {
        match self {
            Self::Seek(_) | Self::SeekOn | Self::Shift(_) | Self::Play(..) => "Simulating",
            Self::Save(_) | Self::SaveScenario(_) | Self::SaveValue(..) | Self::Export(_) => {
                "Saving"
            }
            Self::CompareWith(_) | Self::FileChanged | Self::Reload => "Loading",
            _ => "Replaying",
        }
    }
}

pub(crate) struct Engine {
    registry: Registry,
    place: RunSource,
    /// The files to watch for changes.
    files: Vec<PathBuf>,
    timeline: Timeline,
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
}

impl Engine {
    pub(crate) fn open(registry: Registry, place: RunSource) -> Fallible<Self> {
        let files::Loaded { timeline, files, notices } = files::load(&registry, &place)?;
        Ok(Self {
            now: timeline.current().history.range().start,
            disk: files::Disk::of(&timeline, &place),
            registry,
            place,
            files,
            timeline,
            journey: None,
            baseline: None,
            revision: 0,
            held: Input::default(),
            breakpoint: None,
            start: None,
            news: News { notices, ..News::default() },
            warned_of_rounding: false,
        })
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
            Order::Edit(command) => self.edit(command)?,
            Order::Undo => self.retrace(Timeline::undo)?,
            Order::Redo => self.retrace(Timeline::redo)?,
            Order::Fork => drop(self.timeline.fork(self.now)?),
            Order::Switch(branch) => {
                self.timeline.switch(branch)?;
                self.seek(self.destination())?;
            }
            Order::Rename(branch, name) => self.timeline.rename(branch, &name)?,
            Order::Delete(branch) => self.timeline.delete(branch)?,
            Order::Compare(branch) => self.baseline = branch.map(Baseline::Branch),
            Order::CompareWith(path) => self.compare_with(path, progress)?,
            Order::SetBudget(bytes) => self.timeline.set_budget(bytes),
            Order::Save(path) => self.save(path)?,
            Order::SaveScenario(path) => self.save_scenario(&path)?,
            Order::SaveValue(path, value) => self.save_value(path, &value)?,
            Order::Export(export) => self.export(&export)?,
            Order::FileChanged => self.file_changed()?,
            Order::Reload => self.reload()?,
        }
        Ok(())
    }

    /// After a fork, the old future is shown as ghosts unless something else already is.
    fn edit(&mut self, command: Command) -> Fallible {
        let parent = self.timeline.current().id;
        self.journey = None;
        self.timeline.edit(self.now, command)?;
        self.revision += 1;
        if self.timeline.current().id != parent {
            self.baseline.get_or_insert(Baseline::Branch(parent));
        }
        Ok(())
    }

    /// Undoes or redoes an edit, and goes to its tick to show what changed.
    fn retrace(
        &mut self,
        step: fn(&mut Timeline) -> Result<Option<u64>, tickscope_timeline::Error>,
    ) -> Fallible {
        if let Some(tick) = step(&mut self.timeline)? {
            (self.now, self.journey, self.news.pause) = (tick, None, true);
            self.revision += 1;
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
