//! Saving one value, or a run's commands and length, back into a scenario's file.

use crate::document::{Document, Draft};
use crate::write::first_unequal_field;
use crate::{Scenario, ScenarioError};
use serde_json::Value;
use std::path::Path;
use tickscope_core::{Registry, Setup, edit};

/// Makes the scenario in `file` start with `value` at `path`. One line changes or is added, and the
/// comments, the encoding and the line ends stay.
///
/// What has no field of its own in the file, such as a state or one member of a group, is saved as
/// a command at tick 0. The write is atomic, and a result that would not load is refused.
pub fn save_value(
    file: impl AsRef<Path>,
    path: &edit::Path,
    value: &Value,
    registry: &Registry,
) -> Result<(), ScenarioError> {
    let old = Document::load(file, registry)?;
    let mut draft = Draft::line_for_line(&old);
    draft.set(path, value).map_err(|error| old.error(format!("cannot save {error}")))?;
    draft.finish()?.write_over(&old)
}

/// Gives the scenario in `file` the `commands` and `ticks` of `setup`, and returns it as it now
/// loads. Its comments, layout and the files that it names stay.
///
/// The write is atomic. It is refused if the file differs from `setup` in anything else.
pub fn save_run(
    file: impl AsRef<Path>,
    setup: &Setup,
    registry: &Registry,
) -> Result<Scenario, ScenarioError> {
    let old = Document::load(file, registry)?;
    let mut draft = Draft::new(&old);
    draft.set_run(setup).map_err(|error| old.error(format!("cannot save: {error}")))?;
    let new = draft.finish()?;
    if let Some(field) = first_unequal_field(&in_order(setup), &in_order(new.setup())) {
        return Err(old.error(format!(
            "cannot save: the run's `{field}` and the file's differ; reload the file, or save under another name"
        )));
    }
    new.write_over(&old).map(|()| new.scenario().clone())
}

/// With its commands in the order that they land.
fn in_order(setup: &Setup) -> Setup {
    let mut setup = setup.clone();
    setup.commands.sort_by_key(|due| due.tick);
    setup
}
