//! Watching a kinds file, on a thread of its own so that no frame waits for the disk.

use crate::scenario::{Files, Folder, ScenarioError, load_kinds};
use crate::{Registry, Setup};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(100);

type Loaded = Result<Setup, ScenarioError>;

pub(super) struct KindsFile {
    pub(super) path: PathBuf,
    newest: Arc<Mutex<Option<Loaded>>>,
    /// Dropping it ends the thread.
    _alive: Sender<()>,
}

impl KindsFile {
    /// Also gives the kinds as they are now.
    pub(super) fn watch(
        path: &Path,
        registry: &Registry,
    ) -> Result<(Self, Setup), Box<dyn std::error::Error + Send + Sync>> {
        let (path, registry) = (std::path::absolute(path)?, registry.clone());
        // The bytes are compared, since a file's time may be too coarse to show a quick change.
        let read = |path: &Path| Folder::default().read(path).ok();
        let mut taken = read(&path);
        let setup = load_kinds(&path, &registry)?;
        let (alive, ended) = channel();
        let file = Self { path: path.clone(), newest: Arc::default(), _alive: alive };
        let (newest, mut seen) = (file.newest.clone(), taken.clone());
        let watch = move || {
            while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let before = std::mem::replace(&mut seen, read(&path));
                // An editor takes a moment to write a file, and may remove it meanwhile.
                if seen == before && seen != taken {
                    let loaded = load_kinds(&path, &registry);
                    *newest.lock().unwrap_or_else(PoisonError::into_inner) = Some(loaded);
                    taken = before;
                }
            }
        };
        std::thread::Builder::new().name("kinds file".to_owned()).spawn(watch)?;
        Ok((file, setup))
    }

    /// What it loads as, if it has changed since this was last asked.
    pub(super) fn take_change(&self) -> Option<Loaded> {
        self.newest.try_lock().ok()?.take()
    }
}
