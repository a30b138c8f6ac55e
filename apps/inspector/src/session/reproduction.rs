//! Whether today's code still reproduces a recording. It is found out in the background.

use crate::engine::{View, check_reproduction};
use crate::work::{Pending, Workers};
use std::path::Path;
use std::sync::Arc;
use tickscope_core::{Registry, Setup};
use tickscope_timeline::BranchId;

/// The first tick that differs, or why the recording cannot be run again here.
type Verdict = Result<Option<u64>, String>;

pub(crate) struct Reproduction {
    pub(crate) verdict: Verdict,
    pub(super) pending: Option<Pending<Verdict>>,
    /// The branch that the verdict is on. A file that is opened anew has another setup.
    about: Option<(Arc<Setup>, BranchId)>,
    workers: Workers,
    registry: Registry,
}

impl Reproduction {
    pub(super) fn new(workers: &Workers, registry: &Registry) -> Self {
        Self {
            verdict: Ok(None),
            pending: None,
            about: None,
            workers: workers.clone(),
            registry: registry.clone(),
        }
    }

    /// Takes in a verdict, or starts on a recorded branch that has none.
    pub(super) fn follow(&mut self, view: &View, file: &Path) {
        if let Some(verdict) = Pending::take(&mut self.pending) {
            self.verdict = verdict;
        }
        let branch = view.branch.id;
        let is_same = |(setup, other): &(Arc<Setup>, BranchId)| {
            Arc::ptr_eq(setup, &view.setup) && *other == branch
        };
        if view.branch.recorded && !self.about.as_ref().is_some_and(is_same) {
            let (registry, file) = (self.registry.clone(), file.to_owned());
            (self.verdict, self.about) = (Ok(None), Some((view.setup.clone(), branch)));
            self.pending = Some(self.workers.errand(move |progress| {
                check_reproduction(&registry, &file, branch, progress)
                    .map_err(|error| error.to_string())
            }));
        }
    }
}
