//! The window: one frame takes in finished work, draws the panels, and carries out their actions.

mod act;
mod opening;
mod picture;

use crate::action::{Action, Actions};
use crate::dialogs::{Dialogs, Leave};
use crate::notice::{Notice, Notices};
use crate::panels::Panels;
use crate::recovery::Recovery;
use crate::session::{Session, Waiting};
use crate::settings::Settings;
use crate::work::{Pending, Watcher, Workers};
use crate::{Gallery, keys, look};
use egui::{Context, Ui, ViewportCommand};
use opening::FirstReport;
use std::path::{Path, PathBuf};
use tickscope_core::{Registry, Tick};
use tickscope_open::RunSource;

/// The inspector as an [`eframe::App`]. [`crate::run`] opens one; build it yourself to drive it
/// from a test, or to choose the window's options.
pub struct Inspector {
    ctx: Context,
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
    settings: Settings,
    recovery: Option<Recovery>,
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
            ctx: ctx.clone(),
            registry,
            dialogs: Dialogs::new(&workers),
            workers,
            session: None,
            opening: None,
            retry: None,
            errand: None,
            panels: Panels::default(),
            notices: Notices::default(),
            settings: Settings::default(),
            recovery: None,
            after_save: None,
            may_close: false,
            title: String::new(),
            jobs_seen: 0,
            gallery,
        };
        if let Some(first) = inspector.gallery.first() {
            inspector.load(first, None);
        }
        inspector
    }

    /// Starts with the panels, theme, gizmo groups and recent files that [`eframe::App::save`] put in `storage`.
    #[must_use]
    pub fn with_settings(mut self, storage: &dyn eframe::Storage) -> Self {
        self.settings = Settings::load(storage);
        self.settings.apply_to(&self.ctx, &mut self.panels);
        self
    }

    /// Keeps a copy of unsaved work in this folder, and offers to restore any that a crash has left there.
    #[must_use]
    pub fn with_backups(mut self, folder: impl AsRef<Path>) -> Self {
        self.recovery = Recovery::new(folder.as_ref(), &self.workers);
        if let Some(backup) = self.recovery.as_ref().and_then(Recovery::found) {
            self.dialogs.offer_backup(backup);
        }
        self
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

    fn receive(&mut self, ctx: &Context) {
        self.receive_opened(ctx);
        let news = self.session.as_mut().map(|session| session.receive(ctx)).unwrap_or_default();
        let crash = self.workers.take_crash().map(|message| {
            Notice::error(format!("Background work failed, which is a bug in Tickscope: {message}"))
        });
        for notice in news.notices.into_iter().chain(Pending::take(&mut self.errand)).chain(crash) {
            self.after_save.take_if(|_| notice.is_error());
            self.notices.add(notice);
        }
        if let Some(RunSource::File(path)) =
            self.session.as_ref().filter(|_| news.saved).map(Session::place)
        {
            self.settings.note_file(path);
        }
        let expectations =
            self.session.iter().flat_map(|session| &session.findings.expectations.found);
        for broken in expectations.filter(|judged| news.saved && judged.is_broken) {
            self.notices.add(Notice::warning(format!(
                "A run with no window may refuse \"{}\": {}",
                broken.title, broken.cause
            )));
        }
        news.open.into_iter().for_each(|path| self.open(path));
        // With the scene saved, there may still be branches to ask about.
        if let Some(leave) = self.after_save.take_if(|_| news.saved) {
            self.leave(leave);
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
        let failure =
            self.recovery.as_mut().zip(self.session.as_ref()).and_then(|(recovery, session)| {
                match self.may_close {
                    true => None,
                    false => recovery.follow(session),
                }
            });
        if let Some(cause) = failure {
            self.notices.add(Notice::warning(format!("Unsaved work has no backup: {cause}")));
        }
        if self.may_close {
            self.recovery.iter_mut().for_each(Recovery::clear);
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
        let centre = self.panels.show(
            ui,
            run,
            (&self.gallery, &self.settings.recent),
            waiting,
            &mut actions,
        );
        self.notices.show(ctx, centre);
        if let Some(answer) = self.dialogs.show(ctx) {
            self.answer(ctx, answer);
        }

        if let Some(session) = &mut self.session {
            // A drag says on every frame that it is still going on.
            (session.focus.scrubbing, session.focus.preview) = (false, None);
            self.panels.ask_for_what_is_shown(session);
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

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.settings.save(storage, &self.ctx, &self.panels);
    }

    /// eframe would trust it when it makes the window, and a damaged zoom there is a panic on every start.
    fn persist_egui_memory(&self) -> bool {
        false
    }

    fn auto_save_interval(&self) -> std::time::Duration {
        std::time::Duration::from_secs(5)
    }
}
