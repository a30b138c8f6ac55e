//! The layout of the window. Each panel reads the session and pushes actions.

mod agents;
mod banners;
mod branches;
mod compare;
mod decision;
mod edit;
mod faults;
mod gallery;
pub(crate) mod help;
mod menu;
mod plot;
mod query;
mod selection;
mod strip;
mod transport;
mod tree;

use crate::Gallery;
use crate::action::{Action, Actions};
use crate::engine::Subject;
use crate::look::{Palette, widgets};
use crate::session::{Session, Waiting};
use crate::viewport::{self, Shown, Viewport};
use egui::{CentralPanel, Context, Frame, Margin, Panel, Rect, Ui};
use tickscope_core::Source;
use tickscope_scene::Picture;

/// The row of buttons over the timeline, with the panel's margins.
const TRANSPORT_HEIGHT: f32 = 38.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum List {
    #[default]
    Gallery,
    Agents,
    Faults,
    Branches,
}

/// What the panels remember between frames. None of it is part of the run.
#[derive(Default)]
pub(crate) struct Panels {
    pub(crate) viewport: Viewport,
    list: List,
    agents: agents::Agents,
    selection: selection::Selection,
    query: query::QueryBar,
    strip: strip::Strip,
    /// The selection is to be brought into view, once the playhead has arrived.
    reveal: bool,
}

impl Panels {
    /// Starts afresh for another run.
    pub(crate) fn open(&mut self, session: &Session, gallery: &Gallery) {
        self.viewport.open(session.setup());
        (self.agents, self.query, self.strip) = Default::default();
        let listed = gallery.examples.iter().any(|it| it.place.path() == session.place.path());
        if !listed && self.list == List::Gallery {
            self.list = List::Agents;
        }
    }

    /// Draws the window, and returns the place of the viewport. With no run, `run` says whether
    /// one is loading.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        run: Result<&Session, bool>,
        gallery: &Gallery,
        waiting: Option<Waiting>,
        actions: &mut Actions,
    ) -> Rect {
        let palette = Palette::of(ui);
        let frame = |x, y| Frame::new().fill(palette.panel).inner_margin(Margin::symmetric(x, y));
        // A large screen gives some of its room to the panels, and remembers their sizes apart.
        let size = ui.available_size();
        let is_large = size.x > 1700.0 && size.y > 950.0;
        let roomy = if is_large { 1.25 } else { 1.0 };
        let side = |panel: Panel, usual: f32| {
            let range = 0.85 * usual..=(0.36 * size.x).max(usual);
            panel.frame(frame(8, 4)).default_size(usual * roomy).size_range(range)
        };
        let bar = Panel::top("menu").frame(frame(6, 3));
        bar.show(ui, |ui| menu::show(ui, run.ok(), waiting, actions));
        if let Ok(session) = run {
            let panel = side(Panel::right(("selection", is_large)), 330.0);
            panel.show(ui, |ui| self.selection.show(ui, session, actions));
            let below = |panel: Panel, usual: f32, least: f32| {
                let panel = panel.frame(frame(8, 5)).resizable(true).default_size(usual * roomy);
                let most = (0.3 * size.y).max(usual);
                panel.size_range(least.min(most)..=most)
            };
            if !session.plots.is_empty() {
                let span = self.strip.span(session);
                below(Panel::bottom(("plot", is_large)), 130.0, 90.0)
                    .show(ui, |ui| plot::show(ui, session, span, actions));
            }
            below(
                Panel::bottom(("timeline", is_large)),
                146.0,
                TRANSPORT_HEIGHT + strip::least_height(session),
            )
            .show(ui, |ui| self.timeline(ui, session, actions));
        }
        side(Panel::left(("lists", is_large)), 244.0)
            .show(ui, |ui| self.lists(ui, run.ok(), gallery, actions));
        let centre = CentralPanel::no_frame().frame(Frame::new().fill(palette.sunken));
        let centre = centre.show(ui, |ui| match run {
            Ok(session) => self.centre(ui, session, actions),
            Err(loading) => banners::nothing_open(ui, loading),
        });
        banners::drop_target(ui);
        centre.response.rect
    }

    pub(crate) fn is_editing(&self) -> bool {
        self.selection.is_editing()
    }

    pub(crate) fn focus_query(&self, ctx: &Context) {
        query::focus(ctx);
    }

    pub(crate) fn reveal_selection(&mut self) {
        self.reveal = true;
    }

    pub(crate) fn keep_in_view(&mut self, session: &Session) {
        if session.heading_for.is_none() && std::mem::take(&mut self.reveal) {
            let agent = shown(session).selected.and_then(|id| session.tick().frame.agent(id));
            agent.inspect(|agent| self.viewport.reveal(agent.at()));
        }
    }

    pub(crate) fn picture(&self, session: &Session) -> Picture {
        self.viewport.picture(shown(session))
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
            (List::Agents, "Agents", 0),
            (List::Faults, "Faults", session.findings.faults.found.len()),
            (List::Branches, "Branches", if branches > 1 { branches } else { 0 }),
        ];
        widgets::tabs(ui, &mut self.list, &tabs);
        ui.push_id(self.list as u8, |ui| match self.list {
            List::Gallery => gallery::show(ui, gallery, Some(session.place.path()), actions),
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
        actions.extend(self.viewport.show(ui, shown(session)).map(|action| match action {
            viewport::Action::Select(id) => Action::Select(
                id.and_then(|id| Subject::of(Source::Agent(id), &session.tick().frame)),
            ),
            viewport::Action::Edit(edit) => Action::Edit(edit.into()),
        }));
    }
}

fn shown(session: &Session) -> Shown<'_> {
    let view = &session.view;
    Shown {
        tick: &view.tick,
        setup: &view.setup,
        trails: Some(&view.trails),
        ghost: view.ghost.as_deref(),
        selected: session.subject().and_then(|subject| subject.agent(&view.tick.frame)),
        editable: session.has_world(),
    }
}
