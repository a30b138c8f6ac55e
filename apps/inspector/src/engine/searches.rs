//! The engine's part in a search: giving it a scenario, and trying or saving a cure.

use super::baseline::Baseline;
use super::{Engine, Fallible};
use crate::notice::Notice;
use std::path::PathBuf;
use tickscope_core::{Command, Name, Setup};
use tickscope_search::{Cure, stage};
use tickscope_timeline::{BranchId, Mover};

/// What to search for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Task {
    Cure(Symptom),
    /// The result is written to this file, and opened.
    Shrink(Symptom, PathBuf),
    Explore,
}

/// The fault that a search is about.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Symptom {
    /// With none, it is about all that is wrong.
    pub(crate) agent: Option<Name>,
    /// The run must be so long to show it, which play may have taken past the scenario's end.
    pub(crate) ticks: u64,
}

/// A search that is ready to start.
pub(crate) struct Prepared {
    pub(crate) task: Task,
    pub(crate) setup: Setup,
    pub(crate) branch: BranchId,
}

impl Engine {
    pub(super) fn prepare(&mut self, task: Task) -> Fallible {
        let symptom = match &task {
            Task::Cure(symptom) | Task::Shrink(symptom, _) => symptom.clone(),
            Task::Explore => Symptom::default(),
        };
        if let Task::Shrink(_, path) = &task {
            self.keep_apart(path)?;
        }
        let setup = match self.timeline.mover() {
            Mover::World => {
                self.branch_as_setup()?.with_ticks(self.timeline.setup().ticks.max(symptom.ticks))
            }
            _ => self.staged(&symptom)?,
        };
        self.news.search = Some(Prepared { task, setup, branch: self.timeline.current().id });
        Ok(())
    }

    /// A cure is tried as a branch, which needs our own world.
    pub(super) fn restage_before(&mut self, symptom: &Symptom, path: PathBuf) -> Fallible {
        let setup = self.staged(symptom)?;
        self.write_and_open(&setup, path)
    }

    fn staged(&mut self, symptom: &Symptom) -> Fallible<Setup> {
        let staged = stage(&self.registry, &mut self.timeline, None, symptom.agent.as_deref())?;
        self.news
            .notices
            .extend(staged.notes.iter().map(|it| Notice::warning(format!("Note: {it}"))));
        Ok(staged.setup)
    }

    /// Forks the branch that was searched at tick 0, with that as ghosts, and shows the same tick.
    pub(super) fn try_cure(&mut self, searched: BranchId, cure: &Cure, name: &str) -> Fallible {
        let tick = self.destination();
        let is_it =
            |it: &&tickscope_timeline::Branch| it.parent == Some(searched) && it.name == name;
        let tried = self.timeline.branches().find(is_it).map(|branch| branch.id);
        self.timeline.switch(tried.unwrap_or(searched))?;
        if tried.is_none() {
            self.go_to_start()?;
            // An edit on the newest tick would not fork.
            self.timeline.extend_to(1)?;
            self.edit(commands(cure))?;
            // Another branch may have the name, and then the one that the edit gave it will do.
            let _ = self.timeline.rename(self.timeline.current().id, name);
        }
        self.baseline = Some(Baseline::Branch(searched));
        self.seek(tick)
    }

    pub(super) fn save_cure(&mut self, cure: &Cure, to: Option<PathBuf>) -> Fallible {
        self.save_values(commands(cure), to)
    }
}

fn commands(cure: &Cure) -> Vec<Command> {
    cure.edits
        .iter()
        .map(|edit| Command::Set { path: edit.path.clone(), value: edit.to.clone() })
        .collect()
}
