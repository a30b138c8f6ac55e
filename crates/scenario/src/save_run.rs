//! Saving a run's commands and length back into its scenario's file.

use crate::files::{Reader, write_atomically};
use crate::syntax::{self, Splices};
use crate::write::{self, first_unequal_field};
use crate::{Folder, Scenario, ScenarioError};
use std::path::Path;
use tickscope_core::{Registry, Scheduled, Setup};

/// Gives the scenario in `file` the `commands` and `ticks` of `setup`, and returns it as it now
/// loads. Its comments, layout and the files that it names stay.
///
/// The write is atomic. It is refused if the file differs from `setup` in anything else.
pub fn save_run(
    file: impl AsRef<Path>,
    setup: &Setup,
    registry: &Registry,
) -> Result<Scenario, ScenarioError> {
    let disk = Folder::default();
    let text = Reader::new(&disk).text(file.as_ref())?;
    let old = Scenario::from_text(text.clone(), &disk, registry)?.into_setup();
    let (root, mut splices) = (syntax::parse(&text)?, Splices::new(&text));
    let lines = |commands: &[Scheduled]| {
        let lines = commands.iter().map(write::command).collect::<Result<Vec<_>, _>>();
        lines.map_err(|cause| text.error(format!("cannot save: {cause}")))
    };
    match root.child("ticks") {
        Some(ticks) => splices.replace(ticks, &setup.ticks.into()),
        None if old.ticks != setup.ticks => splices.add_field(&root, "ticks", &setup.ticks.into()),
        None => {}
    }
    match (root.child("commands"), added(&old.commands, &setup.commands)) {
        (_, Some(added)) if added.is_empty() => {}
        (Some(list), Some(added)) if !old.commands.is_empty() => {
            splices.extend(list, &lines(&added)?);
        }
        (Some(list), _) => splices.replace_list(list, &lines(&setup.commands)?),
        (None, _) => splices.add_list(&root, "commands", &lines(&setup.commands)?),
    }

    let new_text = splices.finish();
    let new = Scenario::from_text(new_text.clone(), &disk, registry)?;
    if let Some(field) = first_unequal_field(&in_order(setup), &in_order(new.setup())) {
        return Err(text.error(format!(
            "cannot save: the run's `{field}` and the file's differ; reload the file, or save under another name"
        )));
    }
    if new_text.body != text.body {
        write_atomically(&text.file, &new_text.encode())?;
    }
    Ok(new)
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

fn in_order(setup: &Setup) -> Setup {
    let mut setup = setup.clone();
    setup.commands = by_tick(&setup.commands);
    setup
}
