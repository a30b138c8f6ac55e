//! Curing, shrinking and exploring in the background, and what they have found.

use crate::engine::{Order, Prepared, Task};
use crate::notice::Notice;
use crate::work::{Pending, Workers};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use tickscope_core::{Name, Registry, Setup};
use tickscope_search::{
    Budget, Cure, CureSearch, Cures, Exploration, Explore, SearchError, Shrink, Shrunk,
};
use tickscope_timeline::BranchId;

pub(crate) struct Searches {
    /// The budget of the next search.
    pub(crate) runs: u64,
    pub(crate) running: Option<Running>,
    pub(crate) cures: Option<CureList>,
    pub(crate) exploration: Option<Exploration>,
    /// A file that is about to be opened for a search, and what to do there.
    pub(crate) going_to: Option<(PathBuf, Option<Task>)>,
    workers: Workers,
}

/// Dropping it stops the search.
pub(crate) struct Running {
    pub(crate) doing: &'static str,
    pub(crate) budget: Budget,
    answer: Option<Pending<Result<Answer, SearchError>>>,
}

pub(crate) struct CureList {
    pub(crate) agent: Option<Name>,
    pub(crate) branch: BranchId,
    /// The best first.
    pub(crate) found: Vec<Cure>,
    /// The whole answer, once the search has ended.
    pub(crate) report: Option<Cures>,
    /// The start that they are cures of.
    start: Arc<Setup>,
    updates: Receiver<Vec<Cure>>,
}

enum Answer {
    Cures(Cures),
    Shrunk(Option<Box<Shrunk>>, PathBuf),
    Explored(Exploration),
}

impl Searches {
    pub(super) fn new(workers: &Workers) -> Self {
        let (runs, workers) = (Budget::default().runs, workers.clone());
        Self { runs, running: None, cures: None, exploration: None, going_to: None, workers }
    }

    /// Ends the search that is under way, with what it has.
    pub(crate) fn stop(&self) {
        self.running.iter().for_each(|it| it.budget.progress.stop());
    }

    /// Stops their search too.
    pub(crate) fn clear_cures(&mut self) {
        if self.cures.take().is_some_and(|list| list.report.is_none()) {
            self.stop();
        }
    }

    /// If `old` has opened this run, takes over its map and gives what it meant to do here.
    pub(crate) fn take_over(&mut self, old: &mut Self, opened: &Path) -> Option<Option<Task>> {
        self.runs = old.runs;
        let (_, task) = old.going_to.take().filter(|(path, _)| path == opened)?;
        self.exploration = old.exploration.take();
        Some(task)
    }

    pub(super) fn start(
        &mut self,
        Prepared { task, setup, branch }: Prepared,
        start: &Arc<Setup>,
        registry: &Registry,
    ) {
        let (mut budget, registry, (sender, updates)) =
            (Budget::default(), registry.clone(), mpsc::channel());
        budget.runs = self.runs;
        let doing = match &task {
            Task::Cure(symptom) => {
                let (agent, start) = (symptom.agent.clone(), start.clone());
                self.cures = Some(CureList {
                    agent,
                    branch,
                    found: Vec::new(),
                    report: None,
                    start,
                    updates,
                });
                "Looking for a cure"
            }
            Task::Shrink(..) => "Shrinking",
            Task::Explore => {
                // They would push its list out of view.
                self.cures = None;
                "Exploring"
            }
        };
        let own = budget.clone();
        let answer = self.workers.errand(move |_| match task {
            Task::Cure(symptom) => {
                let mut search = CureSearch::new(setup);
                (search.budget, search.agent) = (own, symptom.agent);
                search.run(&registry, |cures| drop(sender.send(cures.to_vec()))).map(Answer::Cures)
            }
            Task::Shrink(symptom, path) => {
                let mut shrink = Shrink::new(setup);
                (shrink.budget, shrink.agent) = (own, symptom.agent);
                shrink.run(&registry).map(|shrunk| Answer::Shrunk(shrunk.map(Box::new), path))
            }
            Task::Explore => {
                let mut explore = Explore::new(setup);
                explore.budget = own;
                explore.run(&registry).map(Answer::Explored)
            }
        });
        self.running = Some(Running { doing, budget, answer: Some(answer) });
    }

    /// Takes in what has been found. Gives an order for the engine, if that leads to one.
    pub(super) fn receive(
        &mut self,
        start: &Arc<Setup>,
        notices: &mut Vec<Notice>,
    ) -> Option<Order> {
        if self.cures.as_ref().is_some_and(|list| !Arc::ptr_eq(&list.start, start)) {
            self.clear_cures();
        }
        if let Some(list) = &mut self.cures {
            list.found =
                list.updates.try_iter().last().unwrap_or_else(|| std::mem::take(&mut list.found));
        }
        let answer = Pending::take(&mut self.running.as_mut()?.answer);
        self.running.take_if(|running| running.answer.is_none());
        match answer? {
            Ok(Answer::Cures(report)) => {
                let list = self.cures.as_mut()?;
                (list.found, list.report) = (report.cures.clone(), Some(report));
            }
            Ok(Answer::Explored(exploration)) => self.exploration = Some(exploration),
            Ok(Answer::Shrunk(None, _)) => {
                notices.push(Notice::info("There is no fault to keep, so nothing was written."))
            }
            Ok(Answer::Shrunk(Some(shrunk), path)) => {
                let more = if shrunk.is_finished { "" } else { " It may shrink further." };
                notices.push(Notice::info(format!("Kept {shrunk}.{more}")));
                self.going_to = Some((path.clone(), None));
                return Some(Order::WriteAndOpen(Box::new(shrunk.setup), path));
            }
            Err(error) => {
                self.cures.take_if(|list| list.report.is_none());
                notices
                    .extend((!matches!(error, SearchError::Stopped)).then(|| Notice::error(error)));
            }
        }
        None
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.budget.progress.stop();
    }
}
