//! One line of undo for edits in the run and changes to the start.

use super::scene::Commands;
use super::{Engine, Fallible};
use crate::notice::Notice;
use std::sync::Arc;
use tickscope_timeline::{BranchId, Timeline};

/// The oldest step goes past this many.
const MOST_STEPS: usize = 256;

pub(super) enum Step {
    /// The timeline keeps it. These are the branches before and after.
    Run([BranchId; 2]),
    /// The scene's text on the other side of the step, and the commands of the branches that it changes.
    Scene(String, Commands),
}

#[derive(Default)]
pub(super) struct Steps {
    pub(super) done: Vec<Step>,
    pub(super) undone: Vec<Step>,
}

impl Steps {
    pub(super) fn push(&mut self, step: Step) {
        self.done.push(step);
        self.done.drain(..self.done.len().saturating_sub(MOST_STEPS));
        self.undone.clear();
    }

    /// The timeline drops the edits that concern a branch when it is deleted.
    pub(super) fn forget(&mut self, branch: BranchId) {
        for steps in [&mut self.done, &mut self.undone] {
            steps.retain(|step| !matches!(step, Step::Run(branches) if branches.contains(&branch)));
        }
    }
}

impl Engine {
    pub(super) fn undo(&mut self) -> Fallible {
        let Some(mut step) = self.steps.done.pop() else { return Ok(()) };
        let taken = self.take_step(&mut step, Timeline::undo, "Undid");
        if taken.is_ok() { &mut self.steps.undone } else { &mut self.steps.done }.push(step);
        taken
    }

    pub(super) fn redo(&mut self) -> Fallible {
        let Some(mut step) = self.steps.undone.pop() else { return Ok(()) };
        let taken = self.take_step(&mut step, Timeline::redo, "Redid");
        if taken.is_ok() { &mut self.steps.done } else { &mut self.steps.undone }.push(step);
        taken
    }

    /// Takes a step either way, and leaves in it the way back. An edit in the run is shown at its tick.
    fn take_step(
        &mut self,
        step: &mut Step,
        retrace: fn(&mut Timeline) -> Result<Option<u64>, tickscope_timeline::Error>,
        done: &str,
    ) -> Fallible {
        match step {
            Step::Run(_) => {
                if let Some(tick) = retrace(&mut self.timeline)? {
                    (self.now, self.journey, self.news.pause) = (tick, None, true);
                    self.revision += 1;
                }
            }
            Step::Scene(text, commands) => {
                let document = self.scene()?.document.with_text(text)?;
                *step = self.restart(Arc::new(document), commands)?.0;
                if self.destination() > 0 {
                    self.news.notices.push(Notice::info(format!("{done} a change to the scene.")));
                }
            }
        }
        Ok(())
    }
}
