//! All that differs from the file, and saving or taking back some of it.

use super::{Engine, Fallible, Scene};
use crate::work::Progress;
use std::path::PathBuf;
use std::sync::Arc;
use tickscope_core::edit::{AgentField, Part, Path};
use tickscope_core::{Command, Scheduled};
use tickscope_scenario::{Difference, Document, Edit};

/// One difference from the file.
#[derive(Clone)]
pub(crate) struct Change {
    pub(crate) difference: Difference,
    /// The tick of the last edit in the run that has a part in it. With none, it is a change to the start.
    pub(crate) tick: Option<u64>,
}

/// The scene as it would be with the edits of the branch saved into it.
#[derive(Clone)]
pub(super) struct Tuned {
    of: (Scene, Arc<Vec<Scheduled>>),
    /// Without the player's input, and with it.
    documents: [Arc<Document>; 2],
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
        let mut with_input = document.clone();
        if !input.is_empty() {
            with_input = Arc::new(document.edited(&[Edit::Schedule(input.clone())])?);
            effects.push((input, document.differences(&with_input)));
        }
        let change = |difference: Difference| {
            let causes = effects
                .iter()
                .filter(|(_, effect)| effect.iter().any(|it| it.overlaps(&difference)));
            Change {
                tick: causes.filter_map(|(commands, _)| Some(commands.first()?.tick)).max(),
                difference,
            }
        };
        let mut changes: Vec<_> =
            scene.saved.differences(&with_input).into_iter().map(change).collect();
        // The run may set a value back to the file's, and the start still differs.
        let is_hidden = |own: &Difference| !changes.iter().any(|it| it.difference.overlaps(own));
        let hidden: Vec<_> =
            scene.saved.differences(&scene.document).into_iter().filter(is_hidden).collect();
        changes.extend(hidden.into_iter().map(|difference| Change { difference, tick: None }));
        let changes = changes.into();
        let tuned = Tuned {
            of: (scene, commands),
            documents: [document, with_input],
            effects: effects.into(),
            changes,
        };
        Ok(self.tuned.insert(tuned).clone())
    }

    /// An edit in the run that is saved becomes part of the scene, and is dropped from every branch.
    pub(super) fn save_changes(
        &mut self,
        chosen: &[Difference],
        to: Option<PathBuf>,
        progress: &Progress,
    ) -> Fallible {
        self.catch_up_with_file(to.as_deref())?;
        let Tuned { of: (scene, _), documents, effects, changes } = self.tuned(progress)?;
        let unsaved =
            changes.iter().filter(|it| it.tick.is_none() || !chosen.contains(&it.difference));
        let left: Vec<_> = unsaved.map(|it| &it.difference).collect();
        let saved = scene.saved.edited(&[Edit::Copy(chosen.to_vec())])?;
        let document = match documents.into_iter().find(|document| document.reads_as(&saved)) {
            Some(document) => document,
            None => Arc::new(scene.document.edited(&[Edit::Copy(chosen.to_vec())])?),
        };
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

    /// Goes back to what the file says, in the scene and in this branch.
    pub(super) fn revert(&mut self, difference: &Difference, progress: &Progress) -> Fallible {
        let Tuned { of: (scene, _), effects, .. } = self.tuned(progress)?;
        let own = scene.saved.differences(&scene.document);
        let back =
            own.iter().filter(|it| it.overlaps(difference)).map(Difference::reversed).collect();
        let document = scene.document.edited(&[Edit::Copy(back)])?;
        let causes =
            effects.iter().filter(|(_, effect)| effect.iter().any(|it| it.overlaps(difference)));
        let (causes, current): (Vec<_>, _) =
            (causes.flat_map(|(commands, _)| commands).collect(), self.timeline.current().id);
        let commands = self.commands_with(|branch, due| {
            Some(due.clone()).filter(|due| branch.id != current || !causes.contains(&due))
        });
        self.change(Arc::new(document), &commands).map(drop)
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
