//! The run that the current one is compared with.

use super::play::extend;
use super::{Engine, Outcome, files};
use crate::gallery::Place;
use crate::work::Progress;
use std::path::PathBuf;
use std::sync::Arc;
use tickscope_core::Setup;
use tickscope_timeline::{BranchId, History, Timeline};

/// Switching branches costs a short replay, so a rival branch is run this many ticks ahead at a time.
const LEAD: u64 = 60;

pub(super) enum Rival {
    Branch(BranchId),
    /// Another file, or this scenario before it was reloaded.
    Run(String, Box<Timeline>),
}

/// What the panels know of the rival.
pub(crate) struct RivalView {
    pub(crate) name: String,
    pub(crate) branch: Option<BranchId>,
    pub(crate) setup: Arc<Setup>,
    pub(crate) history: History,
}

impl Engine {
    pub(super) fn compare_with(&mut self, path: PathBuf, progress: &Progress) -> Outcome {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut timeline = files::load(&self.registry, &Place::File(path))?.timeline;
        extend(&mut timeline, self.timeline.current().history.range().end - 1, |done, due| {
            progress.report(done, due)
        })?;
        self.rival = Some(Rival::Run(name, Box::new(timeline)));
        self.revision += 1;
        Ok(())
    }

    /// Switching to the rival makes the branch that was left the rival.
    pub(super) fn keep_rival_apart(&mut self, left: BranchId) {
        if matches!(self.rival, Some(Rival::Branch(id)) if id == self.timeline.current().id) {
            self.rival = Some(Rival::Branch(left));
        }
    }

    /// Runs the rival on to the tick that is shown, so that its ghosts do not stop short.
    pub(super) fn catch_rival_up(&mut self, progress: &Progress) -> Outcome {
        match &mut self.rival {
            None => {}
            Some(Rival::Run(_, timeline)) => {
                drop(extend(timeline, self.now, |done, due| progress.report(done, due))?)
            }
            &mut Some(Rival::Branch(id)) => {
                let branch = self.timeline.branches().find(|branch| branch.id == id);
                match branch.map(|it| !it.recorded && it.history.range().end <= self.now) {
                    None => self.rival = None,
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

    pub(super) fn rival_view(&self) -> Option<RivalView> {
        let (name, timeline, branch, id) = match self.rival.as_ref()? {
            Rival::Run(name, timeline) => (name, &**timeline, timeline.current(), None),
            Rival::Branch(id) => {
                let branch = self.timeline.branches().find(|branch| branch.id == *id)?;
                (&branch.name, &self.timeline, branch, Some(*id))
            }
        };
        Some(RivalView {
            name: name.clone(),
            branch: id,
            setup: timeline.setup().clone(),
            history: branch.history.clone(),
        })
    }
}
