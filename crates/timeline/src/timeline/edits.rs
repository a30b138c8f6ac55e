//! Edits and input at any tick, and undoing them.

use super::replay::land;
use super::{BranchState, Timeline};
use crate::{Branch, BranchId, Error, Mover};
use std::sync::Arc;
use tickscope_core::edit::{AgentField, Path};
use tickscope_core::outline::Stacks;
use tickscope_core::{Command, Input, Scheduled};

/// An edit that can be undone or redone, by swapping a branch's commands for the others.
#[derive(Clone)]
pub(super) struct Change {
    branch: BranchId,
    tick: u64,
    other_commands: Arc<Vec<Scheduled>>,
    /// The parent and name of the branch, if the edit made it.
    fork: Option<(BranchId, String)>,
}

impl Change {
    pub(super) fn concerns(&self, branch: BranchId) -> bool {
        self.branch == branch || self.fork.as_ref().is_some_and(|(parent, _)| *parent == branch)
    }
}

impl Timeline {
    /// Lands a command before the frame of `tick`, which is made again and becomes the newest.
    ///
    /// In the past, or in a recording, this forks a new current branch and keeps the old future.
    /// Later input and edits are repeated on it, so that the same moment plays with the fix, except
    /// later changes of the same parameter. A refused command changes nothing.
    pub fn edit(&mut self, tick: u64, command: Command) -> Result<(), Error> {
        self.edit_all(tick, vec![command])
    }

    /// [`Timeline::edit`] for several commands, which land and are undone together or not at all.
    #[doc(hidden)]
    pub fn edit_all(&mut self, tick: u64, commands: Vec<Command>) -> Result<(), Error> {
        self.current().history.check(tick)?;
        let Some(first) = commands.first() else {
            return Err(Error::refused("there is nothing to change"));
        };
        let name = format!("{} at {tick}", summary(first));
        self.try_out(tick, &commands)?;
        let before = self.current().commands.clone();
        let is_overruled =
            |later: &Command| commands.iter().any(|command| overrules(command, later));
        let parent = self.current().id;
        let fork =
            self.rewrite(tick, with_commands(&before, tick, &commands, is_overruled), &name)?;
        let fork = fork.then(|| (parent, self.current().name.clone()));
        self.done.push(Change { branch: self.current().id, tick, other_commands: before, fork });
        self.undone.clear();
        Ok(())
    }

    /// Has the player hold these keys from `tick` on, which may be the next tick to be made.
    /// It takes over from any later input, and in the past it forks as an edit does.
    pub fn set_input(&mut self, tick: u64, input: Input) -> Result<(), Error> {
        if self.mover() == Mover::Game {
            return Err(Error::refused("a game's recording takes no input"));
        }
        let Branch { history, commands, recorded, .. } = self.current();
        let is_next = tick == history.range().end && !recorded;
        if !is_next {
            history.check(tick)?;
        }
        let commands = with_commands(commands, tick, &[Command::Input(input)], |later| {
            matches!(later, Command::Input(_))
        });
        // After a reload, the input that is still to be played again is a past to keep.
        let is_later =
            |due: &Scheduled| due.tick > tick && matches!(due.command, Command::Input(_));
        let loses_input = self.current().commands.iter().any(is_later);
        let state = &mut self.states[self.current];
        if is_next && loses_input && tick < state.former_length {
            self.fork_as(BranchId(self.next_id), &format!("input at {tick}"), tick, commands)?;
        } else if is_next {
            (state.branch.commands, state.former_length) = (commands, 0);
        } else {
            self.rewrite(tick, commands, &format!("input at {tick}"))?;
        }
        Ok(())
    }

    /// Forks a new current branch at `tick` with no edit, as to play on from the end of a recording.
    pub fn fork(&mut self, tick: u64) -> Result<BranchId, Error> {
        self.current().history.check(tick)?;
        let id = BranchId(self.next_id);
        self.fork_as(id, &format!("fork at {tick}"), tick, self.current().commands.clone())?;
        Ok(id)
    }

    /// Gives a run that has just been opened a branch that it had before, and makes it current.
    /// A live one starts again at tick 0. One of a recording leaves the branch `from` at `forked_at`.
    #[doc(hidden)]
    pub fn restore_branch(
        &mut self,
        name: &str,
        (from, forked_at): (BranchId, u64),
        commands: Vec<Scheduled>,
    ) -> Result<BranchId, Error> {
        self.switch(from)?;
        let tick = if self.current().recorded { forked_at } else { 0 };
        self.current().history.check(tick)?;
        let id = BranchId(self.next_id);
        self.fork_as(id, name, tick, Arc::new(commands))?;
        self.states[self.current].branch.forked_at = forked_at;
        Ok(id)
    }

    /// Whether there is an edit to undo.
    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    /// Whether there is an edit to redo.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Takes back the last edit, with the branch that it made if any, and gives its tick.
    pub fn undo(&mut self) -> Result<Option<u64>, Error> {
        let Some(mut change) = self.done.pop() else { return Ok(None) };
        let undone = self.switch(change.branch).and_then(|()| match &mut change.fork {
            Some((_, name)) => {
                let gone = self.remove_branch_state(self.current).branch;
                (*name, change.other_commands) = (gone.name, gone.commands);
                Ok(())
            }
            None => self.swap(&mut change),
        });
        let tick = change.tick;
        if undone.is_ok() { &mut self.undone } else { &mut self.done }.push(change);
        undone.map(|()| Some(tick))
    }

    /// Makes the last undone edit again, and gives its tick.
    pub fn redo(&mut self) -> Result<Option<u64>, Error> {
        let Some(mut change) = self.undone.pop() else { return Ok(None) };
        let redone = match &change.fork {
            Some((parent, name)) => {
                let commands = change.other_commands.clone();
                self.switch(*parent)
                    .and_then(|()| self.fork_as(change.branch, name, change.tick, commands))
            }
            None => self.switch(change.branch).and_then(|()| self.swap(&mut change)),
        };
        let tick = change.tick;
        if redone.is_ok() { &mut self.done } else { &mut self.undone }.push(change);
        redone.map(|()| Some(tick))
    }

    /// Refuses commands that cannot land at `tick`.
    fn try_out(&mut self, tick: u64, commands: &[Command]) -> Result<(), Error> {
        if self.mover() == Mover::World {
            let mut world = self.world_before(tick)?;
            self.states[self.current].worlds.cursor = Some((tick, world.clone()));
            land(&mut world, self.current());
            return Ok(commands.iter().try_for_each(|command| world.apply(command.clone()))?);
        }
        let (recorded, mut brain) = (self.current().history.tick(tick)?, self.brain_before(tick)?);
        brain.catch_up(&recorded);
        commands.iter().try_for_each(|command| brain.apply(command, &recorded.frame))
    }

    /// Plays on from `tick` with other commands, and says whether that took a fork.
    fn rewrite(
        &mut self,
        tick: u64,
        commands: Arc<Vec<Scheduled>>,
        name: &str,
    ) -> Result<bool, Error> {
        let length =
            self.current().history.range().end.max(self.states[self.current].former_length);
        let fork = self.current().recorded || tick + 1 < length;
        if fork {
            self.fork_as(BranchId(self.next_id), name, tick, commands)?;
        } else {
            self.replace(tick, commands)?;
        }
        Ok(fork)
    }

    fn swap(&mut self, change: &mut Change) -> Result<(), Error> {
        let present = self.current().commands.clone();
        self.replace(change.tick, change.other_commands.clone())?;
        change.other_commands = present;
        Ok(())
    }

    /// Drops the current branch's ticks from `tick` on, and makes that tick again.
    fn replace(&mut self, tick: u64, commands: Arc<Vec<Scheduled>>) -> Result<(), Error> {
        let state = self.cut(tick, commands)?;
        let old = std::mem::replace(&mut self.states[self.current], state);
        self.remake_to(tick).inspect_err(|_| self.states[self.current] = old)
    }

    fn fork_as(
        &mut self,
        id: BranchId,
        name: &str,
        tick: u64,
        commands: Arc<Vec<Scheduled>>,
    ) -> Result<(), Error> {
        // Today's code may leave the recording before the edit. The new branch is today's from there.
        if self.current().recorded && self.mover() == Mover::World {
            let world = self.world_before(tick)?;
            self.states[self.current].worlds.cursor = Some((tick, world));
        }
        let differs = self.current().differs_from.filter(|_| self.mover() == Mover::World);
        let forked_at = differs.map_or(tick, |differs| differs.min(tick));
        let mut state = self.cut(forked_at, commands)?;
        state.branch = Branch {
            id,
            name: self.free_name(name),
            parent: Some(self.current().id),
            forked_at,
            recorded: false,
            what_if: self.mover() == Mover::Game,
            differs_from: None,
            ..state.branch
        };
        self.states.push(state);
        self.next_id = self.next_id.max(id.0 + 1);
        self.switch(id)?;
        self.remake_to(tick).inspect_err(|_| drop(self.remove_branch_state(self.current)))
    }

    /// The current branch without its ticks from `tick` on, and with other commands.
    fn cut(&self, tick: u64, commands: Arc<Vec<Scheduled>>) -> Result<BranchState, Error> {
        let state = &self.states[self.current];
        let branch =
            Branch { history: state.branch.history.until(tick)?, commands, ..state.branch.clone() };
        let mut cut = BranchState {
            worlds: state.worlds.until(tick),
            brains: state.brains.until(tick),
            ..BranchState::new(branch)
        };
        cut.worlds.cursor = state.worlds.cursor.as_ref().filter(|(at, _)| *at <= tick).cloned();
        Ok(cut)
    }

    fn remake_to(&mut self, tick: u64) -> Result<(), Error> {
        let missing = (tick + 1).saturating_sub(self.current().history.range().end);
        // The first tick may replay to bring the world here, and reports that progress itself.
        self.advance()?;
        self.progress().repeat(missing.saturating_sub(1), || self.advance().map(drop))
    }
}

/// `commands` with more at `tick`, and without the later ones that `dropped` picks.
fn with_commands(
    commands: &[Scheduled],
    tick: u64,
    added: &[Command],
    dropped: impl Fn(&Command) -> bool,
) -> Arc<Vec<Scheduled>> {
    let (earlier, later) = commands.split_at(commands.partition_point(|due| due.tick <= tick));
    let later = later.iter().filter(|due| !dropped(&due.command)).cloned();
    let added = added.iter().map(|command| Scheduled { tick, command: command.clone() });
    Arc::new(earlier.iter().cloned().chain(added).chain(later).collect())
}

/// Whether `later` sets the same lasting value as `command`, and so would take the edit back.
fn overrules(command: &Command, later: &Command) -> bool {
    let (Command::Set { path, .. }, Command::Set { path: later, .. }) = (command, later) else {
        return false;
    };
    let changes_as_it_runs = matches!(
        path,
        Path::Agent(
            _,
            AgentField::At
                | AgentField::Z
                | AgentField::HeadingDeg
                | AgentField::Velocity
                | AgentField::Props(_)
        )
    );
    path == later && !changes_as_it_runs
}

/// A few words for the name of a branch.
fn summary(command: &Command) -> String {
    const MOST_LETTERS: usize = 12;
    match command {
        Command::Set { path: Path::Agent(name, AgentField::At), .. } => format!("move {name}"),
        Command::Set { path: Path::KindLayer(kind, whole), .. } if whole.layer == Stacks::WHOLE => {
            format!("{kind}'s stack")
        }
        Command::Set { path: Path::Region(name, fields), value } => match (&fields[..], value) {
            ([], serde_json::Value::Null) => format!("remove {name}"),
            ([shut], serde_json::Value::Bool(true)) if shut == "shut" => format!("shut {name}"),
            ([shut], _) if shut == "shut" => format!("open {name}"),
            _ => name.to_string(),
        },
        Command::Set { path: Path::Level(_), .. } => "reshape the level".to_owned(),
        Command::Set { path, value } => {
            let (path, value) = (path.to_string(), value.to_string());
            let field = path.rsplit('/').next().unwrap_or_default();
            if value.len() > MOST_LETTERS { field.to_owned() } else { format!("{field} = {value}") }
        }
        Command::Spawn(spec) => format!("add {}", spec.kind),
        Command::Paint { .. } => "paint".to_owned(),
        other => other.to_string(),
    }
}
