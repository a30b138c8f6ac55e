//! Long work: showing how far it has got, and cancelling it.

use super::Session;
use crate::engine::Order;
use std::ops::Range;

/// What the corner of the menu bar shows.
pub(crate) enum Waiting {
    /// What is being done, and the share of it that is.
    For(&'static str, f32),
    /// The user stopped a scan, so the marks and lists are not complete.
    Halted,
}

impl Session {
    pub(crate) fn waiting(&mut self, ctx: &egui::Context) -> Option<Waiting> {
        if let Some(request) = &self.request
            && let Some(share) = request.answer.as_ref().and_then(|it| it.slow_progress(ctx))
        {
            return Some(Waiting::For(
                request.doing,
                self.view.replays.fraction().unwrap_or(share),
            ));
        }
        if let Some(Range { start, end }) = self.view.journey {
            let share =
                self.now().saturating_sub(start) as f32 / end.saturating_sub(start).max(1) as f32;
            return Some(Waiting::For("Simulating", share));
        }
        let scans = self.findings.each();
        let scan = scans.iter().find_map(|(doing, scan)| Some((*doing, scan.slow_progress(ctx)?)));
        let check = || {
            Some((
                "Checking against today's code",
                self.reproduction.pending.as_ref()?.slow_progress(ctx)?,
            ))
        };
        let halted = scans.iter().any(|(_, scan)| scan.is_halted()).then_some(Waiting::Halted);
        scan.or_else(check).map(|(doing, share)| Waiting::For(doing, share)).or(halted)
    }

    /// Stops the engine's work if it has any, or else that of the scans.
    pub(crate) fn cancel(&mut self, ctx: &egui::Context) {
        let answer = self.request.as_ref().and_then(|request| request.answer.as_ref());
        if let Some(answer) = answer.filter(|answer| answer.slow_progress(ctx).is_some()) {
            answer.cancel();
            self.view.replays.cancel();
        } else if self.view.journey.is_none() {
            self.findings.each().into_iter().for_each(|(_, scan)| scan.halt());
            self.reproduction.pending = None;
            return;
        }
        self.playback.playing = false;
        self.order(Order::StopSeeking);
    }

    pub(crate) fn resume_scans(&mut self) {
        self.findings.each().into_iter().for_each(|(_, scan)| scan.resume());
    }
}
