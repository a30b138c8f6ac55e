//! One future of a run.

use crate::History;
use tickscope_core::{Scheduled, Setup};

/// Identifies a branch within its timeline or recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BranchId(pub(crate) u32);

/// One future of a run: the commands that a person gave, and what came of them. Cheap to clone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Branch {
    /// Its id.
    pub id: BranchId,
    /// Its name, unique within the timeline.
    pub name: String,
    /// The branch that it was forked from.
    pub parent: Option<BranchId>,
    /// The first tick that it does not share with its parent.
    pub forked_at: u64,
    /// Whether it came from a file. Such a branch is evidence: it is never changed, only forked.
    pub recorded: bool,
    /// Whether it shows what the brain would have decided on a game's recorded frames.
    /// The positions are the recorded ones, since the game's physics cannot be run again.
    pub what_if: bool,
    /// The first recorded tick that today's code is known not to reproduce.
    pub differs_from: Option<u64>,
    /// A person's edits and input, in the order that they land, those of its parents included.
    pub commands: std::sync::Arc<Vec<Scheduled>>,
    /// What happened.
    pub history: History,
}

impl Branch {
    pub(crate) const FIRST_NAME: &str = "main";

    pub(crate) fn first(history: History) -> Self {
        Self {
            id: BranchId(0),
            name: Self::FIRST_NAME.to_owned(),
            parent: None,
            forked_at: 0,
            recorded: false,
            what_if: false,
            differs_from: None,
            commands: Default::default(),
            history,
        }
    }

    /// A setup that plays this branch from tick 0 to its end, given the one that the run began from.
    pub fn to_setup(&self, start: &Setup) -> Setup {
        let mut setup = start.clone();
        setup.memory = None;
        setup.ticks = self.history.range().end;
        setup.commands.extend(self.commands.iter().cloned());
        setup.commands.retain(|due| due.tick < setup.ticks);
        setup.commands.sort_by_key(|due| due.tick);
        // A command that was skipped, as when its agent had been deleted, would make the setup invalid.
        let skipped = |due: &Scheduled| {
            let tick = self.history.tick(due.tick);
            tick.is_ok_and(|tick| {
                tick.commands
                    .iter()
                    .any(|applied| applied.refused.is_some() && applied.command == due.command)
            })
        };
        setup.commands.retain(|due| !skipped(due));
        if let Some(restaged) = setup.restaged.as_mut().map(std::sync::Arc::make_mut) {
            restaged.replayed = restaged.replayed.min(setup.commands.len());
        }
        setup
    }

    pub(crate) fn commands_at(&self, tick: u64) -> &[Scheduled] {
        let from = |tick: u64| self.commands.partition_point(|due| due.tick < tick);
        &self.commands[from(tick)..from(tick.saturating_add(1))]
    }
}
