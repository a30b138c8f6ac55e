//! The list of `commands`.

use super::{Draft, tree};
use crate::{assemble, write};
use serde_json::{Value, json};
use tickscope_core::{Error, Scheduled, Setup, edit};

/// Commands as a scenario writes them.
pub fn write_commands(commands: &[Scheduled]) -> Result<Vec<Value>, Error> {
    commands.iter().map(|due| write::command(due).map_err(Error::new)).collect()
}

/// The reverse of [`write_commands`].
pub fn read_commands(written: Vec<Value>) -> Result<Vec<Scheduled>, Error> {
    written.into_iter().map(from_json).collect()
}

pub(super) fn from_json(written: Value) -> Result<Scheduled, Error> {
    assemble::command(edit::read(&written)?)
}

impl Draft<'_> {
    pub(super) fn schedule(&mut self, commands: &[Scheduled]) -> Result<(), Error> {
        tree::list(&mut self.tree, "commands").extend(write_commands(commands)?);
        if let Some(last) = commands
            .iter()
            .map(|due| due.tick)
            .max()
            .filter(|&last| last >= self.base.setup().ticks)
        {
            self.tree["ticks"] = json!(last + 1);
        }
        Ok(())
    }

    pub(crate) fn set_run(&mut self, setup: &Setup) -> Result<(), Error> {
        let old = self.base.setup();
        if old.ticks != setup.ticks {
            self.tree["ticks"] = json!(setup.ticks);
        }
        match added(&old.commands, &setup.commands) {
            Some(added) if added.is_empty() => {}
            Some(added) => tree::list(&mut self.tree, "commands").extend(write_commands(&added)?),
            None => self.tree["commands"] = write_commands(&setup.commands)?.into(),
        }
        Ok(())
    }
}

/// The commands that make `old` into `new` when they are put after it, if there are such.
fn added(old: &[Scheduled], new: &[Scheduled]) -> Option<Vec<Scheduled>> {
    let mut old = by_tick(old).into_iter().peekable();
    let mut added: Vec<Scheduled> = Vec::new();
    for due in by_tick(new) {
        // On one tick, an added command lands after all the old ones.
        let follows_added = added.last().is_some_and(|last| last.tick == due.tick);
        if follows_added || old.next_if_eq(&due).is_none() {
            added.push(due);
        }
    }
    old.next().is_none().then_some(added)
}

/// In the order that they land.
fn by_tick(commands: &[Scheduled]) -> Vec<Scheduled> {
    let mut commands = commands.to_vec();
    commands.sort_by_key(|due| due.tick);
    commands
}
