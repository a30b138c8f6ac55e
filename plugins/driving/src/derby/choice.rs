//! Choosing the tactic whose forecast scores best.

use super::forecast::{Arena, ForecastEnd};
use super::tactic::{self, Tactic};
use super::{Derby, Mode, State};
use tickscope_core::prelude::*;

/// How many seconds ahead it thinks while it backs off or works itself free.
const ESCAPE_TIME: f32 = 1.2;
/// The most that chance adds to a score when it is pinned.
const PINNED_WHIM: f32 = 2.0;

impl Derby {
    pub(super) fn choose_tactic(
        &self,
        state: &State,
        arena: &Arena<'_>,
        cx: &mut Cx<'_>,
    ) -> Tactic {
        let present = state.tactic;
        match state.mode {
            Mode::Attack => {
                let others = tactic::attacks().filter(|other| *other != present);
                self.best_of(others.chain([present]), present, state.mode, arena, cx)
            }
            Mode::Unstick if present.opening > 0.0 => present,
            _ => {
                let opening = if present.opening > 0.0 { ESCAPE_TIME } else { 0.0 };
                self.best_of(
                    tactic::escapes(ESCAPE_TIME),
                    Tactic { opening, ..present },
                    state.mode,
                    arena,
                    cx,
                )
            }
        }
    }

    fn best_of(
        &self,
        tactics: impl Iterator<Item = Tactic>,
        present: Tactic,
        mode: Mode,
        arena: &Arena<'_>,
        cx: &mut Cx<'_>,
    ) -> Tactic {
        // A pinned car's forecasts have just been proved wrong, so it leaves more to chance.
        let whim = if mode == Mode::Unstick { PINNED_WHIM } else { self.whim };
        let scored = tactics.map(|tactic| {
            let end = self.play(mode, arena, tactic, |_| ());
            let score = if mode == Mode::Attack {
                arena.attack_score(&end)
            } else {
                arena.escape_score(&end)
            };
            let bonus = if tactic == present { self.loyalty } else { cx.rng.range(0.0, whim) };
            let changes_gear = tactic.is_reversing() != present.is_reversing();
            (tactic, score + bonus - if changes_gear { self.gear_loyalty } else { 0.0 })
        });
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(present, |(tactic, _)| tactic)
    }

    pub(super) fn play<'a>(
        &self,
        mode: Mode,
        arena: &Arena<'a>,
        tactic: Tactic,
        visit: impl FnMut(Vec2),
    ) -> ForecastEnd<'a> {
        arena.play(
            tactic,
            if mode == Mode::Attack { arena.horizon() } else { tactic.opening },
            visit,
        )
    }
}
