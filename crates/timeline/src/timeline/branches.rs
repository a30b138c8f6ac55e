//! Listing, switching, naming and deleting branches.

use super::{BranchState, Timeline};
use crate::{Branch, BranchId, Error, Mover};

impl Timeline {
    /// Every branch, oldest first.
    pub fn branches(&self) -> impl Iterator<Item = &Branch> {
        self.states.iter().map(|state| &state.branch)
    }

    /// Makes this the current branch.
    pub fn switch(&mut self, branch: BranchId) -> Result<(), Error> {
        let index = self.index_of(branch)?;
        if index != self.current {
            // These are outside the budget, so only the current branch keeps them.
            let left = &mut self.states[self.current];
            (left.head, left.worlds.cursor, left.brains.cursor) = (None, None, None);
            self.current = index;
        }
        Ok(())
    }

    /// Gives a branch a name that no other has.
    pub fn rename(&mut self, branch: BranchId, name: &str) -> Result<(), Error> {
        let (index, name) = (self.index_of(branch)?, name.trim());
        if name.is_empty() {
            return Err(Error::refused("a branch needs a name"));
        }
        if self.branches().any(|other| other.name == name && other.id != branch) {
            return Err(Error::refused(format!("there is already a branch named `{name}`")));
        }
        self.states[index].branch.name = name.to_owned();
        Ok(())
    }

    /// Deletes a branch. Those forked from it stay whole.
    pub fn delete(&mut self, branch: BranchId) -> Result<(), Error> {
        let index = self.index_of(branch)?;
        if self.states.len() == 1 {
            return Err(Error::refused("the only branch cannot be deleted"));
        }
        if self.mover() == Mover::Game && !self.states[index].branch.what_if {
            return Err(Error::refused("the other branches need the frames of the game's own run"));
        }
        self.remove_branch_state(index);
        for changes in [&mut self.done, &mut self.undone] {
            changes.retain(|change| !change.concerns(branch));
        }
        Ok(())
    }

    /// Takes a branch out, and hands its children, and the view if it was current, to its parent.
    pub(super) fn remove_branch_state(&mut self, index: usize) -> BranchState {
        let current = self.current().id;
        let gone = self.states.remove(index);
        for state in
            self.states.iter_mut().filter(|state| state.branch.parent == Some(gone.branch.id))
        {
            state.branch.parent = gone.branch.parent;
            state.branch.forked_at = state.branch.forked_at.min(gone.branch.forked_at);
        }
        let mut heirs = [Some(current), gone.branch.parent].into_iter().flatten();
        self.current = heirs.find_map(|id| self.index_of(id).ok()).unwrap_or(0);
        gone
    }

    /// `wanted`, with a number after it if it is taken.
    pub(super) fn free_name(&self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted} ({number})"));
        let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
        names.find(|name| self.branches().all(|branch| branch.name != *name)).unwrap_or_default()
    }

    pub(super) fn index_of(&self, branch: BranchId) -> Result<usize, Error> {
        self.branches()
            .position(|other| other.id == branch)
            .ok_or_else(|| Error::refused("that branch no longer exists"))
    }
}
