//! All that differs from the file, and saving or taking back some of it.

use super::{Engine, Fallible, Scene};
use crate::work::Progress;
use std::path::PathBuf;
use std::sync::Arc;
use tickscope_core::edit::{AgentField, Part, Path};
use tickscope_core::{Command, Scheduled};
use tickscope_scenario::{Difference, Edit};

/// What the start has that the file does not, or what the run has that the start does not.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub(crate) difference: Difference,
    /// The tick of the last edit in the run that has a part in it. With none, it is a change to the start.
    pub(crate) tick: Option<u64>,
}

/// The scene as it would be with the edits of the branch saved into it.
#[derive(Clone)]
pub(super) struct Tuned {
    of: (Scene, Arc<Vec<Scheduled>>),
    /// What each command, or all of the input, does to the scene.
    effects: Arc<[(Vec<Scheduled>, Vec<Difference>)]>,
    pub(super) changes: Arc<[Change]>,
}

impl Engine {
    pub(super) fn tuned(&mut self, progress: &Progress) -> Fallible<Tuned> {
        let (scene, commands) = (self.scene()?, self.timeline.current().commands.clone());
        let is_current = |Tuned { of: (old, old_commands), .. }: &Tuned| {
            Arc::ptr_eq(&old.document, &scene.document)
                && Arc::ptr_eq(&old.saved, &scene.saved)
                && *old_commands == commands
        };
        if let Some(tuned) = self.tuned.clone().filter(is_current) {
            return Ok(tuned);
        }
        let own = commands.iter().filter(|due| !self.disk.in_file.contains(due)).cloned();
        let (input, edits): (Vec<_>, Vec<_>) =
            own.partition(|due| matches!(due.command, Command::Input(_)));
        let (mut document, mut effects) = (scene.document.clone(), Vec::new());
        for (due, done) in edits.iter().zip(0..) {
            if !progress.report(done, edits.len() as u64) {
                return Err("the list was stopped before it was whole".into());
            }
            let ways = [
                is_lasting(due).then(|| Edit::Start(due.command.clone())),
                Some(Edit::Schedule(vec![due.clone()])),
            ];
            // One that fits neither way was skipped in the run too, as when its agent has gone.
            let Some(next) =
                ways.into_iter().flatten().find_map(|edit| document.edited(&[edit]).ok())
            else {
                continue;
            };
            effects.push((vec![due.clone()], document.differences(&next)));
            document = Arc::new(next);
        }
        if !input.is_empty() {
            let next = document.edited(&[Edit::Schedule(input.clone())])?;
            effects.push((input, document.differences(&next)));
            document = Arc::new(next);
        }
        let in_run = scene.document.differences(&document).into_iter().map(|difference| {
            let causes = effects
                .iter()
                .filter(|(_, effect)| effect.iter().any(|it| it.overlaps(&difference)));
            let tick = causes.filter_map(|(commands, _)| Some(commands.first()?.tick)).max();
            Change { tick: Some(tick.unwrap_or_default()), difference }
        });
        let at_start = scene
            .saved
            .differences(&scene.document)
            .into_iter()
            .map(|difference| Change { difference, tick: None });
        let changes = at_start.chain(in_run).collect();
        Ok(self
            .tuned
            .insert(Tuned { of: (scene, commands), effects: effects.into(), changes })
            .clone())
    }

    /// An edit in the run that is saved becomes part of the scene, and is dropped from every branch.
    pub(super) fn save_changes(
        &mut self,
        chosen: &[Change],
        to: Option<PathBuf>,
        progress: &Progress,
    ) -> Fallible {
        self.catch_up_with_file(to.as_deref())?;
        let Tuned { of: (scene, _), effects, changes } = self.tuned(progress)?;
        let [at_start, in_run] = [false, true].map(|in_run| {
            let part = chosen.iter().filter(|it| it.tick.is_some() == in_run);
            Edit::Copy(part.map(|it| it.difference.clone()).collect())
        });
        let saved = scene.saved.edited(&[at_start, in_run.clone()])?;
        let document = Arc::new(scene.document.edited(&[in_run])?);
        let left = changes.iter().filter(|it| it.tick.is_some() && !chosen.contains(it));
        let left: Vec<_> = left.map(|it| &it.difference).collect();
        // A longer run is only a side effect of a command.
        let is_left = |effect: &Difference| {
            effect.label != "ticks" && left.iter().any(|it| it.overlaps(effect))
        };
        let kept = effects.iter().filter(|(_, effect)| !effect.iter().any(is_left));
        let kept: Vec<&Scheduled> = kept.flat_map(|(commands, _)| commands).collect();
        let commands =
            self.commands_with(|_, due| Some(due.clone()).filter(|due| !kept.contains(&due)));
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
        let Tuned { of: (scene, _), effects, .. } = self.tuned(progress)?;
        let causes =
            effects.iter().filter(|(_, effect)| effect.iter().any(|it| it.overlaps(difference)));
        let (causes, current): (Vec<_>, _) =
            (causes.flat_map(|(commands, _)| commands).collect(), self.timeline.current().id);
        let commands = self.commands_with(|branch, due| {
            Some(due.clone()).filter(|due| branch.id != current || !causes.contains(&due))
        });
        self.change(scene.document, &commands).map(drop)
    }
}

/// Whether a command tunes the scene, and is not something that happens in it.
fn is_lasting(Scheduled { tick, command }: &Scheduled) -> bool {
    match command {
        Command::Set {
            path:
                Path::Agent(_, AgentField::Layer(layer)) | Path::Coach(_, layer) | Path::Rule(layer),
            ..
        } => layer.part == Part::Params,
        Command::Set { path: Path::Agent(_, field), .. } => {
            *tick == 0
                || matches!(
                    field,
                    AgentField::Body(_) | AgentField::Goal | AgentField::Target | AgentField::Team
                )
        }
        Command::Set { .. } | Command::Paint { .. } => true,
        _ => *tick == 0,
    }
}
