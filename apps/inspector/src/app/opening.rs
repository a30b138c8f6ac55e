//! Opening a run, on another thread.

use super::Inspector;
use crate::engine::{Engine, Focus, Order, new_scene};
use crate::notice::Notice;
use crate::recovery::Backup;
use crate::session::{Opened, Session};
use crate::work::Pending;
use egui::Context;
use tickscope_open::RunSource;

/// A run that has been read.
pub(super) struct FirstReport {
    opened: Opened,
    /// What there was to say in reading it.
    notices: Vec<Notice>,
    /// The tick that was shown, if it comes from a backup.
    restored_at: Option<u64>,
}

impl Inspector {
    pub(super) fn load(&mut self, place: RunSource, backup: Option<Backup>) {
        let registry = self.registry.clone();
        let is_first = self.session.is_none() && backup.is_none();
        self.retry =
            is_first.then(|| (place.clone(), self.workers.watch(vec![place.path().to_owned()])));
        self.opening = Some(self.workers.errand(move |progress| {
            let restored_at = backup.as_ref().map(|backup| backup.tick);
            let engine = Engine::open(registry.clone(), place).or_else(|error| match &backup {
                // The backup has the whole text, so it does not need its file.
                Some(Backup { scene: Some(_), .. }) => Engine::open(registry, new_scene()),
                _ => Err(error),
            });
            let mut engine = engine.map_err(|error| error.to_string())?;
            if let Some(backup) = backup {
                engine
                    .restore(backup)
                    .map_err(|error| format!("The work cannot be restored: {error}"))?;
            }
            let (view, news) = engine.report(&Focus::default(), progress);
            let view =
                view.ok_or_else(|| news.notices.iter().map(Notice::text).collect::<String>())?;
            Ok(FirstReport { opened: Opened { engine, view }, notices: news.notices, restored_at })
        }));
    }

    pub(super) fn restore(&mut self) {
        let Some(backup) = self.recovery.as_ref().and_then(|it| it.found().cloned()) else {
            return;
        };
        let mut built_in =
            self.gallery.examples.iter().map(|it| it.place.clone()).chain([new_scene()]);
        let place = built_in.find(|place| place.path() == backup.path);
        self.load(place.unwrap_or_else(|| RunSource::File(backup.path.clone())), Some(backup));
    }

    pub(super) fn receive_opened(&mut self, ctx: &Context) {
        if let Some((place, _)) = self.retry.take_if(|(_, file)| file.take_change()) {
            self.load(place, None);
        }
        let FirstReport { opened, notices, restored_at } = match Pending::take(&mut self.opening) {
            Some(Ok(report)) => report,
            Some(Err(error)) => return self.notices.add(Notice::error(error)),
            None => return,
        };
        let mut session = Session::new(ctx, &self.workers, &self.registry, opened);
        if let Some(tick) = restored_at {
            self.recovery.iter_mut().for_each(|recovery| recovery.adopt_found());
            session.playback.playing = false;
            session.order(Order::Seek(tick));
        }
        if session.place().path() == new_scene().path() && restored_at.is_none_or(|tick| tick == 0)
        {
            session.edit_start(true);
        }
        if session.setup().restaged.is_some() {
            // The moment was chosen to be looked at, most likely for whoever was selected.
            session.playback.playing = false;
            let chosen = self.session.as_ref().and_then(Session::subject).cloned();
            let chosen = chosen.filter(|subject| subject.source(&session.tick().frame).is_some());
            chosen.into_iter().for_each(|subject| session.select(vec![subject]));
        }
        if let RunSource::File(path) = session.place() {
            self.settings.note_file(path);
        }
        self.panels.open(&session, &self.gallery);
        let path = session.place().path().to_owned();
        if let Some(task) = self
            .session
            .as_mut()
            .and_then(|old| session.searches.take_over(&mut old.searches, &path))
        {
            self.panels.show_faults();
            // The fault is what it was opened for, and the detectors read only what has been run.
            session.playback.playing = false;
            session.order(Order::Seek(session.reach().end - 1));
            task.into_iter().for_each(|task| session.order(Order::Search(task)));
        }
        self.notices.clear_errors();
        notices.into_iter().for_each(|notice| self.notices.add(notice));
        (self.session, self.retry) = (Some(session), None);
    }
}
