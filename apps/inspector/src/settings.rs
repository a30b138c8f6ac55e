//! What is remembered from one day to the next. eframe keeps the window's size and place.

use crate::panels::{List, Panels, Tab};
use egui::{Context, ThemePreference};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use tickscope_core::Label;
use tickscope_scene::{Options, Scope};

const KEY: &str = "tickscope";
const MOST_RECENT: usize = 10;
const ZOOMS: RangeInclusive<f32> = 0.5..=3.0;
const SCOPES: [Scope; 3] = [Scope::UnlessCrowded, Scope::Everyone, Scope::Selected];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// Files that have been opened or saved, the latest first.
    pub(crate) recent: Vec<PathBuf>,
    tabs: (List, Tab),
    sizes: BTreeMap<String, f32>,
    theme: Option<ThemePreference>,
    zoom: f32,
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

    pub(crate) fn save(
        &mut self,
        storage: &mut dyn eframe::Storage,
        ctx: &Context,
        panels: &Panels,
    ) {
        (self.tabs, self.sizes) = (panels.tabs(), panels.sizes.clone());
        (self.theme, self.zoom) = (Some(ctx.options(|it| it.theme_preference)), ctx.zoom_factor());
        let options = &panels.viewport.options;
        let Options { labels, trails, grid, facts, all_facts, .. } = *options;
        let scope = SCOPES.iter().position(|scope| *scope == options.scope).unwrap_or_default();
        let hidden = options.hidden.iter().copied().collect();
        self.drawing = Some(Drawing { hidden, scope, labels, trails, grid, facts, all_facts });
        eframe::set_value(storage, KEY, self);
    }

    pub(crate) fn apply_to(&self, ctx: &Context, panels: &mut Panels) {
        panels.set_tabs(self.tabs);
        panels.sizes =
            self.sizes.clone().into_iter().filter(|(_, size)| size.is_finite()).collect();
        self.theme.into_iter().for_each(|theme| ctx.set_theme(theme));
        if ZOOMS.contains(&self.zoom) {
            ctx.set_zoom_factor(self.zoom);
        }
        let options = &mut panels.viewport.options;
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
