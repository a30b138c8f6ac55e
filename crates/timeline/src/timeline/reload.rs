//! Carrying every branch over to a scenario that has changed.

use super::{BranchState, Saved, Timeline};
use crate::block::BlockCache;
use crate::{Branch, Error, History};
use std::sync::Arc;
use tickscope_core::{Scheduled, Setup};

impl Timeline {
    /// The same branches, with their names and commands, run from another setup. Each starts again
    /// at tick 0, and makes its later ticks when they are asked for.
    ///
    /// `in_setup` are commands that the setup now has, which a branch must not repeat.
    pub fn reloaded(
        &self,
        setup: impl Into<Arc<Setup>>,
        in_setup: &[Scheduled],
    ) -> Result<Self, Error> {
        let mut timeline =
            self.restarted(setup, |branch| Arc::new(without(&branch.commands, in_setup)))?;
        timeline.saved = self.saved.map(|commands| without(commands, in_setup));
        (timeline.done, timeline.undone) = Default::default();
        Ok(timeline)
    }

    /// [`Timeline::reloaded`] with any commands for each branch. Earlier edits can still be undone, once
    /// the caller has put those commands back.
    #[doc(hidden)]
    pub fn restarted(
        &self,
        setup: impl Into<Arc<Setup>>,
        commands: impl Fn(&Branch) -> Arc<Vec<Scheduled>>,
    ) -> Result<Self, Error> {
        if self.recording.is_some() {
            return Err(Error::refused("a recording's branches belong to the setup that it holds"));
        }
        let unpacked = Arc::<BlockCache>::default();
        let restart = |state: &BranchState| {
            let branch = Branch {
                commands: commands(&state.branch),
                history: History::sharing(unpacked.clone()),
                ..state.branch.clone()
            };
            let former_length = state.former_length.max(state.branch.history.range().end);
            BranchState { former_length, ..BranchState::new(branch) }
        };
        let states = self.states.iter().map(restart).collect();
        let mut timeline = Self::with(&self.registry, setup.into(), states, unpacked);
        timeline.set_budget(self.budget());
        (timeline.watch, timeline.threads) = (self.watch.clone(), self.threads.clone());
        for branch in self.branches() {
            timeline.switch(branch.id)?;
            timeline.advance()?;
        }
        timeline.switch(self.current().id)?;
        (timeline.next_id, timeline.saved) = (self.next_id, self.saved.clone());
        (timeline.done, timeline.undone) = (self.done.clone(), self.undone.clone());
        Ok(timeline)
    }

    /// Takes the name, `about`, `ticks` and `expect` of a setup that differs in nothing else, and
    /// so needs no tick made again. Says whether it did.
    #[doc(hidden)]
    pub fn retitle(&mut self, setup: &Setup) -> bool {
        let mut ours = Setup::clone(&self.setup);
        (ours.name, ours.about) = (setup.name.clone(), setup.about.clone());
        (ours.ticks, ours.expect) = (setup.ticks, setup.expect.clone());
        let fits = ours == *setup && self.recording.is_none();
        if fits {
            self.setup = Arc::new(ours);
        }
        fits
    }

    /// Notes that all of its work is on disk in some other form, as in its scenario's commands.
    #[doc(hidden)]
    pub fn mark_saved(&mut self) {
        self.saved = Saved::of(&self.states);
    }

    /// Makes each branch as long as it was before a reload.
    #[doc(hidden)]
    pub fn restore_lengths(&mut self) -> Result<(), Error> {
        let current = self.current().id;
        let restored = (0..self.states.len()).try_for_each(|index| {
            let BranchState { branch, former_length, .. } = &self.states[index];
            let missing = former_length.saturating_sub(branch.history.range().end);
            if missing == 0 {
                return Ok(());
            }
            self.switch(branch.id)?;
            self.progress().repeat(missing, || self.advance().map(drop))
        });
        self.switch(current).and(restored)
    }
}

/// `commands` less one for each of `dropped`.
fn without(commands: &[Scheduled], dropped: &[Scheduled]) -> Vec<Scheduled> {
    let mut dropped: Vec<&Scheduled> = dropped.iter().collect();
    let stays = |due: &&Scheduled| {
        let found = dropped.iter().position(|other| other == due);
        found.map(|index| dropped.remove(index)).is_none()
    };
    commands.iter().filter(stays).cloned().collect()
}
