//! Idle, Wander, Patrol and Return: what it does with nobody to hunt.

use super::Hunter;
use super::legs::{is_at, place_near};
use super::state::{Mode, Post, State};
use super::trail::Trail;
use tickscope_core::prelude::*;

const PATROL: Pen = Pen::new("patrol", Meaning::Guide);
/// The share of its leash that it may wander over.
const WANDER_SHARE: f32 = 0.5;
/// A sentry that faces within this angle of its post's heading, in radians, turns no further.
const FACING: f32 = 0.02;

impl Hunter {
    pub(super) fn stay_calm(
        &self,
        state: &mut State,
        home: Post,
        intent: &mut Intent,
        cx: &mut Cx<'_>,
    ) {
        intent.pace = self.calm_pace.map(|pace| intent.paced(pace)).or(intent.pace);
        if state.leg.has_arrived(cx) {
            state.next_point += usize::from(state.mode == Mode::Patrol);
            // If the way back was blocked, the next try leaves the route to the mover.
            state.trail = Trail::default();
            state.enter(Mode::Idle, None);
        } else if state.leg.has_looked_round(self.look_rate(cx), self.pause, cx) {
            self.set_off(state, home.at, cx);
        }
        state.leg.carry_on(self.look_rate(cx), self.pause, intent, cx);

        if state.mode == Mode::Return {
            intent.goal = Some(state.trail.way_back(home.at));
        }

        let is_sentry = self.wander == 0.0 && self.patrol.is_empty();
        let stands = intent.goal.is_none() && intent.face.is_none();
        if is_sentry && stands && math::wrap_angle(home.heading - cx.me.heading).abs() > FACING {
            intent.face = Some(home.heading);
        }
        self.explain_calm(state, cx);
    }

    fn set_off(&self, state: &mut State, home: Vec2, cx: &mut Cx<'_>) {
        let range = self.wander.min(self.leash() * WANDER_SHARE);
        if !self.patrol.is_empty() {
            state.next_point %= self.patrol.len();
            state.enter(Mode::Patrol, Some(self.patrol[state.next_point]));
        } else if cx.offset_to(home).length() > range && !is_at(home, cx) {
            state.enter(Mode::Return, Some(home));
        } else {
            let place = place_near(home, range, cx);
            state.enter(if place.is_some() { Mode::Wander } else { Mode::Idle }, place);
        }
    }

    fn explain_calm(&self, state: &State, cx: &mut Cx<'_>) {
        if !self.patrol.is_empty() {
            cx.trace.path(PATROL, self.patrol.iter().chain(self.patrol.first()).copied());
        }
        let reason = match state.mode {
            Mode::Patrol if self.notices.is_empty() => "patrolling; `notices` names no kind",
            _ if self.notices.is_empty() => "`notices` names no kind",
            Mode::Return if state.leashed => "going home from the end of its leash",
            Mode::Return => "nobody in sight; going home",
            _ if state.leashed => "nobody in sight is well within its leash",
            Mode::Wander => "nobody in sight; wandering",
            Mode::Patrol => "nobody in sight; patrolling",
            _ => "nobody in sight; keeping watch",
        };
        let left = state.leg.goal.map(|goal| cx.offset_to(goal).length());
        let (trace, radius, view) = (cx.trace.why(reason), self.radius, self.view_deg);
        match left {
            Some(left) => trace.detail(format_args!("{reason} ({left:.1} away)")),
            None => trace.detail(format_args!("{reason} (radius {radius:.1}, view {view:.0}°)")),
        }
    }
}
