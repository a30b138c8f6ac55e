//! The baseline: the run that the current one is compared with.

use super::play::extend;
use super::{Engine, Fallible, files};
use crate::work::Progress;
use std::path::PathBuf;
use std::sync::Arc;
use tickscope_core::Setup;
use tickscope_open::RunSource;
use tickscope_timeline::{BranchId, History, Timeline};

/// Switching branches costs a short replay, so a baseline branch is run this many ticks ahead at a time.
const LEAD: u64 = 60;

pub(super) enum Baseline {
    Branch(BranchId),
    /// Another file, or this scenario before it was reloaded.
    Run(String, Box<Timeline>),
}

/// What the panels know of the baseline.
pub(crate) struct BaselineView {
    pub(crate) name: String,
    pub(crate) branch: Option<BranchId>,
    pub(crate) setup: Arc<Setup>,
    pub(crate) history: History,
}

impl Engine {
    pub(super) fn compare_with(&mut self, path: PathBuf, progress: &Progress) -> Fallible {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut timeline = files::load(&self.registry, &RunSource::File(path))?.timeline;
        extend(&mut timeline, self.timeline.current().history.range().end - 1, |done, due| {
            progress.report(done, due)
        })?;
        self.baseline = Some(Baseline::Run(name, Box::new(timeline)));
        self.revision += 1;
        Ok(())
    }

    /// Switching to the baseline makes the branch that was left the baseline.
    pub(super) fn keep_baseline_apart(&mut self, left: BranchId) {
        if matches!(self.baseline, Some(Baseline::Branch(id)) if id == self.timeline.current().id) {
            self.baseline = Some(Baseline::Branch(left));
        }
    }

    /// Runs the baseline on to the tick that is shown, so that its ghosts do not stop short.
    pub(super) fn catch_baseline_up(&mut self, progress: &Progress) -> Fallible {
        match &mut self.baseline {
            None => {}
            Some(Baseline::Run(_, timeline)) => {
                drop(extend(timeline, self.now, |done, due| progress.report(done, due))?)
            }
            &mut Some(Baseline::Branch(id)) => {
                let branch = self.timeline.branches().find(|branch| branch.id == id);
                match branch.map(|it| !it.recorded && it.history.range().end <= self.now) {
                    None => self.baseline = None,
                    Some(false) => {}
                    Some(true) => {
                        let current = self.timeline.current().id;
                        self.timeline.switch(id)?;
                        let extended = extend(&mut self.timeline, self.now + LEAD, |done, due| {
                            progress.report(done, due)
                        });
                        self.timeline.switch(current)?;
                        extended?;
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn baseline_view(&self) -> Option<BaselineView> {
        let (name, timeline, branch, id) = match self.baseline.as_ref()? {
            Baseline::Run(name, timeline) => (name, &**timeline, timeline.current(), None),
            Baseline::Branch(id) => {
                let branch = self.timeline.branches().find(|branch| branch.id == *id)?;
                (&branch.name, &self.timeline, branch, Some(*id))
            }
        };
        Some(BaselineView {
            name: name.clone(),
            branch: id,
            setup: timeline.setup().clone(),
            history: branch.history.clone(),
        })
    }
}
