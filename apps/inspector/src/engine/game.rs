//! The way out of a game's recording and back into the game: restaging, and saving to its kinds file.

use super::baseline::Baseline;
use super::{Engine, Fallible, stack_path};
use crate::notice::Notice;
use crate::work::Progress;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickscope_core::edit::{self, AgentField, Part};
use tickscope_core::outline::merged;
use tickscope_core::{Command, Frame, Scheduled, Setup};
use tickscope_scenario::{Document, Edit, write_scenario};
use tickscope_timeline::{RestageOptions, Timeline};

/// What the ghosts of a restaged scenario are called.
pub(crate) const RECORDING: &str = "the recording";

/// A scene as it was opened, or as it was last sent to its game.
pub(super) struct Sent {
    start: Arc<Document>,
    sets: Vec<Scheduled>,
    /// The start with those written in.
    tuned: Arc<Document>,
}

impl Sent {
    pub(super) fn opened(document: &Arc<Document>) -> Self {
        Self { start: document.clone(), sets: Vec::new(), tuned: document.clone() }
    }
}

impl Engine {
    /// Writes the moment that is shown as a scenario, and has that opened.
    pub(super) fn restage(&mut self, path: PathBuf) -> Fallible {
        let restaging = self.timeline.restage(self.now, &RestageOptions::default())?;
        self.write_and_open(&restaging.setup, path)?;
        self.news
            .notices
            .extend(restaging.notes.iter().map(|it| Notice::warning(format!("Note: {it}"))));
        Ok(())
    }

    pub(super) fn write_and_open(&mut self, setup: &Setup, path: PathBuf) -> Fallible {
        self.keep_apart(&path)?;
        write_scenario(setup, &path)?;
        self.news.open = Some(path);
        Ok(())
    }

    /// Refuses to write a new scenario over a file of this run.
    pub(super) fn keep_apart(&self, path: &Path) -> Fallible {
        let is_same = |other: &Path| {
            other.canonicalize().is_ok_and(|it| path.canonicalize().ok() == Some(it))
        };
        match self.kinds_file().into_iter().chain([self.place.path()]).any(is_same) {
            true => {
                Err(format!("{} is in use by this run; choose another name", path.display()).into())
            }
            false => Ok(()),
        }
    }

    /// In a restaged scenario, shows everyone on their recorded trails as ghosts.
    pub(super) fn compare_with_recording(&mut self) -> Fallible {
        let mut setup = Setup::clone(self.timeline.setup());
        let Some(restaged) = setup.restaged.as_mut().map(Arc::make_mut) else { return Ok(()) };
        restaged.follow = restaged.agents.keys().cloned().collect();
        // An exported test has only the trails that are followed.
        if restaged.agents.values().all(|agent| !agent.trail.is_empty()) {
            setup.plugins = Some(Vec::new());
            let ghosts = Timeline::new(&self.registry, setup)?;
            self.baseline = Some(Baseline::Run(RECORDING.to_owned(), Box::new(ghosts)));
            self.revision += 1;
        }
        Ok(())
    }

    /// The file that the game was watching.
    pub(super) fn kinds_file(&self) -> Option<&Path> {
        let restaged = self.timeline.setup().restaged.as_ref();
        let recorded = self.timeline.recording().and_then(|recording| recording.kinds_file());
        recorded.or(restaged.and_then(|it| it.kinds_file.as_deref()).map(Path::new))
    }

    /// Whether a restaged scenario may have been tuned since it was opened or last sent.
    pub(super) fn has_tuning(&self) -> bool {
        let both =
            self.scene.as_ref().zip(self.sent.as_ref()).filter(|_| self.kinds_file().is_some());
        both.is_some_and(|(scene, sent)| {
            !Arc::ptr_eq(&scene.document, &sent.start) || self.sets() != sent.sets
        })
    }

    /// The commands of this branch that set a value.
    fn sets(&self) -> Vec<Scheduled> {
        let commands = self.timeline.current().commands.iter();
        commands.filter(|due| matches!(due.command, Command::Set { .. })).cloned().collect()
    }

    /// Saves edits of a game's growing recording to its kinds file, and goes to the newest tick.
    pub(super) fn tune_game(&mut self, commands: Vec<Command>) -> Fallible {
        let values = self.timeline.snapshot(self.now)?;
        let tuning = |command| {
            let Command::Set { path, value } = command else { return None };
            let path = for_kind(path, values.parts().1)?;
            Some(Tuning { old: values.get(&path).ok(), new: value, path })
        };
        let refusal = "only the parameters, stacks and bodies of kinds can be saved to the game";
        self.save_to_game(commands.into_iter().map(tuning).collect::<Option<_>>().ok_or(refusal)?)?;
        self.seek(self.timeline.current().history.range().end.saturating_sub(1))
    }

    /// Saves all that has been tuned in a restaged scenario and not yet sent, at its start or in this branch.
    pub(super) fn send_tuning(&mut self, progress: &Progress) -> Fallible {
        let tuned = self.tuned(progress)?.document();
        let first = self.sent.as_ref().map_or(tuned.clone(), |sent| sent.tuned.clone());
        let edits = first.differences(&tuned).into_iter().filter_map(|difference| {
            let own = difference.label.parse().ok()?;
            let (old, new) = (first.get(&own).ok(), tuned.get(&own).ok()?);
            Some(Tuning { path: for_kind(own, tuned.frame())?, old, new })
        });
        let edits: Vec<_> = edits.collect();
        if edits.is_empty() {
            return Err("no parameter, stack or body differs from what the game has".into());
        }
        self.save_to_game(edits)?;
        self.sent = Some(Sent { start: self.scene()?.document, sets: self.sets(), tuned });
        Ok(())
    }

    fn save_to_game(&mut self, tunings: Vec<Tuning>) -> Fallible {
        let path = self.kinds_file().ok_or("the game was watching no kinds file")?.to_owned();
        let kinds = Document::load_kinds(&path, &self.registry)?;
        let mut commands = Vec::from_iter(tunings.into_iter().map(|it| it.command_for(&kinds)));
        commands.dedup();
        kinds.edited(&Vec::from_iter(commands.iter().cloned().map(Edit::Start)))?.write()?;
        let saved = Vec::from_iter(commands.iter().map(crate::session::describe)).join("; ");
        self.news.notices.push(Notice::info(format!("Saved {saved} to {}", path.display())));
        Ok(())
    }
}

/// A change of one value.
struct Tuning {
    path: edit::Path,
    old: Option<Value>,
    new: Value,
}

impl Tuning {
    /// The rest of a stack stays as the file has it, and does not take what the game had set.
    fn command_for(self, kinds: &Document) -> Command {
        let is_stack =
            matches!(self.path, edit::Path::KindLayer(kind, _) if self.path == stack_path(kind));
        let value = match self.old.zip(kinds.get(&self.path).ok()).filter(|_| is_stack) {
            Some((old, written)) => merged(&old, &self.new, &written),
            None => self.new,
        };
        Command::Set { path: self.path, value }
    }
}

/// The path as a kinds file can hold it. What is set for an agent is set for its kind.
fn for_kind(path: edit::Path, frame: &Frame) -> Option<edit::Path> {
    use edit::Path::{Agent, Coach, KindBody, KindLayer, KindProps, Plugin};
    Some(match path {
        Agent(name, AgentField::Layer(layer)) if layer.part == Part::Params => {
            KindLayer(frame.named(&name)?.kind, layer)
        }
        Agent(name, AgentField::Body(fields)) => KindBody(frame.named(&name)?.kind, fields),
        Coach(_, ref layer) if layer.part == Part::Params => path,
        KindLayer(..) | KindBody(..) | KindProps(..) | Plugin(_) => path,
        _ => return None,
    })
}
