//! A run with its past, its branches and the means to run it again.

mod branches;
mod budget;
mod edits;
mod keyframes;
mod reload;
mod replay;
mod saved;
mod snapshot;

pub use replay::{Explained, Provenance};
pub use snapshot::Snapshot;

use crate::block::BlockCache;
use crate::{Branch, BranchId, Error, History, Mover, Progress, Recording, Rethinker, writer};
use budget::Budget;
use edits::Change;
use keyframes::Keyframes;
use saved::Saved;
use std::path::Path;
use std::sync::Arc;
use tickscope_core::{Name, Registry, Scheduled, Setup, Threads, Tick, Watch, World};

/// A run with its past and its branches. Methods that take a tick work on the current branch.
pub struct Timeline {
    registry: Registry,
    setup: Arc<Setup>,
    /// The file that it was opened from.
    recording: Option<Recording>,
    states: Vec<BranchState>,
    current: usize,
    next_id: u32,
    done: Vec<Change>,
    undone: Vec<Change>,
    saved: Saved,
    watch: Watch,
    threads: Threads,
    budget: Budget,
    progress: Progress,
}

/// A branch, and what it takes to run it again.
#[derive(Clone)]
struct BranchState {
    branch: Branch,
    worlds: Keyframes<World>,
    brains: Keyframes<Rethinker>,
    /// What will make the next tick, if it is at hand.
    head: Option<Head>,
    /// A recorded branch has been replayed and compared up to here.
    compared: u64,
    /// How many ticks it had before a reload. They are made again when it is saved.
    former_length: u64,
}

#[derive(Clone)]
enum Head {
    World(Box<World>),
    Brain(Box<Rethinker>),
}

impl BranchState {
    fn new(branch: Branch) -> Self {
        Self {
            branch,
            worlds: Keyframes::default(),
            brains: Keyframes::default(),
            head: None,
            compared: 0,
            former_length: 0,
        }
    }
}

impl Timeline {
    /// Starts a live run, with tick 0 already made.
    pub fn new(registry: &Registry, setup: impl Into<Arc<Setup>>) -> Result<Self, Error> {
        Self::replaying(registry, setup, Vec::new())
    }

    /// Starts a live run that repeats a person's commands, as after the scenario has changed on disk.
    pub fn replaying(
        registry: &Registry,
        setup: impl Into<Arc<Setup>>,
        mut commands: Vec<Scheduled>,
    ) -> Result<Self, Error> {
        let unpacked = Arc::<BlockCache>::default();
        commands.sort_by_key(|due| due.tick);
        let branch = Branch {
            commands: commands.into(),
            ..Branch::first(History::sharing(unpacked.clone()))
        };
        let mut timeline =
            Self::with(registry, setup.into(), vec![BranchState::new(branch)], unpacked);
        timeline.advance()?;
        Ok(timeline)
    }

    /// Opens a recording. Looking at it needs nothing of the registry; explaining and forking do.
    pub fn open(registry: &Registry, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_recording(registry, Recording::open(path)?)
    }

    /// The same for a recording that is open already.
    pub fn from_recording(registry: &Registry, recording: Recording) -> Result<Self, Error> {
        let states = recording.branches().iter().cloned().map(BranchState::new).collect();
        let mut timeline =
            Self::with(registry, recording.setup().clone(), states, recording.unpacked.clone());
        timeline.switch(recording.current().id)?;
        timeline.recording = Some(recording);
        Ok(timeline)
    }

    fn with(
        registry: &Registry,
        setup: Arc<Setup>,
        states: Vec<BranchState>,
        unpacked: Arc<BlockCache>,
    ) -> Self {
        Self {
            registry: registry.clone(),
            setup,
            recording: None,
            next_id: states.iter().map(|state| state.branch.id.0 + 1).max().unwrap_or_default(),
            saved: Saved::of(&states),
            states,
            current: 0,
            done: Vec::new(),
            undone: Vec::new(),
            watch: Watch::default(),
            threads: Threads::default(),
            budget: Budget::new(unpacked),
            progress: Progress::default(),
        }
    }

    /// What the run began from.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    pub(crate) fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The file that it was opened from, which knows whether it is whole.
    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    /// Who moves the agents.
    pub fn mover(&self) -> Mover {
        self.recording.as_ref().map_or(Mover::World, Recording::mover)
    }

    /// The current branch.
    pub fn current(&self) -> &Branch {
        &self.states[self.current].branch
    }

    /// What happened on a branch.
    pub fn history(&self, branch: BranchId) -> Result<History, Error> {
        Ok(self.states[self.index_of(branch)?].branch.history.clone())
    }

    /// A setup that plays the current branch, with its edits and input.
    pub fn to_setup(&self) -> Setup {
        self.current().to_setup(&self.setup)
    }

    /// Traces this agent in full from the next new tick on, besides the first 64.
    pub fn watch(&mut self, name: impl Into<Name>) {
        self.watch.named.insert(name.into());
    }

    /// Sets who is traced in full from the next new tick on.
    pub fn set_watch(&mut self, watch: Watch) {
        self.watch = watch;
    }

    /// Sets the threads that the brain may use.
    pub fn set_threads(&mut self, threads: Threads) {
        self.threads = threads;
    }

    /// A handle by which another thread can watch and cancel long replays.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// Makes the next tick of the current branch. A recorded branch has none, nor has a what-if
    /// branch at the end of its recording.
    pub fn advance(&mut self) -> Result<Option<Arc<Tick>>, Error> {
        if self.current().recorded {
            return Ok(None);
        }
        let tick = if self.current().what_if {
            self.next_what_if()?
        } else {
            Some(self.next_simulated()?)
        };
        let Some(tick) = tick.map(Arc::new) else { return Ok(None) };
        self.budget.used += self.states[self.current].branch.history.push(tick.clone())?;
        self.keep_to_budget();
        Ok(Some(tick))
    }

    /// Makes ticks until the history holds `tick`. It stops early after a tick on which a layer
    /// failed, and where [`Timeline::advance`] has nothing to give.
    pub fn extend_to(&mut self, tick: u64) -> Result<(), Error> {
        while self.current().history.range().end <= tick
            && self.advance()?.is_some_and(|made| made.decisions.failures.is_empty())
        {}
        Ok(())
    }

    /// Reads what has been written to the recording since, and says whether there was anything.
    pub fn refresh(&mut self) -> Result<bool, Error> {
        let Some(recording) = &mut self.recording else { return Ok(false) };
        if !recording.refresh()? {
            return Ok(false);
        }
        for state in self.states.iter_mut().filter(|state| state.branch.recorded) {
            if let Some(grown) =
                recording.branches().iter().find(|branch| branch.id == state.branch.id)
            {
                (state.branch.history, state.branch.commands) =
                    (grown.history.clone(), grown.commands.clone());
            }
        }
        Ok(true)
    }

    /// Writes every branch as a recording. The file is replaced whole or not at all.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.restore_lengths()?;
        let branches: Vec<&Branch> = self.branches().collect();
        writer::save(path.as_ref(), &self.setup, self.recording(), &branches, self.current().id)?;
        self.saved = Saved::of(&self.states);
        Ok(())
    }

    /// Whether there are edits, input or branches that have not been saved. What has been undone does not count.
    pub fn has_unsaved_work(&self) -> bool {
        self.saved != Saved::of(&self.states)
    }
}
