//! A copy of unsaved work on disk, for after a crash.
//!
//! Each window locks a numbered slot in one folder. A backup in a slot that nobody has locked was left by a crash.

use crate::engine::View;
use crate::session::Session;
use crate::work::{Pending, Worker, Workers};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use tickscope_core::Scheduled;
use tickscope_open::RunSource;
use tickscope_scenario::{Document, Files, Folder, write_atomically, write_commands};
use tickscope_timeline::{Branch, BranchId};

/// More windows than this, or backups that nobody has answered for, get no slot.
const SLOTS: usize = 32;
const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Backup {
    version: u32,
    pub(crate) title: String,
    /// The scenario or recording: on disk, or in the gallery.
    pub(crate) path: PathBuf,
    /// The scenario's text as it was saved, and as it was edited.
    pub(crate) scene: Option<[String; 2]>,
    /// All but the recorded ones, oldest first.
    pub(crate) branches: Vec<BranchBackup>,
    pub(crate) current: String,
    pub(crate) tick: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BranchBackup {
    pub(crate) name: String,
    /// The branch that it leaves. In a recording, that is a recorded one.
    pub(crate) from: Option<String>,
    pub(crate) forked_at: u64,
    pub(crate) commands: Vec<Value>,
}

struct Slot {
    file: PathBuf,
    _lock: File,
}

/// What a backup is made from. Cloning and comparing it are cheap.
#[derive(Clone, Default)]
struct Work {
    scene: Option<[Arc<Document>; 2]>,
    branches: Vec<(String, Arc<Vec<Scheduled>>)>,
    /// The branch and tick that are shown, unless it is playing.
    paused_at: Option<(BranchId, u64)>,
}

pub(crate) struct Recovery {
    own: Slot,
    /// What a crash has left, until the user has answered for it.
    found: Option<(Slot, Backup)>,
    written: Option<Work>,
    worker: Worker<()>,
    writing: Option<Pending<Result<(), String>>>,
    has_complained: bool,
}

impl Recovery {
    /// With a folder that cannot be written, there are no backups.
    pub(crate) fn new(folder: &Path, workers: &Workers) -> Option<Self> {
        fs::create_dir_all(folder).ok()?;
        let (mut own, mut found) = (None, None);
        for number in 0..SLOTS {
            let file = folder.join(format!("{number}.json"));
            let is_wanted = if file.exists() { found.is_none() } else { own.is_none() };
            let Some(slot) = is_wanted.then(|| Slot::lock(file)).flatten() else { continue };
            // One that cannot be read is left for a release that can, or for a person.
            match slot.file.exists() {
                true => found = slot.read().map(|backup| (slot, backup)),
                false => own = Some(slot),
            }
        }
        Some(Self {
            own: own?,
            found,
            written: None,
            worker: workers.spawn(()),
            writing: None,
            has_complained: false,
        })
    }

    pub(crate) fn found(&self) -> Option<&Backup> {
        self.found.as_ref().map(|(_, backup)| backup)
    }

    pub(crate) fn discard_found(&mut self) {
        self.found.take().inspect(|(slot, _)| drop(fs::remove_file(&slot.file)));
    }

    /// Goes on in the slot of the backup that has been restored, so that the work is never without one.
    pub(crate) fn adopt_found(&mut self) {
        self.clear();
        if let Some((slot, _)) = self.found.take() {
            (self.own, self.written) = (slot, Some(Work::default()));
        }
    }

    /// Keeps the backup in step with the run. Gives the cause the first time that it cannot.
    pub(crate) fn follow(&mut self, session: &Session) -> Option<String> {
        let (view, is_settled) = (&session.view, session.heading_for.is_none());
        let failure = Pending::take(&mut self.writing).and_then(Result::err);
        let work = view.unsaved.then(|| Work::of(session));
        if self.writing.is_none() && is_settled && work != self.written {
            let (file, source) =
                (self.own.file.clone(), work.as_ref().map(|_| Source::of(view, session.title())));
            self.writing = Some(self.worker.run(move |(), _| match source {
                Some(source) => source.write(&file).map_err(|error| error.to_string()),
                None => fs::remove_file(file).or(Ok(())),
            }));
            self.written = work;
        }
        failure.filter(|_| !std::mem::replace(&mut self.has_complained, true))
    }

    /// Deletes the backup before it returns.
    pub(crate) fn clear(&mut self) {
        Pending::take_within(&mut self.writing, Duration::from_secs(5));
        self.written.take().inspect(|_| drop(fs::remove_file(&self.own.file)));
    }
}

impl Slot {
    fn lock(file: PathBuf) -> Option<Self> {
        let lock = File::create(file.with_extension("lock")).ok()?;
        lock.try_lock().ok().map(|()| Self { file, _lock: lock })
    }

    fn read(&self) -> Option<Backup> {
        let backup: Backup =
            serde_json::from_slice(&Folder::default().read(&self.file).ok()?).ok()?;
        (backup.version == VERSION).then_some(backup)
    }
}

impl Work {
    fn of(session: &Session) -> Self {
        let view = &session.view;
        Self {
            paused_at: (!session.playback.playing).then(|| (view.branch.id, session.now())),
            scene: view.scene.clone().map(|scene| [scene.saved, scene.document]),
            branches: view
                .branches
                .iter()
                .map(|branch| (branch.name.clone(), branch.commands.clone()))
                .collect(),
        }
    }
}

impl PartialEq for Work {
    fn eq(&self, other: &Self) -> bool {
        let documents =
            |work: &Self| work.scene.as_ref().map(|both| both.each_ref().map(Arc::as_ptr));
        let branches = |work: &Self| {
            Vec::from_iter(
                work.branches.iter().map(|(name, commands)| (name.clone(), Arc::as_ptr(commands))),
            )
        };
        documents(self) == documents(other)
            && branches(self) == branches(other)
            && self.paused_at == other.paused_at
    }
}

/// A backup with all but its branches filled in, and those still to be turned into text.
struct Source {
    backup: Backup,
    branches: Vec<Branch>,
    in_file: Vec<Scheduled>,
}

impl Source {
    fn of(view: &View, title: String) -> Self {
        let path = match &view.place {
            RunSource::File(path) => std::path::absolute(path).unwrap_or(path.clone()),
            built_in => built_in.path().to_owned(),
        };
        let scene = view
            .scene
            .as_ref()
            .map(|scene| [&scene.saved, &scene.document].map(|it| it.text().to_owned()));
        let (current, tick) = (view.branch.name.clone(), view.tick.frame.tick);
        let backup =
            Backup { version: VERSION, title, path, scene, branches: Vec::new(), current, tick };
        Self { backup, branches: view.branches.clone(), in_file: view.in_file.clone() }
    }

    fn write(mut self, file: &Path) -> Result<(), Box<dyn std::error::Error>> {
        let parent =
            |branch: &Branch| self.branches.iter().find(|other| Some(other.id) == branch.parent);
        for branch in self.branches.iter().filter(|branch| !branch.recorded) {
            let (mut from, mut forked_at) = (parent(branch), branch.forked_at);
            while let Some(live) = from.filter(|from| self.backup.scene.is_none() && !from.recorded)
            {
                (from, forked_at) = (parent(live), forked_at.min(live.forked_at));
            }
            let own: Vec<_> =
                branch.commands.iter().filter(|due| !self.in_file.contains(due)).cloned().collect();
            let (name, from) = (branch.name.clone(), from.map(|from| from.name.clone()));
            self.backup.branches.push(BranchBackup {
                name,
                from,
                forked_at,
                commands: write_commands(&own)?,
            });
        }
        Ok(write_atomically(file, &serde_json::to_vec(&self.backup)?)?)
    }
}
