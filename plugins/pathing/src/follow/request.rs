//! A route that has been asked for, and the search for it, which may take several ticks.

use super::state::{Detour, Route};
use std::sync::Arc;
use tickscope_core::{Level, prelude::*};
use tickscope_nav::{Berth, Circle, Job, Meter, Plan, Planner, Search};

/// It tries squeezing past bodies if keeping its margin would add more than so many of its widths.
const WORTH_A_SQUEEZE: f32 = 6.0;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Request {
    /// Why it wants one.
    pub(super) cause: Cause,
    /// What it asks for. This stays as it is once the search has begun.
    pub(super) query: Query,
    /// For how many seconds it has waited.
    pub(super) waited: f32,
    /// The work that the search has been allowed.
    pub(super) work: usize,
    /// Whether the level has changed under the search before.
    was_cut_off: bool,
    /// What was found.
    pub(super) answer: Option<Answer>,
    #[serde(skip)]
    search: Unsaved,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Cause {
    #[default]
    First,
    Bodies,
    Shut,
    Opened,
    Level,
    GoalMoved,
    Moved,
    PushedOff,
    NextStretch,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Query {
    /// Where it is.
    #[schemars(with = "[f32; 2]")]
    pub(super) from: Vec2,
    /// Where it is going.
    #[schemars(with = "[f32; 2]")]
    pub(super) goal: Vec2,
    /// The target that is there.
    pub(super) quarry: Option<AgentId>,
    /// The bodies to go round.
    pub(super) bodies: Vec<Circle>,
    /// Whether it has just failed to find a way round them.
    pub(super) is_hopeless: bool,
    /// Whether it uses a flow field.
    pub(super) sharing: Sharing,
    /// A checksum of the level, its regions and the body.
    pub(super) asked_for: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Sharing {
    #[default]
    Alone,
    /// It makes the field for the others.
    First,
    Later,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Answer {
    /// The route.
    pub(super) route: Route,
    /// Whether it runs into bodies for want of a way round them.
    pub(super) is_barred: bool,
    /// The places that the search went on from, for the trace.
    #[serde(skip)]
    pub(super) seen: Vec<Vec2>,
}

/// A search under way. A copy or a saved state has none, and gets there by doing the same work again.
#[derive(Default)]
struct Unsaved(Option<Job<Answer>>);

impl Clone for Unsaved {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Cause {
    pub(super) fn event(self) -> &'static str {
        match self {
            Self::First => "planned a route",
            Self::Bodies => "replanned: the bodies in its way changed",
            Self::Shut => "replanned: a region is now in its way",
            Self::Opened => "replanned: a better way has opened",
            Self::Level => "replanned: the level or the body changed",
            Self::GoalMoved => "replanned: the goal moved",
            Self::Moved => "replanned: it was moved",
            Self::PushedOff => "replanned: pushed off the route",
            Self::NextStretch => "planned the next stretch",
        }
    }
}

impl Request {
    /// Drops a search that was for another level or body. From the second time it keeps the work that it
    /// has been allowed, or a level that changes on every tick would never let it end.
    pub(super) fn keep_up_with(&mut self, level: &Level, berth: Berth) {
        let now = checksum(level.fingerprint(), berth);
        if std::mem::replace(&mut self.query.asked_for, now) != now {
            (self.search.0, self.answer, self.query.sharing) = (None, None, Sharing::Alone);
            if self.work > 0 && !std::mem::replace(&mut self.was_cut_off, true) {
                self.work = 0;
            }
        }
    }

    /// Searches on for up to `work` more, and returns how much it used.
    pub(super) fn search(
        &mut self,
        (level, kind): (&Arc<Level>, Label),
        berth: Berth,
        work: usize,
    ) -> usize {
        let job = self.search.0.get_or_insert_with(|| {
            let (level, query) = (level.clone(), self.query.clone());
            Job::new(async move |meter| query.answer(level.for_kind(kind), berth, &meter).await)
        });
        let before = self.work;
        self.work = before.saturating_add(work);
        let Some((answer, spent)) = job.run_until(self.work) else { return work };
        (self.answer, self.search.0) = (Some(answer), None);
        spent.saturating_sub(before)
    }
}

impl Query {
    async fn answer(&self, level: &Level, berth: Berth, meter: &Meter) -> Answer {
        let (planner, mut seen) = (Planner::new(level, berth), Vec::new());
        let search = match self.sharing {
            Sharing::Alone => Search::Shown(&mut seen),
            Sharing::First => Search::FirstToShare,
            Sharing::Later => Search::Shared,
        };
        let plan = planner.plan_in_parts([self.from, self.goal], search, meter).await;
        let blocks =
            |leg: &[Vec2]| self.bodies.iter().any(|body| body.blocks(leg[0], leg[1], berth.plan));
        let is_blocked = plan.points.windows(2).any(blocks);
        let bent = if is_blocked && !self.is_hopeless {
            self.bend(&plan, level, berth, meter).await
        } else {
            None
        };
        let (plan, detour) = match bent {
            Some((bent, detour)) => (bent, Some(detour)),
            // Short cuts must mind the bodies even if the route itself passes clear of them.
            None => (plan, (!is_blocked && !self.bodies.is_empty()).then_some(Detour::Wide)),
        };
        let route = Route {
            aim: plan.points[0],
            next: 0,
            points: plan.points,
            beyond: plan.beyond,
            end: plan.end,
            goal: self.goal,
            blocked: plan.obstacle,
            shared: self.sharing != Sharing::Alone,
            weighted: plan.weighted,
            planned_for: checksum(level.terrain_fingerprint(), berth),
            detour,
            room: plan.berth.room,
            regions: None,
        };
        Answer { route, is_barred: is_blocked && detour.is_none(), seen }
    }

    /// The plan bent round its bodies.
    async fn bend(
        &self,
        plan: &Plan,
        level: &Level,
        berth: Berth,
        meter: &Meter,
    ) -> Option<(Plan, Detour)> {
        let length = |plan: &Plan| {
            plan.beyond + plan.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>()
        };
        let wide = Planner::new(level, berth).round_in_parts(plan, &self.bodies, meter).await;
        let to_beat =
            wide.as_ref().map_or(f32::INFINITY, length) - WORTH_A_SQUEEZE * 2.0 * berth.body;
        if length(plan) < to_beat
            && let Some(tight) =
                Planner::new(level, berth.tight()).round_in_parts(plan, &self.bodies, meter).await
            && length(&tight) < to_beat
        {
            return Some((tight, Detour::Tight));
        }
        wide.map(|plan| (plan, Detour::Wide))
    }
}

pub(super) fn checksum(fingerprint: u64, berth: Berth) -> u32 {
    fingerprint as u32 ^ berth.plan.to_bits() ^ berth.body.to_bits().rotate_left(16)
}
