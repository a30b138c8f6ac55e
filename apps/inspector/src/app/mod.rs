//! The window: one frame takes in finished work, draws the panels, and carries out their actions.

mod act;
mod picture;

use crate::action::{Action, Actions};
use crate::dialogs::{Dialogs, Leave};
use crate::engine::{Engine, Focus};
use crate::notice::{Notice, Notices};
use crate::panels::Panels;
use crate::session::{Opened, Session, Waiting};
use crate::work::{Pending, Watcher, Workers};
use crate::{Gallery, keys, look};
use egui::{Context, Ui, ViewportCommand};
use std::path::PathBuf;
use tickscope_core::{Registry, Tick};
use tickscope_open::RunSource;

/// A run that has been read, and what there was to say in reading it.
type FirstReport = (Opened, Vec<Notice>);

/// The inspector as an [`eframe::App`]. [`crate::run`] opens one; build it yourself to drive it
/// from a test, or to choose the window's options.
pub struct Inspector {
    registry: Registry,
    gallery: Gallery,
    workers: Workers,
    session: Option<Session>,
    /// The present run stays until this has loaded.
    opening: Option<Pending<Result<FirstReport, String>>>,
    /// With no run open, a file that would not load is tried again when it changes.
    retry: Option<(RunSource, Watcher)>,
    /// Other errands, each of which ends with a word to the user.
    errand: Option<Pending<Notice>>,
    panels: Panels,
    pub(crate) dialogs: Dialogs,
    notices: Notices,
    /// What to do once the save that is under way has worked.
    after_save: Option<Leave>,
    may_close: bool,
    title: String,
    jobs_seen: u64,
}

impl Inspector {
    /// An inspector that opens the first scenario of the gallery, playing.
    pub fn new(ctx: &Context, registry: Registry, gallery: Gallery) -> Self {
        look::install(ctx);
        let workers = Workers::new(ctx);
        let mut inspector = Self {
            registry,
            dialogs: Dialogs::new(&workers),
            workers,
            session: None,
            opening: None,
            retry: None,
            errand: None,
            panels: Panels::default(),
            notices: Notices::default(),
            after_save: None,
            may_close: false,
            title: String::new(),
            jobs_seen: 0,
            gallery,
        };
        if let Some(first) = inspector.gallery.first() {
            inspector.load(first);
        }
        inspector
    }

    /// Opens a scenario or a recording as the File menu does: it asks about unsaved work, and a
    /// file that cannot be opened leaves the present run as it is.
    pub fn open(&mut self, path: impl Into<PathBuf>) {
        self.leave(Leave::Open(RunSource::File(path.into())));
    }

    /// The tick that is shown.
    pub fn tick(&self) -> Option<&Tick> {
        self.session.as_ref().map(Session::tick)
    }

    /// For tests: blocks until all background work is done, and says whether there has been any
    /// since the last call, so that the next frame has more to show.
    pub fn wait_for_work(&mut self) -> bool {
        let file_changed = self.session.as_ref().is_some_and(Session::look_at_files)
            || self.retry.as_ref().is_some_and(|(_, file)| file.look());
        let jobs = self.workers.wait();
        std::mem::replace(&mut self.jobs_seen, jobs) != jobs || file_changed
    }

    fn load(&mut self, place: RunSource) {
        let registry = self.registry.clone();
        self.retry = self
            .session
            .is_none()
            .then(|| (place.clone(), self.workers.watch(vec![place.path().to_owned()])));
        self.opening = Some(self.workers.errand(move |progress| {
            let mut engine = Engine::open(registry, place.clone()).map_err(|it| it.to_string())?;
            let (view, news) = engine.report(&Focus::default(), progress);
            let cause = || news.notices.iter().map(Notice::text).collect::<String>();
            Ok((Opened { place, engine, view: view.ok_or_else(cause)? }, news.notices))
        }));
    }

    fn receive(&mut self, ctx: &Context) {
        if let Some((place, _)) = self.retry.take_if(|(_, file)| file.take_change()) {
            self.load(place);
        }
        match Pending::take(&mut self.opening) {
            Some(Ok((opened, notices))) => {
                let session = Session::new(ctx, &self.workers, &self.registry, opened);
                self.panels.open(&session, &self.gallery);
                self.notices.clear_errors();
                notices.into_iter().for_each(|notice| self.notices.add(notice));
                (self.session, self.retry) = (Some(session), None);
            }
            Some(Err(error)) => self.notices.add(Notice::error(error)),
            None => {}
        }
        let news = self.session.as_mut().map(|session| session.receive(ctx)).unwrap_or_default();
        let crash = self.workers.take_crash().map(|message| {
            Notice::error(format!("Background work failed, which is a bug in Tickscope: {message}"))
        });
        for notice in news.notices.into_iter().chain(Pending::take(&mut self.errand)).chain(crash) {
            self.after_save.take_if(|_| notice.is_error());
            self.notices.add(notice);
        }
        if let Some(leave) = self.after_save.take_if(|_| news.saved) {
            self.leave_now(leave);
        }
    }

    /// What the user did outside any panel.
    fn window_actions(&mut self, ctx: &Context) -> Actions {
        let mut actions: Actions = keys::pressed(ctx).into_iter().map(Action::Do).collect();
        let dropped =
            ctx.input(|input| input.raw.dropped_files.first().map(|it| it.path().to_owned()));
        actions.extend(dropped.map(|path| Action::Open(RunSource::File(path))));
        let closing = ctx.input(|input| input.viewport().close_requested());
        if closing && !self.may_close && self.has_unsaved_work() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leave(Leave::Quit);
        }
        actions
    }

    fn has_unsaved_work(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.view.unsaved)
    }

    fn waiting(&mut self, ctx: &Context) -> Option<Waiting> {
        let opening = self.opening.as_ref().and_then(|opening| opening.slow_progress(ctx));
        opening.map(|share| Waiting::For("Loading", share)).or(self.session.as_mut()?.waiting(ctx))
    }

    fn update_window(&mut self, ctx: &Context) {
        let mark = if self.has_unsaved_work() { "*" } else { "" };
        let run = self.session.as_ref().map(|session| format!("{}{mark} - ", session.title()));
        let title = format!("{}Tickscope", run.unwrap_or_default());
        if title != self.title {
            self.title.clone_from(&title);
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
        if self.may_close {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

impl eframe::App for Inspector {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        self.receive(ctx);
        let mut actions = self.window_actions(ctx);

        let waiting = self.waiting(ctx);
        let run = self.session.as_ref().ok_or(self.opening.is_some());
        let centre = self.panels.show(ui, run, &self.gallery, waiting, &mut actions);
        self.notices.show(ctx, centre);
        if let Some(answer) = self.dialogs.show(ctx) {
            self.answer(ctx, answer);
        }

        if let Some(session) = &mut self.session {
            // A drag says on every frame that it is still going on.
            (session.focus.scrubbing, session.focus.preview) = (false, None);
            session.focus.editing = self.panels.is_editing();
        }
        for action in actions {
            self.act(ctx, action);
            ctx.request_repaint();
        }
        let holds_play = self.panels.viewport.is_editing() || self.dialogs.is_open();
        if let Some(session) = &mut self.session {
            session.send(ctx, (!holds_play).then(|| keys::held(ctx)));
            self.panels.keep_in_view(session);
        }
        self.update_window(ctx);
    }
}
