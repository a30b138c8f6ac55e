//! All that differs from the file, and saving or taking back some of it.

use super::effects::{ByOwner, Effects};
use super::scene::Commands;
use super::{Engine, Fallible, Scene};
use crate::work::Progress;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use tickscope_core::{Command, Scheduled};
use tickscope_scenario::{Difference, Document, Edit};
use tickscope_timeline::BranchId;

/// What the start has that the file does not, or what the run has that the start does not.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub(crate) difference: Difference,
    /// The tick of the last edit in the run that has a part in it. With none, it is a change to the start.
    pub(crate) tick: Option<u64>,
}

pub(crate) struct Listed {
    pub(crate) changes: Vec<Change>,
    /// Edits of the branch that no longer land, and so cannot be saved.
    pub(crate) skipped: Vec<Scheduled>,
}

/// The changes, and what they were worked out from.
pub(super) struct Tuned {
    scene: Scene,
    commands: Arc<Vec<Scheduled>>,
    /// The commands but for the player's input, which changes far more often, and their effects.
    edits: (Vec<Scheduled>, Effects),
    effects: Effects,
    pub(super) listed: Arc<Listed>,
}

impl Tuned {
    /// The scene with the branch's edits written into it.
    pub(super) fn document(&self) -> Arc<Document> {
        self.effects.document.clone()
    }
}

impl Engine {
    pub(super) fn tuned(&mut self, progress: &Progress) -> Fallible<Arc<Tuned>> {
        let (scene, commands) = (self.scene()?, self.timeline.current().commands.clone());
        let old =
            self.tuned.clone().filter(|old| Arc::ptr_eq(&old.scene.document, &scene.document));
        if let Some(old) = old.clone().filter(|old| {
            Arc::ptr_eq(&old.scene.saved, &scene.saved) && Arc::ptr_eq(&old.commands, &commands)
        }) {
            return Ok(old);
        }
        let own = commands.iter().filter(|due| !self.disk.in_file.contains(due)).cloned();
        let (input, edits): (Vec<_>, Vec<_>) =
            own.partition(|due| matches!(due.command, Command::Input(_)));
        let mut effects = match old.filter(|old| old.edits.0 == edits) {
            Some(old) => old.edits.1.clone(),
            None => Effects::of(&scene.document, &edits, progress)?,
        };
        let edits = (edits, effects.clone());
        effects.add_input(input)?;

        let causes = ByOwner::new(
            effects
                .each
                .iter()
                .flat_map(|(commands, effect)| effect.iter().map(|it| (it, commands[0].tick))),
        );
        let (at_start, in_run) = (
            scene.saved.differences(&scene.document),
            scene.document.differences(&effects.document),
        );
        // Only the length of the run changes with no edit of its own, to make room for the last.
        let last = commands.last().map(|due| due.tick);
        let in_run = in_run.iter().map(|it| Change {
            tick: causes.overlapping(it).max().copied().or(last),
            difference: it.clone(),
        });
        let changes = at_start
            .into_iter()
            .map(|difference| Change { difference, tick: None })
            .chain(in_run)
            .collect();
        let listed = Arc::new(Listed { changes, skipped: effects.skipped.clone() });
        Ok(self.tuned.insert(Arc::new(Tuned { scene, commands, edits, effects, listed })).clone())
    }

    /// An edit in the run that is saved becomes part of the scene, and is dropped from every branch.
    pub(super) fn save_changes(
        &mut self,
        chosen: &[Change],
        to: Option<PathBuf>,
        progress: &Progress,
    ) -> Fallible {
        self.catch_up_with_file(to.as_deref())?;
        let tuned = self.tuned(progress)?;
        let part = |in_run: bool| {
            chosen.iter().filter(move |it| it.tick.is_some() == in_run).map(|it| &it.difference)
        };
        let [at_start, in_run] =
            [false, true].map(|in_run| Edit::Copy(part(in_run).cloned().collect()));
        let saved = tuned.scene.saved.edited(&[at_start, in_run.clone()]);
        let saved = saved.map_err(|error| {
            format!(
                "Not saved: these changes do not load without the others ({}).",
                error.message()
            )
        })?;
        let document = Arc::new(tuned.scene.document.edited(&[in_run])?);

        let chosen = ByOwner::new(part(true).map(|it| (it, it)));
        let listed =
            tuned.listed.changes.iter().filter(|it| it.tick.is_some()).map(|it| &it.difference);
        let left = ByOwner::new(
            listed
                .filter(|&it| !chosen.overlapping(it).any(|other| *other == it))
                .map(|it| (it, ())),
        );
        // A longer run is only a side effect of a command.
        let is_left = |effect| {
            Difference::owner(effect).0 != "ticks" && left.overlapping(effect).next().is_some()
        };
        let kept = tuned.effects.each.iter().filter(|(_, effect)| !effect.iter().any(is_left));
        let commands = self.without(kept.flat_map(|(commands, _)| commands), None);
        self.write_scene(&saved, document, to, &commands)
    }

    /// Takes a change out of the start, or its edits out of this branch.
    pub(super) fn revert(
        &mut self,
        Change { difference, tick }: &Change,
        progress: &Progress,
    ) -> Fallible {
        if tick.is_none() {
            return self.edit_scene(vec![Edit::Copy(vec![difference.reversed()])]);
        }
        let tuned = self.tuned(progress)?;
        let causes = tuned
            .effects
            .each
            .iter()
            .filter(|(_, effect)| effect.iter().any(|it| it.overlaps(difference)));
        let commands = self
            .without(causes.flat_map(|(commands, _)| commands), Some(self.timeline.current().id));
        self.change(tuned.scene.document.clone(), &commands).map(drop)
    }

    /// The commands of one branch, or of all, less these.
    fn without<'a>(
        &self,
        dropped: impl Iterator<Item = &'a Scheduled>,
        only: Option<BranchId>,
    ) -> Commands {
        let dropped: BTreeSet<_> = dropped.map(|due| format!("{due:?}")).collect();
        self.commands_with(|branch, due| {
            let goes =
                only.is_none_or(|only| only == branch.id) && dropped.contains(&format!("{due:?}"));
            (!goes).then(|| due.clone())
        })
    }
}
