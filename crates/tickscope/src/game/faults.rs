//! The fault detectors, live in a game.

use super::{Game, Notice};

/// A finding is forgotten once it has been over for so many frames.
const REMEMBERED: u64 = 4096;

impl Game {
    /// Runs the fault detectors on every frame from now on, or stops them. Each finding comes once,
    /// as a [`Notice::Fault`], and is marked in whatever is recording.
    pub fn detect_faults(&mut self, is_on: bool) {
        self.detectors = is_on.then(|| self.detectors.take().unwrap_or_default());
    }

    pub(super) fn look_for_faults(&mut self) {
        let (Some(detectors), Some(tick)) = (&mut self.detectors, &self.last) else { return };
        if tick.frame.tick.is_multiple_of(REMEMBERED) {
            detectors.forget_before(tick.frame.tick.saturating_sub(REMEMBERED));
        }
        let known = detectors.findings().len();
        detectors.push(tick);
        let found = detectors.findings()[known..].to_vec();
        for finding in found {
            #[cfg(feature = "timeline")]
            self.trigger_on_fault(&finding);
            self.notices.add(Notice::Fault(finding));
        }
    }
}
