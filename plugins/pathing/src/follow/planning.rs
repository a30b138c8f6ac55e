//! When to ask for a route, and taking up the answer.

use super::regions::Change;
use super::request::{Answer, Cause, Sharing, checksum};
use super::state::{Route, State};
use super::{Errand, Follow, can_skip_a_look};
use crate::pens::SEARCHED;
use tickscope_core::{Shape, prelude::*};
use tickscope_nav::Obstacle;

/// A route that was cut short is planned again when fewer of its points than this are left.
const FEWEST_LEFT: usize = 3;
/// How far a goal that is out of reach may move unheeded, as a share of the body's radius.
const BLOCKED_DRIFT: f32 = 0.25;
/// With a smaller share of the budget than this, it does not try to search before its turn.
const WORTH_A_TRY: usize = 2000;

impl Follow {
    /// Takes aim along the route, or asks for a new one. While it waits, it keeps an outdated route
    /// for as long as that is in view.
    pub(super) fn keep_route_fresh(
        &self,
        state: &mut State,
        errand: &Errand<'_>,
        intent: &Intent,
        cx: &mut Cx<'_>,
    ) {
        let in_view = state
            .route
            .as_mut()
            .is_some_and(|route| can_skip_a_look(route.aim, cx) || route.take_aim(errand, cx));
        let is_new = state.request.is_none();
        if is_new {
            let Some(cause) = self.cause(state, in_view, errand, cx) else { return };
            state.request.insert(Box::default()).cause = cause;
        }
        let State { route, bodies, request: Some(request), share, .. } = state else { return };
        request.keep_up_with(cx.senses.level(), errand.berth);
        if request.work == 0 {
            let (query, news) =
                (&mut request.query, bodies.as_mut().map(|it| std::mem::take(&mut it.are_news)));
            (query.from, query.quarry) = (cx.me.at(), errand.quarry.map(|it| it.id));
            query.bodies.clone_from(&errand.bodies);
            // A search that has just failed would fail again, and it is the dearest kind.
            query.is_hopeless = (is_new || query.is_hopeless)
                && news == Some(false)
                && bodies.as_ref().is_some_and(|it| it.retry_in.is_some());
            if query.sharing == Sharing::Alone {
                query.goal = errand.goal;
            }
        }
        let share = if self.longest_wait == 0.0 { usize::MAX } else { *share };
        if is_new && share >= WORTH_A_TRY && !self.is_in_crowd(intent, cx) {
            request.search((&cx.senses.level, cx.me.kind), errand.berth, share);
        }

        cx.trace.check("it has the route that it asked for", request.answer.is_some());
        let Some(answer) = request.answer.take() else {
            route.take_if(|_| !in_view);
            return;
        };
        if let Some(bodies) = bodies.as_mut().filter(|_| !request.query.is_hopeless) {
            bodies.retry_in = None;
            if answer.is_barred {
                bodies.found_no_way();
            }
        }
        let planned = take_up(answer, errand, cx);
        let is_same = |old: &Route| {
            let [old_length, length] = [old, &planned].map(|it| it.length_from(cx.me.at()));
            old.blocked == planned.blocked && (old_length - length).abs() < errand.berth.body
        };
        if request.cause != Cause::Opened || !route.as_ref().is_some_and(is_same) {
            cx.trace.event(request.cause.event(), None);
        }
        (state.route, state.request) = (Some(planned), None);
    }

    /// Why it wants a new route.
    fn cause(
        &self,
        State { route, bodies, .. }: &mut State,
        in_view: bool,
        errand: &Errand<'_>,
        cx: &mut Cx<'_>,
    ) -> Option<Cause> {
        let cause = match route {
            _ if bodies.as_ref().is_some_and(|bodies| bodies.are_news) => Some(Cause::Bodies),
            None => Some(Cause::First),
            Some(route) => self.outdated(route, in_view, errand, cx),
        };
        match route.as_mut().and_then(|route| route.review_regions(errand, cx)) {
            Some(Change::Shut) => Some(Cause::Shut),
            Some(Change::Opened) => cause.or(Some(Cause::Opened)),
            None => cause,
        }
    }

    /// Why the route will no longer do.
    fn outdated(
        &self,
        route: &Route,
        in_view: bool,
        errand: &Errand<'_>,
        cx: &mut Cx<'_>,
    ) -> Option<Cause> {
        let (at, left) = (cx.me.at(), route.points.len().saturating_sub(route.next));
        // Near the end of the route every move of the goal counts, so that it ends in the right place.
        let allowed = self.replan_drift * at.distance(route.goal).min(at.distance(route.end));
        // A goal that is out of reach anyway is not worth a search on every tick.
        let allowed = allowed.max(route.blocked.map_or(0.0, |_| errand.berth.body * BLOCKED_DRIFT));
        let drift = cx.senses.offset(route.goal, errand.goal).length();
        let stranded = route.blocked == Some(Obstacle::DoesNotFit);
        if route.planned_for != checksum(cx.senses.level().terrain_fingerprint(), errand.berth) {
            Some(Cause::Level)
        } else if cx.trace.above(("goal moved", drift), ("allowed", allowed)) {
            Some(Cause::GoalMoved)
        } else if stranded {
            (at.distance(route.end) > errand.berth.body).then_some(Cause::Moved)
        } else if !cx.trace.check("the route is in view", in_view) {
            Some(Cause::PushedOff)
        } else {
            (route.beyond > 0.0 && left < FEWEST_LEFT).then_some(Cause::NextStretch)
        }
    }

    /// Whether so many started with its goal or target that they had better queue, and share a flow field.
    fn is_in_crowd(&self, intent: &Intent, cx: &Cx<'_>) -> bool {
        let is_bound_there = |other: &&Agent| {
            other.goal == intent.goal && (intent.goal.is_some() || other.target == intent.target)
        };
        cx.senses.agents.iter().filter(is_bound_there).nth(self.crowd - 1).is_some()
    }
}

fn take_up(Answer { mut route, seen, .. }: Answer, errand: &Errand<'_>, cx: &mut Cx<'_>) -> Route {
    let level = cx.senses.level();
    if level.has_inner_walls() && !route.shared {
        cx.trace.value("tiles searched", seen.len() as f32);
        cx.trace.draw(SEARCHED, || Shape::Cells(level.wall_scale(), seen));
    }
    route.note_regions(cx);
    // Wedged between a wall and a body, it may not be able to get to the very start of its route.
    if !route.take_aim(errand, cx) && route.detour.is_some() && route.points.len() > 1 {
        (route.next, route.aim) = (1, route.points[1]);
    }
    route
}
