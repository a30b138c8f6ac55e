//! What of a timeline is on disk.

use super::BranchState;
use crate::BranchId;
use std::sync::Arc;
use tickscope_core::Scheduled;

/// What a person has made of each branch. Its ticks follow from that.
#[derive(Clone, PartialEq)]
pub(super) struct Saved(Vec<(BranchId, String, Arc<Vec<Scheduled>>)>);

impl Saved {
    pub(super) fn of(states: &[BranchState]) -> Self {
        let work = |BranchState { branch, .. }: &BranchState| {
            // A recorded branch's commands are its file's, and grow with it.
            let commands = if branch.recorded { Arc::default() } else { branch.commands.clone() };
            (branch.id, branch.name.clone(), commands)
        };
        Self(states.iter().map(work).collect())
    }

    /// The same with each branch's commands changed.
    pub(super) fn map(&self, change: impl Fn(&[Scheduled]) -> Vec<Scheduled>) -> Self {
        Self(
            self.0
                .iter()
                .map(|(id, name, commands)| (*id, name.clone(), Arc::new(change(commands))))
                .collect(),
        )
    }
}
