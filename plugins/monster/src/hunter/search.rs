//! Search: go to the last seen point, on the way that the target was going, and then cast about.

use super::Hunter;
use super::legs::{place_near, straight_walk};
use super::state::{Mode, State};
use tickscope_core::prelude::*;

const LAST_SEEN: Pen = Pen::new("last seen", Meaning::Target);
/// How far from the last seen point it searches, as a share of its radius.
const SPREAD: f32 = 0.5;

impl Hunter {
    pub(super) fn forget_in_time(&self, state: &mut State, cx: &mut Cx<'_>) {
        let ago = state.last_seen.map_or(f32::MAX, |sighting| sighting.ago);
        if cx.trace.above(("unseen for", ago), ("memory", self.memory)) {
            cx.trace.event("gave up the search", None);
            state.reach.give_up(state.last_seen.take(), cx);
            state.enter(Mode::Return, state.home.map(|home| home.at));
        }
    }

    pub(super) fn search(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let State { leg, last_seen: Some(seen), walk_to_noise, reach, .. } = state else { return };
        let spread = self.radius * SPREAD;
        if leg.has_arrived(cx) {
            *walk_to_noise = None;
            if leg.goal == Some(seen.at) {
                reach.end_walk(cx);
            }
            let onward = std::mem::take(&mut seen.course) * spread;
            leg.restart(straight_walk(onward, cx));
        } else if leg.has_looked_round(self.look_rate(cx), 0.0, cx) {
            leg.restart(place_near(seen.at, spread, cx));
        }
        leg.carry_on(self.look_rate(cx), 0.0, intent, cx);

        let reason = match intent.goal {
            Some(_) if walk_to_noise.is_some() => "going to look at what it heard",
            Some(_) if reach.way_round.is_some() => "taking the long way to the last seen point",
            Some(goal) if goal == seen.at => "going to the last seen point",
            Some(_) => "searching near the last seen point",
            None => "looking about for its target",
        };
        let (ago, memory) = (seen.ago, self.memory);
        let left = cx.offset_to(seen.at).length();
        let trace = cx.trace.why(reason);
        match walk_to_noise {
            Some(_) => trace.detail(format_args!("{reason} ({left:.1} away)")),
            None => trace.detail(format_args!("{reason} (unseen for {ago:.1} s of {memory:.1})")),
        }
        cx.trace.value("unseen for", ago);
        cx.trace.cross(LAST_SEEN, seen.at);
        let sense = if walk_to_noise.is_some() { "heard" } else { "last seen" };
        cx.trace.text(LAST_SEEN, seen.at, format_args!("{sense}"));
    }
}
