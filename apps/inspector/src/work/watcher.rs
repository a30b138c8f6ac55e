//! Notices that files have changed, without waking the window until they do.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

/// How often the files are looked at.
const INTERVAL: Duration = Duration::from_millis(250);

/// Its thread ends when it is dropped.
pub(crate) struct Watcher(Arc<Mutex<Files>>);

struct Files {
    stamps: Vec<(PathBuf, Stamp)>,
    changed: bool,
}

/// A file's time and length; nothing if it is missing.
type Stamp = Option<(SystemTime, u64)>;

impl Watcher {
    pub(crate) fn new(ctx: &egui::Context, paths: Vec<PathBuf>) -> Self {
        let mut files =
            Files { stamps: paths.into_iter().map(|path| (path, None)).collect(), changed: false };
        files.look();
        files.changed = false;
        let watcher = Self(Arc::new(Mutex::new(files)));
        let (files, ctx) = (Arc::downgrade(&watcher.0), ctx.clone());
        std::thread::spawn(move || {
            while let Some(watcher) = files.upgrade().map(Self) {
                let changed = watcher.files().look();
                if changed {
                    ctx.request_repaint();
                }
                drop(watcher);
                std::thread::sleep(INTERVAL);
            }
        });
        watcher
    }

    /// Looks now, without waiting for the thread, and says whether a change is waiting.
    pub(crate) fn look(&self) -> bool {
        let mut files = self.files();
        files.look();
        files.changed
    }

    /// Whether a file has changed since this was last asked.
    pub(crate) fn take_change(&self) -> bool {
        std::mem::take(&mut self.files().changed)
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files {
    /// Says whether anything is new.
    fn look(&mut self) -> bool {
        let mut changed = false;
        for (path, stamp) in &mut self.stamps {
            let now = path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
            // An editor may remove a file for a moment as it saves.
            changed |= now.is_some() && now != *stamp;
            *stamp = now.or(*stamp);
        }
        self.changed |= changed;
        changed
    }
}
