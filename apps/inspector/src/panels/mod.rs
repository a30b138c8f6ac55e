//! The layout of the window. Each panel reads the session and pushes actions.

mod agents;
mod banners;
mod branches;
mod changes;
mod compare;
mod decision;
mod edit;
mod faults;
mod gallery;
pub(crate) mod help;
mod looks;
mod menu;
mod other;
mod plot;
mod query;
mod regions;
mod scene;
mod searches;
mod selection;
mod stack;
mod strip;
mod trails;
mod transport;
mod tree;

pub(crate) use scene::expectation_line;
pub(crate) use selection::Tab;

use crate::Gallery;
use crate::action::{Action, Actions};
use crate::engine::{Places, Subject};
use crate::look::{Palette, widgets};
use crate::session::{Session, Waiting};
use crate::viewport::{self, Shown, Viewport};
use egui::{CentralPanel, Context, Frame, Margin, Panel, Rect, Ui};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use tickscope_core::Source;
use tickscope_scene::Picture;

/// The row of buttons over the timeline, with the panel's margins.
const TRANSPORT_HEIGHT: f32 = 38.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum List {
    #[default]
    Gallery,
    Scene,
    Agents,
    Faults,
    Branches,
}

/// What the panels remember between frames. None of it is part of the run.
#[derive(Default)]
pub(crate) struct Panels {
    pub(crate) viewport: Viewport,
    /// The width or height that each panel was left with.
    pub(crate) sizes: BTreeMap<String, f32>,
    pub(crate) shows_cost: bool,
    list: List,
    agents: agents::Agents,
    selection: selection::Selection,
    query: query::QueryBar,
    strip: strip::Strip,
    /// The selection is to be brought into view, once the playhead has arrived.
    reveal: bool,
    /// The subject on the last frame.
    selected: Option<Subject>,
}

impl Panels {
    /// Starts afresh for another run.
    pub(crate) fn open(&mut self, session: &Session, gallery: &Gallery) {
        self.viewport.open(session.setup());
        (self.agents, self.query, self.strip) = Default::default();
        let listed = gallery.examples.iter().any(|it| it.place.path() == session.place().path());
        self.selection.reset();
        if session.at_start {
            (self.list, self.selection.tab) = (List::Scene, Tab::Values);
        } else if !listed && self.list == List::Gallery {
            self.list = List::Agents;
        }
    }

    /// Draws the window, and returns the place of the viewport. With no run, `run` says whether
    /// one is loading.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        run: Result<&Session, bool>,
        (gallery, recent): (&Gallery, &[PathBuf]),
        waiting: Option<Waiting>,
        actions: &mut Actions,
    ) -> Rect {
        let palette = Palette::of(ui);
        let frame = |x, y| Frame::new().fill(palette.panel).inner_margin(Margin::symmetric(x, y));
        // A large screen gives some of its room to the panels, and remembers their sizes apart.
        let size = ui.available_size();
        let is_large = size.x > 1700.0 && size.y > 950.0;
        let roomy = if is_large { 1.25 } else { 1.0 };
        let key = |name: &str| if is_large { format!("{name}, large") } else { name.to_owned() };
        let mut sizes = std::mem::take(&mut self.sizes);
        let side = |panel: Panel, usual: f32, left_at: Option<&f32>| {
            let range = 0.85 * usual..=(0.36 * size.x).max(usual);
            panel
                .frame(frame(8, 4))
                .default_size(left_at.copied().unwrap_or(usual * roomy))
                .size_range(range)
        };
        let bar = Panel::top("menu").frame(frame(6, 3));
        bar.show(ui, |ui| menu::show(ui, run.ok(), recent, waiting, actions));
        if let Ok(session) = run {
            let previewed =
                session.view.refusal.as_ref().filter(|_| session.focus.preview.is_some());
            let settled = session.refusal.as_ref().filter(|_| session.focus.preview.is_none());
            widgets::set_refusal(
                ui.ctx(),
                previewed.or(settled).map(|it| (it.field, it.cause.clone())),
            );
            let panel = side(Panel::right(key("selection")), 330.0, sizes.get(&key("selection")));
            let shown = panel.show(ui, |ui| self.selection.show(ui, session, actions));
            sizes.insert(key("selection"), shown.response.rect.width());
            let mut below =
                |name: &str, usual: f32, least: f32, contents: &mut dyn FnMut(&mut Ui)| {
                    let (wanted, most) = (
                        sizes.get(&key(name)).copied().unwrap_or(usual * roomy),
                        (0.3 * size.y).max(usual),
                    );
                    // A panel never shrinks by itself, so one that its contents stretch is another panel.
                    let stretched = Some(least.min(most) as u32).filter(|_| least > usual);
                    let panel =
                        Panel::bottom((key(name), stretched)).frame(frame(8, 5)).resizable(true);
                    let shown = panel
                        .default_size(wanted)
                        .size_range(least.min(most)..=most)
                        .show(ui, contents);
                    sizes.extend(
                        stretched.is_none().then(|| (key(name), shown.response.rect.height())),
                    );
                };
            if self.shows_cost {
                let span = self.strip.span(session);
                below("cost", 110.0, 80.0, &mut |ui| {
                    strip::cost::show(ui, session, span.clone(), actions)
                });
            }
            if !session.plots.is_empty() {
                let span = self.strip.span(session);
                below("plot", 130.0, 90.0, &mut |ui| {
                    plot::show(ui, session, span.clone(), actions)
                });
            }
            let least = TRANSPORT_HEIGHT + strip::least_height(session);
            below("timeline", 146.0, least, &mut |ui| self.timeline(ui, session, actions));
        }
        let panel = side(Panel::left(key("lists")), 284.0, sizes.get(&key("lists")));
        let shown = panel.show(ui, |ui| self.lists(ui, run.ok(), gallery, actions));
        sizes.insert(key("lists"), shown.response.rect.width());
        self.sizes = sizes;
        let centre = CentralPanel::no_frame().frame(Frame::new().fill(palette.sunken));
        let centre = centre.show(ui, |ui| match run {
            Ok(session) => self.centre(ui, session, actions),
            Err(loading) => banners::nothing_open(ui, loading),
        });
        banners::drop_target(ui);
        centre.response.rect
    }

    /// Has the engine work out what the open tabs need, and no more.
    pub(crate) fn ask_for_what_is_shown(&self, session: &mut Session) {
        let tunes_game = session.tunes_game();
        let (focus, tab) = (&mut session.focus, self.selection.tab);
        focus.editing = matches!(tab, Tab::Values | Tab::Stack) || session.at_start;
        (focus.at_start, focus.tunes_game) = (session.at_start, tunes_game);
        focus.changes = tab == Tab::Changes && session.view.scene.is_some();
        focus.filter = self.agents.query().filter(|_| self.list == List::Agents).map(str::to_owned);
        focus.other.take_if(|_| tab != Tab::Decision);
    }

    pub(crate) fn tabs(&self) -> (List, Tab) {
        (self.list, self.selection.tab)
    }

    pub(crate) fn set_tabs(&mut self, tabs: (List, Tab)) {
        (self.list, self.selection.tab) = tabs;
    }

    pub(crate) fn show_faults(&mut self) {
        self.list = List::Faults;
    }

    pub(crate) fn show_decision(&mut self) {
        self.selection.tab = Tab::Decision;
    }

    pub(crate) fn focus_query(&self, ctx: &Context) {
        query::focus(ctx);
    }

    pub(crate) fn reveal_selection(&mut self) {
        self.reveal = true;
    }

    pub(crate) fn keep_in_view(&mut self, session: &Session) {
        let before = std::mem::replace(&mut self.selected, session.subject().cloned());
        if let Some(Subject::Kind(kind)) =
            self.selected.as_ref().filter(|_| before != self.selected)
        {
            self.viewport.choose_kind(*kind, session.at_start);
            if self.selection.tab != Tab::Stack {
                self.selection.tab = Tab::Values;
            }
        }
        if session.heading_for.is_none() && std::mem::take(&mut self.reveal) {
            let agent = shown(session, &[]).selected.and_then(|id| session.tick().frame.agent(id));
            agent.inspect(|agent| self.viewport.reveal(agent.at()));
        }
    }

    pub(crate) fn picture(&self, session: &Session) -> Picture {
        self.viewport.picture(shown(session, &[]))
    }

    fn lists(
        &mut self,
        ui: &mut Ui,
        run: Option<&Session>,
        gallery: &Gallery,
        actions: &mut Actions,
    ) {
        let Some(session) = run else { return gallery::show(ui, gallery, None, actions) };
        let branches = session.view.branches.len();
        let tabs = [
            (List::Gallery, "Gallery", 0),
            (List::Scene, "Scene", 0),
            (List::Agents, "Agents", 0),
            (List::Faults, "Faults", session.findings.faults.found.len()),
            (List::Branches, "Branches", if branches > 1 { branches } else { 0 }),
        ];
        let list = widgets::tabs(ui, &mut self.list, &tabs);
        ui.push_id(list as u8, |ui| match list {
            List::Gallery => gallery::show(ui, gallery, Some(session.place().path()), actions),
            List::Scene => scene::show(ui, session, gallery, actions),
            List::Agents => self.agents.show(ui, session, actions),
            List::Faults => {
                if faults::show(ui, session, actions) {
                    self.selection.open_layer_at_fault();
                }
            }
            List::Branches => branches::show(ui, session, actions),
        });
    }

    fn timeline(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        ui.horizontal(|ui| {
            ui.set_height(22.0);
            ui.spacing_mut().interact_size.y = 22.0;
            transport::show(ui, session, actions);
            ui.separator();
            self.query.show(ui, session, actions);
        });
        self.strip.show(ui, session, self.query.error(session), actions);
    }

    fn centre(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        banners::show(ui, session, actions);
        let subject = |id| Subject::of(Source::Agent(id), &session.tick().frame);
        let name = |id| Some(session.tick().frame.agent(id)?.name.clone());
        let action = self.viewport.show(ui, shown(session, self.selection.places(session)));
        actions.extend(action.and_then(|action| match action {
            viewport::Action::Select(ids) => {
                Some(Action::Select(ids.into_iter().filter_map(subject).collect()))
            }
            viewport::Action::Toggle(id) => name(id).map(Action::ToggleSelected),
            viewport::Action::AskAbout(id) => Some(Action::AskAbout(name(id))),
            viewport::Action::Edit(viewport::Edit::Set(command)) => Some(Action::EditOne(command)),
            viewport::Action::Edit(edit) => Some(Action::Edit(edit.into(), None)),
        }));
    }
}

fn shown<'a>(session: &'a Session, places: &'a [Places]) -> Shown<'a> {
    let view = &session.view;
    Shown {
        tick: &view.tick,
        setup: &view.setup,
        trails: Some(&view.trails),
        ghost: view.ghost.as_deref(),
        selected: session.subject().and_then(|subject| subject.agent(&view.tick.frame)),
        also_selected: &session.also_selected,
        asked_about: session.focus.other.as_ref().and_then(|name| view.tick.frame.named(name)),
        places,
        gizmos: session.searches.exploration.as_ref().map_or(&[], |it| &it.map),
        editable: session.has_world(),
    }
}
