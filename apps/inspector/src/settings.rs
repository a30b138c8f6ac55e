//! What is remembered from one day to the next. eframe keeps the window, the panels' sizes, the theme and the zoom.

use crate::panels::{List, Tab};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use tickscope_core::Label;
use tickscope_scene::{Options, Scope};

const KEY: &str = "tickscope";
const MOST_RECENT: usize = 10;
const SCOPES: [Scope; 3] = [Scope::UnlessCrowded, Scope::Everyone, Scope::Selected];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// Files that have been opened or saved, the latest first.
    pub(crate) recent: Vec<PathBuf>,
    pub(crate) tabs: (List, Tab),
    drawing: Option<Drawing>,
}

#[derive(Serialize, Deserialize)]
struct Drawing {
    hidden: Vec<Label>,
    /// An index of [`SCOPES`].
    scope: usize,
    labels: bool,
    trails: bool,
    grid: bool,
    facts: bool,
    all_facts: bool,
}

impl Settings {
    /// What cannot be read has its default.
    pub(crate) fn load(storage: &dyn eframe::Storage) -> Self {
        let mut settings: Self = eframe::get_value(storage, KEY).unwrap_or_default();
        settings.recent.truncate(MOST_RECENT);
        settings
    }

    pub(crate) fn save(&mut self, storage: &mut dyn eframe::Storage, options: &Options) {
        let Options { labels, trails, grid, facts, all_facts, .. } = *options;
        let scope = SCOPES.iter().position(|scope| *scope == options.scope).unwrap_or_default();
        let hidden = options.hidden.iter().copied().collect();
        self.drawing = Some(Drawing { hidden, scope, labels, trails, grid, facts, all_facts });
        eframe::set_value(storage, KEY, self);
    }

    pub(crate) fn apply_to(&self, options: &mut Options) {
        let Some(saved) = &self.drawing else { return };
        (options.hidden, options.scope) = (
            saved.hidden.iter().copied().collect(),
            SCOPES.get(saved.scope).copied().unwrap_or_default(),
        );
        (options.labels, options.trails, options.grid) = (saved.labels, saved.trails, saved.grid);
        (options.facts, options.all_facts) = (saved.facts, saved.all_facts);
    }

    pub(crate) fn note_file(&mut self, path: &Path) {
        // A path that is not text could not be written down.
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some())
        else {
            return;
        };
        self.recent.retain(|other| *other != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}
