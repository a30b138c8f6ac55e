//! When to plan, whose turn it is, and whether to share the search.

use super::regions::Change;
use super::state::{Detour, Route, State};
use super::{Errand, Follow};
use crate::pens::SEARCHED;
use tickscope_core::{Shape, prelude::*};
use tickscope_nav::{Berth, Obstacle, Plan, Planner, Search};

/// A route that was cut short is planned again when fewer of its points than this are left.
const FEWEST_LEFT: usize = 3;
/// How far a goal that is out of reach may move unheeded, as a share of the body's radius.
const BLOCKED_DRIFT: f32 = 0.25;
/// It tries squeezing past bodies if keeping its margin would add more than so many of its widths.
const WORTH_A_SQUEEZE: f32 = 6.0;
const OPENED: &str = "replanned: a better way has opened";

impl Follow {
    /// Takes aim along the route, or plans a new one. While it waits for its turn to search, it
    /// keeps an outdated route for as long as that is in view.
    pub(super) fn keep_route_fresh(
        &self,
        State { route, bodies, .. }: &mut State,
        errand: &Errand<'_>,
        intent: &Intent,
        cx: &mut Cx<'_>,
    ) {
        let in_view = route.as_mut().is_some_and(|route| route.take_aim(errand, cx));
        let news = bodies.as_ref().filter(|bodies| bodies.are_news);
        let cause = match route {
            _ if news.is_some() => Some("replanned: the bodies in its way changed"),
            None => Some("planned a route"),
            Some(route) => self.outdated(route, in_view, errand, cx),
        };
        let change = route.as_mut().and_then(|route| route.review_regions(errand, cx));
        let cause = match change {
            Some(Change::Shut) => "replanned: a region is now in its way",
            Some(Change::Opened) => cause.unwrap_or(OPENED),
            None => match cause {
                Some(cause) => cause,
                None => return,
            },
        };

        let planner = Planner::new(cx.senses.level(), errand.berth);
        // A moving target needs a new field for each tile. That pays only where searches are slow.
        let moving = errand.quarry.is_some_and(|quarry| quarry.speed() > 0.0);
        let shared =
            planner.can_share() && !(moving && planner.is_quick()) && self.is_in_crowd(intent, cx);
        if cx.trace.check("its turn to search", self.is_my_turn(planner.work(shared), cx)) {
            // A search that has just failed would fail again, and it is the dearest kind.
            let is_hopeless =
                news.is_none() && bodies.as_ref().is_some_and(|it| it.retry_in.is_some());
            let (planned, is_barred) = plan(&planner, errand, shared, is_hopeless, cx);
            let is_same = |old: &Route| {
                let [old_length, length] = [old, &planned].map(|it| it.length_from(cx.me.at()));
                old.blocked == planned.blocked && (old_length - length).abs() < errand.berth.body
            };
            if cause != OPENED || !route.as_ref().is_some_and(is_same) {
                cx.trace.event(cause, None);
            }
            *route = Some(planned);
            if let Some(bodies) = bodies.as_mut().filter(|_| !is_hopeless) {
                (bodies.are_news, bodies.retry_in) = (false, None);
                if is_barred {
                    bodies.found_no_way();
                }
            }
        } else if !in_view {
            *route = None;
        }
    }

    /// Why the route will no longer do.
    fn outdated(
        &self,
        route: &Route,
        in_view: bool,
        errand: &Errand<'_>,
        cx: &mut Cx<'_>,
    ) -> Option<&'static str> {
        let (at, left) = (cx.me.at(), route.points.len().saturating_sub(route.next));
        // Near the end of the route every move of the goal counts, so that it ends in the right place.
        let allowed = self.replan_drift * at.distance(route.goal).min(at.distance(route.end));
        // A goal that is out of reach anyway is not worth a search on every tick.
        let allowed = allowed.max(route.blocked.map_or(0.0, |_| errand.berth.body * BLOCKED_DRIFT));
        let drift = cx.senses.offset(route.goal, errand.goal).length();
        let stranded = route.blocked == Some(Obstacle::DoesNotFit);
        if route.planned_for != checksum(cx.senses.level(), errand.berth) {
            Some("replanned: the level or the body changed")
        } else if cx.trace.above(("goal moved", drift), ("allowed", allowed)) {
            Some("replanned: the goal moved")
        } else if stranded {
            (at.distance(route.end) > errand.berth.body).then_some("replanned: it was moved")
        } else if !cx.trace.check("the route is in view", in_view) {
            Some("replanned: pushed off the route")
        } else {
            (route.beyond > 0.0 && left < FEWEST_LEFT).then_some("planned the next stretch")
        }
    }

    /// It goes by the frame alone, never by whether a flow field happens to be cached.
    fn is_in_crowd(&self, intent: &Intent, cx: &Cx<'_>) -> bool {
        let is_bound_there = |other: &&Agent| {
            other.goal == intent.goal && (intent.goal.is_some() || other.target == intent.target)
        };
        cx.senses.agents.iter().filter(is_bound_there).nth(self.crowd - 1).is_some()
    }

    /// Agents cannot see each other's needs, so each supposes that all the others search too.
    fn is_my_turn(&self, work: usize, cx: &Cx<'_>) -> bool {
        let agents = cx.senses.agents.len();
        let longest = (self.longest_wait / cx.senses.dt).round() as usize;
        let ticks = agents.saturating_mul(work).div_ceil(self.tiles_per_tick);
        let place = cx.senses.index_of(cx.me.id).unwrap_or_default();
        let round = ticks.min(agents).min(longest).max(1);
        cx.senses.tick % round as u64 == (place % round) as u64
    }
}

/// A route, and whether it runs into bodies for want of a way round them.
fn plan(
    planner: &Planner<'_>,
    errand: &Errand<'_>,
    shared: bool,
    is_hopeless: bool,
    cx: &mut Cx<'_>,
) -> (Route, bool) {
    let (level, mut seen) = (cx.senses.level(), Vec::new());
    let search = match (shared, cx.trace.is_on()) {
        (true, _) => Search::Shared,
        (false, true) => Search::Shown(&mut seen),
        (false, false) => Search::Alone,
    };
    let plan = planner.plan(cx.me.at(), errand.goal, search);
    if level.has_inner_walls() && !shared {
        cx.trace.value("tiles searched", seen.len() as f32);
        cx.trace.draw(SEARCHED, || Shape::Cells(level.wall_scale(), seen));
    }
    let is_blocked = plan
        .points
        .windows(2)
        .any(|leg| errand.bodies.iter().any(|body| body.blocks(leg[0], leg[1], errand.berth.plan)));
    let bent = (is_blocked && !is_hopeless).then(|| bend(planner, &plan, errand, cx)).flatten();
    let (plan, detour) = match bent {
        Some((bent, detour)) => (bent, Some(detour)),
        // Short cuts must mind the bodies even if the route itself passes clear of them.
        None => (plan, (!is_blocked && !errand.bodies.is_empty()).then_some(Detour::Wide)),
    };
    let mut route = Route {
        aim: plan.points[0],
        next: 0,
        points: plan.points,
        beyond: plan.beyond,
        end: plan.end,
        goal: errand.goal,
        blocked: plan.obstacle,
        shared,
        weighted: plan.weighted,
        planned_for: checksum(level, errand.berth),
        detour,
        room: plan.berth.room,
        regions: None,
    };
    route.note_regions(cx);
    // Wedged between a wall and a body, it may not be able to get to the very start of its route.
    if !route.take_aim(errand, cx) && detour.is_some() && route.points.len() > 1 {
        (route.next, route.aim) = (1, route.points[1]);
    }
    (route, is_blocked && detour.is_none())
}

/// The plan bent round the errand's bodies.
fn bend(
    planner: &Planner<'_>,
    plan: &Plan,
    errand: &Errand<'_>,
    cx: &Cx<'_>,
) -> Option<(Plan, Detour)> {
    let length = |plan: &Plan| {
        plan.beyond + plan.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>()
    };
    let worth = WORTH_A_SQUEEZE * 2.0 * errand.berth.body;
    let wide = planner.round(plan, &errand.bodies);
    let to_beat = wide.as_ref().map_or(f32::INFINITY, length) - worth;
    let squeeze =
        || Planner::new(cx.senses.level(), errand.berth.tight()).round(plan, &errand.bodies);
    let tight = (length(plan) < to_beat).then(squeeze).flatten().filter(|it| length(it) < to_beat);
    tight.map(|plan| (plan, Detour::Tight)).or(wide.map(|plan| (plan, Detour::Wide)))
}

fn checksum(level: &Level, berth: Berth) -> u32 {
    level.terrain_fingerprint() as u32 ^ berth.plan.to_bits() ^ berth.body.to_bits().rotate_left(16)
}
